/* The workers' side of `fanout probe`: the measurements that job_format.h lists. */
#ifndef BACKENDS_MPI_WORKER_PROBE_H
#define BACKENDS_MPI_WORKER_PROBE_H

#include "backends/mpi/worker/job_io.h"

/* Collective. Answers the runner's requests until PROBE_END. */
void probe_serve(job_io *io, const char *folder);

#endif
