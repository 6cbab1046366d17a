#include "analysis/manifest.h"

#include "analysis/operand.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "core/spec.h"
#include "topo/costs.h"

#include <stdlib.h>
#include <string.h>

static const char *string_member(const json_t *object, const char *key)
{
    return json_string_value(json_member(object, key));
}

static const json_t *find_named(const json_t *list, const char *key, const char *name)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *const each = string_member(json_array_get(list, i), key);
        if (each && names_equal(each, name))
            return json_array_get(list, i);
    }
    return NULL;
}

static const json_t *machine_of(const run_manifest *m, const result_row *row)
{
    const json_t *const machines = json_member(m->file.root, "machines");
    for (size_t i = 0; i < json_array_size(machines); i++) {
        const json_t *const machine = json_array_get(machines, i);
        const char *const name = string_member(machine, "topology");
        const char *const swept = string_member(machine, "swept");
        if (name && names_equal(name, row->topology) && (!swept || names_equal(swept, row->costs)))
            return machine;
    }
    return NULL;
}

static const json_t *placement_of(const json_t *set)
{
    return json_member(json_member(set, "backend"), "placement");
}

static void add_nodes(const json_t *sets, json_t *hosts)
{
    for (size_t i = 0; i < json_array_size(sets); i++) {
        const json_t *const places = placement_of(json_array_get(sets, i));
        for (size_t pe = 0; pe < json_array_size(places); pe++) {
            const char *const node = string_member(json_array_get(places, pe), "node");
            if (node)
                json_object_set_new(hosts, node, json_true());
        }
    }
}

/* Ranks need not run where the sweep was started, so their nodes come first. */
static json_t *list_hosts(const json_t *root)
{
    json_t *const hosts = json_object();
    const json_t *const machines = json_member(root, "machines");
    for (size_t i = 0; i < json_array_size(machines); i++)
        add_nodes(json_member(json_array_get(machines, i), "sets"), hosts);
    const char *const own_host = string_member(json_member(root, "host"), "name");
    if (own_host && !json_object_size(hosts))
        json_object_set_new(hosts, own_host, json_true());
    return hosts;
}

const run_manifest *manifest_of(manifest_cache *cache, const result_row *row)
{
    char *const path = operand_sibling(row->source, MANIFEST_FILE);
    if (!path)
        return NULL;
    run_manifest *m = cache->first;
    while (m && strcmp(m->path, path) != 0)
        m = m->next;
    if (m || !(m = allocate(1, sizeof *m))) {
        free(path);
        return m;
    }
    *m = (run_manifest){.path = path, .next = cache->first};
    m->status = document_read(path, &m->file, &m->error);
    m->hosts = list_hosts(m->file.root);
    cache->first = m;
    return m;
}

void manifest_cache_free(manifest_cache *cache)
{
    while (cache->first) {
        run_manifest *const m = cache->first;
        cache->first = m->next;
        json_decref(m->hosts);
        document_free(&m->file);
        free(m->path);
        free(m);
    }
}

const char *manifest_relative_to(const run_manifest *m, const char *key)
{
    return string_member(json_member(m->file.root, "relative_to"), key);
}

int manifest_pes_per_node(const run_manifest *m)
{
    size_text buffer;
    const char *const text =
        json_scalar(json_member(json_member(m->file.root, "config"), "pes_per_node"), &buffer);
    int count;
    return text && number_read_int(text, 1, MAX_PES, &count, NULL) == FO_OK ? count : 0;
}

fo_status manifest_costs(const run_manifest *m, const result_row *row, fo_costs *costs,
                         link_costs *links, fo_error *error)
{
    const json_t *const machine = machine_of(m, row);
    return machine ? costs_read_object(&m->file, json_member(machine, "costs"), costs, links, error)
                   : FO_OK;
}

rank_location *manifest_locations(const run_manifest *m, const result_row *row, int ranks)
{
    const json_t *const places =
        placement_of(find_named(json_member(machine_of(m, row), "sets"), "set", row->set));
    rank_location *locations = allocate((size_t)ranks, sizeof *locations);
    strings nodes = {0};
    for (size_t pe = 0; locations && pe < json_array_size(places); pe++) {
        const char *node;
        int rank, core;
        if (json_unpack(json_array_get(places, pe), "{s:i, s:s, s:i}", "rank", &rank, "node", &node,
                        "core", &core) != 0 ||
            rank < 0 || rank >= ranks)
            continue;
        locations[rank] =
            (rank_location){(int)names_index(&nodes, node), .cpu = MIN(MAX(core, 0), MAX_PES)};
        const json_t *const domains = json_member(json_array_get(places, pe), "domains");
        for (size_t i = 0; i < MAX_DOMAINS; i++)
            locations[rank].domains[i] = (uint16_t)json_integer_value(json_array_get(domains, i));
        if (!names_add_once(&nodes, node)) {
            free(locations);
            locations = NULL;
        }
    }
    strings_free(&nodes);
    return locations;
}

fo_status manifest_resolve_spec(manifest_cache *cache, const result_row *row, const char *spec,
                                char **resolved, fo_error *error)
{
    const char *folder = NULL;
    char *const from_root = spec_in_folder("/", spec);
    if (!from_root)
        return FAIL_MEMORY(error);
    const bool has_relative_path = strcmp(from_root, spec) != 0;
    free(from_root);
    if (has_relative_path) {
        const run_manifest *const m = manifest_of(cache, row);
        if (!m)
            return FAIL_MEMORY(error);
        if (m->status != FO_OK)
            return FAIL(error, m->status, "cannot tell where %s is: %s", spec, m->error.text);
        if (!(folder = manifest_relative_to(m, "algorithms")))
            return FAIL(error, FO_BAD_INPUT,
                        "cannot tell where %s is: %s does not say what its algorithms are relative "
                        "to",
                        spec, m->path);
    }
    *resolved = spec_in_folder(folder, spec);
    return *resolved ? FO_OK : FAIL_MEMORY(error);
}
