/* Defining the Fortran routines that would go straight to PMPI_: all of Open MPI's, and those of
 * MPICH's mpi_f08 that take no buffer. Left alone, they could never meet a C caller on another
 * rank.
 *
 * The names are gfortran's. Every argument is a pointer, also to mpi_f08's handles, whose one
 * member is the older integer. Its `ierror` may be absent. */
#ifndef COMPAT_MPI_FORTRAN_H
#define COMPAT_MPI_FORTRAN_H

#include "compat/mpi/interpose.h"
#include "compat/mpi/routines.h"

#include <stdlib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists of parameters */
/* A tool that defines the same name gets the call, and the drop-in serves its PMPI_ call. */
#define FORTRAN_NAME(name, function, parameters, arguments)                                        \
    INTERPOSED void name parameters;                                                               \
    void name parameters                                                                           \
    {                                                                                              \
        NEXT_TOOL_OR(function, #name) arguments;                                                   \
    }

/* FROM_FORTRAN(Comm, handle) is MPI_Comm_f2c(handle), which in MPICH is a cast. */
#ifdef OPEN_MPI
#define MPIF_NAME FORTRAN_NAME
#define FROM_FORTRAN(kind, handle) PMPI(kind##_f2c)(handle)
#else
#define MPIF_NAME(...)
#ifdef PMPI_Comm_f2c
#define FROM_FORTRAN(kind, handle) PMPI_##kind##_f2c(handle)
#else
#define FROM_FORTRAN(kind, handle) PMPI(kind##_f2c)(handle)
#endif
#endif

/* Starts the definition of a routine, such as mpi_barrier, for all three interfaces. */
#define FORTRAN_ROUTINE(name, parameters, arguments)                                               \
    static void name parameters;                                                                   \
    MPIF_NAME(name##_, name, parameters, arguments)                                                \
    FORTRAN_NAME(name##_f08_, name, parameters, arguments)                                         \
    static void name parameters

static inline void fortran_answer(MPI_Fint *ierror, int result)
{
    if (ierror)
        *ierror = result;
}

#ifdef OPEN_MPI
/* Turns Fortran's MPI_BOTTOM and MPI_IN_PLACE into C's. */
void *fortran_buffer(void *buffer);

/* A new array with a handle for each peer in `comm`. NULL for MPI_IN_PLACE, which ignores it. */
MPI_Datatype *fortran_types(const MPI_Fint *types, const void *buffer, MPI_Fint comm);
#endif

/* How each kind of parameter in routines.h is declared, and how it becomes C's. */
#define INPUT_IN_FORTRAN(X, name) X(void *, name, void *, fortran_buffer(name), )
#define OUTPUT_IN_FORTRAN INPUT_IN_FORTRAN
#define COUNT_IN_FORTRAN(X, name) X(const MPI_Fint *, name, int, *name, )
#define ROOT_IN_FORTRAN COUNT_IN_FORTRAN
#define COUNTS_IN_FORTRAN(X, name) X(const MPI_Fint *, name, const int *, name, )
#define DISPLACEMENTS_IN_FORTRAN COUNTS_IN_FORTRAN
#define TYPE_IN_FORTRAN(X, name)                                                                   \
    X(const MPI_Fint *, name, MPI_Datatype, FROM_FORTRAN(Type, *name), )
#define OP_IN_FORTRAN(X, name) X(const MPI_Fint *, name, MPI_Op, FROM_FORTRAN(Op, *name), )
#define TYPES_IN_FORTRAN(X, name)                                                                  \
    X(const MPI_Fint *, name, MPI_Datatype *, fortran_types(name, BUFFER_OF_##name, *comm),        \
      RELEASE_TYPES(c_##name);)
#define RELEASE_TYPES free
#define BUFFER_OF_sendtypes c_sendbuf
#define BUFFER_OF_recvtypes c_recvbuf

#define AS_PARAMETER(type, name, c_type, value, release) type name,
#define AS_VARIABLE(type, name, c_type, value, release) c_type const c_##name = value;
#define AS_RELEASE(type, name, c_type, value, release) release
#define FORTRAN_PARAMETER(kind, name) kind##_IN_FORTRAN(AS_PARAMETER, name)
#define FORTRAN_VARIABLE(kind, name) kind##_IN_FORTRAN(AS_VARIABLE, name)
#define FORTRAN_RELEASE(kind, name) kind##_IN_FORTRAN(AS_RELEASE, name)
#define FORTRAN_ARGUMENT(kind, name) c_##name,

/* For a routine of routines.h, such as Bcast. The list ends with `comm`, and C_ARGUMENTS has its
 * names. */
#define FORTRAN_PARAMETERS(name) name##_PARAMETERS(FORTRAN_PARAMETER) const MPI_Fint *comm

/* Within a function that has those parameters: a call of `function`, the routine in any form, on
 * their C values and on any further arguments. */
#define CALL_FROM_FORTRAN(function, name, ...)                                                     \
    __extension__({                                                                                \
        name##_PARAMETERS(FORTRAN_VARIABLE);                                                       \
        const int result_ = function(name##_PARAMETERS(FORTRAN_ARGUMENT) FROM_FORTRAN(Comm, *comm) \
                                         __VA_OPT__(, ) __VA_ARGS__);                              \
        name##_PARAMETERS(FORTRAN_RELEASE);                                                        \
        result_;                                                                                   \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

/* The routines that need a definition, as in COLLECTIVE_ROUTINES. */
#ifdef OPEN_MPI
#define FORTRAN_COLLECTIVES COLLECTIVE_ROUTINES
#else
#define FORTRAN_COLLECTIVES(X) X(Barrier, Ibarrier, barrier, FO_BARRIER)
#endif

#endif
