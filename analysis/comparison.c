#include "analysis/comparison.h"

#include "analysis/benchmark_text.h"
#include "analysis/comparability.h"
#include "analysis/fold.h"
#include "analysis/labels.h"
#include "analysis/selection.h"
#include "analysis/speedup.h"
#include "analysis/text_numbering.h"
#include "base/memory.h"
#include "base/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The rows that share a backend, a topology and a kind of timing. */
typedef struct machine_rows {
    const result_row *first;
    bool has_two_curves;
    const result_row *baseline;
} machine_rows;

/* Each row may be of another machine, so both arrays have a place for each row. */
typedef struct partition {
    const results *rows;
    size_t *machine_of;
    machine_rows *machines;
} partition;

static bool find_machines(const partition *p)
{
    text_numbering machines = {0};
    bool done = true;
    for (size_t i = 0; done && i < p->rows->count; i++) {
        const result_row *const row = &p->rows->rows[i];
        uint32_t number;
        done = text_numbering_get(
            &machines, text_format("%s\1%s\1%s", row->backend, row->topology, row->timing),
            &number);
        p->machine_of[i] = number;
        machine_rows *const m = &p->machines[number];
        m->first = m->first ? m->first : row;
        m->has_two_curves |= strcmp(row->algorithm, m->first->algorithm) != 0 ||
                             strcmp(row->transport, m->first->transport) != 0 ||
                             strcmp(row->source, m->first->source) != 0;
    }
    text_numbering_free(&machines);
    return done;
}

/* A benchmark's output names no machine, so it joins the first one that was measured, or else the
 * first. If no machine has two curves, only a comparison between machines can be meant. */
static void join_machines(const partition *p, bool across_machines)
{
    const machine_rows *target = NULL;
    bool any_has_two_curves = false;
    for (const machine_rows *m = p->machines; m < p->machines + p->rows->count; m++) {
        if (!m->first || row_is_of_benchmark(m->first))
            continue;
        any_has_two_curves |= m->has_two_curves;
        if (!target || (row_is_exact(target->first) && !row_is_exact(m->first)))
            target = m;
    }
    for (size_t i = 0; i < p->rows->count; i++)
        if (across_machines || !any_has_two_curves)
            p->machine_of[i] = 0;
        else if (row_is_of_benchmark(&p->rows->rows[i]))
            p->machine_of[i] = (size_t)(target - p->machines);
}

/* As a baseline, native is best, and the user's own algorithm is the last resort. */
static int suitability(const result_row *row)
{
    return names_equal(row->algorithm, "native") ? 2 : !row_is_own(row);
}

/* Each machine takes the most suitable. Among equals it prefers the first built-in algorithm of
 * all, and then its own first. */
static void choose_defaults(const partition *p)
{
    const result_row *const rows = p->rows->rows, *const end = rows + p->rows->count;
    const result_row *preferred = rows;
    while (preferred + 1 < end && row_is_own(preferred))
        preferred++;
    for (const result_row *row = rows; row < end; row++) {
        const result_row **const chosen = &p->machines[p->machine_of[row - rows]].baseline;
        if (!*chosen || suitability(row) > suitability(*chosen) ||
            (suitability(row) == suitability(*chosen) && !row_is_own(row) &&
             names_equal(row->algorithm, preferred->algorithm)))
            *chosen = row;
    }
}

static size_t cases_of(const curve *c)
{
    size_t count = 0;
    for (const curve_point *p = c->points; p < c->points + c->count; p++)
        count += p->row->folded ? p->row->folded->count : 1;
    return count;
}

/* A summary has only the cases in which its baseline ran, so among equals the most cases win. */
static const char *default_of_family(const family *f)
{
    const curve *best = f->curves;
    for (const curve *c = f->curves; c < f->curves + f->count; c++) {
        const int gain = suitability(c->points->row) - suitability(best->points->row);
        if (gain > 0 || (gain == 0 && cases_of(c) > cases_of(best)))
            best = c;
    }
    return best->name;
}

/* With --by, the AXIS= of a name may be left out. */
static bool has_name(const result_row *row, const char *typed)
{
    const char *const equals = row->fixed_algorithm ? strchr(row->algorithm, '=') : NULL;
    return row_is_called(row, typed) || (equals && names_equal(equals + 1, typed));
}

/* Finds the baseline that the user typed, and sets `name` to the rows' spelling of it. */
static fo_status find_typed(const results *r, const char *typed, const char **name, fo_error *error)
{
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (has_name(row, typed)) {
            *name = row->algorithm;
            return FO_OK;
        }
    strings names = {0};
    size_t index;
    fo_status status = results_list_algorithms(r, &names, error);
    if (status == FO_OK)
        status = names_find("baseline", typed, (const char *const *)names.items, names.count,
                            &index, error);
    strings_free(&names);
    return status;
}

static fo_status group_machines(const partition *p, const char *name, bool across_machines,
                                families *all, fo_error *error)
{
    if (!p->machine_of || !p->machines || !find_machines(p))
        return FAIL_MEMORY(error);
    join_machines(p, across_machines);
    choose_defaults(p);
    TRY(families_group_parts(p->rows, p->machine_of, all, error));
    for (family *f = all->items; f < all->items + all->count; f++) {
        const size_t number = p->machine_of[family_row(f) - p->rows->rows];
        f->baseline = name ? name
                      : family_row(f)->folded || family_row(f)->fixed_algorithm
                          ? default_of_family(f)
                          : p->machines[number].baseline->algorithm;
    }
    return FO_OK;
}

fo_status comparison_open(const results *r, const char *baseline, bool across_machines,
                          comparison *c, strings *warnings, fo_error *error)
{
    TRY(select_ok(r, &c->timed, error));
    const size_t count = c->timed.count;
    if (!count)
        return FAIL(error, FO_BAD_INPUT, "there is nothing to compare: no such row is ok");
    const char *name = NULL;
    if (baseline)
        TRY(find_typed(&c->timed, baseline, &name, error));
    const partition p = {&c->timed, allocate(count, sizeof(size_t)),
                         allocate(count, sizeof(machine_rows))};
    const fo_status status = group_machines(&p, name, across_machines, &c->families, error);
    free(p.machine_of);
    free(p.machines);
    TRY(status);
    return check_comparable(&c->timed, &c->families, warnings, error);
}

void comparison_free(comparison *c)
{
    families_free(&c->families);
    results_free(&c->timed);
}

static fo_status add_relative(const family *f, const curve *baseline, results *relative,
                              fo_error *error)
{
    for (const curve *c = f->curves; baseline && c < f->curves + f->count; c++)
        for (const curve_point *p = c->points; p < c->points + c->count; p++) {
            const result_row *const base = curve_at(baseline, p->x);
            if (!base)
                continue;
            const speedup s = speedup_over(base, p->row);
            const bool has_interval = c != baseline && s.low < s.high;
            result_row row = *p->row;
            row.bound_us = base->time.median_us > 0 ? row.bound_us / base->time.median_us : 0;
            row.time = (summary){.median_us = 1 / s.factor,
                                 .low_us = has_interval ? 1 / s.high : NAN,
                                 .high_us = has_interval ? 1 / s.low : NAN};
            TRY(results_add(relative, &row, error));
        }
    return FO_OK;
}

fo_status comparison_relative_times(const comparison *c, results *relative, fo_error *error)
{
    for (const family *f = c->families.items; f < c->families.items + c->families.count; f++)
        TRY(add_relative(f, baseline_curve(f), relative, error));
    return FO_OK;
}
