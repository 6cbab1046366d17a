/* Where the emulator is stricter than the chip, and what it leaves out. */
#include "backends/epiphany/emulator/registers.h"
#include "tests/support/emulated.h"

#include <stdio.h>

enum { DATA = 0x2000 };

static void an_error_names_core_pc_and_address_until_the_next_load(void **state)
{
    (void)state;
    uint32_t pc;
    char wanted[100];
    assert_ok(image_symbol(&cases_image, "_load_word", &pc, &error));
    snprintf(wanted, sizeof wanted,
             "emulated core 7, PC 0x%04x: 4-byte load at 0x00002002: it is misaligned", pc);
    start_case(7, "load_word", DATA + 2);
    assert_fails(await_case(7), FO_FAILED, wanted);
    assert_fails(emulated->pause(emulated, &error), FO_FAILED, wanted);
    run_case("load_word", DATA);
}

static void bad_accesses(void **state)
{
    (void)state;
    assert_case_fails("load_halfword", DATA + 1, "2-byte load at 0x00002001: it is misaligned");
    assert_case_fails("load_doubleword", DATA + 4, "8-byte load at 0x00002004: it is misaligned");
    assert_case_fails("store_word", base_of(1) | 0x2002, "store at 0x80902002: it is misaligned");
    assert_case_fails("load_byte", CORE_BYTES, "0x00008000: the address is reserved");
    assert_case_fails("store_word", base_of(5) | 0xF0410, "0x849f0410: the address is reserved");
    assert_case_fails("load_word", 0x8E000000, "off the chip, which the emulator leaves out");
    assert_case_fails("store_word", base_of(3) + (1 << 20), "off the chip");
    assert_case_fails("store_word", base_of(0) - (1 << 26), "off the chip");
    assert_case_fails("test_and_set", DATA, "TESTSET at 0x00002000: it needs the global address");
}

static void bad_uses_of_registers(void **state)
{
    (void)state;
    assert_case_fails("load_word", REGISTER_CTIMER0, "needs its global address");
    assert_case_fails("load_byte", base_of(1) | REGISTER_CTIMER0, "takes exactly 4 bytes");
    assert_case_fails("store_word", base_of(1) | REGISTER_COREID, "can only be read");
    assert_case_fails("load_word", base_of(1) | REGISTER_ILATST, "can only be written");
    assert_case_fails("load_word", base_of(0) | REGISTER_R0, "from outside while it ran");
    assert_case_fails("set_config", 1 << 17, "sets reserved bits");
    start_case_with(CONFIG_INTEGER, 0, "to_integer", (uint32_t[4]){0});
    assert_fails(await_case(0), FO_FAILED, "undefined in the FPU's integer mode");
}

static void assert_code_refused(uint32_t at, uint32_t code, const char *words)
{
    poke(0, at, code);
    assert_case_fails("jump", at, words);
}

static void bad_instructions_and_jumps(void **state)
{
    (void)state;
    assert_code_refused(DATA, 0x000F000F, "PC 0x2000: unknown instruction 0x000f000f");
    assert_code_refused(DATA, 0x01A203A2, "unknown instruction 0x03a2");
    assert_code_refused(DATA, 0x01A22064, "unknown instruction 0x2064"); /* LDRD r1 */
    assert_code_refused(DATA, 0x0002110F, "MOVTS at 0x000f0410: the address is reserved");
    assert_code_refused(CORE_BYTES - 4, 0x01A201A2, "PC 0x8000: the PC is misaligned or outside");
    assert_code_refused(CORE_BYTES - 4, 0x000B01A2, "PC 0x7ffe: the PC is misaligned or outside");
    assert_case_fails("jump", DATA + 1, "a jump to 0x00002001");
    assert_case_fails("jump", base_of(1), "a jump to 0x80900000");
    assert_case_fails("failing_trap", 0, "TRAP 5");
}

static void bad_hardware_loops(void **state)
{
    (void)state;
    assert_case_fails("short_loop", 0, "must hold at least 8 instructions");
    assert_case_fails("odd_loop", 0, "next-to-last instruction on an 8-byte boundary");
    assert_case_fails("misaligned_loop", 0, "must start on an 8-byte boundary");
    assert_case_fails("narrow_loop", 0, "must hold only 32-bit instructions");
    assert_case_fails("jumping_loop", 0, "must not end in a jump");
    assert_case_fails("interruptible_loop", 0, "needs interrupts disabled");
}

static void what_is_left_out_says_so(void **state)
{
    (void)state;
    assert_case_fails("wait_for_all", 0, "the emulator leaves out WAND");
    assert_case_fails("set_config", 3 << 12, "the emulator leaves out multicast");
    assert_case_fails("set_config", 1 << 2, "the emulator leaves out the FPU's exceptions");
    assert_case_fails("set_config", 7 << 4, "the emulator leaves out timer mode 7");
    assert_case_fails("store_word", base_of(1) | 0xF0708, "the emulator leaves out that register");
}

static void the_host_is_checked_too(void **state)
{
    (void)state;
    uint64_t bytes = 0;
    assert_fails(emulated->write(emulated, 0, CORE_BYTES - 4, &bytes, 8, &error), FO_FAILED,
                 "8-byte write at 0x00007ffc of emulated core 0: it runs past the core's memory");
    assert_fails(emulated->read(emulated, 0, CORE_BYTES, &bytes, 4, &error), FO_FAILED, "reserved");
    assert_fails(emulated->read(emulated, 0, REGISTER_CONFIG, &bytes, 8, &error), FO_FAILED,
                 "takes exactly 4 bytes");
    assert_fails(emulated->start(emulated, shape_cores(emulated->shape), &error), FO_FAILED,
                 "no such core");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        emulated_test(an_error_names_core_pc_and_address_until_the_next_load),
        emulated_test(bad_accesses),
        emulated_test(bad_uses_of_registers),
        emulated_test(bad_instructions_and_jumps),
        emulated_test(bad_hardware_loops),
        emulated_test(what_is_left_out_says_so),
        emulated_test(the_host_is_checked_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
