#include "analysis/fold_axes.h"

#include "analysis/axis.h"
#include "analysis/labels.h"
#include "base/memory.h"
#include "core/shares.h"
#include "core/skew.h"

#include <inttypes.h>
#include <string.h>

#define COLUMN(kind, member)                                                                       \
    {                                                                                              \
#member, (kind), .offset = offsetof(result_row, member)                                    \
    }

/* In the order in which captions name them. */
static const fold_axis COLUMN_AXES[] = {
    {{"algorithm"}, "algorithms", .column = COLUMN(COLUMN_TEXT, fixed_algorithm)},
    {{"topology"}, "topologies", .column = COLUMN(COLUMN_TEXT, topology)},
    {{"set"}, "sets", .column = COLUMN(COLUMN_TEXT, set)},
    {{"pes"}, "PE counts", .column = COLUMN(COLUMN_WHOLE, pes)},
    {{"root"}, "roots", .column = COLUMN(COLUMN_WHOLE, root)},
    {{"type"}, "types", .column = COLUMN(COLUMN_TEXT, type)},
    {{"op"}, "ops", .column = COLUMN(COLUMN_TEXT, op)},
    {{"shares"}, .if_empty = EVEN_SHARES, .column = COLUMN(COLUMN_TEXT, shares)},
    {{"in_place"}, .column = COLUMN(COLUMN_BOOL, in_place)},
    {{"skew"}, "skews", NO_SKEW, COLUMN(COLUMN_TEXT, skew)},
    {{"bytes"}, "sizes", .column = COLUMN(COLUMN_WHOLE, bytes)},
};

static axis cost_axis(const fold_axis *a)
{
    return (axis){AXIS_COST, .name = a->name.text};
}

const char *fold_axis_value(const fold_axis *a, const result_row *row, size_text *buffer)
{
    double cost;
    *buffer = (size_text){""};
    if (a->column.name && a->column.kind != COLUMN_WHOLE) {
        const char *const text = column_text(&a->column, row);
        return *text || !a->if_empty ? text : a->if_empty;
    }
    if (a->column.name)
        snprintf(buffer->text, sizeof buffer->text, "%" PRIu64, column_whole(&a->column, row));
    else if (axis_value(cost_axis(a), row, &cost))
        *buffer = number_real(cost);
    return buffer->text;
}

/* Most texts equal the one before, and then share its copy. NULL without memory. */
static const char *keep_text(strings *texts, const char *text)
{
    const bool is_kept = (texts->count && strcmp(texts->items[texts->count - 1], text) == 0) ||
                         strings_add(texts, "%s", text);
    return is_kept ? texts->items[texts->count - 1] : NULL;
}

bool fold_axis_clear(const fold_axis *a, result_row *row, strings *texts)
{
    if (!a->column.name)
        row->costs = keep_text(texts, axis_other_costs(cost_axis(a), row).text);
    else if (a->column.kind == COLUMN_WHOLE)
        *(uint64_t *)column_place(&a->column, row) = 0;
    else if (a->column.kind == COLUMN_BOOL)
        *(bool *)column_place(&a->column, row) = false;
    else
        *(const char **)column_place(&a->column, row) = "";
    return row->costs;
}

/* The algorithm is an axis only once another axis is compared in its place. */
static fo_status list_axes(const results *r, fold_axes *axes, fo_error *error)
{
    axes->count = 0;
    for (size_t i = r->count && r->rows->fixed_algorithm ? 0 : 1; i < LENGTH(COLUMN_AXES); i++)
        axes->items[axes->count++] = COLUMN_AXES[i];
    strings names = {0};
    fo_status status = axis_names(r, &names, error);
    for (size_t i = 0; status == FO_OK && i < names.count; i++) {
        if (axis_at(&names, i).kind != AXIS_COST)
            continue;
        fold_axis cost = {0};
        text_append(cost.name.text, sizeof cost.name.text, "%s", names.items[i]);
        if (axes->count < MAX_FOLD_AXES)
            axes->items[axes->count++] = cost;
        else
            status = FAIL(error, FO_TOO_LARGE, "the results have more than the limit of %d axes",
                          MAX_FOLD_AXES);
    }
    strings_free(&names);
    return status;
}

static fo_status find_axis(const fold_axes *axes, const char *name, size_t *index, fo_error *error)
{
    const char *names[MAX_FOLD_AXES];
    for (size_t i = 0; i < axes->count; i++)
        names[i] = axes->items[i].name.text;
    return names_find("axis", name, names, axes->count, index, error);
}

static bool varies(const fold_axis *a, const results *r)
{
    size_text first, other;
    const char *const value = r->count ? fold_axis_value(a, r->rows, &first) : "";
    for (size_t i = 1; i < r->count; i++)
        if (strcmp(value, fold_axis_value(a, &r->rows[i], &other)) != 0)
            return true;
    return false;
}

static void keep_varying(fold_axes *axes, const bool *is_wanted, const results *r)
{
    size_t kept = 0;
    for (size_t i = 0; i < axes->count; i++)
        if ((!is_wanted || is_wanted[i]) && varies(&axes->items[i], r))
            axes->items[kept++] = axes->items[i];
    axes->count = kept;
}

fo_status fold_axes_varying(const results *r, fold_axes *axes, fo_error *error)
{
    TRY(list_axes(r, axes, error));
    keep_varying(axes, NULL, r);
    return FO_OK;
}

/* A set has one PE count, so neither can be folded without the other. */
static bool is_about_sets(const fold_axis *a)
{
    return fold_axis_is(a, "set") || fold_axis_is(a, "pes");
}

fo_status fold_axes_read(const results *r, const char *list, fold_axes *axes, fo_error *error)
{
    TRY(list_axes(r, axes, error));
    bool is_wanted[MAX_FOLD_AXES] = {false};
    strings names = {0};
    fo_status status = strings_split(&names, list, ',') ? FO_OK : FAIL_MEMORY(error);
    for (size_t i = 0, found; status == FO_OK && i < names.count; i++) {
        status = find_axis(axes, names.items[i], &found, error);
        for (size_t j = 0; status == FO_OK && j < axes->count; j++)
            is_wanted[j] |= j == found ||
                            (is_about_sets(&axes->items[j]) && is_about_sets(&axes->items[found]));
    }
    strings_free(&names);
    keep_varying(axes, is_wanted, r);
    return status;
}

bool fold_axes_have(const fold_axes *axes, const char *name)
{
    for (size_t i = 0; i < axes->count; i++)
        if (fold_axis_is(&axes->items[i], name))
            return true;
    return false;
}

static bool compare_by(const fold_axis *a, result_row *row, strings *texts)
{
    size_text buffer;
    const char *const value = fold_axis_value(a, row, &buffer);
    const bool is_name = fold_axis_has_names(a) && *value;
    row->fixed_algorithm =
        *row->label ? keep_text(texts, row_shown_name(row, row->algorithm).text) : row->algorithm;
    row->label = "";
    if (!is_name && !strings_add(texts, "%s=%s", a->name.text, value))
        return false;
    row->algorithm = is_name ? value : texts->items[texts->count - 1];
    if (fold_axis_is(a, "pes"))
        row->set = "";
    return row->fixed_algorithm && fold_axis_clear(a, row, texts);
}

fo_status rows_compare_by(results *r, const char *name, fo_error *error)
{
    fold_axes axes;
    size_t index;
    if (names_equal(name, "algorithm"))
        return FO_OK;
    if (names_equal(name, "bytes"))
        return FAIL(error, FO_BAD_INPUT, "sizes cannot be compared with each other");
    TRY(list_axes(r, &axes, error));
    TRY(find_axis(&axes, name, &index, error));
    const fold_axis *const a = &axes.items[index];
    if (!varies(a, r))
        return FAIL(error, FO_BAD_INPUT, "all the rows have the same %s", a->name.text);
    for (result_row *row = r->rows; row < r->rows + r->count; row++)
        if (!compare_by(a, row, &r->texts))
            return FAIL_MEMORY(error);
    return FO_OK;
}
