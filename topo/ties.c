#include "topo/ties.h"

#include "base/memory.h"
#include "topo/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ADVICE "; add \"routing\": \"balanced\" to the file, or \"lowest\" to keep its routes"

enum { MAX_ARC_VISITS = 1 << 24 };

/* By node, towards one destination. */
typedef struct reach {
    int distance;                  /* one more than the hops */
    float width, widest;           /* of its route, and of its best shortest path */
    bool is_on_route, is_on_equal; /* from some PE */
} reach;

enum { ON_ROUTE = 1, ON_EQUAL = 2 };

typedef struct survey {
    const graph *graph;
    int pes;
    reach *nodes;
    int *queue;
    uint8_t *arc_uses;
    float *searched_widths; /* by node: the widest link to a PE on it alone that was searched for */
} survey;

/* Returns how many nodes it has queued. */
static int find_distances(survey *s, int destination)
{
    const graph *const g = s->graph;
    memset(s->nodes, 0, (size_t)g->nodes * sizeof *s->nodes);
    s->nodes[destination] = (reach){1, INFINITY, INFINITY, false, false};
    s->queue[0] = destination;
    int tail = 1;
    for (int head = 0; head < tail; head++) {
        const int node = s->queue[head];
        for (size_t i = g->first_reversed[node]; i < g->first_reversed[node + 1]; i++)
            if (!s->nodes[g->reversed[i].to].distance) {
                s->nodes[g->reversed[i].to].distance = s->nodes[node].distance + 1;
                s->queue[tail++] = g->reversed[i].to;
            }
    }
    return tail;
}

static bool is_closer(const survey *s, const arc *a)
{
    return !a->cable && s->nodes[a->to].distance == s->nodes[a->from].distance - 1;
}

static void find_widths(survey *s, int node)
{
    const graph *const g = s->graph;
    reach *const here = &s->nodes[node];
    for (const arc *a = g->arcs + g->first[node]; a < g->arcs + g->first[node + 1]; a++)
        if (is_closer(s, a)) {
            if (here->width == 0)
                here->width = MIN(a->width, s->nodes[a->to].width);
            here->widest = MAX(here->widest, MIN(a->width, s->nodes[a->to].widest));
        }
}

static void mark_arcs(survey *s, int node)
{
    const graph *const g = s->graph;
    const reach *const here = &s->nodes[node];
    bool is_route = node < s->pes || here->is_on_route;
    for (size_t i = g->first[node]; i < g->first[node + 1]; i++) {
        const arc *const a = &g->arcs[i];
        if (!is_closer(s, a))
            continue;
        reach *const next = &s->nodes[a->to];
        const bool is_equal =
            (node < s->pes || here->is_on_equal) && MIN(a->width, next->widest) >= here->widest;
        next->is_on_route |= is_route;
        next->is_on_equal |= is_equal;
        s->arc_uses[i] |= (uint8_t)((is_route ? ON_ROUTE : 0) | (is_equal ? ON_EQUAL : 0));
        is_route = false;
    }
}

/* The PEs that hang from one node have the same routes up to it, so one search serves them. */
static bool needs_search(survey *s, int pe)
{
    const graph *const g = s->graph;
    if (g->has_one_way || g->first[pe + 1] - g->first[pe] != 1)
        return true;
    const arc *const a = &g->arcs[g->first[pe]];
    const bool is_wider = a->width > s->searched_widths[a->to];
    s->searched_widths[a->to] = MAX(s->searched_widths[a->to], a->width);
    return is_wider;
}

static bool warn(survey *s, strings *warnings)
{
    const graph *const g = s->graph;
    size_t visits = 0;
    for (int to = 0; to < s->pes; to++) {
        if (!needs_search(s, to))
            continue;
        if (visits > MAX_ARC_VISITS)
            return true; /* a later destination may use any link */
        visits += g->arc_count;
        const int count = find_distances(s, to);
        for (int i = 1; i < count; i++)
            find_widths(s, s->queue[i]);
        for (int i = count - 1; i > 0; i--)
            mark_arcs(s, s->queue[i]);
        for (int from = 0; from < s->pes; from++)
            if (s->nodes[from].width < s->nodes[from].widest)
                return strings_add(warnings,
                                   "ties between routes ignore bandwidth: that from PE %d to PE %d "
                                   "has %g GB/s, and one as short has %g" ADVICE,
                                   from, to, s->nodes[from].width, s->nodes[from].widest);
    }
    for (size_t i = 0; i < g->arc_count; i++)
        if (s->arc_uses[i] == ON_EQUAL)
            return strings_add(warnings,
                               "ties between routes leave an equal path unused: no route goes from "
                               "node %d to node %d" ADVICE,
                               g->arcs[i].from, g->arcs[i].to);
    return true;
}

bool ties_warn(const topology *t, strings *warnings)
{
    const graph *const g = t->network.state;
    if (t->kind != &graph_file || g->routing != ROUTING_UNSTATED)
        return true;
    const size_t nodes = (size_t)g->nodes;
    if (!g->has_one_way && g->arc_count == 2 * (nodes - 1))
        return true; /* a tree has no ties */
    survey s = {g,
                t->network.pes,
                allocate(nodes, sizeof *s.nodes),
                allocate(nodes, sizeof *s.queue),
                allocate(g->arc_count, sizeof *s.arc_uses),
                allocate(nodes, sizeof *s.searched_widths)};
    const bool has_memory =
        s.nodes && s.queue && s.arc_uses && s.searched_widths && warn(&s, warnings);
    free(s.nodes);
    free(s.queue);
    free(s.arc_uses);
    free(s.searched_widths);
    return has_memory;
}
