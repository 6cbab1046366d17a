#include "runners/sweep/verify.h"

#include "analysis/columns.h"
#include "api/recording.h"
#include "base/memory.h"
#include "core/algorithm_file.h"
#include "core/collective.h"
#include "report/listing.h"
#include "runners/sweep/points.h"
#include "runners/sweep/status_counts.h"
#include "runners/sweep/unused_keys.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ADVISED_PES = 16 };

/* The PE counts and roots that were verified. A proof says nothing of the others. */
typedef struct coverage {
    numbers pes, roots;
} coverage;

/* The results of one algorithm on one collective, over all its points. */
typedef struct algorithm_summary {
    size_t counts[ROW_FAILED + 1];
    size_t combining, in_order; /* of the proved ones */
    char *first_skip;
} algorithm_summary;

typedef struct verification {
    const sweep *sweep;
    bool as_csv;
    algorithm_summary *summaries; /* by algorithm list, then by algorithm */
    listing listing;
    status_counts status_counts;
    coverage coverage;
} verification;

static fo_status add_value(numbers *list, int value, fo_error *error)
{
    const bool repeats = list->count && list->items[list->count - 1] == (uint64_t)value;
    return repeats ? FO_OK : numbers_add(list, (uint64_t)value, error);
}

static fo_status coverage_add(coverage *c, const task *t, fo_error *error)
{
    TRY(add_value(&c->pes, t->request.set->size, error));
    return collective_has_root(t->request.collective) ? add_value(&c->roots, t->request.root, error)
                                                      : FO_OK;
}

static void print_ranges(const char *noun, numbers *list)
{
    numbers_sort(list);
    fprintf(stderr, "%s%s ", noun, list->count > 1 ? "s" : "");
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        while (end < list->count && list->items[end] - list->items[first] == end - first)
            end++;
        fprintf(stderr, "%s%" PRIu64, first ? "," : "", list->items[first]);
        if (end - first > 1)
            fprintf(stderr, "..%" PRIu64, list->items[end - 1]);
    }
}

/* A tree file serves one PE count, and a schedule file one root as well. */
static void print_hint(const coverage *c, const sweep *s)
{
    bool more_pes = c->pes.count == 1, more_roots = c->roots.count == 1;
    for (const algorithm_file *f = s->config->files->first; f; f = f->next) {
        more_pes &= !f->scope.pes;
        more_roots &= !f->scope.collective;
    }
    int max_pes = ADVISED_PES;
    for (size_t i = 0; config_text(s->config, KEY_TOPOLOGY) && i < s->machine_count; i++)
        max_pes = MIN(max_pes, s->machines[i].topology.network.pes);
    if (more_pes || more_roots)
        fputs("; to prove more, give", stderr);
    if (more_pes)
        fprintf(stderr, " --pes 1..%d", max_pes);
    if (more_roots)
        fputs(" --root all", stderr);
}

/* Prints one line on stderr, with the flags that would cover more. */
static void coverage_print(coverage *c, const sweep *s)
{
    if (!c->pes.count)
        return;
    fflush(stdout);
    print_ranges("Covered: PE count", &c->pes);
    if (c->roots.count)
        print_ranges(" and root", &c->roots);
    print_hint(c, s);
    fputc('\n', stderr);
}

static algorithm_summary *summaries_of(const verification *p, const algorithm_list *wanted)
{
    algorithm_summary *first = p->summaries;
    for (const algorithm_list *l = p->sweep->algorithm_lists; l < wanted; l++)
        first += l->count;
    return first;
}

static void list_point(verification *p, const result_row *row, const char *in_order,
                       const char *note)
{
    listing *const l = &p->listing;
    listing_add(l, "%s", row->topology);
    listing_add(l, "%s", row->collective);
    listing_add(l, "%" PRIu64, row->pes);
    listing_add(l, "%s", row->set);
    listing_add(l, "%" PRIu64, row->root);
    listing_add(l, "%s", row->type);
    listing_add(l, "%" PRIu64, row->bytes);
    listing_add(l, "%s", row->algorithm);
    listing_add(l, "%s", STATUS_NAMES[row->status]);
    listing_add(l, "%s", in_order);
    listing_add(l, "%s", note);
    listing_add(l, "%s", row->shares);
}

static void print_counterexample(const task *t, const result_row *row, const char *cause)
{
    printf("%s fails for %s on %" PRIu64 " PEs of %s", row->algorithm, row->collective, row->pes,
           row->topology);
    if (collective_has_root(t->request.collective))
        printf(", root %d", t->request.root);
    if (collective_has_data(t->request.collective))
        printf(", %s", number_size(t->bytes).text);
    if (t->reduction)
        printf(" (%zu x %s)", (size_t)t->bytes / t->request.element_size, row->type);
    if (*row->shares)
        printf(", shares %s", row->shares);
    printf(":\n%s\n\n", cause);
}

static fo_status prove_point(verification *p, const task *t, size_t index, fo_error *error)
{
    algorithm_summary *const totals = &summaries_of(p, t->algorithm_list)[index];
    result_row row = point_row(t, index);
    fo_recording recording = {0};
    fo_error cause;
    row.status = row_status_of(point_prove(t, index, &recording, &cause));
    const fo_verdict v = recording.verdict;
    recording_clear(&recording);
    const bool is_first = !totals->counts[row.status]++;
    const bool combines = row.status == ROW_OK && t->reduction && t->bytes;
    totals->combining += combines;
    totals->in_order += combines && v.in_order;
    if (row.status == ROW_SKIPPED && is_first)
        totals->first_skip = text_format("%s", cause.text);
    const char *const in_order = v.in_order ? "yes" : "no";
    if (p->as_csv)
        list_point(p, &row, combines ? in_order : "", row.status == ROW_OK ? "" : cause.text);
    else if (row.status == ROW_FAILED && is_first)
        print_counterexample(t, &row, cause.text);
    const bool was_printed = row.status == ROW_FAILED && !p->as_csv;
    status_counts_add(&p->status_counts, row.status, row.algorithm,
                      was_printed ? "its counterexample is above" : cause.text);
    return row.status == ROW_SKIPPED ? FO_OK : coverage_add(&p->coverage, t, error);
}

static fo_status prove_task(void *state, const task *t, fo_error *error)
{
    for (size_t i = 0; i < t->algorithm_list->count; i++)
        TRY(prove_point(state, t, i, error));
    return FO_OK;
}

static void list_summary(listing *l, const algorithm_summary *totals)
{
    listing_add(l, "%s",
                totals->counts[ROW_FAILED] ? "FAILED"
                : totals->counts[ROW_OK]   ? "valid and correct"
                                           : "skipped");
    listing_add(l, "%zu of %zu", totals->counts[ROW_OK],
                totals->counts[ROW_OK] + totals->counts[ROW_SKIPPED] + totals->counts[ROW_FAILED]);
    if (totals->in_order && totals->in_order < totals->combining)
        listing_add(l, "in %zu of %zu", totals->in_order, totals->combining);
    else
        listing_add(l, "%s", !totals->combining ? "-" : totals->in_order ? "yes" : "no");
    listing_add(l, "%s", totals->first_skip ? totals->first_skip : "");
}

static fo_status prove_all(verification *p, fo_error *error)
{
    static const char *const BY_POINT[] = {"topology", "collective", "pes",   "set",
                                           "root",     "type",       "bytes", "algorithm",
                                           "status",   "in_order",   "note",  "shares"};
    static const char *const BY_ALGORITHM[] = {"algorithm", "collective",           "verdict",
                                               "proved",    "operands in PE order", "note"};
    const sweep *const s = p->sweep;
    p->listing = p->as_csv ? listing_headed(BY_POINT, LENGTH(BY_POINT))
                           : listing_headed(BY_ALGORITHM, LENGTH(BY_ALGORITHM));
    TRY(points_visit(s, &(task_visitor){.visit = prove_task, .context = p}, error));
    for (const algorithm_list *l = s->algorithm_lists;
         !p->as_csv && l < s->algorithm_lists + s->list_count; l++)
        for (size_t i = 0; i < l->count; i++) {
            listing_add(&p->listing, "%s", l->items[i].label);
            listing_add(&p->listing, "%s", collective_name(l->collective));
            list_summary(&p->listing, &summaries_of(p, l)[i]);
        }
    TRY(listing_print(&p->listing, p->as_csv, error));
    coverage_print(&p->coverage, s);
    return FO_OK;
}

static fo_status verify_opened(const sweep *s, bool as_csv, bool no_skips, fo_error *error)
{
    warn_of_unused_keys(s, false);
    size_t count = 0;
    for (size_t i = 0; i < s->list_count; i++)
        count += s->algorithm_lists[i].count;
    verification p = {.sweep = s, .as_csv = as_csv};
    p.summaries = allocate(count, sizeof *p.summaries);
    if (!p.summaries)
        return FAIL_MEMORY(error);
    const fo_status status = prove_all(&p, error);
    for (size_t i = 0; i < count; i++)
        free(p.summaries[i].first_skip);
    free(p.summaries);
    listing_free(&p.listing);
    free(p.coverage.pes.items);
    free(p.coverage.roots.items);
    return status == FO_OK ? status_counts_check(&p.status_counts, no_skips, error) : status;
}

fo_status sweep_verify(const config *c, bool as_csv, bool no_skips, fo_error *error)
{
    sweep s;
    fo_status status = sweep_open(c, &s, error);
    if (status == FO_OK)
        status = verify_opened(&s, as_csv, no_skips, error);
    sweep_close(&s);
    return status;
}
