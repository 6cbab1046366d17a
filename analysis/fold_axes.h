/* The axes of a sweep that --over can fold, and that --by can compare along. */
#ifndef ANALYSIS_FOLD_AXES_H
#define ANALYSIS_FOLD_AXES_H

#include "analysis/columns.h"
#include "base/names.h"
#include "base/number.h"
#include "topo/link_costs.h"

typedef struct fold_axis {
    link_cost_key name;
    const char *plural;   /* NULL for a cost, and for an axis whose values have no noun */
    const char *if_empty; /* what an empty value is called, or NULL */
    column column;        /* its `name` is NULL for a swept cost */
} fold_axis;

enum { MAX_FOLD_AXES = 24 };

typedef struct fold_axes {
    fold_axis items[MAX_FOLD_AXES];
    size_t count;
} fold_axes;

/* The axes that have more than one value in `r`. */
fo_status fold_axes_varying(const results *r, fold_axes *axes, fo_error *error);

/* Reads a list such as "root,set", and keeps the axes that vary. "pes" is taken as "set". */
fo_status fold_axes_read(const results *r, const char *list, fold_axes *axes, fo_error *error);

bool fold_axes_have(const fold_axes *axes, const char *name);

static inline bool fold_axis_is(const fold_axis *a, const char *name)
{
    return names_equal(a->name.text, name);
}

/* Whether a value makes sense without the axis's name, as "cyclic:16" does and "3" does not. */
static inline bool fold_axis_has_names(const fold_axis *a)
{
    return a->column.name && a->column.kind == COLUMN_TEXT && !a->if_empty;
}

/* The row's value, which may be written to `buffer`. */
const char *fold_axis_value(const fold_axis *a, const result_row *row, size_text *buffer);

/* Makes the row's value 0 or "". A new text of costs is kept in `texts`. False without memory. */
bool fold_axis_clear(const fold_axis *a, result_row *row, strings *texts);

/* Makes each row's value on the axis `name` its `algorithm`, so that those values are compared as
 * algorithms otherwise are. A value that is no name becomes AXIS=VALUE. The true algorithm moves to
 * `fixed_algorithm`. */
fo_status rows_compare_by(results *r, const char *name, fo_error *error);

#endif
