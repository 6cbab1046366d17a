/* Runs the points of a deterministic backend in several processes, and returns their rows in the
 * order of the points. Processes, unlike threads, can each isolate plug-ins by forking. */
#ifndef RUNNERS_SWEEP_JOBS_H
#define RUNNERS_SWEEP_JOBS_H

#include "analysis/results.h"

enum { MAX_JOBS = 1024 };

/* Receives the row of the sweep's `point`-th point. Its texts last only for the call. */
typedef fo_status row_receiver(void *context, size_t point, const result_row *row, fo_error *error);

typedef struct worker worker;

typedef struct worker_pool {
    size_t count;

    /* Runs in each worker. It visits the same points in all of them, asks worker_takes for each,
     * and passes the row of each one that it takes to worker_send. */
    fo_status (*work)(void *context, worker *w, fo_error *error);

    row_receiver *receive; /* in this process */
    void *context;
} worker_pool;

/* The CPUs that this process may run on. */
size_t jobs_count_cpus(void);

/* Returns once every worker has gone. After a failure, no later row is received. */
fo_status jobs_run(const worker_pool *pool, fo_error *error);

/* Whether the next point is this worker's. Each point goes to the first worker that is idle. */
bool worker_takes(worker *w);

/* Its `context` is the worker. */
row_receiver worker_send;

#endif
