#include "report/table/model.h"

#include "analysis/labels.h"
#include "analysis/selection.h"
#include "analysis/speedup.h"
#include "base/memory.h"
#include "base/names.h"
#include "report/table/machines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct builder {
    const table_options *options;
    comparisons comparisons;
    table_visitor *visit;
    void *context;
} builder;

/* The columns of a table of a single point, which has room for more than the median. */
typedef enum statistic { MEDIAN, INTERVAL, BANDWIDTH, RATIO, STATISTIC_COUNT } statistic;

/* A family that has only flat curves has no x, and its rows are at any. */
static double x_at(const family *f, size_t index)
{
    return f->x_count ? f->xs[index] : 0;
}

static const result_row *timed_row(const curve *c, double x)
{
    const result_row *const row = c ? curve_at(c, x) : NULL;
    return row && row->status == ROW_OK ? row : NULL;
}

static bool has_time(const curve *c)
{
    for (size_t i = 0; i < c->count; i++)
        if (c->points[i].row->status == ROW_OK)
            return true;
    return false;
}

static const curve *curve_called(const family *f, const char *name)
{
    for (const curve *c = f->curves; name && c < f->curves + f->count; c++)
        if (names_equal(c->name, name) ||
            names_equal(row_shown_name(c->points->row, c->name).text, name))
            return c;
    return NULL;
}

/* The baseline's index among the curves, or their count if it has no time on any machine. */
static size_t find_baseline(const machine_group *g, const char *name)
{
    const family *const first = g->families[0];
    const curve *const found = curve_called(first, name);
    for (size_t i = 0; found && i < g->count; i++)
        if (has_time(&g->families[i]->curves[found - first->curves]))
            return (size_t)(found - first->curves);
    return first->count;
}

static cell_kind kind_of(const family *f, const curve *c, double x)
{
    const result_row *const row = curve_at(c, x);
    if (!row || row->status != ROW_OK)
        return !row ? CELL_ABSENT : row->status == ROW_SKIPPED ? CELL_SKIPPED : CELL_FAILED;
    if (f->count < 2)
        return CELL_PLAIN;
    if (row->time.median_us <= family_fastest(f, x)->time.median_us * (1 + 1e-8))
        return CELL_FASTEST;
    return f->x_count && shares_lead(f, c, x) ? CELL_CLOSE : CELL_PLAIN;
}

static size_text time_text(time_unit unit, const result_row *row, double time_us)
{
    const double value = unit_convert(unit, row, time_us);
    size_text whole = {""};
    if (unit.kind != UNIT_CYCLES || fabs(value - round(value)) > 1e-3)
        return caption_figure(value);
    CAPTION_ADD(whole, "%.0f", value);
    return whole;
}

/* Two decimals, which line up, unless the ratio is very large or very small. */
static size_text ratio_text(double ratio)
{
    size_text text = {""};
    const int decimals = ratio >= 100               ? 0
                         : ratio > 0 && ratio < 0.1 ? 1 - (int)floor(log10(ratio))
                                                    : 2;
    CAPTION_ADD(text, "%.*f", MIN(decimals, 9), ratio);
    return text;
}

static size_text speedup_text(const result_row *base, const result_row *row)
{
    return !base ? (size_text){""} : ratio_text(base == row ? 1 : speedup_over(base, row).factor);
}

/* `base` is the baseline's curve, or NULL. */
static size_text statistic_text(statistic which, const family *f, const curve *base,
                                const result_row *row, time_unit unit)
{
    const double fastest_us = family_fastest(f, x_at(f, 0))->time.median_us;
    size_text text = {""};
    if (which == MEDIAN)
        text = time_text(unit, row, row->time.median_us);
    else if (which == INTERVAL && isfinite(row->time.low_us))
        CAPTION_ADD(text, "%s to %s", time_text(unit, row, row->time.low_us).text,
                    time_text(unit, row, row->time.high_us).text);
    else if (which == BANDWIDTH && row_algbw(row) > 0)
        text = caption_figure(row_algbw(row));
    else if (which == RATIO && base)
        text = speedup_text(timed_row(base, x_at(f, 0)), row);
    else if (which == RATIO && fastest_us > 0 && f->count > 1)
        text = ratio_text(row->time.median_us / fastest_us);
    return text;
}

static table_cell make_cell(const table *t, const family *f, const curve *c, const curve *base,
                            size_t point)
{
    const double x = x_at(f, t->is_single_point ? 0 : point);
    const result_row *const row = timed_row(c, x);
    const time_unit unit = t->points[point].unit;
    table_cell cell = {.kind = t->is_single_point && point ? CELL_PLAIN : kind_of(f, c, x)};
    if (row && t->is_single_point)
        cell.number = statistic_text((statistic)point, f, base, row, unit);
    else if (row && base && !timed_row(base, x))
        cell.kind = CELL_ABSENT;
    else if (row)
        cell.number = base ? speedup_text(timed_row(base, x), row)
                           : time_text(unit, row, row->time.median_us);
    return cell;
}

typedef struct time_range {
    double min_us, max_us;
} time_range;

/* Of the times above 0 at the xs from `first` to before `end`. */
static time_range range_of(const machine_group *g, size_t first, size_t end)
{
    time_range range = {0};
    for (size_t i = 0; i < g->count; i++) {
        const family *const f = g->families[i];
        for (const curve *c = f->curves; c < f->curves + f->count; c++)
            for (size_t x = first; x < end; x++) {
                const result_row *const row = timed_row(c, x_at(f, x));
                const double us = row ? row->time.median_us : 0;
                if (us > 0)
                    range = (time_range){range.min_us > 0 ? fmin(range.min_us, us) : us,
                                         fmax(range.max_us, us)};
            }
    }
    return range;
}

/* One unit serves a table if it needs at most one zero after the point, and four digits before it.
 * Otherwise each point has its own, which all algorithms share so that they can be compared. */
static void choose_units(table *t, const machine_group *g, time_unit asked)
{
    const time_range whole = range_of(g, 0, t->is_single_point ? 1 : t->point_count);
    const time_unit unit = unit_choose(asked, whole.min_us, whole.max_us);
    const double per_us = unit_convert(unit, family_row(g->families[0]), 1);
    const bool serves_all = t->is_single_point || *t->baseline.text ||
                            (whole.min_us * per_us >= 0.01 && whole.max_us * per_us < 1e4);
    t->has_one_unit = true;
    for (size_t i = 0; i < t->point_count; i++) {
        const time_range own = serves_all ? whole : range_of(g, i, i + 1);
        t->points[i].unit = i && own.max_us <= 0 ? t->points[i - 1].unit
                                                 : unit_choose(asked, own.min_us, own.max_us);
        t->has_one_unit &= t->points[i].unit.kind == t->points->unit.kind;
    }
}

static void name_points(table *t, const family *f, bool has_baseline)
{
    static const size_text STATISTICS[] = {{"median"}, {"95% interval"}, {"GB/s"}, {"/ fastest"}};
    for (size_t i = 0; i < t->point_count; i++)
        t->points[i].name = t->is_single_point ? STATISTICS[i] : caption_x(t->axis, f->xs[i]);
    if (t->is_single_point && has_baseline)
        t->points[RATIO].name = (size_text){"speed-up"};
}

static fo_status fill_table(table *t, const machine_group *g, const table_options *options,
                            fo_error *error)
{
    const family *const first = g->families[0];
    for (const curve *c = first->curves; c < first->curves + first->count; c++)
        TRY(ADD_MESSAGE(&t->algorithms, error, "%s", row_shown_name(c->points->row, c->name).text));
    t->points = allocate(t->point_count, sizeof *t->points);
    t->cells = allocate(g->count * first->count, t->point_count * sizeof *t->cells);
    if (!t->points || !t->cells)
        return FAIL_MEMORY(error);
    const size_t base = find_baseline(g, options->baseline);
    if (base < first->count)
        CAPTION_ADD(t->baseline, "%s", t->algorithms.items[base]);
    name_points(t, first, base < first->count);
    choose_units(t, g, options->unit);
    table_cell *cell = t->cells;
    for (size_t i = 0; i < g->count; i++) {
        const family *const f = g->families[i];
        const curve *const own_base = base < f->count ? &f->curves[base] : NULL;
        for (const curve *c = f->curves; c < f->curves + f->count; c++)
            for (size_t point = 0; point < t->point_count; point++, cell++) {
                *cell = make_cell(t, f, c, own_base, point);
                t->kinds |= 1U << cell->kind;
            }
    }
    return FO_OK;
}

static fo_status visit_table(const machine_group *g, void *context, fo_error *error)
{
    const builder *const b = context;
    const family *const first = g->families[0];
    table t = {.collective = family_row(first)->collective,
               .axis = g->all->axis,
               .compared = family_row(first)->fixed_algorithm ? "" : "algorithm",
               .is_single_point = first->x_count <= 1,
               .point_count = first->x_count <= 1 ? STATISTIC_COUNT : first->x_count};
    fo_status status = machine_group_describe(g, &t, error);
    if (status == FO_OK)
        status = fill_table(&t, g, b->options, error);
    if (status == FO_OK)
        status = b->visit(&t, b->context, error);
    strings_free(&t.machines);
    strings_free(&t.algorithms);
    free(t.points);
    free(t.cells);
    return status;
}

static size_t count_single_points(const families *all)
{
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        count += all->items[i].x_count <= 1;
    return count;
}

/* The axis with the fewest tables is best. A parameter saves none, so it is chosen only if nothing
 * else varies, and if it does not take the baseline's name apart. */
static bool is_better_axis(const families *tried, const families *best, const char *baseline)
{
    if (tried->axis.kind != AXIS_PARAMETER)
        return tried->count < best->count;
    return count_single_points(tried) == 0 && count_single_points(best) == best->count &&
           (!baseline || curve_called(tried->items, baseline));
}

static fo_status visit_collective(const results *r, void *context, fo_error *error)
{
    const builder *const b = context;
    strings axes = {0};
    families best = {0};
    fo_status status = axis_names(r, &axes, error);
    const size_t asked = b->options->x ? names_index(&axes, b->options->x) : axes.count;
    for (size_t i = 0; i < axes.count && status == FO_OK; i++) {
        if (asked < axes.count && i != asked)
            continue;
        families tried;
        status = families_group(r, axis_at(&axes, i), false, &tried, error);
        if (status == FO_OK &&
            (!best.count || is_better_axis(&tried, &best, b->options->baseline))) {
            families_free(&best);
            best = tried;
        } else {
            families_free(&tried);
        }
    }
    for (size_t i = 0; i < best.count; i++)
        best.items[i].comparisons = b->comparisons;
    if (status == FO_OK)
        status = machine_groups_visit(&best, visit_table, context, error);
    families_free(&best);
    strings_free(&axes);
    return status;
}

/* Counts over all collectives and along the size, so that the marks agree with the winners. */
static fo_status count_comparisons(const results *r, comparisons *total, fo_error *error)
{
    families all;
    const fo_status status = families_group(r, SIZE_AXIS, false, &all, error);
    if (status == FO_OK && all.count)
        *total = all.items->comparisons;
    families_free(&all);
    return status;
}

typedef fo_status name_lister(const results *r, strings *names, fo_error *error);

static fo_status check_name(const results *r, const char *kind, const char *typed,
                            name_lister *list, fo_error *error)
{
    strings names = {0};
    size_t index;
    fo_status status = list(r, &names, error);
    if (status == FO_OK)
        status =
            names_find(kind, typed, (const char *const *)names.items, names.count, &index, error);
    strings_free(&names);
    return status;
}

static fo_status check_baseline(const results *r, const char *typed, fo_error *error)
{
    const result_row *found = NULL;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (row_is_called(row, typed)) {
            if (row->status == ROW_OK)
                return FO_OK;
            found = row;
        }
    if (found)
        return FAIL(error, FO_BAD_INPUT, "the baseline %s has no time: %s", typed, found->note);
    return check_name(r, "baseline", typed, results_list_algorithms, error);
}

fo_status tables_visit(const results *r, const table_options *options, table_visitor *visit,
                       void *context, fo_error *error)
{
    if (options->baseline)
        TRY(check_baseline(r, options->baseline, error));
    if (options->x)
        TRY(check_name(r, "axis", options->x, axis_names, error));
    builder b = {.options = options, .visit = visit, .context = context};
    TRY(count_comparisons(r, &b.comparisons, error));
    return select_each_collective(r, visit_collective, &b, error);
}
