/* The autotuners of the active sets. A PE's kept sets come and go by what that PE alone has called,
 * so the autotuners are kept apart, and stay until the end. */
#ifndef COMPAT_SHMEM_AUTOTUNERS_H
#define COMPAT_SHMEM_AUTOTUNERS_H

#include "compat/shmem/active_sets.h"
#include "tuning/autotuner.h"

/* Collective the first time for a set, which has at least two PEs. It gives NULL, to every member
 * and for good, if any of them had no room for another. */
fo_status autotuners_find(active_set set, planner *p, endpoint *e, autotuner **found,
                          fo_error *error);

void autotuners_end(void);

#endif
