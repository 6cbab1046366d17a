/* Which of a host's processes are bound within the same package, NUMA domain or cache. */
#ifndef TOPO_DOMAINS_H
#define TOPO_DOMAINS_H

#include "topo/ranks.h"

#include <sched.h>

/* Sets the `domains` of `count` zeroed locations, from the CPUs that each process may use. Only the
 * outermost MAX_DOMAINS levels that group them in a new way are kept. hwloc is asked only if the
 * bindings leave room for such a level. */
fo_status domains_find(const cpu_set_t *allowed, int count, rank_location *locations,
                       fo_error *error);

#endif
