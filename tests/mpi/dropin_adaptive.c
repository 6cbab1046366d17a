/* `adaptive` in the drop-in. Which candidate wins is the machine's affair, and is not asserted. */
#include "tests/mpi/support/dropin.h"

static void data_is_right_throughout_and_the_saved_table_repeats_the_choice(void **state)
{
    (void)state;
    char fates[LENGTH(ROUTINES)][128];
    write_file("table.json",
               "{\"format\": \"fanout-tuning/1\", \"rules\": [{\"collective\": \"bcast\","
               " \"pes\": 2, \"bytes\": 0, \"algorithm\": \"scatter-ring\"}]}");
    const char *report =
        report_of(3, ALL_ADAPTIVE "FANOUT_TUNING=table.json FANOUT_SAVE_TUNING=table.json",
                  "repeats elsewhere on_world on_a_part long_and_varied");
    assert_lacks(report, "warning");
    assert_true(calls_in(report, "MPI_Bcast", "served by scatter-ring") >= 3L * 4);
    assert_holds(report, "MPI_Allreduce on 3 ranks, 64 KiB to under 128 KiB: ");
    for (size_t i = 0; i < LENGTH(ROUTINES); i++) {
        char start[64], winner[64];
        assert_true(calls_in(report, ROUTINES[i], "passed on: adaptive tried") >= 3L * 4);
        for (int ranks = 2; ranks <= 3; ranks++) {
            snprintf(start, sizeof start, "%s on %d ranks%s: ", ROUTINES[i], ranks,
                     i == 3 ? "" : ", 32 B to under 64 B");
            assert_holds(report, start);
            assert_int_equal(sscanf(strstr(report, start) + strlen(start), "%63s", winner), 1);
            assert_string_not_equal(winner, "undecided,");
        }
        snprintf(fates[i], sizeof *fates,
                 strcmp(winner, "native") ? "served by %s\n"
                                          : "passed on: the tuning table chose %s",
                 winner);
    }
    report = report_of(3, "FANOUT_TUNING=table.json", "repeats once");
    for (size_t i = 0; i < LENGTH(ROUTINES); i++)
        assert_calls(report, ROUTINES[i], fates[i], 3);
    assert_holds(shell("cat table.json").out, "\"barrier\", \"hosts\": \"one\", \"pes\": 2");
    expect_exit(0, fanout("run", "--backend", "sim", "--algorithms", "auto", "--pes", "3",
                          "--sizes", "40", "--tuning", "table.json", "--no-plots"));
}

static void threads_learn_on_their_own_communicators(void **state)
{
    (void)state;
    const char *report = report_of(2, ALL_ADAPTIVE, "repeats in_threads");
    assert_int_equal(occurrences(report, " on 2 ranks"), LENGTH(ROUTINES));
    assert_lacks(report, "undecided");
}

static void every_kind_of_call_survives_its_trial(void **state)
{
    (void)state;
    assert_holds(report_of(2, ALL_ADAPTIVE, "calls sizes back_to_back barriers_hold progress"),
                 "adaptive chose:");
}

static void saving_says_when_it_cannot_or_has_nothing_to(void **state)
{
    (void)state;
    write_file("kept.json", "old");
    const char *report = report_of(2, ALL_ADAPTIVE "FANOUT_SAVE_TUNING=kept.json", "calls once");
    assert_holds(report, "MPI_Barrier on 2 ranks: undecided");
    assert_holds(report, "warning: FANOUT_SAVE_TUNING: adaptive learnt nothing");
    assert_string_equal(shell("ls; cat kept.json").out, "kept.json\nold");
    assert_holds(
        expect_exit(2, launch(2, ALL_ADAPTIVE "FANOUT_SAVE_TUNING=no/table.json", "calls once"))
            .err,
        "FANOUT_SAVE_TUNING: cannot write ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(data_is_right_throughout_and_the_saved_table_repeats_the_choice),
        cmocka_unit_test(threads_learn_on_their_own_communicators),
        cmocka_unit_test(every_kind_of_call_survives_its_trial),
        test_in_folder(saving_says_when_it_cannot_or_has_nothing_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
