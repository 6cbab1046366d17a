/* The drop-in in jobs that are wrong, and beside other libraries. */
#include "tests/mpi/support/dropin.h"

/* LD_PRELOAD in the order given, with the stand-ins on the path. */
static const char *failure_of(finished run)
{
    require(run.status != 0 && run.status != 124, "status %d:\n%s", run.status, run.err);
    assert_lacks(run.out, "went on");
    return run.err;
}

static void a_broadcast_delivers_what_fits_and_spares_the_next_call(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "", "mistakes other_bcast_lengths"));
    assert_all_served(report_of(3, "FANOUT_BCAST=ring", "mistakes other_bcast_lengths"));
    failure_of(launch(2, "", "mistakes fatal_truncation"));
    report_of(2, "", "mistakes empty_receiver");
}

static void other_lengths_end_the_job_with_their_cause(void **state)
{
    (void)state;
    assert_holds(failure_of(launch(2, "", "mistakes other_allreduce_lengths")),
                 "MPI_Allreduce: the lengths differ");
}

static void lengths_are_checked_between_hosts(void **state)
{
    (void)state;
    const finished run = shell(TWO_HOSTS(
        "1") LAUNCH "-n 2 " PRELOAD "FANOUT_BCAST=binomial " PROGRAMS "mistakes short_root");
    skip_if(run.status == NO_TESTBED, "network namespaces cannot be made");
    assert_holds(failure_of(run), "with the same lengths");
}

static void a_rank_without_the_dropin_gets_nothing_from_it(void **state)
{
    (void)state;
#define WITH PRELOAD "FANOUT_INIT_TIMEOUT=0.5 " PROGRAMS "mistakes %s"
#define WITHOUT PROGRAMS "mistakes %s"
    const char *const cases[] = {"allreduces_first", "waits_for_anything"};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_holds(failure_of(shell(LAUNCH "-n 1 " WITH " : -n 1 " WITHOUT, cases[i], cases[i])),
                     "libfanout-mpi on every rank");
        assert_holds(failure_of(shell(LAUNCH "-n 1 " WITHOUT " : -n 1 " WITH, cases[i], cases[i])),
                     "libfanout-mpi on every rank");
    }
}

static void a_gpu_runtime_on_any_rank_passes_calls_on(void **state)
{
    (void)state;
#define WITH_CUDA LAUNCH "-n 2 " PRELOAD_ALL("libfanout-mpi.so") "%s " PROGRAMS "mistakes %s"
    const char *report = expect_exit(0, shell(WITH_CUDA, "", "last_rank_loads_cuda each")).err;
    assert_lacks(report, "served by");
    assert_calls(report, "MPI_Allreduce", "passed on: a GPU runtime is loaded", 2);
    assert_int_equal(occurrences(report, "FANOUT_HOST_BUFFERS=1"), 1);

    assert_all_served(
        expect_exit(0, shell(WITH_CUDA, "FANOUT_HOST_BUFFERS=1", "last_rank_loads_cuda each")).err);

    report = expect_exit(0, shell(WITH_CUDA, "", "each last_rank_loads_cuda each each")).err;
    assert_calls(report, "MPI_Allreduce", "served by", 6);
    assert_int_equal(occurrences(report, "a CUDA runtime was loaded after"), 1);
}

static void another_tool_works_too_in_either_order(void **state)
{
    (void)state;
#define TOOL_FIRST PRELOAD_ALL("libcounting_tool.so libfanout-mpi.so")
#define TOOL_LAST PRELOAD_ALL("libfanout-mpi.so libcounting_tool.so")
#define EACH PROGRAMS "mistakes each each"
    const struct {
        const char *ranks;
        int tools;
    } jobs[] = {{"-n 2 " TOOL_FIRST EACH, 2},
                {"-n 2 " TOOL_LAST EACH, 2},
                {"-n 1 " PRELOAD EACH " : -n 1 " TOOL_FIRST EACH, 1}};
    for (size_t i = 0; i < LENGTH(jobs); i++) {
        const finished run = expect_exit(0, shell(LAUNCH "%s", jobs[i].ranks));
        assert_int_equal(occurrences(run.out, "tool: 1 init, 2 allreduce, 2 barrier"),
                         jobs[i].tools);
        assert_all_served(run.err);
        for (size_t r = 0; r < LENGTH(ROUTINES); r++)
            assert_calls(run.err, ROUTINES[r], "served by", 4);
    }
    assert_holds(expect_exit(0, shell(LAUNCH "-n 2 " TOOL_LAST "TOOL_BYPASSES=1 " EACH)).err,
                 "another tool takes MPI_Allreduce to the MPI library");
}

static void an_mpi_that_a_library_loads_is_served_or_refused(void **state)
{
    (void)state;
#define INDIRECT PROGRAMS "indirect " PROGRAMS "libcalls.so once"
    assert_all_served(
        expect_exit(0, shell(LAUNCH "-n 2 " PRELOAD "FANOUT_REPORT=1 " INDIRECT)).err);
    assert_holds(expect_exit(2, shell(LAUNCH "-n 1 " PRELOAD_ALL("libfanout-mpi.so libmpi_abi.so")
                                          PROGRAMS "calls once"))
                     .err,
                 "is the MPI 5 standard ABI");
}

static void another_mpi_that_a_library_loads_is_refused(void **state)
{
    (void)state;
    skip_if(!*OTHER_MPI_BUILD, "only one MPI is installed");
    assert_holds(expect_exit(2, shell(LAUNCH "-n 1 " PRELOAD_FROM(OTHER_MPI_BUILD) INDIRECT)).err,
                 "built for another MPI than the program's");
}

static void a_fortran_program_of_another_mpi_is_refused(void **state)
{
    (void)state;
    const char *const interfaces[] = {"77", "8"};
    skip_if(!*OTHER_MPI_BUILD, "only one MPI is installed");
    skip_if(!*MPI_FORTRAN, "this MPI has no Fortran compiler");
    for (size_t i = 0; i < LENGTH(interfaces); i++) {
        expect_exit(0, shell("'" MPI_FORTRAN "' -w -fallow-argument-mismatch -DINTERFACE=%s '%s'",
                             interfaces[i], FANOUT_SOURCE "/tests/mpi/programs/fortran.F90"));
        assert_holds(
            expect_exit(2, shell(LAUNCH "-n 1 " PRELOAD_FROM(OTHER_MPI_BUILD) "./a.out")).err,
            "built for another MPI than the program's");
    }
}

static void a_fault_tolerant_job_is_passed_on(void **state)
{
    (void)state;
    /* Open MPI 4 has no fault tolerance, so there the variable stands in for its switch. */
    const char *const said = report_of(2, "MPIR_CVAR_ENABLE_FT=1", "mistakes each");
    assert_int_equal(occurrences(said, "the job is fault-tolerant"), 1);
    assert_lacks(said, "served by");
}

static void direct_copies_work_under_yama(void **state)
{
    (void)state;
    const char *const report =
        expect_exit(0,
                    shell(LAUNCH "-n 2 " PRELOAD_ALL(
                        "libfanout-mpi.so libyama.so") "OMPI_MCA_btl_vader_single_copy_mechanism="
                                                       "none " PROGRAMS "confined long_calls"))
            .err;
    assert_all_served(report);
    assert_lacks(report, "was refused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broadcast_delivers_what_fits_and_spares_the_next_call),
        cmocka_unit_test(other_lengths_end_the_job_with_their_cause),
        skippable_test(lengths_are_checked_between_hosts),
        cmocka_unit_test(a_rank_without_the_dropin_gets_nothing_from_it),
        cmocka_unit_test(a_gpu_runtime_on_any_rank_passes_calls_on),
        cmocka_unit_test(another_tool_works_too_in_either_order),
        cmocka_unit_test(an_mpi_that_a_library_loads_is_served_or_refused),
        skippable_test(another_mpi_that_a_library_loads_is_refused),
        skippable_test(a_fortran_program_of_another_mpi_is_refused),
        cmocka_unit_test(a_fault_tolerant_job_is_passed_on),
        cmocka_unit_test(direct_copies_work_under_yama),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
