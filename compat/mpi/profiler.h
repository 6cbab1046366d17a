/* FANOUT_PROFILE in the MPI drop-in. Without it these do nothing. Both are collective. */
#ifndef COMPAT_MPI_PROFILER_H
#define COMPAT_MPI_PROFILER_H

void profiler_start(void);

/* Rank 0 writes the file. */
void profiler_end(void);

#endif
