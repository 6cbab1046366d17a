/* An allreduce in two levels: a binomial reduce to the first PE of each group, an allreduce among
 * those leaders, and a binomial bcast in each group.
 *
 * Source: allreduce-smp-rsag.cpp of SimGrid. */
#ifndef ALGOS_LEADERS_H
#define ALGOS_LEADERS_H

#include "algos/team.h"

/* The parts of the descriptor that such algorithms share. A scan has its own restriction, since it
 * cannot reorder the PEs. */
#define LEADERS_PARAMETERS                                                                         \
    .parameters = {{"level", "the topology's level whose groups are used", 0, 0, 15},              \
                   {"group", "PEs in a group; 0 to take them from the level", 0, 0, 1 << 20}}
#define NEEDS_GROUPS "needs `group`, or a level whose groups are equal runs of PEs"
#define LEADERS_DESCRIPTOR                                                                         \
    LEADERS_PARAMETERS,                                                                            \
        .restriction = NEEDS_GROUPS "; order=locality makes runs of scattered groups",             \
        .refuses = lacks_groups

bool lacks_groups(const fo_call *c);

/* The PEs in each group but the last, which may have fewer. */
int group_size(const fo_call *c);

/* `argument` is the algorithm's own, such as its radix. */
typedef void team_allreduce(fo_schedule *s, const fo_call *c, team leaders, int argument);

void two_level_allreduce(fo_schedule *s, const fo_call *c, team_allreduce *allreduce, int argument);

#endif
