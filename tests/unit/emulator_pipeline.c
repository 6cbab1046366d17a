/* The pipeline's stalls, against the tables of the Epiphany Architecture Reference. */
#include "backends/epiphany/emulator/registers.h"
#include "tests/support/emulated.h"

enum { BANK_1 = 0x2000, BANK_2 = 0x4000, FREE_IN_BANK_0 = 0x1FF0 };

static void assert_cycles_with(uint32_t config, const char *name, uint32_t wanted)
{
    emulated_reload();
    poke(0, BANK_1, BANK_1);
    start_case_with(config, 0, name, (uint32_t[]){0, BANK_1, 0, 0});
    const uint32_t cycles = result_of(0);
    require(cycles == wanted, "%s takes %u cycles, not %u", name, cycles, wanted);
}

static void assert_cycles(const char *name, uint32_t wanted)
{
    assert_cycles_with(0, name, wanted);
}

/* Expected times are written as the instructions, plus the cycles lost. */
static void an_integer_result_delays_only_the_fpu(void **state)
{
    (void)state;
    assert_cycles("integer_to_integer", 2 + 0);
    assert_cycles("integer_to_fpu", 2 + 1);
    assert_cycles("base_to_load", 2 + 0);
}

static void a_loaded_value_comes_late(void **state)
{
    (void)state;
    assert_cycles("load_to_nothing", 2 + 0);
    assert_cycles("load_to_integer", 2 + 1);
    assert_cycles("pair_to_integer", 2 + 1);
    assert_cycles("load_to_load", 2 + 1);
    assert_cycles("load_to_store", 2 + 1);
    assert_cycles("load_to_fpu", 2 + 2);
    assert_cycles("filled_load_delay", 3 + 0);
}

static void a_narrow_load_always_stalls(void **state)
{
    (void)state;
    assert_cycles("byte_load", 2 + 2);
    assert_cycles("halfword_load", 2 + 2);
}

static void an_fpu_result_comes_sooner_if_truncated(void **state)
{
    (void)state;
    const uint32_t configs[] = {0, CONFIG_TRUNCATE, CONFIG_INTEGER};
    for (int i = 0; i < 3; i++) {
        const uint32_t rounding = configs[i] != CONFIG_TRUNCATE;
        assert_cycles_with(configs[i], "fpu_to_nothing", 2 + 0);
        assert_cycles_with(configs[i], "fpu_to_fpu", 2 + 3 + rounding);
        assert_cycles_with(configs[i], "fpu_to_accumulator", 2 + 3 + rounding);
        assert_cycles_with(configs[i], "fpu_to_integer", 2 + 3 + rounding);
        assert_cycles_with(configs[i], "fpu_to_move", 2 + 3 + rounding);
        assert_cycles_with(configs[i], "fpu_to_branch", 2 + 3 + rounding);
        assert_cycles_with(configs[i], "fpu_to_store", 2 + 2 + rounding);
        assert_cycles_with(configs[i], "fpu_overwritten", 2 + 2 + rounding);
    }
}

static void only_the_fpu_pairs_and_not_with_control(void **state)
{
    (void)state;
    assert_cycles("fpu_with_integer", 1);
    assert_cycles("integer_with_fpu", 1);
    assert_cycles("fpu_with_load", 1);
    assert_cycles("store_with_fpu", 1);
    assert_cycles("three_in_a_row", 2);
    assert_cycles("integer_with_load", 2);
    assert_cycles("fpu_with_nop", 2);
    assert_cycles("fpu_with_movfs", 2);
    assert_cycles("fpu_with_branch", 4);
    assert_cycles("same_destination", 2);
}

static void a_jump_loses_three_cycles_or_four(void **state)
{
    (void)state;
    assert_cycles("branch_not_taken", 2 + 0);
    assert_cycles("branch_taken", 2 + 3);
    assert_cycles("jump_to_register", 2 + 3);
    assert_cycles("call_and_return", 5 + 3 * 3);
    assert_cycles("jump_within_line", 2 + 3);
    assert_cycles("jump_across_lines", 2 + 4);
}

static void a_hardware_loop_costs_nothing_a_pass(void **state)
{
    (void)state;
    for (uint32_t passes = 1; passes < 200; passes *= 3) {
        assert_int_equal(run_case("loop_of_adds", passes), 8 * passes);
        assert_int_equal(peek_register(0, 2), 8 * passes);
        assert_int_equal(peek(0, REGISTER_LC), 0);
    }
}

static void a_copy_takes_two_cycles_a_doubleword(void **state)
{
    (void)state;
    assert_int_equal(run_case("copy", 256, BANK_1, BANK_2), 2048);
    assert_int_equal(run_case("copy", 256, BANK_1, base_of(15) | BANK_2), 2048);
}

/* Every two loads then share their bank with one fetch. */
static void a_load_goes_before_a_fetch(void **state)
{
    (void)state;
    assert_int_equal(run_case("loop_of_loads", 100, BANK_1), 800);
    assert_in_range(run_case("loop_of_loads", 100, FREE_IN_BANK_0), 1190, 1200);
}

/* Core 1 copies 1,024 doublewords to core 0, which is busy for longer than that. */
static uint32_t cycles_under_writes(const char *name, uint32_t own, uint32_t written)
{
    emulated_reload();
    start_case(0, name, 500, own);
    assert_ok(emulated->pause(emulated, &error));
    start_case(1, "copy", 256, BANK_1, base_of(0) | written);
    assert_int_equal(result_of(1), 2048);
    return result_of(0);
}

static void an_incoming_write_goes_before_a_load(void **state)
{
    (void)state;
    assert_int_equal(cycles_under_writes("loop_of_loads", BANK_1, BANK_2), 4000);
    assert_int_equal(cycles_under_writes("loop_of_loads", BANK_1, BANK_1), 4000 + 1024);
}

/* Core 1 takes the code's bank in each of 800 cycles. Only the prefetched lines hide any of that.
 */
static void an_incoming_write_goes_before_a_fetch(void **state)
{
    (void)state;
    start_case(0, "loop_of_adds", 500);
    assert_ok(emulated->pause(emulated, &error));
    start_case(1, "loop_of_stores", 100, base_of(0) | FREE_IN_BANK_0);
    assert_in_range(result_of(0), 4000 + 790, 4000 + 800);
}

static void an_incoming_read_goes_between_a_write_and_a_load(void **state)
{
    (void)state;
    const uint32_t alone = run_case("time_load", base_of(1) | BANK_1);
    emulated_reload();
    start_case(1, "loop_of_loads", 100, BANK_1);
    assert_ok(emulated->pause(emulated, &error));
    start_case(0, "time_load", base_of(1) | BANK_1);
    assert_int_equal(result_of(0), alone);
    assert_int_equal(result_of(1), 800 + 1);

    emulated_reload();
    start_case(2, "loop_of_stores", 100, base_of(1) | BANK_1);
    assert_ok(emulated->pause(emulated, &error));
    start_case(0, "time_load", base_of(1) | BANK_1);
    assert_in_range(result_of(0), 800 - 256, 800);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        emulated_test(an_integer_result_delays_only_the_fpu),
        emulated_test(a_loaded_value_comes_late),
        emulated_test(a_narrow_load_always_stalls),
        emulated_test(an_fpu_result_comes_sooner_if_truncated),
        emulated_test(only_the_fpu_pairs_and_not_with_control),
        emulated_test(a_jump_loses_three_cycles_or_four),
        emulated_test(a_hardware_loop_costs_nothing_a_pass),
        emulated_test(a_copy_takes_two_cycles_a_doubleword),
        emulated_test(a_load_goes_before_a_fetch),
        emulated_test(an_incoming_write_goes_before_a_load),
        emulated_test(an_incoming_write_goes_before_a_fetch),
        emulated_test(an_incoming_read_goes_between_a_write_and_a_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
