/* The drop-in's gather, scatter and alltoall, their v-forms, and random calls of every routine. */
#include "tests/mpi/support/dropin.h"

#define NAMED_ALGORITHMS                                                                           \
    "FANOUT_BCAST=scatter-ring FANOUT_ALLGATHER=bruck FANOUT_GATHER=binomial "                     \
    "FANOUT_SCATTER=binary FANOUT_ALLTOALL=bruck "

static const char *const MOVING[] = {
    "MPI_Bcast",      "MPI_Allgather", "MPI_Gather",   "MPI_Scatter",   "MPI_Alltoall",
    "MPI_Allgatherv", "MPI_Gatherv",   "MPI_Scatterv", "MPI_Alltoallv", "MPI_Alltoallw"};

static void assert_data_moves_are_served(const char *report)
{
    for (size_t i = 0; i < LENGTH(MOVING); i++) {
        require(calls_in(report, MOVING[i], "served by"), "no %s in:\n%s", MOVING[i], report);
        assert_calls(report, MOVING[i], "passed on", 0);
    }
}

static void random_calls_give_what_arithmetic_does(void **state)
{
    (void)state;
    for (int ranks = 1; ranks <= (testing_in_full() ? 8 : 3); ranks++) {
        char settings[64];
        snprintf(settings, sizeof settings, "SEED=%d CALLS=%d", ranks,
                 testing_in_full() ? 3000 : 400);
        assert_all_served(report_of(ranks, settings, "random blocking"));
    }
}

static void variables_choose_the_algorithms(void **state)
{
    (void)state;
    const char *report = report_of(5, NAMED_ALGORITHMS, "random blocking");
    assert_data_moves_are_served(report);
    assert_true(calls_in(report, "MPI_Gather", "served by binomial"));
    assert_true(calls_in(report, "MPI_Scatter", "served by binary"));
    assert_true(calls_in(report, "MPI_Alltoall", "served by bruck"));
    assert_true(calls_in(report, "MPI_Alltoallv", "served by linear"));
    report = report_of(3, "FANOUT_SCATTER=native", "blocks empty_blocks");
    assert_calls(report, "MPI_Scatterv", "passed on: native was asked for", 6);
}

static void random_calls_between_hosts(void **state)
{
    (void)state;
    const finished run = shell(
        TWO_HOSTS("2") LAUNCH "-n 4 " PRELOAD "FANOUT_REPORT=1 CALLS=200 " NAMED_ALGORITHMS PROGRAMS
                              "random blocking");
    skip_without_testbed(run);
    assert_data_moves_are_served(expect_exit(0, run).err);
}

static void faults_of_other_libraries_are_absent(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "", "blocks on_two"));
    assert_all_served(report_of(3, "", "blocks empty_blocks"));
}

static void a_derived_type_needs_no_whole_copy(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "", "blocks no_whole_copy"));
    if (testing_in_full() && memory_available() >= UINT64_C(8) << 30)
        assert_all_served(report_of(2, "", "blocks huge_block"));
}

static void mistaken_calls_are_told(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"blocks other_length", "MPI_Gatherv: the lengths differ: this process passed 8 bytes"},
        {"blocks other_own_length", "MPI_Gather: the lengths differ: this process sends itself 4"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const finished run = launch(2, "", cases[i][0]);
        assert_int_not_equal(run.status, 0);
        assert_holds(run.err, cases[i][1]);
        assert_lacks(run.out, "went on");
    }
    assert_all_served(report_of(2, "", "blocks long_receive_counts"));
    assert_int_equal(occurrences(report_of(2, "", "blocks invalid"), "an argument is invalid"), 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_give_what_arithmetic_does),
        cmocka_unit_test(variables_choose_the_algorithms),
        skippable_test(random_calls_between_hosts),
        cmocka_unit_test(faults_of_other_libraries_are_absent),
        cmocka_unit_test(a_derived_type_needs_no_whole_copy),
        cmocka_unit_test(mistaken_calls_are_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
