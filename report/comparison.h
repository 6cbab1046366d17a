/* What `fanout compare` prints and draws. */
#ifndef REPORT_COMPARISON_H
#define REPORT_COMPARISON_H

#include "analysis/comparison.h"
#include "report/listing.h"
#include "report/plot/plot.h"

typedef enum comparison_format { AS_TEXT, AS_CSV, AS_MARKDOWN, AS_LATEX } comparison_format;

typedef struct comparison_style {
    comparison_format format;
    const char *compared; /* the head of the column of names: "algorithm", or another axis */
} comparison_style;

/* Adds a cell that is empty for NAN. */
void comparison_add_real(listing *l, int digits, double value);

/* Adds the cells of the PE count, the root and the size. One that is folded or compared is empty.
 */
void comparison_add_point(listing *l, const result_row *row, uint64_t bytes);

/* Frees the listing. */
fo_status comparison_print_table(listing *l, comparison_format format, const char *latex_columns,
                                 fo_error *error);

/* `start` is not escaped. */
void comparison_print_paragraph(const char *start, const char *text, comparison_format format);

/* Families without the baseline have winners, but no speed-ups. */
fo_status comparison_print(const families *all, comparison_style style, fo_error *error);

/* Draws the speed-ups and the maps of winners. `whole` and the failures are as for plot_draw. */
fo_status comparison_draw(const comparison *c, const results *whole, const char *folder,
                          plot_report *report, fo_error *error);

#endif
