#include "analysis/ranking.h"

#include "analysis/speedup.h"
#include "base/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where times have no interval, an algorithm keeps the next size if it is this close and not
 * clearly beaten, so that a table does not switch between tied algorithms. */
static const double KEEP_WITHIN = 1.02;

int compare_groups(const result_row *a, const result_row *b)
{
    const int order = strcmp(a->collective, b->collective);
    return order ? order : compare_uint64(a->pes, b->pes);
}

int compare_sizes(const result_row *a, const result_row *b)
{
    const int order = compare_groups(a, b);
    return order ? order : compare_uint64(a->bytes, b->bytes);
}

static int compare_scores(const result_row *a, const result_row *b)
{
    const int order = compare_sizes(a, b);
    return order ? order : strcmp(a->algorithm, b->algorithm);
}

static int by_case(const void *first, const void *second)
{
    const row_pointer a = *(const row_pointer *)first, b = *(const row_pointer *)second;
    int order = compare_uint64(a->root, b->root);
    order = order ? order : strcmp(a->set, b->set);
    order = order ? order : strcmp(a->shares, b->shares);
    order = order ? order : strcmp(a->skew, b->skew);
    order = order ? order : strcmp(a->costs, b->costs);
    order = order ? order : a->in_place - b->in_place;
    order = order ? order : strcmp(a->type, b->type);
    return order ? order : strcmp(a->op, b->op);
}

static int by_case_and_source(const void *first, const void *second)
{
    const row_pointer a = *(const row_pointer *)first, b = *(const row_pointer *)second;
    const int order = by_case(first, second);
    return order ? order : strcmp(a->source, b->source);
}

int by_score(const void *first, const void *second)
{
    const int order = compare_scores(*(const row_pointer *)first, *(const row_pointer *)second);
    return order ? order : by_case_and_source(first, second);
}

score score_at(const row_pointer *rows, size_t count)
{
    score s = {.rows = rows};
    double logs = 0, upper_logs = 0;
    for (; s.count < count && compare_scores(*rows, rows[s.count]) == 0; s.count++) {
        s.cases += !s.count || by_case(rows + s.count - 1, rows + s.count) != 0;
        logs += log(rows[s.count]->time.median_us);
        upper_logs += log(row_upper_us(rows[s.count]));
    }
    s.mean_us = exp(logs / (double)s.count);
    s.upper_us = exp(upper_logs / (double)s.count);
    return s;
}

/* The row of the same case, if possible from the same file, where the two were interleaved; or
 * NULL. */
static const result_row *counterpart(const score *s, const row_pointer *row)
{
    const row_pointer *found =
        bsearch(row, s->rows, s->count, sizeof(row_pointer), by_case_and_source);
    if (!found)
        found = bsearch(row, s->rows, s->count, sizeof(row_pointer), by_case);
    return found ? *found : NULL;
}

/* Whether `s` clearly beats `other`, by the geometric mean of the cases' speed-ups. For one case,
 * this is clearly_beats. */
static bool beats(const score *s, const score *other, comparisons tests)
{
    speedup_sum sum = {0};
    for (size_t i = 0; i < other->count; i++) {
        const result_row *const row = counterpart(s, other->rows + i);
        if (row)
            speedup_sum_add(&sum, speedup_over(other->rows[i], row));
    }
    return speedup_is_clear(speedup_sum_mean(&sum), tests);
}

const score *score_of(ranking r, const char *algorithm)
{
    for (const score *s = r.first; s < r.end; s++)
        if (names_equal(s->rows[0]->algorithm, algorithm))
            return s;
    return NULL;
}

/* An algorithm that skipped some case has no comparable mean, and ranks below any that ran more.
 */
static const score *fastest_in(ranking r)
{
    const score *best = r.first;
    for (const score *s = r.first; s < r.end; s++)
        if (s->cases > best->cases || (s->cases == best->cases && s->mean_us < best->mean_us))
            best = s;
    return best;
}

/* The scores that each score of a ranking is tested against. */
typedef struct reference_scores {
    const score *fastest, *native;
    top_candidates top_candidates;
    comparisons tests;
} reference_scores;

static bool is_ahead(const reference_scores *refs, const score *other, const score *s)
{
    return other->mean_us < s->mean_us && beats(other, s, refs->tests);
}

/* The rule of shares_lead, for scores. */
static bool leads(const reference_scores *refs, const score *s)
{
    if (is_ahead(refs, refs->fastest, s))
        return false;
    for (size_t i = 0; i < refs->top_candidates.count; i++)
        if (is_ahead(refs, refs->top_candidates.best[i].item, s))
            return false;
    return true;
}

static bool is_eligible(const reference_scores *refs, const score *s)
{
    return s->cases == refs->fastest->cases &&
           (!refs->native || beats(s, refs->native, refs->tests)) && leads(refs, s);
}

/* Whether the previous winner may stay. With intervals only a clear loss counts, since noise often
 * exceeds any fixed margin. */
static bool is_near(const score *kept, const score *best)
{
    const result_row *const row = *kept->rows;
    return (!row_is_exact(row) && !isnan(row->time.low_us)) ||
           kept->mean_us <= KEEP_WITHIN * best->mean_us;
}

const score *winner_of(ranking r, const score *previous, comparisons tests)
{
    reference_scores refs = {fastest_in(r), score_of(r, "native"), .tests = tests};
    for (const score *s = r.first; s < r.end; s++)
        if (s->cases == refs.fastest->cases)
            top_candidates_add(&refs.top_candidates, s, s->upper_us);
    if (refs.native && leads(&refs, refs.native))
        return refs.native;
    const score *best = is_eligible(&refs, refs.fastest) ? refs.fastest : NULL;
    for (const score *s = r.first; s < r.end; s++)
        if ((!best || s->mean_us < best->mean_us) && is_eligible(&refs, s))
            best = s;
    best = best ? best : refs.fastest;
    const score *const kept = previous ? score_of(r, previous->rows[0]->algorithm) : NULL;
    return kept && is_near(kept, best) && is_eligible(&refs, kept) ? kept : best;
}
