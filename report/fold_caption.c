#include "report/fold_caption.h"

#include "base/memory.h"

#include <string.h>

/* The least and the greatest of a count over a family's points. */
typedef struct span {
    size_t min, max;
} span;

typedef struct extent {
    span values[MAX_FOLD_AXES], cases, shared;
    bool has_all_roots, shares_all;
} extent;

static void widen(span *s, size_t count)
{
    s->min = s->max ? MIN(s->min, count) : count;
    s->max = MAX(s->max, count);
}

static extent extent_of(const family *f)
{
    extent e = {.has_all_roots = true, .shares_all = true};
    for (const curve *c = f->curves; c < f->curves + f->count; c++)
        for (const curve_point *p = c->points; p < c->points + c->count; p++) {
            const fold_point *const point = p->row->folded->point;
            if (p->row->status != ROW_OK)
                continue;
            for (size_t i = 0; i < point->axes->count; i++)
                widen(&e.values[i], point->values[i]);
            widen(&e.cases, point->cases);
            widen(&e.shared, point->shared);
            e.has_all_roots &= point->has_all_roots;
            e.shares_all &= point->shared == point->cases;
        }
    return e;
}

/* "100", or "64 to 100" */
static size_text span_text(span s)
{
    size_text t = {""};
    if (s.min < s.max)
        CAPTION_ADD(t, "%zu to ", s.min);
    CAPTION_ADD(t, "%zu", s.max);
    return t;
}

/* The set stands for the PE count, and a collective may have no use for an axis. */
static bool is_worth_naming(const fold_axes *axes, const fold_axis *a, const result_row *row)
{
    return fold_axis_is(a, "pes")                             ? !fold_axes_have(axes, "set")
           : fold_axis_is(a, "root")                          ? row_has_root(row)
           : fold_axis_is(a, "bytes")                         ? row_has_data(row)
           : fold_axis_is(a, "type") || fold_axis_is(a, "op") ? row_reduces(row)
                                                              : true;
}

/* "100 sets and all roots", or "" if each point has one case. */
static caption folded_axes(const family *f)
{
    const fold_axes *const axes = family_row(f)->folded->point->axes;
    const extent e = extent_of(f);
    caption list = {""}, last = {""};
    for (size_t i = 0; i < axes->count; i++) {
        const fold_axis *const a = &axes->items[i];
        if (e.values[i].max < 2 || !is_worth_naming(axes, a, family_row(f)))
            continue;
        if (last.text[0])
            CAPTION_ADD(list, "%s%s", list.text[0] ? ", " : "", last.text);
        last = (caption){""};
        CAPTION_ADD(last, "%s %s%s",
                    fold_axis_is(a, "root") && e.has_all_roots ? "all"
                                                               : span_text(e.values[i]).text,
                    a->plural ? "" : "values of ", a->plural ? a->plural : a->name.text);
    }
    CAPTION_ADD(list, "%s%s", list.text[0] ? " and " : "", last.text);
    return list;
}

caption caption_shared_cases(const family *f)
{
    const extent e = extent_of(f);
    caption c = {""};
    if (!e.shares_all && !family_row(f)->has_own_cases)
        CAPTION_ADD(c, ", in the %s of %s cases that all ran", span_text(e.shared).text,
                    span_text(e.cases).text);
    return c;
}

caption caption_fold(const family *f)
{
    const caption axes = family_row(f)->folded ? folded_axes(f) : (caption){""};
    caption c = {""};
    if (axes.text[0])
        CAPTION_ADD(c, "geometric mean over %s%s", axes.text, caption_shared_cases(f).text);
    return c;
}

caption caption_axis_list(const fold_axes *axes)
{
    caption list = {""};
    for (const fold_axis *a = axes->items; a < axes->items + axes->count; a++)
        if (!fold_axis_is(a, "pes") || !fold_axes_have(axes, "set"))
            CAPTION_ADD(list, "%s%s", list.text[0] ? "," : "", a->name.text);
    return list;
}

caption caption_case(const fold_axes *axes, const result_row *row)
{
    enum { LONGEST_VALUE = 40 };
    caption c = {""};
    for (const fold_axis *a = axes->items; a < axes->items + axes->count; a++) {
        if (!is_worth_naming(axes, a, row))
            continue;
        size_text buffer;
        const char *value = fold_axis_value(a, row, &buffer);
        const bool is_size = fold_axis_is(a, "bytes");
        if (is_size) {
            buffer = caption_x(SIZE_AXIS, (double)row->bytes);
            value = buffer.text;
        }
        CAPTION_ADD(c, "%s", c.text[0] ? " " : "");
        if (!is_size && !fold_axis_has_names(a))
            CAPTION_ADD(c, "%s ", a->name.text);
        CAPTION_ADD(c, "%.*s%s", LONGEST_VALUE, value, strlen(value) > LONGEST_VALUE ? "..." : "");
    }
    return c;
}
