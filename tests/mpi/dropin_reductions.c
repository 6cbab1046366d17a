/* The routines that take an operator, with the program's own operators and datatypes. */
#include "core/registry.h"
#include "tests/mpi/support/dropin.h"

static const char *const REDUCTIONS[] = {
    "MPI_Reduce",         "MPI_Allreduce", "MPI_Reduce_scatter_block",
    "MPI_Reduce_scatter", "MPI_Scan",      "MPI_Exscan"};

static void every_routine_operator_and_layout(void **state)
{
    (void)state;
    for (int ranks = 1; ranks <= 5; ranks++) {
        const char *report = report_of(ranks, "",
                                       "reductions predefined own_operators layouts huge_elements "
                                       "absolute_addresses same_bits padded_pairs further_types");
        assert_all_served(report);
        for (size_t i = 0; i < LENGTH(REDUCTIONS); i++)
            assert_true(calls_in(report, REDUCTIONS[i], "served by") > 50L * ranks);
    }
}

/* Only Open MPI lets the drop-in make progress on the program's own threads. */
static void nonblocking_calls_keep_their_operator(void **state)
{
    (void)state;
    const bool is_open_mpi = strcmp(MPI_LIBRARY, "openmpi") == 0;
    for (int ranks = 2; ranks <= 3; ranks++) {
        const char *report = report_of(
            ranks, "",
            is_open_mpi
                ? "reductions nonblocking predefined own_operators layouts freed_while_in_use"
                : "reductions nonblocking predefined freed_while_in_use");
        if (is_open_mpi)
            assert_all_served(report);
        else
            assert_calls(report, "MPI_Iallreduce", "passed on: the operator would", 3L * ranks);
        assert_true(calls_in(report, "MPI_Ireduce_scatter", "served by") > 0);
    }
}

static void what_the_library_refuses_stays_an_error(void **state)
{
    (void)state;
    const char *report = report_of(2, "", "reductions refused");
    assert_calls(report, "MPI_Scan", "passed on: the predefined operator is not defined", 6);
    assert_lacks(report, "served by");
}

static void ranks_with_other_counts_end_the_job(void **state)
{
    (void)state;
    const finished run = launch(2, "", "reductions other_counts");
    assert_int_not_equal(run.status, 0);
    assert_holds(run.err, "MPI_Reduce_scatter: the lengths differ");
}

static void a_forced_algorithm_serves_only_where_it_keeps_the_order(void **state)
{
    (void)state;
    const char *report =
        report_of(4,
                  "FANOUT_REDUCE=binomial FANOUT_ALLREDUCE=ring FANOUT_REDUCE_SCATTER=butterfly "
                  "FANOUT_SCAN=binomial FANOUT_EXSCAN=ring",
                  "reductions own_operators");
    assert_holds(report, "binomial takes the operands out of rank order");
    assert_holds(report, "ring takes the operands out of rank order");
    assert_true(calls_in(report, "MPI_Allreduce", "served by ring") > 0);
    assert_calls(report, "MPI_Reduce_scatter", "served by butterfly",
                 calls_in(report, "MPI_Reduce_scatter", ""));
    assert_calls(report, "MPI_Scan", "served by binomial", calls_in(report, "MPI_Scan", ""));
    assert_calls(report, "MPI_Exscan", "served by ring", calls_in(report, "MPI_Exscan", ""));
}

static void tables_and_adaptive_keep_the_order(void **state)
{
    (void)state;
    write_file("table.json",
               "{\"format\": \"fanout-tuning/1\", \"rules\": [{\"collective\": "
               "\"allreduce\", \"pes\": 2, \"bytes\": 0, \"algorithm\": \"swing\"}]}");
    const char *report = report_of(4, "FANOUT_TUNING=table.json", "reductions own_operators");
    assert_holds(report, "swing takes the operands out of rank order");
    assert_true(calls_in(report, "MPI_Allreduce", "served by swing") > 0);
    assert_holds(report_of(3,
                           "FANOUT_REDUCE=adaptive FANOUT_ALLREDUCE=adaptive "
                           "FANOUT_REDUCE_SCATTER=adaptive FANOUT_SCAN=adaptive",
                           "reductions fit_for_the_library fit_for_the_library"),
                 "adaptive tried or chose native");
}

/* The verifier lets two ranks take one pair of operands in opposite orders. */
static void no_allreduce_leaves_ranks_with_different_bits(void **state)
{
    (void)state;
    for (const fo_algorithm *a = NULL; (a = registry_next(FO_ALLREDUCE, a));) {
        if (!testing_in_full() && (a->tree || !strstr(a->name, "recursive")))
            continue;
        char setting[128];
        snprintf(setting, sizeof setting, "FANOUT_ALLREDUCE=%s", a->name);
        assert_true(calls_in(report_of(5, setting, "reductions same_bits"), "MPI_Allreduce",
                             "served by") > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_routine_operator_and_layout),
        cmocka_unit_test(nonblocking_calls_keep_their_operator),
        cmocka_unit_test(what_the_library_refuses_stays_an_error),
        cmocka_unit_test(ranks_with_other_counts_end_the_job),
        cmocka_unit_test(a_forced_algorithm_serves_only_where_it_keeps_the_order),
        test_in_folder(tables_and_adaptive_keep_the_order),
        cmocka_unit_test(no_allreduce_leaves_ranks_with_different_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
