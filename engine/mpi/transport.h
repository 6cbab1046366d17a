/* An endpoint for the ranks of a communicator: shared memory within a host, and two-sided messages
 * between hosts. */
#ifndef ENGINE_MPI_TRANSPORT_H
#define ENGINE_MPI_TRANSPORT_H

#include "engine/endpoint.h"
#include "engine/mpi/locations.h"
#include "engine/shm/region.h"

typedef struct mpi_endpoint {
    transport_ops transport; /* first, so that its address is this structure's */
    endpoint endpoint;
    region region;
    MPI_Comm own; /* for fanout's messages; MPI_COMM_NULL if it sends none */
    MPI_Request requests[MAX_REQUESTS];
    int tags[MAX_REQUESTS]; /* that each receive expects; -1 for a send */
} mpi_endpoint;

/* Collective over MPI_COMM_WORLD: before the first endpoint is opened, and after the last is
 * closed. */
void mpi_transport_start(void);
void mpi_transport_end(void);

/* Lets the library advance the program's own messages. */
void mpi_transport_progress(void);

/* Collective, with the same result on every rank. `locations` is by rank in `comm`. Unless it
 * `shares` memory, every message is two-sided. `m` must stay where it is. On failure there is
 * nothing to close. */
fo_status mpi_endpoint_open(MPI_Comm comm, const rank_location *locations, bool shares,
                            mpi_endpoint *m, fo_error *error);

void mpi_endpoint_close(mpi_endpoint *m);

#endif
