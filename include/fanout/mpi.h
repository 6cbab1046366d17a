/* A collective over an MPI communicator that is planned once and run many times.
 * These functions are in libfanout-mpi, which must be linked before the MPI library. */
#ifndef FANOUT_MPI_H
#define FANOUT_MPI_H

#include "algorithm.h"
#include "error.h"
#include "ops.h"

#include <mpi.h>

typedef struct fo_mpi_plan fo_mpi_plan;

/* With P ranks, and a block of n = `count` elements, a rank passes these buffers:
 *
 *   collective         src              dst              in place
 *   bcast              none             n                the same
 *   reduce             n                n at the root    the root's input is in dst
 *   allreduce, scan    n                n                the input is in dst
 *   exscan             n                n but on rank 0  the input is in dst, which rank 0 keeps
 *   allgather          n                P n              the input is the rank's own block of dst
 *   gather             n                P n at the root  the root's input is its own block of dst
 *   scatter            P n at the root  n                the root has no dst: its block stays in
 * src alltoall           P n              P n              the input is in dst reduce-scatter     P
 * n              n                dst has P n of input; the result starts it
 *
 * These are MPI's rules for MPI_IN_PLACE. A barrier has no buffers.
 *
 * Leave the fields that do not apply zeroed. All but `in_place` must be the same on every rank. */
typedef struct fo_mpi_call {
    fo_collective collective;
    const char *algorithm; /* NAME[:key=value]..., a file, or "auto", which NULL means too */
    int root;              /* of a collective that has one */
    size_t count;          /* of one block: a reduction's elements, or else bytes */
    const fo_op *op;       /* a reduction's; it must outlast the plan */
    bool in_place;         /* where there is a root, it counts only there */
} fo_mpi_call;

/* Collective over `comm`, an intracommunicator, which may be freed afterwards. Every rank gets the
 * same status and message, and on failure a NULL plan:
 *   FO_BAD_INPUT    a field is invalid, or differs between ranks
 *   FO_UNSUPPORTED  the algorithm cannot serve the call, or would take the operands of a
 *                   non-commutative operator out of rank order; never for "auto"
 *   FO_WRONG        a file's schedule is invalid or incorrect
 *   FO_TOO_LARGE    out of memory
 *   FO_FAILED       memory cannot be shared, or libfanout-mpi's MPI_Init was not called */
FO_API fo_status fo_mpi_plan_create(MPI_Comm comm, const fo_mpi_call *call, fo_mpi_plan **plan,
                                    fo_error *error);

/* Makes the call, on every rank of the plan. It allocates nothing and cannot fail. A buffer that
 * the rank does not pass is unused, and may be NULL. The two must not overlap. Different threads
 * may run different plans at once, under MPI_THREAD_MULTIPLE. */
FO_API void fo_mpi_plan_run(fo_mpi_plan *plan, const void *src, void *dst);

/* The name of the plan's algorithm, which is never "auto". The text lasts as long as the plan. */
FO_API const char *fo_mpi_plan_algorithm(const fo_mpi_plan *plan);

/* Collective, and before MPI_Finalize. Accepts NULL. */
FO_API void fo_mpi_plan_free(fo_mpi_plan *plan);

#endif
