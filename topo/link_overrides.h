/* The costs of classes and of single links, checked against one topology and indexed for routing.
 */
#ifndef TOPO_LINK_OVERRIDES_H
#define TOPO_LINK_OVERRIDES_H

#include "topo/topology.h"

/* Adds to the topology's overrides, and replaces what an earlier list gave. A class or a link that
 * the topology lacks is FO_BAD_INPUT, and so is a cost that the list gives twice. */
fo_status link_overrides_add(topology *t, const link_costs *list, fo_error *error);

/* All that was added, in order, with the topology's `sharing`. The items stay the topology's. */
link_costs link_overrides_list(const topology *t);

/* Accepts NULL. */
void link_overrides_free(struct link_overrides *o);

#endif
