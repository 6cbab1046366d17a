#include "compat/shmem/active_sets.h"

#include "base/clock.h"
#include "base/memory.h"
#include "compat/common/report.h"
#include "compat/shmem/autotuners.h"
#include "compat/shmem/finalize_check.h"
#include "compat/shmem/profiler.h"
#include "compat/shmem/routine.h"
#include "compat/shmem/runtime.h"
#include "topo/ranks.h"
#include "tuning/results.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KEPT_SETS = 32 };

typedef struct kept_set {
    active_set given; /* its size is 0 while this is free */
    pe_set set;
    planner planner;
    autotuner *autotuner; /* not owned; NULL until an adaptive call has looked it up */
} kept_set;

typedef struct shared_report {
    size_t line_count, tuning_result_count;
    call_count lines[MAX_CALL_COUNTS];
    tuning_result tuning_results[MAX_TUNING_RESULTS];
} shared_report;

const dropin_library SHMEM_DROPIN = {false, "PEs", {"broadcasts", NULL, "reductions", "barriers"}};

static topology machine;
static endpoint own_end;
static shared_report *reports; /* by PE */
static kept_set kept[MAX_KEPT_SETS];
static size_t evictions;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

size_t active_sets_bytes(int pes)
{
    return shared_memory_bytes(pes) + (size_t)pes * sizeof(shared_report) + profiler_bytes(pes);
}

static fo_status try_forced_algorithms(fo_error *error)
{
    pe_set all = {0};
    fo_status status = set_open_first(machine.network.pes, &machine, &all, error);
    if (status == FO_OK)
        status = settings_try(&runtime.settings, &all, runtime.pe, error);
    set_close(&all);
    return status;
}

fo_status active_sets_start(void *workspace, int pes, fo_error *error)
{
    rank_location *const locations = allocate((size_t)pes, sizeof *locations);
    if (!locations)
        return FAIL_MEMORY(error);
    for (int pe = 0; pe < pes; pe++)
        locations[pe] = (rank_location){.cpu = runtime.job->pes[pe].cpu, .outer_pe = pe};
    outer_topology *const outer = &runtime.settings.outer;
    /* A topology with host names says nothing of the inside of the one host. */
    outer->describes_host = outer->is_by_rank;
    const fo_status status =
        ranks_open_in(outer, locations, pes, &(topology_options){0}, &machine, error);
    free(locations);
    TRY(status);
    reports = (void *)((char *)workspace + shared_memory_bytes(pes));
    profiler_start(reports + pes);
    TRY(try_forced_algorithms(error));
    if (runtime.pe == 0)
        TRY(settings_prepare_outputs(&runtime.settings, error));
    return endpoint_open(&own_end,
                         &(endpoint_options){workspace, pes, .pe = runtime.pe, .pes = pes,
                                             .oversubscribed = runtime.job->is_oversubscribed,
                                             .transport = finalize_check_transport(&own_end),
                                             .ptracer = runtime.job->launcher_pid},
                         error);
}

static void evict(kept_set *k)
{
    planner_free(&k->planner);
    set_close(&k->set);
    k->given.size = 0;
    k->autotuner = NULL;
}

static void finish_report(void)
{
    report_note_refusals(&own_end, runtime.pes);
    shared_report *const own = &reports[runtime.pe];
    const call_count *const lines = call_counts_all(&own->line_count);
    const tuning_result *const tuning_results = tuning_results_all(&own->tuning_result_count);
    memcpy(own->lines, lines, own->line_count * sizeof *lines);
    memcpy(own->tuning_results, tuning_results, own->tuning_result_count * sizeof *tuning_results);
    runtime_barrier();
    for (int pe = 1; runtime.pe == 0 && pe < runtime.pes; pe++) {
        call_counts_merge(reports[pe].lines, reports[pe].line_count);
        tuning_results_add(reports[pe].tuning_results, reports[pe].tuning_result_count);
    }
    if (runtime.pe == 0) {
        report_topology(&runtime.settings, &machine);
        report_finish(&runtime.settings, runtime.pes);
    }
}

void active_sets_end(void)
{
    profiler_end();
    autotuners_end();
    if (report_is_wanted(&runtime.settings))
        finish_report();
    for (size_t i = 0; i < MAX_KEPT_SETS; i++)
        evict(&kept[i]);
    endpoint_close(&own_end);
    topology_close(&machine);
}

int active_set_position(active_set set)
{
    runtime_require(set.routine);
    const int last_pe = runtime.pes - 1, offset = runtime.pe - set.start;
    if (set.start < 0 || set.start > last_pe)
        runtime_fail(set.routine, "PE_start is %d, but the PEs are 0 to %d", set.start, last_pe);
    if (set.log_stride < 0 || set.log_stride > 30)
        runtime_fail(set.routine, "logPE_stride is %d, but it must be from 0 to 30",
                     set.log_stride);
    if (set.size < 1 || set.size - 1 > (last_pe - set.start) >> set.log_stride)
        runtime_fail(
            set.routine,
            "PE_size is %d, but from PE_start %d with logPE_stride %d it must be from 1 to %d",
            set.size, set.start, set.log_stride, ((last_pe - set.start) >> set.log_stride) + 1);
    const int position = offset < 0 ? -1 : offset >> set.log_stride;
    if (position < 0 || position >= set.size || active_set_member(set, position) != runtime.pe)
        runtime_fail(
            set.routine,
            "this PE is not in the active set of PE_start %d, logPE_stride %d and PE_size %d",
            set.start, set.log_stride, set.size);
    return position;
}

static fo_status keep(active_set set, kept_set **found, fo_error *error)
{
    for (kept_set *k = kept; k < kept + MAX_KEPT_SETS; k++) {
        *found = k;
        if (k->given.size == set.size && k->given.start == set.start &&
            k->given.log_stride == set.log_stride)
            return FO_OK;
    }
    kept_set *const k = &kept[evictions++ % MAX_KEPT_SETS];
    char spec[48];
    evict(k);
    snprintf(spec, sizeof spec, "%d:%d:%d", set.start, set.size > 1 ? 1 << set.log_stride : 1,
             set.size);
    TRY(set_open(spec, &machine, &k->set, error));
    k->given = set;
    k->planner = (planner){.policy = &runtime.settings.policy,
                           .set = &k->set,
                           .pe = active_set_position(set),
                           .oversubscribed = runtime.job->is_oversubscribed,
                           .adaptive = set.size > 1 ? runtime.settings.policy.adaptive : 0};
    *found = k;
    return FO_OK;
}

static fo_status run_plan(plan *p, const void *src, void *dst, fo_error *error)
{
    if (p->count)
        call_count_add(p->count, 1);
    return plan_run(p, &own_end, src, dst, NULL, error);
}

static fo_status run_adaptive(active_set set, kept_set *k, plan *p, const void *src, void *dst,
                              fo_error *error)
{
    if (!k->autotuner)
        TRY(autotuners_find(set, &k->planner, &own_end, &k->autotuner, error));
    if (!k->autotuner) {
        const plan_key key = p->key;
        planner_free(&k->planner);
        k->planner.adaptive = 0;
        TRY(planner_find(&k->planner, &key, &p, error));
        return run_plan(p, src, dst, error);
    }
    TRY(autotuner_find(k->autotuner, &k->planner, &p, error));
    TRY(run_plan(p, src, dst, error));
    if (k->autotuner->timed)
        autotuner_finish(k->autotuner);
    return FO_OK;
}

static fo_status run(active_set set, const plan_key *key, const void *src, void *dst,
                     fo_error *error)
{
    kept_set *k;
    plan *p;
    finalize_check_routine = set.routine;
    TRY(keep(set, &k, error));
    TRY(planner_find(&k->planner, key, &p, error));
    return plan_take_call(p) ? run_plan(p, src, dst, error)
                             : run_adaptive(set, k, p, src, dst, error);
}

void active_set_run(active_set set, const plan_key *key, const void *src, void *dst)
{
    const bool locks = runtime.thread_level == SHMEM_THREAD_MULTIPLE;
    fo_error error;
    if (runtime.has_ended)
        return;
    if (locks)
        pthread_mutex_lock(&lock);
    const int64_t entry_ns = runtime.settings.profile_path ? clock_ns() : 0;
    if (run(set, key, src, dst, &error) != FO_OK)
        runtime_fail(set.routine, "%s", error.text);
    if (entry_ns)
        profiler_add(set, key, entry_ns);
    if (locks)
        pthread_mutex_unlock(&lock);
}
