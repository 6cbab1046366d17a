/* What a finished sweep shows, on the terminal and in its report. */
#ifndef REPORT_SWEEP_SUMMARY_H
#define REPORT_SWEEP_SUMMARY_H

#include "analysis/fold_comparison.h"
#include "report/table/table.h"

typedef struct sweep_summary {
    const results *rows;
    fold fold;                  /* over no axis, unless the cases are too many to show */
    fold_comparison comparison; /* it has no families if there is nothing to compare */
    bool is_folded;             /* the fold has axes, and its means stand for the rows */
} sweep_summary;

/* The rows must outlast `s`, which must not move. Free it whether or not this succeeds. */
fo_status sweep_summary_open(const results *r, sweep_summary *s, fo_error *error);

void sweep_summary_free(sweep_summary *s);

/* Prints the tables of the sweep in `folder` on stdout, and its winners or a hint on stderr. */
fo_status sweep_summary_print(const sweep_summary *s, table_format format, const char *folder,
                              fo_error *error);

#endif
