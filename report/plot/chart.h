/* One chart: its panels, and which curves they show, in what order and style. */
#ifndef REPORT_PLOT_CHART_H
#define REPORT_PLOT_CHART_H

#include "report/caption.h"
#include "report/plot/figure_set.h"
#include "report/plot/options.h"
#include "report/plot/scale.h"

typedef enum quantity { QUANTITY_TIME, QUANTITY_BANDWIDTH, QUANTITY_SPEEDUP } quantity;

/* An algorithm on one of the overlaid machines: one entry of the legend. */
typedef struct trace {
    const curve *curves[PLOT_MAX_PANELS]; /* NULL where a panel lacks it */
    const curve *first;                   /* of those */
    size_t machine;                       /* its place in the chart's `machines` */
    size_t style;
    caption label;
    double rank;
} trace;

/* Set the members up to `quantity`, and zero the rest. The panels hold only ROW_OK rows. */
typedef struct chart {
    const plot_options *options;
    const families *families;
    const family *panels[PLOT_MAX_PANELS];
    size_t panel_count;
    quantity quantity;

    trace traces[PLOT_MAX_CURVES]; /* the user's own, then the highest at the right end first */
    size_t count, available;
    caption machines[PLOT_MAX_CURVES]; /* one "" unless machines are overlaid */
    size_t machine_count;
    double *xs; /* those of all panels, rising */
    size_t x_count;
    time_unit unit; /* never auto */
    extent values;  /* of the curves and the bounds */

    /* Whether to draw each machine's bound in each panel. If a time is below it, the costs do not
     * describe the machine, and it is left out. */
    bool has_bound[PLOT_MAX_PANELS][PLOT_MAX_CURVES];
    bool is_bound_beaten;
} chart;

/* Fills in the rest. An algorithm's style follows from its place in `algorithms`, which gains those
 * that it lacks. Free the chart whether or not this succeeds. */
fo_status chart_arrange(chart *c, strings *algorithms, fo_error *error);

void chart_free(chart *c);

/* A point as it is drawn: the median, and the ends of its interval. `y` is NAN if there is none. */
typedef struct chart_point {
    double x, y, low, high;
} chart_point;

/* A flat curve has a point at each x of the chart. The curve may be NULL. */
size_t chart_point_count(const chart *c, const curve *each);
chart_point chart_point_at(const chart *c, const curve *each, size_t index);

/* NAN if the machine has no bound there. */
double chart_bound_at(const chart *c, size_t panel, size_t machine, double x);

bool curve_has_intervals(const curve *each);

/* The writer whose `subject` is a chart. FO_BAD_INPUT if it does not fit the size asked for. */
script_writer chart_write;

#endif
