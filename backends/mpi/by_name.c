#include "backends/mpi/by_name.h"

#include "base/memory.h"
#include "topo/host_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Gives the rank the first PE on its host that has none yet. */
static fo_status place_rank(const pe_set *set, const rank_info *info, int rank, int *ranks,
                            fo_error *error)
{
    const topology *const t = set->topology;
    host_names names;
    host_match found;
    snprintf(names.host, sizeof names.host, "%s", info->node);
    snprintf(names.slurm_node, sizeof names.slurm_node, "%s", info->slurm_node);
    TRY(host_names_find(t, &names, &found, error));
    const char *const host = topology_host(t, found.first_pe);
    int taken = 0;
    for (int pe = 0; pe < set->size; pe++) {
        if (strcmp(topology_host(t, set->members[pe]), host) != 0)
            continue;
        if (ranks[pe] < 0) {
            ranks[pe] = rank;
            return FO_OK;
        }
        taken++;
    }
    return FAIL(error, FO_BAD_INPUT,
                "the launcher put more ranks on %s than the %d that the set %s of topology %s has "
                "there; give it the hosts of the set's PEs",
                host, taken, set->name, t->name);
}

fo_status place_by_name(const pe_set *set, rank_info *infos, placement *p, fo_error *error)
{
    const size_t pes = (size_t)set->size;
    if (!topology_host(set->topology, 0))
        return FO_OK;
    int *const ranks = p->ranks_by_name = allocate(pes, sizeof *ranks);
    if (!ranks)
        return FAIL_MEMORY(error);
    memset(ranks, -1, pes * sizeof *ranks);
    for (int rank = 0; rank < set->size; rank++)
        TRY(place_rank(set, &infos[rank], rank, ranks, error));
    rank_info *const by_rank = allocate(pes, sizeof *by_rank);
    if (!by_rank)
        return FAIL_MEMORY(error);
    memcpy(by_rank, infos, pes * sizeof *infos);
    for (size_t pe = 0; pe < pes; pe++) {
        infos[pe] = by_rank[ranks[pe]];
        infos[pe].offset_ns -= by_rank[ranks[0]].offset_ns;
    }
    free(by_rank);
    return FO_OK;
}
