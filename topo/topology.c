#include "topo/topology.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"
#include "topo/costs.h"
#include "topo/graph.h"
#include "topo/link_overrides.h"
#include "topo/validate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A typical cluster network of 80 Gbit/s. */
static const fo_costs DEFAULT_COSTS = {
    .latency_us = 1, .bandwidth_gbs = 10, .overhead_us = 0.2, .copy_gbs = 20, .combine_gbs = 10};

int fo_read_extents(const char *text, int *extent, int most)
{
    for (int count = 0; count < most;) {
        char *end;
        const long value = strtol(text, &end, 10);
        if (value < 1 || value > INT32_MAX)
            return 0;
        extent[count++] = (int)value;
        text = text_skip_blanks(end);
        if (!*text)
            return count;
        if (*text != 'x' && *text != 'X')
            return 0;
        text++;
    }
    return 0;
}

static fo_status find_built_in(const char *spec, const fo_topology **kind, fo_error *error)
{
    size_t count = 0, index = 0;
    while (built_in_topology[count])
        count++;
    const char **const names = allocate(count, sizeof *names);
    char *const name = strndup(spec, strcspn(spec, ":"));
    for (size_t i = 0; names && i < count; i++)
        names[i] = built_in_topology[i]->name;
    const fo_status status = names && name
                                 ? names_find("topology", name, names, count, &index, error)
                                 : FAIL_MEMORY(error);
    *kind = status == FO_OK ? built_in_topology[index] : NULL;
    free(names);
    free(name);
    return status;
}

static void complete_costs(fo_costs *costs, const fo_costs *overrides)
{
    if (overrides)
        costs_override(costs, overrides);
    if (costs->bandwidth_gbs <= 0)
        costs->bandwidth_gbs = DEFAULT_COSTS.bandwidth_gbs;
    if (costs->copy_gbs <= 0)
        costs->copy_gbs = DEFAULT_COSTS.copy_gbs;
    if (costs->combine_gbs <= 0)
        costs->combine_gbs = DEFAULT_COSTS.combine_gbs;
}

fo_costs topology_default_costs(void)
{
    fo_costs costs = DEFAULT_COSTS;
    costs.injection_gbs = costs.bandwidth_gbs;
    return costs;
}

static fo_status open_file(const char *name, const char *folder, topology *t, fo_error *error)
{
    char *const path = file_path_in(folder, name);
    const fo_status status = path ? t->kind->open(&t->network, path, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}

static fo_status open_network(topology *t, const char *argument, const topology_options *options,
                              fo_error *error)
{
    const bool names_file = t->kind == &graph_file || text_ends_with(argument, ".xml");
    t->options = options;
    const fo_status status = names_file ? open_file(argument, options->folder, t, error)
                                        : t->kind->open(&t->network, argument, error);
    t->options = NULL;
    TRY(status);
    if (t->network.pes > MAX_PES)
        return FAIL(error, FO_BAD_INPUT, "it has more than the limit of %d PEs", MAX_PES);
    complete_costs(&t->network.costs, options->costs);
    TRY(link_overrides_add(t, options->link_costs, error));
    if (t->details && t->details->finish)
        TRY(t->details->finish(t, error));
    if (t->network.costs.injection_gbs <= 0)
        t->network.costs.injection_gbs = t->network.costs.bandwidth_gbs;
    return FO_OK;
}

typedef struct plugin_request {
    topology *topology;
    const char *argument;
    const topology_options *options;
} plugin_request;

static fo_status load_plugin(const plugin_request *o, fo_error *error)
{
    TRY(plugin_load(&o->topology->plugin, "topology", error));
    o->topology->kind = o->topology->plugin.descriptor;
    if (!o->topology->kind->open)
        return FAIL(error, FO_BAD_INPUT, "it lacks `open`");
    fo_fail(error, FO_BAD_INPUT, "its `open` failed without saying why");
    return open_network(o->topology, o->argument, o->options, error);
}

static fo_status load_valid_plugin(const plugin_request *o, fo_error *error)
{
    TRY(load_plugin(o, error));
    return topology_validate(o->topology, error);
}

static fo_status try_plugin(void *argument, FILE *reply, fo_error *error)
{
    (void)reply;
    const plugin_request *const o = argument;
    TRY(load_valid_plugin(o, error));
    topology_close(o->topology);
    return FO_OK;
}

static fo_status open_plugin(const char *spec, size_t length, plugin_request *o, fo_error *error)
{
    enum { TRIAL_SECONDS = 5 };
    char *const name = strndup(spec, length);
    char *const path = name ? file_path_in(o->options->folder, name) : NULL;
    fo_status status =
        path ? plugin_prepare(path, &o->topology->plugin, error) : FAIL_MEMORY(error);
    free(name);
    free(path);
    TRY(status);
    if (o->options->in_process)
        return load_valid_plugin(o, error);
    const isolated_job trial = {.name = "the plug-in",
                                .work = try_plugin,
                                .argument = o,
                                .seconds = TRIAL_SECONDS,
                                .bytes = memory_available() / 2};
    isolated_reply reply;
    status = plugin_isolate(&trial, &reply, error);
    free(reply.bytes);
    /* No benchmark has run yet, so any failure of the plug-in counts as bad input. */
    return status == FO_OK ? load_plugin(o, error) : FO_BAD_INPUT;
}

fo_status topology_open(const char *spec, const topology_options *options, topology *t,
                        fo_error *error)
{
    *t = (topology){.network = {.pes = options->grow_to, .costs = DEFAULT_COSTS}};
    const size_t length = file_name_length(spec);
    const char *argument = spec[length] ? text_skip_blanks(spec + length + 1) : "";
    const bool is_file = file_is_named(spec);
    if (!is_file)
        TRY(find_built_in(spec, &t->kind, error));
    t->name = is_file ? strdup(spec)
                      : text_format("%s%s%s", t->kind->name, *argument ? ":" : "", argument);
    if (!t->name)
        return FAIL_MEMORY(error);
    if (text_ends_with(spec, ".json")) {
        t->kind = &graph_file;
        argument = spec;
    }
    const fo_status status =
        t->kind ? open_network(t, argument, options, error)
                : open_plugin(spec, length, &(plugin_request){t, argument, options}, error);
    if (status != FO_OK)
        error_locate(error, "topology %s", t->name);
    return status;
}

fo_status topology_adopt(const fo_topology *kind, int pes, void *state,
                         const topology_options *options, topology *t, fo_error *error)
{
    *t = (topology){.kind = kind,
                    .network = {.pes = pes, .costs = DEFAULT_COSTS, .state = state},
                    .name = strdup(kind->name)};
    return t->name && state ? open_network(t, "", options, error) : FAIL_MEMORY(error);
}

void topology_close(topology *t)
{
    if (t->kind && t->kind->close)
        t->kind->close(&t->network);
    plugin_close(&t->plugin);
    link_overrides_free(t->overrides);
    strings_free(&t->classes);
    strings_free(&t->warnings);
    free(t->name);
    *t = (topology){0};
}

const char *topology_host(const topology *t, int pe)
{
    return t->details && t->details->host ? t->details->host(&t->network, pe) : NULL;
}

void topology_free_state(fo_network *network)
{
    free(network->state);
}

fo_status topology_check_hop(const topology *t, int node, int next, int destination, int hops,
                             const fo_link *link, fo_error *error)
{
    const int nodes = t->network.pes + t->network.switches;
    if (next < 0 || next >= nodes)
        return FAIL(error, FO_FAILED,
                    "the route to PE %d leaves the graph: from node %d to node %d", destination,
                    node, next);
    if (hops >= nodes)
        return FAIL(error, FO_FAILED,
                    "the route to PE %d never arrives: it circles through node %d", destination,
                    node);
    if (!isfinite(link->latency_us) || link->latency_us < 0 || !(link->bandwidth_gbs > 0))
        return FAIL(error, FO_FAILED,
                    "the link from node %d to node %d cannot have %g us and %g GB/s", node, next,
                    link->latency_us, link->bandwidth_gbs);
    return FO_OK;
}

fo_status topology_advance(const topology *t, int *node, int destination, int hops, fo_link *link,
                           fo_error *error)
{
    const int from = *node;
    *node = topology_next(t, from, destination, link);
    return topology_check_hop(t, from, *node, destination, hops, link, error);
}

fo_status topology_route(const topology *t, int from, int to, fo_link *whole, fo_error *error)
{
    *whole = (fo_link){0, INFINITY};
    for (int hops = 0; from != to; hops++) {
        fo_link link;
        TRY(topology_advance(t, &from, to, hops, &link, error));
        whole->latency_us += link.latency_us;
        whole->bandwidth_gbs = MIN(whole->bandwidth_gbs, link.bandwidth_gbs);
    }
    return FO_OK;
}

int topology_hops(const topology *t, int from, int to)
{
    int hops = 0;
    fo_link link;
    while (from != to && topology_advance(t, &from, to, hops, &link, NULL) == FO_OK)
        hops++;
    return hops;
}

int topology_coordinate(const topology *t, int pe, int dimension)
{
    if (t->kind->coordinate)
        return t->kind->coordinate(&t->network, pe, dimension);
    for (int faster = t->network.dimensions - 1; faster > dimension; faster--)
        pe /= t->network.extent[faster];
    return pe % t->network.extent[dimension];
}
