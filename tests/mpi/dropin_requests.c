/* Non-blocking and persistent collectives. */
#include "tests/mpi/support/dropin.h"

static void requests_mix_with_the_librarys_in_every_wait_and_test(void **state)
{
    (void)state;
    for (int ranks = 2; ranks <= 3; ranks++) {
        const char *report = report_of(ranks, "", "requests mixed unfinished");
        assert_all_served(report);
        assert_calls(report, "MPI_Iallreduce", "served by", 2L * 9 * ranks);
        assert_calls(report, "MPI_Allreduce_init", "served by", ranks);
    }
}

static void calls_advance_while_their_rank_is_blocked(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "", "requests blocked library_progresses"));
    assert_all_served(report_of(3, "FANOUT_ALLREDUCE=recursive-doubling", "requests blocked"));
}

static void a_first_call_waits_for_no_other_rank(void **state)
{
    (void)state;
    const char *report = report_of(2, "", "requests first_calls");
    assert_calls(report, "MPI_Iallreduce", "served by", 2L * 2);
    assert_calls(report, "MPI_Iallreduce", "passed on: setting this communicator up", 2);
    assert_calls(report, "MPI_Ibarrier", "served by", 2L * 3);
}

static void many_calls_start_and_end_in_any_order(void **state)
{
    (void)state;
    assert_all_served(
        report_of(3, "", "requests many_with_blocking_calls any_order many_persistent"));
}

static void every_routine_starts_again_with_new_input(void **state)
{
    (void)state;
    for (int ranks = 2; ranks <= 3; ranks++) {
        const char *report = report_of(ranks, "", "random persistent");
        assert_true(calls_in(report, "MPI_Alltoallw_init", "served by") > 0);
        assert_true(calls_in(report, "MPI_Reduce_init", "served by") > 0);
    }
}

static void requests_outlast_their_handles_and_the_drop_in(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "", "requests freed_handles ended_in_finalize"));
}

static void threads_have_requests_at_once(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "THREADS=1", "requests threads mixed"));
}

static void mistakes_are_reported(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "", "requests misuse error_in_status"));
    const finished run = launch(2, "", "requests different_lengths");
    assert_int_not_equal(run.status, 0);
    assert_holds(run.err, "MPI_Iallreduce: another rank made a different call");
}

static void passed_on_calls_mix_with_served_ones(void **state)
{
    (void)state;
    const char *report = report_of(2, "FANOUT_ALLREDUCE=native", "requests partly_served");
    assert_calls(report, "MPI_Iallreduce", "passed on: native was asked for", 2);
    assert_calls(report, "MPI_Allreduce_init", "passed on: native was asked for", 2);
    assert_calls(report, "MPI_Ibarrier", "served by", 2);
}

static void between_hosts_they_are_passed_on(void **state)
{
    (void)state;
    const finished run =
        shell(TWO_HOSTS("1") LAUNCH "-n 2 " PRELOAD "FANOUT_REPORT=1 FANOUT_BARRIER=star " PROGRAMS
                                    "requests unfinished");
    skip_if(run.status == 77, "network namespaces cannot be made");
    assert_calls(expect_exit(0, run).err, "MPI_Ibarrier", "passed on: only blocking calls", 2);
}

static void another_tool_sees_the_waits(void **state)
{
    (void)state;
#define TOOL_LAST PRELOAD_ALL("libfanout-mpi.so libwaiting_tool.so")
    const char *const orders[] = {PRELOAD_ALL("libwaiting_tool.so libfanout-mpi.so"), TOOL_LAST};
    for (size_t i = 0; i < LENGTH(orders); i++) {
        const finished run =
            expect_exit(0, shell(LAUNCH "-n 2 %s" PROGRAMS "requests unfinished", orders[i]));
        assert_calls(run.err, "MPI_Ibarrier", "served by", 2);
        assert_int_equal(occurrences(run.out, "tool: MPI_Wait"), 2);
    }
    const finished run =
        shell(LAUNCH "-n 2 " TOOL_LAST "TOOL_BYPASSES=1 " PROGRAMS "requests unfinished");
    assert_int_not_equal(run.status, 0);
    assert_holds(run.err, "MPI_Wait: another tool took a served request");
}

static void fortran_is_served_by_each_interface(void **state)
{
    (void)state;
    const char *const interfaces[] = {"77", "90", "8"};
    skip_if(!*MPI_FORTRAN, "this MPI has no Fortran compiler");
    const bool is_extension =
        shell("'" MPI_FORTRAN "' --showme:version 2>&1 | grep 'Open MPI 4'").status == 0;
    for (size_t i = 0; i < LENGTH(interfaces); i++) {
        expect_exit(0,
                    shell("'" MPI_FORTRAN "' -w -fallow-argument-mismatch -DINTERFACE=%s %s '%s'",
                          interfaces[i], is_extension ? "-DEXTENSION" : "",
                          FANOUT_SOURCE "/tests/mpi/programs/requests.F90"));
        const char *report =
            expect_exit(0, shell(LAUNCH "-n 2 " PRELOAD "FANOUT_REPORT=1 ./a.out")).err;
        assert_calls(report, "MPI_Iallreduce", "served by", 2L * 7);
        assert_calls(report, "MPI_Ibarrier", "served by", 2L * 7);
        assert_calls(report, "MPI_Allreduce_init", "served by", 2);
        assert_calls(report, "MPI_Barrier_init", "served by", 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_mix_with_the_librarys_in_every_wait_and_test),
        cmocka_unit_test(calls_advance_while_their_rank_is_blocked),
        cmocka_unit_test(a_first_call_waits_for_no_other_rank),
        cmocka_unit_test(many_calls_start_and_end_in_any_order),
        cmocka_unit_test(every_routine_starts_again_with_new_input),
        cmocka_unit_test(requests_outlast_their_handles_and_the_drop_in),
        cmocka_unit_test(threads_have_requests_at_once),
        cmocka_unit_test(mistakes_are_reported),
        cmocka_unit_test(passed_on_calls_mix_with_served_ones),
        skippable_test(between_hosts_they_are_passed_on),
        cmocka_unit_test(another_tool_sees_the_waits),
        skippable_test(fortran_is_served_by_each_interface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
