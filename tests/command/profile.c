/* fanout profile, run --profile, the gain that tune prints, and MPICH's selection file. */
#include "base/memory.h"
#include "base/text.h"
#include "tests/support/sweep.h"

#include <inttypes.h>
#include <stdio.h>

#define HEAD                                                                                       \
    "{\"format\": \"fanout-profile/1\", \"library\": \"mpi\", \"ranks\": 4, \"hosts\": 1, "        \
    "\"elapsed_s\": 10,\n\"calls\": [\n"
#define ROW(routine, collective, ranks, bytes, rest)                                               \
    "{\"routine\": \"MPI_" routine "\", \"collective\": \"" collective "\", \"ranks\": " #ranks    \
    ", \"hosts\": 1, \"bytes\": " #bytes ", \"calls\": 1000000, " rest "}"
#define NATIVE "\"passed_on\": \"native was asked for\""
#define TIMES(time, waiting) "\"time_s\": " #time ", \"waiting_s\": " #waiting ", "

/* clang-format off */
static const char PROFILE[] = HEAD
    ROW("Bcast", "bcast", 4, 1001, TIMES(12, 8) NATIVE) ",\n"
    ROW("Bcast", "bcast", 4, 64, TIMES(4, 0) "\"served_by\": \"ring\"") ",\n"
    ROW("Allreduce", "allreduce", 2, 16, TIMES(2, 1) "\"type\": \"int32\", \"op\": \"max\", \"passed_on\": \"a GPU runtime is loaded\"") ",\n"
    ROW("Allreduce", "allreduce", 4, 24, TIMES(1, 1) "\"type\": \"derived\", \"op\": \"user\", \"served_by\": \"ring\"") ",\n"
    ROW("Barrier", "barrier", 1, 0, TIMES(1, 0) "\"served_by\": \"star\"") "]}";
/* clang-format on */

static void write_results(void)
{
    static const struct {
        const char *algorithm;
        uint64_t bytes;
        double us;
    } TIMED[] = {{"native", 64, 4},    {"ring", 64, 2},    {"binomial", 64, 1},
                 {"native", 1024, 40}, {"ring", 1024, 50}, {"scatter-ring", 1024, 10}};
    char text[4000] = "", *line = results_header(NULL);
    text_append(text, sizeof text, "%s", line);
    for (size_t i = 0; free(line), i < LENGTH(TIMED); i++) {
        const double us = TIMED[i].us;
        char resolved[32];
        snprintf(resolved, sizeof resolved, "%s:segment=0", TIMED[i].algorithm);
        line = results_line(
            &(result_row){.backend = "mpi",
                          .topology = "cluster",
                          .collective = "bcast",
                          .pes = 4,
                          .set = "0:1:4",
                          .bytes = TIMED[i].bytes,
                          .mode = "latency",
                          .algorithm = TIMED[i].algorithm,
                          .resolved = resolved,
                          .timing = "measured",
                          .time = {us, us * .99, us * 1.01, .samples = 9, .launches = 3}});
        text_append(text, sizeof text, "%s", line);
    }
    write_file("results.csv", text);
}

static void it_shows_time_shares_reasons_and_a_bound(void **state)
{
    (void)state;
    const char *const out = expect_exit(0, fanout("profile", write_file("p.json", PROFILE))).out;
    assert_holds(out, "In collectives: 5 s, 50.0% of the run, in 5000000 calls");
    assert_holds(out, "Waiting for late ranks: 2.5 s, 50.0%");
    assert_holds(out, "Served by fanout: 60.0% of the calls, 30.0% of their time");
    assert_holds(out, "a GPU runtime is loaded");
    assert_holds(out, "would save 2.5 s, which makes the run 1.333 times as fast");
    assert_holds(expect_exit(0, run_line("profile p.json --rows 2")).out, "and 3 more");
}

/* The long broadcasts save 3/4 of the 4 s that are not waiting. The short ones would save half of
 * 4 s, but are held to 1 us a call. That is 4 s in all, and 1 s for each rank. */
static void the_gain_is_bounded_by_waiting_and_by_the_measured_difference(void **state)
{
    (void)state;
    write_file("p.json", PROFILE);
    write_results();
    const char *const csv = expect_exit(0, run_line("profile p.json results.csv --format csv")).out;
    assert_holds(csv, "native was asked for,scatter-ring,3\n");
    assert_holds(csv, "ring,,binomial,1\n");
    const char *const out = expect_exit(0, run_line("profile p.json results.csv")).out;
    assert_holds(out, "saves 1 s of 5 s in collectives, which makes the run 1.111 times");
    assert_holds(out, "measured times, which cover 80.0%");
    assert_holds(expect_exit(0, run_line("tune results.csv")).err, "over native: 4.00 times");
    assert_holds(expect_exit(0, run_line("tune results.csv --profile p.json")).err, "saves 1 s");
    /* A library's own rules do nothing for calls that the drop-in served. */
    assert_holds(expect_exit(0, run_line("tune results.csv --profile p.json --format openmpi "
                                         "--assume same-datatype"))
                     .err,
                 "saves 750 ms");
    assert_holds(expect_exit(2, run_line("tune results.csv --profile p.json --out p.json")).err,
                 "one of the inputs");
}

static void assert_points(const char *flags, const char *out, const char *wanted)
{
    char line[256], points[512] = "";
    snprintf(line, sizeof line, "run %s --no-plots --out %s", flags, out);
    expect_exit(0, run_line(line));
    const results *const r = rows_in(out);
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        text_append(points, sizeof points, "%s %" PRIu64 " %" PRIu64 " %s %s;", row->collective,
                    row->pes, row->bytes, row->type, row->op);
    assert_string_equal(points, wanted);
}

static void a_sweep_has_just_the_profiled_points(void **state)
{
    (void)state;
#define SWEEP "--profile p.json --backend sim --algorithms ring"
#define ALL "allreduce 2 16 int32 max;bcast 4 64  ;bcast 4 1001  ;allreduce 4 24 double sum;"
    write_file("p.json", PROFILE);
    assert_points(SWEEP, "all", ALL);
    assert_points("all/run.json", "again", ALL);
    assert_points(SWEEP " --pes 2", "some", "allreduce 2 16 int32 max;");
    assert_points(SWEEP " --pes 8 --collective bcast", "other", "bcast 8 64  ;bcast 8 1001  ;");
    assert_holds(expect_exit(2, run_line("run " SWEEP " --pes 2 --collective bcast")).err,
                 "none of its calls");
}

static void faults_in_a_profile_are_named(void **state)
{
    (void)state;
    static const char *const FAULTS[][2] = {
        {"{}", "needs \"format\": \"fanout-profile/1\""},
        {"{\"format\": \"fanout-profile/2\"}", "this version of fanout reads"},
        {HEAD "7]}", "p.json:3: expected an object"},
        {HEAD ROW("Bcast", "bcast", 4, 8, TIMES(1, 2) NATIVE) "]}",
         "p.json:3: waiting_s: it is more"},
        {HEAD ROW("Bcast", "bcast", 4, -8, TIMES(1, 0) NATIVE) "]}", "p.json:3: bytes: "},
        {HEAD ROW("Bcast", "bcst", 4, 8, TIMES(1, 0) NATIVE) "]}", "did you mean \"bcast\""},
        {HEAD ROW("Bcast", "bcast", 4, 8, NATIVE) "]}", "time_s: it is missing"}};
    for (size_t i = 0; i < LENGTH(FAULTS); i++)
        assert_holds(expect_exit(2, fanout("profile", write_file("p.json", FAULTS[i][0]))).err,
                     FAULTS[i][1]);
    write_file("p.json", HEAD "]}");
    assert_holds(expect_exit(0, run_line("profile p.json")).out, "in 0 calls");
    assert_holds(expect_exit(2, run_line("run --profile p.json")).err, "has no call");
}

/* This tree lacks the algorithm that won the long broadcasts, so MPICH keeps its choice there. */
static void mpich_gets_only_algorithms_that_its_own_tree_names(void **state)
{
    (void)state;
    write_results();
    write_file("own.json",
               "{\n\"collective=ibcast\": {\"algorithm=kept\": {}}, \"collective=bcast\":"
               "{\"comm_type=intra\": {\"comm_size=any\": "
               "{\"algorithm=MPIR_Bcast_intra_binomial\": {}}}}}");
    const char *const out =
        expect_exit(0, run_line("tune results.csv --format mpich --mpich own.json")).out;
    assert_holds(out, "algorithm=kept");
    assert_holds(out, "\"comm_size<4\"");
    assert_int_equal(occurrences(out, "Bcast_intra_binomial"), 3);
    assert_int_equal(occurrences(out, "scatter"), 0);
    assert_holds(
        expect_exit(2, run_line("tune results.csv --format mpich --mpich results.csv")).err,
        "neither the library");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(it_shows_time_shares_reasons_and_a_bound),
        test_in_folder(the_gain_is_bounded_by_waiting_and_by_the_measured_difference),
        test_in_folder(a_sweep_has_just_the_profiled_points),
        test_in_folder(faults_in_a_profile_are_named),
        test_in_folder(mpich_gets_only_algorithms_that_its_own_tree_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
