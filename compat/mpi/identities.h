/* Following a communicator from its constructor to its end.
 *
 * All ranks make a communicator's children in the same order, so each rank can derive a child's id
 * from the parent's, and from the number of children so far, without a message. */
#ifndef COMPAT_MPI_IDENTITIES_H
#define COMPAT_MPI_IDENTITIES_H

#include "engine/mpi/pmpi.h"

#include <stdint.h>

typedef struct identity {
    MPI_Comm comm;

    /* The same on all its ranks. Only the other parts of the same split have it too. It is 0 until
     * the ranks agree on one, if the constructor was not collective over a parent that has one. */
    uint64_t id;
    uint64_t children;
    uint64_t original; /* a number that it shares with its duplicates alone, in this process */
    struct communicator *state; /* from its first collective */
    bool is_ending;             /* the library may soon give its handle to another */
    struct identity *next;      /* with the same hash */
} identity;

enum { HANDLE_BITS = 12 };

static inline uint32_t handle_hash(MPI_Comm comm)
{
    return (uint32_t)(uintptr_t)comm * UINT32_C(0x9E3779B1) >> (32 - HANDLE_BITS);
}

void identities_start(void);

void identities_end(void);

/* NULL if the handle is invalid, or is from a constructor that the drop-in does not follow. */
identity *identity_of(MPI_Comm comm);

#endif
