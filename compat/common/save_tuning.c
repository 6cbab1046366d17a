#include "compat/common/save_tuning.h"

#include "base/file.h"
#include "base/memory.h"
#include "compat/common/report.h"
#include "core/spec.h"

#include <stdlib.h>
#include <string.h>

typedef struct writer {
    const dropin_settings *settings;
    const tuning_result *results, *end;
    tuning_printer printer;
} writer;

static host_span span_of(const selection_key *s)
{
    return s->spans_hosts ? MANY_HOSTS : ONE_HOST;
}

/* A file is named by its absolute path, since the new table may lie elsewhere than the old. */
static fo_status write_rule(writer *w, tuning_rule rule, const char *label, fo_error *error)
{
    const char *const folder = tuning_given(w->settings->policy.table)->folder;
    char *const spec = spec_in_folder(folder, label);
    const fo_status status =
        spec ? tuning_print_rule(&w->printer, &rule, spec, error) : FAIL_MEMORY(error);
    free(spec);
    return status;
}

static const char *label_of(const algorithm *a, fo_collective collective)
{
    return a ? algorithm_label(a, collective) : "native";
}

/* Between hosts the built-in choice depends on the placement, which a table cannot express. */
static const char *untried_label(const tuning *table, const selection_key *s)
{
    const tuning_rule *const rule = tuning_rule_for(table, s);
    return s->spans_hosts && (!rule || rule->is_auto)
               ? "auto"
               : label_of(tuning_choose(table, s), s->collective);
}

/* A rule holds until the next, so the sizes that were not tried get the choice of `auto`. Moves
 * `next` past the results that share these rules. */
static fo_status write_sizes(writer *w, const tuning_result **next, fo_error *error)
{
    const dropin_settings *const p = w->settings;
    const char *previous = "";
    selection_key s = (*next)->where;
    for (s.bytes = 0; s.bytes != UINT64_MAX;) {
        const tuning_result *const l =
            *next < w->end && keys_share_rules(&(*next)->where, &s) ? *next : NULL;
        const bool was_tuned = l && l->where.bytes == s.bytes;
        const char *const label =
            was_tuned ? label_of(candidate_algorithm(p->policy.candidates, l->winner), s.collective)
                      : untried_label(p->policy.table, &s);
        if (strcmp(label, previous) != 0)
            TRY(write_rule(w, (tuning_rule){s.collective, span_of(&s), s.pes, .bytes = s.bytes},
                           label, error));
        previous = label;
        *next += was_tuned;
        s.bytes = !collective_has_data(s.collective) ? UINT64_MAX
                  : was_tuned                        ? 2 * s.bytes
                                                     : MIN(tuning_next_change(p->policy.table, &s),
                                    l ? l->where.bytes : UINT64_MAX);
    }
    return FO_OK;
}

/* The user's rules for other calls stay, so a table can be saved over itself. */
static fo_status write_old_rules(writer *w, fo_error *error)
{
    const tuning_rules *const old = tuning_given(w->settings->policy.table);
    for (size_t i = 0; i < old->count; i++) {
        tuning_rule rule = old->items[i];
        for (const tuning_result *l = w->results; l < w->end; l++)
            if (l->where.collective == rule.collective && l->where.pes == rule.pes)
                rule.hosts &= ~span_of(&l->where);
        if (rule.hosts)
            TRY(write_rule(
                w, rule, rule.is_auto ? "auto" : label_of(rule.algorithm, rule.collective), error));
    }
    return FO_OK;
}

static fo_status write_table(FILE *out, const void *content, fo_error *error)
{
    writer w = *(const writer *)content;
    w.printer.out = out;
    for (const tuning_result *next = w.results; next < w.end;)
        TRY(write_sizes(&w, &next, error));
    TRY(write_old_rules(&w, error));
    return tuning_print_end(&w.printer, error);
}

void save_tuning(const dropin_settings *p, const tuning_result *results, size_t count)
{
    if (!count) {
        warn_once(p->save_path,
                  "FANOUT_SAVE_TUNING: adaptive learnt nothing, since no kind of call came "
                  "often enough; %s was not written",
                  p->save_path);
        return;
    }
    fo_error error;
    const writer w = {p, results, .end = results + count};
    if (file_replace_with(p->save_path, write_table, &w, &error) != FO_OK) {
        warn_once(p->save_path, "FANOUT_SAVE_TUNING: %s; here is the table:", error.text);
        write_table(stderr, &w, &error);
    }
}
