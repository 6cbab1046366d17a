#include "analysis/speedup.h"

#include "analysis/launches.h"
#include "analysis/winners.h"
#include "base/memory.h"
#include "base/random.h"
#include "tests/support/rows.h"

#include <math.h>
#include <stdlib.h>

enum { TRIALS = 200, SIZES = 18, MAX_ALGORITHMS = 12, MAX_DRAWN = 25 };

/* Nearly log-normal. */
static double noise(uint64_t *seed, double spread)
{
    double sum = -6;
    for (int i = 0; i < 12; i++)
        sum += (double)random_below(seed, 1 << 20) / (1 << 20);
    return exp(spread * sum);
}

typedef struct scenario {
    size_t algorithms, launches;
    double spread; /* of each time's own noise, on logarithms */
    double drift;  /* of the noise that a launch's algorithms share */
    double factor; /* by which the first algorithm is truly faster; 0 if all are equal */
    bool unpaired;
    bool has_outliers; /* one time in ten is doubled */
} scenario;

typedef struct counts {
    int sweeps_with_a_loser; /* at any size */
    int tables_that_change;
    int sizes_won_by_first;
} counts;

typedef struct drawn_sweep {
    result_row rows[SIZES * MAX_ALGORITHMS];
    launch_medians medians[SIZES * MAX_ALGORITHMS];
    double us[SIZES * MAX_ALGORITHMS][MAX_DRAWN];
} drawn_sweep;

static void draw_size(scenario s, size_t size, uint64_t *seed, drawn_sweep *d)
{
    static const char *const NAMES[MAX_ALGORITHMS] = {"a", "b", "c", "d", "e", "f",
                                                      "g", "h", "i", "j", "k", "l"};
    double shared[MAX_DRAWN], sorted[MAX_DRAWN];
    for (size_t i = 0; i < s.launches; i++)
        shared[i] = noise(seed, s.drift);
    for (size_t a = 0, r = size * s.algorithms; a < s.algorithms; a++, r++) {
        for (size_t i = 0; i < s.launches; i++)
            sorted[i] = d->us[r][i] = shared[i] * noise(seed, s.spread) *
                                      (s.has_outliers && !random_below(seed, 10) ? 2 : 1) *
                                      (a && s.factor > 0 ? s.factor : 1);
        d->medians[r] = (launch_medians){.case_number = 1, .us = d->us[r], .count = s.launches};
        d->rows[r] = made_up_row(NAMES[a], UINT64_C(8) << size, 1);
        d->rows[r].timing = "measured";
        d->rows[r].source = d->rows[r].transport = d->rows[r].type = d->rows[r].op = "";
        d->rows[r].shares = d->rows[r].skew = d->rows[r].costs = "";
        d->rows[r].by_launch = s.unpaired ? NULL : &d->medians[r];
        summarise_medians(sorted, s.launches, &d->rows[r].time);
    }
}

static bool any_row(const result_row *row)
{
    (void)row;
    return true;
}

static void judge_sweep(const results *r, counts *c)
{
    families all;
    assert_ok(families_group(r, SIZE_AXIS, false, &all, &error));
    const family *const f = all.items;
    bool has_loser = false;
    for (const double *x = f->xs; x < f->xs + f->x_count; x++) {
        for (size_t i = 0; i < f->count; i++)
            has_loser |= !shares_lead(f, &f->curves[i], *x);
        c->sizes_won_by_first += clear_winner(f, *x) == f->curves;
    }
    c->sweeps_with_a_loser += has_loser;
    families_free(&all);
    size_ranges table = {0};
    assert_ok(winners_find(r, any_row, &table, &error));
    c->tables_that_change += table.count > 1;
    free(table.items);
}

static counts simulate(scenario s, int trials)
{
    static drawn_sweep d;
    uint64_t seed = s.launches;
    counts c = {0};
    for (int trial = 0; trial < trials; trial++) {
        for (size_t size = 0; size < SIZES; size++)
            draw_size(s, size, &seed, &d);
        judge_sweep(&(results){.rows = d.rows, .count = SIZES * s.algorithms}, &c);
    }
    return c;
}

static void equal_algorithms_differ_in_at_most_5_percent_of_sweeps(void **state)
{
    (void)state;
    const scenario all[] = {{2, 3, 0.05, .drift = 0.5},
                            {2, 5, 0.05, .drift = 0.5},
                            {2, DEFAULT_LAUNCHES, 0.05, .drift = 0.5},
                            {2, DEFAULT_LAUNCHES, 0.5, .drift = 0},
                            {2, DEFAULT_LAUNCHES, 0.02, .has_outliers = true},
                            {2, MAX_DRAWN, 0.05, .drift = 0.5},
                            {2, 5, 0.05, .unpaired = true},
                            {2, DEFAULT_LAUNCHES, 0.05, .unpaired = true},
                            {2, MAX_DRAWN, 0.05, .unpaired = true},
                            {4, 5, 0.03, .drift = 0.5},
                            {MAX_ALGORITHMS, DEFAULT_LAUNCHES, 0.05, .drift = 0.5}};
    for (size_t i = 0; i < LENGTH(all); i++) {
        const counts c = simulate(all[i], TRIALS);
        require(MAX(c.sweeps_with_a_loser, c.tables_that_change) <= TRIALS / 20,
                "scenario %zu: %d false differences and %d changing tables in %d sweeps", i,
                c.sweeps_with_a_loser, c.tables_that_change, TRIALS);
    }
}

static int percent_won(scenario s)
{
    enum { SWEEPS = 20 };
    return simulate(s, SWEEPS).sizes_won_by_first * 100 / (SWEEPS * SIZES);
}

static void real_winners_are_named(void **state)
{
    (void)state;
    assert_in_range(percent_won((scenario){2, DEFAULT_LAUNCHES, 0.02, .factor = 1.07}), 95, 100);
    assert_in_range(percent_won((scenario){2, 5, 0.02, .factor = 1.2}), 95, 100);
    assert_in_range(percent_won((scenario){MAX_ALGORITHMS, DEFAULT_LAUNCHES, 0.02, .factor = 1.15}),
                    95, 100);
}

static void pairing_finds_a_win_that_drift_would_hide(void **state)
{
    (void)state;
    scenario s = {2, DEFAULT_LAUNCHES, 0.05, .drift = 0.5, .factor = 1.25};
    assert_in_range(percent_won(s), 95, 100);
    s.unpaired = true;
    assert_in_range(percent_won(s), 0, 20);
}

static void a_large_win_is_clear_among_any_number_of_algorithms(void **state)
{
    (void)state;
    const comparisons many = {.points = 20, .pairs = 1e9};
    const speedup large = {2, 1.8, 2.2, .mean = {log(2), 0.05, 9}};
    const speedup small = {1.05, 1.04, 1.06, .mean = {log(1.05), 0.004, 9}};
    assert_true(speedup_is_clear(large, many));
    assert_false(speedup_is_clear(small, many));
    assert_true(speedup_is_clear(small, (comparisons){20, 20}));
}

static void a_steady_lead_under_1_percent_counts_only_if_exact(void **state)
{
    (void)state;
    speedup s = {1.005, 1.005, 1.005, .mean = {log(1.005), 0, 9}};
    assert_false(speedup_is_clear(s, (comparisons){1, 1}));
    s.is_exact = true;
    assert_true(speedup_is_clear(s, (comparisons){0}));
}

static void the_top_candidates_have_the_lowest_upper_ends(void **state)
{
    (void)state;
    double upper_us[101];
    top_candidates r = {0};
    for (size_t i = 0; i < LENGTH(upper_us); i++) {
        upper_us[i] = (double)((i + 1) * 37 % LENGTH(upper_us));
        top_candidates_add(&r, &upper_us[i], upper_us[i]);
    }
    assert_int_equal(r.count, MAX_TOP_CANDIDATES);
    for (size_t i = 0; i < r.count; i++)
        assert_true(*(const double *)r.best[i].item == (double)i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_algorithms_differ_in_at_most_5_percent_of_sweeps),
        cmocka_unit_test(real_winners_are_named),
        cmocka_unit_test(pairing_finds_a_win_that_drift_would_hide),
        cmocka_unit_test(a_large_win_is_clear_among_any_number_of_algorithms),
        cmocka_unit_test(a_steady_lead_under_1_percent_counts_only_if_exact),
        cmocka_unit_test(the_top_candidates_have_the_lowest_upper_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
