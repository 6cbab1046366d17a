/* `fanout calibrate`, the key `calibration`, and the self-test before a sweep on a board. */
#include "backends/epiphany/emulator.h"
#include "tests/support/sweep.h"

#define SWEEP                                                                                      \
    "run --no-plots --collective bcast,allreduce --algorithms binomial --sizes 8,2K --launches 2 " \
    "--iterations 1"
#define ONE_POINT "run --no-plots --topology parallella --algorithms binomial --sizes 2K"
#define FIGURES_OF(store, hop, conflict)                                                           \
    "{\"format\": \"fanout-calibration/1\",\n\"store_cycles\": " store ",\n\"hop_cycles\": " hop   \
    ",\n\"conflict_cycles\": " conflict "}"

/* Runs the copy of the command that tests/other_board.c describes. */
static finished on_board(const char *timing, fault_kind fault, int core, const char *line)
{
    return shell("TEST_BOARD='%s %d %d' '%s/tests/fanout-other-board' %s", timing, (int)fault, core,
                 FANOUT_BUILD, line);
}

static double median_in(const char *folder, size_t row)
{
    assert_int_equal(rows_in(folder)->rows[row].status, ROW_OK);
    return rows_in(folder)->rows[row].time.median_us;
}

static void the_emulators_own_figures_change_no_time(void **state)
{
    (void)state;
    const finished done = expect_exit(
        0, run_line("calibrate --backend epiphany-emu --topology parallella:8x8 --out c.json"));
    assert_holds(done.out, "all 64 cores work");
    assert_holds(text_in("c.json"), "\"backend\": \"epiphany-emu\"");
    assert_holds(text_in("c.json"), "\"topology\": \"parallella:8x8\"");
    const finished plain =
        expect_exit(0, run_line(ONE_POINT " --backend sim,epiphany-emu --out a"));
    assert_null(strstr(plain.err, "Self-test"));
    assert_int_equal(count_paths("a/calibration.json"), 0);
    expect_exit(0, run_line(ONE_POINT " --backend sim,epiphany-emu --out b --calibration c.json"));
    for (size_t row = 0; row < 2; row++) {
        assert_close(median_in("b", row), median_in("a", row));
        assert_holds(rows_in("b")->rows[row].note, "calibrated");
        assert_string_equal(rows_in("b")->rows[row].timing, row ? "emulated" : "modelled");
    }
}

static void a_calibrated_emulator_has_the_boards_times(void **state)
{
    (void)state;
    static const char *const BOARDS[] = {"3.25 1.5 1", "1 2.5 1", "1 1.5 2", "2.5 2 0"};
    expect_exit(0, run_line(SWEEP " --backend epiphany-emu --out plain"));
    for (size_t i = 0; i < LENGTH(BOARDS); i++) {
        expect_exit(0, shell("rm -rf board emulator"));
        expect_exit(0, on_board(BOARDS[i], FAULT_NONE, 0, "calibrate --out c.json"));
        expect_exit(0, on_board(BOARDS[i], FAULT_NONE, 0, SWEEP " --backend epiphany --out board"));
        expect_exit(0, shell("cmp c.json board/calibration.json"));
        expect_exit(0,
                    run_line(SWEEP " --backend epiphany-emu --out emulator --calibration c.json"));
        bool differs = false;
        for (size_t row = 0; row < 4; row++) {
            assert_close(median_in("emulator", row), median_in("board", row));
            differs |= median_in("emulator", row) != median_in("plain", row);
        }
        assert_true(differs);
    }
}

static void sim_takes_two_costs_and_explicit_ones_win(void **state)
{
    (void)state;
    write_file("c.json", FIGURES_OF("4", "3", "2"));
    expect_exit(0, run_line(ONE_POINT " --out a --calibration c.json"));
    expect_exit(0, run_line(ONE_POINT " --out b --costs latency_us=0.005,injection_gbs=1.2"));
    assert_close(median_in("a", 0), median_in("b", 0));
    expect_exit(0, run_line(ONE_POINT " --out c --calibration c.json --costs latency_us=1"));
    expect_exit(0, run_line(ONE_POINT " --out d --costs latency_us=1,injection_gbs=1.2"));
    assert_close(median_in("c", 0), median_in("d", 0));
    assert_holds(rows_in("c")->rows->note, "latency_us is 1, and injection_gbs is 1.2");
    const finished other = expect_exit(
        0, run_line("run --no-plots --topology mesh:4x4 --algorithms star --sizes 8 --out e "
                    "--calibration c.json --software-loops yes"));
    assert_holds(other.err, "calibration is not used");
    assert_holds(other.err, "software-loops is not used");
    assert_string_equal(rows_in("e")->rows->note, "");
}

static void an_explicit_store_rate_wins(void **state)
{
    (void)state;
    write_file("c.json", FIGURES_OF("4", "1.5", "1"));
    expect_exit(0, run_line(ONE_POINT " --backend epiphany-emu --out a --store-cycles 2.5"));
    expect_exit(0, run_line(ONE_POINT " --backend epiphany-emu --out b --store-cycles 2.5 "
                                      "--calibration c.json"));
    assert_close(median_in("a", 0), median_in("b", 0));
    assert_holds(rows_in("a")->rows->note, "one in 2.5 cycles");
}

static void a_resumed_sweep_keeps_its_figures(void **state)
{
    (void)state;
    expect_exit(0, shell("mkdir in"));
    write_file("in/c.json", FIGURES_OF("4.5", "2", "2"));
    write_file("in/sweep.json", "{\"backend\": [\"sim\", \"epiphany-emu\"], \"calibration\": "
                                "\"c.json\", \"software_loops\": true}");
    expect_exit(0, run_line(ONE_POINT " in/sweep.json --out r"));
    assert_holds(rows_in("r")->rows[1].note, "software loops");
    expect_exit(0, shell("cp r/results.csv whole.csv && sed -i '2,$d' r/results.csv"));
    expect_exit(0, run_line(ONE_POINT " in/sweep.json --out r --resume"));
    expect_exit(0, shell("cmp r/results.csv whole.csv && sed -i '2,$d' r/results.csv"));
    write_file("in/c.json", FIGURES_OF("4.5", "1", "2"));
    assert_holds(expect_exit(2, run_line(ONE_POINT " in/sweep.json --out r --resume")).err,
                 "calibration: it is {");
    expect_exit(0, run_line("run --no-plots --out r --resume"));
    expect_exit(0, shell("cmp r/results.csv whole.csv"));
}

static void bad_files_are_refused_with_their_line(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {FIGURES_OF("0.5", "1", "1"), "c.json:2: store_cycles: 0.5 is out of range"},
        {FIGURES_OF("1", "\"1,5\"", "1"), "c.json:3: hop_cycles: \"1,5\" is not a number"},
        {FIGURES_OF("1", "1", "[1]"), "c.json:4: conflict_cycles must be a number"},
        {FIGURES_OF("1", "1", "1,\n\"hop_cycle\": 2"), "c.json:5: "},
        {"{\"format\": \"fanout-calibration/1\"}", "c.json:1: the key \"store_cycles\" is missing"},
        {"{\"format\": \"fanout-calibration/2\"}", "this version of fanout reads"},
        {"{\"hop_cycles\": 2}", "c.json:1: the file needs \"format\""}};
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("c.json", CASES[i][0]);
        assert_holds(expect_exit(2, run_line(ONE_POINT " --calibration c.json")).err, CASES[i][1]);
    }
    assert_holds(expect_exit(2, run_line(ONE_POINT " --calibration lost.json")).err, "lost.json");
    write_file("c.json", FIGURES_OF("1", "1", "1"));
    assert_holds(expect_exit(2, run_line("run c.json")).err, "give it with --calibration");
}

static void bad_flags_are_refused(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"calibrate", "needs --out FILE.json"},
        {"calibrate c.json", "calibrate takes only flags"},
        {"calibrate --out no/c.json", "cannot write no/c.json"},
        {"calibrate --out c.json --backend sim", "epiphany-emu"},
        {"calibrate --out c.json --topology ring:16", "parallella, not ring:16"}};
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_holds(expect_exit(2, run_line(CASES[i][0])).err, CASES[i][1]);
    assert_int_equal(count_paths("*"), 0);
}

static void a_faulty_core_stops_the_sweep_before_it_starts(void **state)
{
    (void)state;
    const char *const line = SWEEP " --backend epiphany --out r";
    assert_holds(expect_exit(1, on_board("1 1.5 1", FAULT_DEAD_CORE, 7, line)).err,
                 "fails its self-test: core 7 does not start");
    assert_holds(expect_exit(1, on_board("1 1.5 1", FAULT_SLOW_TIMER, 11, line)).err,
                 "timer 0 of core 11 counts");
    expect_exit(1, on_board("1 1.5 1", FAULT_STUCK_BIT, 1, "calibrate --out c.json"));
    assert_int_equal(count_paths("*"), 0);
}

static void broken_loops_give_a_warning_and_a_note(void **state)
{
    (void)state;
    const finished done = expect_exit(
        0, on_board("1 1.5 1", FAULT_LOOPS_RUN_ONCE, 3,
                    "run --no-plots --backend epiphany --algorithms ring --sizes 2K --launches 1 "
                    "--out r"));
    assert_holds(done.err, "warning: hardware loops fail on core 3");
    assert_holds(rows_in("r")->rows->note, "software loops");
    assert_holds(text_in("r/calibration.json"), "\"hardware_loops\": false");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_emulators_own_figures_change_no_time),
        test_in_folder(a_calibrated_emulator_has_the_boards_times),
        test_in_folder(sim_takes_two_costs_and_explicit_ones_win),
        test_in_folder(an_explicit_store_rate_wins),
        test_in_folder(a_resumed_sweep_keeps_its_figures),
        test_in_folder(bad_files_are_refused_with_their_line),
        test_in_folder(bad_flags_are_refused),
        test_in_folder(a_faulty_core_stops_the_sweep_before_it_starts),
        test_in_folder(broken_loops_give_a_warning_and_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
