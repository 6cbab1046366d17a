#include "analysis/fold_choice.h"

#include "analysis/fold.h"
#include "base/memory.h"

/* The most tables that one collective gets on one backend, without and with a fold. */
enum { MAX_PLAIN_TABLES = 8, MAX_FOLDED_TABLES = 4 };

static void remove_axis(fold_axes *axes, size_t index)
{
    for (axes->count--; index < axes->count; index++)
        axes->items[index] = axes->items[index + 1];
}

/* Without several sizes, a table runs along another numeric axis. */
static size_t count_tables(const fold_point *point, bool has_sizes)
{
    size_t longest = 1;
    for (size_t i = 0; !has_sizes && i < point->axes->count; i++) {
        const fold_axis *const a = &point->axes->items[i];
        if (!a->column.name || a->column.kind == COLUMN_WHOLE || fold_axis_is(a, "skew"))
            longest = MAX(longest, point->values[i]);
    }
    return point->cases / longest;
}

/* Roots and sets are always folded. The other axes are kept apart while the tables stay few. */
static void choose(const fold *f, bool has_sizes, fold_axes *axes)
{
    size_t tables = 0, values[MAX_FOLD_AXES] = {0};
    for (const result_row *row = f->ran.rows; row < f->ran.rows + f->ran.count; row++) {
        tables = MAX(tables, count_tables(row->folded->point, has_sizes && row_has_data(row)));
        for (size_t i = 0; i < f->axes.count; i++)
            values[i] = MAX(values[i], row->folded->point->values[i]);
    }
    axes->count = 0;
    for (size_t i = 0, kept = 1; tables > MAX_PLAIN_TABLES && i < f->axes.count; i++) {
        const fold_axis *const a = &f->axes.items[i];
        const bool is_always_folded =
            fold_axis_is(a, "root") || fold_axis_is(a, "set") || fold_axis_is(a, "pes");
        if (is_always_folded || kept * values[i] > MAX_FOLDED_TABLES)
            axes->items[axes->count++] = *a;
        else
            kept *= values[i];
    }
}

/* A barrier's size of 0 beside another collective's one size does not count. */
static bool has_several_sizes(const results *r)
{
    const result_row *first = NULL;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++) {
        if (!row_has_data(row))
            continue;
        if (first && row->bytes != first->bytes)
            return true;
        first = row;
    }
    return false;
}

fo_status fold_choose_axes(const results *r, fold_axes *axes, fo_error *error)
{
    TRY(fold_axes_varying(r, axes, error));
    for (size_t i = axes->count; i-- > 0;)
        if (fold_axis_is(&axes->items[i], "bytes"))
            remove_axis(axes, i);
    if (!axes->count)
        return FO_OK;
    fold f = {0};
    strings warnings = {0};
    const fo_status status = fold_open(r, axes, &f, &warnings, error);
    if (status == FO_OK)
        choose(&f, has_several_sizes(r), axes);
    strings_free(&warnings);
    fold_free(&f);
    return status;
}
