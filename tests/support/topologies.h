/* What the tests of clusters and graphs ask of a topology. */
#ifndef TESTS_SUPPORT_TOPOLOGIES_H
#define TESTS_SUPPORT_TOPOLOGIES_H

#include "tests/support/support.h"
#include "topo/topology.h"

/* Opens a topology, with `costs` as a user writes them or NULL. Close `t` in any case. */
fo_status open_with(const char *spec, const char *costs, int pes_per_node, topology *t);

/* The same, but it must open, and have valid routes and levels. */
topology opened(const char *spec, const char *costs, int pes_per_node);

void assert_topology_refused(const char *spec, const char *costs, const char *words);

/* These texts last until the next call of the same function. */

/* The nodes of a route, as in "0 4 5 2". */
const char *route_text(const topology *t, int from, int to);

/* The groups, lettered in order of appearance, as in "aabb aaaa" for two levels of four PEs. */
const char *levels_text(const topology *t);

/* The costs of the hop from `node` towards `destination`. */
fo_link hop_from(const topology *t, int node, int destination);

/* The most messages on one cable, when each PE sends to the one `shift` places on. */
int most_on_a_cable(const topology *t, int shift);

#endif
