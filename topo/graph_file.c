/* Reads a graph from a fanout-topology/1 file. */
#include "base/map.h"
#include "base/memory.h"
#include "base/names.h"
#include "topo/costs.h"
#include "topo/graph_levels.h"
#include "topo/hostlist.h"
#include "topo/link_overrides.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CLASSES = 256 };

static fo_status read_end(const document *doc, const json_t *value, const char *key, const graph *g,
                          int *node, fo_error *error)
{
    if (document_int(doc, value, key, 0, g->nodes - 1, node, error) == FO_OK)
        return FO_OK;
    if (document_int(doc, value, key, 0, INT32_MAX, node, &(fo_error){0}) == FO_OK)
        error_append(error, "; nodes count from 0, and those after the PEs need \"switches\": N");
    return FO_BAD_INPUT;
}

static fo_status read_class(const json_t *value, strings *classes, int *index, fo_error *error)
{
    const char *const name = json_string_value(value);
    if (!name)
        return FAIL(error, FO_BAD_INPUT, "class must be a name, such as \"uplink\"");
    TRY(link_class_check_name(name, error));
    *index = (int)names_index(classes, name);
    if (*index == MAX_CLASSES)
        return FAIL(error, FO_BAD_INPUT, "there are more than the limit of %d classes",
                    MAX_CLASSES);
    return names_add_once(classes, name) ? FO_OK : FAIL_MEMORY(error);
}

static fo_status read_link(const document *doc, const json_t *object, int index, topology *t,
                           fo_error *error)
{
    enum { FROM, TO, CLASS, CABLES, IS_ONE_WAY, LATENCY, BANDWIDTH, KEY_COUNT };
    static const char *const KEYS[] = {"from",    "to",         "class",        "cables",
                                       "one_way", "latency_us", "bandwidth_gbs"};
    graph *const g = t->network.state;
    const json_t *values[KEY_COUNT] = {0};
    if (json_is_object(object))
        TRY(document_members(doc, object, KEYS, KEY_COUNT, values, error));
    if (!values[FROM] || !values[TO])
        return DOCUMENT_FAIL(doc, object, error, "write a link as {\"from\": 0, \"to\": 1}");
    int from, to;
    TRY(read_end(doc, values[FROM], "from", g, &from, error));
    TRY(read_end(doc, values[TO], "to", g, &to, error));
    if (from == to)
        return DOCUMENT_FAIL(doc, object, error, "this link joins node %d to itself", from);
    fo_costs costs = costs_none();
    size_text buffer;
    for (int key = LATENCY; key < KEY_COUNT; key++)
        if (values[key])
            TRY(document_locate(
                doc, values[key],
                costs_read_one(KEYS[key], json_scalar(values[key], &buffer), &costs, error),
                error));
    arc a = {from,
             to,
             index,
             {costs.latency_us, costs.bandwidth_gbs},
             .class_index = -1,
             .is_one_way = json_is_true(values[IS_ONE_WAY])};
    if (values[IS_ONE_WAY] && !json_is_boolean(values[IS_ONE_WAY]))
        return DOCUMENT_FAIL(doc, values[IS_ONE_WAY], error, "one_way must be true or false");
    if (values[CLASS])
        TRY(document_locate(doc, values[CLASS],
                            read_class(values[CLASS], &t->classes, &a.class_index, error), error));
    int cables = 1;
    if (values[CABLES])
        TRY(document_int(doc, values[CABLES], "cables", 1, MAX_CABLES, &cables, error));
    while (cables--)
        if (!graph_add_cable(g, a))
            return FAIL_MEMORY(error);
    return FO_OK;
}

static fo_status check_connected(const document *doc, const json_t *links, const graph *g,
                                 fo_error *error)
{
    for (int towards_first = 0; towards_first <= g->has_one_way; towards_first++) {
        int node;
        if (!graph_find_unconnected(g, towards_first, &node))
            return FAIL_MEMORY(error);
        if (node >= 0)
            return DOCUMENT_FAIL(doc, links, error,
                                 "the graph is disconnected: node %d is unreachable from node %d",
                                 towards_first ? 0 : node, towards_first ? node : 0);
    }
    return FO_OK;
}

static fo_status read_links(const document *doc, const json_t *links, topology *t, fo_error *error)
{
    graph *const g = t->network.state;
    if (!json_is_array(links))
        return DOCUMENT_FAIL(doc, links, error, "links must be a list");
    for (size_t i = 0; i < json_array_size(links); i++)
        TRY(read_link(doc, json_array_get(links, i), (int)i, t, error));
    if (json_array_size(links) + 1 < (size_t)g->nodes)
        return DOCUMENT_FAIL(doc, links, error,
                             "the graph is disconnected: %d nodes need %d links or more", g->nodes,
                             g->nodes - 1);
    if (!graph_index(g))
        return FAIL_MEMORY(error);
    for (size_t i = 1; i < g->arc_count; i++) {
        const arc *const a = &g->arcs[i];
        if (a->from == a[-1].from && a->to == a[-1].to && a->link_index != a[-1].link_index)
            return DOCUMENT_FAIL(
                doc, json_array_get(links, (size_t)a->link_index), error,
                "nodes %d and %d are linked twice; a link runs both ways unless it "
                "has \"one_way\", and may have \"cables\": N",
                a->from, a->to);
    }
    return check_connected(doc, links, g, error);
}

static fo_status read_hosts(const document *doc, const json_t *hosts, fo_network *network,
                            fo_error *error)
{
    graph *const g = network->state;
    const size_t pes = (size_t)network->pes;
    if (json_array_size(hosts) != pes)
        return DOCUMENT_FAIL(doc, hosts, error, "hosts must list a name for each of the %zu PEs",
                             pes);
    json_t *const indices = json_object();
    fo_status status =
        (g->host_of = allocate(pes, sizeof *g->host_of)) ? FO_OK : FAIL_MEMORY(error);
    for (size_t pe = 0; status == FO_OK && pe < pes; pe++) {
        const json_t *const value = json_array_get(hosts, pe);
        const char *const name = json_string_value(value);
        if (!name || !*name || strlen(name) > MAX_HOST_NAME || strpbrk(name, " \t\r\n"))
            status = DOCUMENT_FAIL(doc, value, error,
                                   "the host of PE %zu must be a name of 1 to %d characters "
                                   "without blanks, such as \"n01\"",
                                   pe, MAX_HOST_NAME);
        else if (!name_number(indices, &g->host_names, name, &g->host_of[pe]))
            status = FAIL_MEMORY(error);
    }
    json_decref(indices);
    return status;
}

/* `first_pes` has room for each PE. */
static fo_status check_nested(const int *inner, const int *outer, int pes, int *first_pes,
                              fo_error *error)
{
    numbering groups = {0};
    fo_status status = FO_OK;
    for (int pe = 0; status == FO_OK && pe < pes; pe++) {
        const uint32_t known = groups.count;
        uint32_t group;
        if (!numbering_get(&groups, (uint64_t)inner[pe], &group))
            status = FAIL_MEMORY(error);
        else if (group == known)
            first_pes[group] = pe;
        else if (outer[pe] != outer[first_pes[group]])
            status = FAIL(error, FO_BAD_INPUT,
                          "PEs %d and %d share a group of the level before, but none of this one; "
                          "list the innermost level first",
                          first_pes[group], pe);
    }
    numbering_free(&groups);
    return status;
}

static fo_status read_levels(const document *doc, const json_t *levels, fo_network *network,
                             fo_error *error)
{
    graph *const g = network->state;
    const size_t pes = (size_t)network->pes, count = json_array_size(levels);
    if (!json_is_array(levels) || (count && !json_is_array(json_array_get(levels, 0))))
        return DOCUMENT_FAIL(doc, levels, error,
                             "levels must be a list of lists, such as [[0, 0, 1, 1]]");
    if (count > MAX_LEVELS)
        return DOCUMENT_FAIL(doc, levels, error, "there are more than the limit of %d levels",
                             MAX_LEVELS);
    if (!(g->groups = allocate(count * pes, sizeof *g->groups)))
        return FAIL_MEMORY(error);
    for (size_t level = 0; level < count; level++) {
        const json_t *const list = json_array_get(levels, level);
        int *const groups = g->groups + level * pes;
        if (json_array_size(list) != pes)
            return DOCUMENT_FAIL(doc, list, error,
                                 "level %zu must list a group for each of the %zu PEs", level, pes);
        for (size_t pe = 0; pe < pes; pe++)
            TRY(document_int(doc, json_array_get(list, pe), "a group", 0, MAX_PES - 1, &groups[pe],
                             error));
        if (level)
            TRY(document_locate(doc, list,
                                check_nested(groups - pes, groups, network->pes, g->queue, error),
                                error));
    }
    network->levels = (int)count;
    return FO_OK;
}

static fo_status read_routing(const json_t *value, graph *g, fo_error *error)
{
    static const char *const NAMES[] = {"lowest", "balanced"};
    size_t index;
    if (!json_is_string(value))
        return FAIL(error, FO_BAD_INPUT, "routing must be \"balanced\" or \"lowest\"");
    TRY(names_find("routing", json_string_value(value), NAMES, LENGTH(NAMES), &index, error));
    g->routing = index ? ROUTING_BALANCED : ROUTING_LOWEST;
    return FO_OK;
}

static fo_status read_costs(const document *doc, const json_t *costs, topology *t, fo_error *error)
{
    link_costs links = {0};
    fo_status status = costs_read_object(doc, costs, &t->network.costs, &links, error);
    if (status == FO_OK)
        status = link_overrides_add(t, &links, error);
    link_costs_free(&links);
    return status;
}

static fo_status read_coords(const document *doc, const json_t *coords, fo_network *network,
                             fo_error *error)
{
    graph *const g = network->state;
    const size_t pes = (size_t)network->pes;
    const size_t dimensions = json_array_size(json_array_get(coords, 0));
    if (dimensions > FO_MAX_DIMENSIONS)
        return DOCUMENT_FAIL(doc, coords, error, "coords has more than the limit of %d dimensions",
                             FO_MAX_DIMENSIONS);
    if (json_array_size(coords) != pes || !dimensions)
        return DOCUMENT_FAIL(doc, coords, error,
                             "coords must list a place, such as [0, 1], for each of the %zu PEs",
                             pes);
    network->dimensions = (int)dimensions;
    g->coordinates = allocate(pes, dimensions * sizeof *g->coordinates);
    if (!g->coordinates)
        return FAIL_MEMORY(error);
    for (size_t pe = 0; pe < pes; pe++) {
        const json_t *const point = json_array_get(coords, pe);
        if (json_array_size(point) != dimensions)
            return DOCUMENT_FAIL(doc, point, error, "PE %zu must have %zu coordinates, as PE 0 has",
                                 pe, dimensions);
        for (size_t d = 0; d < dimensions; d++) {
            int *const value = &g->coordinates[pe * dimensions + d];
            TRY(document_int(doc, json_array_get(point, d), "a coordinate", 0, MAX_PES - 1, value,
                             error));
            network->extent[d] = MAX(network->extent[d], *value + 1);
        }
    }
    return FO_OK;
}

static fo_status read_graph(const document *doc, fo_network *network, fo_error *error)
{
    enum { FORMAT, PES, SWITCHES, COSTS, LINKS, COORDS, HOSTS, LEVELS, ROUTING, KEY_COUNT };
    static const char *const KEYS[] = {"format", "pes",   "switches", "costs",  "links",
                                       "coords", "hosts", "levels",   "routing"};
    const json_t *values[KEY_COUNT];
    TRY(document_check_format(doc, json_member(doc->root, "format"), "fanout-topology/1", error));
    TRY(document_members(doc, doc->root, KEYS, KEY_COUNT, values, error));
    if (!values[PES] || !values[LINKS])
        return DOCUMENT_FAIL(doc, doc->root, error, "a topology needs \"pes\" and \"links\"");
    TRY(document_int(doc, values[PES], "pes", 1, MAX_PES, &network->pes, error));
    if (values[SWITCHES])
        TRY(document_int(doc, values[SWITCHES], "switches", 0, MAX_PES, &network->switches, error));
    if (!graph_open(network))
        return FAIL_MEMORY(error);
    if (values[ROUTING])
        TRY(document_locate(doc, values[ROUTING],
                            read_routing(values[ROUTING], network->state, error), error));
    TRY(read_links(doc, values[LINKS], topology_of(network), error));
    if (values[COSTS])
        TRY(read_costs(doc, values[COSTS], topology_of(network), error));
    if (values[HOSTS])
        TRY(read_hosts(doc, values[HOSTS], network, error));
    if (values[LEVELS])
        TRY(read_levels(doc, values[LEVELS], network, error));
    else if (!graph_derive_levels(network, NULL))
        return FAIL_MEMORY(error);
    return values[COORDS] ? read_coords(doc, values[COORDS], network, error) : FO_OK;
}

static fo_status open_graph(fo_network *network, const char *path, fo_error *error)
{
    document doc;
    fo_status status = document_read(path, &doc, error);
    if (status == FO_OK)
        status = read_graph(&doc, network, error);
    document_free(&doc);
    return status;
}

const fo_topology graph_file = {
    .abi = FO_ABI,
    .name = "graph",
    .usage = "FILE.json",
    .summary = "any graph of PEs and switches; routes are shortest paths",
    .open = open_graph,
    .next = graph_next,
    .coordinate = graph_coordinate,
    .group = graph_group,
    .close = graph_close,
};
