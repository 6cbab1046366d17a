/* The drop-in in containers, on two hosts, and in processes that it was not meant for. */
#include "tests/mpi/support/dropin.h"

#include <sched.h>

static void forbidden_direct_copies_go_through_shared_memory(void **state)
{
    (void)state;
    const char *const confinements[] = {"confined no_reading long_calls",
                                        "confined long_calls one_cannot_write long_calls"};
    for (int i = 0; i < 2; i++) {
        const char *report = report_of(3 - i, "FANOUT_BCAST=binomial", confinements[i]);
        assert_all_served(report);
        assert_int_equal(occurrences(report, "note: process_vm_readv or process_vm_writev"), 1);
    }
}

static void without_shared_memory_all_ranks_pass_on_with_one_warning(void **state)
{
    (void)state;
    const char *report = report_of(2, "FANOUT_BCAST=adaptive", "confined cannot_share long_calls");
    assert_lacks(report, "served by");
    assert_calls(report, "MPI_Bcast", "passed on: its ranks could not share memory", 2L * 4);
    assert_int_equal(occurrences(report, "warning: cannot make"), 1);
}

static void the_size_of_dev_shm_does_not_matter(void **state)
{
    (void)state;
    skip_if(shell("unshare --mount mount -t tmpfs none /dev/shm").status != 0,
            "a mount namespace cannot be made");
    assert_all_served(report_of(2, "", "confined tiny_dev_shm long_calls"));
}

static void five_ranks_share_one_cpu_and_stay_on_it(void **state)
{
    (void)state;
    char confinement[32];
    snprintf(confinement, sizeof confinement, "taskset -c %d", sched_getcpu());
    assert_calls(report_of(5, confinement, "confined many_barriers"), "MPI_Barrier", "served by",
                 5000);
}

static const char *report_on_two_hosts(const char *settings, const char *cases)
{
    const finished run = shell(
        TWO_HOSTS("2") LAUNCH "-n 4 " PRELOAD "FANOUT_REPORT=1 %s " PROGRAMS "%s", settings, cases);
    skip_if(run.status == 77, "network namespaces cannot be made");
    return expect_exit(0, run).err;
}

static void between_hosts_auto_passes_short_calls_on(void **state)
{
    (void)state;
    const char *report = report_on_two_hosts("", "communicators kinds");
    for (size_t r = 0; r < LENGTH(ROUTINES); r++) {
        const long passed_on =
            calls_in(report, ROUTINES[r], "passed on: auto keeps the library's own");
        /* Ten calls span hosts, and three of those are long. */
        assert_in_range(passed_on, 4 * 7, 4 * 10);
        assert_calls(report, ROUTINES[r], "served by", 4L * 13 - passed_on);
    }
}

static void forced_algorithms_mix_shared_memory_and_messages(void **state)
{
    (void)state;
    assert_all_served(report_on_two_hosts(
        "FANOUT_BCAST=scatter-ring FANOUT_REDUCE=chain FANOUT_ALLREDUCE=rabenseifner "
        "FANOUT_BARRIER=dissemination FANOUT_ALLGATHER=bruck",
        "calls sizes same_bits back_to_back barriers_hold progress"));
    const char *report =
        report_on_two_hosts("FANOUT_BARRIER=star", "communicators over_128_at_once");
    assert_calls(report, "MPI_Barrier", "served by", 4L * (128 + 1));
    assert_calls(report, "MPI_Barrier", "passed on: too many communicators between", 4L * 2);
    assert_all_served(
        report_on_two_hosts("FANOUT_BCAST=hierarchical FANOUT_REDUCE=binomial "
                            "FANOUT_ALLREDUCE=ring FANOUT_BARRIER=star FANOUT_ALLGATHER=ring",
                            "communicators kinds"));
}

static void adaptive_learns_across_hosts(void **state)
{
    (void)state;
    const char *report = report_on_two_hosts(ALL_ADAPTIVE, "repeats long_and_varied");
    assert_holds(report, "MPI_Barrier on 4 ranks across hosts: ");
    assert_true(calls_in(report, "MPI_Barrier", "served by") > 0);
}

static void it_is_harmless_in_a_launcher_and_a_shell(void **state)
{
    (void)state;
    const finished run = expect_exit(
        0, shell("ASAN_OPTIONS=verify_asan_link_order=0 " PRELOAD "FANOUT_REPORT=1 " LAUNCH
                 "-n 2 sh -c 'ls / && \"$0\" once' " PROGRAMS "calls"));
    assert_all_served(run.err);
    assert_int_equal(occurrences(run.err, "\n"), 2 + LENGTH(ROUTINES));
}

static void it_says_when_it_was_bypassed(void **state)
{
    (void)state;
    assert_holds(report_of(1, "", "bypass"), "MPI_Init did not reach libfanout-mpi");
}

static void a_build_for_the_other_library_says_so(void **state)
{
    (void)state;
    skip_if(!*OTHER_MPI_BUILD, "only one MPI is installed");
    assert_holds(
        expect_exit(2, shell(LAUNCH "-n 1 " PRELOAD_FROM(OTHER_MPI_BUILD) PROGRAMS "calls once"))
            .err,
        "built for another MPI than the program's");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forbidden_direct_copies_go_through_shared_memory),
        cmocka_unit_test(without_shared_memory_all_ranks_pass_on_with_one_warning),
        skippable_test(the_size_of_dev_shm_does_not_matter),
        cmocka_unit_test(five_ranks_share_one_cpu_and_stay_on_it),
        skippable_test(between_hosts_auto_passes_short_calls_on),
        skippable_test(forced_algorithms_mix_shared_memory_and_messages),
        skippable_test(adaptive_learns_across_hosts),
        cmocka_unit_test(it_is_harmless_in_a_launcher_and_a_shell),
        cmocka_unit_test(it_says_when_it_was_bypassed),
        skippable_test(a_build_for_the_other_library_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
