/* MPI_Init, MPI_Finalize and the blocking collectives, for Fortran. */
#include "compat/mpi/fortran.h"

#include "base/memory.h"
#include "compat/mpi/call.h"

#ifdef OPEN_MPI
/* Fortran's markers are the addresses of these common blocks. */
void *fortran_buffer(void *buffer)
{
    return buffer == CACHED(pmpi_variable("mpi_fortran_bottom_"))     ? MPI_BOTTOM
           : buffer == CACHED(pmpi_variable("mpi_fortran_in_place_")) ? MPI_IN_PLACE
                                                                      : buffer;
}

MPI_Datatype *fortran_types(const MPI_Fint *types, const void *buffer, MPI_Fint comm)
{
    MPI_Comm in_c = FROM_FORTRAN(Comm, comm);
    int is_inter, peers = 0;
    if (buffer == MPI_IN_PLACE || !in_c || in_c == MPI_COMM_NULL)
        return NULL;
    PMPI(Comm_test_inter)(in_c, &is_inter);
    (is_inter ? PMPI(Comm_remote_size) : PMPI(Comm_size))(in_c, &peers);
    MPI_Datatype *const converted =
        call_memory("MPI_Alltoallw", allocate((size_t)peers, sizeof(MPI_Datatype)));
    for (int i = 0; i < peers; i++)
        converted[i] = FROM_FORTRAN(Type, types[i]);
    return converted;
}
#endif

FORTRAN_ROUTINE(mpi_init, (MPI_Fint * ierror), (ierror))
{
    fortran_answer(ierror, MPI_Init(NULL, NULL));
}

FORTRAN_ROUTINE(mpi_init_thread, (const MPI_Fint *required, MPI_Fint *provided, MPI_Fint *ierror),
                (required, provided, ierror))
{
    int level = 0;
    fortran_answer(ierror, MPI_Init_thread(NULL, NULL, *required, &level));
    *provided = level;
}

FORTRAN_ROUTINE(mpi_finalize, (MPI_Fint * ierror), (ierror))
{
    fortran_answer(ierror, MPI_Finalize());
}

#define BLOCKING_FORM(name, nonblocking, lower, collective)                                        \
    FORTRAN_ROUTINE(mpi_##lower, (FORTRAN_PARAMETERS(name), MPI_Fint * ierror),                    \
                    (C_ARGUMENTS(name), ierror))                                                   \
    {                                                                                              \
        fortran_answer(ierror, CALL_FROM_FORTRAN(MPI_##name, name, ));                             \
    }
FORTRAN_COLLECTIVES(BLOCKING_FORM)
