#include "topo/cost_use.h"

#include "topo/graph.h"

#include <math.h>

enum { MAX_HOPS = 1 << 24 };

static double cost_of_link(const fo_link *link, cost which)
{
    return which == COST_LATENCY ? link->latency_us : link->bandwidth_gbs;
}

static bool graph_uses_cost(const graph *g, cost which)
{
    for (const arc *a = g->arcs; a < g->arcs + g->arc_count; a++)
        if (isnan(cost_of_link(&a->link, which)))
            return true;
    return false;
}

/* A plug-in may replace or scale a link's costs, so each hop is queried with two values. */
bool links_use_cost(const topology *t, const int *pes, int count, cost which)
{
    if (t->kind == &graph_file && !graph_uses_cost(t->network.state, which))
        return false;
    topology changed = *t;
    cost_set(&changed.network.costs, which, 2 * cost_of(&t->network.costs, which) + 1);
    int all_hops = 0;
    for (const int *to = pes; to < pes + count; to++)
        for (const int *from = pes; from < pes + count; from++)
            for (int node = *from, hops = 0; node != *to; hops++) {
                fo_link link, other;
                topology_next(&changed, node, *to, &other);
                if (topology_advance(t, &node, *to, hops, &link, NULL) != FO_OK ||
                    cost_of_link(&link, which) != cost_of_link(&other, which) ||
                    ++all_hops > MAX_HOPS)
                    return true;
            }
    return false;
}
