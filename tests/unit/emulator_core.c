/* What an emulated core computes, and its timers and interrupts. */
#include "backends/epiphany/emulator/interrupts.h"
#include "backends/epiphany/emulator/registers.h"
#include "backends/epiphany/emulator/timers.h"
#include "base/memory.h"
#include "tests/epiphany/cases/mixture.h"
#include "tests/support/emulated.h"

enum { DATA = 0x2000, TIMER1_MODE = 1 << 8 };

static void compiled_arithmetic_matches_the_host(void **state)
{
    (void)state;
    for (int core = 0; core < shape_cores(emulated->shape); core++)
        start_case(core, "run_mixture", 12345 * core);
    for (int core = 0; core < shape_cores(emulated->shape); core++)
        assert_int_equal(result_of(core), mixture(12345 * core));
}

static uint32_t conditions_of(uint32_t a, uint32_t b)
{
    const int32_t x = (int32_t)a, y = (int32_t)b;
    const bool truths[] = {a == b,  a != b,  (a > b), a >= b,  a <= b,
                           (a < b), (x > y), x >= y,  (x < y), x <= y};
    uint32_t bits = 0;
    for (size_t i = 0; i < LENGTH(truths); i++)
        bits = bits << 1 | truths[i];
    return bits;
}

static void conditions_hold_at_the_edges(void **state)
{
    (void)state;
    const uint32_t edges[] = {0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    for (size_t i = 0; i < LENGTH(edges); i++)
        for (size_t k = 0; k < LENGTH(edges); k++)
            assert_int_equal(run_case("compare", edges[i], edges[k]),
                             conditions_of(edges[i], edges[k]));
}

static void bits_are_reversed(void **state)
{
    (void)state;
    assert_int_equal(run_case("reverse_bits", 0x87654321), 0x84C2A6E1);
}

static void loads_of_each_size_work_near_and_far(void **state)
{
    (void)state;
    poke(0, DATA, 0x84838281);
    poke(0, DATA + 4, 0x88878685);
    start_case(0, "load_doubleword", DATA);
    start_case(4, "load_byte", base_of(0) | (DATA + 3));
    start_case(5, "load_halfword", base_of(0) | (DATA + 6));
    start_case(6, "load_doubleword", base_of(0) | DATA);
    assert_int_equal(result_of(4), 0x84);
    assert_int_equal(result_of(5), 0x8887);
    for (int core = 0; core <= 6; core += 6) {
        assert_int_equal(result_of(core), 0x84838281);
        assert_int_equal(peek_register(core, 1), 0x88878685);
    }
}

static void addresses_can_step_back(void **state)
{
    (void)state;
    assert_int_equal(run_case("step_back", DATA + 64, 12), DATA + 64 - 12 - 8);
    assert_int_equal(peek_register(0, 2), peek(0, DATA + 64));
    assert_int_equal(peek_register(0, 3), peek(0, DATA + 64 - 24));
    assert_int_equal(peek_register(0, 4), peek(0, DATA + 64 - 12));
}

static void config_chooses_the_fpus_mode(void **state)
{
    (void)state;
    const uint32_t two_and_three_quarters = 0x40300000;
    start_case(0, "to_integer", two_and_three_quarters);
    start_case_with(CONFIG_TRUNCATE, 1, "to_integer", (uint32_t[4]){two_and_three_quarters});
    start_case_with(CONFIG_INTEGER, 2, "multiply_add", (uint32_t[4]){100, -3, 7});
    assert_int_equal(result_of(0), 3);
    assert_int_equal(result_of(1), 2);
    assert_int_equal(result_of(2), 79);
}

static void registers_of_another_core_can_be_reached(void **state)
{
    (void)state;
    start_case(0, "load_word", base_of(6) | REGISTER_COREID);
    start_case(1, "store_word", base_of(6) | REGISTER_CTIMER1, 77);
    assert_int_equal(result_of(0), 0x84A);
    assert_int_equal(peek(6, REGISTER_CTIMER1), 77);
}

static void interrupts_enter_by_priority_unless_masked(void **state)
{
    (void)state;
    run_case("take_latched", INTERRUPT_DMA0 | INTERRUPT_MESSAGE | INTERRUPT_TIMER0,
             INTERRUPT_MESSAGE);
    assert_int_equal(peek_register(0, 61), INTERRUPT_TIMER0 << 10 | INTERRUPT_DMA0);
    assert_int_equal(peek(0, REGISTER_ILAT), INTERRUPT_MESSAGE);
    assert_int_equal(peek(0, REGISTER_IPEND), 0);
}

static void a_timer_stops_at_zero_and_ends_idling(void **state)
{
    (void)state;
    for (int core = 0; core < 2; core++)
        start_case_with(COUNT_CYCLES * TIMER1_MODE, core, "sleep_on_timer",
                        (uint32_t[4]){1000 + 500 * core});
    assert_in_range(result_of(0), 1000, 1020);
    assert_int_equal(result_of(1), result_of(0) + 500);
    assert_int_equal(peek_register(0, 61), INTERRUPT_TIMER0 << 1);
    assert_int_equal(peek(0, REGISTER_CTIMER1), 0);
}

static void a_timer_counts_issues(void **state)
{
    (void)state;
    const uint32_t modes[] = {COUNT_NOTHING, COUNT_INTEGER_ISSUES, COUNT_FPU_ISSUES,
                              COUNT_DUAL_ISSUES};
    const uint32_t counts[] = {0, 3, 1, 1};
    for (int i = 0; i < 4; i++) {
        start_case_with(modes[i] * TIMER1_MODE, i, "count_events", (uint32_t[4]){50});
        assert_int_equal(result_of(i), 50 - counts[i]);
    }
}

static uint32_t moves_and_returns(uint32_t value)
{
    enum { MOV_R0 = 0x0003, JR_R1 = 0x0542 };
    return JR_R1 << 16 | value << 5 | MOV_R0;
}

/* Cores 0 and 1 run different code at one address, and core 3 runs what core 2 put over its own. */
static void code_can_be_overwritten(void **state)
{
    (void)state;
    enum { TRAP_4 = 0x13E2, EXIT = DATA + 4 };
    for (int core = 0; core < 4; core++) {
        poke(core, DATA, moves_and_returns(core));
        poke(core, EXIT, TRAP_4);
    }
    start_case(2, "store_word", base_of(3) | DATA, moves_and_returns(9));
    for (int core = 0; core < 2; core++) {
        start_case(core, "jump", DATA, EXIT);
        assert_int_equal(result_of(core), core);
    }
    start_case(3, "jump", DATA, EXIT);
    assert_int_equal(result_of(3), 9);
}

static void a_load_leaves_junk_and_stops_the_cores(void **state)
{
    (void)state;
    poke(3, DATA, 0);
    start_case(0, "pong", base_of(3) | DATA, DATA);
    assert_ok(emulated->pause(emulated, &error));
    assert_true(peek(0, REGISTER_STATUS) & STATUS_ACTIVE);
    emulated_reload();
    assert_ok(emulated->pause(emulated, &error));
    assert_false(peek(0, REGISTER_STATUS) & STATUS_ACTIVE);
    for (uint32_t at = DATA; at < CORE_BYTES; at += 4)
        assert_true(peek(3, at) != 0 && peek(3, at) != peek(4, at));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        emulated_test(compiled_arithmetic_matches_the_host),
        emulated_test(conditions_hold_at_the_edges),
        emulated_test(bits_are_reversed),
        emulated_test(loads_of_each_size_work_near_and_far),
        emulated_test(addresses_can_step_back),
        emulated_test(config_chooses_the_fpus_mode),
        emulated_test(registers_of_another_core_can_be_reached),
        emulated_test(interrupts_enter_by_priority_unless_masked),
        emulated_test(a_timer_stops_at_zero_and_ends_idling),
        emulated_test(a_timer_counts_issues),
        emulated_test(code_can_be_overwritten),
        emulated_test(a_load_leaves_junk_and_stops_the_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
