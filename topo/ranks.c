/* The nodes are the ranks, then a switch for each host, then the nodes of the outer topology or
 * the one switch that stands in for them. */
#include "topo/ranks.h"

#include "base/map.h"
#include "base/memory.h"
#include "topo/graph.h"
#include "topo/hierarchy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct ranks {
    outer_topology *outer;    /* or NULL */
    rank_location *locations; /* with the hosts numbered from 0 */
    int hosts;
    int *first_ranks;  /* by host */
    int *outer_levels; /* by level from 1: the outer topology's level that it is */
    int *inner_groups; /* by inner level from the outermost, then rank */
    bool has_outer_coordinates;
} ranks;

static int outer_group(const ranks *r, int rank, int level)
{
    const topology *const t = &r->outer->topology;
    return t->kind->group(&t->network, r->locations[rank].outer_pe, level);
}

static bool follows_outer_only(const ranks *r)
{
    return r->outer && r->outer->describes_host;
}

/* An outer level may split a host, so each host is where its first rank is. */
static int group(const fo_network *network, int pe, int level)
{
    const ranks *const r = network->state;
    const int host = r->locations[pe].host;
    if (level < 0)
        return r->inner_groups[(size_t)(-level - 1) * (size_t)network->pes + (size_t)pe];
    if (follows_outer_only(r) && r->outer->topology.network.levels)
        return outer_group(r, pe, level);
    return level ? outer_group(r, r->first_ranks[host], r->outer_levels[level - 1]) : host;
}

static int coordinate(const fo_network *network, int pe, int dimension)
{
    const ranks *const r = network->state;
    const rank_location *const l = &r->locations[pe];
    return r->has_outer_coordinates
               ? topology_coordinate(&r->outer->topology, l->outer_pe, dimension)
           : dimension == 0 ? l->host
                            : l->cpu;
}

static int next_in_outer(const fo_network *network, int node, int destination, fo_link *link)
{
    const ranks *const r = network->state;
    const int first = network->pes + r->hosts, last = r->locations[destination].outer_pe;
    *link = (fo_link){0, INFINITY};
    if (node < network->pes)
        return first + r->locations[node].outer_pe;
    if (node == first + last)
        return destination;
    pthread_mutex_lock(&r->outer->lock);
    const int following = topology_next(&r->outer->topology, node - first, last, link);
    pthread_mutex_unlock(&r->outer->lock);
    return following < 0 ? following : first + following;
}

static int next(const fo_network *network, int node, int destination, fo_link *link)
{
    const ranks *const r = network->state;
    const int top = network->pes + r->hosts,
              last_switch = network->pes + r->locations[destination].host,
              own_switch = node < network->pes ? network->pes + r->locations[node].host : node;
    if (follows_outer_only(r) || (r->outer && own_switch != last_switch))
        return next_in_outer(network, node, destination, link);
    if (node >= network->pes && node != last_switch)
        return node == top ? last_switch : top;
    if (r->hosts > 1)
        *link = (fo_link){SHARED_MEMORY_COSTS.latency_us, SHARED_MEMORY_COSTS.bandwidth_gbs};
    return node == last_switch ? destination : own_switch;
}

static int cable(const fo_network *network, int node, int destination)
{
    const ranks *const r = network->state;
    const topology *const t = &r->outer->topology;
    const int from = node - network->pes - r->hosts, last = r->locations[destination].outer_pe;
    if (from < 0 || from == last)
        return 0;
    pthread_mutex_lock(&r->outer->lock);
    const int taken = t->details->cable(&t->network, from, last);
    pthread_mutex_unlock(&r->outer->lock);
    return taken;
}

static const topology_details WITH_CABLES = {.cable = cable};

static bool number_hosts(fo_network *network)
{
    ranks *const r = network->state;
    numbering hosts = {0};
    bool has_memory = true;
    for (int pe = 0; has_memory && pe < network->pes; pe++) {
        uint32_t host = 0;
        has_memory = numbering_get(&hosts, (uint64_t)r->locations[pe].host, &host);
        if ((int)host == r->hosts)
            r->first_ranks[r->hosts++] = pe;
        r->locations[pe].host = (int)host;
        network->extent[1] = MAX(network->extent[1], r->locations[pe].cpu + 1);
    }
    numbering_free(&hosts);
    return has_memory;
}

/* Numbers the groups into which a domain splits those of the level above it. Returns their count,
 * or 0 without memory. */
static int split_by_domain(const fo_network *network, int above, int domain, int *groups)
{
    const ranks *const r = network->state;
    numbering seen = {0};
    bool has_memory = true;
    for (int pe = 0; has_memory && pe < network->pes; pe++) {
        const uint32_t number = r->locations[pe].domains[domain];
        uint32_t found = 0;
        has_memory = numbering_get(
            &seen, number ? pair_key(number, (uint32_t)group(network, pe, above)) : (uint64_t)pe,
            &found);
        groups[pe] = (int)found;
    }
    const int count = has_memory ? (int)seen.count : 0;
    numbering_free(&seen);
    return count;
}

static bool add_inner_levels(topology *t)
{
    ranks *const r = t->network.state;
    const int pes = t->network.pes;
    for (int domain = 0, groups = r->hosts; domain < MAX_DOMAINS; domain++) {
        const int count = split_by_domain(&t->network, -t->inner_levels, domain,
                                          r->inner_groups + (size_t)t->inner_levels * (size_t)pes);
        if (!count)
            return false;
        if (count > groups && count < pes) {
            t->inner_levels++;
            groups = count;
        }
    }
    return true;
}

static bool add_outer_levels(topology *t)
{
    ranks *const r = t->network.state;
    const int levels = r->outer->topology.network.levels;
    if (!(r->outer_levels = allocate((size_t)levels, sizeof *r->outer_levels)))
        return false;
    for (int level = 0, groups = r->hosts; level < levels; level++) {
        r->outer_levels[t->network.levels - 1] = level;
        const int count = topology_count_groups(t, t->network.levels);
        if (!count)
            return false;
        if (count < groups && count > 1) {
            t->network.levels++;
            groups = count;
        }
    }
    return true;
}

static void take_from_outer(topology *t)
{
    fo_network *const network = &t->network;
    ranks *const r = network->state;
    const topology *const outer = &r->outer->topology;
    network->switches = r->hosts + outer->network.pes + outer->network.switches;
    if (r->hosts > 1)
        network->costs = outer->network.costs;
    if (outer->details && outer->details->cable)
        t->details = &WITH_CABLES;
    if (follows_outer_only(r))
        network->levels = MAX(outer->network.levels, 1);
    r->has_outer_coordinates = r->outer->is_by_rank && outer->network.dimensions &&
                               (r->hosts > 1 || follows_outer_only(r));
    if (r->has_outer_coordinates) {
        network->dimensions = outer->network.dimensions;
        network->wraps = outer->network.wraps;
        memcpy(network->extent, outer->network.extent, sizeof network->extent);
    }
}

static fo_status open_ranks(fo_network *network, const char *argument, fo_error *error)
{
    (void)argument;
    topology *const t = topology_of(network);
    ranks *const r = network->state;
    if (!r->locations || !r->first_ranks || !r->inner_groups || !number_hosts(network))
        return FAIL_MEMORY(error);
    network->extent[0] = r->hosts;
    network->switches = r->hosts + 1;
    network->dimensions = 2;
    network->levels = 1;
    if (r->hosts == 1)
        network->costs = SHARED_MEMORY_COSTS;
    if (r->outer)
        take_from_outer(t);
    return follows_outer_only(r) || (add_inner_levels(t) && (!r->outer || add_outer_levels(t)))
               ? FO_OK
               : FAIL_MEMORY(error);
}

static void close_ranks(fo_network *network)
{
    ranks *const r = network->state;
    if (!r)
        return;
    free(r->locations);
    free(r->first_ranks);
    free(r->outer_levels);
    free(r->inner_groups);
    free(r);
}

/* Results name it so. */
static const fo_topology RANKS = {
    .abi = FO_ABI,
    .name = "cluster",
    .open = open_ranks,
    .next = next,
    .coordinate = coordinate,
    .group = group,
    .close = close_ranks,
};

fo_status ranks_open_in(outer_topology *outer, const rank_location *locations, int pes,
                        const topology_options *options, topology *t, fo_error *error)
{
    ranks *const r = allocate(1, sizeof *r);
    if (r)
        *r = (ranks){.outer = outer && outer->topology.kind ? outer : NULL,
                     .locations = allocate((size_t)pes, sizeof *r->locations),
                     .first_ranks = allocate((size_t)pes, sizeof *r->first_ranks),
                     .inner_groups = allocate((size_t)pes, MAX_DOMAINS * sizeof *r->inner_groups)};
    if (r && r->locations)
        memcpy(r->locations, locations, (size_t)pes * sizeof *locations);
    return topology_adopt(&RANKS, pes, r, options, t, error);
}

static bool has_own_costs(const topology *t)
{
    const fo_costs usual = topology_default_costs(), *const own = &t->network.costs;
    const graph *const g = t->kind->close == graph_close ? t->network.state : NULL;
    for (size_t i = 0; g && i < g->arc_count; i++)
        if (!isnan(g->arcs[i].link.bandwidth_gbs) || !isnan(g->arcs[i].link.latency_us))
            return true;
    return own->bandwidth_gbs != usual.bandwidth_gbs || own->latency_us != usual.latency_us ||
           (t->kind == &graph_file && t->overrides);
}

link_knowledge topology_link_knowledge(const topology *t)
{
    if (t->kind != &RANKS)
        return has_own_costs(t) ? LINKS_WITH_COSTS : LINKS_DESCRIBED;
    const outer_topology *const outer = ((const ranks *)t->network.state)->outer;
    return outer ? topology_link_knowledge(&outer->topology) : LINKS_ASSUMED;
}

int topology_count_groups(const topology *t, int level)
{
    numbering seen = {0};
    bool has_memory = true;
    for (int pe = 0; has_memory && pe < t->network.pes; pe++)
        has_memory =
            numbering_get(&seen, (uint32_t)t->kind->group(&t->network, pe, level), &(uint32_t){0});
    const int count = has_memory ? (int)seen.count : 0;
    numbering_free(&seen);
    return count;
}
