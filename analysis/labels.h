/* The names under which tables and plots show algorithms. */
#ifndef ANALYSIS_LABELS_H
#define ANALYSIS_LABELS_H

#include "analysis/results.h"

/* Whether the algorithm is the user's own file or plug-in. */
bool row_is_own(const result_row *row);

/* Returned by value. One that is too long is cut short. */
typedef struct shown_name {
    char text[400];
} shown_name;

/* The row's label and the parameters of `spec`, or else `spec` itself. `spec` is the row's
 * algorithm, or the name of its curve. */
shown_name row_shown_name(const result_row *row, const char *spec);

/* Whether `name` is the row's algorithm, as it was typed or as it is shown. */
bool row_is_called(const result_row *row, const char *name);

/* Sets the labels of `picked`, whose rows are from `whole`. Each of `labels` is ALGORITHM=TEXT. An
 * ALGORITHM without parameters also stands for its variants, which keep theirs after the TEXT.
 * FO_BAD_INPUT if `whole` lacks it. Files whose descriptors share a name are labelled by their
 * paths. */
fo_status labels_apply(const strings *labels, const results *whole, results *picked,
                       fo_error *error);

#endif
