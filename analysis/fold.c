#include "analysis/fold.h"

#include "analysis/labels.h"
#include "analysis/selection.h"
#include "analysis/text_numbering.h"
#include "base/map.h"
#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A row with the numbers that it is sorted by. A series is an algorithm at one point. */
typedef struct entry {
    uint32_t point, series, number;
    const result_row *row;
} entry;

/* What is known of one case at the point that is being folded. */
typedef struct case_state {
    size_t series, exact; /* how many ran in it, and how many of those have no noise */
    bool has_zero;
} case_state;

typedef struct folding {
    const results *input;
    fold *fold;
    entry *entries;
    size_t point_count, series_count;
    case_state *states; /* by the case's number */
    size_t case_count, row_count;
    size_t repeats;
} folding;

/* The row without its values on the folded axes. */
static bool clear_axes(const fold_axes *axes, result_row *row, strings *texts)
{
    for (size_t i = 0; i < axes->count; i++)
        if (!fold_axis_clear(&axes->items[i], row, texts))
            return false;
    return true;
}

static char *point_key(const fold_axes *axes, result_row row)
{
    strings texts = {0};
    char *const key =
        clear_axes(axes, &row, &texts)
            ? text_format("%s\1%s\1%s\1%s\1%" PRIu64 "\1%s\1%" PRIu64 "\1%s\1%s\1%" PRIu64
                          "\1%s\1%s\1%d\1%s\1%s\1%s",
                          row.backend, row.topology, row.timing, row.collective, row.pes, row.set,
                          row.root, row.type, row.op, row.bytes, row.mode, row.shares, row.in_place,
                          row.skew, row.costs, row.fixed_algorithm ? row.fixed_algorithm : "")
            : NULL;
    strings_free(&texts);
    return key;
}

/* The row's values on the folded axes, except on the axis named `without`. */
static char *case_key(const fold_axes *axes, const result_row *row, const char *without)
{
    char *key = strdup("");
    for (const fold_axis *a = axes->items; key && a < axes->items + axes->count; a++) {
        if (strcmp(a->name.text, without) == 0)
            continue;
        size_text buffer;
        char *const before = key;
        key = text_format("%s\1%s", before, fold_axis_value(a, row, &buffer));
        free(before);
    }
    return key;
}

static int compare_entries(const void *first, const void *second)
{
    const entry *const a = first, *const b = second;
    int order = compare_uint64(pair_key(a->point, a->series), pair_key(b->point, b->series));
    order = order ? order : compare_uint64(a->number, b->number);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static bool sort_entries(folding *g, bool by_source)
{
    const fold_axes *const axes = &g->fold->axes;
    text_numbering points = {0}, series = {0}, cases = {0};
    bool done = true;
    for (size_t i = 0; done && i < g->input->count; i++) {
        const result_row *const row = &g->input->rows[i];
        entry *const e = &g->entries[i];
        e->row = row;
        done = text_numbering_get(&points, point_key(axes, *row), &e->point) &&
               text_numbering_get(&cases, case_key(axes, row, ""), &e->number) &&
               text_numbering_get(&series,
                                  text_format("%" PRIu32 "\1%s\1%s\1%s", e->point, row->algorithm,
                                              row->transport, by_source ? row->source : ""),
                                  &e->series);
    }
    g->point_count = points.count;
    g->series_count = series.count;
    text_numbering_free(&points);
    text_numbering_free(&series);
    text_numbering_free(&cases);
    qsort(g->entries, g->input->count, sizeof *g->entries, compare_entries);
    return done;
}

/* Two files may hold parts of one sweep, so they are kept apart only if both hold some case. */
static bool files_overlap(const folding *g)
{
    for (const entry *e = g->entries + 1; e < g->entries + g->input->count; e++)
        if (e->series == e[-1].series && e->number == e[-1].number &&
            strcmp(e->row->source, e[-1].row->source) != 0)
            return true;
    return false;
}

/* Counts the values of a point's cases, one new case at a time. It starts zeroed. */
typedef struct value_count {
    text_numbering values[MAX_FOLD_AXES];
    text_numbering without_root;
    uint64_t roots; /* that the cases would have if all were there */
} value_count;

static bool count_values(value_count *c, const fold_axes *axes, const result_row *row)
{
    uint32_t number;
    for (size_t i = 0; i < axes->count; i++) {
        size_text buffer;
        if (!text_numbering_get(&c->values[i],
                                strdup(fold_axis_value(&axes->items[i], row, &buffer)), &number))
            return false;
    }
    const size_t before = c->without_root.count;
    if (!text_numbering_get(&c->without_root, case_key(axes, row, "root"), &number))
        return false;
    c->roots += number == before ? row->pes : 0;
    return true;
}

static void finish_count(value_count *c, fold_point *point)
{
    for (size_t i = 0; i < point->axes->count; i++) {
        point->values[i] = c->values[i].count;
        text_numbering_free(&c->values[i]);
    }
    text_numbering_free(&c->without_root);
    point->has_all_roots = c->roots == point->cases;
}

/* Fills in a folded row for each series of the entries, which are those of one point. */
static bool gather_cases(folding *g, const entry *first, const entry *end, fold_point *point)
{
    value_count count = {0};
    bool done = true;
    for (const entry *e = first; done && e < end; e++) {
        if (e == first || e->series != e[-1].series)
            g->fold->rows[g->row_count++] = (folded_row){point, g->fold->cases + g->case_count, 0};
        folded_row *const folded = &g->fold->rows[g->row_count - 1];
        if (e->row->status != ROW_OK)
            continue;
        if (folded->count && folded->cases[folded->count - 1].number == e->number) {
            g->repeats++;
            continue;
        }
        g->fold->cases[g->case_count++] = (fold_case){e->row, e->number};
        folded->count++;
        case_state *const state = &g->states[e->number];
        state->exact += row_is_exact(e->row);
        state->has_zero |= !(e->row->time.median_us > 0);
        if (!state->series++) {
            point->cases++;
            done = count_values(&count, point->axes, e->row);
        }
    }
    finish_count(&count, point);
    return done;
}

/* Sets the row's times from the cases that `min_series` or more ran in, and returns their number.
 * The ends of the intervals are averaged too, since the cases may share their launches. */
static size_t take_means(const folding *g, size_t min_series, result_row *row)
{
    struct {
        double median, low, high, bound, count;
    } logs[2] = {{0}}; /* of the cases without and with a time of 0 */
    uint64_t launches = UINT64_MAX, samples = 0;
    for (const fold_case *c = row->folded->cases; c < row->folded->cases + row->folded->count;
         c++) {
        const case_state *const state = &g->states[c->number];
        if (state->series < min_series)
            continue;
        logs[state->has_zero].median += log(c->row->time.median_us);
        logs[state->has_zero].low += log(c->row->time.low_us);
        logs[state->has_zero].high += log(c->row->time.high_us);
        logs[state->has_zero].bound += log(c->row->bound_us);
        logs[state->has_zero].count++;
        launches = MIN(launches, c->row->time.launches);
        samples += c->row->time.samples;
    }
    const size_t used = logs[0].count == 0;
    const double count = logs[used].count;
    row->time = (summary){exp(logs[used].median / count),
                          exp(logs[used].low / count),
                          exp(logs[used].high / count),
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          NAN,
                          samples,
                          launches};
    row->bound_us = count > 0 ? exp(logs[used].bound / count) : 0;
    return (size_t)(logs[0].count + logs[1].count);
}

static double share_of_cases(const folded_row *folded)
{
    return (double)folded->count / (double)folded->point->cases;
}

/* `first` is the series's first row, which gives the reason if none is ok. */
static fo_status add_rows(folding *g, const folded_row *folded, const result_row *first,
                          size_t series_that_ran, fold_point *point, fo_error *error)
{
    fold *const f = g->fold;
    result_row row = folded->count ? *folded->cases->row : *first;
    if (!clear_axes(&f->axes, &row, &f->ran.texts))
        return FAIL_MEMORY(error);
    row.folded = folded;
    row.by_launch = NULL;
    if (!folded->count)
        return select_row(&f->means, &row, error);
    take_means(g, 1, &row);
    row.has_own_cases = true;
    TRY(select_row(&f->ran, &row, error));
    row.has_own_cases = false;
    point->shared = take_means(g, series_that_ran, &row);
    if (!point->shared) {
        row.status = ROW_SKIPPED;
        row.note = "there is no case in which all the algorithms ran";
    }
    return select_row(&f->means, &row, error);
}

static fo_status fold_one_point(folding *g, const entry *first, const entry *end, fo_error *error)
{
    fold *const f = g->fold;
    fold_point *const point = &f->points[first->point];
    point->axes = &f->axes;
    const folded_row *folded = f->rows + g->row_count;
    if (!gather_cases(g, first, end, point))
        return FAIL_MEMORY(error);
    size_t series_that_ran = 0;
    for (const folded_row *r = folded; r < f->rows + g->row_count; r++)
        series_that_ran += r->count > 0;
    for (const entry *e = first; e < end; e++)
        if (e == first || e->series != e[-1].series)
            TRY(add_rows(g, folded++, e->row, series_that_ran, point, error));
    for (const entry *e = first; e < end; e++) {
        case_state *const state = &g->states[e->number];
        comparisons_add(&f->comparisons, state->series, state->exact);
        *state = (case_state){0};
    }
    return FO_OK;
}

static fo_status warn_of_unshared_cases(fold *f, fo_error *error)
{
    const result_row *sparsest = f->ran.rows;
    for (const result_row *row = f->ran.rows; row < f->ran.rows + f->ran.count; row++)
        if (share_of_cases(row->folded) < share_of_cases(sparsest->folded))
            sparsest = row;
    if (!sparsest || sparsest->folded->count == sparsest->folded->point->cases)
        return FO_OK;
    return ADD_MESSAGE(&f->means.warnings, error,
                       "a mean has only the cases in which all the algorithms ran, and %s ran in "
                       "as few as %zu of %zu; --where can leave an algorithm out",
                       row_shown_name(sparsest, sparsest->algorithm).text, sparsest->folded->count,
                       sparsest->folded->point->cases);
}

static fo_status warn_of_lost_rows(const folding *g, strings *warnings, fo_error *error)
{
    const result_row *first = NULL;
    size_t failed = 0;
    for (const result_row *row = g->input->rows; row < g->input->rows + g->input->count; row++)
        if (row->status == ROW_FAILED && !failed++)
            first = row;
    if (first)
        TRY(ADD_MESSAGE(warnings, error, "%zu row%s failed, and cannot be in a mean; first %s: %s",
                        failed, failed > 1 ? "s" : "", first->algorithm,
                        *first->note ? first->note : "no reason was given"));
    return g->repeats ? ADD_MESSAGE(warnings, error,
                                    "%zu rows repeat a point of their own file, and are left out",
                                    g->repeats)
                      : FO_OK;
}

static fo_status fold_entries(folding *g, strings *warnings, fo_error *error)
{
    fold *const f = g->fold;
    if (!g->entries || !g->states || !sort_entries(g, false) ||
        (files_overlap(g) && !sort_entries(g, true)))
        return FAIL_MEMORY(error);
    f->points = allocate(g->point_count, sizeof *f->points);
    f->rows = allocate(g->series_count, sizeof *f->rows);
    f->cases = allocate(g->input->count, sizeof *f->cases);
    if (!f->points || !f->rows || !f->cases)
        return FAIL_MEMORY(error);
    const entry *const last = g->entries + g->input->count;
    for (const entry *first = g->entries, *end = first; first < last; first = end) {
        while (end < last && end->point == first->point)
            end++;
        TRY(fold_one_point(g, first, end, error));
    }
    TRY(warn_of_unshared_cases(f, error));
    return warn_of_lost_rows(g, warnings, error);
}

fo_status fold_open(const results *r, const fold_axes *axes, fold *f, strings *warnings,
                    fo_error *error)
{
    f->axes = *axes;
    folding g = {r, f, allocate(r->count, sizeof(entry)),
                 .states = allocate(r->count, sizeof(case_state))};
    const fo_status status = fold_entries(&g, warnings, error);
    free(g.entries);
    free(g.states);
    return status;
}

void fold_free(fold *f)
{
    results_free(&f->means);
    results_free(&f->ran);
    free(f->points);
    free(f->rows);
    free(f->cases);
    *f = (fold){0};
}
