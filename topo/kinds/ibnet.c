/* An InfiniBand fabric as ibnetdiscover prints it. The order of discovery depends on where that
 * ran, so hosts are numbered by name. Switches keep the file's order. */
#include "base/map.h"
#include "base/memory.h"
#include "topo/fabric.h"
#include "topo/hostlist.h"
#include "topo/ibnet_dump.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEFT_OUT = INT_MAX };

/* What is plugged into one port. */
typedef struct port_use {
    uint64_t peer; /* a node and a port */
    double gbs;
    int line;       /* the first that says so */
    bool is_listed; /* in its own node's record */
} port_use;

typedef struct reader {
    const char *path;
    ibnet_dump dump;
    fabric *fabric;
    json_t *indices; /* of the nodes, by ID */
    int *ends;       /* by node: its end in the fabric, or LEFT_OUT */
    numbering ports; /* of a node and a port */
    port_use *uses;  /* by port; a cable's two are adjacent */
} reader;

#define FAIL_AT(r, line, error, ...)                                                               \
    (fo_fail((error), FO_BAD_INPUT, __VA_ARGS__),                                                  \
     error_locate((error), "%s:%d", (r)->path, (line)), (fo_status)FO_BAD_INPUT)

/* The part of a switch that does in-network reductions shows up as an adapter. */
static bool is_aggregation_node(const char *description)
{
    return text_contains(description, "Aggregation Node");
}

static bool is_host_adapter(const ibnet_node *node)
{
    return node->type == IBNET_ADAPTER && !is_aggregation_node(node->description);
}

static fo_status index_nodes(reader *r, fo_error *error)
{
    for (size_t i = 0; i < r->dump.node_count; i++) {
        const ibnet_node *const node = &r->dump.nodes[i];
        const json_t *const other = json_object_get(r->indices, node->id);
        if (other)
            return FAIL_AT(r, node->line, error, "\"%.80s\" already has a record, at line %d",
                           node->id, r->dump.nodes[json_integer_value(other)].line);
        if (json_object_set_new_nocheck(r->indices, node->id, json_integer((json_int_t)i)) != 0)
            return FAIL_MEMORY(error);
        r->ends[i] = node->type == IBNET_SWITCH ? r->fabric->switches++ : LEFT_OUT;
    }
    return FO_OK;
}

typedef struct adapter {
    char *host;
    int node;
    bool is_named; /* by its description, and not by its ID */
} adapter;

static int by_host(const void *left, const void *right)
{
    const adapter *const a = left, *const b = right;
    return a->is_named != b->is_named ? b->is_named - a->is_named : strverscmp(a->host, b->host);
}

/* An adapter is described as "HOST DEVICE" once its host has set that. Until then it has its
 * maker's text, and a host has no two devices of one name, so a repeat names no host either. */
static bool names_host(const char *description, const json_t *is_repeated)
{
    const bool is_one_word = !*text_skip_blanks(description + strcspn(description, " \t"));
    return *description && !text_contains(description, "Mellanox Technologies") &&
           (is_one_word || !json_is_true(json_object_get(is_repeated, description)));
}

/* Fills in `adapters`, and counts them, and those among them with a description but no host. */
static bool name_adapters(const ibnet_dump *dump, adapter *adapters, size_t *count, size_t *unnamed)
{
    json_t *const is_repeated = json_object();
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < dump->node_count; i++) {
        const char *const text = dump->nodes[i].description;
        has_memory = !is_host_adapter(&dump->nodes[i]) ||
                     json_object_set_new_nocheck(
                         is_repeated, text, json_boolean(json_object_get(is_repeated, text))) == 0;
    }
    for (size_t i = 0; has_memory && i < dump->node_count; i++) {
        const ibnet_node *const node = &dump->nodes[i];
        if (!is_host_adapter(node))
            continue;
        const bool is_named = names_host(node->description, is_repeated);
        *unnamed += !is_named && *node->description;
        char *const host = is_named ? strndup(node->description, strcspn(node->description, " \t"))
                                    : strdup(node->id);
        adapters[(*count)++] = (adapter){host, (int)i, is_named};
        has_memory = host != NULL;
    }
    json_decref(is_repeated);
    return has_memory;
}

static fo_status find_hosts(reader *r, strings *warnings, fo_error *error)
{
    strings *const hosts = &r->fabric->hosts;
    adapter *const adapters = allocate(r->dump.node_count, sizeof *adapters);
    size_t count = 0, unnamed = 0;
    bool has_memory = adapters && name_adapters(&r->dump, adapters, &count, &unnamed);
    if (has_memory)
        qsort(adapters, count, sizeof *adapters, by_host);
    for (size_t i = 0; i < count; i++) {
        if (has_memory && (!i || strcmp(adapters[i].host, hosts->items[hosts->count - 1]) != 0))
            has_memory = strings_add(hosts, "%s", adapters[i].host);
        r->ends[adapters[i].node] = fabric_host((int)hosts->count - 1);
        free(adapters[i].host);
    }
    free(adapters);
    if (has_memory && unnamed)
        has_memory =
            strings_add(warnings,
                        "the descriptions of %zu of its %zu adapters name no host, so each "
                        "of those counts as a host that is named by its ID",
                        unnamed, count);
    return has_memory ? FO_OK : FAIL_MEMORY(error);
}

static fo_status use_port(reader *r, const ibnet_port *p, uint64_t key, uint64_t peer,
                          port_use **use, fo_error *error)
{
    const ibnet_node *const node = &r->dump.nodes[key >> 32];
    const int port = (int)(uint32_t)key;
    if (port > node->ports)
        return FAIL_AT(r, p->line, error, "\"%.80s\" has no port %d, only %d", node->id, port,
                       node->ports);
    const uint32_t known = r->ports.count;
    uint32_t index;
    if (!numbering_get(&r->ports, key, &index))
        return FAIL_MEMORY(error);
    *use = &r->uses[index];
    if (index == known)
        **use = (port_use){peer, NAN, p->line, false};
    if ((*use)->peer != peer)
        return FAIL_AT(r, p->line, error, "line %d has another cable in port %d of \"%.80s\"",
                       (*use)->line, port, node->id);
    (*use)->gbs = fmin((*use)->gbs, p->gbs);
    return FO_OK;
}

/* A cable may be listed at one end or at both. */
static fo_status plug_in(reader *r, const ibnet_port *p, fo_error *error)
{
    const json_t *const peer = json_object_get(r->indices, p->peer_id);
    if (!peer && is_aggregation_node(p->peer_description))
        return FO_OK;
    if (!peer)
        return FAIL_AT(r, p->line, error, "\"%.80s\" has no record; is the file cut short?",
                       p->peer_id);
    const uint64_t here = pair_key((uint32_t)p->node, (uint32_t)p->port);
    const uint64_t there = pair_key((uint32_t)json_integer_value(peer), (uint32_t)p->peer_port);
    if (here == there)
        return FO_OK; /* a loopback plug */
    port_use *use;
    TRY(use_port(r, p, here, there, &use, error));
    if (use->is_listed)
        return FAIL_AT(r, p->line, error, "port %d is listed twice", p->port);
    use->is_listed = true;
    return use_port(r, p, there, here, &use, error);
}

static fo_status add_cables(reader *r, strings *warnings, fo_error *error)
{
    size_t without_speed = 0;
    for (const port_use *use = r->uses; use < r->uses + r->ports.count; use += 2) {
        const int a = r->ends[use[0].peer >> 32], b = r->ends[use[1].peer >> 32];
        if (a == LEFT_OUT || b == LEFT_OUT || a == b)
            continue;
        TRY(fabric_add_cable(r->fabric, a, b, use->gbs, error));
        without_speed += isnan(use->gbs) != 0;
    }
    if (without_speed && without_speed < r->fabric->cable_count &&
        !strings_add(warnings,
                     "no speed is known for %zu of its %zu cables, so those have bandwidth_gbs",
                     without_speed, r->fabric->cable_count))
        return FAIL_MEMORY(error);
    return FO_OK;
}

static fo_status build(reader *r, strings *warnings, fo_error *error)
{
    r->ends = allocate(r->dump.node_count, sizeof *r->ends);
    r->uses = allocate(r->dump.port_count, 2 * sizeof *r->uses);
    if (!r->ends || !r->uses)
        return FAIL_MEMORY(error);
    TRY(index_nodes(r, error));
    for (size_t i = 0; i < r->dump.port_count; i++)
        TRY(plug_in(r, &r->dump.ports[i], error));
    TRY(find_hosts(r, warnings, error));
    if (!r->fabric->hosts.count)
        return FAIL(error, FO_BAD_INPUT, "%s has no Ca record of a host's adapter", r->path);
    TRY(add_cables(r, warnings, error));
    int host;
    TRY(fabric_find_stranded(r->fabric, &host, error));
    for (size_t i = 0; host >= 0 && i < r->dump.node_count; i++)
        if (r->ends[i] == fabric_host(host))
            return FAIL_AT(r, r->dump.nodes[i].line, error,
                           "the fabric is disconnected: no switches join %.80s to all other hosts",
                           r->fabric->hosts.items[host]);
    return FO_OK;
}

static fo_status read_ibnet(const char *path, fabric *f, strings *warnings, fo_error *error)
{
    reader r = {path, .fabric = f, .indices = json_object()};
    fo_status status = ibnet_dump_read(path, &r.dump, error);
    if (status == FO_OK)
        status = build(&r, warnings, error);
    ibnet_dump_free(&r.dump);
    json_decref(r.indices);
    free(r.ends);
    numbering_free(&r.ports);
    free(r.uses);
    return status;
}

static fo_status open_ibnet(fo_network *network, const char *argument, fo_error *error)
{
    return fabric_open(network, argument, read_ibnet, error);
}

FO_TOPOLOGY = {
    .abi = FO_ABI,
    .name = "ibnet",
    .usage = "ibnet:FILE",
    .summary = "the InfiniBand fabric that ibnetdiscover printed, with pes_per_node PEs a host",
    .open = open_ibnet,
    .next = graph_next,
    .group = graph_group,
    .close = graph_close,
};
