/* The colours, markers and dashes that tell curves apart, in print without colour too. */
#ifndef REPORT_PLOT_STYLE_H
#define REPORT_PLOT_STYLE_H

#include "analysis/results.h"

/* The first styles all differ in colour, in marker and in dash. */
enum { DISTINCT_STYLES = 8 };

/* Lists each algorithm once, the user's own first. Its place in the list is its style. */
fo_status style_list_algorithms(const results *r, strings *algorithms, fo_error *error);

/* The markers of the first styles are hollow, so that curves which coincide stay visible. */
int style_marker(size_t style);

/* gnuplot's dashtype. Only that of style 0 is solid. */
const char *style_dash(size_t style);

#endif
