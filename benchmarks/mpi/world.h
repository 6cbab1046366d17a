/* The harness of the sweeps, on the collectives of MPI_COMM_WORLD. The ranks must share a host, and
 * so a clock. */
#ifndef BENCHMARKS_MPI_WORLD_H
#define BENCHMARKS_MPI_WORLD_H

#include "backends/harness/harness.h"
#include "backends/mpi/worker/await.h"
#include "engine/mpi/locations.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ALGORITHMS = 64, MAX_SAMPLES = 200 };

static inline void world_agree(pe_context *ctx, int64_t *values, size_t count)
{
    MPI_Request pending;
    PMPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD,
                    &pending);
    mpi_await(&pending, ctx->oversubscribed);
}

/* Makes a call of the first four collectives through the drop-in, or straight to the library. */
static inline void world_call(const request *r, bool uses_dropin, const void *src, void *dst)
{
    const int doubles = (int)(r->count * r->element_size / sizeof(double));
    if (r->collective == FO_BCAST)
        (uses_dropin ? MPI_Bcast : PMPI_Bcast)(dst, doubles, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    else if (r->collective == FO_REDUCE)
        (uses_dropin ? MPI_Reduce : PMPI_Reduce)(src, dst, doubles, MPI_DOUBLE, MPI_SUM, 0,
                                                 MPI_COMM_WORLD);
    else if (r->collective == FO_ALLREDUCE)
        (uses_dropin ? MPI_Allreduce : PMPI_Allreduce)(src, dst, doubles, MPI_DOUBLE, MPI_SUM,
                                                       MPI_COMM_WORLD);
    else
        (uses_dropin ? MPI_Barrier : PMPI_Barrier)(MPI_COMM_WORLD);
}

static inline _Noreturn void world_stop(const char *name, const fo_error *fault)
{
    fprintf(stderr, "%s: %s\n", name, fault->text);
    PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

/* After MPI_Init. Returns the operator that reductions use. */
static inline const fo_op *world_join(pe_context *ctx)
{
    static measurement measurements[MAX_ALGORITHMS];
    rank_location *locations;
    const fo_op *sum;
    fo_error error;
    if (fo_op_find("sum", "double", &sum, &error) != FO_OK ||
        mpi_find_locations(MPI_COMM_WORLD, &locations, &error) != FO_OK)
        world_stop("the benchmark", &error);
    MPI_Comm_rank(MPI_COMM_WORLD, &ctx->pe);
    ctx->oversubscribed = locations[0].is_oversubscribed;
    ctx->measurements = measurements;
    ctx->agree = world_agree;
    free(locations);
    return sum;
}

/* Times the case's algorithms, and ends the job if one fails. `names` has the name of each. */
static inline void world_run(pe_context *ctx, const benchmark_case *c, const char *const *names,
                             int turns)
{
    fo_error error;
    bool running[MAX_ALGORITHMS];
    static double samples_us[MAX_ALGORITHMS][MAX_SAMPLES];
    const size_t count = c->algorithm_count;
    for (size_t i = 0; i < count; i++) {
        running[i] = true;
        ctx->measurements[i] = (measurement){.samples_us = samples_us[i]};
    }
    if (harness_run(ctx, c, running, 0, turns, &error) != FO_OK)
        world_stop("the benchmark", &error);
    for (size_t i = 0; i < count; i++)
        if (ctx->measurements[i].fault.status != FO_OK)
            world_stop(names[i], &ctx->measurements[i].fault);
    world_agree(ctx, &(int64_t){0}, 1); /* no rank goes on while another ends the job */
}

/* Sets the request's size, and returns a case for it. */
static inline benchmark_case world_case(request *r, size_t bytes, const fo_op *sum)
{
    const bool reduces = collective_reduces(r->collective);
    r->element_size = reduces ? sizeof(double) : 1;
    r->count = bytes / r->element_size;
    return (benchmark_case){.request = *r, .op = reduces ? sum : NULL};
}

static inline int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the values, and returns their median. */
static inline double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

#endif
