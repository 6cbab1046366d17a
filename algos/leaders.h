/* An allreduce in two levels: a binomial reduce to the first PE of each group, an allreduce among
 * those leaders, and a binomial bcast in each group.
 *
 * Source: allreduce-smp-rsag.cpp of SimGrid. */
#ifndef ALGOS_LEADERS_H
#define ALGOS_LEADERS_H

#include "algos/team.h"

/* The part of the descriptor that all such algorithms share. */
#define LEADERS_DESCRIPTOR                                                                         \
    .parameters = {{"level", "the topology's level whose groups are used", 0, 0, 15},              \
                   {"group", "PEs in a group; 0 to take them from the level", 0, 0, 1 << 20}},     \
    .restriction = "needs `group`, or a level whose groups are equal runs of PEs, as they may be " \
                   "with order=locality",                                                          \
    .refuses = lacks_groups

bool lacks_groups(const fo_call *c);

/* The PEs in each group but the last, which may have fewer. */
int group_size(const fo_call *c);

/* `argument` is the algorithm's own, such as its radix. */
typedef void team_allreduce(fo_schedule *s, const fo_call *c, team leaders, int argument);

void two_level_allreduce(fo_schedule *s, const fo_call *c, team_allreduce *allreduce, int argument);

#endif
