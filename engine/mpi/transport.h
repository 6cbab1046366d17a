/* An endpoint for the ranks of a communicator: shared memory within a host, and two-sided messages
 * between hosts. */
#ifndef ENGINE_MPI_TRANSPORT_H
#define ENGINE_MPI_TRANSPORT_H

#include "engine/endpoint.h"
#include "engine/mpi/locations.h"
#include "engine/shm/arena.h"

typedef struct mpi_endpoint {
    transport_ops transport; /* first, so that its address is this structure's */
    endpoint endpoint;
    segment segment;
    MPI_Comm own; /* for fanout's messages; MPI_COMM_NULL if it sends none */
    MPI_Request requests[MAX_REQUESTS];
    int tags[MAX_REQUESTS]; /* that each receive expects; -1 for a send */
} mpi_endpoint;

/* Collective over MPI_COMM_WORLD, whose ranks are at `locations`: before the first endpoint is
 * opened, and after the last is closed. They set up and end each host's shared memory. */
void mpi_transport_start(const rank_location *locations);
void mpi_transport_end(void);

/* Lets the library advance the program's own messages. */
void mpi_transport_progress(void);

/* Why some host has no shared memory, or NULL. It is the same on every rank. */
const fo_error *mpi_transport_fault(void);

/* Collective, with the same result on every rank. `locations` is by rank in `comm`. Unless it
 * `shares` memory, every message is two-sided. `m` must stay where it is. On failure there is
 * nothing to close. */
fo_status mpi_endpoint_open(MPI_Comm comm, const rank_location *locations, bool shares,
                            mpi_endpoint *m, fo_error *error);

/* A key that no other call returns, on any rank. */
uint64_t mpi_new_key(void);

typedef struct mpi_group {
    uint64_t key; /* the same on its ranks; no other endpoint of any of them has it */
    int rank, size;
    const rank_location *locations;
    bool shares;
    bool mark; /* see arena_join */
} mpi_group;

/* The two halves of mpi_endpoint_open. The first waits for no other rank, and so may fail on this
 * one alone. The second is collective, and needed only if the endpoint has remote peers. */
fo_status mpi_endpoint_join(const mpi_group *g, mpi_endpoint *m, fo_error *error);
void mpi_endpoint_link(MPI_Comm comm, mpi_endpoint *m);

void mpi_endpoint_close(mpi_endpoint *m);

#endif
