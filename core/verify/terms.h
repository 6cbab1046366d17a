/* What an element can hold, as an expression over the PEs' inputs. Expressions that differ only by
 * swapping two operands are one term, so comparing them is comparing numbers. */
#ifndef CORE_VERIFY_TERMS_H
#define CORE_VERIFY_TERMS_H

#include "base/map.h"
#include "core/schedule.h"
#include "fanout/recording.h"

/* Term 0 is memory that nothing has written. */
typedef enum term_kind {
    UNWRITTEN,
    INPUT,
    COMBINED,
    UNWRITTEN_READ, /* these two poison every term that is made from them */
    MIXED_ELEMENTS
} term_kind;

typedef struct term {
    term_kind kind;
    uint32_t step; /* the first step that computed it */
    uint32_t operands[2];
    uint32_t first_use;  /* the first term whose later operand is this one, or 0 */
    int lowest, highest; /* PEs */

    /* Unless `run_length` is 0, the term is known to hold the inputs of that many PEs from
     * `run_first` on, once each. The run may wrap round from the last PE to PE 0. */
    int run_first, run_length;
} term;

/* A table starts with `schedule` and `verdict` set and the rest zeroed. */
typedef struct term_table {
    const schedule *schedule;
    fo_verdict *verdict;
    term *computed;
    size_t count, capacity;
    numbering keys; /* of the terms that are no other's `first_use` */
    uint32_t *by_key;
    size_t key_capacity;
    uint32_t traversals;
    uint32_t *last_counted; /* by PE: the last traversal that found its input */
    uint32_t *stack;
    size_t stack_capacity;
} term_table;

static inline uint32_t input_term(int pe)
{
    return (uint32_t)pe + 1;
}

/* The inputs' terms come first, and are not stored. */
static inline uint32_t first_computed(const term_table *t)
{
    return input_term(schedule_pes(t->schedule));
}

static inline term term_at(const term_table *t, uint32_t number)
{
    if (number >= first_computed(t))
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a number this high was stored
        return t->computed[number - first_computed(t)];
    const int pe = (int)number - 1;
    return (term){.kind = number ? INPUT : UNWRITTEN,
                  .lowest = pe,
                  .highest = pe,
                  .run_first = pe,
                  .run_length = number != 0};
}

static inline bool term_is_poisoned(term x)
{
    return x.kind >= UNWRITTEN_READ;
}

fo_status term_combine(term_table *t, uint32_t left, uint32_t right, uint32_t index,
                       uint32_t *number, fo_error *error);

fo_status term_poison(term_table *t, term_kind kind, uint32_t index, uint32_t *number,
                      fo_error *error);

/* FO_WRONG unless the term holds the inputs of PEs `first_pe` to below `end_pe`, once each, and no
 * other. The message is a predicate such as "lacks the input of PE 3", and the verdict gets the
 * fault and the step. */
fo_status term_check_inputs(term_table *t, uint32_t number, int first_pe, int end_pe,
                            fo_error *error);

void terms_free(term_table *t);

#endif
