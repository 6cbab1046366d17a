#include "analysis/comparability.h"

#include "analysis/columns.h"
#include "analysis/hosts.h"
#include "analysis/speedup.h"
#include "base/memory.h"
#include "base/names.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct explanation {
    char text[400];
} explanation;

typedef struct findings {
    size_t pairs, unmatched_rows, repeats;
    const result_row *unlike[2], *first_unmatched;
    const char *missing_baseline;
    bool spans_runs, lacks_intervals;
} findings;

static bool share_machine(const result_row *a, const result_row *b)
{
    return strcmp(a->backend, b->backend) == 0 && strcmp(a->topology, b->topology) == 0 &&
           strcmp(a->timing, b->timing) == 0;
}

static void check_pair(findings *found, const family *f, const result_row *base,
                       const result_row *row)
{
    if (!base) {
        found->missing_baseline = found->unmatched_rows ? found->missing_baseline : f->baseline;
        found->first_unmatched = found->unmatched_rows++ ? found->first_unmatched : row;
        return;
    }
    if (base == row)
        return;
    const speedup s = speedup_over(base, row);
    found->pairs++;
    found->lacks_intervals |= isnan(s.low);
    found->spans_runs |= s.low != s.high && strcmp(base->source, row->source) != 0;
    if (!share_machine(base, row)) {
        found->unlike[0] = base;
        found->unlike[1] = row;
    }
}

/* Lists the columns in which two points differ, as "pes 4 against 8", and returns their number. */
static size_t list_differences(const result_row *a, const result_row *b, explanation *list)
{
    const char *const texts[][3] = {{"collective", a->collective, b->collective},
                                    {"set", a->set, b->set},
                                    {"type", a->type, b->type},
                                    {"op", a->op, b->op},
                                    {"mode", a->mode, b->mode},
                                    {"shares", a->shares, b->shares},
                                    {"skew", a->skew, b->skew},
                                    {"costs", a->costs, b->costs},
                                    {"in_place", yes_or_no(a->in_place), yes_or_no(b->in_place)}};
    const struct {
        const char *name;
        uint64_t a, b;
    } counts[] = {
        {"pes", a->pes, b->pes}, {"root", a->root, b->root}, {"bytes", a->bytes, b->bytes}};
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(texts); i++)
        if (strcmp(texts[i][1], texts[i][2]) != 0)
            text_append(list->text, sizeof list->text, "%s%s \"%.40s\" against \"%.40s\"",
                        count++ ? ", " : "", texts[i][0], texts[i][1], texts[i][2]);
    for (size_t i = 0; i < LENGTH(counts); i++)
        if (counts[i].a != counts[i].b)
            text_append(list->text, sizeof list->text, "%s%s %" PRIu64 " against %" PRIu64,
                        count++ ? ", " : "", counts[i].name, counts[i].a, counts[i].b);
    return count;
}

/* Says how a row differs from the nearest row of the baseline. */
static explanation explain_unmatched(const results *r, const char *baseline,
                                     const result_row *unmatched)
{
    explanation nearest = {""}, words = {""};
    size_t fewest = SIZE_MAX;
    bool is_elsewhere = false;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++) {
        if (!names_equal(row->algorithm, baseline))
            continue;
        explanation list = {""};
        const size_t count = list_differences(unmatched, row, &list);
        is_elsewhere |= !count && !share_machine(unmatched, row);
        if (count && count < fewest) {
            nearest = list;
            fewest = count;
        }
    }
    if (is_elsewhere)
        return (explanation){"it ran on another machine, which --across-machines would take"};
    text_append(words.text, sizeof words.text, "%s of %s has %s", unmatched->algorithm,
                unmatched->source, nearest.text);
    return fewest < SIZE_MAX ? words : (explanation){"the baseline comes from the first file only"};
}

/* The first row that is not the baseline's own, or NULL. */
static const result_row *first_other(const results *r, const char *baseline)
{
    const char *source = NULL;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++) {
        if (!names_equal(row->algorithm, baseline) || (source && strcmp(row->source, source) != 0))
            return row;
        source = row->source;
    }
    return NULL;
}

static fo_status fail_without_pairs(const results *r, const char *baseline, fo_error *error)
{
    const result_row *const other = first_other(r, baseline);
    if (!other)
        return FAIL(error, FO_BAD_INPUT,
                    "there is nothing to compare: only %s has rows that are ok", baseline);
    return FAIL(error, FO_BAD_INPUT,
                "there is nothing to compare: no row shares its point with one of %s; %s", baseline,
                explain_unmatched(r, baseline, other).text);
}

fo_status check_comparable(const results *r, const families *all, strings *warnings,
                           fo_error *error)
{
    findings found = {0};
    for (const family *f = all->items; f < all->items + all->count; f++) {
        const curve *const baseline = baseline_curve(f);
        for (const curve *c = f->curves; c < f->curves + f->count; c++)
            for (const curve_point *p = c->points; p < c->points + c->count; p++)
                if (p->row == curve_at(c, p->x))
                    check_pair(&found, f, baseline ? curve_at(baseline, p->x) : NULL, p->row);
                else
                    found.repeats++;
    }
    if (!found.pairs)
        return fail_without_pairs(r, all->items->baseline, error);
    manifest_cache manifests = {0};
    const fo_status status = hosts_compare(r, &manifests, warnings, error);
    manifest_cache_free(&manifests);
    TRY(status);
    const result_row *const a = found.unlike[0], *const b = found.unlike[1];
    if (a)
        TRY(ADD_MESSAGE(warnings, error,
                        "the machines or kinds of timing differ: %s on %s %s, and %s on %s %s",
                        a->timing, a->backend, a->topology, b->timing, b->backend, b->topology));
    if (found.spans_runs)
        TRY(ADD_MESSAGE(
            warnings, error,
            "some times are from separate runs, so another host or a drift between them "
            "counts as a speed-up"));
    if (found.lacks_intervals)
        TRY(ADD_MESSAGE(
            warnings, error,
            "times of a single launch have no interval, so they differ clearly from nothing"));
    if (found.repeats)
        TRY(ADD_MESSAGE(warnings, error,
                        "%zu rows repeat a point of their own file, and are left out",
                        found.repeats));
    if (found.first_unmatched)
        TRY(ADD_MESSAGE(warnings, error,
                        "%zu rows have no speed-up, since %s did not run there; %s",
                        found.unmatched_rows, found.missing_baseline,
                        explain_unmatched(r, found.missing_baseline, found.first_unmatched).text));
    return FO_OK;
}
