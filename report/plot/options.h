/* What to draw, and how. Zeroed options give the default plots. */
#ifndef REPORT_PLOT_OPTIONS_H
#define REPORT_PLOT_OPTIONS_H

#include "report/units.h"

/* The title or label that stands for no text. */
#define NO_TEXT "none"

enum { PLOT_MAX_CURVES = 40, PLOT_MAX_PANELS = 6 };

/* Each list of names is in the order of its enum. */
#define Y_NAMES "both|time|bandwidth"
typedef enum y_choice { Y_BOTH, Y_TIME, Y_BANDWIDTH } y_choice;

#define PANEL_NAMES "auto|none|machine|pes|root|bytes"
typedef enum panel_choice {
    PANELS_AUTO,
    PANELS_NONE,
    PANELS_BY_MACHINE,
    PANELS_BY_PES,
    PANELS_BY_ROOT,
    PANELS_BY_BYTES
} panel_choice;

#define LEGEND_NAMES "auto|none|right|below|above|top-left|top-right|bottom-left|bottom-right"
typedef enum legend_place {
    LEGEND_AUTO,
    LEGEND_NONE,
    LEGEND_RIGHT,
    LEGEND_BELOW,
    LEGEND_ABOVE,
    LEGEND_TOP_LEFT,
    LEGEND_TOP_RIGHT,
    LEGEND_BOTTOM_LEFT,
    LEGEND_BOTTOM_RIGHT
} legend_place;

#define BOUND_NAMES "auto|no|yes"
typedef enum bound_choice { BOUND_AUTO, BOUND_HIDDEN, BOUND_SHOWN } bound_choice;

/* It owns nothing. A number that is 0, and a text that is NULL, take their defaults. */
typedef struct plot_options {
    const char *folder; /* it is made if there is something to draw */
    unsigned formats;   /* PLOT_SVG and so on, joined by |; 0 for SVG and PNG */
    const char *prefix; /* the first word of the files' names */
    const char *x;      /* "bytes", "pes", "root", a cost or a parameter; NULL for all that vary */
    y_choice y;

    /* The results that the rows were picked from, which determine the styles. */
    const results *whole;

    /* If it is not NULL, the times are in units of this algorithm's, and are drawn as speed-ups. */
    const char *baseline;

    /* If it is not NULL, the times are turned into speed-ups over this algorithm. */
    const char *speedup_over;

    const char *title, *x_label, *y_label;
    double width_pt, height_pt, font_pt; /* 72 to the inch */
    time_unit unit;
    size_t curves; /* the most algorithms in a plot, unless more are the user's own */
    panel_choice panels;
    legend_place legend;
    bound_choice bound;
} plot_options;

#endif
