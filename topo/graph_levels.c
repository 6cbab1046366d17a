#include "topo/graph_levels.h"

#include "topo/disjoint_sets.h"

#include <stdlib.h>

/* A link joins its two ends at its stage. */
typedef struct join {
    int stage, a, b;
} join;

typedef struct grouping {
    fo_network *network;
    int *sets;        /* by node */
    int groups;       /* the sets that have a PE */
    int level_groups; /* how many there were at the last level */
    size_t capacity;  /* of the graph's `groups` */
} grouping;

/* Whether the switch joins several PEs of one host, and no other PE. */
static bool is_within_host(const graph *g, int pes, int node)
{
    const arc *const first = &g->arcs[g->first[node]];
    int last_pe = -1;
    for (const arc *a = first; a < g->arcs + g->first[node + 1] && a->to < pes; a++) {
        if (g->host_of[a->to] != g->host_of[first->to])
            return false;
        last_pe = a->to;
    }
    return last_pe >= 0 && last_pe != first->to;
}

static int *find_heights(graph *g, int pes)
{
    int *const heights = allocate((size_t)g->nodes, sizeof *heights);
    int tail = 0;
    for (int node = 0; heights && node < g->nodes; node++)
        if (node < pes || (g->host_of && is_within_host(g, pes, node)))
            g->queue[tail++] = node;
        else
            heights[node] = -1;
    for (int head = 0; head < tail; head++) {
        const int node = g->queue[head];
        for (const arc *a = g->arcs + g->first[node]; a < g->arcs + g->first[node + 1]; a++)
            if (heights[a->to] < 0) {
                heights[a->to] = heights[node] + 1;
                g->queue[tail++] = a->to;
            }
    }
    return heights;
}

/* The links up to a height come before those that run along it. Links between two PEs, or between
 * two hosts, count as running along height 1. */
static int stage_of(int pes, const int *heights, const arc *a)
{
    const int from = heights[a->from], to = heights[a->to];
    if (!from && !to && (a->from < pes) != (a->to < pes))
        return 0;
    return 2 * MAX(MAX(from, to), 1) + (from == to);
}

static int by_stage(const void *left, const void *right)
{
    return ((const join *)left)->stage - ((const join *)right)->stage;
}

static void join_nodes(grouping *p, int a, int b)
{
    const int absorbed = disjoint_sets_join(p->sets, a, b);
    p->groups -= absorbed >= 0 && absorbed < p->network->pes;
}

/* Groups are numbered from 0, in the order of their first PEs. */
static bool add_level(grouping *p)
{
    graph *const g = p->network->state;
    const size_t pes = (size_t)p->network->pes, levels = (size_t)p->network->levels;
    if (p->groups == p->level_groups || p->groups == 1 || levels == MAX_LEVELS)
        return true;
    if (!RESERVE(g->groups, p->capacity, (levels + 1) * pes))
        return false;
    int *const groups = g->groups + levels * pes;
    for (int pe = 0, count = 0; pe < p->network->pes; pe++) {
        const int first = disjoint_sets_find(p->sets, pe);
        groups[pe] = first == pe ? count++ : groups[first];
    }
    p->network->levels++;
    p->level_groups = p->groups;
    return true;
}

static bool add_host_level(grouping *p)
{
    const graph *const g = p->network->state;
    int *const last_pe = allocate(g->host_names.count, sizeof *last_pe); /* by host, from 1 */
    for (int pe = 0; last_pe && pe < p->network->pes; pe++) {
        if (last_pe[g->host_of[pe]])
            join_nodes(p, pe, last_pe[g->host_of[pe]] - 1);
        last_pe[g->host_of[pe]] = pe + 1;
    }
    const bool has_memory = last_pe != NULL;
    free(last_pe);
    return has_memory && add_level(p);
}

static bool add_switch_levels(grouping *p, const int *heights)
{
    const graph *const g = p->network->state;
    join *const joins = allocate(g->arc_count, sizeof *joins);
    if (!joins)
        return false;
    size_t count = 0;
    for (const arc *a = g->arcs; a < g->arcs + g->arc_count; a++)
        if (a->from < a->to || a->is_one_way)
            joins[count++] = (join){stage_of(p->network->pes, heights, a), a->from, a->to};
    qsort(joins, count, sizeof *joins, by_stage);
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < count; i++) {
        join_nodes(p, joins[i].a, joins[i].b);
        if (i + 1 == count || joins[i + 1].stage != joins[i].stage)
            has_memory = add_level(p);
    }
    free(joins);
    return has_memory;
}

bool graph_derive_levels(fo_network *network, const int *heights)
{
    graph *const g = network->state;
    int *const distances = heights ? NULL : find_heights(g, network->pes);
    grouping p = {network, disjoint_sets_new(g->nodes), network->pes, network->pes, 0};
    const bool has_memory =
        p.sets && (heights || distances) && (!g->host_of || add_host_level(&p)) &&
        (!network->switches || add_switch_levels(&p, heights ? heights : distances));
    free(p.sets);
    free(distances);
    return has_memory;
}
