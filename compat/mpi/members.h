/* The ranks of an intracommunicator, as algorithms see them. */
#ifndef COMPAT_MPI_MEMBERS_H
#define COMPAT_MPI_MEMBERS_H

#include "core/set.h"
#include "engine/mpi/locations.h"

typedef struct members {
    int size, rank;
    uint64_t digest; /* of their ranks in MPI_COMM_WORLD, in order */
    rank_location *locations;
    bool spans_hosts, oversubscribed;
    topology topology;
    pe_set set;
} members;

/* It sends nothing. FO_UNSUPPORTED if some rank is not in MPI_COMM_WORLD, which then holds for
 * every rank. `m` must stay where it is. Free it whether or not this succeeds. */
fo_status members_find(MPI_Comm comm, members *m, fo_error *error);

/* The two halves of members_find. After the first, which is quick, `m` can still be moved, and
 * lacks only its topology and set. */
fo_status members_list(MPI_Comm comm, members *m, fo_error *error);
fo_status members_describe(members *m, fo_error *error);

void members_free(members *m);

#endif
