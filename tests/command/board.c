/* `--backend epiphany`, through dlopen, against the mock of e-hal. */
#include "base/file.h"
#include "base/memory.h"
#include "tests/support/sweep.h"

#include <stdio.h>
#include <unistd.h>

#define MOCK_HAL FANOUT_BUILD "/tests/e-hal"
#define SMALL_RUN "run --backend epiphany --algorithms binomial --sizes 8 --pes 4 --no-plots"

static int set_up_mock(void **state)
{
    setenv("LD_LIBRARY_PATH", MOCK_HAL, 1);
    setenv("EPIPHANY_HDF", "/dev/null", 1);
    unsetenv("EPIPHANY_HOME");
    unsetenv("EHAL_TARGET");
    unsetenv("TEST_HAL_FAULT");
    unsetenv("TEST_HAL_ONSET");
    unsetenv("FANOUT_BOARD_SENSOR");
    return enter_scratch_folder(state);
}

#define test_on_board(test) cmocka_unit_test_setup_teardown(test, set_up_mock, leave_scratch_folder)

static void run_into(const char *backend, const char *sweep, results *rows)
{
    char line[512];
    snprintf(line, sizeof line, "run --backend %s --out %s --no-plots --no-skips %s", backend,
             backend, sweep);
    expect_exit(0, run_line(line));
    assert_ok(results_read(backend, rows, &error));
}

static void expect_the_emulators_times(const char *sweep, size_t points)
{
    results board = {0}, emulator = {0};
    run_into("epiphany", sweep, &board);
    run_into("epiphany-emu", sweep, &emulator);
    assert_int_equal(board.count, points);
    assert_int_equal(emulator.count, points);
    for (size_t i = 0; i < points; i++) {
        assert_string_equal(board.rows[i].resolved, emulator.rows[i].resolved);
        assert_string_equal(board.rows[i].timing, "measured");
        assert_true(board.rows[i].time.median_us > 0);
        assert_close(board.rows[i].time.median_us, emulator.rows[i].time.median_us);
    }
    results_free(&board);
    results_free(&emulator);
}

static void odd_broadcasts_take_the_emulators_times(void **state)
{
    (void)state;
    expect_the_emulators_times("--algorithms binomial,ring --sizes 3,1001 --root 5 "
                               "--launches 2 --iterations 2",
                               4);
}

static void reductions_and_barriers_take_the_emulators_times(void **state)
{
    (void)state;
    expect_the_emulators_times("--collective allreduce,barrier --algorithms recursive-doubling "
                               "--sizes 256 --set rect:2x2+1+2 --launches 1 --iterations 2",
                               2);
}

static void a_board_of_64_cores_takes_the_emulators_times(void **state)
{
    (void)state;
    setenv("TEST_HAL_FAULT", "64-cores", 1);
    expect_the_emulators_times("--topology parallella:8x8 --collective allreduce --algorithms "
                               "binomial --sizes 64 --launches 1 --iterations 2",
                               1);
}

static void a_hang_meets_the_timeout_and_the_cores_are_stopped(void **state)
{
    (void)state;
    setenv("TEST_HAL_FAULT", "hang", 1);
    assert_holds(expect_exit(1, run_line(SMALL_RUN)).err, "self-test: core 0 does not start");
    setenv("TEST_HAL_ONSET", "1004", 1);
    expect_exit(1, run_line("run --backend epiphany --algorithms binomial --sizes 1004 --pes 4 "
                            "--no-plots --timeout 0.05 --out hung"));
    const result_row *row = &rows_in("hung")->rows[0];
    assert_int_equal(row->status, ROW_FAILED);
    assert_holds(row->note, "did not finish within the timeout of 0.05 s");
}

/* The fault begins in the second of four points. */
static void expect_stop_and_resume(const char *fault, const char *cause)
{
    setenv("TEST_HAL_FAULT", fault, 1);
    setenv("TEST_HAL_ONSET", "1004", 1);
    const finished stopped = expect_exit(
        1, run_line("run --backend epiphany --algorithms binomial --sizes 8,1004,2K,4K --pes 4 "
                    "--launches 2 --iterations 1 --timeout 100000 --no-plots --out r"));
    assert_int_equal(occurrences(stopped.err, cause), 1);
    assert_holds(stopped.err, "fanout run --resume --out r");
    assert_int_equal(rows_in("r")->count, 1);
    unsetenv("TEST_HAL_FAULT");
    expect_exit(0, run_line("run --resume --no-plots --no-skips --out r"));
    assert_int_equal(rows_in("r")->count, 4);
}

static void a_core_that_never_starts_stops_the_sweep_without_the_timeout(void **state)
{
    (void)state;
    expect_stop_and_resume("dead-core",
                           "did not start: core 2 (never ran the firmware, PC 0x0000, STATUS 0x0)");
}

static void a_chip_that_overheats_stops_the_sweep_and_keeps_its_points(void **state)
{
    (void)state;
    expect_stop_and_resume("hot", "SIGBUS, as it does once the board is too hot");
}

static const char *said_at(const char *raw_temperature, int exit_status)
{
    write_file("in_temp0_raw", raw_temperature);
    return expect_exit(exit_status, run_line(SMALL_RUN " --launches 1 --iterations 1")).err;
}

static void a_hot_board_gets_a_warning(void **state)
{
    (void)state;
    setenv("FANOUT_BOARD_SENSOR", ".", 1);
    write_file("in_temp0_offset", "-2219\n");
    write_file("in_temp0_scale", "123.040771484\n");
    assert_null(strstr(said_at("2700\n", 0), "the board is at"));
    assert_holds(said_at("2764\n", 0),
                 "the board is at 67 C, and by default its chip is switched off");
    assert_holds(said_at("none\n", 0),
                 "cannot read in_temp0_raw, _offset and _scale in ., from FANOUT_BOARD_SENSOR");
    setenv("TEST_HAL_FAULT", "hot", 1);
    assert_holds(said_at("2830\n", 2), "the board is at 75 C");
}

static void the_self_test_runs_once_and_is_saved(void **state)
{
    (void)state;
    const finished done = expect_exit(
        0, run_line("run --backend epiphany --topology parallella,parallella:4x4 --algorithms star "
                    "--sizes 8,16 --pes 2,3 --launches 2 --iterations 1 --no-plots --out r"));
    assert_int_equal(occurrences(done.err, "Self-test: all 16 cores work"), 1);
    assert_holds(text_in("r/calibration.json"), "\"hop_cycles\": 1.5");
    expect_exit(0, run_line("calibrate --out c.json"));
    expect_exit(0, shell("cmp c.json r/calibration.json"));
}

static void the_simulator_gives_no_calibration(void **state)
{
    (void)state;
    setenv("EHAL_TARGET", "sim", 1);
    assert_holds(expect_exit(0, run_line(SMALL_RUN " --launches 1 --iterations 1 --out r")).err,
                 "Nothing was timed");
    assert_holds(expect_exit(2, run_line("calibrate --out r/calibration.json")).err, "no figures");
    assert_int_equal(count_paths("r/calibration.json"), 0);
}

static void the_simulator_is_never_called_a_measurement(void **state)
{
    (void)state;
    static const char *const TARGETS[] = {"sim", "esim"};
    for (size_t i = 0; i < LENGTH(TARGETS); i++) {
        char line[256];
        setenv("EHAL_TARGET", TARGETS[i], 1);
        snprintf(line, sizeof line, SMALL_RUN " --launches 1 --iterations 1 --out %s", TARGETS[i]);
        assert_null(strstr(expect_exit(0, run_line(line)).out, "measured"));
        assert_string_equal(rows_in(TARGETS[i])->rows[0].timing, "emulated");
        assert_holds(rows_in(TARGETS[i])->rows[0].note, "count instructions");
    }
}

static void expect_refusal(const char *cause)
{
    const finished refused = expect_exit(2, run_line(SMALL_RUN " --out refused"));
    assert_holds(refused.err, cause);
    assert_holds(refused.err, "use --backend epiphany-emu");
    assert_string_equal(refused.out, "");
    assert_int_equal(count_paths("refused"), 0);
}

static void a_missing_or_old_library_is_named(void **state)
{
    (void)state;
    skip_if(access("/opt/adapteva", F_OK) == 0, "Adapteva's own library may be installed");
    setenv("LD_LIBRARY_PATH", ".", 1);
    expect_refusal("cannot load Adapteva's e-hal (libe-hal.so.0: ");
    assert_int_equal(symlink(MOCK_HAL "/libe-hal.so.0", "libe-hal.so"), 0);
    expect_refusal("too old: it must be 2016.3 or later");
    assert_int_equal(symlink(MOCK_HAL "/libe-hal.so.0", "libe-hal.so.0"), 0);
    expect_refusal("cannot load Adapteva's e-loader (libe-loader.so.0: ");
    assert_int_equal(symlink(MOCK_HAL "/libe-hal.so.0", "libe-loader.so.0"), 0);
    expect_refusal("libe-loader.so.0 has no e_load_group");
}

static void a_missing_description_is_named(void **state)
{
    (void)state;
    setenv("EPIPHANY_HDF", "lost.hdf", 1);
    expect_refusal("lost.hdf, from EPIPHANY_HDF: No such file");
    unsetenv("EPIPHANY_HDF");
    expect_refusal("neither EPIPHANY_HDF nor EPIPHANY_HOME is set");
    setenv("EPIPHANY_HOME", "esdk", 1);
    expect_refusal("esdk/bsps/current/platform.hdf, from EPIPHANY_HOME: No such file");
    assert_ok(file_make_folder("esdk/bsps/current", &error));
    write_file("esdk/bsps/current/platform.hdf", "");
    expect_exit(0, run_line(SMALL_RUN " --launches 1 --iterations 1"));
}

static void a_missing_device_or_another_chip_is_named(void **state)
{
    (void)state;
    setenv("TEST_HAL_FAULT", "64-cores", 1);
    expect_refusal("reports 8x8 cores, but the topology has 4x4; give --topology parallella:8x8");
    setenv("TEST_HAL_FAULT", "another-origin", 1);
    expect_refusal("the first core at (16, 8), but fanout needs it at (32, 8)");
    setenv("TEST_HAL_FAULT", "no-device", 1);
    expect_refusal(access("/dev/epiphany", F_OK) == 0
                       ? "e_reset_system failed"
                       : "the device /dev/epiphany/mesh0 cannot be opened: No such file");
    setenv("EHAL_TARGET", "pal", 1);
    expect_refusal("EHAL_TARGET=pal hides");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_on_board(odd_broadcasts_take_the_emulators_times),
        test_on_board(reductions_and_barriers_take_the_emulators_times),
        test_on_board(a_board_of_64_cores_takes_the_emulators_times),
        test_on_board(a_hang_meets_the_timeout_and_the_cores_are_stopped),
        test_on_board(a_core_that_never_starts_stops_the_sweep_without_the_timeout),
        test_on_board(a_chip_that_overheats_stops_the_sweep_and_keeps_its_points),
        test_on_board(a_hot_board_gets_a_warning),
        test_on_board(the_simulator_is_never_called_a_measurement),
        test_on_board(the_self_test_runs_once_and_is_saved),
        test_on_board(the_simulator_gives_no_calibration),
        test_on_board(a_missing_or_old_library_is_named),
        test_on_board(a_missing_description_is_named),
        test_on_board(a_missing_device_or_another_chip_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
