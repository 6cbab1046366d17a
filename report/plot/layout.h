/* Where the parts of a chart stand on its page. gnuplot guesses the widths of texts, differently
 * in each format, so nothing is left to it. Lengths are in units of the font size, from the page's
 * top left corner. */
#ifndef REPORT_PLOT_LAYOUT_H
#define REPORT_PLOT_LAYOUT_H

#include "report/plot/legend.h"

typedef struct box {
    double left, top, width, height;
} box;

/* The lines of a text fill its box from the top, or from the left if it is upright. */
typedef struct text_box {
    caption text;
    box box;
    double size; /* of its letters */
} text_box;

typedef struct layout {
    gnuplot_page page;
    double width, height; /* of the page */
    text_box title, subtitle, x_label, y_label, panel_titles[PLOT_MAX_PANELS];
    box panels[PLOT_MAX_PANELS]; /* within their axes */
    size_t columns;              /* of panels */
    axis_scale x, y;             /* all panels share them */
    legend_place legend_place;   /* never auto */
    chart_legend legend;
    box legend_box;
} layout;

/* The gaps between an axis and the middle or the end of its ticks' labels. */
#define X_TICKS_EMS 1.1
#define Y_TICKS_EMS 0.6

/* `l` starts zeroed. FO_BAD_INPUT if the options leave the curves too little room. */
fo_status layout_chart(const chart *c, layout *l, fo_error *error);

static inline bool legend_is_inside(const layout *l)
{
    return l->legend_place >= LEGEND_TOP_LEFT;
}

#endif
