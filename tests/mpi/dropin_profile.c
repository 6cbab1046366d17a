/* FANOUT_PROFILE, and the warning about unknown variables. */
#include "tests/mpi/support/dropin.h"
#include "tests/support/sweep.h"
#include "tuning/profile.h"

#include <math.h>

static profile recorded;

static void record(int ranks, const char *settings, const char *cases)
{
    char all[512];
    snprintf(all, sizeof all, "FANOUT_PROFILE=calls.json %s", settings);
    assert_lacks(expect_exit(0, launch(ranks, all, cases)).err, "fanout:");
    free(recorded.rows);
    assert_ok(profile_read("calls.json", &recorded, &error));
    assert_int_equal(recorded.ranks, ranks);
}

static const profile_row *row_of(const char *routine, int ranks)
{
    const profile_row *row = recorded.rows, *const end = row + recorded.count;
    while (row < end && (strcmp(row->kind.routine, routine) != 0 || row->kind.ranks != ranks))
        row++;
    require(row < end, "no %s on %d ranks in:\n%s", routine, ranks, text_in("calls.json"));
    return row;
}

static void assert_row(const profile_row *row, uint64_t calls, uint64_t bytes, const char *type,
                       const char *op)
{
    assert_int_equal(row->calls, calls);
    assert_int_equal(row->min_bytes, bytes);
    assert_int_equal(row->max_bytes, bytes);
    assert_string_equal(row->kind.type, type);
    assert_string_equal(row->kind.op, op);
}

static void every_call_is_recorded(void **state)
{
    (void)state;
    record(3, "FANOUT_ALLREDUCE=ring FANOUT_BCAST=native", "profiled kinds");
    assert_row(row_of("MPI_Allreduce", 3), 15, 800, "double", "max");
    assert_string_equal(row_of("MPI_Allreduce", 3)->kind.outcome, "ring");
    assert_true(row_of("MPI_Allreduce", 3)->kind.is_served);
    assert_int_equal(row_of("MPI_Allreduce", 3)->kind.hosts, 1);
    assert_row(row_of("MPI_Scan", 3), 3, 16, "MPI_DOUBLE", "user");
    assert_row(row_of("MPI_Gatherv", 3), 3, 24, "MPI_DOUBLE", "");
    assert_row(row_of("MPI_Scatter", 3), 3, 56, "MPI_DOUBLE", "");
    assert_row(row_of("MPI_Barrier", 2), 2, 0, "", "");
    assert_row(row_of("MPI_Barrier", 1), 1, 0, "", "");
    assert_holds(row_of("MPI_Allgather", 0)->kind.outcome, "intercommunicator");
    assert_true(isnan(row_of("MPI_Allgather", 0)->waiting_s));

    profile_row all = {0};
    size_t classes = 0;
    for (const profile_row *row = recorded.rows; row < recorded.rows + recorded.count; row++)
        if (row->kind.collective == FO_BCAST) {
            assert_string_equal(row->kind.outcome, "native was asked for");
            profile_row_add(&all, row);
            classes++;
        }
    assert_true(all.calls == UINT64_C(3) * 512 && all.min_bytes == 4 && all.max_bytes == 2048);
    assert_int_equal(classes, 56);
}

/* It would hang if profiling made the root of a broadcast wait for the others. */
static void a_late_rank_shows_as_waiting(void **state)
{
    (void)state;
    const char *const settings[] = {"", "FANOUT_BARRIER=native FANOUT_BCAST=native"};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        record(2, settings[i], "profiled late");
        const profile_row *const row = row_of("MPI_Barrier", 2);
        assert_int_equal(row->kind.is_served, !i);
        require(row->waiting_s > 0.5, "%s", text_in("calls.json"));
    }
}

static void a_request_counts_the_time_in_its_wait(void **state)
{
    (void)state;
    const char *const settings[] = {"", "FANOUT_ALLREDUCE=native FANOUT_BCAST=native"};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        record(2, settings[i], "profiled nonblocking");
        const profile_row *const row = row_of("MPI_Iallreduce", 2);
        assert_row(row, 2, 16, "float", "sum");
        assert_true(!row->kind.is_blocking && row->kind.is_served == !i);
        require(row->time_s > 0.1, "%s", text_in("calls.json"));
        if (strcmp(MPI_LIBRARY, "mpich") == 0)
            assert_row(row_of("MPI_Bcast_init", 2), 10, 8, "MPI_INT", "");
    }
}

static void a_profile_leads_to_a_sweep_and_a_gain(void **state)
{
    (void)state;
    record(2, "FANOUT_ALLREDUCE=native", "heat");
    expect_exit(0, fanout("run", "--profile=calls.json", "--launcher='" MPI_LAUNCHER "'",
                          "--launches=1", "--iterations=2", "--algorithms=native,ring",
                          "--no-plots", "--no-skips", "--out=swept"));
    assert_holds(expect_exit(0, fanout("profile", "calls.json", "swept")).out, "tuning saves");
}

static void a_path_that_cannot_be_written_stops_the_program_at_once(void **state)
{
    (void)state;
    const finished f = expect_exit(2, launch(2, "FANOUT_PROFILE=absent/calls.json", "heat"));
    assert_holds(f.err, "FANOUT_PROFILE: cannot write ");
    assert_lacks(f.out, "degrees");
}

static void unknown_variables_get_one_warning(void **state)
{
    (void)state;
    const char *const err =
        expect_exit(0, launch(3, "FANOUT_VERBOSE=1 FANOUT_TEST_SEED=1", "profiled nonblocking"))
            .err;
    assert_int_equal(occurrences(err, "warning"), 1);
    assert_holds(err, "unknown variable FANOUT_VERBOSE is ignored");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(every_call_is_recorded),
        test_in_folder(a_late_rank_shows_as_waiting),
        test_in_folder(a_request_counts_the_time_in_its_wait),
        test_in_folder(a_profile_leads_to_a_sweep_and_a_gain),
        test_in_folder(a_path_that_cannot_be_written_stops_the_program_at_once),
        test_in_folder(unknown_variables_get_one_warning)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(recorded.rows);
    return failed;
}
