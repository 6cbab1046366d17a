/* What `fanout compare --over` prints, and what a sweep with many cases prints. */
#ifndef REPORT_FOLD_SUMMARY_H
#define REPORT_FOLD_SUMMARY_H

#include "analysis/fold_comparison.h"
#include "report/caption.h"
#include "report/comparison.h"

/* A table for each family, and then the answers for the user's own algorithms. */
fo_status fold_summary_print(const fold_comparison *c, comparison_style style, fo_error *error);

/* The heading and the table of one family of `ran`. `compared` is as in a comparison_style. */
caption fold_summary_heading(const fold_comparison *c, const family *f);
listing fold_summary_listing(const fold_comparison *c, const family *f, const char *compared);

#endif
