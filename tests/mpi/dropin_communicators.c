/* The drop-in on every kind of communicator, and in bounded memory. */
#include "tests/mpi/support/dropin.h"

static void split_duplicated_self_and_merged_ones_are_served(void **state)
{
    (void)state;
    assert_all_served(report_of(1, "", "communicators kinds during_finalize"));
    const int ranks[] = {2, 5, 3, 8};
    for (size_t i = 0; i < (testing_in_full() ? LENGTH(ranks) : 2); i++) {
        const char *report = report_of(ranks[i], "", "communicators kinds inter during_finalize");
        for (size_t r = 0; r < LENGTH(ROUTINES); r++) {
            assert_calls(report, ROUTINES[r], "served by", 14L * ranks[i]);
            assert_calls(report, ROUTINES[r], "passed on: it is on an intercomm", ranks[i]);
        }
    }
}

static void thousands_of_communicators_and_sizes_leave_nothing(void **state)
{
    (void)state;
    assert_all_served(
        report_of(2, "", "communicators thousands_in_turn thousands_of_sizes long_calls_in_turn"));
}

static void a_thousand_are_served_at_once(void **state)
{
    (void)state;
    const char *report = report_of(2, "", "communicators a_thousand_at_once");
    assert_all_served(report);
    assert_calls(report, "MPI_Barrier", "served by", 2L * 2 * 1000 - 2L * 10);
}

static void every_constructor_makes_an_independent_one(void **state)
{
    (void)state;
    assert_all_served(report_of(3, "", "communicators constructors"));
}

/* Without a report, their calls take a way of their own. */
static void one_rank_ones_give_the_same_results_without_a_report(void **state)
{
    (void)state;
    expect_exit(0, launch(1, "", "communicators kinds"));
    expect_exit(0, launch(1, "", "calls sizes"));
    expect_exit(0, launch(1, "", "reductions own_operators layouts padded_pairs"));
    expect_exit(0, launch(1, "", "random blocking"));
}

static void a_root_may_free_one_before_the_others_use_it(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "", "communicators freed_before_use"));
}

static void threads_use_their_own_communicators_at_once(void **state)
{
    (void)state;
    const char *report = report_of(2, "", "communicators threads");
    assert_all_served(report);
    assert_calls(report, "MPI_Allreduce", "served by", 2L * 3 * (3 * 20 + 1));
}

static void a_delete_callback_may_make_collectives(void **state)
{
    (void)state;
    assert_all_served(report_of(2, "", "communicators collectives_while_freeing"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(split_duplicated_self_and_merged_ones_are_served),
        cmocka_unit_test(thousands_of_communicators_and_sizes_leave_nothing),
        cmocka_unit_test(a_thousand_are_served_at_once),
        cmocka_unit_test(every_constructor_makes_an_independent_one),
        cmocka_unit_test(one_rank_ones_give_the_same_results_without_a_report),
        cmocka_unit_test(a_root_may_free_one_before_the_others_use_it),
        cmocka_unit_test(threads_use_their_own_communicators_at_once),
        cmocka_unit_test(a_delete_callback_may_make_collectives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
