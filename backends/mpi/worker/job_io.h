/* A worker's end of the job and the answers. Only rank 0 of a group touches the files, and a
 * failure ends every rank. */
#ifndef BACKENDS_MPI_WORKER_JOB_IO_H
#define BACKENDS_MPI_WORKER_JOB_IO_H

#include "backends/mpi/job_format.h"
#include "backends/mpi/worker/group.h"

#include <stdio.h>

typedef struct job_io {
    const group *group;
    FILE *job;              /* NULL off rank 0 */
    uint64_t request_bytes; /* read so far */
    int answers;
    job_heartbeat heartbeat;
    uint64_t written_bytes;
    int64_t flushed_ns;
} job_io;

/* Reading will start `offset` bytes into the job. */
job_io job_io_open(const group *g, const char *folder, size_t offset);

void job_io_close(job_io *io);

/* Collective: every rank gets the next bytes of the job. */
void job_io_read(const job_io *io, void *to, size_t bytes);

/* Collective: every rank gets the next bytes of the requests, once the runner has written them. */
void job_io_await_request(job_io *io, const char *folder, void *to, size_t bytes);

/* These three do nothing off rank 0. What is written reaches the runner at the next commit. */
void job_io_write(job_io *io, const void *data, size_t bytes);
void job_io_commit(job_io *io);

/* Advances the heartbeat. A crash or hang is then attributed to this algorithm. */
void job_io_beat(job_io *io, uint32_t algorithm);

#endif
