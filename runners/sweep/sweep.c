#include "runners/sweep/sweep.h"

#include "base/file.h"
#include "base/memory.h"
#include "core/collective.h"
#include "ops/op.h"
#include "runners/sweep/points.h"
#include "runners/sweep/seen.h"
#include "topo/ties.h"

#include <stdlib.h>
#include <string.h>

static fo_status too_many_points(fo_error *error)
{
    return FAIL(error, FO_TOO_LARGE,
                "the sweep has more than the limit of %d points; shorten a list or a range",
                MAX_POINTS);
}

static fo_status warn_of_topology(topology *t, fo_error *error)
{
    if (!ties_warn(t, &t->warnings))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < t->warnings.count; i++)
        warn_user("topology %s: %s", t->name, t->warnings.items[i]);
    return FO_OK;
}

/* Adds a machine for each case of the costs, unless `seen` has the topology. */
static fo_status add_topology(sweep *s, const backend *b, size_t item, json_t *seen, size_t *sets,
                              fo_error *error)
{
    const config *const c = s->config;
    const size_t cases = cost_sweep_count(&c->costs);
    machine *const first = &s->machines[s->machine_count++];
    TRY(machine_open(c, b, item, 0, first, error));
    bool is_new;
    TRY(seen_add(seen, first->topology.name, &is_new, error));
    if (!is_new) {
        machine_close(&s->machines[--s->machine_count]);
        return FO_OK;
    }
    if (first->set_count > (MAX_POINTS - *sets) / cases)
        return too_many_points(error);
    *sets += first->set_count * cases;
    if (b == s->machines->backend) /* the other backends have the same files */
        TRY(warn_of_topology(&first->topology, error));
    for (size_t i = 1; i < cases; i++)
        TRY(machine_open(c, b, item, i, &s->machines[s->machine_count++], error));
    return FO_OK;
}

static fo_status add_machines(sweep *s, size_t topologies, json_t *seen, fo_error *error)
{
    const numbers *const chosen = &s->config->backends;
    size_t sets = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        json_object_clear(seen);
        for (size_t item = 0; item < topologies; item++)
            TRY(add_topology(s, backends[chosen->items[i]], item, seen, &sets, error));
    }
    return FO_OK;
}

static fo_status open_machines(sweep *s, fo_error *error)
{
    const config *const c = s->config;
    if (c->pes.count > MAX_POINTS)
        return too_many_points(error);
    const size_t topologies = MAX(c->settings[KEY_TOPOLOGY].items.count, 1);
    s->machines =
        allocate(topologies, c->backends.count * cost_sweep_count(&c->costs) * sizeof *s->machines);
    if (!s->machines)
        return FAIL_MEMORY(error);
    json_t *const seen = json_object();
    const fo_status status = add_machines(s, topologies, seen, error);
    json_decref(seen);
    return status;
}

static fo_status open_algorithm_lists(sweep *s, fo_error *error)
{
    const numbers *const collectives = &s->config->collectives;
    s->algorithm_lists = allocate(collectives->count, sizeof *s->algorithm_lists);
    if (!s->algorithm_lists)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < collectives->count; i++)
        TRY(algorithm_list_open(s->config, (fo_collective)collectives->items[i],
                                &s->algorithm_lists[s->list_count++], error));
    return FO_OK;
}

static fo_status open_tuning(sweep *s, fo_error *error)
{
    const config *const c = s->config;
    const char *const name = config_text(c, KEY_TUNING);
    char *const path = name ? file_path_in(c->settings[KEY_TUNING].folder, name) : NULL;
    const fo_status status =
        name && !path ? FAIL_MEMORY(error) : tuning_open(path, c->files, &s->tuning, error);
    free(path);
    return config_locate(c, KEY_TUNING, WHOLE_KEY, status, error);
}

static void fill_backend_settings(sweep *s)
{
    const config *const c = s->config;
    backend_settings common = c->backend_options;
    common.launcher = config_text(c, KEY_LAUNCHER);
    common.launcher_folder = c->settings[KEY_LAUNCHER].folder;
    common.out = config_text(c, KEY_OUT);
    for (common.transport = 0; common.transport < TRANSPORT_COUNT; common.transport++)
        s->settings[common.transport] = common;
}

static fo_status pair_types_with_operations(sweep *s, fo_error *error)
{
    const numbers *const types = &s->config->types, *const operations = &s->config->operations;
    s->reductions = allocate(types->count * operations->count, sizeof *s->reductions);
    if (!s->reductions)
        return FAIL_MEMORY(error);
    size_t known;
    for (size_t i = 0; i < types->count * operations->count; i++) {
        reduction *const r = &s->reductions[s->reduction_count++];
        r->type = op_types(&known)[types->items[i / operations->count]].name;
        r->operation = op_operations(&known)[operations->items[i % operations->count]].name;
        fo_op_find(r->operation, r->type, &r->op, NULL); /* sets NULL for an undefined pair */
    }
    return FO_OK;
}

bool sweep_has_collective(const sweep *s, bool (*test)(fo_collective collective))
{
    for (size_t i = 0; i < s->list_count; i++)
        if (test(s->algorithm_lists[i].collective))
            return true;
    return false;
}

/* Fails, with a reason, if no reduction can serve `bytes`. */
static fo_status check_some_reduction(const sweep *s, uint64_t bytes, fo_error *error)
{
    const reduction *reported = &s->reductions[0];
    for (size_t i = 0; i < s->reduction_count; i++) {
        if (reduction_check(&s->reductions[i], bytes, NULL) == FO_OK)
            return FO_OK;
        if (!reported->op && s->reductions[i].op)
            reported = &s->reductions[i];
    }
    reduction_check(reported, bytes, error);
    return FO_BAD_INPUT;
}

/* Refuses an explicit size that no reduction can serve. One from a range is skipped instead, and
 * one from a profile may be another collective's. */
static fo_status check_reductions(const sweep *s, fo_error *error)
{
    const config *const c = s->config;
    const config_key reported = c->settings[KEY_OP].origin == FROM_DEFAULT ? KEY_TYPE : KEY_OP;
    TRY(config_locate(c, reported, WHOLE_KEY, check_some_reduction(s, 0, error), error));
    const strings *const sizes = &c->settings[KEY_SIZES].items;
    for (size_t i = 0; !c->profile.count && i < sizes->count; i++) {
        uint64_t bytes;
        if (number_read(sizes->items[i], 0, UINT64_MAX, &bytes, NULL) == FO_OK)
            TRY(config_locate(c, KEY_SIZES, i, check_some_reduction(s, bytes, error), error));
    }
    return FO_OK;
}

static int max_pes(const sweep *s)
{
    int pes = 0;
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++)
        pes = MAX(pes, m->sets[m->largest].size);
    return pes;
}

/* A skew that fits only some sets is skipped on the others. */
static fo_status check_skews(const sweep *s, fo_error *error)
{
    const config *const c = s->config;
    for (size_t i = 0; i < c->skew_count; i++)
        if (skew_check_pes(&c->skews[i], max_pes(s), error) != FO_OK)
            return config_locate(c, KEY_SKEW, WHOLE_KEY, FO_BAD_INPUT, error);
    return FO_OK;
}

static fo_status check_roots(const sweep *s, fo_error *error)
{
    const numbers *const roots = &s->config->roots;
    if (!roots->count ||
        request_check_root((int)roots->items[roots->count - 1], max_pes(s), error) == FO_OK)
        return FO_OK;
    return config_locate(s->config, KEY_ROOT, WHOLE_KEY, FO_BAD_INPUT, error);
}

/* Shares that fit only some sets are skipped on the others. */
static fo_status check_shares(const sweep *s, const shares *given, fo_error *error)
{
    const numbers *const sizes = &s->config->sizes;
    const uint64_t bytes = sizes->items[sizes->count - 1];
    if (given->pes && bytes > SIZE_MAX / 8 / given->largest / (size_t)given->pes)
        return FAIL(error, FO_BAD_INPUT,
                    "with a share of %zu times %s, the blocks do not fit in the address space",
                    given->largest, number_size(bytes).text);
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++)
        for (size_t i = 0; i < m->set_count; i++)
            if (shares_check_pes(given, m->sets[i].size, error) == FO_OK)
                return FO_OK;
    return error->status = FO_BAD_INPUT;
}

fo_status sweep_open(const config *c, sweep *s, fo_error *error)
{
    *s = (sweep){.config = c};
    fill_backend_settings(s);
    TRY(open_tuning(s, error));
    TRY(open_machines(s, error));
    TRY(open_algorithm_lists(s, error));
    TRY(pair_types_with_operations(s, error));
    const double points = points_count(s);
    if (points > MAX_POINTS)
        return too_many_points(error);
    if (points == 0 && c->profile.count)
        return config_locate(
            c, KEY_PROFILE, WHOLE_KEY,
            FAIL(error, FO_BAD_INPUT, "none of its calls has the values that the other keys give"),
            error);
    s->point_count = (size_t)points;
    TRY(check_skews(s, error));
    if (sweep_has_collective(s, collective_has_root))
        TRY(check_roots(s, error));
    for (size_t i = 0; i < c->shares_count && sweep_has_collective(s, collective_has_block_per_pe);
         i++)
        TRY(config_locate(c, KEY_SHARES, WHOLE_KEY, check_shares(s, &c->shares[i], error), error));
    return sweep_has_collective(s, collective_reduces) ? check_reductions(s, error) : FO_OK;
}

/* A profile's largest size may be another collective's. */
static uint64_t largest_size(const config *c, fo_collective collective)
{
    const uint64_t largest = c->sizes.items[c->sizes.count - 1];
    uint64_t own = 0;
    bool is_profiled = false;
    for (size_t i = 0; i < c->profile.count; i++) {
        const profile_point *const p = &c->profile.items[i];
        is_profiled |= p->bytes == largest;
        own = p->collective == collective ? MAX(own, p->bytes) : own;
    }
    return is_profiled && own ? MIN(own, largest) : largest;
}

/* The request counts bytes as elements, since a backend's memory does not depend on the type. */
static fo_status check_memory_on(const sweep *s, const backend *b, const pe_set *set,
                                 uint64_t available, fo_error *error)
{
    const config *const c = s->config;
    for (size_t i = 0; i < s->list_count * c->modes.count; i++) {
        request r = {s->algorithm_lists[i / c->modes.count].collective, set, .element_size = 1};
        if (collective_has_data(r.collective))
            r.count = (size_t)largest_size(c, r.collective);
        const uint64_t needed =
            b->memory_needed(&r, (timing_mode)c->modes.items[i % c->modes.count]);
        if (needed > available)
            return FAIL(error, FO_TOO_LARGE,
                        "the sweep cannot fit in memory: %s of %s on %d PEs needs %s on %s, and %s "
                        "is available; lower sizes or pes",
                        collective_name(r.collective), number_size(r.count).text, set->size,
                        number_size(needed).text, b->name, number_size(available).text);
    }
    return FO_OK;
}

/* A set that is too large for its backend is skipped, unless that leaves nothing to run. */
static fo_status check_pes(const sweep *s, fo_error *error)
{
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++)
        for (size_t i = 0; i < m->set_count; i++)
            if (backend_check_pes(m->backend, m->sets[i].size, error) == FO_OK)
                return FO_OK;
    return error->status = FO_TOO_LARGE;
}

fo_status sweep_check_limits(const sweep *s, fo_error *error)
{
    const uint64_t available = memory_available();
    TRY(check_pes(s, error));
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++) {
        pe_set set = {0};
        fo_status status = machine_open_set(m, m->largest, &set, error);
        if (status == FO_OK)
            status = check_memory_on(s, m->backend, &set, available, error);
        set_close(&set);
        TRY(status);
    }
    return FO_OK;
}

fo_status sweep_place(sweep *s, fo_error *error)
{
    for (size_t i = 0; i < s->machine_count; i++)
        TRY(machine_place(s->config, s->settings, &s->machines[i], error));
    return FO_OK;
}

void sweep_close(sweep *s)
{
    tuning_close(s->tuning);
    for (size_t i = 0; i < s->machine_count; i++)
        machine_close(&s->machines[i]);
    for (size_t i = 0; i < s->list_count; i++)
        algorithm_list_close(&s->algorithm_lists[i]);
    free(s->machines);
    free(s->algorithm_lists);
    free(s->reductions);
    *s = (sweep){0};
}
