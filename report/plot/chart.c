#include "report/plot/chart.h"

#include "analysis/labels.h"
#include "base/memory.h"
#include "base/names.h"
#include "report/plot/curve_choice.h"
#include "report/plot/style.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A time that equals its bound may differ from it by this share in a results file. */
static const double ROUNDING = 1e-5;

static double value_of(const chart *c, const result_row *row, double time_us)
{
    if (c->quantity == QUANTITY_TIME)
        return unit_convert(c->unit, row, time_us);
    if (c->quantity == QUANTITY_SPEEDUP)
        return 1 / time_us;
    return row->bytes ? row_algbw_at(row, time_us) : NAN;
}

size_t chart_point_count(const chart *c, const curve *each)
{
    return !each ? 0 : each->flat ? c->x_count : each->count;
}

chart_point chart_point_at(const chart *c, const curve *each, size_t index)
{
    const curve_point p =
        each->flat ? (curve_point){c->xs[index], each->points->row} : each->points[index];
    const summary *const time = &p.row->time;
    const double y = value_of(c, p.row, time->median_us);
    const double a = value_of(c, p.row, time->low_us), b = value_of(c, p.row, time->high_us);
    return (chart_point){p.x, isfinite(y) ? y : NAN, fmin(y, fmin(a, b)), fmax(y, fmax(a, b))};
}

bool curve_has_intervals(const curve *each)
{
    for (size_t i = 0; each && i < each->count; i++)
        if (isfinite(each->points[i].row->time.low_us))
            return true;
    return false;
}

/* The row of this machine that gives the highest bound at `x`, or NULL. */
static const result_row *highest_bound(const chart *c, size_t panel, size_t machine, double x)
{
    const result_row *best = NULL;
    for (const trace *t = c->traces; t < c->traces + c->count; t++) {
        const result_row *const row =
            t->machine == machine && t->curves[panel] ? curve_at(t->curves[panel], x) : NULL;
        if (row && row->bound_us > (best ? best->bound_us : 0))
            best = row;
    }
    return best;
}

double chart_bound_at(const chart *c, size_t panel, size_t machine, double x)
{
    const result_row *const best = highest_bound(c, panel, machine, x);
    return best ? value_of(c, best, best->bound_us) : NAN;
}

static bool beats_bound(const chart *c, size_t panel, size_t machine)
{
    for (const trace *t = c->traces; t < c->traces + c->count; t++)
        for (size_t i = 0; t->machine == machine && t->curves[panel] && i < t->curves[panel]->count;
             i++) {
            const curve_point p = t->curves[panel]->points[i];
            const result_row *const bound = highest_bound(c, panel, machine, p.x);
            if (bound && p.row->time.median_us < bound->bound_us * (1 - ROUNDING))
                return true;
        }
    return false;
}

static void add_bound(chart *c, size_t panel, size_t machine)
{
    if (beats_bound(c, panel, machine)) {
        c->is_bound_beaten = true;
        return;
    }
    for (size_t i = 0; i < c->x_count; i++) {
        const double y = chart_bound_at(c, panel, machine, c->xs[i]);
        c->has_bound[panel][machine] |= isfinite(y);
        extent_add(&c->values, y);
    }
}

static void measure_curves(chart *c)
{
    c->values = (extent){0};
    for (const trace *t = c->traces; t < c->traces + c->count; t++)
        for (size_t panel = 0; panel < c->panel_count; panel++)
            for (size_t i = 0; i < chart_point_count(c, t->curves[panel]); i++) {
                const chart_point p = chart_point_at(c, t->curves[panel], i);
                if (isnan(p.y))
                    continue;
                /* One very wide interval must not flatten the curves. */
                extent_add(&c->values, fmax(p.low, p.y / 2));
                extent_add(&c->values, fmin(p.high, p.y * 2));
            }
}

/* A bound is far above most speed-ups, and would flatten them. */
static void measure(chart *c)
{
    measure_curves(c); /* in us if the unit is auto */
    c->unit = unit_choose(c->unit, c->values.min, c->values.max);
    measure_curves(c);
    const bound_choice asked = c->options->bound;
    if (asked == BOUND_AUTO ? c->quantity == QUANTITY_SPEEDUP : asked == BOUND_HIDDEN)
        return;
    for (size_t panel = 0; panel < c->panel_count; panel++)
        for (size_t machine = 0; machine < c->machine_count; machine++)
            add_bound(c, panel, machine);
}

static bool list_xs(chart *c)
{
    size_t total = 0;
    for (size_t i = 0; i < c->panel_count; i++)
        total += c->panels[i]->x_count;
    double *end = c->xs = allocate(total, sizeof *c->xs);
    for (size_t i = 0; end && i < c->panel_count; i++)
        end = mempcpy(end, c->panels[i]->xs, c->panels[i]->x_count * sizeof *c->xs);
    c->x_count = end ? xs_sort(c->xs, total) : 0;
    return end;
}

static bool is_taken(const chart *c, const trace *t, size_t style)
{
    for (const trace *other = c->traces; other < c->traces + c->count; other++)
        if (other->style == style && strcmp(other->first->name, t->first->name) != 0)
            return true;
    return false;
}

/* Only the first styles differ in every way, so an algorithm with a later one takes a free one. */
static bool choose_styles(chart *c, strings *algorithms)
{
    for (trace *t = c->traces; t < c->traces + c->count; t++) {
        if (!names_add_once(algorithms, t->first->points->row->algorithm))
            return false;
        t->style = names_index(algorithms, t->first->points->row->algorithm);
    }
    for (trace *t = c->traces; t < c->traces + c->count; t++) {
        if (t->style < MAX((size_t)DISTINCT_STYLES, c->count))
            continue;
        for (t->style = 0; is_taken(c, t, t->style);)
            t->style++;
    }
    return true;
}

static void describe_trace(const chart *c, trace *t)
{
    size_t panel = 0;
    while (!t->curves[panel])
        panel++;
    t->label = caption_curve(c->families, c->panels[panel], t->first);
    if (t->first->flat)
        CAPTION_ADD(t->label, " (not swept)");
    t->rank = -fmax(chart_point_at(c, t->first, chart_point_count(c, t->first) - 1).y, 0);
}

static bool comes_before(const trace *a, const trace *b)
{
    const bool a_is_own = row_is_own(a->first->points->row);
    return a_is_own != row_is_own(b->first->points->row) ? a_is_own : a->rank < b->rank;
}

/* Unlike qsort, this keeps equal traces in the order of their rows. */
static void sort_traces(chart *c)
{
    for (trace *next = c->traces; next < c->traces + c->count; next++) {
        const trace moved = *next;
        trace *place = next;
        for (; place > c->traces && comes_before(&moved, place - 1); place--)
            *place = place[-1];
        *place = moved;
    }
}

fo_status chart_arrange(chart *c, strings *algorithms, fo_error *error)
{
    if (!list_xs(c) || !curves_choose(c))
        return FAIL_MEMORY(error);
    sort_traces(c); /* the user's own choose their styles first */
    c->unit = c->options->unit;
    measure(c);
    if (!choose_styles(c, algorithms))
        return FAIL_MEMORY(error);
    for (trace *t = c->traces; t < c->traces + c->count; t++)
        describe_trace(c, t);
    sort_traces(c);
    return FO_OK;
}

void chart_free(chart *c)
{
    free(c->xs);
}
