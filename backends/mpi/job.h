/* The work of one launch of the MPI workers. */
#ifndef BACKENDS_MPI_JOB_H
#define BACKENDS_MPI_JOB_H

#include "backends/backend.h"

typedef struct job_item {
    const benchmark_case *benchmark_case;
    case_algorithm *case_algorithm;
} job_item;

typedef struct job {
    const pe_set *set;
    const placement *placement;
    int number, iterations;
    job_item *items; /* grouped by case; a job without any only finds the placement */
    size_t count;
    bool is_probe; /* the workers then serve requests; see probe.h */
} job;

fo_status job_write(const job *j, const char *path, fo_error *error);

#endif
