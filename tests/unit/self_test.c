/* The self-test, on emulators whose timing is changed or that have a fault. */
#include "backends/epiphany/self_test.h"
#include "backends/epiphany/emulator.h"
#include "backends/epiphany/self_test/calls.h"
#include "tests/support/support.h"

#include <math.h>

static self_test result;

static fo_status test_chip(emulator_options options, bool is_timed)
{
    chip *c;
    assert_ok(emulator_open(&options, &c, &error));
    const fo_status status = self_test_run(c, is_timed, &result, &error);
    c->close(c);
    return status;
}

static fo_status test_with_fault(fault_kind kind, int core, uint32_t where)
{
    return test_chip((emulator_options){.fault = {kind, core, where}}, true);
}

static void assert_measures(chip_timing wanted)
{
    for (timing_figure which = 0; which < FIGURES; which++)
        assert_close(timing_of(&result.timing, which), timing_of(&wanted, which));
    assert_int_equal(result.faulty_loop_core, -1);
}

static void every_shape_has_the_manuals_timing(void **state)
{
    (void)state;
    static const chip_shape SHAPES[] = {{4, 4}, {8, 8}, {2, 2}, {1, 3}, {5, 1}, {3, 4}, {1, 64}};
    for (size_t i = 0; i < LENGTH(SHAPES); i++) {
        assert_ok(test_chip((emulator_options){.shape = SHAPES[i]}, true));
        assert_measures((chip_timing){1, 1.5, 1});
    }
    assert_fails(test_chip((emulator_options){.shape = {1, 2}}, true), FO_UNSUPPORTED,
                 "needs at least 3 cores");
}

static void changed_figures_are_recovered(void **state)
{
    (void)state;
    static const chip_timing CHANGED[] = {
        {1.01, 1.5, 1}, {2.35, 1.5, 1}, {4, 1.5, 1},    {64, 1.5, 1}, {1, 1, 1},
        {1, 2, 1},      {1, 2.5, 1},    {1, 3, 1},      {1, 1.5, 0},  {1, 1.5, 0.5},
        {1, 1.5, 1.37}, {1, 1.5, 8},    {3.5, 2, 2.25}, {64, 3, 8}};
    for (const chip_timing *t = CHANGED; t < CHANGED + LENGTH(CHANGED); t++) {
        assert_ok(test_chip((emulator_options){.timing = t}, true));
        assert_measures(*t);
    }
}

/* Each hop takes whole cycles, and the measurement spans ten. */
static void any_hop_is_recovered_to_a_tenth(void **state)
{
    (void)state;
    for (int tenths = 10; tenths <= 30; tenths++) {
        const chip_timing timing = {1, tenths / 10.0, 1};
        assert_ok(test_chip((emulator_options){.timing = &timing}, true));
        assert_in_range(lround(10 * result.timing.hop_cycles), tenths - 1, tenths + 1);
    }
}

static void figures_that_the_emulator_has_no_room_for_are_refused(void **state)
{
    (void)state;
    chip *c;
    assert_fails(emulator_open(&(emulator_options){.timing = &(chip_timing){1, 4, 1}}, &c, &error),
                 FO_BAD_INPUT, "hop_cycles: 4 is out of range");
}

static void a_dead_core_is_named(void **state)
{
    (void)state;
    assert_fails(test_with_fault(FAULT_DEAD_CORE, 0, 0), FO_FAILED, "core 0 does not start");
    assert_fails(test_with_fault(FAULT_DEAD_CORE, 15, 0), FO_FAILED, "core 15 does not start");
}

static void a_bad_cell_is_named_in_code_and_in_data(void **state)
{
    (void)state;
    assert_fails(test_with_fault(FAULT_STUCK_BIT, 3, 0x101), FO_FAILED,
                 "core 3 has bad memory at 0x0100");
    assert_fails(test_with_fault(FAULT_STUCK_BIT, 15, 0x7fff), FO_FAILED,
                 "core 15 has bad memory at 0x7ffc");
}

static void a_bad_timer_is_named_even_on_the_core_that_reads_them(void **state)
{
    (void)state;
    assert_fails(test_with_fault(FAULT_STOPPED_TIMER, 0, 0), FO_FAILED,
                 "timer 0 of core 0 does not run");
    assert_fails(test_with_fault(FAULT_STOPPED_TIMER, 9, 1), FO_FAILED,
                 "timer 1 of core 9 does not run");
    assert_fails(test_with_fault(FAULT_SLOW_TIMER, 0, 0), FO_FAILED, "timer 0 of core 0 counts");
    assert_fails(test_with_fault(FAULT_SLOW_TIMER, 14, 1), FO_FAILED, "timer 1 of core 14 counts");
}

static void broken_loops_fail_nothing_else(void **state)
{
    (void)state;
    static const fault_kind KINDS[] = {FAULT_LOOPS_RUN_ONCE, FAULT_LOOPS_NEVER_END};
    for (size_t i = 0; i < LENGTH(KINDS); i++) {
        assert_ok(test_with_fault(KINDS[i], 6, 0));
        assert_int_equal(result.faulty_loop_core, 6);
        assert_close(result.timing.hop_cycles, 1.5);
    }
}

static void an_untimed_test_checks_only_function(void **state)
{
    (void)state;
    assert_ok(test_chip((emulator_options){.fault = {FAULT_SLOW_TIMER, .core = 2}}, false));
    assert_false(result.is_timed);
    assert_fails(test_chip((emulator_options){.fault = {FAULT_STUCK_BIT, .core = 2}}, false),
                 FO_FAILED, "core 2 has bad memory");
}

static fo_status (*real_load)(chip *c, const image *program, fo_error *failure);
static const char *spoiled_routine;

/* On core 5, the routine then returns at once. */
static fo_status load_and_spoil(chip *c, const image *program, fo_error *failure)
{
    const uint32_t rts = 0x0402194f;
    uint32_t address;
    TRY(real_load(c, program, failure));
    TRY(image_symbol(&self_test_image, spoiled_routine, &address, failure));
    return c->write(c, 5, address, &rts, sizeof rts, failure);
}

static void wrong_results_and_lost_stores_are_named(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"integer_arithmetic", "core 5 gets integer arithmetic wrong"},
        {"float_arithmetic", "core 5 gets floating-point arithmetic wrong"},
        {"copy", "a store from core 4 does not reach core 5"}};
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        chip *c;
        assert_ok(emulator_open(&(emulator_options){0}, &c, &error));
        real_load = c->load;
        c->load = load_and_spoil;
        spoiled_routine = CASES[i][0];
        assert_fails(self_test_run(c, true, &result, &error), FO_FAILED, CASES[i][1]);
        c->close(c);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_has_the_manuals_timing),
        cmocka_unit_test(changed_figures_are_recovered),
        cmocka_unit_test(any_hop_is_recovered_to_a_tenth),
        cmocka_unit_test(figures_that_the_emulator_has_no_room_for_are_refused),
        cmocka_unit_test(a_dead_core_is_named),
        cmocka_unit_test(a_bad_cell_is_named_in_code_and_in_data),
        cmocka_unit_test(a_bad_timer_is_named_even_on_the_core_that_reads_them),
        cmocka_unit_test(broken_loops_fail_nothing_else),
        cmocka_unit_test(an_untimed_test_checks_only_function),
        cmocka_unit_test(wrong_results_and_lost_stores_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
