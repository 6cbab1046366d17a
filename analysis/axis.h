/* What a curve runs along: the size, the PE count, the root, the skew, a cost, or a parameter of
 * the algorithm. */
#ifndef ANALYSIS_AXIS_H
#define ANALYSIS_AXIS_H

#include "analysis/results.h"

typedef enum axis_kind {
    AXIS_BYTES,
    AXIS_PES,
    AXIS_ROOT,
    AXIS_SKEW,
    AXIS_COST,
    AXIS_PARAMETER
} axis_kind;

typedef struct axis {
    axis_kind kind;
    const char *name; /* not owned */
    bool is_folded;   /* the rows are means over it, so their one x is only a placeholder */
} axis;

#define SIZE_AXIS ((axis){AXIS_BYTES, .name = "bytes"})

/* Adds "bytes", "pes" and "root"; "skew" if a row has one; and each swept cost, and each numeric
 * parameter that an algorithm's name sets. */
fo_status axis_names(const results *r, strings *names, fo_error *error);

/* The axis at `index` in such a list. */
axis axis_at(const strings *names, size_t index);

bool axis_counts_bytes(axis a);

/* False if the row does not set the cost or the parameter. That of a skew is its longest delay. */
bool axis_value(axis a, const result_row *row, double *value);

/* A new string: the row's algorithm without the axis's parameter. NULL without memory. */
char *axis_curve_name(axis a, const result_row *row);

/* A text that is too long is cut short. */
typedef struct axis_text {
    char text[1024];
} axis_text;

/* The row's swept costs without the axis's own. */
axis_text axis_other_costs(axis a, const result_row *row);

/* A skew without its delays: "3+7", or "random:SEED". */
axis_text axis_late_pes(const char *text);

#endif
