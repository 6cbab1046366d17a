/* The Fortran routines that would go straight to PMPI_: all of Open MPI's, and those of MPICH's
 * mpi_f08 that take no buffer. Left alone, they could never meet a C caller on another rank.
 *
 * The names are gfortran's. Every argument is a pointer, also to mpi_f08's handles, whose one
 * member is the older integer. Its `ierror` may be absent. */
#include "compat/mpi/library.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses */
/* A tool that defines the same name gets the call, and the drop-in serves its PMPI_ call. */
#define DEFINE_NAME(name, function, parameters, arguments)                                         \
    INTERPOSED void name parameters;                                                               \
    void name parameters                                                                           \
    {                                                                                              \
        NEXT_TOOL_OR(function, #name) arguments;                                                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef OPEN_MPI
#define DEFINE_MPIF_NAME DEFINE_NAME
#else
#define DEFINE_MPIF_NAME(...)
#endif

#define ROUTINE(name, parameters, arguments)                                                       \
    static void name parameters;                                                                   \
    DEFINE_MPIF_NAME(name##_, name, parameters, arguments)                                         \
    DEFINE_NAME(name##_f08_, name, parameters, arguments)                                          \
    static void name parameters

static void answer(MPI_Fint *ierror, int result)
{
    if (ierror)
        *ierror = result;
}

ROUTINE(mpi_init, (MPI_Fint * ierror), (ierror))
{
    answer(ierror, MPI_Init(NULL, NULL));
}

ROUTINE(mpi_init_thread, (const MPI_Fint *required, MPI_Fint *provided, MPI_Fint *ierror),
        (required, provided, ierror))
{
    int level = 0;
    answer(ierror, MPI_Init_thread(NULL, NULL, *required, &level));
    *provided = level;
}

ROUTINE(mpi_finalize, (MPI_Fint * ierror), (ierror))
{
    answer(ierror, MPI_Finalize());
}

ROUTINE(mpi_barrier, (const MPI_Fint *comm, MPI_Fint *ierror), (comm, ierror))
{
#ifdef PMPI_Comm_f2c /* in MPICH it is a cast */
    answer(ierror, MPI_Barrier(PMPI_Comm_f2c(*comm)));
#else
    answer(ierror, MPI_Barrier(PMPI(Comm_f2c)(*comm)));
#endif
}

#ifdef OPEN_MPI
/* Fortran's markers are the addresses of these common blocks. */
static void *in_c(void *buffer)
{
    return buffer == CACHED(pmpi_variable("mpi_fortran_bottom_"))     ? MPI_BOTTOM
           : buffer == CACHED(pmpi_variable("mpi_fortran_in_place_")) ? MPI_IN_PLACE
                                                                      : buffer;
}

ROUTINE(mpi_bcast,
        (void *buffer, const MPI_Fint *count, const MPI_Fint *type, const MPI_Fint *root,
         const MPI_Fint *comm, MPI_Fint *ierror),
        (buffer, count, type, root, comm, ierror))
{
    answer(ierror,
           MPI_Bcast(in_c(buffer), *count, PMPI(Type_f2c)(*type), *root, PMPI(Comm_f2c)(*comm)));
}

ROUTINE(mpi_reduce,
        (void *sendbuf, void *recvbuf, const MPI_Fint *count, const MPI_Fint *type,
         const MPI_Fint *op, const MPI_Fint *root, const MPI_Fint *comm, MPI_Fint *ierror),
        (sendbuf, recvbuf, count, type, op, root, comm, ierror))
{
    answer(ierror, MPI_Reduce(in_c(sendbuf), in_c(recvbuf), *count, PMPI(Type_f2c)(*type),
                              PMPI(Op_f2c)(*op), *root, PMPI(Comm_f2c)(*comm)));
}

ROUTINE(mpi_allreduce,
        (void *sendbuf, void *recvbuf, const MPI_Fint *count, const MPI_Fint *type,
         const MPI_Fint *op, const MPI_Fint *comm, MPI_Fint *ierror),
        (sendbuf, recvbuf, count, type, op, comm, ierror))
{
    answer(ierror, MPI_Allreduce(in_c(sendbuf), in_c(recvbuf), *count, PMPI(Type_f2c)(*type),
                                 PMPI(Op_f2c)(*op), PMPI(Comm_f2c)(*comm)));
}

ROUTINE(mpi_allgather,
        (void *sendbuf, const MPI_Fint *sendcount, const MPI_Fint *sendtype, void *recvbuf,
         const MPI_Fint *recvcount, const MPI_Fint *recvtype, const MPI_Fint *comm,
         MPI_Fint *ierror),
        (sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm, ierror))
{
    answer(ierror,
           MPI_Allgather(in_c(sendbuf), *sendcount, PMPI(Type_f2c)(*sendtype), in_c(recvbuf),
                         *recvcount, PMPI(Type_f2c)(*recvtype), PMPI(Comm_f2c)(*comm)));
}
#endif
