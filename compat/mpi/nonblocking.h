/* The names under which this MPI has the persistent collectives, if it has them. */
#ifndef COMPAT_MPI_NONBLOCKING_H
#define COMPAT_MPI_NONBLOCKING_H

#include "compat/mpi/interpose.h"

/* Open MPI 4 has them as an extension, and Open MPI 5 has them although it does not claim MPI 4. */
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#define PERSISTENT_NAME(name) MPIX_##name##_init
#define PERSISTENT_FORTRAN_NAME(lower) mpix_##lower##_init
#else
#define PERSISTENT_NAME(name) MPI_##name##_init
#define PERSISTENT_FORTRAN_NAME(lower) mpi_##lower##_init
#endif

#if MPI_VERSION >= 4 || defined(OMPI_HAVE_MPI_EXT_PCOLLREQ) || OMPI_MAJOR_VERSION > 4
#define IF_PERSISTENT(...) __VA_ARGS__
#else
#define IF_PERSISTENT(...)
#endif

#endif
