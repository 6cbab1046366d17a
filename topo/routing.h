/* The two ways to choose among a graph's shortest paths. Both fill their caches on demand. */
#ifndef TOPO_ROUTING_H
#define TOPO_ROUTING_H

#include "topo/graph.h"

/* Returns false without memory. */
bool lowest_prepare(graph *g);

/* The first cable of the hop towards a PE other than `node`. */
const arc *lowest_next(graph *g, int node, int destination);

/* Needs the arcs' widths and the PEs' places. Returns false without memory. */
bool balanced_prepare(graph *g, int pes);

/* The cable of the hop towards a PE other than `node`, or NULL if no path leads there. */
const arc *balanced_next(const graph *g, int node, int destination);

/* Accepts NULL. */
void balanced_free(struct balanced_routes *b);

#endif
