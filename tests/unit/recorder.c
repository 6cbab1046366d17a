/* The waiting times and the limits of a profile, from calls with made-up times. */
#include "compat/common/recorder.h"
#include "base/memory.h"
#include "tests/support/support.h"

static const call_count OUTCOME = {.text = "native was asked for"};

static void a_rank_waits_for_the_last_entry_before_its_exit(void **state)
{
    (void)state;
    arrival all[] = {{7, 0, 5, UNMATCHED, .ranks = 4},
                     {7, 2, 45, UNMATCHED, .ranks = 4},
                     {7, 40, 50, UNMATCHED, .ranks = 4},
                     {7, 90, 95, UNMATCHED, .ranks = 4},
                     {3, 100, 200, UNMATCHED, .ranks = 2}};
    const int64_t wanted[] = {2, 38, 0, 0, UNMATCHED};
    arrival *sorted[] = {&all[3], &all[4], &all[1], &all[0], &all[2]};
    arrivals_match(sorted, LENGTH(sorted));
    for (size_t i = 0; i < LENGTH(all); i++)
        assert_int_equal(all[i].waited_ns, wanted[i]);
}

/* Each call is busy for 1 us, and one in 50,000 also waits for 1 s. */
static void rare_long_waits_count_although_few_calls_are_sampled(void **state)
{
    (void)state;
    recorder_start();
    for (int i = 1; i <= 200000; i++)
        recorder_add(&(recorded_call){"MPI_Barrier",
                                      FO_BARRIER,
                                      true,
                                      false,
                                      "",
                                      "",
                                      {1, 2, 1},
                                      0,
                                      &OUTCOME,
                                      0,
                                      i % 50000 ? 1000 : 1000001000});
    recording *const r = recorder_stop();
    assert_in_range(r->arrival_count, 3000, 4200);
    for (size_t i = 0; i < r->arrival_count; i++)
        r->arrivals[i].waited_ns = r->arrivals[i].exit_ns - 1000;
    recorder_estimate_waiting();
    assert_close(r->profile.rows->time_s, 4.2);
    assert_close(r->profile.rows->waiting_s, 4);
    recorder_free();
}

static void calls_of_too_many_kinds_are_still_counted(void **state)
{
    (void)state;
    enum { KINDS = 3 * MAX_PROFILE_ROWS };
    recorder_start();
    for (int ranks = 1; ranks <= KINDS; ranks++)
        recorder_add(&(recorded_call){
            "MPI_Bcast", FO_BCAST, true, false, "", "", {0, ranks, 1}, 8, &OUTCOME, 0, 1000});
    const profile *const p = &recorder_stop()->profile;
    recorder_estimate_waiting();
    uint64_t calls = 0;
    for (size_t i = 0; i < p->count; i++)
        calls += p->rows[i].calls;
    assert_int_equal(calls, KINDS);
    assert_in_range(p->count, MAX_PROFILE_ROWS, MAX_PROFILE_ROWS + 1);
    recorder_free();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rank_waits_for_the_last_entry_before_its_exit),
        cmocka_unit_test(rare_long_waits_count_although_few_calls_are_sampled),
        cmocka_unit_test(calls_of_too_many_kinds_are_still_counted)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
