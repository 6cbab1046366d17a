/* Writes a probed cluster as a graph, with one link on each line so that it is easy to edit. Node
 * n of the tree is the switch `pes` + n, and a host's switch joins its PEs. */
#include "analysis/probe/cluster.h"

#include "base/memory.h"
#include "topo/costs.h"

#include <inttypes.h>
#include <stdlib.h>

static fo_status write_hosts(FILE *out, const probed_cluster *c, fo_error *error)
{
    fputs(" \"hosts\": [", out);
    for (int pe = 0; pe < c->pes; pe++) {
        json_t *const name = json_string(c->hosts[c->host_of[pe]].name);
        if (!name)
            return FAIL(error, FO_FAILED, "the name of rank %d's host is not UTF-8", pe);
        fputs(pe ? ", " : "", out);
        json_dumpf(name, out, JSON_ENCODE_ANY);
        json_decref(name);
    }
    fputs("],\n", out);
    return FO_OK;
}

/* Groups are numbered in the order of their first PEs. */
static fo_status write_level(FILE *out, const probed_cluster *c, int level, fo_error *error)
{
    int *const ordinals = allocate((size_t)c->tree.count, sizeof *ordinals); /* from 1 */
    if (!ordinals)
        return FAIL_MEMORY(error);
    fputs(level ? ",\n            [" : "[", out);
    for (int pe = 0, groups = 0; pe < c->pes; pe++) {
        int *const ordinal = &ordinals[switches_ancestor(&c->tree, c->host_of[pe], level)];
        *ordinal = *ordinal ? *ordinal : ++groups;
        fprintf(out, "%s%d", pe ? ", " : "", *ordinal - 1);
    }
    fputc(']', out);
    free(ordinals);
    return FO_OK;
}

static void write_link(FILE *out, int from, int to, const char *class_name, fo_link link)
{
    fprintf(out,
            "%s\n  {\"from\": %d, \"to\": %d, \"class\": \"%s\", \"latency_us\": %.4g, "
            "\"bandwidth_gbs\": %.4g}",
            from ? "," : "", from, to, class_name, link.latency_us, link.bandwidth_gbs);
}

static void write_links(FILE *out, const probed_cluster *c)
{
    const tree_node *const nodes = c->tree.nodes;
    fputs(" \"links\": [", out);
    for (int pe = 0; pe < c->pes; pe++)
        write_link(out, pe, c->pes + c->host_of[pe], "inner",
                   (fo_link){c->costs.latency_us, c->costs.bandwidth_gbs});
    for (int node = 0; node < c->tree.count; node++) {
        if (node == c->tree.root)
            continue;
        const tree_node *const n = &nodes[node];
        fo_link link = {0, n->gbs};
        for (int level = n->level; level < nodes[n->parent].level; level++)
            link.latency_us += c->latency_us[level];
        write_link(out, c->pes + node, c->pes + n->parent, n->level ? "uplink" : "nic", link);
    }
    fputs("\n ]", out);
}

fo_status cluster_write(FILE *out, const void *cluster, fo_error *error)
{
    const probed_cluster *const c = cluster;
    fprintf(out,
            "{\"format\": \"fanout-topology/1\", \"comment\": \"measured by fanout probe\",\n"
            " \"pes\": %d, \"switches\": %d, \"routing\": \"balanced\",\n \"costs\": {",
            c->pes, c->tree.count);
    for (size_t i = COST_INJECTION; i < COST_COUNT; i++)
        fprintf(out, "%s\"%s\": %.4g", i > COST_INJECTION ? ", " : "", cost_name(i),
                cost_of(&c->costs, i));
    if (c->sharing.rule == SHARING_FAIR)
        fprintf(out,
                ",\n           \"" SHARING_KEY "\": \"fair\", \"" ACK_RATIO_KEY
                "\": %.2f, \"" EAGER_BYTES_KEY "\": %" PRIu64,
                c->sharing.ack_ratio, c->sharing.eager_bytes);
    fputs("},\n", out);
    TRY(write_hosts(out, c, error));
    fputs(" \"levels\": [", out);
    for (int level = 0; level < MAX(switches_root_level(&c->tree), 1); level++)
        TRY(write_level(out, c, level, error));
    fputs("],\n", out);
    write_links(out, c);
    fputs("}\n", out);
    return FO_OK;
}
