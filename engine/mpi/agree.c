#include "engine/mpi/agree.h"

#include <limits.h>

fo_status mpi_agree(MPI_Comm comm, fo_status status, fo_error *error)
{
    int rank, lowest;
    PMPI(Comm_rank)(comm, &rank);
    const int own = status == FO_OK ? INT_MAX : rank;
    PMPI(Allreduce)(&own, &lowest, 1, MPI_INT, MPI_MIN, comm);
    if (lowest == INT_MAX)
        return status;
    error->status = status;
    PMPI(Bcast)(error, sizeof *error, MPI_BYTE, lowest, comm);
    if (lowest)
        error_locate(error, "rank %d", lowest);
    return error->status == FO_OK ? FO_FAILED : error->status;
}

bool mpi_on_any_rank(MPI_Comm comm, bool holds)
{
    PMPI(Allreduce)(MPI_IN_PLACE, &holds, 1, MPI_C_BOOL, MPI_LOR, comm);
    return holds;
}

bool mpi_is_like_rank_0(MPI_Comm comm, uint64_t value)
{
    uint64_t first = value;
    PMPI(Bcast)(&first, 1, MPI_UINT64_T, 0, comm);
    return first == value;
}
