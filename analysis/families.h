/* Rows as curves along an axis, and curves as families that belong in one table or picture. */
#ifndef ANALYSIS_FAMILIES_H
#define ANALYSIS_FAMILIES_H

#include "analysis/axis.h"
#include "analysis/multiple_comparisons.h"

typedef struct curve_point {
    double x;
    const result_row *row;
} curve_point;

typedef struct curve {
    char *name;
    bool flat;           /* it lacks the axis's cost or parameter, so it has no x */
    curve_point *points; /* by rising x; at least one */
    size_t count, capacity;
} curve;

typedef struct family {
    curve *curves; /* in the order of their first rows */
    size_t count, capacity;
    double *xs; /* each x that a curve has, rising */
    size_t x_count;
    const result_row **fastest;     /* at each x, as family_fastest gives it */
    top_candidates *top_candidates; /* at each x; the items are ROW_OK rows */
    comparisons comparisons;        /* of all the families together */
    struct {
        bool backend, transport, topology, timing, source;
    } differs;            /* between its curves */
    const char *baseline; /* an algorithm; NULL outside a comparison */
} family;

typedef struct families {
    axis axis;
    family *items; /* in the order of their first rows */
    size_t count, capacity;
    bool by_topology; /* or only by its kind, as along mesh:2x2, mesh:4x4, mesh:8x8 */
    bool by_source;   /* two files hold the same point, so each has its own curves */
} families;

/* With `overlay`, a family may span backends, topologies, kinds of timing and files. The rows must
 * outlast the families. Free them whether or not this succeeds. */
fo_status families_group(const results *r, axis a, bool overlay, families *f, fo_error *error);

/* Groups as an overlay along the size. `parts` has a number for each row, and rows with different
 * numbers go to different families. */
fo_status families_group_parts(const results *r, const size_t *parts, families *f, fo_error *error);

void families_free(families *f);

/* Sorts xs, removes duplicates, and returns how many are left. */
size_t xs_sort(double *xs, size_t count);

/* The family's first row, which has the values that all its rows share. */
static inline const result_row *family_row(const family *f)
{
    return f->curves[0].points[0].row;
}

/* The family's first curve of its baseline, or NULL. */
const curve *baseline_curve(const family *f);

/* The row at `x`, or NULL. A flat curve has its row at every x. */
const result_row *curve_at(const curve *c, double x);

/* The fastest ROW_OK row at `x`, or NULL. */
const result_row *family_fastest(const family *f, double x);

/* The top candidates at one of the family's xs. */
const top_candidates *family_top_candidates(const family *f, double x);

#endif
