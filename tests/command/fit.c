#include "base/memory.h"
#include "base/random.h"
#include "tests/support/sweep.h"
#include "topo/costs.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define SWEEP "run --no-plots --sizes 8..128K*4 "
#define TREES "--algorithms binomial,star,ring "
#define SOME_COSTS "--costs latency_us=2,bandwidth_gbs=5,overhead_us=0.3 "

static fo_costs costs_in(const char *path)
{
    fo_costs costs = costs_none();
    assert_ok(costs_read(path, NULL, &costs, NULL, &error));
    return costs;
}

/* The line of the output that starts with `word`. It lasts until the next call. */
static const char *line_of(const char *out, const char *word)
{
    static char line[400];
    snprintf(line, sizeof line, "\n%s", word);
    const char *start = strstr(out, line);
    require(start, "no line for %s in:\n%s", word, out);
    snprintf(line, sizeof line, "%.*s", (int)strcspn(start + 1, "\n"), start + 1);
    return line;
}

static double median_error(const char *out, const char *rows)
{
    char *after_count;
    assert_true(strtol(line_of(out, rows) + strlen(rows), &after_count, 10) > 0);
    return strtod(after_count, NULL);
}

/* run.json holds the true costs, so the fit runs without it. Each row names its segment size. */
static size_t check_recovery(const char *topology, uint64_t *random)
{
    fo_costs truth;
    char line[600] = SWEEP "--collective bcast,reduce,allreduce,barrier --pes 3,8 --algorithms "
                           "binomial,star,ring,recursive-doubling --costs ";
    for (size_t i = 0; i < COST_COUNT; i++) {
        const double factor = exp2((double)random_below(random, 500) / 100);
        cost_set(&truth, i, cost_is_rate(i) ? factor : factor / 20);
        text_append(line, sizeof line, "%s%s=%.17g", i ? "," : "", cost_name(i),
                    cost_of(&truth, i));
    }
    text_append(line, sizeof line, " --out swept --topology %s", topology);
    expect_exit(0, run_line(line));
    assert_int_equal(unlink("swept/run.json"), 0);
    const finished fit = expect_exit(0, run_line("fit swept --out costs.json"));
    assert_holds(fit.err, "taken to have had its topology's own costs");
    require(median_error(fit.out, "held out") < 0.5, "%s\n%s", line, fit.out);
    const fo_costs found = costs_in("costs.json");
    size_t determined = 0;
    for (size_t i = 0; i < COST_COUNT; i++) {
        if (strstr(line_of(fit.out, cost_name(i)), "not determined"))
            continue;
        determined++;
        require(fabs(cost_of(&found, i) / cost_of(&truth, i) - 1) < 0.02, "%s is off:\n%s\n%s",
                cost_name(i), line, fit.out);
    }
    return determined;
}

static void a_cost_is_recovered_within_2_percent_or_is_called_undetermined(void **state)
{
    const char *topologies[] = {"mesh:2x4", "full", "fattree:4", "ring:8"};
    uint64_t random = test_seed();
    for (size_t i = 0; i < (testing_in_full() ? 100 : LENGTH(topologies)); i++) {
        assert_true(check_recovery(topologies[i % LENGTH(topologies)], &random) >= 5);
        assert_int_equal(leave_scratch_folder(state) || enter_scratch_folder(state), 0);
    }
}

static void it_says_what_the_rows_cannot_tell(void **state)
{
    (void)state;
    expect_exit(0, run_line(SWEEP TREES SOME_COSTS "--out swept"));
    const char *out = expect_exit(0, run_line("fit swept --out costs.json")).out;
    assert_holds(line_of(out, "combine_gbs"), "not determined: no row's time depends on it");
    assert_holds(line_of(out, "overhead_us"), "if made up for by step_us");
    assert_holds(line_of(out, "bandwidth_gbs"), "not determined: a higher value fits as well");
    assert_null(strstr(line_of(out, "latency_us"), "not"));
    const fo_costs found = costs_in("costs.json");
    assert_close(found.combine_gbs, 10);
    assert_close(found.overhead_us, 0.3);
    assert_close(found.bandwidth_gbs, 5);
    assert_holds(text_in("costs.json"), "Not determined: bandwidth_gbs, overhead_us");

    out = expect_exit(0, run_line("fit swept --costs step_us=0.1 --out costs.json")).out;
    assert_holds(line_of(out, "step_us"), "given");
    assert_null(strstr(line_of(out, "overhead_us"), "not"));
    assert_close(costs_in("costs.json").overhead_us, 0.2);
}

/* These times would be the same if the links had the combine's rate, and it had theirs. */
static void two_separate_answers_determine_neither(void **state)
{
    (void)state;
    expect_exit(0, run_line(SWEEP "--collective reduce --pes 4 --algorithms binomial,star --costs "
                                  "bandwidth_gbs=4,combine_gbs=8 --out swept"));
    const char *out = expect_exit(0, run_line("fit swept")).out;
    assert_holds(line_of(out, "combine_gbs"), "not determined");
    assert_holds(line_of(out, "injection_gbs"), "not determined");
}

/* logp shapes its tree by the costs, so the fit must record it with those of the run. */
static void the_costs_predict_a_larger_machine(void **state)
{
    (void)state;
    write_file("tree.json", "{\"format\": \"fanout-tree/1\", \"pes\": 4, \"children\": "
                            "{\"0\": [2, 1], \"2\": [3]}}");
    expect_exit(0, run_line(SWEEP SOME_COSTS "--out small --topology mesh:2x2,mesh:3x3 --pes 4 "
                                             "--algorithms logp,ring,tree.json"));
    expect_exit(0, run_line(SWEEP SOME_COSTS "--out nine --topology mesh:3x3 --algorithms logp"));
    const finished fit = expect_exit(0, run_line("fit small nine --out costs.json --plots drawn"));
    assert_holds(line_of(fit.out, "held out"), "0.0%             0.0% (");
    assert_holds(text_in("drawn/fit-bcast-latency-9pes.gp"), "lower bound (fitted sim");
    assert_holds(text_in("drawn/fit-bcast-latency-9pes.gp"), "logp (fitted sim");
    const char *large = "run --no-plots --topology mesh:8x8 --algorithms binomial --sizes 4K";
    char line[200];
    snprintf(line, sizeof line, "%s " SOME_COSTS "--out true", large);
    expect_exit(0, run_line(line));
    const double wanted = rows_in("true")->rows[0].time.median_us;
    snprintf(line, sizeof line, "%s --costs costs.json --out predicted", large);
    expect_exit(0, run_line(line));
    assert_true(fabs(rows_in("predicted")->rows[0].time.median_us / wanted - 1) < 0.001);
}

/* The second size and every fourth after it are held out, so corrupting them changes no cost. */
static void held_out_rows_play_no_part(void **state)
{
    (void)state;
    expect_exit(0, run_line(SWEEP TREES SOME_COSTS "--out swept"));
    const results *r = rows_in("swept");
    FILE *poisoned = fopen("swept/results.csv", "w");
    require(poisoned, "cannot write");
    for (size_t i = 0; i <= r->count; i++) {
        result_row row = r->rows[i ? i - 1 : 0];
        row.time.median_us *= row.bytes == 32 || row.bytes == 8192 ? 2 : 1;
        char *line = i ? results_line(&row) : results_header(NULL);
        fputs(line, poisoned);
        free(line);
    }
    fclose(poisoned);
    const char *out = expect_exit(0, run_line("fit swept")).out;
    assert_close(median_error(out, "held out"), 50);
    assert_close(median_error(out, "fitted"), 0);
}

static void other_backends_are_fitted(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --no-plots --backend epiphany-emu --sizes 8..2K*4 " TREES
                            "--out emulated"));
    const char *out = expect_exit(0, run_line("fit emulated")).out;
    assert_holds(out, "topology parallella, fitted to emulated times");
    assert_true(median_error(out, "held out") < 10);
    expect_exit(
        0, run_line(SWEEP TREES "--backend shm --pes 2 --launches 1 --iterations 3 --out shm"));
    assert_holds(expect_exit(0, run_line("fit shm")).out, "topology full, fitted to");
    assert_holds(expect_exit(0, run_line("fit shm --topology ring:4")).out, "topology ring:4");
    assert_holds(expect_exit(2, run_line("fit shm emulated")).err, "mix the backend shm with");
}

/* This is the example in docs/guides/simulator.md. */
static void undetermined_costs_keep_their_known_values(void **state)
{
    (void)state;
    expect_exit(0,
                run_line("run --no-plots --backend epiphany-emu --collective bcast,reduce,barrier "
                         "--pes 4,16 --sizes 8..2K*4 " TREES "--out swept"));
    const char *const out = expect_exit(0, run_line("fit swept --out costs.json")).out;
    assert_holds(line_of(out, "latency_us"), "kept as it was");
    const fo_costs found = costs_in("costs.json");
    assert_close(found.latency_us, 0.0025);
    assert_close(found.bandwidth_gbs, 4.8);
    assert_close(found.copy_gbs, 2.4);
    expect_exit(0, run_line("run --no-plots --costs costs.json --topology parallella:8x8 "
                            "--algorithms binomial --sizes 64K --out large"));
    assert_int_equal(rows_in("large")->rows[0].pes, 64);
    assert_holds(rows_in("large")->rows[0].note, "has 32768: on PE 0, 65536 for buffers");
}

/* The rows have no latency at all, and fair sharing keeps the fit from being exact. */
static void a_cost_that_the_fit_drives_to_0_keeps_its_known_value(void **state)
{
    (void)state;
    expect_exit(0,
                run_line("run --no-plots --topology full:16 --collective bcast,allreduce,barrier "
                         "--algorithms binomial,star,ring,recursive-doubling --sizes 8..512*4 "
                         "--costs latency_us=0,bandwidth_gbs=1,sharing=fair --out swept"));
    assert_int_equal(unlink("swept/run.json"), 0);
    const char *const out =
        expect_exit(0, run_line("fit swept --topology parallella --out costs.json")).out;
    assert_holds(line_of(out, "latency_us"), "the best fit has it take no time; kept as it was");
    assert_close(costs_in("costs.json").latency_us, 0.0025);
}

static void the_costs_of_the_run_are_known_and_a_wrong_default_is_not_kept(void **state)
{
    (void)state;
    expect_exit(0, run_line(SWEEP TREES "--pes 2 --out swept --costs "
                                        "latency_us=0.01,overhead_us=0.02,combine_gbs=3"));
    expect_exit(0, run_line("fit swept --out costs.json"));
    assert_close(costs_in("costs.json").combine_gbs, 3);
    assert_close(costs_in("costs.json").latency_us, 0.01);
    assert_int_equal(unlink("swept/run.json"), 0);
    const char *const out = expect_exit(0, run_line("fit swept")).out;
    assert_holds(line_of(out, "latency_us"), "what it was fits worse");
    assert_close(median_error(out, "held out"), 0);
}

static void bad_input_is_named(void **state)
{
    (void)state;
    expect_exit(0, run_line(SWEEP TREES "--topology ring:4,mesh:2x2 --pes 1,4 --out swept"));
    const char *cases[][2] = {
        {"fit absent", "absent"},
        {"fit swept", "mix the topology ring:4 with mesh:2x2"},
        {"fit swept --where pes=1", "at least 5 rows"},
        {"fit swept --topology ring:3", "cannot simulate the bcast of binomial"},
        {"fit swept --costs latncy_us=1", "did you mean \"latency_us\""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_holds(expect_exit(2, run_line(cases[i][0])).err, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(a_cost_is_recovered_within_2_percent_or_is_called_undetermined),
        test_in_folder(it_says_what_the_rows_cannot_tell),
        test_in_folder(two_separate_answers_determine_neither),
        test_in_folder(the_costs_predict_a_larger_machine),
        test_in_folder(held_out_rows_play_no_part),
        test_in_folder(other_backends_are_fitted),
        test_in_folder(undetermined_costs_keep_their_known_values),
        test_in_folder(a_cost_that_the_fit_drives_to_0_keeps_its_known_value),
        test_in_folder(the_costs_of_the_run_are_known_and_a_wrong_default_is_not_kept),
        test_in_folder(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
