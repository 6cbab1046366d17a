/* The words for what a fold averages over, and for one of its cases. */
#ifndef REPORT_FOLD_CAPTION_H
#define REPORT_FOLD_CAPTION_H

#include "analysis/fold.h"
#include "report/caption.h"

/* "geometric mean over 100 sets and all roots", and how many cases are shared if not all are. It is
 * "" unless the rows are folded. */
caption caption_fold(const family *f);

/* ", in the 225 of 400 cases that all ran", or "" if the means have all cases. */
caption caption_shared_cases(const family *f);

/* "set,root", as --over takes it. */
caption caption_axis_list(const fold_axes *axes);

/* "rect:2x4+1+0 root 3": the values of a row that was folded. */
caption caption_case(const fold_axes *axes, const result_row *row);

#endif
