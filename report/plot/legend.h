/* The entries of a chart's legend, packed into columns. Lengths are in units of the font size. */
#ifndef REPORT_PLOT_LEGEND_H
#define REPORT_PLOT_LEGEND_H

#include "report/plot/chart.h"

/* From one line of text to the next; a sample of a curve; and from its start to its text. */
#define LINE_EMS 1.25
#define SAMPLE_EMS 2.6
#define INDENT_EMS 3.0

typedef struct legend_entry {
    const trace *trace; /* NULL for a bound */
    size_t machine;
    caption text;
    bool is_bold;
    double room;      /* for each line of the text, as text_next_line measures it */
    double left, top; /* within the legend */
} legend_entry;

typedef struct chart_legend {
    legend_entry entries[2 * PLOT_MAX_CURVES];
    size_t count;
    double width, height;
} chart_legend;

/* Lists the traces, and then the bounds. */
void legend_list(chart_legend *l, const chart *c);

/* Takes as many columns as fit in `width`, up to `max_columns`. Longer texts are broken. */
void legend_pack(chart_legend *l, double width, size_t max_columns);

#endif
