/* Adds the time in starts, tests and waits to the profile's rows of the collectives concerned. */
#ifndef COMPAT_MPI_PROFILED_REQUESTS_H
#define COMPAT_MPI_PROFILED_REQUESTS_H

#include "compat/common/recorder.h"
#include "engine/mpi/pmpi.h"

typedef struct profiled_request {
    uint32_t row; /* or NO_ROW */
    uint64_t bytes;
} profiled_request;

void profiled_requests_add(MPI_Request handle, profiled_request call);

/* These two are a call_observer's. */
void *profiled_requests_before(int count, const MPI_Request *handles);
void profiled_requests_after(void *noted, const MPI_Request *handles, bool were_started);

void profiled_requests_end(void);

#endif
