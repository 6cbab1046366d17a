/* One launch of the MPI workers, from the runner's side: it writes the job and reads the answers.
 */
#ifndef BACKENDS_MPI_LAUNCH_H
#define BACKENDS_MPI_LAUNCH_H

#include "backends/mpi/job.h"
#include "backends/mpi/job_format.h"
#include "backends/mpi/supervisor.h"

typedef struct mpi_launch {
    /* The caller sets these, and zeroes the rest. */
    const backend_settings *settings;
    const job *job;
    double timeout_s;
    const volatile sig_atomic_t *interrupted; /* or NULL */
    int poll_ms; /* how often to look for answers; 0 for the watchdog's tick */

    strings command;
    char *answers_path, *requests_path;
    FILE *output; /* the launcher's */
    supervisor supervisor;
    job_heartbeat heartbeat;
    uint64_t taken_bytes;
    bool was_stuck;

    handshake handshake;
    rank_location *locations; /* by rank */
    rank_info *rank_infos;    /* by PE */
} mpi_launch;

/* Starts the launcher. Close `m` whether or not this succeeds. */
fo_status mpi_launch_open(mpi_launch *m, fo_error *error);

/* Waits for the handshake, `locations` and `rank_infos`. It fails as mpi_launch_read does, or with
 * FO_BAD_INPUT if the launcher started another number of ranks. */
fo_status mpi_launch_handshake(mpi_launch *m, fo_error *error);

/* Waits for the next bytes of the answers. If the workers die or hang first, or the caller is
 * interrupted, they are ended, and it is FO_FAILED with the launcher's message. */
fo_status mpi_launch_read(mpi_launch *m, void *to, size_t bytes, fo_error *error);

/* Call after the workers have failed: an error if their disk is full. It appends filler to the
 * answers. */
fo_status mpi_launch_check_disk(const mpi_launch *m, fo_error *error);

/* After the last answer: gives the workers a moment to end by themselves. */
void mpi_launch_finish(mpi_launch *m);

/* What the launcher and the ranks printed, on one line, without its middle if it is long. */
void mpi_launch_output(const mpi_launch *m, char *text, size_t size);

/* After the handshake: adds what the user should know about the launcher's output and placement. */
void mpi_launch_warnings(const mpi_launch *m, strings *warnings);

void mpi_launch_close(mpi_launch *m);

#endif
