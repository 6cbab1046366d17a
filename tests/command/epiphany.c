#include "tests/support/sweep.h"

static void what_does_not_fit_is_skipped_and_sim_warns_alike(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --backend sim,epiphany-emu --topology parallella --algorithms "
                            "star --sizes 8,32K --no-plots --out r"));
    const result_row *rows = rows_in("r")->rows;
    assert_string_equal(rows[2].timing, "emulated");
    assert_int_equal(rows[3].status, ROW_SKIPPED);
    assert_holds(rows[3].note, "bytes, has 32768");
    assert_string_equal(rows[0].note, "");
    assert_int_equal(rows[1].status, ROW_OK);
    assert_holds(rows[1].note, rows[3].note);
}

static void what_the_chip_lacks_is_named(void **state)
{
    (void)state;
    assert_holds(expect_exit(2, run_line("run --backend epiphany-emu --collective reduce --type "
                                         "double --algorithms star --sizes 8"))
                     .err,
                 "int32, uint32 and float, but not double");
    assert_holds(
        expect_exit(
            2,
            run_line("run --backend epiphany-emu --topology ring:16 --algorithms star --sizes 8"))
            .err,
        "parallella, not ring:16");
}

static void every_shape_of_up_to_64_cores_has_the_firmwares_limit(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --backend sim,epiphany-emu --topology parallella:3x7 --algorithms "
                            "star --sizes 8,31K --no-plots --out r"));
    const result_row *rows = rows_in("r")->rows;
    assert_int_equal(rows[2].status, ROW_OK);
    assert_int_equal(rows[2].pes, 21);
    assert_holds(rows[3].note, "bytes, has 32768");
    assert_holds(rows[1].note, rows[3].note);
}

static void a_larger_shape_runs_only_on_sim(void **state)
{
    (void)state;
    assert_holds(expect_exit(2, run_line("run --backend epiphany-emu --topology parallella:5x13 "
                                         "--pes 4 --algorithms star --sizes 8"))
                     .err,
                 "parallella:5x13 has 65 cores, but the firmware serves at most 64");
    expect_exit(0, run_line("run --topology parallella:5x13 --algorithms star --sizes 31K,33K "
                            "--no-plots --out r"));
    assert_string_equal(rows_in("r")->rows[0].note, "");
    assert_holds(rows_in("r")->rows[1].note, "needs 33792 bytes, has 32768");
}

static void slower_stores_show_in_the_time_and_the_note(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --backend epiphany-emu --pes 2 --algorithms star --sizes 8K "
                            "--store-cycles 4 --no-plots --out r"));
    assert_in_range(600 * rows_in("r")->rows->time.median_us, 4096, 4200);
    assert_holds(rows_in("r")->rows->note, "one in 4 cycles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(what_does_not_fit_is_skipped_and_sim_warns_alike),
        test_in_folder(what_the_chip_lacks_is_named),
        test_in_folder(every_shape_of_up_to_64_cores_has_the_firmwares_limit),
        test_in_folder(a_larger_shape_runs_only_on_sim),
        test_in_folder(slower_stores_show_in_the_time_and_the_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
