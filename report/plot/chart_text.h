/* The words on a chart. Each is "" if the chart has none. */
#ifndef REPORT_PLOT_CHART_TEXT_H
#define REPORT_PLOT_CHART_TEXT_H

#include "report/plot/chart.h"

caption chart_title(const chart *c);

/* What is fixed, and what was left out. Only the default title has it. */
caption chart_subtitle(const chart *c);

/* What tells the panel from the others. */
caption chart_panel_title(const chart *c, size_t panel);

caption chart_x_label(const chart *c);

/* It says if the times are not measured, whatever label the user gave. */
caption chart_y_label(const chart *c);

caption chart_bound_label(const chart *c, size_t machine);

/* Takes the unit that the user's label of the y axis names, as in "Latency (ms)". FO_BAD_INPUT if
 * the options name another. */
fo_status unit_from_label(plot_options *options, fo_error *error);

#endif
