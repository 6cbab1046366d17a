/* Calling the self-test's routines on the cores. routines/routines.S describes each. */
#ifndef BACKENDS_EPIPHANY_SELF_TEST_CALLS_H
#define BACKENDS_EPIPHANY_SELF_TEST_CALLS_H

#include "backends/epiphany/chip.h"

/* routines/routines.elf, which the build embeds. */
extern const image self_test_image;

enum { CORE_TIMERS = 2 };

static inline uint32_t timer_address(chip_shape shape, int core, int timer)
{
    return core_base(shape, core) | (0xF0438 + 4 * (uint32_t)timer);
}

typedef struct caller {
    chip *chip;
    int max_pauses;  /* for one call */
    uint32_t number; /* of the last call */
} caller;

typedef struct core_call {
    int core;
    const char *routine;
    uint32_t arguments[3];
    uint32_t results[2];
    bool returned;
} core_call;

/* Resets the chip, loads the routines, and starts every core. */
fo_status calls_start(caller *c, fo_error *error);

/* Makes the calls at the same time, each on its own core. Some may not have `returned`. */
fo_status calls_try(caller *c, core_call *calls, int count, fo_error *error);

/* The same, but FO_FAILED unless all return. */
fo_status calls_make(caller *c, core_call *calls, int count, fo_error *error);

#endif
