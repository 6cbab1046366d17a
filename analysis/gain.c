#include "analysis/gain.h"

#include "analysis/ranking.h"
#include "base/memory.h"
#include "base/names.h"
#include "tuning/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct estimator {
    const gain_question *question;
    score *scores;
    ranking *sizes; /* in the order of compare_sizes */
    size_t size_count;
} estimator;

static const result_row *row_of(ranking r)
{
    return *r.first->rows;
}

/* The score at `r` of the algorithm that the winners give to a call like `call`, or NULL. */
static const score *winner_for(const estimator *e, const result_row *call, ranking r)
{
    const size_range *const ranges = e->question->winners->items;
    size_t after = 0;
    for (size_t end = e->question->winners->count; after < end;) {
        const size_t middle = (after + end) / 2;
        const int order = compare_groups(ranges[middle].row, call);
        if (order < 0 || (order == 0 && ranges[middle].from_bytes <= call->bytes))
            after = middle + 1;
        else
            end = middle;
    }
    const size_range *const b = after ? &ranges[after - 1] : NULL;
    return b && compare_groups(b->row, call) == 0
               ? score_of(r, b->is_native ? "native" : b->row->algorithm)
               : NULL;
}

static bool are_comparable(const score *a, const score *b)
{
    return a && b && a->cases == b->cases && a->mean_us > 0 && b->mean_us > 0;
}

/* If `auto` was not swept, the built-in choice may have been, under its own name. Between hosts
 * that choice depends on more than a row tells. */
static const score *score_of_auto(const estimator *e, const tuning *built_in, ranking r)
{
    const result_row *const row = row_of(r);
    const score *const swept = score_of(r, "auto");
    selection_key key = {.pes = (int)row->pes,
                         .bytes = row->bytes,
                         .oversubscribed = strcmp(row->timing, "oversubscribed") == 0};
    if (swept || (strcmp(row->backend, "mpi") == 0 && !e->question->ran_on_one_host) ||
        collective_find(row->collective, &key.collective, NULL) != FO_OK)
        return swept;
    const algorithm *const a = tuning_built_in(built_in, &key);
    return a ? score_of(r, algorithm_label(a, key.collective)) : NULL;
}

static void add_speedup(mean_speedup *mean, const score *baseline, const score *winner)
{
    if (!are_comparable(baseline, winner))
        return;
    const double before = mean->sizes ? log(mean->ratio) * (double)mean->sizes : 0;
    mean->ratio = exp((before + log(baseline->mean_us / winner->mean_us)) / (double)++mean->sizes);
}

static fo_status find_mean_speedups(const estimator *e, expected_gain *gain, fo_error *error)
{
    file_cache files = {0};
    tuning *built_in = NULL;
    const fo_status status = tuning_open(NULL, &files, &built_in, error);
    for (const ranking *r = e->sizes; status == FO_OK && r < e->sizes + e->size_count; r++) {
        const score *const winner = winner_for(e, row_of(*r), *r);
        add_speedup(&gain->over_native, score_of(*r, "native"), winner);
        if (!e->question->is_for_library)
            add_speedup(&gain->over_auto, score_of_auto(e, built_in, *r), winner);
    }
    tuning_close(built_in);
    file_cache_free(&files);
    return status;
}

/* NULL if none is within a factor of 2. */
static const ranking *nearest_size(const estimator *e, const result_row *call)
{
    size_t above = 0;
    for (size_t end = e->size_count; above < end;) {
        const size_t middle = (above + end) / 2;
        if (compare_sizes(row_of(e->sizes[middle]), call) < 0)
            above = middle + 1;
        else
            end = middle;
    }
    const ranking *nearest = NULL;
    double least = 1;
    for (size_t i = above ? above - 1 : 0; i <= above && i < e->size_count; i++) {
        const result_row *const row = row_of(e->sizes[i]);
        const double distance = fabs(log2(((double)row->bytes + 1) / ((double)call->bytes + 1)));
        if (compare_groups(row, call) == 0 && distance <= least) {
            nearest = &e->sizes[i];
            least = distance;
        }
    }
    return nearest;
}

/* Whether the winners would apply to such calls. A non-blocking one may be hidden behind other
 * work. */
static bool can_be_tuned(const gain_question *q, const call_kind *k)
{
    if (!k->collective || !k->is_blocking || (k->hosts > 1 && q->ran_on_one_host))
        return false;
    if (q->is_for_library)
        return !k->is_served && !text_ends_with(k->routine, "v") &&
               !text_ends_with(k->routine, "w") && strcmp(k->routine, "MPI_Reduce_scatter") != 0;
    return k->is_served || text_contains(k->outcome, "native") ||
           text_starts_with(k->outcome, "auto ");
}

static const score *score_of_outcome(ranking r, const call_kind *k)
{
    const score *const named = score_of(r, k->is_served ? k->outcome : "native");
    const score *const chosen = named || !k->is_served ? NULL : score_of(r, "auto");
    const size_t length = strcspn(k->outcome, ":");
    return chosen && strcspn(chosen->rows[0]->resolved, ":") == length &&
                   strncmp(chosen->rows[0]->resolved, k->outcome, length) == 0
               ? chosen
               : named;
}

static row_gain gain_of_row(const estimator *e, const profile_row *row)
{
    if (!can_be_tuned(e->question, &row->kind))
        return (row_gain){0};
    const result_row call = {.collective = collective_name(row->kind.collective),
                             .pes = (uint64_t)row->kind.ranks,
                             .bytes = profile_row_bytes(row)};
    const ranking *const r = nearest_size(e, &call);
    const score *const now = r ? score_of_outcome(*r, &row->kind) : NULL;
    const score *const winner = r ? winner_for(e, &call, *r) : NULL;
    if (!now || !winner || !are_comparable(now, winner))
        return (row_gain){0};
    return (row_gain){winner->rows[0]->algorithm,
                      fmin(profile_row_busy_s(row) * (1 - winner->mean_us / now->mean_us),
                           1e-6 * (double)row->calls * (now->mean_us - winner->mean_us))};
}

static fo_status weigh_by_profile(const estimator *e, expected_gain *gain, fo_error *error)
{
    const profile *const p = e->question->profile;
    if (!(gain->rows = allocate(p->count, sizeof *gain->rows)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < p->count; i++) {
        gain->rows[i] = gain_of_row(e, &p->rows[i]);
        gain->covered_s += gain->rows[i].winner ? p->rows[i].time_s : 0;
        gain->saved_s += gain->rows[i].saved_s;
    }
    return FO_OK;
}

static void rank_sizes(estimator *e, row_pointer *rows)
{
    const results *const r = e->question->results;
    size_t count = 0;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (row->status == ROW_OK)
            rows[count++] = row;
    qsort((void *)rows, count, sizeof(row_pointer), by_score);
    score *s = e->scores;
    for (size_t i = 0; i < count; i += s++->count) {
        *s = score_at(rows + i, count - i);
        if (!i || compare_sizes(rows[i - 1], rows[i]) != 0)
            e->sizes[e->size_count++].first = s;
        e->sizes[e->size_count - 1].end = s + 1;
    }
}

fo_status gain_estimate(const gain_question *q, expected_gain *gain, fo_error *error)
{
    const size_t count = q->results->count;
    row_pointer *const rows = (row_pointer *)allocate(count, sizeof(row_pointer));
    estimator e = {q, allocate(count, sizeof *e.scores), .sizes = allocate(count, sizeof *e.sizes)};
    fo_status status = rows && e.scores && e.sizes ? FO_OK : FAIL_MEMORY(error);
    if (status == FO_OK) {
        rank_sizes(&e, rows);
        gain->sizes = e.size_count;
        gain->timing = "measured";
        for (size_t i = 0; i < e.size_count; i++)
            if (strcmp(row_of(e.sizes[i])->timing, "measured") != 0)
                gain->timing = row_of(e.sizes[i])->timing;
        status = find_mean_speedups(&e, gain, error);
    }
    if (status == FO_OK && q->profile)
        status = weigh_by_profile(&e, gain, error);
    free(e.sizes);
    free(e.scores);
    free((void *)rows);
    return status;
}
