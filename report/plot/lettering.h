/* The room that text needs in a picture, and its breaking into lines. Widths are in units of the
 * font size. They are those of DejaVu Sans, the widest font that usually stands in for Helvetica.
 */
#ifndef REPORT_PLOT_LETTERING_H
#define REPORT_PLOT_LETTERING_H

#include "report/caption.h"

double text_ems(const char *text);

/* Sets `line` to as much of `*text` as fits in `ems`, but at least one character, and moves `*text`
 * to the next line. Returns false at the end of the text. */
bool text_next_line(const char **text, double ems, caption *line);

typedef struct text_block {
    int lines;
    double ems; /* of the widest line */
} text_block;

text_block text_measure(const char *text, double ems);

#endif
