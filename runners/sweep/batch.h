/* Running a sweep's points, several cases to a launch. */
#ifndef RUNNERS_SWEEP_BATCH_H
#define RUNNERS_SWEEP_BATCH_H

#include "runners/sweep/store.h"

/* Runs the points for which the store has no row yet. A point that fails is a row like any other.
 * It is FO_FAILED if the sweep stops short, as it does once `interrupted` is set.
 * Deterministic backends run in `job_count` processes. */
fo_status run_in_batches(const sweep *s, size_t job_count, store *st,
                         const volatile sig_atomic_t *interrupted, fo_error *error);

#endif
