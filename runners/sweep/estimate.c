/* Time and memory follow from the number of steps, which is estimated for a sample of the points.
 * The rates are rounded from runs on a virtual machine, and give only the order of magnitude. */
#include "runners/sweep/estimate.h"

#include "base/memory.h"
#include "base/random.h"
#include "runners/sweep/jobs.h"

#include <math.h>
#include <unistd.h>

static const double WARNED_SECONDS = 60, WARNED_BYTES = 1 << 30;

/* The cost of recording, verifying, and simulating or lowering one step. */
static const double STEP_SECONDS = 7e-7, STEP_BYTES = 65;

/* The costs on backends that time calls: the minimum for a point in one launch; a step that waits
 * for a core; and filling, moving and checking one byte on one PE. */
static const double LAUNCH_SECONDS = 0.025, OVERSUBSCRIBED_STEP_SECONDS = 2e-6, BYTE_SECONDS = 1e-9;

enum {
    WARM_UP_CALLS = 2,
    MIN_TIMED_CALLS = 5,
    MAX_SAMPLED_POINTS = 1024,
    MAX_SAMPLED_PES = 1 << 22
};

typedef struct estimate {
    const config *config;
    const store *store;
    double share; /* of the points, in the sample */
    uint64_t random;
    size_t points, sampled;
    double sampled_seconds, peak_bytes;
    double parallel_seconds; /* the part of sampled_seconds that the jobs share */
    double worst_seconds;
    char worst[256]; /* the slowest point of the sample */
} estimate;

static double timing_seconds(const config *c, const task *t, double steps)
{
    if (t->backend->deterministic)
        return 0;
    const double pes = t->request.set->size;
    const double cores = t->settings->pes_per_node ? pes : (double)sysconf(_SC_NPROCESSORS_ONLN);
    const size_t blocks = collective_blocks(t->request.collective, t->request.set->size);
    const double call = (double)t->bytes * (double)blocks * BYTE_SECONDS * fmax(1, pes / cores) +
                        (pes > cores ? steps * OVERSUBSCRIBED_STEP_SECONDS / cores : 0);
    const double calls = WARM_UP_CALLS + (c->iterations ? c->iterations : MIN_TIMED_CALLS);
    return c->launches * fmax(c->iterations ? 0 : LAUNCH_SECONDS, calls * calls_in(t->mode) * call);
}

static void add_point(estimate *e, const task *t, const algorithm_choice *c)
{
    const double steps = algorithm_estimate_steps(c->algorithm, &t->request);
    const double seconds =
        steps > 0 ? steps * STEP_SECONDS + timing_seconds(e->config, t, steps) : 0;
    const double buffers = (double)t->backend->memory_needed(&t->request, t->mode);
    e->sampled++;
    e->sampled_seconds += seconds;
    e->parallel_seconds += t->backend->deterministic ? seconds : 0;
    e->peak_bytes = fmax(e->peak_bytes, steps * STEP_BYTES + buffers);
    if (seconds > e->worst_seconds) {
        e->worst_seconds = seconds;
        snprintf(e->worst, sizeof e->worst, "%s on %d PEs", c->label, t->request.set->size);
    }
}

static fo_status add_task(void *context, const task *t, fo_error *error)
{
    (void)error;
    estimate *const e = context;
    if (task_check(t, NULL) != FO_OK)
        return FO_OK;
    for (size_t i = 0; i < t->algorithm_list->count; i++) {
        if (store_has_finished(e->store, t->first_point + i))
            continue;
        if (!e->points++ || ldexp((double)random_next(&e->random), -64) <= e->share)
            add_point(e, t, &t->algorithm_list->items[i]);
    }
    return FO_OK;
}

/* The share of points to sample. An estimate builds a tree, so its cost grows with the PEs. */
static double sampled_share(const sweep *s, const store *st)
{
    double points = MAX_SAMPLED_POINTS;
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++)
        points = fmin(points, (double)MAX_SAMPLED_PES / m->sets[m->largest].size);
    return points / (double)MAX(s->point_count - store_finished_count(st), 1);
}

fo_status estimate_warn(const sweep *s, const store *st, size_t *jobs, fo_error *error)
{
    estimate e = {.config = s->config, .store = st, .share = sampled_share(s, st), .random = 1};
    TRY(points_visit(s, &(task_visitor){.visit = add_task, .context = &e}, error));
    if (!*jobs) /* half of the memory is the margin for the estimate's error */
        *jobs = (size_t)fmax(1, fmin((double)jobs_count_cpus(),
                                     (double)memory_available() / 2 / fmax(e.peak_bytes, 1)));
    const double seconds = (e.sampled_seconds - e.parallel_seconds * (1 - 1 / (double)*jobs)) *
                           (double)e.points / (double)MAX(e.sampled, 1);
    const bool takes_hours = seconds >= 2 * 3600;
    if (seconds >= WARNED_SECONDS || e.peak_bytes >= WARNED_BYTES)
        warn_user("this sweep may take roughly %.0f %s and %.1f GiB of memory; among its slowest "
                  "points is %s. Ctrl-C stops it, and --resume finishes it",
                  ceil(seconds / (takes_hours ? 3600 : 60)), takes_hours ? "h" : "min",
                  fmax(0.1, ldexp(e.peak_bytes, -30)), e.worst);
    return FO_OK;
}
