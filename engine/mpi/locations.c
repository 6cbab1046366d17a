#include "engine/mpi/locations.h"

#include "base/memory.h"
#include "topo/domains.h"

#include <stdlib.h>

/* The host's first rank describes them all, so hwloc is asked once on each host. The arrays have
 * room for each of them on that rank. */
static fo_status locate_on_host(MPI_Comm host, int rank_in_comm, cpu_set_t *allowed,
                                rank_location *all, rank_location *own, fo_error *error)
{
    int rank, count;
    cpu_set_t own_cpus, shared;
    PMPI(Comm_rank)(host, &rank);
    PMPI(Comm_size)(host, &count);
    CPU_ZERO(&own_cpus);
    CPU_ZERO(&shared);
    sched_getaffinity(0, sizeof own_cpus, &own_cpus); /* if it fails, no CPU is known */
    PMPI(Gather)(&own_cpus, sizeof own_cpus, MPI_BYTE, allowed, sizeof own_cpus, MPI_BYTE, 0, host);
    for (int i = 0; rank == 0 && i < count; i++)
        CPU_OR(&shared, &shared, &allowed[i]);
    const int cpus = CPU_COUNT(&shared);
    for (int i = 0; rank == 0 && i < count; i++)
        all[i] = (rank_location){rank_in_comm, .is_oversubscribed = cpus && count > cpus};
    const fo_status status = rank == 0 ? domains_find(allowed, count, all, error) : FO_OK;
    PMPI(Scatter)(all, sizeof *own, MPI_BYTE, own, sizeof *own, MPI_BYTE, 0, host);
    own->cpu = MAX(sched_getcpu(), 0);
    return status;
}

fo_status mpi_find_locations(MPI_Comm comm, rank_location **locations, fo_error *error)
{
    MPI_Comm host;
    int rank, size, rank_on_host, neighbours;
    rank_location own;
    PMPI(Comm_rank)(comm, &rank);
    PMPI(Comm_size)(comm, &size);
    PMPI(Comm_split_type)(comm, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &host);
    PMPI(Comm_rank)(host, &rank_on_host);
    PMPI(Comm_size)(host, &neighbours);
    cpu_set_t *const allowed = allocate(rank_on_host ? 0 : (size_t)neighbours, sizeof *allowed);
    *locations = allocate((size_t)size, sizeof own);
    fo_status status = mpi_agree(comm, allowed && *locations ? FO_OK : FAIL_MEMORY(error), error);
    if (status == FO_OK && allowed && *locations)
        status =
            mpi_agree(comm, locate_on_host(host, rank, allowed, *locations, &own, error), error);
    PMPI(Comm_free)(&host);
    free(allowed);
    if (status == FO_OK) {
        PMPI(Allgather)(&own, sizeof own, MPI_BYTE, *locations, sizeof own, MPI_BYTE, comm);
    } else {
        free(*locations);
        *locations = NULL;
    }
    return status;
}
