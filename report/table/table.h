/* Results as compact tables of algorithms by size, or by whatever else varies. */
#ifndef REPORT_TABLE_TABLE_H
#define REPORT_TABLE_TABLE_H

#include "report/units.h"

#include <stdio.h>

typedef enum table_format { TABLE_TEXT, TABLE_MARKDOWN, TABLE_LATEX, TABLE_HTML } table_format;

/* Zeroed, they give times as text. */
typedef struct table_options {
    table_format format;
    time_unit unit;        /* it must have passed unit_check */
    const char *baseline;  /* the algorithm that speed-ups are over; NULL for times */
    const char *x;         /* the axis; NULL for the one that gives the fewest tables */
    const char *reference; /* for LaTeX's \label; NULL for the collective's name */
    int columns;           /* of text; 0 for 100 */
} table_options;

/* Prints the tables, and then the warnings, skips and failures, which HTML leaves to its page. An
 * unknown baseline or axis is FO_BAD_INPUT. */
fo_status table_print(FILE *out, const results *r, const table_options *options, fo_error *error);

/* Prints only the warnings, skips and failures, as text. */
fo_status print_notes(FILE *out, const results *r, fo_error *error);

/* The width of the terminal that `out` is, or 0. */
int terminal_columns(FILE *out);

#endif
