#include "analysis/tune.h"

#include "analysis/benchmark_text.h"
#include "analysis/hosts.h"
#include "analysis/mpich_selection.h"
#include "analysis/multiple_comparisons.h"
#include "analysis/openmpi_rules.h"
#include "base/names.h"
#include "core/collective.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct tune_state {
    tune_options options;
    size_ranges winners;
    results permitted; /* the rows that a library's winners point into */
    json_t *mpich_tree;
    manifest_cache manifests;
} tune_state;

static bool is_not_auto(const result_row *row)
{
    return !names_equal(row->algorithm, "auto");
}

static fo_status warn_of_timing(const size_ranges *all, strings *warnings, fo_error *error)
{
    bool lacks_intervals = false, is_modelled = false, is_oversubscribed = false;
    for (size_t i = 0; i < all->count; i++) {
        const result_row *const row = all->items[i].row;
        lacks_intervals |= row_is_native(row) && !row_is_exact(row) && isnan(row->time.low_us);
        is_oversubscribed |= strcmp(row->timing, "oversubscribed") == 0;
        is_modelled |= strcmp(row->timing, "modelled") == 0;
    }
    if (lacks_intervals)
        TRY(ADD_MESSAGE(warnings, error,
                        "one launch gives no intervals, so nothing can clearly beat native"));
    if (is_modelled)
        TRY(ADD_MESSAGE(warnings, error, "the table rests on modelled times"));
    if (is_oversubscribed)
        TRY(ADD_MESSAGE(
            warnings, error,
            "the table rests on oversubscribed times, which say little of PEs with a core each"));
    return FO_OK;
}

static fo_status write_table(tune_state *s, FILE *out, fo_error *error)
{
    tuning_printer printer = {.out = out};
    for (size_t i = 0; i < s->winners.count; i++) {
        const result_row *const row = s->winners.items[i].row;
        tuning_rule rule = {.hosts = s->options.hosts,
                            .pes = (int)row->pes,
                            .bytes = s->winners.items[i].from_bytes};
        char *spec;
        TRY(collective_find(row->collective, &rule.collective, error));
        TRY(manifest_resolve_spec(&s->manifests, row, row->algorithm, &spec, error));
        const fo_status status = tuning_print_rule(&printer, &rule, spec, error);
        free(spec);
        TRY(status);
    }
    return tuning_print_end(&printer, error);
}

/* A rule is chosen by the size of one block, which says little of a call with shares. */
static fo_status keep_even_rows(const results *r, results *even, strings *warnings, fo_error *error)
{
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (!*row->shares)
            TRY(results_add(even, row, error));
    if (even->count == r->count)
        return FO_OK;
    if (!even->count)
        return FAIL(error, FO_BAD_INPUT,
                    "every row has shares, and rules are for even blocks; sweep without shares");
    return ADD_MESSAGE(
        warnings, error,
        "rules are for even blocks, so the rows with shares are left out: %zu of %zu",
        r->count - even->count, r->count);
}

static fo_status find_winners(tune_state *s, tune_output *made, fo_error *error)
{
    const results *const r = &made->even;
    if (s->options.format == TUNE_FANOUT)
        return winners_find(r, is_not_auto, &s->winners, error);
    if (s->options.format == TUNE_OPENMPI)
        return openmpi_find_winners(r, s->options.assumed, &s->permitted, &s->winners,
                                    &made->warnings, error);
    TRY(mpich_read_tree(s->options.mpich, &s->mpich_tree, &made->notes, error));
    TRY(ADD_MESSAGE(&made->notes, error,
                    "Use it with MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE=FILE and "
                    "MPIR_CVAR_DEVICE_COLLECTIVES=none."));
    return mpich_find_winners(r, s->mpich_tree, &s->permitted, &s->winners, &made->warnings, error);
}

static fo_status tune(tune_state *s, FILE *out, tune_output *made, fo_error *error)
{
    const results *const r = &made->even;
    strings *const warnings = &made->warnings;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (row_is_of_benchmark(row))
            return FAIL(
                error, FO_BAD_INPUT,
                "%s is the output of OSU, IMB or nccl-tests, which names no algorithm for a table",
                row->source);
    TRY(find_winners(s, made, error));
    TRY(hosts_compare(r, &s->manifests, warnings, error));
    TRY(warn_of_timing(&s->winners, warnings, error));
    const gain_question q = {r, &s->winners, ran_on_one_host(r, &s->manifests),
                             s->options.format != TUNE_FANOUT, s->options.profile};
    TRY(gain_estimate(&q, &made->gain, error));
    if (s->options.format == TUNE_MPICH)
        return mpich_write(&s->winners, s->mpich_tree, out, error);
    if (s->options.format == TUNE_OPENMPI) {
        openmpi_write(&s->winners, out);
        return FO_OK;
    }
    if (!s->options.hosts)
        s->options.hosts = q.ran_on_one_host ? ONE_HOST : ANY_HOSTS;
    return write_table(s, out, error);
}

fo_status tune_make_table(const results *r, const tune_options *options, tune_output *made,
                          fo_error *error)
{
    size_t length;
    FILE *const out = open_memstream(&made->table, &length);
    if (!out)
        return FAIL_MEMORY(error);
    tune_state s = {.options = *options};
    fo_status status = keep_even_rows(r, &made->even, &made->warnings, error);
    if (status == FO_OK)
        status = tune(&s, out, made, error);
    free(s.winners.items);
    results_free(&s.permitted);
    json_decref(s.mpich_tree);
    manifest_cache_free(&s.manifests);
    return fclose(out) == 0 ? status : FAIL_MEMORY(error);
}

void tune_output_free(tune_output *made)
{
    free(made->table);
    free(made->gain.rows);
    strings_free(&made->warnings);
    strings_free(&made->notes);
    results_free(&made->even);
}
