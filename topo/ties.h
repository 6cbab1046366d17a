/* Whether it matters that a graph file breaks ties between shortest paths by node number. */
#ifndef TOPO_TIES_H
#define TOPO_TIES_H

#include "topo/topology.h"

/* Adds a warning if a route is narrower than another as short, or else if no route uses a link of
 * a path that is as good. It examines only graph files that do not state their routing, and of a
 * large one only some destinations. Returns false without memory. */
bool ties_warn(const topology *t, strings *warnings);

#endif
