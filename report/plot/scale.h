/* The ranges and ticks of a chart's two axes. A log axis has no 0, so if a value is 0 it gets a
 * labelled place one step before the rest. The script's x() and y() put values in their places. */
#ifndef REPORT_PLOT_SCALE_H
#define REPORT_PLOT_SCALE_H

#include "analysis/axis.h"

#include <stdio.h>

/* `xs` rise, and there is at least one. Returns whether the axis is logarithmic. */
bool scale_write_x(FILE *script, axis a, const double *xs, size_t count);

/* The values that must be in view. It starts zeroed. */
typedef struct extent {
    double min, max; /* of those above 0 */
    bool has_zero;
} extent;

/* NAN is ignored. */
void extent_add(extent *e, double value);

void scale_write_y(FILE *script, extent e, bool log_x);

#endif
