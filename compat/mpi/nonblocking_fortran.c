/* The non-blocking and persistent collectives, for Fortran. The library's own bindings serve for
 * the wait and test routines, since those call PMPI_ names that the drop-in always takes over. */
#include "base/map.h"
#include "compat/mpi/call.h"
#include "compat/mpi/fortran.h"
#include "compat/mpi/nonblocking.h"

#include <pthread.h>

#if defined(OPEN_MPI) || !defined(PMPI_Request_c2f)
#define REQUEST_IN_FORTRAN(handle) PMPI(Request_c2f)(handle)
#else
#define REQUEST_IN_FORTRAN(handle) PMPI_Request_c2f(handle)
#endif

#ifdef OPEN_MPI
/* The library may read an array of converted types until it frees the request. That is certain to
 * have happened once it gives out the same handle again. `side` is 0 or 1. */
static void keep_types(MPI_Datatype *types, MPI_Request handle, unsigned side)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static numbering places;
    static void **kept;
    uint32_t place;
    pthread_mutex_lock(&lock);
    const uint32_t count = places.count;
    if (!numbering_get(&places, (uintptr_t)handle + side, &place))
        call_abort("MPI_Ialltoallw", FO_TOO_LARGE, "out of memory for a request");
    if (!kept || place == count)
        kept = call_memory("MPI_Ialltoallw", realloc(kept, places.count * sizeof *kept));
    else
        free(kept[place]);
    kept[place] = types;
    pthread_mutex_unlock(&lock);
}

#undef RELEASE_TYPES
#define RELEASE_TYPES(types) keep_types(types, handle, SIDE_OF_##types)
#define SIDE_OF_c_sendtypes 0
#define SIDE_OF_c_recvtypes 1
#endif

static void answer(MPI_Fint *converted, MPI_Request handle, MPI_Fint *ierror, int result)
{
    if (result == MPI_SUCCESS)
        *converted = REQUEST_IN_FORTRAN(handle);
    fortran_answer(ierror, result);
}

#define PERSISTENT_FORM(routine, name)                                                             \
    FORTRAN_ROUTINE(                                                                               \
        routine,                                                                                   \
        (FORTRAN_PARAMETERS(name), const MPI_Fint *info, MPI_Fint *converted, MPI_Fint *ierror),   \
        (C_ARGUMENTS(name), info, converted, ierror))                                              \
    {                                                                                              \
        MPI_Request handle = MPI_REQUEST_NULL;                                                     \
        const int result =                                                                         \
            CALL_FROM_FORTRAN(PERSISTENT_NAME(name), name, FROM_FORTRAN(Info, *info), &handle);    \
        answer(converted, handle, ierror, result);                                                 \
    }

#define FORMS(name, nonblocking, lower, collective)                                                \
    FORTRAN_ROUTINE(mpi_i##lower,                                                                  \
                    (FORTRAN_PARAMETERS(name), MPI_Fint * converted, MPI_Fint * ierror),           \
                    (C_ARGUMENTS(name), converted, ierror))                                        \
    {                                                                                              \
        MPI_Request handle = MPI_REQUEST_NULL;                                                     \
        const int result = CALL_FROM_FORTRAN(MPI_##nonblocking, name, &handle);                    \
        answer(converted, handle, ierror, result);                                                 \
    }                                                                                              \
    IF_PERSISTENT(PERSISTENT_FORM(PERSISTENT_FORTRAN_NAME(lower), name))
FORTRAN_COLLECTIVES(FORMS) // NOLINT(clang-analyzer-optin.mpi.MPI-Checker): the program waits
