/* The plain answer to whether a user's own algorithm is better. */
#ifndef REPORT_FOLD_ANSWER_H
#define REPORT_FOLD_ANSWER_H

#include "analysis/fold_comparison.h"

/* Adds one or two sentences for each such algorithm in each family. If there are several families,
 * a heading comes before the sentences of each. */
fo_status fold_answers(const fold_comparison *c, strings *lines, fo_error *error);

/* The same for one family of `ran`. */
fo_status fold_family_answers(const fold_comparison *c, const family *f, bool needs_heading,
                              strings *lines, fo_error *error);

#endif
