/* Making every rank of a communicator take the same way out. This folder calls only PMPI_ names,
 * so it works underneath the drop-in. */
#ifndef ENGINE_MPI_AGREE_H
#define ENGINE_MPI_AGREE_H

#include "base/error.h"
#include "engine/mpi/pmpi.h"

#include <stdbool.h>
#include <stdint.h>

/* Collective. If any rank's `status` is a failure, all get that of the lowest such rank, with its
 * message. `error` is not NULL. */
fo_status mpi_agree(MPI_Comm comm, fo_status status, fo_error *error);

/* Collective. */
bool mpi_on_any_rank(MPI_Comm comm, bool holds);

/* Collective. Whether `value` is the same as rank 0's. */
bool mpi_is_like_rank_0(MPI_Comm comm, uint64_t value);

#endif
