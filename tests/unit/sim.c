/* The simulator against times worked out by hand. */
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "tests/support/schedules.h"

#include <stdio.h>

/* L is 2 us, and 1000 bytes take 1 us on a link. */
#define PLAIN "latency_us=2,bandwidth_gbs=1,overhead_us=0"

static double time_of(const char *topology_spec, const char *costs, const char *set,
                      const char *spec, fo_collective collective, size_t count, int calls)
{
    test_machine st;
    schedule s;
    double time_us;
    test_machine_open(&st, topology_spec, costs, set);
    assert_ok(record_spec(spec, request_for(&st, collective, 0, count), &s));
    assert_ok(sim_run(&s, NULL, calls, &time_us, &error));
    schedule_free(&s);
    test_machine_close(&st);
    return time_us;
}

static void a_full_network_gives_the_textbook_formulas(void **state)
{
    (void)state;
    for (int rounds = 1; rounds <= 7; rounds++) {
        const int pes = 1 << rounds;
        char full[20];
        snprintf(full, sizeof full, "full:%d", pes);
        assert_close(time_of(full, PLAIN, NULL, "binomial", FO_BCAST, 8000, 1), rounds * (2 + 8));
        assert_close(time_of(full, PLAIN, NULL, "star", FO_BCAST, 8000, 1), 2 + (pes - 1) * 8);
        assert_close(time_of(full, PLAIN, NULL, "ring:segment=1000", FO_BCAST, 8000, 1),
                     (pes - 1) * (2 + 1) + 7);
        assert_close(time_of(full, PLAIN, NULL, "dissemination", FO_BARRIER, 0, 1), rounds * 2);
        assert_close(time_of(full, PLAIN ",combine_gbs=4", NULL, "recursive-doubling", FO_ALLREDUCE,
                             2000, 1),
                     rounds * (2 + 8 + 2));
        assert_close(time_of(full, PLAIN ",combine_gbs=4", NULL, "ring", FO_ALLREDUCE,
                             (size_t)pes * 2000, 1),
                     (pes - 1) * (2 * (2 + 8) + 2));
    }
}

static void a_put_and_its_signal_are_one_message(void **state)
{
    (void)state;
    assert_close(time_of("full:4",
                         "latency_us=2,bandwidth_gbs=1,overhead_us=5,wait_us=0.25,step_us=1", NULL,
                         "star", FO_BCAST, 1000, 1),
                 3 * (5 + 1 + 1) + 2 + 0.25);
}

static void routing_is_cut_through(void **state)
{
    (void)state;
    assert_close(time_of("mesh:4x4", PLAIN, "0+15", "star", FO_BCAST, 8000, 1), 6 * 2 + 8);
    assert_close(time_of("torus:4x4", PLAIN, "0+15", "star", FO_BCAST, 8000, 1), 2 * 2 + 8);
}

static void messages_share_the_receivers_port(void **state)
{
    (void)state;
    assert_close(time_of("full:5", PLAIN ",combine_gbs=4", NULL, "star", FO_REDUCE, 2000, 1),
                 2 + 4 * 8 + 2);
}

static void messages_share_links(void **state)
{
    (void)state;
    /* In the second round 0 sends to 2 and 1 to 3, both over the link from 1 to 2. PE 0 gets there
     * first, by 8 + 2, and holds it for 8. */
    assert_close(time_of("mesh:1x4", PLAIN, NULL, "recursive-doubling", FO_BCAST, 8000, 1),
                 10 + 8 + 2 * 2 + 8);
    /* A fast port feeds two links at once, but not one link twice as fast. */
    const char *fast_port = PLAIN ",injection_gbs=8";
    assert_close(time_of("mesh:1x3", fast_port, "1+0+2", "star", FO_BCAST, 8000, 1), 1 + 2 + 8);
    assert_close(time_of("mesh:1x3", fast_port, "0+1+2", "star", FO_BCAST, 8000, 1), 2 + 8 + 8);
}

static void calls_in_a_row_overlap(void **state)
{
    (void)state;
    assert_close(time_of("full:8", PLAIN, NULL, "ring:segment=0", FO_BCAST, 8000, 10),
                 7 * (2 + 8) + 9 * 8);
}

static void wait_first(fo_schedule *s, const fo_call *c)
{
    fo_wait(s, 1 - c->pe);
    fo_signal(s, 1 - c->pe);
}

static void a_deadlock_has_no_time(void **state)
{
    (void)state;
    test_machine st;
    schedule s;
    double time_us;
    test_machine_open(&st, "full:2", NULL, NULL);
    assert_ok(record_steps(wait_first, request_for(&st, FO_BARRIER, 0, 0), &s));
    assert_fails(sim_run(&s, NULL, 1, &time_us, &error), FO_WRONG, "deadlock");
    schedule_free(&s);
    test_machine_close(&st);
}

/* Many messages meet at one instant here, and rounding must not decide their order. */
static void slower_costs_scale_the_time(void **state)
{
    (void)state;
    strings specs = every_variant(FO_REDUCE);
    for (size_t i = 0; i < specs.count; i++) {
        if (strchr(specs.items[i], ':'))
            continue;
        const double plain = time_of("mesh:4x4",
                                     "latency_us=0.1,overhead_us=0.3,bandwidth_gbs=10,"
                                     "copy_gbs=20,combine_gbs=10",
                                     NULL, specs.items[i], FO_REDUCE, 1000, 1);
        assert_close(time_of("mesh:4x4",
                             "latency_us=1,overhead_us=3,bandwidth_gbs=1,copy_gbs=2,combine_gbs=1",
                             NULL, specs.items[i], FO_REDUCE, 1000, 1),
                     10 * plain);
    }
    strings_free(&specs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_network_gives_the_textbook_formulas),
        cmocka_unit_test(a_put_and_its_signal_are_one_message),
        cmocka_unit_test(routing_is_cut_through),
        cmocka_unit_test(messages_share_the_receivers_port),
        cmocka_unit_test(messages_share_links),
        cmocka_unit_test(calls_in_a_row_overlap),
        cmocka_unit_test(slower_costs_scale_the_time),
        cmocka_unit_test(a_deadlock_has_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
