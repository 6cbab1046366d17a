#include "report/fold_answer.h"

#include "analysis/labels.h"
#include "base/memory.h"
#include "base/names.h"
#include "report/conclusions.h"

/* Above this many runs of sizes with one verdict, the sizes are counted and not named. */
enum { MAX_RUNS = 3 };

static const struct {
    const char *words, *preposition;
} PHRASES[VERDICT_COUNT] = {[VERDICT_FASTER] = {"faster", "than"},
                            [VERDICT_SLOWER] = {"slower", "than"},
                            [VERDICT_EQUAL] = {"as fast", "as"},
                            [VERDICT_UNCLEAR] = {"not clearly different", "from"}};

typedef struct size_run {
    speedup_verdict verdict;
    double first, last;
} size_run;

/* One algorithm against an opponent at each size. It starts zeroed. */
typedef struct contest {
    fold_speedup overall;
    size_t sizes[VERDICT_COUNT], size_count;
    size_run runs[MAX_RUNS];
    size_t run_count;
    speedup_verdict last;
} contest;

static void add_size(contest *t, const fold_comparison *c, const family *f, double x,
                     const result_row *opponent, const result_row *row)
{
    fold_speedup here = {0};
    if (!opponent && !row)
        return;
    fold_speedup_add(&here, c->fold, opponent, row);
    fold_speedup_add(&t->overall, c->fold, opponent, row);
    if (!fold_speedup_cases(&here))
        return;
    const speedup_verdict v = speedup_sum_verdict(&here.sum, f->comparisons);
    const bool starts_run = !t->size_count++ || v != t->last;
    t->sizes[v]++;
    t->last = v;
    t->run_count += starts_run;
    if (t->run_count <= MAX_RUNS) {
        size_run *const run = &t->runs[t->run_count - 1];
        *run = (size_run){v, starts_run ? x : run->first, x};
    }
}

/* Adds the `index`th of `count` clauses, as far as its sizes. The first names the opponent. */
static void add_clause(caption *text, size_t index, size_t count, speedup_verdict v,
                       const char *opponent)
{
    CAPTION_ADD(*text, "%s%s", !index ? "" : index + 1 < count ? ", " : ", and ", PHRASES[v].words);
    if (!index)
        CAPTION_ADD(*text, " %s %s", PHRASES[v].preposition, opponent);
}

/* "faster than ring from 8 B to 1 KiB, and slower at 2 KiB" */
static caption verdicts_by_size(const contest *t, const family *f, const char *opponent)
{
    caption text = {""};
    if (t->run_count > MAX_RUNS) {
        size_t count = 0, index = 0;
        for (speedup_verdict v = 0; v < VERDICT_COUNT; v++)
            count += t->sizes[v] > 0;
        for (speedup_verdict v = 0; v < VERDICT_COUNT; v++)
            if (t->sizes[v]) {
                add_clause(&text, index++, count, v, opponent);
                CAPTION_ADD(text, " at %zu size%s", t->sizes[v], t->sizes[v] > 1 ? "s" : "");
            }
        return text;
    }
    for (size_t i = 0; i < t->run_count; i++) {
        const size_run *const run = &t->runs[i];
        add_clause(&text, i, t->run_count, run->verdict, opponent);
        if (t->run_count == 1 && t->size_count == f->x_count)
            CAPTION_ADD(text, "%s",
                        f->x_count == 1                   ? ""
                        : run->verdict == VERDICT_UNCLEAR ? " at any size"
                                                          : " at every size");
        else if (run->first == run->last)
            CAPTION_ADD(text, " at %s", caption_x(SIZE_AXIS, run->first).text);
        else
            CAPTION_ADD(text, " from %s to %s", caption_x(SIZE_AXIS, run->first).text,
                        caption_x(SIZE_AXIS, run->last).text);
    }
    return text;
}

static fo_status add_sentence(strings *lines, const contest *t, const family *f, const char *name,
                              const char *opponent, fo_error *error)
{
    const fold_speedup *const s = &t->overall;
    if (!t->size_count)
        return ADD_MESSAGE(lines, error, "%s shares no case with %s.", name, opponent);
    caption partial = {""};
    if (fold_speedup_cases(s) < s->possible)
        CAPTION_ADD(partial, " in only %zu of %zu cases", fold_speedup_cases(s), s->possible);
    return ADD_MESSAGE(
        lines, error,
        "%s is on average %s: %s speed-up %s, with %zu win%s, %zu tie%s and %zu loss%s%s.", name,
        verdicts_by_size(t, f, opponent).text, caption_timing(f).text,
        conclusion_factor(speedup_sum_mean(&s->sum).factor).text, s->wins, s->wins == 1 ? "" : "s",
        s->ties, s->ties == 1 ? "" : "s", s->losses, s->losses == 1 ? "" : "es", partial.text);
}

/* The algorithm with the lowest mean at `x` that is not the user's own, or NULL. */
static const curve *best_built_in(const family *means, double x)
{
    const curve *best = NULL;
    for (const curve *c = means->curves; c < means->curves + means->count; c++) {
        const result_row *const row = curve_at(c, x);
        if (row && !row_is_own(row) &&
            (!best || row->time.median_us < curve_at(best, x)->time.median_us))
            best = c;
    }
    return best;
}

/* It adds nothing if the best is the baseline at every size. */
static fo_status answer_for_best(const fold_comparison *c, const family *f, const curve *own,
                                 strings *lines, fo_error *error)
{
    const family *const means = fold_means_of(c, f);
    const curve *only = NULL;
    bool is_one = true;
    contest t = {0};
    for (const double *x = f->xs; means && x < f->xs + f->x_count; x++) {
        const curve *const best = best_built_in(means, *x);
        add_size(&t, c, f, *x, best ? curve_at(best, *x) : NULL, curve_at(own, *x));
        is_one &= !only || !best || best == only;
        only = best ? best : only;
    }
    if (!only || (is_one && names_equal(only->name, f->baseline)))
        return FO_OK;
    caption opponent = {"the best built-in algorithm"};
    if (is_one)
        CAPTION_ADD(opponent, " (%s)", caption_curve(&c->means.families, means, only).text);
    return add_sentence(lines, &t, f, caption_curve(&c->ran.families, f, own).text, opponent.text,
                        error);
}

fo_status fold_family_answers(const fold_comparison *c, const family *f, bool needs_heading,
                              strings *lines, fo_error *error)
{
    const families *const all = &c->ran.families;
    const curve *const baseline = baseline_curve(f);
    for (const curve *own = f->curves; own < f->curves + f->count; own++) {
        if (!row_is_own(own->points->row) || !baseline || f->count < 2)
            continue;
        if (needs_heading)
            TRY(ADD_MESSAGE(lines, error, "%s:", caption_heading(all, f).text));
        needs_heading = false;
        if (own != baseline) {
            contest t = {0};
            for (const double *x = f->xs; x < f->xs + f->x_count; x++)
                add_size(&t, c, f, *x, curve_at(baseline, *x), curve_at(own, *x));
            TRY(add_sentence(lines, &t, f, caption_curve(all, f, own).text,
                             caption_curve(all, f, baseline).text, error));
        }
        TRY(answer_for_best(c, f, own, lines, error));
    }
    return FO_OK;
}

static fo_status answer_for_absent(const fold *f, strings *lines, fo_error *error)
{
    strings named = {0};
    fo_status status = results_list_algorithms(&f->ran, &named, error);
    for (const result_row *row = f->means.rows;
         status == FO_OK && row < f->means.rows + f->means.count; row++) {
        if (row->folded->count || !row_is_own(row) ||
            names_index(&named, row->algorithm) < named.count)
            continue;
        status = strings_add(&named, "%s", row->algorithm)
                     ? ADD_MESSAGE(lines, error, "%s ran in no case: %s",
                                   row_shown_name(row, row->algorithm).text, row->note)
                     : FAIL_MEMORY(error);
    }
    strings_free(&named);
    return status;
}

fo_status fold_answers(const fold_comparison *c, strings *lines, fo_error *error)
{
    for (size_t i = 0; i < c->ran.families.count; i++)
        TRY(fold_family_answers(c, &c->ran.families.items[i], c->ran.families.count > 1, lines,
                                error));
    return answer_for_absent(c->fold, lines, error);
}
