#include "topo/ranks.h"

#include "base/map.h"
#include "base/memory.h"
#include "topo/hierarchy.h"

static const fo_link NETWORK_LINK = {.latency_us = 1, .bandwidth_gbs = 10};

static fo_status open_cluster(fo_network *network, const char *argument, fo_error *error)
{
    (void)argument;
    rank_location *const locations = network->state;
    numbering hosts = {0};
    bool has_memory = true;
    for (int pe = 0; has_memory && pe < network->pes; pe++) {
        uint32_t host = 0;
        has_memory = numbering_get(&hosts, (uint64_t)locations[pe].host, &host);
        locations[pe].host = (int)host;
        network->extent[1] = MAX(network->extent[1], locations[pe].cpu + 1);
    }
    network->extent[0] = (int)hosts.count;
    network->switches = network->extent[0] + 1;
    network->dimensions = 2;
    network->levels = 1;
    network->costs = SHARED_MEMORY_COSTS;
    if (hosts.count > 1)
        network->costs.overhead_us = NETWORK_LINK.latency_us / 2;
    numbering_free(&hosts);
    return has_memory ? FO_OK : FAIL_MEMORY(error);
}

static int coordinate(const fo_network *network, int pe, int dimension)
{
    const rank_location *const locations = network->state;
    return dimension == 0 ? locations[pe].host : locations[pe].cpu;
}

static int next(const fo_network *network, int node, int destination, fo_link *link)
{
    const int top = network->pes + network->extent[0];
    const int last_switch = network->pes + coordinate(network, destination, 0);
    if (node < network->pes)
        return network->pes + coordinate(network, node, 0);
    if (node == last_switch)
        return destination;
    *link = NETWORK_LINK;
    return node == top ? last_switch : top;
}

static const fo_topology CLUSTER = {
    .abi = FO_ABI,
    .name = "cluster",
    .open = open_cluster,
    .next = next,
    .coordinate = coordinate,
    .group = coordinate, /* level 0 is dimension 0 */
    .close = topology_free_state,
};

fo_status ranks_open(const rank_location *locations, int pes, const topology_options *options,
                     topology *t, fo_error *error)
{
    rank_location *const own = allocate((size_t)pes, sizeof *own);
    for (int pe = 0; own && pe < pes; pe++)
        own[pe] = locations[pe];
    return topology_adopt(&CLUSTER, pes, own, options, t, error);
}
