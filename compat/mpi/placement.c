#include "compat/mpi/placement.h"

#include "base/map.h"
#include "base/memory.h"
#include "compat/common/report.h"
#include "engine/mpi/agree.h"
#include "topo/slurm_address.h"

#include <stdlib.h>
#include <string.h>

typedef struct world {
    int rank, size;
    rank_location *locations;
    host_names names;
} world;

/* Collective. Sets `all` to a new array of every rank's `own`, unless `status` fails on any. */
static fo_status gather_all(const world *w, fo_status status, const void *own, size_t bytes,
                            void **all, fo_error *error)
{
    *all = allocate((size_t)w->size, bytes);
    TRY(mpi_agree(MPI_COMM_WORLD, *all ? status : FAIL_MEMORY(error), error));
    PMPI(Allgather)(own, (int)bytes, MPI_BYTE, *all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD);
    return FO_OK;
}

/* A launcher that is not Slurm's may pass its own SLURMD_NODENAME on to every host. */
static fo_status check_slurm_node(const world *w, const topology *t, fo_error *error)
{
    const rank_location *const own = &w->locations[w->rank];
    const char *const name = topology_host(t, own->outer_pe);
    for (const rank_location *l = w->locations; l < w->locations + w->size; l++)
        if (l->host != own->host && strcmp(topology_host(t, l->outer_pe), name) == 0)
            return FAIL(error, FO_BAD_INPUT,
                        "the host %s is not in topology %s, and its SLURMD_NODENAME, %s, is also "
                        "another host's",
                        w->names.host, t->name, w->names.slurm_node);
    return FO_OK;
}

static fo_status place_by_name(const world *w, const topology *t, fo_error *error)
{
    host_match found;
    int before = 0;
    for (int rank = 0; rank < w->rank; rank++)
        before += w->locations[rank].host == w->locations[w->rank].host;
    fo_status status = host_names_find(t, &w->names, &found, error);
    const int own = status == FO_OK ? host_pe(t, found.first_pe, before) : 0;
    void *pes;
    status = gather_all(w, status, &own, sizeof own, &pes, error);
    for (int rank = 0; status == FO_OK && rank < w->size; rank++)
        w->locations[rank].outer_pe = ((const int *)pes)[rank];
    free(pes);
    if (status == FO_OK)
        status = mpi_agree(MPI_COMM_WORLD,
                           found.is_by_slurm_node ? check_slurm_node(w, t, error) : FO_OK, error);
    if (status != FO_OK)
        error_locate(error, "FANOUT_TOPOLOGY");
    return status;
}

static fo_status ignore_slurm(const world *w, const char *why)
{
    if (w->rank == 0)
        warn_once(why,
                  "SLURM_TOPOLOGY_ADDR is ignored, since %s; start the ranks with srun, or set "
                  "FANOUT_TOPOLOGY",
                  why);
    return FO_OK;
}

/* Moves the address of each host's first rank to the host's PE. A host's number is that rank. */
static fo_status open_switches(const world *w, slurm_address *addresses, topology *t,
                               fo_error *error)
{
    numbering nodes = {0};
    int hosts = 0;
    bool has_memory = true, are_all_known = true;
    for (int rank = 0; has_memory && rank < w->size; rank++) {
        rank_location *const l = &w->locations[rank];
        l->outer_pe = l->host == rank ? hosts++ : w->locations[l->host].outer_pe;
        if (l->host != rank)
            continue;
        addresses[l->outer_pe] = addresses[rank];
        are_all_known &= addresses[rank].node != 0;
        has_memory = numbering_get(&nodes, addresses[rank].node, &(uint32_t){0});
    }
    const bool are_distinct = (int)nodes.count == hosts;
    numbering_free(&nodes);
    return !has_memory      ? FAIL_MEMORY(error)
           : !are_all_known ? ignore_slurm(w, "some hosts lack it")
           : !are_distinct  ? ignore_slurm(w, "several hosts have the same")
                            : slurm_addresses_open(addresses, hosts, t, error);
}

static fo_status place_by_slurm(const world *w, topology *t, fo_error *error)
{
    const slurm_address own = slurm_address_read(getenv("SLURM_TOPOLOGY_ADDR"),
                                                 getenv("SLURM_TOPOLOGY_ADDR_PATTERN"), &w->names);
    if (!mpi_on_any_rank(MPI_COMM_WORLD, own.node != 0))
        return FO_OK;
    void *addresses;
    fo_status status = gather_all(w, FO_OK, &own, sizeof own, &addresses, error);
    if (status == FO_OK)
        status = mpi_agree(MPI_COMM_WORLD, open_switches(w, addresses, t, error), error);
    free(addresses);
    return status;
}

fo_status place_ranks(outer_topology *outer, rank_location *locations, fo_error *error)
{
    world w = {.locations = locations, .names = host_names_own()};
    PMPI(Comm_rank)(MPI_COMM_WORLD, &w.rank);
    PMPI(Comm_size)(MPI_COMM_WORLD, &w.size);
    bool spans_hosts = false;
    for (int rank = 0; rank < w.size; rank++) {
        locations[rank].outer_pe = rank;
        spans_hosts |= locations[rank].host != locations[0].host;
    }
    outer->describes_host = outer->is_by_rank && !spans_hosts;
    if (outer->topology.kind)
        return outer->is_by_rank ? FO_OK : place_by_name(&w, &outer->topology, error);
    return spans_hosts ? place_by_slurm(&w, &outer->topology, error) : FO_OK;
}
