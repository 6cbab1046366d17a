#include "compat/mpi/members.h"

#include "base/memory.h"
#include "base/random.h"
#include "compat/mpi/library.h"

#include <stdlib.h>

/* `ranks` has room for twice the size. Open MPI takes quadratic time to translate ranks. */
static const int *ranks_in_world(MPI_Comm comm, int size, int *ranks)
{
    MPI_Group own, world;
    for (int rank = 0; rank < size; rank++)
        ranks[rank] = rank;
    if (comm == MPI_COMM_WORLD)
        return ranks;
    PMPI(Comm_group)(comm, &own);
    PMPI(Comm_group)(MPI_COMM_WORLD, &world);
    PMPI(Group_translate_ranks)(own, size, ranks, world, ranks + size);
    PMPI(Group_free)(&own);
    PMPI(Group_free)(&world);
    return ranks + size;
}

static fo_status find_locations(members *m, const int *in_world, fo_error *error)
{
    for (int rank = 0; rank < m->size; rank++) {
        if (in_world[rank] == MPI_UNDEFINED)
            return FAIL(error, FO_UNSUPPORTED, "the communicator reaches outside MPI_COMM_WORLD");
        m->digest = hash_mix(m->digest + (uint64_t)in_world[rank] + 1);
        m->locations[rank] = library.locations[in_world[rank]];
        m->spans_hosts |= m->locations[rank].host != m->locations[0].host;
        m->oversubscribed |= m->locations[rank].is_oversubscribed;
    }
    return FO_OK;
}

fo_status members_list(MPI_Comm comm, members *m, fo_error *error)
{
    *m = (members){0};
    PMPI(Comm_size)(comm, &m->size);
    PMPI(Comm_rank)(comm, &m->rank);
    m->locations = allocate((size_t)m->size, sizeof *m->locations);
    int *const ranks = allocate(2 * (size_t)m->size, sizeof *ranks);
    const fo_status status = m->locations && ranks
                                 ? find_locations(m, ranks_in_world(comm, m->size, ranks), error)
                                 : FAIL_MEMORY(error);
    free(ranks);
    return status;
}

fo_status members_describe(members *m, fo_error *error)
{
    TRY(ranks_open_in(&library.settings.outer, m->locations, m->size, &(topology_options){0},
                      &m->topology, error));
    return set_open_first(m->size, &m->topology, &m->set, error);
}

fo_status members_find(MPI_Comm comm, members *m, fo_error *error)
{
    TRY(members_list(comm, m, error));
    return members_describe(m, error);
}

void members_free(members *m)
{
    set_close(&m->set);
    topology_close(&m->topology);
    free(m->locations);
}
