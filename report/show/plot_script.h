/* One picture's script. A painter writes its data and settings, and defines the macro `draw`, which
 * is then run once for each format. */
#ifndef REPORT_SHOW_PLOT_SCRIPT_H
#define REPORT_SHOW_PLOT_SCRIPT_H

#include "report/show/schedule_view.h"

/* In pixels. The heading takes the top of the page. */
enum { HEADING_HEIGHT = 62 };

typedef struct plot_script {
    FILE *script;
    caption title;

    /* The painter sets these. */
    int width, height;
    caption subtitle;
} plot_script;

fo_status paint_tree(const schedule_view *view, plot_script *s, fo_error *error);
fo_status paint_links(const schedule_view *view, plot_script *s, fo_error *error);
void paint_timeline(const schedule_view *views, size_t count, plot_script *s);

/* Sets the page's size, once the subtitle is written, around a plot with these margins. */
void plot_script_frame(plot_script *s, double width, double height, int left, int right,
                       int bottom);

#endif
