/* The emulated mesh: latency, contention, throttled stores, and the order of writes. */
#include "tests/support/emulated.h"

enum { DATA = 0x2000, FLAG = 0x4000, STORES = 4000, SEEDS = 24 };

static void a_round_trip_takes_three_cycles_a_hop(void **state)
{
    (void)state;
    const uint32_t own = run_case("time_load", base_of(0) | DATA);
    assert_int_equal(run_case("time_load", DATA), 1);
    assert_true(own >= 10);
    for (int from = 0; from < shape_cores(emulated->shape); from += 5)
        for (int to = 0; to < shape_cores(emulated->shape); to++) {
            emulated_reload();
            poke(to, DATA, 100 + to);
            start_case(from, "time_load", base_of(to) | DATA);
            assert_int_equal(result_of(from), own + 3 * hops_between(from, to));
            assert_int_equal(peek_register(from, 1), 100 + to);
        }
}

static void the_corners_of_any_shape_are_its_rows_and_columns_apart(void **state)
{
    (void)state;
    const uint32_t own = run_case("time_load", base_of(0) | DATA);
    static const chip_shape SHAPES[] = {{8, 8}, {3, 7}, {1, 63}, {63, 1}};
    for (const chip_shape *shape = SHAPES; shape < SHAPES + LENGTH(SHAPES); shape++) {
        const int last = shape_cores(*shape) - 1;
        emulated_open((emulator_options){.shape = *shape});
        poke(0, DATA, 77);
        start_case(last, "time_load", base_of(0) | DATA);
        assert_int_equal(result_of(last), own + 3 * (shape->rows + shape->columns - 2));
        assert_int_equal(peek_register(last, 1), 77);
    }
    assert_int_equal(core_base((chip_shape){8, 8}, 63), 0x9CF00000);
    chip *c;
    assert_fails(emulator_open(&(emulator_options){.shape = {5, 13}}, &c, &error), FO_UNSUPPORTED,
                 "1 to 64 cores, not 5x13");
}

/* One store in each cycle, if the mesh takes them. */
static void stream(int from, int to)
{
    start_case(from, "loop_of_stores", STORES / 8, base_of(to) | DATA);
}

/* The queues on the way hold the last few. */
static void assert_slowed(int core, int times)
{
    assert_in_range(result_of(core), times * (STORES - 25), times * STORES);
}

static void streams_on_different_links_do_not_meet(void **state)
{
    (void)state;
    stream(4, 7);
    stream(7, 4);
    stream(1, 13);
    assert_int_equal(result_of(4), STORES);
    assert_int_equal(result_of(7), STORES);
    assert_int_equal(result_of(1), STORES);
}

static void routes_go_along_the_row_first(void **state)
{
    (void)state;
    stream(0, 5);
    stream(1, 9);
    stream(4, 6); /* in the way only if the column came first */
    assert_slowed(0, 2);
    assert_slowed(1, 2);
    assert_int_equal(result_of(4), STORES);
}

/* Core 2 gets half of its link, and those behind it share the rest until it is done. */
static void shares_are_fair_by_port_and_not_by_source(void **state)
{
    (void)state;
    for (int core = 0; core < 3; core++)
        stream(core, 3);
    assert_slowed(2, 2);
    assert_slowed(1, 3);
    assert_slowed(0, 3);
}

static void a_core_takes_one_write_a_cycle(void **state)
{
    (void)state;
    const int neighbours[] = {1, 4, 6, 9};
    for (int i = 0; i < 4; i++)
        stream(neighbours[i], 5);
    for (int i = 0; i < 4; i++)
        assert_slowed(neighbours[i], 4);
}

static void stores_can_be_throttled(void **state)
{
    (void)state;
    emulated_open((emulator_options){.timing = &(chip_timing){4, 1.5, 1}});
    stream(0, 1);
    assert_slowed(0, 4);
    assert_int_equal(run_case("loop_of_stores", 100, DATA), 800);

    /* A copy stores twice in a row, but only once in two cycles in the long run. */
    emulated_open((emulator_options){.timing = &(chip_timing){2, 1.5, 1}});
    assert_int_equal(run_case("copy", 256, DATA, base_of(1) | DATA), 2048);
}

static void testset_has_one_winner(void **state)
{
    (void)state;
    poke(5, FLAG, 0);
    for (int core = 0; core < shape_cores(emulated->shape); core++)
        start_case(core, "test_and_set", base_of(5) | FLAG, 100 + core);
    assert_int_equal(result_of(5), 0);
    assert_int_equal(peek(5, FLAG), 105);
    for (int core = 0; core < shape_cores(emulated->shape); core++)
        assert_int_equal(result_of(core), core == 5 ? 0 : 105);
}

/* Core 0 writes to core 1, which reads once it has a signal, direct or by way of core 5. */
static bool data_arrives_first(uint64_t seed, bool relayed)
{
    emulated_open((emulator_options){.delay_seed = seed});
    poke(1, DATA, 0);
    poke(1, FLAG, 0);
    poke(5, FLAG, 0);
    start_case(1, "await_then_read", FLAG, DATA);
    start_case(5, "pong", FLAG, base_of(1) | FLAG);
    start_case(0, "send_then_signal", base_of(1) | DATA, base_of(relayed ? 5 : 1) | FLAG);
    return result_of(1) == 1;
}

static void delays_expose_a_signal_through_a_third_core(void **state)
{
    (void)state;
    assert_true(data_arrives_first(0, true));
    int exposed = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        assert_true(data_arrives_first(seed, false));
        const bool in_time = data_arrives_first(seed, true);
        assert_int_equal(data_arrives_first(seed, true), in_time);
        exposed += !in_time;
    }
    assert_in_range(exposed, SEEDS / 8, SEEDS - 1);
}

static void delays_keep_the_order_from_one_core_to_another(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        emulated_open((emulator_options){.delay_seed = seed});
        poke(0, FLAG, 0);
        start_case(0, "count_steps_back", FLAG, 2000);
        start_case(1, "count_up", base_of(0) | FLAG, 2000);
        stream(4, 0);
        stream(15, 0);
        assert_int_equal(result_of(0), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        emulated_test(a_round_trip_takes_three_cycles_a_hop),
        emulated_test(the_corners_of_any_shape_are_its_rows_and_columns_apart),
        emulated_test(streams_on_different_links_do_not_meet),
        emulated_test(routes_go_along_the_row_first),
        emulated_test(shares_are_fair_by_port_and_not_by_source),
        emulated_test(a_core_takes_one_write_a_cycle),
        emulated_test(stores_can_be_throttled),
        emulated_test(testset_has_one_winner),
        emulated_test(delays_expose_a_signal_through_a_third_core),
        emulated_test(delays_keep_the_order_from_one_core_to_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
