/* The calls of the drop-in's benchmark beyond the first four collectives, on doubles. */
#ifndef BENCHMARKS_MPI_FURTHER_CALLS_H
#define BENCHMARKS_MPI_FURTHER_CALLS_H

#include <mpi.h>
#include <stdbool.h>

enum { MAX_RANKS = 1024 };

/* The v-forms get equal counts, so that the harness can check them as it does the others. */
typedef struct call_arguments {
    bool uses_dropin;
    const void *src;
    void *dst;
    int count;
    int counts[MAX_RANKS], offsets[MAX_RANKS];
    MPI_Op user_sum;
} call_arguments;

#define ROUTINE(a, name) ((a)->uses_dropin ? MPI_##name : PMPI_##name)
#define ONE_BLOCK_OF(a, buffer) (a)->buffer, (a)->count, MPI_DOUBLE
#define BLOCKS_OF(a, buffer) (a)->buffer, (a)->counts, (a)->offsets, MPI_DOUBLE
#define SUM_OF(a) (a)->src, (a)->dst, (a)->count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD

static inline void call_allgather(const call_arguments *a)
{
    ROUTINE(a, Allgather)(ONE_BLOCK_OF(a, src), ONE_BLOCK_OF(a, dst), MPI_COMM_WORLD);
}

static inline void call_allgatherv(const call_arguments *a)
{
    ROUTINE(a, Allgatherv)(ONE_BLOCK_OF(a, src), BLOCKS_OF(a, dst), MPI_COMM_WORLD);
}

static inline void call_gather(const call_arguments *a)
{
    ROUTINE(a, Gather)(ONE_BLOCK_OF(a, src), ONE_BLOCK_OF(a, dst), 0, MPI_COMM_WORLD);
}

static inline void call_gatherv(const call_arguments *a)
{
    ROUTINE(a, Gatherv)(ONE_BLOCK_OF(a, src), BLOCKS_OF(a, dst), 0, MPI_COMM_WORLD);
}

static inline void call_scatter(const call_arguments *a)
{
    ROUTINE(a, Scatter)(ONE_BLOCK_OF(a, src), ONE_BLOCK_OF(a, dst), 0, MPI_COMM_WORLD);
}

static inline void call_scatterv(const call_arguments *a)
{
    ROUTINE(a, Scatterv)(BLOCKS_OF(a, src), ONE_BLOCK_OF(a, dst), 0, MPI_COMM_WORLD);
}

static inline void call_alltoall(const call_arguments *a)
{
    ROUTINE(a, Alltoall)(ONE_BLOCK_OF(a, src), ONE_BLOCK_OF(a, dst), MPI_COMM_WORLD);
}

static inline void call_alltoallv(const call_arguments *a)
{
    ROUTINE(a, Alltoallv)(BLOCKS_OF(a, src), BLOCKS_OF(a, dst), MPI_COMM_WORLD);
}

static inline void call_reduce_scatter_block(const call_arguments *a)
{
    ROUTINE(a, Reduce_scatter_block)(SUM_OF(a));
}

static inline void call_reduce_scatter(const call_arguments *a)
{
    ROUTINE(a, Reduce_scatter)(a->src, a->dst, a->counts, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static inline void call_scan(const call_arguments *a)
{
    ROUTINE(a, Scan)(SUM_OF(a));
}

/* Rank 0 gets no result, but MPICH refuses a null buffer. */
static inline void call_exscan(const call_arguments *a)
{
    static double unused;
    ROUTINE(a, Exscan)
    (a->src, a->dst ? a->dst : &unused, a->count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the parameters' types
static inline void add_doubles(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((double *)inout)[i] += ((const double *)in)[i];
}

static inline void call_with_user_operator(const call_arguments *a)
{
    ROUTINE(a, Allreduce)(a->src, a->dst, a->count, MPI_DOUBLE, a->user_sum, MPI_COMM_WORLD);
}

static inline void call_iallreduce(const call_arguments *a)
{
    MPI_Request pending;
    ROUTINE(a, Iallreduce)(SUM_OF(a), &pending);
    ROUTINE(a, Wait)(&pending, MPI_STATUS_IGNORE);
}

#endif
