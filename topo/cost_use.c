#include "topo/cost_use.h"

#include "topo/graph.h"

#include <math.h>

enum { MAX_HOPS = 1 << 22 };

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

/* A plug-in may replace or scale a link's costs, so the hop is queried with two values. */
bool hop_uses_cost(const topology *t, int node, int destination, int subject)
{
    const cost which = (cost)subject;
    topology changed = *t;
    cost_set(&changed.network.costs, which, 2 * cost_of(&t->network.costs, which) + 1);
    fo_link link, other;
    topology_next(t, node, destination, &link);
    topology_next(&changed, node, destination, &other);
    return cost_of_link(&link, which) != cost_of_link(&other, which);
}

bool hop_has_class(const topology *t, int node, int destination, int subject)
{
    fo_link link;
    const int next = topology_next(t, node, destination, &link);
    return t->details->link_class(&t->network, node, next) == subject;
}

bool routes_have_hop(const topology *t, const int *pes, int count, hop_test *test, int subject)
{
    if (test == hop_uses_cost && t->kind == &graph_file &&
        !graph_uses_cost(t->network.state, (cost)subject))
        return false;
    int all_hops = 0;
    for (const int *to = pes; to < pes + count; to++)
        for (const int *from = pes; from < pes + count; from++)
            for (int node = *from, hops = 0; node != *to; hops++) {
                fo_link link;
                if (test(t, node, *to, subject) || ++all_hops > MAX_HOPS ||
                    topology_advance(t, &node, *to, hops, &link, NULL) != FO_OK)
                    return true;
            }
    return false;
}
