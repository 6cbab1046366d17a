#include "analysis/fit/replay.h"

#include "base/memory.h"
#include "base/names.h"
#include "core/shares.h"
#include "ops/op.h"
#include "topo/costs.h"
#include "topo/link_overrides.h"

#include <stdlib.h>
#include <string.h>

/* One PE set of one run with its shares, on the topology that it ran on and on the model. */
typedef struct replay_set {
    const result_row *row;
    topology ran_on, model;
    pe_set ran_set, model_set;
    shares shares;
    link_costs link_costs;
    struct replay_set *next;
} replay_set;

bool row_has_schedule(const result_row *row)
{
    return *row->resolved && *row->set && strncmp(row->resolved, "native", strlen("native")) != 0;
}

static bool ran_on_cluster(const result_row *row)
{
    return names_equal(row->topology, "cluster");
}

/* `host` and `cluster` stand for whatever machine ran the sweep, and sim cannot grow them. */
const char *replay_model(const replay *r, const result_row *row)
{
    if (r->model)
        return r->model;
    const bool is_own_host = names_equal(row->topology, "host") && names_equal(row->backend, "shm");
    return is_own_host || ran_on_cluster(row) ? "full" : row->topology;
}

static fo_status open_cluster(replay_set *entry, const run_manifest *run,
                              const topology_options *options, fo_error *error)
{
    rank_location *const locations = manifest_locations(run, entry->row, options->grow_to);
    if (!locations)
        return FAIL_MEMORY(error);
    const fo_status status =
        ranks_open(locations, options->grow_to, options, &entry->ran_on, error);
    free(locations);
    return status;
}

static fo_status open_set(replay *r, replay_set *entry, fo_error *error)
{
    const result_row *const row = entry->row;
    const run_manifest *const run = manifest_of(&r->manifests, row);
    if (!run)
        return FAIL_MEMORY(error);
    if (run->status != FO_OK &&
        (!entry->next || strcmp(entry->next->row->source, row->source) != 0))
        strings_add(r->warnings, "%s; the sweep is taken to have had its topology's own costs",
                    run->error.text);
    if (*row->shares)
        TRY(shares_read(row->shares, &entry->shares, error));
    fo_costs costs = costs_none();
    TRY(manifest_costs(run, row, &costs, &entry->link_costs, error));
    topology_options options = {manifest_relative_to(run, "topology"), .costs = &costs,
                                .link_costs = &entry->link_costs,
                                .pes_per_node = manifest_pes_per_node(run)};
    TRY(set_min_pes(row->set, &options.grow_to, error));
    TRY(ran_on_cluster(row) ? open_cluster(entry, run, &options, error)
                            : topology_open(row->topology, &options, &entry->ran_on, error));
    TRY(set_open(row->set, &entry->ran_on, &entry->ran_set, error));
    const bool is_own = names_equal(replay_model(r, row), row->topology);
    options.folder = r->model ? NULL : options.folder;
    options.costs = is_own ? &costs : NULL;
    options.link_costs = is_own ? &entry->link_costs : NULL;
    TRY(topology_open(replay_model(r, row), &options, &entry->model, error));
    TRY(link_overrides_add(&entry->model, &r->known_links, error));
    return set_open(row->set, &entry->model, &entry->model_set, error);
}

static fo_status set_for(replay *r, const result_row *row, replay_set **found, fo_error *error)
{
    for (*found = r->sets; *found; *found = (*found)->next) {
        const result_row *const other = (*found)->row;
        if (strcmp(other->set, row->set) == 0 && strcmp(other->topology, row->topology) == 0 &&
            strcmp(other->source, row->source) == 0 && strcmp(other->shares, row->shares) == 0)
            return FO_OK;
    }
    if (!(*found = allocate(1, sizeof **found)))
        return FAIL_MEMORY(error);
    **found = (replay_set){.row = row, .next = r->sets};
    r->sets = *found;
    return open_set(r, *found, error);
}

static fo_status read_request(const result_row *row, const replay_set *entry, request *r,
                              fo_error *error)
{
    const pe_set *const set = &entry->ran_set;
    if (row->in_place)
        return FAIL(error, FO_BAD_INPUT, "sim does not model calls with in_place=yes");
    if (*row->skew)
        return FAIL(error, FO_BAD_INPUT, "costs are fitted only to calls without skew");
    *r = (request){.set = set, .element_size = 1};
    TRY(collective_find(row->collective, &r->collective, error));
    if (collective_reduces(r->collective)) {
        const fo_op *op;
        TRY(fo_op_find(row->op, row->type, &op, error));
        r->element_size = op->element_size;
    }
    if (row->root >= (uint64_t)set->size ||
        row->bytes > SIZE_MAX / 2 / (size_t)set->size / MAX(entry->shares.largest, 1))
        return FAIL(error, FO_BAD_INPUT, "its root or its size is out of range");
    r->root = (int)row->root;
    r->count = (size_t)row->bytes / r->element_size;
    if (*row->shares && !collective_has_block_per_pe(r->collective))
        return FAIL(error, FO_BAD_INPUT, "it takes no shares");
    shares_apply(&entry->shares, r);
    return shares_check_pes(&entry->shares, set->size, error);
}

static fo_status record(replay *r, const result_row *row, schedule *s, fo_error *error)
{
    replay_set *entry;
    request call;
    TRY(set_for(r, row, &entry, error));
    TRY(read_request(row, entry, &call, error));
    char *spec = NULL;
    algorithm *a = NULL;
    fo_status status = manifest_resolve_spec(&r->manifests, row, row->resolved, &spec, error);
    if (status == FO_OK)
        status = algorithm_open_from(&r->files, spec, NULL, &a, error);
    if (status == FO_OK)
        status = algorithm_record(a, &call, s, error);
    s->request.set = &entry->model_set;
    algorithm_close(a);
    free(spec);
    return status;
}

fo_status replay_record(replay *r, const result_row *row, schedule *s, fo_error *error)
{
    *s = (schedule){0};
    if (record(r, row, s, error) == FO_OK)
        return FO_OK;
    error_locate(error, "%s: cannot simulate the %s of %s", row->source, row->collective,
                 row->resolved);
    error_append(error, "; to leave it out, choose rows with --where");
    return FO_BAD_INPUT;
}

void replay_free(replay *r)
{
    while (r->sets) {
        replay_set *const entry = r->sets;
        r->sets = entry->next;
        set_close(&entry->ran_set);
        set_close(&entry->model_set);
        topology_close(&entry->ran_on);
        topology_close(&entry->model);
        shares_free(&entry->shares);
        link_costs_free(&entry->link_costs);
        free(entry);
    }
    link_costs_free(&r->known_links);
    file_cache_free(&r->files);
    manifest_cache_free(&r->manifests);
}
