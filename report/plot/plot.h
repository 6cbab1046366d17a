/* Results as pictures, drawn by gnuplot. */
#ifndef REPORT_PLOT_PLOT_H
#define REPORT_PLOT_PLOT_H

#include "report/plot/figure_set.h"
#include "report/plot/options.h"

/* It starts zeroed. */
typedef struct plot_report {
    strings pictures; /* their paths */
    strings notes;    /* for the user: what was left out, and how to draw it */
} plot_report;

/* FO_BAD_INPUT if the options contradict each other, or name an axis, a baseline or a clock that
 * the rows lack. It sets a unit that the label of the y axis names. */
fo_status plot_check(const results *r, plot_options *options, fo_error *error);

/* Writes scripts that hold their data, and runs them. Without gnuplot the scripts are still
 * written, and it is FO_UNSUPPORTED; if gnuplot or a write fails, it is FO_FAILED. It also fails as
 * plot_check does. Results with no ROW_OK row draw nothing. Free the report whatever the status. */
fo_status plot_draw(const results *r, const plot_options *options, plot_report *report,
                    fo_error *error);

/* Draws, then prints each text plot, and the path of any other, on stdout. Without a folder it uses
 * a temporary one, which suits only text. Results with no ROW_OK row are FO_BAD_INPUT. */
fo_status plot_print(const results *r, plot_options options, plot_report *report, fo_error *error);

void plot_report_free(plot_report *report);

/* Ends a command's drawing: says where the pictures are if `status` is FO_OK, frees the report, and
 * returns the command's status. */
fo_status plot_report_close(plot_report *report, fo_status status);

#endif
