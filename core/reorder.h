/* Running an algorithm on the PEs of a set in another order. It is recorded for the sorted set, and
 * the schedule is then translated to the set's own positions. */
#ifndef CORE_REORDER_H
#define CORE_REORDER_H

#include "core/context.h"

/* It points into itself, so it must not be moved. */
typedef struct reordering {
    int *position;   /* in the set, of each PE of the sorted set */
    int *sorted_pe;  /* the inverse */
    bool moves;      /* false if the set is in that order already */
    request request; /* the same call on the sorted set */
    pe_set set;
    size_t *block_starts;
} reordering;

/* Sorts the set of `r` into locality order. FO_UNSUPPORTED if the topology has no such order, or if
 * it would change the result. Free `o` whether or not this succeeds. */
fo_status reordering_by_locality(const request *r, reordering *o, fo_error *error);

void reordering_free(reordering *o);

/* Records the request of `x` from `sorted`, the schedule of o->request, with the same messages. If
 * `x` has a focus, `sorted` needs only what that PE needs. Fills in all of `s` but `resolved`. */
fo_status reordering_record(const reordering *o, const schedule *sorted, const context *x,
                            schedule *s);

#endif
