#include "analysis/fold_comparison.h"

#include "base/memory.h"

#include <stdlib.h>

static const family **place_of(const fold_comparison *c, const result_row *row)
{
    return &c->by_point[row->folded->point - c->fold->points];
}

/* The rows of one point are over the same cases, but each machine has its own points. */
static bool have_same_cases(const result_row *a, const result_row *b)
{
    const fold_point *const first = a->folded->point, *const second = b->folded->point;
    if (first == second)
        return true;
    size_t count = 0;
    for (shared_cases s = {a, .folded_row = b}; shared_cases_next(&s);)
        count++;
    return count == first->cases && count == second->cases && count == first->shared &&
           count == second->shared;
}

/* Returns false if some family has means that cannot be compared. */
static bool index_means(const fold_comparison *c)
{
    const families *const all = &c->means.families;
    for (const family *f = all->items; f < all->items + all->count; f++)
        for (const curve *one = f->curves; one < f->curves + f->count; one++)
            for (const curve_point *p = one->points; p < one->points + one->count; p++) {
                if (!have_same_cases(p->row, family_fastest(f, p->x)))
                    return false;
                *place_of(c, p->row) = f;
            }
    return true;
}

fo_status fold_comparison_open(const fold *f, const char *baseline, bool across_machines,
                               fold_comparison *c, strings *warnings, fo_error *error)
{
    c->fold = f;
    TRY(comparison_open(&f->ran, baseline, across_machines, &c->ran, warnings, error));
    c->by_point = allocate(f->means.count, sizeof(const family *));
    if (!c->by_point)
        return FAIL_MEMORY(error);
    strings repeated = {0};
    const fo_status status =
        comparison_open(&f->means, baseline, across_machines, &c->means, &repeated, error);
    strings_free(&repeated);
    if (status != FO_BAD_INPUT && (status != FO_OK || index_means(c)))
        return status;
    comparison_free(&c->means);
    return ADD_MESSAGE(warnings, error,
                       "the algorithms' means would be over different cases, so none is named the "
                       "fastest, and only pairs are compared");
}

void fold_comparison_free(fold_comparison *c)
{
    comparison_free(&c->ran);
    comparison_free(&c->means);
    free(c->by_point);
}

const family *fold_means_of(const fold_comparison *c, const family *f)
{
    for (size_t i = 0; c->means.families.count && i < f->x_count; i++)
        if (*place_of(c, f->fastest[i]))
            return *place_of(c, f->fastest[i]);
    return NULL;
}

bool shared_cases_next(shared_cases *s)
{
    if (!s->folded_baseline || !s->folded_row)
        return false;
    const folded_row *const a = s->folded_baseline->folded, *const b = s->folded_row->folded;
    while (s->in_baseline < a->count && s->in_row < b->count) {
        const fold_case base = a->cases[s->in_baseline], other = b->cases[s->in_row];
        s->in_baseline += base.number <= other.number;
        s->in_row += other.number <= base.number;
        if (base.number == other.number) {
            s->baseline = base.row;
            s->row = other.row;
            return true;
        }
    }
    return false;
}

void fold_speedup_add(fold_speedup *s, const fold *f, const result_row *baseline,
                      const result_row *row)
{
    s->possible += (row ? row : baseline)->folded->point->cases;
    for (shared_cases both = {baseline, .folded_row = row}; shared_cases_next(&both);) {
        if (!shared_case_has_ratio(&both)) {
            s->ties++;
            continue;
        }
        const speedup one = speedup_over(both.baseline, both.row);
        speedup_sum_add(&s->sum, one);
        if (speedup_is_clear(one, f->comparisons))
            s->wins++;
        else if (clearly_beats(both.baseline, both.row, f->comparisons))
            s->losses++;
        else
            s->ties++;
        if (!s->worst.row || one.factor < s->worst.factor)
            s->worst = (extreme_case){one.factor, both.row};
        if (!s->best.row || one.factor > s->best.factor)
            s->best = (extreme_case){one.factor, both.row};
    }
}
