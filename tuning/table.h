/* The choice that the algorithm `auto` makes: by a user's table, or by the collective's defaults.
 */
#ifndef TUNING_TABLE_H
#define TUNING_TABLE_H

#include "tuning/network.h"
#include "tuning/table_file.h"

/* All that a choice may depend on. Every PE of a call has the same. */
typedef struct selection_key {
    fo_collective collective;
    int pes;
    uint64_t bytes;
    bool spans_hosts;
    bool oversubscribed;    /* PEs outnumber cores */
    bool has_native;        /* an MPI library could serve the call */
    network_choice network; /* for these bytes */
    bool keeps_order;       /* the operator is not commutative */
} selection_key;

bool rule_fits(const algorithm_rule *r, const selection_key *s);

enum { MAX_COLLECTIVE_RULES = 14, RULE_NUMBERS = COLLECTIVE_COUNT * MAX_COLLECTIVE_RULES };

static inline size_t rule_number(fo_collective collective, size_t row)
{
    return collective_index(collective) * MAX_COLLECTIVE_RULES + row;
}

/* The algorithms of every descriptor's `defaults` or `candidates`, by rule_number. */
typedef struct rule_algorithms {
    algorithm *items[RULE_NUMBERS];
} rule_algorithms;

/* `opened` starts zeroed. Close it whether or not this succeeds. */
fo_status rule_algorithms_open(bool are_candidates, rule_algorithms *opened, fo_error *error);

void rule_algorithms_close(rule_algorithms *opened);

typedef struct tuning tuning;

/* `path` may be NULL, for the built-in table alone. `files` must outlast the table. */
fo_status tuning_open(const char *path, file_cache *files, tuning **opened, fo_error *error);

/* Accepts NULL. */
void tuning_close(tuning *t);

/* The user's table's choice, or the built-in one where that has no rule, or names `native` and
 * there is none. NULL means `native`. */
const algorithm *tuning_choose(const tuning *t, const selection_key *s);

/* The rule of the user's table that applies, or NULL. */
const tuning_rule *tuning_rule_for(const tuning *t, const selection_key *s);

/* The built-in choice, which serves every call, and keeps the order if it is to. */
const algorithm *tuning_built_in(const tuning *t, const selection_key *s);

/* FO_UNSUPPORTED, alike on every PE, if the order is to be kept and `a` is not known to keep it.
 * This verifies the whole schedule, unless `a` is the built-in choice. */
fo_status tuning_check_order(const tuning *t, const selection_key *s, const algorithm *a,
                             const request *r, fo_error *error);

/* The smallest size above that of `s` at which a table's choice may change, or UINT64_MAX. */
uint64_t tuning_next_change(const tuning *t, const selection_key *s);

/* Numbers for the algorithms that it chooses. Two processes with one table have the same. */
size_t tuning_number(const tuning *t, const algorithm *a);
const algorithm *tuning_algorithm(const tuning *t, size_t number);

/* The user's rules. */
const tuning_rules *tuning_given(const tuning *t);

/* The place of `a` among the collective's defaults, if it is one that `scales`, or else -1. */
int tuning_scaling_rule(const tuning *t, fo_collective collective, const algorithm *a);

#endif
