/* Links that are shared fairly, against times worked out by hand. */
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "tests/support/schedules.h"
#include "topo/costs.h"

/* 1000 bytes take 1 us on a link. */
#define FAIR "sharing=fair,latency_us=0,bandwidth_gbs=1,injection_gbs=inf,"

/* Returns the time of the call, and when each message lands, in the order of the steps. */
static double simulate(const char *topology_spec, const char *costs, const char *spec,
                       fo_collective collective, size_t count, double *landed_us)
{
    test_machine st;
    schedule s;
    step_times trace[256];
    double time_us;
    test_machine_open(&st, topology_spec, costs, NULL);
    assert_ok(record_spec(spec, request_for(&st, collective, 0, count), &s));
    assert_true(schedule_length(&s) <= LENGTH(trace));
    assert_ok(sim_trace(&s, NULL, trace, &time_us, &error));
    for (size_t i = 0; landed_us && i < schedule_length(&s); i++)
        if (s.steps[i].kind == STEP_PUT)
            *landed_us++ = trace[i].landed_us;
    schedule_free(&s);
    test_machine_close(&st);
    return time_us;
}

static const char *write_star(int pes, const double *gbs)
{
    char text[1000] = "";
    text_append(text, sizeof text,
                "{\"format\": \"fanout-topology/1\", \"pes\": %d, \"switches\": 1, \"links\": [",
                pes);
    for (int pe = 0; pe < pes; pe++)
        text_append(text, sizeof text, "{\"from\": %d, \"to\": %d, \"bandwidth_gbs\": %g},", pe,
                    pes, gbs[pe]);
    text_append(text, sizeof text, "]}");
    return write_file("star.json", text);
}

static void what_one_flow_cannot_use_goes_to_the_others(void **state)
{
    (void)state;
    double us[3] = {0};
    simulate(write_star(4, (const double[]){4, 2, 1, 8}), FAIR "overhead_us=0", "star", FO_BCAST,
             6000, us);
    assert_close(us[0], 6 / 1.5);
    assert_close(us[1], 6);
    assert_close(us[2], 6 / 1.5);
}

/* The first message moves alone from 2 to 4 us, and the second from 12 to 14. */
static void rates_change_as_flows_start_and_end(void **state)
{
    (void)state;
    double us[2] = {0};
    simulate(write_star(3, (const double[]){1, 1, 1}), FAIR "overhead_us=2", "star", FO_BCAST, 6000,
             us);
    assert_close(us[0], 12);
    assert_close(us[1], 14);
}

static void the_messages_of_a_flow_move_in_order(void **state)
{
    (void)state;
    double us[3] = {0};
    simulate("full:2", FAIR "overhead_us=0,ack_ratio=0.5,eager_bytes=1000", "ring:segment=2000",
             FO_BCAST, 4500, us);
    assert_close(us[0], 2);
    assert_close(us[1], 4);
    assert_close(us[2], 4.5);
}

static void long_messages_slow_those_that_go_the_other_way(void **state)
{
    (void)state;
    static const char ACKS[] = FAIR "overhead_us=0,copy_gbs=1e12,ack_ratio=0.25,eager_bytes=8000";
    double us[2] = {0};
    simulate("full:2", ACKS, "ring", FO_ALLGATHER, 16000, us);
    assert_close(us[0], 16 * 1.25);
    simulate("full:2", ACKS, "ring", FO_ALLGATHER, 8000, us);
    assert_close(us[0], 8);
}

static void without_contention_both_rules_agree(void **state)
{
    (void)state;
    static const char *const SPECS[] = {"binomial", "star", "ring:segment=1000"};
    for (size_t i = 0; i < LENGTH(SPECS); i++)
        assert_close(
            simulate("full:8", "sharing=fair,wait_us=0.3", SPECS[i], FO_BCAST, 4000, NULL),
            simulate("full:8", "sharing=fifo,wait_us=0.3", SPECS[i], FO_BCAST, 4000, NULL));
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"sharing=fiar", "fair"},
        {"ack_ratio=1.5", "from 0 to 1"},
        {"eager_bytes=-1", "must be a size"},
        {"sharing=fair,Sharing=fifo", "given twice"},
        {"nic.sharing=fair", "holds for all links"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        fo_costs costs = costs_none();
        link_costs links = {0};
        assert_fails(costs_read(CASES[i][0], NULL, &costs, &links, &error), FO_BAD_INPUT,
                     CASES[i][1]);
        link_costs_free(&links);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(what_one_flow_cannot_use_goes_to_the_others),
        test_in_folder(rates_change_as_flows_start_and_end),
        cmocka_unit_test(the_messages_of_a_flow_move_in_order),
        cmocka_unit_test(long_messages_slow_those_that_go_the_other_way),
        cmocka_unit_test(without_contention_both_rules_agree),
        cmocka_unit_test(bad_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
