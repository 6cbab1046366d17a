#include "synth/starts.h"

#include "backends/sim/memory_limit.h"
#include "backends/sim/sim.h"
#include "core/verify.h"

#include <stdlib.h>
#include <string.h>

/* Time falls and then rises as segments shrink, so a sweep stops at this multiple of its best. */
static const double SWEEP_CUTOFF = 1.3;

void start_free(start *s)
{
    schedule_free(&s->schedule);
    forest_free(&s->parts.trees);
}

fo_status search_fits(const search_options *o, const schedule *s, fo_error *error)
{
    const fo_status status = memory_limit_check(s, o->op, 1, error);
    return status == FO_UNSUPPORTED ? memory_limit_check_buffers(s, error) : status;
}

fo_status start_try(const search_options *o, start *best, int segment, double *time_us,
                    fo_error *error)
{
    start tried_start = {best->algorithm, .parts.segment = segment, .time_us = INFINITY};
    start *const s = &tried_start;
    fo_status status =
        algorithm_record_parts(s->algorithm, o->request, &s->parts, &s->schedule, error);
    if (status == FO_OK && segment == SEGMENT_AS_GIVEN)
        status = schedule_verify(&s->schedule, NULL, error);
    if (status == FO_OK)
        status = sim_run(&s->schedule, o->op, 1, &s->time_us, error);
    *time_us = s->time_us;
    if (segment == SEGMENT_AS_GIVEN && status == FO_OK)
        best->parts.segment = s->parts.segment;
    if (status == FO_OK && s->time_us < best->time_us &&
        (status = search_fits(o, &s->schedule, error)) == FO_OK) {
        start_free(best);
        *best = *s;
    } else {
        start_free(s);
    }
    return status;
}

static void sweep_segments(const budget *b, start *s)
{
    const request *const r = b->options->request;
    const double bytes = (double)r->count * (double)r->element_size;
    double time_us, min_us;
    fo_error unused;
    start_try(b->options, s, 0, &min_us, &unused);
    for (int segment = MAX_SEGMENT; segment >= 8 && time_spent(b) < 1;
         segment = next_segment(segment)) {
        if (segment >= bytes)
            continue;
        start_try(b->options, s, segment, &time_us, &unused);
        min_us = fmin(min_us, time_us);
        if (!(time_us <= SWEEP_CUTOFF * min_us))
            return;
    }
}

static int by_time(const void *a, const void *b)
{
    const start *const x = a, *const y = b;
    if (x->time_us != y->time_us)
        return x->time_us < y->time_us ? -1 : 1;
    return isinf(x->time_us) ? 0 : strcmp(x->schedule.resolved, y->schedule.resolved);
}

fo_status starts_find(const budget *b, start *starts, fo_error *error)
{
    const search_options *const o = b->options;
    bool has_one = false;
    for (size_t i = 0; i < o->start_count; i++) {
        starts[i] = (start){o->starts[i], .parts.segment = SEGMENT_AS_GIVEN, .time_us = INFINITY};
        if (has_one && time_spent(b) >= 1)
            continue;
        double time_us;
        const fo_status status = start_try(o, &starts[i], SEGMENT_AS_GIVEN, &time_us, error);
        if (status == FO_WRONG || status == FO_FAILED)
            return status;
        has_one |= status == FO_OK;
    }
    qsort(starts, o->start_count, sizeof *starts, by_time);
    for (size_t i = 0; i < o->start_count && time_spent(b) < 1; i++)
        if (starts[i].parts.segment != SEGMENT_AS_GIVEN)
            sweep_segments(b, &starts[i]);
    qsort(starts, o->start_count, sizeof *starts, by_time);
    if (isfinite(starts[0].time_us))
        return FO_OK;
    error_locate(error, "no starting algorithm serves this point; the last");
    return FO_UNSUPPORTED;
}
