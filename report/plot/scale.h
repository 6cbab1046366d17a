/* The ranges and ticks of a chart's two axes. A log axis has no 0, so if a value is 0 it gets a
 * labelled place one step before the rest. The script's x() and y() put values in their places. */
#ifndef REPORT_PLOT_SCALE_H
#define REPORT_PLOT_SCALE_H

#include "analysis/axis.h"
#include "base/number.h"

#include <stdio.h>

enum { MAX_TICKS = 128 };

typedef struct tick {
    double value;
    size_text label; /* "" for a minor tick */
} tick;

typedef struct axis_scale {
    bool logarithmic;
    double low, high; /* the ends of the axis */
    double zero;      /* where 0 stands on a log axis that has it; otherwise 0 */
    tick ticks[MAX_TICKS];
    size_t tick_count;
} axis_scale;

/* The values that must be in view. It starts zeroed. */
typedef struct extent {
    double min, max; /* of those above 0 */
    bool has_zero;
} extent;

/* NAN is ignored. */
void extent_add(extent *e, double value);

/* `xs` rise, and there is at least one. `ems` is the axis's length, in units of the font size. */
void scale_set_x(axis_scale *s, axis a, const double *xs, size_t count, double ems);

/* A linear axis starts at 0, unless it is one of `ratios`. It gets no ticks yet. */
void scale_set_y(axis_scale *s, extent e, bool log_x, bool ratios);
void scale_tick_y(axis_scale *s, double ems);

/* Where the value stands, from 0 at the low end to 1 at the high end. */
double scale_place(const axis_scale *s, double value);

/* Moves the ends to these places, which may be below 0 and above 1. */
void scale_extend(axis_scale *s, double low_place, double high_place);

/* `name` is 'x' or 'y'. The first writes the range and the ticks. */
void scale_write(FILE *script, char name, const axis_scale *s, bool with_labels);
void scale_write_ticks(FILE *script, char name, const axis_scale *s, bool with_labels);

/* Sets and writes the x axis of a picture for the screen. */
void scale_write_x(FILE *script, axis a, const double *xs, size_t count);

#endif
