/* The results that a command works on: its operands, filtered by its conditions. */
#ifndef ANALYSIS_INPUT_H
#define ANALYSIS_INPUT_H

#include "analysis/fold.h"

typedef struct results_input {
    results read;   /* with the warnings about the files */
    results picked; /* the rows of `read` that meet the conditions */

    /* If a command folds those rows, they move to `cases`, and `picked` gets their means. */
    results cases;
    fold fold;
} results_input;

/* FO_BAD_INPUT if `out`, which may be NULL, is a file of the results. They may have taken hours, so
 * a mistyped output must not replace them. */
fo_status input_check_output(const strings *operands, const char *out, fo_error *error);

/* `conditions` is as for select_where, or NULL. `in` starts zeroed; free it whether or not this
 * succeeds. */
fo_status input_read(const strings *operands, const char *conditions, bool with_launches,
                     results_input *in, fo_error *error);

void results_input_free(results_input *in);

#endif
