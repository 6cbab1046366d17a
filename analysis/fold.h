/* Folding results over some axes. The rows that differ only along those axes are the cases of one
 * point, and each algorithm gets one row there, whose time is a geometric mean. */
#ifndef ANALYSIS_FOLD_H
#define ANALYSIS_FOLD_H

#include "analysis/fold_axes.h"
#include "analysis/multiple_comparisons.h"

/* What the folded rows of one point have in common. */
typedef struct fold_point {
    const fold_axes *axes;
    size_t values[MAX_FOLD_AXES]; /* how many its cases have on each axis */
    bool has_all_roots;
    size_t cases;  /* in which any algorithm ran */
    size_t shared; /* those in the means: all ran there that ran in any */
} fold_point;

typedef struct fold_case {
    const result_row *row;
    uint32_t number; /* equal for equal values on the folded axes, at whichever point */
} fold_case;

/* What a folded row stands for. */
typedef struct folded_row {
    const fold_point *point;
    const fold_case *cases; /* its ROW_OK rows, by rising number */
    size_t count;
} folded_row;

typedef struct fold {
    fold_axes axes;

    /* Over the shared cases, so that the times at a point can be compared. A case with a time of 0
     * is left out, unless all have one. Its warnings say where cases are not shared. */
    results means;

    /* Over all the cases that each algorithm ran. Compare these only case by case. */
    results ran;

    comparisons comparisons; /* of all cases together */
    fold_point *points;
    folded_row *rows;
    fold_case *cases;
} fold;

/* `r` must outlast the fold, which must not move. `f` starts zeroed; free it whether or not this
 * succeeds. */
fo_status fold_open(const results *r, const fold_axes *axes, fold *f, strings *warnings,
                    fo_error *error);

void fold_free(fold *f);

/* Whether the row is a mean over this axis, and so has no value on it. */
static inline bool row_is_folded(const result_row *row, const char *axis_name)
{
    return row->folded && fold_axes_have(row->folded->point->axes, axis_name);
}

/* Whether the row's `root` is only a placeholder, because the roots are folded or compared. */
static inline bool row_lacks_root(const result_row *row)
{
    return row_is_folded(row, "root") ||
           (row->fixed_algorithm && text_starts_with(row->algorithm, "root="));
}

#endif
