/* Which of many algorithms a chart shows. docs/reference/results.md gives the order of choice. */
#ifndef REPORT_PLOT_CURVE_CHOICE_H
#define REPORT_PLOT_CURVE_CHOICE_H

#include "report/plot/chart.h"

/* Up to this many algorithms were probably named one by one, so by default all are drawn. */
enum { MAX_DRAWN_BY_DEFAULT = 12 };

/* Sets the chart's machines, and its traces' curves and machines. It needs the chart's xs. Returns
 * false without memory. */
bool curves_choose(chart *c);

#endif
