/* Speed-ups over the cases of a fold. Two algorithms are always compared case by case, in the cases
 * that both ran. */
#ifndef ANALYSIS_FOLD_COMPARISON_H
#define ANALYSIS_FOLD_COMPARISON_H

#include "analysis/comparison.h"
#include "analysis/fold.h"
#include "analysis/speedup.h"

typedef struct fold_comparison {
    const fold *fold;
    comparison ran;          /* its families say which rows to compare, and over which baseline */
    comparison means;        /* it has no family where the algorithms share no case */
    const family **by_point; /* those of `means` */
} fold_comparison;

/* As comparison_open. The fold must outlast it. */
fo_status fold_comparison_open(const fold *f, const char *baseline, bool across_machines,
                               fold_comparison *c, strings *warnings, fo_error *error);

void fold_comparison_free(fold_comparison *c);

/* The family of `means` that goes with one of `ran`, or NULL. */
const family *fold_means_of(const fold_comparison *c, const family *f);

/* Walks through the cases that two folded rows share. Set the first two, and zero the rest. */
typedef struct shared_cases {
    const result_row *folded_baseline, *folded_row;
    size_t in_baseline, in_row;
    const result_row *baseline, *row; /* of the current case */
} shared_cases;

/* Returns false after the last. */
bool shared_cases_next(shared_cases *s);

/* A time of 0 gives no ratio. Such a case is a tie, and is in no mean. */
static inline bool shared_case_has_ratio(const shared_cases *s)
{
    return s->baseline->time.median_us > 0 && s->row->time.median_us > 0;
}

typedef struct extreme_case {
    double factor;
    const result_row *row; /* NULL if no case has a ratio */
} extreme_case;

/* It starts zeroed. */
typedef struct fold_speedup {
    speedup_sum sum;
    size_t wins, ties, losses;
    size_t possible; /* the cases in which any algorithm ran */
    extreme_case worst, best;
} fold_speedup;

/* Adds the cases that two folded rows share. Either may be NULL, but not both. */
void fold_speedup_add(fold_speedup *s, const fold *f, const result_row *baseline,
                      const result_row *row);

static inline size_t fold_speedup_cases(const fold_speedup *s)
{
    return s->wins + s->ties + s->losses;
}

#endif
