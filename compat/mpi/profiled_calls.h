/* From the arguments of a collective call to its entry in the profile. */
#ifndef COMPAT_MPI_PROFILED_CALLS_H
#define COMPAT_MPI_PROFILED_CALLS_H

#include "compat/common/recorder.h"

/* Records every call from now on. Returns the group of MPI_COMM_WORLD. */
call_group profiled_calls_start(void);

void profiled_calls_end(void);

#endif
