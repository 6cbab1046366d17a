/* Shortest routes on which each hop goes to the lowest-numbered neighbour that is closer. */
#include "topo/routing.h"

#include "base/memory.h"

#include <string.h>

enum { MAX_DISTANCES = 64 << 20 }; /* 256 MiB, of which only the rows in use are touched */

typedef struct graph_search {
    int destination;
    int reached; /* nodes */
} search;

bool lowest_prepare(graph *g)
{
    const size_t nodes = (size_t)g->nodes;
    g->rows = MIN(g->nodes, MAX_DISTANCES / g->nodes);
    g->distances = allocate((size_t)g->rows * nodes, sizeof *g->distances);
    g->searches = allocate((size_t)g->rows, sizeof *g->searches);
    g->first_hops = allocate(nodes, sizeof *g->first_hops);
    g->cached_source = -1;
    return g->first_hops && g->searches && g->distances;
}

/* Clears only the nodes that the row's last search reached, which may be few. */
static void clear_row(graph *g, const search *s, int *row)
{
    row[s->destination] = 0;
    g->queue[0] = s->destination;
    for (int head = 0, tail = 1; tail < s->reached; head++)
        for (size_t i = g->first_reversed[g->queue[head]];
             i < g->first_reversed[g->queue[head] + 1]; i++)
            if (row[g->reversed[i].to]) {
                row[g->reversed[i].to] = 0;
                g->queue[tail++] = g->reversed[i].to;
            }
}

/* The row of `distances` for a destination, filled in at least for `from` and for all nearer nodes.
 * It is valid until the next call. */
static const int *distances_to(graph *g, int from, int destination)
{
    search *const s = &g->searches[destination % g->rows];
    int *const row = g->distances + (size_t)(s - g->searches) * (size_t)g->nodes;
    if (s->destination == destination && row[from])
        return row;
    /* A repeated search for one destination covers twice as many nodes, so repeats are few. */
    const int min_reached = s->destination == destination ? 2 * s->reached : 0;
    clear_row(g, s, row);
    row[destination] = 1;
    g->queue[0] = destination;
    int tail = 1;
    for (int head = 0; head < tail && (!row[from] || tail < min_reached); head++) {
        const int node = g->queue[head];
        for (size_t i = g->first_reversed[node]; i < g->first_reversed[node + 1]; i++)
            if (!row[g->reversed[i].to]) {
                row[g->reversed[i].to] = row[node] + 1;
                g->queue[tail++] = g->reversed[i].to;
            }
    }
    *s = (search){destination, tail};
    g->last_source_work =
        tail + (from == g->last_source ? MIN(g->last_source_work, 2 * g->nodes) : 0);
    g->last_source = from;
    return row;
}

/* One breadth-first search finds a node's first hop to every other. Arcs are sorted, so a tie goes
 * to the lowest neighbour. */
static void cache_first_hops(graph *g, int cached_source)
{
    memset(g->first_hops, 0, (size_t)g->nodes * sizeof *g->first_hops);
    g->cached_source = g->queue[0] = cached_source;
    for (int head = 0, tail = 1; head < tail; head++) {
        const int node = g->queue[head];
        for (size_t i = g->first[node]; i < g->first[node + 1]; i++)
            if (g->arcs[i].to != cached_source && !g->first_hops[g->arcs[i].to]) {
                g->first_hops[g->arcs[i].to] =
                    head ? g->first_hops[node] : (int)(i - g->first[cached_source]) + 1;
                g->queue[tail++] = g->arcs[i].to;
            }
    }
}

/* A node's first hops are cached once its searches have cost as much as caching them would. */
const arc *lowest_next(graph *g, int node, int destination)
{
    const arc *a = &g->arcs[g->first[node]];
    if (g->first[node + 1] - g->first[node] == 1)
        return a;
    if (node != g->cached_source && node == g->last_source && g->last_source_work > 2 * g->nodes)
        cache_first_hops(g, node);
    if (node == g->cached_source)
        return a + g->first_hops[destination] - 1;
    const int *const distance = distances_to(g, node, destination);
    while (distance[a->to] != distance[node] - 1)
        a++;
    return a;
}
