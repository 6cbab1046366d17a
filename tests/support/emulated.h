/* Runs the cases of tests/epiphany/cases on an emulated chip. */
#ifndef TESTS_EMULATED_H
#define TESTS_EMULATED_H

#include "backends/epiphany/emulator.h"
#include "tests/support/support.h"

enum { CASE_ARGUMENTS = 4, TIMER0_ON_CLOCK = 1 << 4 };

extern const image cases_image;

/* The chip that the functions below work on. */
extern chip *emulated;

/* Replaces `emulated` with a new chip that has the cases loaded. */
void emulated_open(emulator_options options);

/* A cmocka setup, with default options, and teardown. */
int emulated_set_up(void **state);
int emulated_tear_down(void **state);

#define emulated_test(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, emulated_set_up, emulated_tear_down)

void emulated_reload(void);

uint32_t peek(int core, uint32_t address);
void poke(int core, uint32_t address, uint32_t word);
uint32_t peek_register(int core, int number);

/* `config` is added to TIMER0_ON_CLOCK. A core runs one case for each load. */
void start_case_with(uint32_t config, int core, const char *name,
                     const uint32_t arguments[CASE_ARGUMENTS]);

#define start_case(core, name, ...)                                                                \
    start_case_with(0, (core), (name), (uint32_t[CASE_ARGUMENTS]){__VA_ARGS__})

/* Runs until the core halts or the chip fails. */
fo_status await_case(int core);

/* Runs until the core halts, and returns r0. The chip must not fail. */
uint32_t result_of(int core);

/* Runs a case on core 0, which must fail the chip with these words. Then loads the chip afresh. */
void assert_case_fails(const char *name, uint32_t argument, const char *words);

/* Loads the chip afresh, and runs one case on core 0. */
#define run_case(name, ...) (emulated_reload(), start_case(0, (name), __VA_ARGS__), result_of(0))

static inline uint32_t base_of(int core)
{
    return core_base(emulated->shape, core);
}

static inline int hops_between(int a, int b)
{
    const int columns = emulated->shape.columns;
    return abs(a / columns - b / columns) + abs(a % columns - b % columns);
}

#endif
