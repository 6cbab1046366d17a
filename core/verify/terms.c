#include "core/verify/terms.h"

#include "base/memory.h"
#include "core/verify/ordering.h"

#include <stdlib.h>

static fo_status add(term_table *t, term x, uint32_t *number, fo_error *error)
{
    if (t->count == MAX_STEPS)
        return FAIL(error, FO_TOO_LARGE,
                    "verifying it needs more than the limit of %d distinct partial results",
                    MAX_STEPS);
    if (!RESERVE(t->computed, t->capacity, t->count + 1))
        return FAIL_MEMORY(error);
    *number = first_computed(t) + (uint32_t)t->count;
    t->computed[t->count++] = x;
    return FO_OK;
}

static fo_status intern(term_table *t, uint64_t key, term x, uint32_t *number, fo_error *error)
{
    const uint32_t known = t->keys.count;
    uint32_t place;
    if (!RESERVE(t->by_key, t->key_capacity, (size_t)known + 1) ||
        !numbering_get(&t->keys, key, &place))
        return FAIL_MEMORY(error);
    if (place == known)
        TRY(add(t, x, &t->by_key[place], error));
    *number = t->by_key[place];
    return FO_OK;
}

/* Whether the run of `b` begins where that of `a` ends, and does not reach round into it. */
static bool run_precedes(const term_table *t, term a, term b)
{
    const int pes = schedule_pes(t->schedule), end = a.run_first + a.run_length;
    return a.run_length && b.run_length && a.run_length + b.run_length <= pes &&
           b.run_first == (end < pes ? end : end - pes);
}

fo_status term_combine(term_table *t, uint32_t left, uint32_t right, uint32_t index,
                       uint32_t *number, fo_error *error)
{
    const term a = term_at(t, left), b = term_at(t, right);
    const bool a_leads = run_precedes(t, a, b);
    const term x = {.kind = COMBINED,
                    .step = index,
                    .operands = {left, right},
                    .lowest = MIN(a.lowest, b.lowest),
                    .highest = MAX(a.highest, b.highest),
                    .run_first = a_leads ? a.run_first : b.run_first,
                    .run_length =
                        a_leads || run_precedes(t, b, a) ? a.run_length + b.run_length : 0};
    /* Most partial results are used in only one way, which then needs no hash table. */
    const uint32_t earlier = MIN(left, right), later = MAX(left, right);
    const uint32_t first_use = left > right ? a.first_use : b.first_use;
    if (first_use) {
        const term used = term_at(t, first_use);
        *number = first_use;
        if (MIN(used.operands[0], used.operands[1]) == earlier)
            return FO_OK;
    } else if (later >= first_computed(t)) {
        TRY(add(t, x, number, error));
        t->computed[later - first_computed(t)].first_use = *number;
        return FO_OK;
    }
    return intern(t, pair_key(earlier, later), x, number, error);
}

fo_status term_poison(term_table *t, term_kind kind, uint32_t index, uint32_t *number,
                      fo_error *error)
{
    return intern(t, pair_key(UINT32_MAX - kind, index), (term){.kind = kind, .step = index},
                  number, error);
}

/* Finds the first combine, among those that lead to `number`, whose operands both hold the input of
 * `pe`. */
static fo_status report_doubled(const term_table *t, uint32_t number, int pe, fo_error *error)
{
    uint8_t *const times = allocate((size_t)number + 1, sizeof *times);
    if (!times)
        return FAIL_MEMORY(error);
    times[input_term(pe)] = 1;
    for (uint32_t i = first_computed(t); i <= number; i++) {
        const term x = term_at(t, i);
        times[i] = (uint8_t)MIN(times[x.operands[0]] + times[x.operands[1]], 2);
    }
    term x = term_at(t, number);
    while (times[x.operands[0]] == 2 || times[x.operands[1]] == 2)
        x = term_at(t, x.operands[times[x.operands[1]] == 2]);
    free(times);
    return FAIL(error, FO_WRONG,
                "counts the input of PE %d twice or more: both operands of %s hold it.", pe,
                verdict_cite(t->verdict, t->schedule, x.step).text);
}

static fo_status report_missing(const term_table *t, uint32_t number, int first_pe, int missing,
                                fo_error *error)
{
    enum { MAX_SHOWN = 8 };
    fo_fail(error, FO_WRONG, "lacks the input of PE");
    for (int pe = first_pe, shown = 0; shown < MIN(missing, MAX_SHOWN); pe++)
        if (t->last_counted[pe] != t->traversals)
            error_append(error, "%s %d", shown++ ? ", PE" : "", pe);
    if (missing > MAX_SHOWN)
        error_append(error, " and %d more", missing - MAX_SHOWN);
    const term x = term_at(t, number);
    if (x.kind == INPUT)
        error_append(error, ": it is only the input of PE %d.", x.lowest);
    else
        error_append(error, ": it is the result of %s.",
                     verdict_cite(t->verdict, t->schedule, x.step).text);
    return FO_WRONG;
}

static fo_status report_foreign(term x, int first_pe, int end_pe, fo_error *error)
{
    fo_fail(error, FO_WRONG, "holds the input of PE %d, but should hold only ",
            x.lowest < first_pe ? x.lowest : x.highest);
    if (end_pe - first_pe == 1)
        error_append(error, "that of PE %d.", first_pe);
    else
        error_append(error, "those of PEs %d to %d.", first_pe, end_pe - 1);
    return FO_WRONG;
}

fo_status term_check_inputs(term_table *t, uint32_t number, int first_pe, int end_pe,
                            fo_error *error)
{
    const term whole = term_at(t, number);
    if (whole.lowest < first_pe || whole.highest >= end_pe) {
        t->verdict->fault = whole.kind == INPUT ? "misplaced data" : "extra contribution";
        return report_foreign(whole, first_pe, end_pe, error);
    }
    int missing = end_pe - first_pe;
    if (whole.run_length == missing)
        return FO_OK;
    if (!t->last_counted)
        t->last_counted = allocate((size_t)schedule_pes(t->schedule), sizeof *t->last_counted);
    if (!t->last_counted || !RESERVE(t->stack, t->stack_capacity, 1))
        return FAIL_MEMORY(error);
    t->traversals++;
    t->stack[0] = number;
    for (size_t depth = 1; depth;) {
        const term x = term_at(t, t->stack[--depth]);
        if (x.kind == COMBINED) {
            if (!RESERVE(t->stack, t->stack_capacity, depth + 2))
                return FAIL_MEMORY(error);
            t->stack[depth++] = x.operands[1];
            t->stack[depth++] = x.operands[0];
        } else if (t->last_counted[x.lowest] == t->traversals) {
            t->verdict->fault = "doubled contribution";
            return report_doubled(t, number, x.lowest, error);
        } else {
            t->last_counted[x.lowest] = t->traversals;
            missing--;
        }
    }
    if (missing) {
        t->verdict->fault = "missing contribution";
        return report_missing(t, number, first_pe, missing, error);
    }
    term *const checked = &t->computed[number - first_computed(t)];
    checked->run_first = first_pe;
    checked->run_length = end_pe - first_pe;
    return FO_OK;
}

void terms_free(term_table *t)
{
    numbering_free(&t->keys);
    free(t->by_key);
    free(t->computed);
    free(t->last_counted);
    free(t->stack);
}
