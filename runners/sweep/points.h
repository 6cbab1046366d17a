/* The points of a sweep, in a fixed order. A point is a task and one algorithm. */
#ifndef RUNNERS_SWEEP_POINTS_H
#define RUNNERS_SWEEP_POINTS_H

#include "analysis/results.h"
#include "api/request.h"
#include "runners/sweep/sweep.h"

/* One call that every algorithm of a list runs. Its set is valid until `leave_set` returns. */
typedef struct task {
    const backend *backend;
    const backend_settings *settings;
    const placement *placement; /* NULL unless a launcher has placed the set */
    const cost_case *costs;
    const tuning *tuning;
    request request;
    const reduction *reduction; /* NULL unless the collective reduces */
    uint64_t bytes;
    const shares *shares; /* `request` has them only if they fit its set */
    bool in_place;
    timing_mode mode;
    const algorithm_list *algorithm_list;
    size_t first_point; /* the index in the sweep of its first algorithm's point */
} task;

typedef struct task_visitor {
    fo_status (*visit)(void *context, const task *t, fo_error *error);
    fo_status (*leave_set)(void *context, fo_error *error); /* optional */
    void *context;
} task_visitor;

/* Visits every task. A status other than FO_OK ends the traversal, and is returned. */
fo_status points_visit(const sweep *s, const task_visitor *visitor, fo_error *error);

/* Counts the points without visiting them. A double cannot overflow here. It may stop counting past
 * MAX_POINTS. */
double points_count(const sweep *s);

/* Fails, with the reason, for a combination of values that no algorithm can serve. */
fo_status task_check(const task *t, fo_error *error);

/* One of the checks that task_check makes. */
fo_status reduction_check(const reduction *r, uint64_t bytes, fo_error *error);

const char *task_timing(const task *t);

/* A row with only the columns that name the point of the task's `index`-th algorithm. */
result_row point_row(const task *t, size_t index);

/* Records the schedule of the task's `index`-th algorithm, and verifies it. `r` starts zeroed;
 * clear it whether or not this succeeds. `native` has none, and is FO_UNSUPPORTED. */
fo_status point_prove(const task *t, size_t index, fo_recording *r, fo_error *error);

/* Every schedule passes through this before it runs: it is recorded into `ca`, verified, and
 * admitted to `c` by the backend. On FO_OK `error` holds a warning, or "". */
fo_status point_record(const task *t, size_t index, const benchmark_case *c, case_algorithm *ca,
                       fo_error *error);

#endif
