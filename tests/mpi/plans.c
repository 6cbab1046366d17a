/* The C API of libfanout-mpi, and its example. */
#include "tests/mpi/support/dropin.h"

static void plans_run_many_times_and_refusals_are_agreed_in_silence(void **state)
{
    (void)state;
    write_file("wrong.json", WRONG_SCHEDULE);
    const int ranks[] = {1, 2, 3, 5, 8};
    for (size_t i = 0; i < (testing_in_full() ? LENGTH(ranks) : 3); i++) {
        const finished run = shell(LAUNCH "-n %d " PROGRAMS "linked_plans many_runs keeps_order %s",
                                   ranks[i], ranks[i] == 3 ? "refusals" : "");
        assert_string_equal(expect_exit(0, run).err, "");
    }
}

static void plans_serve_the_further_collectives_in_place_too(void **state)
{
    (void)state;
    expect_exit(0, shell("cp '%s/tests/plugins/direct.c' .", FANOUT_SOURCE));
    expect_exit(0, shell(LAUNCH "-n 3 " PROGRAMS "linked_plans further_collectives"));
}

static void the_example_works(void **state)
{
    (void)state;
    assert_string_equal(expect_exit(0, shell(LAUNCH "-n 4 " PROGRAMS "plan ring")).out,
                        "ring: the last sum is 60\n");
    write_file("table.json",
               "{\"format\": \"fanout-tuning/1\", \"rules\": [{\"collective\": "
               "\"allreduce\", \"pes\": 2, \"bytes\": \"8K\", \"algorithm\": \"swing\"}]}");
    assert_string_equal(
        expect_exit(0, shell(LAUNCH "-n 2 env FANOUT_TUNING=table.json " PROGRAMS "plan")).out,
        "swing: the last sum is 10\n");
}

static void libfanout_works_beside_the_drop_in(void **state)
{
    (void)state;
    const finished run =
        expect_exit(0, shell(LAUNCH "-n 2 env FANOUT_REPORT=1 " PROGRAMS "linked_library"));
    assert_int_equal(occurrences(run.out, "2 ranks simulated"), 2);
    assert_int_equal(calls_in(run.err, "MPI_Allreduce", "served"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(plans_run_many_times_and_refusals_are_agreed_in_silence),
        test_in_folder(plans_serve_the_further_collectives_in_place_too),
        test_in_folder(the_example_works),
        test_in_folder(libfanout_works_beside_the_drop_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
