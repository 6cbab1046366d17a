#include "compat/mpi/members.h"

#include "base/memory.h"
#include "compat/mpi/library.h"

#include <stdlib.h>

/* `ranks` has room for twice the size. */
static fo_status find_locations(MPI_Comm comm, members *m, int *ranks, fo_error *error)
{
    MPI_Group own, world;
    int *const in_world = ranks + m->size;
    for (int rank = 0; rank < m->size; rank++)
        ranks[rank] = rank;
    PMPI(Comm_group)(comm, &own);
    PMPI(Comm_group)(MPI_COMM_WORLD, &world);
    PMPI(Group_translate_ranks)(own, m->size, ranks, world, in_world);
    PMPI(Group_free)(&own);
    PMPI(Group_free)(&world);
    for (int rank = 0; rank < m->size; rank++) {
        if (in_world[rank] == MPI_UNDEFINED)
            return FAIL(error, FO_UNSUPPORTED, "the communicator reaches outside MPI_COMM_WORLD");
        m->locations[rank] = library.locations[in_world[rank]];
        m->spans_hosts |= m->locations[rank].host != m->locations[0].host;
        m->oversubscribed |= m->locations[rank].is_oversubscribed;
    }
    return FO_OK;
}

fo_status members_find(MPI_Comm comm, members *m, fo_error *error)
{
    *m = (members){0};
    PMPI(Comm_size)(comm, &m->size);
    PMPI(Comm_rank)(comm, &m->rank);
    m->locations = allocate((size_t)m->size, sizeof *m->locations);
    int *const ranks = allocate(2 * (size_t)m->size, sizeof *ranks);
    const fo_status status =
        m->locations && ranks ? find_locations(comm, m, ranks, error) : FAIL_MEMORY(error);
    free(ranks);
    TRY(status);
    TRY(ranks_open_in(&library.settings.outer, m->locations, m->size, &(topology_options){0},
                      &m->topology, error));
    return set_open_first(m->size, &m->topology, &m->set, error);
}

void members_free(members *m)
{
    set_close(&m->set);
    topology_close(&m->topology);
    free(m->locations);
}
