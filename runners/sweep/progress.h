/* A progress bar on stderr, shown only if that is a terminal. */
#ifndef RUNNERS_SWEEP_PROGRESS_H
#define RUNNERS_SWEEP_PROGRESS_H

#include "runners/sweep/points.h"

typedef struct progress {
    bool visible;
    size_t points;
    double done; /* in points; each launch is a part of one */
    int64_t started_ns, drawn_ns;
    int drawn_width;
} progress;

progress progress_start(size_t points, size_t done);

/* Adds `points` to the work done, and shows `t` as the current task. */
void progress_advance(progress *p, double points, const result_row *current);

/* Erases the bar. */
void progress_end(progress *p);

#endif
