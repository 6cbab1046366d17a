/* Unmodified programs get right results from the drop-in, which really serves them. */
#include "tests/mpi/support/dropin.h"

static const int RANKS[] = {1, 2, 3, 5, 8};

static void calls_of_every_size_root_and_layout(void **state)
{
    (void)state;
    for (size_t i = 0; i < LENGTH(RANKS); i++)
        assert_all_served(report_of(
            RANKS[i], "", "calls sizes overlapping same_bits back_to_back barriers_hold progress"));
}

static void linking_serves_as_preloading_does(void **state)
{
    (void)state;
    const char *report =
        expect_exit(0, shell(LAUNCH "-n 2 env FANOUT_REPORT=1 " PROGRAMS "linked_calls once")).err;
    assert_holds(report, "summed over 2 ranks");
    for (size_t i = 0; i < LENGTH(ROUTINES); i++)
        assert_calls(report, ROUTINES[i], "served by", 2);
}

static void every_operator_on_every_type(void **state)
{
    (void)state;
    for (size_t i = 0; i < LENGTH(RANKS); i++) {
        if (RANKS[i] != 2 && RANKS[i] != 5 && !testing_in_full())
            continue;
        const char *report = report_of(RANKS[i], "", "operators every_type nans pairs");
        assert_true(calls_in(report, "MPI_Allreduce", "served by") > 400L * RANKS[i]);
        assert_all_served(report);
    }
}

static void ranks_may_lay_out_their_data_differently(void **state)
{
    (void)state;
    assert_all_served(
        report_of(2, "", "datatypes equivalent equivalent_blocks packed_and_padded large_counts"));
    assert_all_served(
        report_of(5, "", "datatypes equivalent equivalent_blocks packed_and_padded large_counts"));
}

static void more_than_two_gibibytes(void **state)
{
    (void)state;
    skip_if(!testing_in_full(), "it runs only with --full");
    skip_if(memory_available() < UINT64_C(12) << 30, "less than 12 GiB of memory is free");
    assert_all_served(report_of(2, "", "datatypes huge huge_blocks"));
}

static void invalid_calls_get_the_librarys_own_errors(void **state)
{
    (void)state;
    assert_calls(report_of(2, "", "datatypes invalid"), "MPI_Bcast", "served by", 2);
}

static void fortran_is_served_by_each_interface(void **state)
{
    (void)state;
    const char *const interfaces[] = {"77", "90", "8"};
    skip_if(!*MPI_FORTRAN, "this MPI has no Fortran compiler");
    for (size_t i = 0; i < LENGTH(interfaces); i++) {
        expect_exit(0, shell("'" MPI_FORTRAN "' -w -fallow-argument-mismatch -DINTERFACE=%s '%s'",
                             interfaces[i], FANOUT_SOURCE "/tests/mpi/programs/fortran.F90"));
        const char *report =
            expect_exit(0, shell(LAUNCH "-n 2 " PRELOAD "FANOUT_REPORT=1 ./a.out")).err;
        assert_all_served(report);
        assert_calls(report, "MPI_Scan", "served by", 6);
        assert_int_equal(occurrences(report, " 2 served by"), 16);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_of_every_size_root_and_layout),
        cmocka_unit_test(linking_serves_as_preloading_does),
        cmocka_unit_test(every_operator_on_every_type),
        cmocka_unit_test(ranks_may_lay_out_their_data_differently),
        skippable_test(more_than_two_gibibytes),
        cmocka_unit_test(invalid_calls_get_the_librarys_own_errors),
        skippable_test(fortran_is_served_by_each_interface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
