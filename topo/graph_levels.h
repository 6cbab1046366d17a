/* The levels of a graph that does not list them. */
#ifndef TOPO_GRAPH_LEVELS_H
#define TOPO_GRAPH_LEVELS_H

#include "topo/graph.h"

/* Groups the PEs by host, then by the switches that they share, and so on upwards. A level is left
 * out if it joins no groups of the level below, or all of them. `heights` is by node, with 0 for a
 * host; if it is NULL, a switch's height is its distance from the nearest host. Returns false
 * without memory. */
bool graph_derive_levels(fo_network *network, const int *heights);

#endif
