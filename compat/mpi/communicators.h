/* What the drop-in keeps for each communicator, from its first collective until it is freed. */
#ifndef COMPAT_MPI_COMMUNICATORS_H
#define COMPAT_MPI_COMMUNICATORS_H

#include "compat/mpi/identities.h"
#include "compat/mpi/members.h"
#include "compat/mpi/progress.h"
#include "engine/mpi/transport.h"
#include "tuning/autotuner.h"

typedef struct communicator {
    _Atomic(MPI_Comm) comm;
    const char *unserved; /* why all its calls are passed on, or NULL */

    /* These two pass to a later communicator with the same ranks in the same order. */
    members members;
    planner planner;

    autotuner *autotuner; /* from its first adaptive call */
    bool is_connected;
    bool is_alone;    /* it has one rank, and neither a report nor `native` needs a call's plan */
    task_queue queue; /* of its non-blocking calls */
    mpi_endpoint mpi;
    identity *identity; /* valid for as long as `comm` is */
    uint64_t original;  /* the identity's, which it outlasts */
    uint64_t endpoints; /* opened so far */
    _Atomic unsigned references;
    struct communicator *next; /* among those that are not in use */
} communicator;

extern const char ON_AN_INTERCOMMUNICATOR[];

void communicators_start(void);

void communicators_end(void);

/* By a hash of the handle. A thread may look at an entry that another is freeing, so the memory of
 * a communicator is used for nothing else until MPI_Finalize. */
extern communicator *_Atomic communicator_cache[1 << HANDLE_BITS]
    __attribute__((visibility("hidden")));

communicator *communicator_find(MPI_Comm comm);

/* Never NULL. It sends nothing. */
static inline communicator *communicator_of(MPI_Comm comm)
{
    communicator *const cached = communicator_cache[handle_hash(comm)];
    return __builtin_expect(cached && cached->comm == comm, true) ? cached
                                                                  : communicator_find(comm);
}

/* Before the library can give the handle to another communicator. */
void communicator_forget_handle(communicator *c);

/* An operation that may outlast MPI_Comm_free holds a reference. Any thread may release it, but
 * before communicators_end. */
static inline communicator *communicator_retain(communicator *c)
{
    c->references++;
    return c;
}

void communicator_release(communicator *c);

/* Collective. Opens its endpoint, which a communicator that only passes calls on does without. If
 * that fails it sets `unserved`, on every rank. */
void communicator_connect(communicator *c);

/* The same for a call that must not wait for other ranks. It does nothing and returns false, on
 * every rank, if the communicator spans hosts or its ranks have no id for it yet. */
bool communicator_connect_at_once(communicator *c);

/* Collective, on a communicator that is connected. Opens a further endpoint, for an operation that
 * the ranks may start in any order with others. It waits for other ranks only between hosts.
 * Returns why it could not, on every rank, or else NULL. */
const char *communicator_open_endpoint(communicator *c, mpi_endpoint *end);

/* Not collective. The communicator may be gone by then. */
void communicator_close_endpoint(mpi_endpoint *end);

#endif
