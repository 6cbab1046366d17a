/* What `fanout compare --over` prints, and what a sweep with many cases prints. */
#ifndef REPORT_FOLD_SUMMARY_H
#define REPORT_FOLD_SUMMARY_H

#include "analysis/fold_comparison.h"
#include "report/comparison.h"
#include "report/table/table.h"

/* A table for each family, and then the answers for the user's own algorithms. */
fo_status fold_summary_print(const fold_comparison *c, comparison_style style, fo_error *error);

/* Prints the skips and the summary of a sweep in `folder`, and sets `is_printed`, unless the sweep
 * has few cases or nothing to compare. */
fo_status fold_summary_of_sweep(const results *r, table_format format, const char *folder,
                                bool *is_printed, fo_error *error);

#endif
