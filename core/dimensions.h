/* Ranking a topology's dimensions by what it costs to send along them. */
#ifndef CORE_DIMENSIONS_H
#define CORE_DIMENSIONS_H

#include "core/set.h"
#include "fanout/algorithm.h"

/* Two lists of the dimensions. In both, those of equal cost are in ascending order. Entries past
 * the topology's dimensions are their own indices. */
typedef struct dimension_ranking {
    int costliest_first[FO_MAX_DIMENSIONS];
    int cheapest_first[FO_MAX_DIMENSIONS];
} dimension_ranking;

/* Judges each dimension by one route between PEs of the set. The route's length does not count, so
 * all dimensions of a uniform mesh are equal. One along which the set does not extend keeps its
 * index. */
fo_status dimensions_rank(const pe_set *set, dimension_ranking *ranking, fo_error *error);

/* For a built-in algorithm. It is computed once for the whole schedule, and is never NULL. */
const dimension_ranking *dimensions_of(const fo_call *c);

#endif
