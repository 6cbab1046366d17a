#include "topo/fabric.h"

#include "base/file.h"
#include "base/map.h"
#include "topo/disjoint_sets.h"
#include "topo/graph_levels.h"
#include "topo/link_classes.h"

#include <math.h>
#include <stdlib.h>

fo_status fabric_add_cable(fabric *f, int a, int b, double gbs, fo_error *error)
{
    if (f->cable_count == MAX_FABRIC_CABLES)
        return FAIL(error, FO_BAD_INPUT, "there are more than the limit of %d cables",
                    MAX_FABRIC_CABLES);
    if (!RESERVE(f->cables, f->cable_capacity, f->cable_count + 1))
        return FAIL_MEMORY(error);
    f->cables[f->cable_count++] = (fabric_cable){{MIN(a, b), MAX(a, b)}, gbs};
    return FO_OK;
}

/* `sets` and `host_counts` are by switch. `reached` receives pairs of a set and a host. */
static bool find_stranded(const fabric *f, int *sets, int *host_counts, numbering *reached,
                          int *host)
{
    const fabric_cable *const end = f->cables + f->cable_count;
    for (const fabric_cable *c = f->cables; c < end; c++)
        if (c->ends[0] >= 0)
            disjoint_sets_join(sets, c->ends[0], c->ends[1]);
    int largest = 0;
    uint32_t number;
    for (const fabric_cable *c = f->cables; c < end; c++) {
        if (c->ends[0] >= 0 || c->ends[1] < 0)
            continue;
        const int set = disjoint_sets_find(sets, c->ends[1]);
        const uint32_t known = reached->count;
        if (!numbering_get(reached, pair_key((uint32_t)set, (uint32_t)fabric_host(c->ends[0])),
                           &number))
            return false;
        host_counts[set] += number == known;
        largest = host_counts[set] > host_counts[largest] ? set : largest;
    }
    for (int each = (int)f->hosts.count - 1; each >= 0; each--)
        if (!numbering_find(reached, pair_key((uint32_t)largest, (uint32_t)each), &number))
            *host = each;
    return true;
}

fo_status fabric_find_stranded(const fabric *f, int *host, fo_error *error)
{
    *host = -1;
    if (!f->cable_count) {
        *host = f->hosts.count > 1 ? 1 : -1;
        return FO_OK;
    }
    /* Two hosts may be cabled back to back. */
    for (size_t i = 0; f->hosts.count == 2 && i < f->cable_count; i++)
        if (f->cables[i].ends[1] < 0)
            return FO_OK;
    int *const sets = disjoint_sets_new(f->switches);
    int *const host_counts = allocate((size_t)f->switches, sizeof *host_counts);
    numbering reached = {0};
    const bool has_memory =
        sets && host_counts && find_stranded(f, sets, host_counts, &reached, host);
    free(sets);
    free(host_counts);
    numbering_free(&reached);
    return has_memory ? FO_OK : FAIL_MEMORY(error);
}

static bool add_arcs(const fabric *f, graph *g, int pes, int per_host)
{
    const int first_host = per_host > 1 ? pes : 0;
    bool has_memory = true;
    for (int pe = 0; has_memory && per_host > 1 && pe < pes; pe++)
        has_memory = graph_add_cable(g, (arc){pe, first_host + pe / per_host, .link = {NAN, NAN},
                                              .class_index = CLASS_INNER});
    for (size_t i = 0; has_memory && i < f->cable_count; i++) {
        const int *const ends = f->cables[i].ends;
        int nodes[2];
        for (int e = 0; e < 2; e++)
            nodes[e] =
                ends[e] < 0 ? first_host + fabric_host(ends[e]) : g->first_forwarder + ends[e];
        has_memory =
            graph_add_cable(g, (arc){nodes[0],
                                     nodes[1],
                                     (int)i,
                                     {NAN, f->cables[i].gbs},
                                     .class_index = ends[0] < 0 ? CLASS_NIC : CLASS_UPLINK});
    }
    return has_memory && graph_index(g);
}

static bool add_levels(const fabric *f, fo_network *network)
{
    const graph *const g = network->state;
    int *const heights = f->heights ? allocate((size_t)g->nodes, sizeof *heights) : NULL;
    for (int i = 0; heights && i < f->switches; i++)
        heights[g->first_forwarder + i] = f->heights[i];
    const bool has_memory = (heights || !f->heights) && graph_derive_levels(network, heights);
    free(heights);
    return has_memory;
}

/* Takes the fabric's host names. */
static fo_status build(fabric *f, topology *t, fo_error *error)
{
    fo_network *const network = &t->network;
    const int hosts = (int)f->hosts.count, per_host = MAX(t->options->pes_per_node, 1);
    network->pes = pe_count_product(hosts, per_host);
    if (network->pes > MAX_PES)
        return FO_OK; /* the caller reports the limit */
    network->switches = (per_host > 1 ? hosts : 0) + f->switches;
    if (!graph_open(network))
        return FAIL_MEMORY(error);
    graph *const g = network->state;
    g->routing = ROUTING_BALANCED;
    g->first_forwarder = g->nodes - f->switches;
    g->host_names = f->hosts;
    f->hosts = (strings){0};
    g->host_of = allocate((size_t)network->pes, sizeof *g->host_of);
    for (int pe = 0; g->host_of && pe < network->pes; pe++)
        g->host_of[pe] = pe / per_host;
    if (!g->host_of || !add_arcs(f, g, network->pes, per_host) || !add_levels(f, network))
        return FAIL_MEMORY(error);
    t->uses_pes_per_node = true;
    return link_classes_open(t, error);
}

fo_status fabric_open(fo_network *network, const char *argument, fabric_reader *read,
                      fo_error *error)
{
    topology *const t = topology_of(network);
    if (!*argument)
        return FAIL(error, FO_BAD_INPUT, "give its file, as in %s", t->kind->usage);
    char *const path = file_path_in(t->options->folder, argument);
    fabric f = {0};
    fo_status status = path ? read(path, &f, &t->warnings, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = build(&f, t, error);
    free(path);
    strings_free(&f.hosts);
    free(f.heights);
    free(f.cables);
    return status;
}
