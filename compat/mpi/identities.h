/* Following a communicator from its constructor to its end, in an attribute.
 *
 * All ranks make a communicator's children in the same order, so each rank can derive a child's id
 * from the parent's, and from the number of children so far, without a message. */
#ifndef COMPAT_MPI_IDENTITIES_H
#define COMPAT_MPI_IDENTITIES_H

#include "engine/mpi/pmpi.h"

#include <stdint.h>

typedef struct identity {
    /* The same on all its ranks. Only the other parts of the same split have it too. It is 0 until
     * the ranks agree on one, if the constructor was not collective over a parent that has one. */
    uint64_t id;
    uint64_t duplicates, other_children;
    uint64_t digest; /* of its members; 0 if not yet known */

    /* Whether the attribute is sure to be deleted before the handle is used again. One that is set
     * after the constructor may be set from another attribute's delete callback, and then is not.
     */
    bool ends_with_handle;

    struct communicator *state; /* from its first collective */
    struct identity *next, **link;
} identity;

void identities_start(void);

void identities_end(void);

/* NULL if the handle is invalid. */
identity *identity_of(MPI_Comm comm);

#endif
