/* How much faster one row is than another, which curve leads at a size, and where the lead changes.
 */
#ifndef ANALYSIS_SPEEDUP_H
#define ANALYSIS_SPEEDUP_H

#include "analysis/families.h"

typedef struct speedup {
    double factor;    /* the baseline's time over the row's */
    double low, high; /* its 95% interval: the factor itself for exact times, NAN if unknown */
    bool is_paired;
    bool is_exact; /* neither time has noise */
    log_mean mean; /* of the factor */
} speedup;

/* Launch by launch if both rows have `by_launch` and were interleaved; else from their own
 * intervals. */
speedup speedup_over(const result_row *baseline, const result_row *row);

/* The significance test behind every mark, winner and tuning table. Of the reports that make all of
 * `tests`, at most 5% find a clear difference between equal algorithms. docs/guides/comparing.md
 * gives the test. */
bool speedup_is_clear(speedup s, comparisons tests);

bool clearly_beats(const result_row *row, const result_row *other, comparisons tests);

typedef enum speedup_verdict {
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_EQUAL,
    VERDICT_UNCLEAR,
    VERDICT_COUNT
} speedup_verdict;

/* The speed-ups of several cases. It starts zeroed. */
typedef struct speedup_sum {
    double count, noisy_count;
    double factor_logs, low_logs, high_logs;
    log_mean mean; /* the sums of the values and of the errors, and the fewest degrees */
} speedup_sum;

void speedup_sum_add(speedup_sum *sum, speedup one);

/* The geometric mean, which is exactly 1 without cases. The errors are averaged too, as the cases
 * may share their launches. */
speedup speedup_sum_mean(const speedup_sum *sum);

speedup_verdict speedup_sum_verdict(const speedup_sum *sum, comparisons tests);

/* Whether both times are exact, and the same. */
bool times_are_equal(const result_row *a, const result_row *b);

/* Where one curve passes another between two sizes, interpolated on logarithmic axes: above `left`
 * and up to `right`. The factors are its speed-ups over the other. 0 if it does not pass there. */
uint64_t crossover_bytes(uint64_t left, double left_factor, uint64_t right, double right_factor);

/* Whether `c` has a ROW_OK row at `x` that neither the fastest nor a top candidate clearly beats.
 */
bool shares_lead(const family *f, const curve *c, double x);

/* For the functions below, a family holds only ROW_OK rows, along the size. */

/* The curve that leads alone at `x`, or NULL. */
const curve *clear_winner(const family *f, double x);

/* The longest run of sizes over which some curve shares the lead, so that a tie starts no new
 * range. */
typedef struct winning_range {
    const curve *curve;  /* of those that do, the fastest over these sizes */
    uint64_t from_bytes; /* the crossover; 0 for the first */
    size_t first, end;   /* in the family's xs */
} winning_range;

bool shares_winning_range(const family *f, const curve *c, const winning_range *r);

/* Start with a zeroed range. Returns false after the last. */
bool next_winning_range(const family *f, winning_range *r);

#endif
