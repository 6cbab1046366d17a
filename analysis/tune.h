/* From results to the table that `auto` follows, or to an MPI library's own rules. */
#ifndef ANALYSIS_TUNE_H
#define ANALYSIS_TUNE_H

#include "analysis/gain.h"
#include "tuning/table_file.h"

typedef enum tune_format { TUNE_FANOUT, TUNE_OPENMPI, TUNE_MPICH } tune_format;

typedef struct tune_options {
    tune_format format;
    unsigned assumed;       /* for Open MPI: OPENMPI_COMMUTATIVE and so on, joined by | */
    host_span hosts;        /* for fanout; 0 for one host if the rows ran on one, and else any */
    const char *mpich;      /* for MPICH: its library or its selection file; NULL to look for it */
    const profile *profile; /* what the gain is weighted by, or NULL */
} tune_options;

typedef struct tune_output {
    char *table;
    expected_gain gain;
    strings warnings, notes;
    results even; /* the rows without shares, which the gain points into */
} tune_output;

/* `made` starts zeroed. Free it whether or not this succeeds. */
fo_status tune_make_table(const results *r, const tune_options *options, tune_output *made,
                          fo_error *error);

void tune_output_free(tune_output *made);

#endif
