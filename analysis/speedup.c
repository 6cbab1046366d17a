#include "analysis/speedup.h"

#include "analysis/launches.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Times are stored with 9 digits. */
static const double ROUNDING = 1 + 1e-7;

/* The chance of any false difference in a report. It is under the promised 5%, because real noise
 * is only roughly log-normal. */
static const double SIGNIFICANCE = 0.02;

/* Identical schedules can show a steady difference of some tenths of a percent, which more
 * launches would only make more significant. */
static const double MIN_MEASURED_FACTOR = 1.01;

/* Noise seldom reaches this factor, however many algorithms there are. */
static const double LARGE_FACTOR = 1.1;

static double ratio(double a, double b)
{
    return a == b ? 1 : a / b;
}

/* Takes the ratio within each launch, which cancels any slowdown of a whole launch. */
static bool pair_launches(const result_row *baseline, const result_row *row, speedup *s)
{
    const launch_medians *const a = baseline->by_launch, *const b = row->by_launch;
    if (!a || !b || a->case_number != b->case_number || strcmp(baseline->source, row->source) != 0)
        return false;
    double *const ratios = allocate(a->count, sizeof *ratios);
    size_t count = 0;
    for (size_t i = 0; ratios && i < MIN(a->count, b->count); i++)
        if (a->us[i] > 0 && b->us[i] > 0)
            ratios[count++] = a->us[i] / b->us[i];
    if (count > 1) {
        summary of;
        summarise_medians(ratios, count, &of);
        *s = (speedup){of.median_us, of.low_us, of.high_us, .is_paired = true,
                       .mean = log_mean_of(ratios, count)};
    }
    free(ratios);
    return count > 1;
}

static double log_distance(const result_row *row, double end_us)
{
    return row_is_exact(row) ? 0 : log(ratio(end_us, row->time.median_us));
}

/* Results from elsewhere may give an interval, but not their launches. */
static double degrees_of(const result_row *row)
{
    return (double)(row->time.launches > 1 ? row->time.launches : DEFAULT_LAUNCHES) - 1;
}

/* Welch's test, with each standard error taken from the end of the interval that faces the other.
 */
static log_mean unpaired_mean(const result_row *baseline, const result_row *row, double factor)
{
    const double a = pow(log_distance(baseline, baseline->time.low_us) /
                             interval_half_width(baseline->time.launches),
                         2);
    const double b =
        pow(log_distance(row, row->time.high_us) / interval_half_width(row->time.launches), 2);
    const double spread = a * a / degrees_of(baseline) + b * b / degrees_of(row);
    return (log_mean){log(factor), sqrt(a + b), spread > 0 ? pow(a + b, 2) / spread : 1};
}

speedup speedup_over(const result_row *baseline, const result_row *row)
{
    speedup s;
    if (pair_launches(baseline, row, &s))
        return s;
    const summary *const a = &baseline->time, *const b = &row->time;
    const double factor = ratio(a->median_us, b->median_us);
    /* Independent errors add in squares. */
    return (speedup){
        factor,
        factor / exp(hypot(log_distance(baseline, a->low_us), log_distance(row, b->high_us))),
        factor * exp(hypot(log_distance(baseline, a->high_us), log_distance(row, b->low_us))),
        .is_exact = row_is_exact(baseline) && row_is_exact(row),
        .mean = unpaired_mean(baseline, row, factor)};
}

/* Student's t-test, with Bonferroni's correction for the number of tests. */
static bool exceeds(log_mean mean, double factor, double tests)
{
    const double excess = mean.value - log(factor);
    return excess > 0 &&
           student_p_value(excess / mean.standard_error, mean.degrees) * tests < SIGNIFICANCE;
}

bool speedup_is_clear(speedup s, comparisons tests)
{
    if (s.is_exact || !(s.low > ROUNDING))
        return s.low > ROUNDING;
    return s.factor > MIN_MEASURED_FACTOR &&
           (exceeds(s.mean, 1, tests.pairs) || exceeds(s.mean, LARGE_FACTOR, tests.points));
}

bool clearly_beats(const result_row *row, const result_row *other, comparisons tests)
{
    return speedup_is_clear(speedup_over(other, row), tests);
}

void speedup_sum_add(speedup_sum *sum, speedup one)
{
    sum->mean.degrees =
        sum->count > 0 ? fmin(sum->mean.degrees, one.mean.degrees) : one.mean.degrees;
    sum->mean.value += one.mean.value;
    sum->mean.standard_error += one.mean.standard_error;
    sum->count++;
    sum->noisy_count += !one.is_exact;
    sum->factor_logs += log(one.factor);
    sum->low_logs += log(one.low);
    sum->high_logs += log(one.high);
}

speedup speedup_sum_mean(const speedup_sum *sum)
{
    const double count = fmax(sum->count, 1);
    return (speedup){
        exp(sum->factor_logs / count), exp(sum->low_logs / count), exp(sum->high_logs / count),
        .is_exact = sum->noisy_count == 0,
        .mean = {sum->mean.value / count, sum->mean.standard_error / count, sum->mean.degrees}};
}

speedup_verdict speedup_sum_verdict(const speedup_sum *sum, comparisons tests)
{
    const speedup s = speedup_sum_mean(sum);
    const speedup inverse = {1 / s.factor, 1 / s.high, 1 / s.low, .is_exact = s.is_exact,
                             .mean = {-s.mean.value, s.mean.standard_error, s.mean.degrees}};
    return speedup_is_clear(s, tests)         ? VERDICT_FASTER
           : speedup_is_clear(inverse, tests) ? VERDICT_SLOWER
           : s.is_exact                       ? VERDICT_EQUAL
                                              : VERDICT_UNCLEAR;
}

bool times_are_equal(const result_row *a, const result_row *b)
{
    const double x = a->time.median_us, y = b->time.median_us;
    return row_is_exact(a) && row_is_exact(b) && x <= y * ROUNDING && y <= x * ROUNDING;
}

uint64_t crossover_bytes(uint64_t left, double left_factor, uint64_t right, double right_factor)
{
    const double share = log(left_factor) / (log(left_factor) - log(right_factor));
    if (!left || !(left_factor <= 1 && right_factor > 1 && share >= 0))
        return 0;
    const double bytes = round((double)left * pow((double)right / (double)left, share));
    return bytes < (double)right ? MAX((uint64_t)bytes, left + 1) : right;
}

/* Only a row with a lower median counts, so that the fastest always leads. */
static bool is_ahead(const family *f, const result_row *other, const result_row *row)
{
    return other->time.median_us < row->time.median_us && clearly_beats(other, row, f->comparisons);
}

/* The fastest row decides most cases, but may be too noisy to beat a row that others beat. */
bool shares_lead(const family *f, const curve *c, double x)
{
    const result_row *const row = curve_at(c, x), *const fastest = family_fastest(f, x);
    if (!row || row->status != ROW_OK || is_ahead(f, fastest, row))
        return false;
    const top_candidates *const r = family_top_candidates(f, x);
    for (size_t i = 0; i < r->count; i++)
        if (is_ahead(f, r->best[i].item, row))
            return false;
    return true;
}

const curve *clear_winner(const family *f, double x)
{
    const curve *winner = NULL;
    for (const curve *c = f->curves; c < f->curves + f->count; c++)
        if (shares_lead(f, c, x)) {
            if (winner)
                return NULL;
            winner = c;
        }
    return winner;
}

/* Above 1 if `new_winner` is the faster; NAN if either has no row there. */
static double factor_at(const curve *old_winner, const curve *new_winner, double x)
{
    const result_row *const a = curve_at(old_winner, x), *const b = curve_at(new_winner, x);
    return a && b ? ratio(a->time.median_us, b->time.median_us) : NAN;
}

/* The curves may have crossed some sizes before the difference became clear. */
static uint64_t crossover(const family *f, const winning_range *before, const curve *new_winner)
{
    const double *x = f->xs + before->end;
    while (x - 1 > f->xs + before->first && factor_at(before->curve, new_winner, x[-1]) > 1 &&
           shares_lead(f, new_winner, x[-1]))
        x--;
    const uint64_t bytes =
        crossover_bytes((uint64_t)x[-1], factor_at(before->curve, new_winner, x[-1]), (uint64_t)*x,
                        factor_at(before->curve, new_winner, *x));
    return bytes ? bytes : (uint64_t)*x;
}

/* How far from `first` the curve shares the lead. `lag` is its time over the fastest's there, as a
 * sum of logarithms. */
static size_t end_of_lead(const family *f, const curve *c, size_t first, double *lag)
{
    size_t end = first;
    for (*lag = 0; end < f->x_count && shares_lead(f, c, f->xs[end]); end++)
        *lag +=
            log(ratio(curve_at(c, f->xs[end])->time.median_us, f->fastest[end]->time.median_us));
    return end;
}

bool shares_winning_range(const family *f, const curve *c, const winning_range *r)
{
    double lag;
    return end_of_lead(f, c, r->first, &lag) == r->end;
}

bool next_winning_range(const family *f, winning_range *r)
{
    if (r->end >= f->x_count)
        return false;
    winning_range next = {f->curves, 0, r->end, r->end};
    double min_lag = 0, lag;
    for (const curve *c = f->curves; c < f->curves + f->count; c++) {
        const size_t end = end_of_lead(f, c, next.first, &lag);
        if (end > next.end || (end == next.end && lag < min_lag)) {
            next.curve = c;
            next.end = end;
            min_lag = lag;
        }
    }
    next.from_bytes = r->curve ? crossover(f, r, next.curve) : 0;
    *r = next;
    return true;
}
