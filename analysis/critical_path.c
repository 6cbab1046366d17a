#include "analysis/critical_path.h"

#include "base/memory.h"
#include "topo/cost_model.h"

#include <stdlib.h>

const char *const TIME_PART_NAMES[] = {"overhead", "transfer", "latency", "queueing",
                                       "combine",  "copy",     "skew"};

static fo_status split_segment(const schedule *s, const path_segment *seg, timing *t,
                               fo_error *error)
{
    const pe_set *const set = s->request.set;
    const fo_costs *const costs = &set->topology->network.costs;
    const step *const st = &s->steps[seg->step];
    double *const parts_us = t->parts_us;
    const double overhead_us = MIN(t->steps[seg->step].overhead_us, seg->end_us - seg->begin_us);
    const double rest_us = seg->end_us - seg->begin_us - overhead_us;
    parts_us[PART_OVERHEAD] += overhead_us;
    if (seg->follows_message) {
        fo_link route;
        TRY(topology_route(set->topology, set->members[seg->pe], set->members[st->peer], &route,
                           error));
        const double bytes = (double)st->count * (double)s->request.element_size;
        const double unqueued_us =
            MIN(transfer_us(bytes, end_to_end_gbs(costs, route.bandwidth_gbs)),
                MAX(rest_us - route.latency_us, 0));
        parts_us[PART_TRANSFER] += unqueued_us;
        parts_us[PART_LATENCY] += route.latency_us;
        parts_us[PART_QUEUEING] += MAX(rest_us - unqueued_us - route.latency_us, 0);
    } else {
        static const time_part PARTS[STEP_KINDS] = {[STEP_PUT] = PART_TRANSFER,
                                                    [STEP_SIGNAL] = PART_OVERHEAD,
                                                    [STEP_WAIT] = PART_OVERHEAD,
                                                    [STEP_COPY] = PART_COPY,
                                                    [STEP_COMBINE] = PART_COMBINE};
        parts_us[PARTS[st->kind]] += rest_us;
    }
    return FO_OK;
}

/* Segments that take no time are left out. Returns false without memory. */
static bool add_segment(timing *t, path_segment seg)
{
    if (seg.end_us <= seg.begin_us)
        return true;
    if (!RESERVE(t->path, t->capacity, t->length + 1))
        return false;
    t->path[t->length++] = seg;
    return true;
}

static int last_to_finish(const schedule *s, const timing *t)
{
    int pe = schedule_pes(s) - 1;
    while (pe && timing_begin_us(t, s, pe, s->start[pe + 1]) < t->time_us)
        pe--;
    return pe;
}

/* Walks back from the end along a PE's list, and moves to the sender wherever a wait blocked. */
static bool trace_back(const schedule *s, const traffic *sent, timing *t)
{
    int pe = last_to_finish(s, t);
    for (uint32_t index = s->start[pe + 1]; index-- > s->start[pe];) {
        path_segment seg = {pe, index, false, timing_begin_us(t, s, pe, index),
                            t->steps[index].end_us};
        const message *const m =
            s->steps[index].kind == STEP_WAIT ? &sent->messages[sent->message_of[index]] : NULL;
        if (m && t->steps[m->step].landed_us > seg.begin_us) {
            seg.begin_us = t->steps[m->step].landed_us;
            if (!add_segment(t, seg))
                return false;
            pe = m->from;
            index = m->step;
            seg = (path_segment){pe, index, true, timing_begin_us(t, s, pe, index), seg.begin_us};
        }
        if (!add_segment(t, seg))
            return false;
    }
    t->parts_us[PART_SKEW] = skew_delay_us(s->request.skew, pe);
    return true;
}

fo_status timing_find(const schedule *s, const fo_op *op, const traffic *sent, timing *t,
                      fo_error *error)
{
    *t = (timing){.steps = allocate(schedule_length(s), sizeof *t->steps)};
    if (!t->steps)
        return FAIL_MEMORY(error);
    TRY(sim_trace(s, op, t->steps, &t->time_us, error));
    if (!trace_back(s, sent, t))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < t->length / 2; i++) {
        const path_segment later = t->path[i];
        t->path[i] = t->path[t->length - 1 - i];
        t->path[t->length - 1 - i] = later;
    }
    for (size_t i = 0; i < t->length; i++)
        TRY(split_segment(s, &t->path[i], t, error));
    return FO_OK;
}

void timing_free(timing *t)
{
    free(t->steps);
    free(t->path);
    *t = (timing){0};
}
