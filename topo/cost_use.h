/* Whether a cost that a user gave applies to any link. */
#ifndef TOPO_COST_USE_H
#define TOPO_COST_USE_H

#include "topo/costs.h"
#include "topo/topology.h"

/* A question about the hop from `node` towards `destination`. */
typedef bool hop_test(const topology *t, int node, int destination, int subject);

/* The subject is COST_LATENCY or COST_BANDWIDTH. */
hop_test hop_uses_cost;

/* The subject is an index into the topology's classes. */
hop_test hop_has_class;

/* Whether a hop of a route between these PEs passes the test. Where there are too many routes to
 * tell, it is true. */
bool routes_have_hop(const topology *t, const int *pes, int count, hop_test *test, int subject);

#endif
