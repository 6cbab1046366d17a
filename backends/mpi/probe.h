/* The runner's side of `fanout probe`: one launch of the workers, which measure what it asks. */
#ifndef BACKENDS_MPI_PROBE_H
#define BACKENDS_MPI_PROBE_H

#include "backends/mpi/launch.h"

/* Starts the workers, and waits for their handshake. The caller sets `m` up as for
 * mpi_launch_open, with a job that `is_probe`, and closes it whether or not this succeeds. */
fo_status mpi_probe_open(mpi_launch *m, fo_error *error);

/* Runs one round, and gives a value for each of its pairs. */
fo_status mpi_probe_round(mpi_launch *m, probe_request r, const rank_pair *pairs, double *values,
                          fo_error *error);

/* Lets the workers end by themselves. */
fo_status mpi_probe_finish(mpi_launch *m, fo_error *error);

#endif
