/* The mpi backend. The runner never links MPI: a launcher starts the program in worker/. */
#include "backends/all.h"
#include "backends/harness/harness.h"
#include "backends/mpi/by_name.h"
#include "backends/mpi/launch.h"
#include "base/memory.h"

#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* After this many failed starts in a row the sweep stops, rather than fail one point after another.
 */
enum { MAX_FAILED_STARTS = 2 };

typedef struct launch_state {
    const launch *launch;
    job job; /* the algorithms that are still to be reported */
    int failed_starts;
} launch_state;

static uint64_t memory_needed(const request *r, timing_mode mode)
{
    return workload_bytes(r, mode, false);
}

static fo_status admit(const benchmark_case *c, const case_algorithm *a, fo_error *error)
{
    const request *const r = &c->request;
    /* The v-forms also take each block's displacement as an int. */
    const size_t largest =
        r->block_starts ? MAX(request_largest_extent(r, FO_SRC), request_largest_extent(r, FO_DST))
                        : r->count;
    if (a->is_native && largest > INT_MAX)
        return FAIL(error, FO_UNSUPPORTED, "MPI's own call takes at most %d elements", INT_MAX);
    return FO_OK;
}

/* Reports the algorithm and removes it from the job. The others keep their order. */
static fo_status report(launch_state *s, size_t index, const outcome *o, fo_error *error)
{
    job_item *const all = s->job.items;
    case_algorithm *const a = all[index].case_algorithm;
    memmove(all + 1, all, index * sizeof *all);
    s->job.items++;
    s->job.count--;
    return s->launch->report(s->launch->listener, a, o, error);
}

/* Reports the next algorithm's outcome. If none arrives, `fault` says why. */
static fo_status read_outcome(launch_state *s, mpi_launch *m, fo_error *fault, fo_error *error)
{
    outcome_head head;
    char note[sizeof fault->text] = "";
    if (mpi_launch_read(m, &head, sizeof head, fault) != FO_OK)
        return FO_OK;
    if (head.sample_count > harness_max_samples(s->job.iterations) ||
        head.note_bytes >= sizeof note)
        return FAIL(error, FO_FAILED, "%s is damaged", m->answers_path);
    const size_t count = (size_t)head.sample_count;
    double *const samples_us = allocate(count, sizeof *samples_us);
    fo_status status = samples_us ? FO_OK : FAIL_MEMORY(error);
    if (samples_us && mpi_launch_read(m, samples_us, count * sizeof *samples_us, fault) == FO_OK &&
        mpi_launch_read(m, note, head.note_bytes, fault) == FO_OK)
        status = report(
            s, 0, &(outcome){(fo_status)head.status, note, samples_us, count, (size_t)head.voided},
            error);
    free(samples_us);
    return status;
}

/* The schedules, the rows' `timing` and run.json all assume the first launch's placement. */
static fo_status check_placement(const mpi_launch *m, fo_error *error)
{
    const placement *const p = m->job->placement;
    bool is_same = p->is_oversubscribed == (m->handshake.is_oversubscribed != 0);
    for (int rank = 0; rank < p->ranks; rank++)
        is_same &= p->locations[rank].host == m->locations[rank].host;
    return is_same ? FO_OK
                   : FAIL(error, FO_FAILED,
                          "the launcher no longer places the ranks as it did at first");
}

/* Reports at least one algorithm, unless it is interrupted. A crash or hang fails the algorithm
 * that was running, and the others are left for another launch. */
static fo_status follow_launch(launch_state *s, mpi_launch *m, fo_error *error)
{
    const size_t total = s->job.count;
    fo_error fault = {FO_OK, ""};
    TRY(mpi_launch_open(m, error));
    const fo_status started = mpi_launch_handshake(m, &fault);
    s->failed_starts = started == FO_OK ? 0 : s->failed_starts + 1;
    if (started == FO_OK)
        TRY(check_placement(m, error));
    while (fault.status == FO_OK && s->job.count && !launch_is_interrupted(s->launch))
        TRY(read_outcome(s, m, &fault, error));
    /* The ranks may have died of a signal that has yet to reach the runner. */
    if (fault.status == FO_FAILED && !launch_is_interrupted(s->launch))
        poll(NULL, 0, SIGNAL_SPREAD_MS);
    if (launch_is_interrupted(s->launch))
        return FO_OK;
    if (fault.status == FO_OK) {
        mpi_launch_finish(m);
        return FO_OK;
    }
    TRY(mpi_launch_check_disk(m, error));
    if (fault.status != FO_FAILED || s->failed_starts == MAX_FAILED_STARTS)
        return FAIL(error, fault.status, "%s", fault.text);
    const size_t current = m->heartbeat.algorithm - (total - s->job.count);
    return report(s, current < s->job.count ? current : 0,
                  &(outcome){.status = FO_FAILED, .note = fault.text}, error);
}

static fo_status launch_mpi(const launch *l, fo_error *error)
{
    size_t algorithms = 0;
    for (size_t i = 0; i < l->case_count; i++)
        algorithms += l->cases[i].algorithm_count;
    job_item *const all = allocate(algorithms, sizeof *all);
    if (!all)
        return FAIL_MEMORY(error);
    launch_state s = {
        l, .job = {l->cases->request.set, l->placement, l->number, l->iterations, all, 0, false}};
    for (const benchmark_case *c = l->cases; c < l->cases + l->case_count; c++)
        for (case_algorithm *a = c->algorithms; a < c->algorithms + c->algorithm_count; a++)
            if (!a->withdrawn)
                all[s.job.count++] = (job_item){c, a};
    fo_status status = FO_OK;
    while (status == FO_OK && s.job.count && !launch_is_interrupted(l)) {
        mpi_launch m = {.settings = l->cases->settings,
                        .job = &s.job,
                        .timeout_s = l->timeout_s,
                        .interrupted = l->interrupted};
        status = follow_launch(&s, &m, error);
        mpi_launch_close(&m);
    }
    free(all);
    return status;
}

static json_t *describe(const mpi_launch *m)
{
    json_t *const pes = json_array(), *const words = json_array();
    for (int pe = 0; pe < m->job->set->size; pe++) {
        const int rank = placement_rank(m->job->placement, m->job->set, pe);
        json_array_append_new(pes, json_pack("{s:i, s:s, s:i, s:I}", "rank", rank, "node",
                                             m->rank_infos[pe].node, "core", m->locations[rank].cpu,
                                             "clock_offset_ns",
                                             (json_int_t)m->rank_infos[pe].offset_ns));
        const uint16_t *const d = m->locations[rank].domains;
        _Static_assert(MAX_DOMAINS == 4, "all are listed");
        if (d[0])
            json_object_set_new(json_array_get(pes, (size_t)pe), "domains",
                                json_pack("[iiii]", d[0], d[1], d[2], d[3]));
    }
    for (size_t i = 0; i + 1 < m->command.count; i++)
        json_array_append_new(words, json_string(m->command.items[i]));
    return json_pack("{s:s, s:o, s:s, s:f, s:I, s:o}", "library", m->handshake.library, "command",
                     words, "timer", "CLOCK_MONOTONIC", "timer_cost_ns", m->handshake.timer_cost_ns,
                     "clock_uncertainty_ns", (json_int_t)m->handshake.uncertainty_ns, "placement",
                     pes);
}

static fo_status take_placement(mpi_launch *m, placement *p, fo_error *error)
{
    const pe_set *const set = m->job->set;
    TRY(mpi_launch_open(m, error));
    TRY(mpi_launch_handshake(m, error));
    mpi_launch_finish(m);
    /* The launcher's output becomes a warning only here, since later launches would repeat it. */
    mpi_launch_warnings(m, &p->warnings);
    TRY(place_by_name(set, m->rank_infos, p, error));
    p->described = describe(m);
    p->library = json_string_value(json_object_get(p->described, "library"));
    p->locations = m->locations;
    m->locations = NULL;
    p->is_oversubscribed = m->handshake.is_oversubscribed;
    for (int pe = 1; pe < set->size; pe++)
        p->spans_hosts |= p->locations[placement_rank(p, set, pe)].host !=
                          p->locations[placement_rank(p, set, 0)].host;
    return p->described ? FO_OK : FAIL_MEMORY(error);
}

/* A first, short launch finds where the launcher puts the ranks. */
static fo_status place(const backend_settings *settings, const pe_set *set, double timeout_s,
                       placement *p, fo_error *error)
{
    mpi_launch m = {
        .settings = settings, .job = &(job){.set = set, .placement = p}, .timeout_s = timeout_s};
    const fo_status status = take_placement(&m, p, error);
    mpi_launch_close(&m);
    return status;
}

const backend mpi_backend = {
    .name = "mpi",
    .summary = "one MPI rank per PE, wherever the launcher puts them, with real, checked data",
    .topology = "cluster",
    .grows = true,
    .has_library = true,
    .runs_in_place = true,
    .batch_size = MAX_BATCHED_CASES,
    /* One rank's need. The others may be on any host, so the workers check their own memory. */
    .memory_needed = memory_needed,
    .admit = admit,
    .launch = launch_mpi,
    .place = place,
};
