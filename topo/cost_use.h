/* Whether a topology's latency_us or bandwidth_gbs applies to any link. */
#ifndef TOPO_COST_USE_H
#define TOPO_COST_USE_H

#include "topo/costs.h"
#include "topo/topology.h"

/* False if no link on a route between these PEs depends on the cost, which is COST_LATENCY or
 * COST_BANDWIDTH. Where there are too many routes to tell, it is true. */
bool links_use_cost(const topology *t, const int *pes, int count, cost which);

#endif
