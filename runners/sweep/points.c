#include "runners/sweep/points.h"

#include "api/recording.h"
#include "core/collective.h"
#include "core/verify.h"
#include "runners/sweep/calibration.h"
#include "runners/sweep/keys.h"

#include <inttypes.h>
#include <string.h>

typedef struct traversal {
    const sweep *sweep;
    const task_visitor *visitor;
    task task;
} traversal;

/* The roots on a set: positions 0 to below `every`, then those listed from `first_listed` on. */
typedef struct root_axis {
    size_t every, first_listed, count;
} root_axis;

static root_axis roots_of(const config *c, fo_collective collective, int pes)
{
    if (!collective_has_root(collective))
        return (root_axis){.every = 1, .count = 1};
    root_axis axis = {.every = c->every_root ? (size_t)pes : 0};
    for (size_t end = c->roots.count; axis.first_listed < end;) {
        const size_t middle = (axis.first_listed + end) / 2;
        if (c->roots.items[middle] < axis.every)
            axis.first_listed = middle + 1;
        else
            end = middle;
    }
    axis.count = axis.every + c->roots.count - axis.first_listed;
    return axis;
}

static size_t reductions_of(const sweep *s, fo_collective collective)
{
    return collective_reduces(collective) ? s->reduction_count : 1;
}

static size_t sizes_of(const config *c, fo_collective collective)
{
    return collective_has_data(collective) ? c->sizes.count : 1;
}

static size_t shares_of(const config *c, fo_collective collective)
{
    return collective_has_block_per_pe(collective) ? c->shares_count : 1;
}

static size_t in_place_cases_of(const config *c, fo_collective collective)
{
    return collective_has_src(collective) ? c->in_place.count : 1;
}

static size_t transports_of(const config *c, const backend *b)
{
    return b->has_library ? c->transports.count : 1;
}

static bool is_included(const config *c, fo_collective collective, int pes, const reduction *r,
                        size_t size)
{
    return profile_points_include(
        &c->profile, (profile_point){collective, pes, r ? r->op : NULL,
                                     collective_has_data(collective) ? c->sizes.items[size] : 0});
}

/* The pairs of a reduction and a size. */
static double calls_of(const sweep *s, fo_collective collective, int pes)
{
    const config *const c = s->config;
    if (!c->profile.count)
        return (double)reductions_of(s, collective) * (double)sizes_of(c, collective);
    double calls = 0;
    for (size_t i = 0; i < reductions_of(s, collective); i++)
        for (size_t j = 0; j < sizes_of(c, collective) && calls <= MAX_POINTS; j++)
            calls += is_included(c, collective, pes,
                                 collective_reduces(collective) ? &s->reductions[i] : NULL, j);
    return calls;
}

double points_count(const sweep *s)
{
    const config *const c = s->config;
    double points = 0;
    for (const algorithm_list *l = s->algorithm_lists; l < s->algorithm_lists + s->list_count;
         l++) {
        double calls = 0;
        for (const machine *m = s->machines; m < s->machines + s->machine_count; m++)
            for (size_t i = 0; i < m->set_count && calls <= MAX_POINTS; i++)
                calls += (double)roots_of(c, l->collective, m->sets[i].size).count *
                         calls_of(s, l->collective, m->sets[i].size) *
                         (double)transports_of(c, m->backend);
        points += calls * (double)c->modes.count * (double)c->skew_count *
                  (double)shares_of(c, l->collective) *
                  (double)in_place_cases_of(c, l->collective) * (double)l->count;
    }
    return points;
}

static fo_status visit_sizes(traversal *w, fo_error *error)
{
    const config *const c = w->sweep->config;
    task *const t = &w->task;
    const fo_op *const op = t->reduction ? t->reduction->op : NULL;
    t->request.element_size = op ? fo_op_element_size(op) : 1;
    for (size_t i = 0; i < sizes_of(c, t->request.collective); i++) {
        if (!is_included(c, t->request.collective, t->request.set->size, t->reduction, i))
            continue;
        t->bytes = collective_has_data(t->request.collective) ? c->sizes.items[i] : 0;
        t->request.count = (size_t)(t->bytes / t->request.element_size);
        if (shares_check_pes(t->shares, t->request.set->size, NULL) == FO_OK)
            shares_apply(t->shares, &t->request);
        TRY(w->visitor->visit(w->visitor->context, t, error));
        t->first_point += t->algorithm_list->count;
    }
    return FO_OK;
}

static fo_status visit_shares_and_in_place(traversal *w, fo_error *error)
{
    static const shares EVEN = {0};
    const config *const c = w->sweep->config;
    task *const t = &w->task;
    const fo_collective collective = t->request.collective;
    for (size_t i = 0; i < shares_of(c, collective); i++)
        for (size_t j = 0; j < in_place_cases_of(c, collective); j++) {
            t->shares = collective_has_block_per_pe(collective) ? &c->shares[i] : &EVEN;
            t->in_place = collective_has_src(collective) && c->in_place.items[j];
            t->request.block_starts = NULL;
            TRY(visit_sizes(w, error));
        }
    return FO_OK;
}

static fo_status visit_skews(traversal *w, fo_error *error)
{
    const config *const c = w->sweep->config;
    for (const skew *s = c->skews; s < c->skews + c->skew_count; s++) {
        w->task.request.skew = s->text ? s : NULL;
        TRY(visit_shares_and_in_place(w, error));
    }
    return FO_OK;
}

static fo_status visit_reductions_and_modes(traversal *w, fo_error *error)
{
    const numbers *const modes = &w->sweep->config->modes;
    const fo_collective collective = w->task.request.collective;
    for (size_t i = 0; i < reductions_of(w->sweep, collective); i++)
        for (size_t j = 0; j < modes->count; j++) {
            w->task.reduction = collective_reduces(collective) ? &w->sweep->reductions[i] : NULL;
            w->task.mode = (timing_mode)modes->items[j];
            TRY(visit_skews(w, error));
        }
    return FO_OK;
}

static fo_status visit_collectives(traversal *w, const pe_set *set, fo_error *error)
{
    const sweep *const s = w->sweep;
    for (const algorithm_list *l = s->algorithm_lists; l < s->algorithm_lists + s->list_count;
         l++) {
        const root_axis roots = roots_of(s->config, l->collective, set->size);
        w->task.algorithm_list = l;
        for (size_t i = 0; i < roots.count; i++) {
            const uint64_t root =
                i < roots.every ? i : s->config->roots.items[roots.first_listed + i - roots.every];
            w->task.request = (request){.collective = l->collective, .set = set, .root = (int)root};
            TRY(visit_reductions_and_modes(w, error));
        }
    }
    return FO_OK;
}

static fo_status visit_set(traversal *w, const pe_set *set, fo_error *error)
{
    const config *const c = w->sweep->config;
    for (size_t i = 0; i < transports_of(c, w->task.backend); i++) {
        w->task.settings = &w->sweep->settings[c->transports.items[i]];
        TRY(visit_collectives(w, set, error));
    }
    return w->visitor->leave_set ? w->visitor->leave_set(w->visitor->context, error) : FO_OK;
}

fo_status points_visit(const sweep *s, const task_visitor *visitor, fo_error *error)
{
    traversal w = {.sweep = s, .visitor = visitor, .task.tuning = s->tuning};
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++)
        for (size_t i = 0; i < m->set_count; i++) {
            pe_set set = {0};
            w.task.backend = m->backend;
            w.task.costs = &m->costs;
            w.task.placement = machine_placement(m, i);
            fo_status status = machine_open_set(m, i, &set, error);
            if (status == FO_OK)
                status = visit_set(&w, &set, error);
            set_close(&set);
            TRY(status);
        }
    return FO_OK;
}

fo_status reduction_check(const reduction *r, uint64_t bytes, fo_error *error)
{
    const fo_op *op = r->op;
    if (!op)
        TRY(fo_op_find(r->operation, r->type, &op, error));
    return request_check_elements(op, r->type, bytes, error);
}

fo_status task_check(const task *t, fo_error *error)
{
    TRY(backend_check_pes(t->backend, t->request.set->size, error));
    TRY(request_check_root(t->request.root, t->request.set->size, error));
    TRY(shares_check_pes(t->shares, t->request.set->size, error));
    if (t->request.skew)
        TRY(skew_check_pes(t->request.skew, t->request.set->size, error));
    if (t->request.skew && t->mode != MODE_LATENCY)
        return FAIL(error, FO_UNSUPPORTED,
                    "skew delays a single call, so it needs the mode latency");
    if (t->in_place && !t->backend->runs_in_place)
        return FAIL(error, FO_UNSUPPORTED, "%s makes no calls in place", t->backend->name);
    if (t->in_place)
        TRY(request_check_in_place(&t->request, error));
    TRY(request_check_blocks(&t->request, t->bytes, error));
    return t->reduction ? reduction_check(t->reduction, t->bytes, error) : FO_OK;
}

const char *task_timing(const task *t)
{
    return backend_timing(t->backend, t->request.set, t->placement);
}

result_row point_row(const task *t, size_t index)
{
    const pe_set *const set = t->request.set;
    return (result_row){.backend = t->backend->name,
                        .topology = set->topology->name,
                        .collective = collective_name(t->request.collective),
                        .pes = (uint64_t)set->size,
                        .set = set->name,
                        .root = (uint64_t)t->request.root,
                        .type = t->reduction ? t->reduction->type : "",
                        .op = t->reduction ? t->reduction->operation : "",
                        .bytes = t->bytes,
                        .shares = t->shares->pes ? t->shares->text : "",
                        .in_place = t->in_place,
                        .skew = skew_text(t->request.skew),
                        .costs = t->costs->swept ? t->costs->swept : "",
                        .mode = mode_name(t->mode),
                        .transport =
                            t->backend->has_library ? transport_name(t->settings->transport) : "",
                        .algorithm = t->algorithm_list->items[index].label,
                        .label = algorithm_own_name(t->algorithm_list->items[index].algorithm)};
}

/* Uneven blocks are chosen for by their mean. */
static selection_key selection_key_of(const task *t)
{
    const pe_set *const set = t->request.set;
    const int per_node = t->backend->has_library ? t->settings->pes_per_node : 0;
    return (selection_key){
        .collective = t->request.collective,
        .pes = set->size,
        .bytes = t->shares->pes ? t->bytes * t->shares->starts[set->size] / (uint64_t)set->size
                                : t->bytes,
        .spans_hosts = t->placement ? t->placement->spans_hosts : per_node && set->size > per_node,
        .oversubscribed = strcmp(task_timing(t), "oversubscribed") == 0,
        .has_native = t->backend->has_library};
}

/* As in the drop-ins, the built-in choice replaces a table's choice that cannot serve the call. */
static fo_status record_auto(const task *t, case_algorithm *ca, fo_error *error)
{
    selection_key s = selection_key_of(t);
    if (s.spans_hosts)
        TRY(network_choose(t->request.set, &(network_summary){0}, s.collective, s.bytes, &s.network,
                           error));
    const algorithm *a = tuning_choose(t->tuning, &s);
    fo_status status = a ? algorithm_record(a, &t->request, &ca->schedule, error) : FO_OK;
    if (status == FO_UNSUPPORTED) {
        error_locate(error, "the built-in choice ran, and not the tuning table's");
        a = tuning_built_in(t->tuning, &s);
        status = a ? algorithm_record(a, &t->request, &ca->schedule, error) : FO_OK;
    }
    ca->is_native = !a;
    return status;
}

/* Sets the schedule of `ca`, or `is_native`. On FO_OK `error` holds a warning, or "". */
static fo_status record(const task *t, size_t index, case_algorithm *ca, fo_error *error)
{
    const algorithm_choice *const c = &t->algorithm_list->items[index];
    TRY(task_check(t, error));
    error->text[0] = '\0';
    ca->is_native = c->is_native;
    if (!c->is_native)
        TRY(c->algorithm ? algorithm_record(c->algorithm, &t->request, &ca->schedule, error)
                         : record_auto(t, ca, error));
    if (c->algorithm && ca->schedule.is_flat && t->request.set->size > 2)
        fo_fail(error, FO_OK, "the topology has no levels, so all PEs are in one group");
    return FO_OK;
}

fo_status point_prove(const task *t, size_t index, fo_recording *r, fo_error *error)
{
    case_algorithm ca = {0};
    const fo_status status = record(t, index, &ca, error);
    r->schedule = ca.schedule;
    r->op = t->reduction ? t->reduction->op : NULL;
    TRY(status);
    if (ca.is_native)
        return FAIL(error, FO_UNSUPPORTED, "the MPI library's own collective has no schedule");
    return fo_verify(r, NULL, error);
}

fo_status point_record(const task *t, size_t index, const benchmark_case *c, case_algorithm *ca,
                       fo_error *error)
{
    TRY(record(t, index, ca, error));
    if (!ca->is_native)
        TRY(schedule_verify(&ca->schedule, NULL, error));
    if (ca->is_native && !t->placement)
        return FAIL(error, FO_UNSUPPORTED,
                    "native is the MPI library's own collective, and %s has none",
                    t->backend->name);
    if (ca->is_native &&
        !(ca->schedule.resolved = text_format("native (%s)", t->placement->library)))
        return FAIL_MEMORY(error);
    TRY(t->backend->admit(c, ca, error));
    const topology *const modelled = t->request.set->topology;
    if (t->settings->is_calibrated && takes_calibrated_costs(t->backend, modelled))
        error_append(error, "%scalibrated: latency_us is %.3g, and injection_gbs is %.3g",
                     *error->text ? "; " : "", modelled->network.costs.latency_us,
                     modelled->network.costs.injection_gbs);
    return FO_OK;
}
