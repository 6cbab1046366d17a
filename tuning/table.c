#include "tuning/table.h"

#include "base/memory.h"
#include "core/collective.h"
#include "core/verify.h"

#include <stdlib.h>

/* The numbers of the defaults come first, then these, and then those of the user's rules. */
enum { FIRST_GIVEN = RULE_NUMBERS + NETWORK_CHOICES };

/* Every PE verifies for itself, within a call. */
enum { MAX_CHECKED_STEPS = 1 << 20 };

struct tuning {
    rule_algorithms defaults;
    algorithm *by_network[NETWORK_CHOICES];
    tuning_rules rules;
};

static const algorithm_rule *rules_of(fo_collective collective, bool are_candidates)
{
    return are_candidates ? collective_of(collective)->candidates
                          : collective_of(collective)->defaults;
}

fo_status rule_algorithms_open(bool are_candidates, rule_algorithms *opened, fo_error *error)
{
    for_each_collective (c)
        for (size_t i = 0; rules_of(c, are_candidates)[i].spec; i++) {
            if (i == MAX_COLLECTIVE_RULES)
                return FAIL(error, FO_TOO_LARGE, "%s has too many rules", collective_name(c));
            TRY(algorithm_open(rules_of(c, are_candidates)[i].spec, NULL,
                               &opened->items[rule_number(c, i)], error));
        }
    return FO_OK;
}

void rule_algorithms_close(rule_algorithms *opened)
{
    for (size_t i = 0; i < LENGTH(opened->items); i++)
        algorithm_close(opened->items[i]);
}

bool rule_fits(const algorithm_rule *r, const selection_key *s)
{
    return (!r->only_oversubscribed || s->oversubscribed) &&
           (!r->only_between_hosts || s->spans_hosts) &&
           (!r->only_commutative || !s->keeps_order) && (!r->max_pes || s->pes <= r->max_pes) &&
           s->bytes >= r->min_bytes && (!r->max_bytes || s->bytes <= r->max_bytes);
}

fo_status tuning_open(const char *path, file_cache *files, tuning **opened, fo_error *error)
{
    tuning *const t = allocate(1, sizeof *t);
    fo_status status = t ? rule_algorithms_open(false, &t->defaults, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = algorithm_open("hierarchical", NULL, &t->by_network[CHOOSE_HIERARCHICAL], error);
    if (status == FO_OK)
        status = algorithm_open("multilevel", NULL, &t->by_network[CHOOSE_MULTILEVEL], error);
    if (status == FO_OK && path)
        status = tuning_file_read(path, files, &t->rules, error);
    if (status != FO_OK)
        tuning_close(t);
    *opened = status == FO_OK ? t : NULL;
    return status;
}

void tuning_close(tuning *t)
{
    if (!t)
        return;
    rule_algorithms_close(&t->defaults);
    for (size_t i = 0; i < NETWORK_CHOICES; i++)
        algorithm_close(t->by_network[i]);
    tuning_rules_free(&t->rules);
    free(t);
}

const algorithm *tuning_built_in(const tuning *t, const selection_key *s)
{
    const network_choice network = s->keeps_order ? CHOOSE_NEITHER : s->network;
    if (s->spans_hosts && (network != CHOOSE_NEITHER || s->has_native))
        return t->by_network[network];
    const algorithm_rule *const rules = rules_of(s->collective, false);
    size_t i = 0;
    while (rules[i + 1].spec && !rule_fits(&rules[i], s))
        i++;
    return t->defaults.items[rule_number(s->collective, i)];
}

fo_status tuning_check_order(const tuning *t, const selection_key *s, const algorithm *a,
                             const request *r, fo_error *error)
{
    if (!s->keeps_order || a == tuning_built_in(t, s))
        return FO_OK;
    const char *const label = algorithm_label(a, r->collective);
    if (algorithm_estimate_steps(a, r) > MAX_CHECKED_STEPS)
        return FAIL(error, FO_UNSUPPORTED,
                    "%s has too many steps here to check that it keeps the operands in rank order, "
                    "and the operator is not commutative",
                    label);
    schedule whole;
    fo_verdict v;
    TRY(algorithm_record(a, r, &whole, error));
    const fo_status status = schedule_verify(&whole, &v, error);
    schedule_free(&whole);
    return status != FO_OK || v.in_order
               ? status
               : FAIL(error, FO_UNSUPPORTED,
                      "%s takes the operands out of rank order here, and the operator is not "
                      "commutative",
                      label);
}

const tuning_rule *tuning_rule_for(const tuning *t, const selection_key *s)
{
    const tuning_rule *best = NULL;
    for (const tuning_rule *r = t->rules.items; r < t->rules.items + t->rules.count; r++)
        if (r->collective == s->collective && r->hosts & (s->spans_hosts ? MANY_HOSTS : ONE_HOST) &&
            r->pes <= s->pes && r->bytes <= s->bytes &&
            (!best || r->pes > best->pes || (r->pes == best->pes && r->bytes > best->bytes)))
            best = r;
    return best;
}

const algorithm *tuning_choose(const tuning *t, const selection_key *s)
{
    const tuning_rule *const r = tuning_rule_for(t, s);
    return r && !r->is_auto && (r->algorithm || s->has_native) ? r->algorithm
                                                               : tuning_built_in(t, s);
}

uint64_t tuning_next_change(const tuning *t, const selection_key *s)
{
    uint64_t next = UINT64_MAX;
    for (const algorithm_rule *r = rules_of(s->collective, false); r->spec; r++)
        if (r->max_bytes && r->max_bytes >= s->bytes && r->max_bytes < next)
            next = r->max_bytes + 1;
    for (const tuning_rule *r = t->rules.items; r < t->rules.items + t->rules.count; r++)
        if (r->collective == s->collective && r->bytes > s->bytes)
            next = MIN(next, r->bytes);
    return next;
}

int tuning_scaling_rule(const tuning *t, fo_collective collective, const algorithm *a)
{
    const algorithm_rule *const rules = rules_of(collective, false);
    for (size_t i = 0; rules[i].spec; i++)
        if (t->defaults.items[rule_number(collective, i)] == a)
            return rules[i].scales ? (int)i : -1;
    return -1;
}

size_t tuning_number(const tuning *t, const algorithm *a)
{
    size_t number = 0;
    while (tuning_algorithm(t, number) != a)
        number++;
    return number;
}

const algorithm *tuning_algorithm(const tuning *t, size_t number)
{
    return number < RULE_NUMBERS  ? t->defaults.items[number]
           : number < FIRST_GIVEN ? t->by_network[number - RULE_NUMBERS]
                                  : t->rules.items[number - FIRST_GIVEN].algorithm;
}

const tuning_rules *tuning_given(const tuning *t)
{
    return &t->rules;
}
