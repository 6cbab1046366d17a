#include "report/probe_report.h"

#include <string.h>

enum { WIDTH = 100 };

static const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

/* Links are sold in bits, and costs are in bytes. */
static int print_rate(double gbs)
{
    const double gbits = 8 * gbs;
    return gbits < 1 ? printf("%.4g GB/s (%.3g Mbit/s)", gbs, gbits * 1e3)
                     : printf("%.4g GB/s (%.4g Gbit/s)", gbs, gbits);
}

static int count_children(const switch_tree *t, int node)
{
    int count = 0;
    for (int child = 0; child < t->count; child++)
        count += t->nodes[child].parent == node;
    return count;
}

/* A rate follows the last of the hosts in a row that have it. */
static void print_hosts(const probed_cluster *c, int rack, int indent)
{
    const tree_node *const nodes = c->tree.nodes;
    for (int host = 0, next, column = 0; host < c->host_count; host = next) {
        for (next = host + 1; next < c->host_count && nodes[next].parent != rack;)
            next++;
        if (nodes[host].parent != rack)
            continue;
        if (column && column + (int)strlen(c->hosts[host].name) >= WIDTH)
            column = printf("\n") - 1;
        column += printf("%*s%s", column ? 1 : indent, "", c->hosts[host].name);
        if (next < c->host_count && nodes[next].gbs == nodes[host].gbs)
            continue;
        fputs(": nic ", stdout);
        print_rate(nodes[host].gbs);
        column = printf("\n") - 1;
    }
}

/* Prints each switch before the first host below it. */
static void print_switches(const probed_cluster *c, int parent, int indent)
{
    const switch_tree *const t = &c->tree;
    const int level = t->nodes[parent].level;
    if (level == 1) {
        print_hosts(c, parent, indent);
        return;
    }
    for (int node = t->hosts; node < t->count; node++) {
        const tree_node *const n = &t->nodes[node];
        if (n->parent != parent)
            continue;
        const int children = count_children(t, node);
        printf(n->level == 1 ? "%*srack of %d host%s" : "%*sswitch above %d other%s", indent, "",
               children, plural(children));
        printf(": uplink %s", n->may_be_faster ? "at least " : "");
        print_rate(n->gbs);
        putchar('\n');
        print_switches(c, node, indent + 2);
    }
}

static void print_costs(const probed_cluster *c)
{
    const fo_costs *const costs = &c->costs;
    double one_way_us = c->idle_overhead_us + 2 * costs->latency_us;
    if (c->pes > c->host_count)
        printf("Within a host: %.3g us one way, %.3g GB/s\n", one_way_us, costs->bandwidth_gbs);
    const int levels = switches_root_level(&c->tree);
    for (int level = 0; level < levels; level++) {
        one_way_us += 2 * c->latency_us[level];
        printf("%s: %.3g us one way\n",
               levels == 1  ? "Between hosts"
               : level == 0 ? "Within a rack"
               : level == 1 ? "Between racks"
                            : "One level further",
               one_way_us);
    }
    if (c->pes > 1)
        printf("Overhead of a message: %.3g us", c->idle_overhead_us);
    if (c->host_count > 1)
        printf(", and %.3g us when all hosts send", costs->overhead_us);
    if (c->pes > 1)
        putchar('\n');
    if (c->sharing.rule == SHARING_FAIR)
        printf("Messages of over %s wait for their receiver, and take %.0f%% longer in a ring\n",
               number_size(c->sharing.eager_bytes).text, 100 * c->sharing.ack_ratio);
    printf("Copy: %.3g GB/s; combine: %.3g GB/s\n", costs->copy_gbs, costs->combine_gbs);
}

static void print_doubts(const probed_cluster *c)
{
    const switch_tree *const t = &c->tree;
    bool has_lone_host = false, has_lower_bound = false;
    for (int node = t->hosts; node < t->count; node++) {
        has_lone_host |= count_children(t, node) == 1;
        has_lower_bound |= t->nodes[node].may_be_faster;
    }
    puts("\nWhat the measurements cannot tell:");
    if (c->pes == c->host_count)
        puts("- Messages within a host were not measured, since no host has two PEs.");
    else
        puts("- The PEs of a host are taken to be alike, whatever caches they share.");
    if (t->hosts == 1)
        puts("- The network was not measured, since the launcher used one host.");
    else if (switches_root_level(t) == 1)
        puts("- No flow slowed another. There may still be racks whose uplinks these hosts cannot "
             "fill.");
    else
        puts("- A switch whose uplink these hosts cannot fill does not show.");
    if (has_lower_bound)
        puts("- \"At least\": other links were full first. Of links in series, only the slowest "
             "shows.");
    if (has_lone_host)
        puts("- A rack of one host may be a host with a slower link, in any rack.");
}

void probe_report(const probed_cluster *c)
{
    const switch_tree *const t = &c->tree;
    int racks = 0;
    for (int node = t->hosts; node < t->count; node++)
        racks += node != t->root && t->nodes[node].level == 1;
    printf("%d PE%s on %d host%s", c->pes, plural(c->pes), t->hosts, plural(t->hosts));
    if (t->hosts == 1)
        printf(", %s\n", c->hosts->name);
    else if (racks)
        printf(" in %d racks\n", racks);
    else
        puts(", with no shared bottleneck");
    print_switches(c, t->root, 2);
    print_costs(c);
    print_doubts(c);
}
