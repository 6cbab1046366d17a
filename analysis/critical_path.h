/* One simulated call, and its critical path: the steps and messages that its time is made of. */
#ifndef ANALYSIS_CRITICAL_PATH_H
#define ANALYSIS_CRITICAL_PATH_H

#include "analysis/traffic.h"
#include "backends/sim/sim.h"
#include "core/skew.h"

typedef enum time_part {
    PART_OVERHEAD, /* overhead_us, step_us and wait_us */
    PART_TRANSFER,
    PART_LATENCY,
    PART_QUEUEING, /* behind other messages, at links and ports */
    PART_COMBINE,
    PART_COPY,
    PART_SKEW, /* the late start of the path's first PE */
    PART_COUNT
} time_part;

extern const char *const TIME_PART_NAMES[PART_COUNT];

/* A step on the path. With `follows_message`, the segment ends when the step's message lands. */
typedef struct path_segment {
    int pe;
    uint32_t step;
    bool follows_message;
    double begin_us, end_us;
} path_segment;

typedef struct timing {
    double time_us;
    step_times *steps;
    path_segment *path; /* from its first PE's start to time_us, without gaps */
    size_t length, capacity;
    double parts_us[PART_COUNT]; /* they add up to time_us */
} timing;

/* The schedule must be valid. Free `t` whether or not this succeeds. */
fo_status timing_find(const schedule *s, const fo_op *op, const traffic *sent, timing *t,
                      fo_error *error);

/* Accepts a zeroed timing. */
void timing_free(timing *t);

/* A very small share of the time is rounding error, and is given as 0. */
static inline double timing_part_us(const timing *t, time_part part)
{
    return t->parts_us[part] < 1e-9 * t->time_us ? 0 : t->parts_us[part];
}

static inline double timing_begin_us(const timing *t, const schedule *s, int pe, uint32_t index)
{
    return index == s->start[pe] ? skew_delay_us(s->request.skew, pe) : t->steps[index - 1].end_us;
}

#endif
