/* What the host's driver makes of a faulty chip. */
#include "backends/epiphany/driver.h"
#include "backends/epiphany/abi.h"
#include "backends/epiphany/emulator.h"
#include "backends/epiphany/emulator/registers.h"
#include "backends/epiphany/firmware/protocol.h"
#include "tests/support/cases.h"

/* Long enough that no test can end by it. */
enum { TIMEOUT_S = 1000000 };

static test_machine grid;
static schedule barrier;
static payload loaded;
static driver host;
static chip *faulty, sound; /* the emulator, and its functions before a test replaced any */

static void open_chip(const char *topology_name)
{
    test_machine_open(&grid, topology_name, NULL, NULL);
    assert_ok(record_spec("dissemination", request_for(&grid, FO_BARRIER, 0, 0), &barrier));
    assert_ok(payload_make(&barrier, (payload_options){.calls = 1}, &loaded, &error));
    assert_ok(
        emulator_open(&(emulator_options){.shape = shape_of(grid.set.topology)}, &faulty, &error));
    sound = *faulty;
}

static void close_chip(void)
{
    faulty->close(faulty);
    payload_free(&loaded);
    schedule_free(&barrier);
    test_machine_close(&grid);
}

static fo_status take_sample(chip_time *time)
{
    TRY(driver_start(&host, faulty, &loaded, &error));
    return driver_sample(&host, TIMEOUT_S, time, &error);
}

static uint32_t word_at(int number, uint32_t address)
{
    uint32_t word;
    assert_ok(sound.read(faulty, number, address, &word, sizeof word, &error));
    return word;
}

static void set_word(int number, uint32_t address, uint32_t word)
{
    assert_ok(sound.write(faulty, number, address, &word, sizeof word, &error));
}

static uint64_t dead_cores;

static fo_status start_unless_dead(chip *c, int number, fo_error *failure)
{
    return dead_cores >> number & 1 ? FO_OK : sound.start(c, number, failure);
}

static void a_dead_core_is_named_first_and_the_others_say_what_they_wait_for(void **state)
{
    (void)state;
    open_chip("parallella:2x2");
    faulty->start = start_unless_dead;
    dead_cores = 1 << 2;
    assert_fails(
        take_sample(&(chip_time){0}), FO_FAILED,
        "4 of 4 cores did not start: core 2 (never ran the firmware, PC 0x0000, STATUS 0x0); ");
    assert_holds(error.text, "core 3 (waiting for the previous PE, PC 0x");
    assert_holds(error.text, "core 1 (waiting for the start time, PC 0x");
    assert_true(faulty->is_unusable);
    close_chip();
}

static void the_states_of_64_cores_fit_the_message(void **state)
{
    (void)state;
    open_chip("parallella:8x8");
    faulty->start = start_unless_dead;
    dead_cores = UINT64_MAX;
    assert_fails(take_sample(&(chip_time){0}), FO_FAILED, "did not start: cores 0, 1, 2, ");
    assert_holds(error.text, "62, 63 (never ran the firmware, PC 0x0000, STATUS 0x0)");
    close_chip();
}

static void a_timer_that_does_not_count_is_named(void **state)
{
    (void)state;
    open_chip("parallella:1x2");
    assert_ok(driver_start(&host, faulty, &loaded, &error));
    set_word(1, CONTROL_ADDRESS + offsetof(control, config), 0);
    assert_fails(driver_sample(&host, TIMEOUT_S, &(chip_time){0}, &error), FO_FAILED,
                 "did not start: core 1 (waiting for the timer to count");
    close_chip();
}

static void many_exchanges(fo_schedule *s, const fo_call *c)
{
    for (int i = 0; i < 1000; i++) {
        fo_signal(s, 1 - c->pe);
        fo_wait(s, 1 - c->pe);
    }
}

static void a_long_sample_is_no_failure_to_start(void **state)
{
    (void)state;
    chip_time time;
    open_chip("parallella:1x2");
    payload_free(&loaded);
    schedule_free(&barrier);
    assert_ok(record_steps(many_exchanges, request_for(&grid, FO_BARRIER, 0, 0), &barrier));
    assert_ok(payload_make(&barrier, (payload_options){.calls = MAX_CALLS}, &loaded, &error));
    assert_ok(take_sample(&time));
    assert_true(time.cycles > 300000); /* the driver checks the start after 256,000 */
    assert_fails(driver_sample(&host, 0, &time, &error), FO_FAILED,
                 "2 of 2 cores did not finish within the timeout of 0 s: core");
    assert_holds(error.text, "PC 0x");
    assert_false(faulty->is_unusable);
    close_chip();
}

static int32_t pending_error;

/* Once core 1 has found its offset, moving its timer makes that offset wrong. */
static fo_status pause_and_move_timer(chip *c, fo_error *failure)
{
    if (word_at(1, CONTROL_ADDRESS + offsetof(control, phase)) == PHASE_AWAITS_START &&
        pending_error) {
        set_word(1, REGISTER_CTIMER0, word_at(1, REGISTER_CTIMER0) + (uint32_t)pending_error);
        pending_error = 0;
    }
    return sound.pause(c, failure);
}

static void half_of_a_wrong_offset_shows_as_skew(void **state)
{
    (void)state;
    static const int32_t ERRORS[] = {0, 8, -8, 100, -100};
    open_chip("parallella");
    faulty->pause = pause_and_move_timer;
    for (size_t i = 0; i < LENGTH(ERRORS); i++) {
        chip_time time;
        pending_error = ERRORS[i];
        assert_ok(take_sample(&time));
        assert_int_equal(pending_error, 0);
        assert_in_range(time.skew, MAX(abs(ERRORS[i]) / 2 - 1, 0), abs(ERRORS[i]) / 2 + 1);
    }
    close_chip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dead_core_is_named_first_and_the_others_say_what_they_wait_for),
        cmocka_unit_test(the_states_of_64_cores_fit_the_message),
        cmocka_unit_test(a_timer_that_does_not_count_is_named),
        cmocka_unit_test(a_long_sample_is_no_failure_to_start),
        cmocka_unit_test(half_of_a_wrong_offset_shows_as_skew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
