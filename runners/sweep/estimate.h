/* The time and memory that a sweep will need, roughly, before it starts. */
#ifndef RUNNERS_SWEEP_ESTIMATE_H
#define RUNNERS_SWEEP_ESTIMATE_H

#include "runners/sweep/store.h"

/* Warns if the points that `st` has not finished need minutes or gigabytes. `st` may be zeroed.
 * If `jobs` is 0, sets it to the number of CPUs, or to as many points as fit in memory at once. */
fo_status estimate_warn(const sweep *s, const store *st, size_t *jobs, fo_error *error);

#endif
