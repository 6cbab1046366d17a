/* Running a sweep, from its config to its results folder, table and plots. */
#ifndef RUNNERS_SWEEP_RUN_H
#define RUNNERS_SWEEP_RUN_H

#include "report/table/table.h"
#include "runners/sweep/config.h"

typedef struct run_options {
    table_format format; /* unless `as_csv` */
    bool as_csv, dry_run, no_plots, no_skips, resume;
    int jobs; /* the processes for modelled and emulated points; 0 for one on each CPU */
} run_options;

/* With `resume`, a config that gives only `out` is replaced by the one stored there. The status
 * of a sweep that ends is that of status_counts_check. */
fo_status sweep_run(config *c, const run_options *options, fo_error *error);

#endif
