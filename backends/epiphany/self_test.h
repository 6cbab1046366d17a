/* Checks a chip, and measures its timing. The code is the same for a board and for the emulator. */
#ifndef BACKENDS_EPIPHANY_SELF_TEST_H
#define BACKENDS_EPIPHANY_SELF_TEST_H

#include "backends/epiphany/chip.h"
#include "backends/epiphany/chip_timing.h"

typedef struct self_test {
    chip_shape shape;
    bool is_timed; /* the timers were checked, and `timing` was measured */
    chip_timing timing;
    int faulty_loop_core; /* the first core whose hardware loops fail, or -1 */
} self_test;

/* FO_FAILED, naming the core, for any fault but one of the hardware loops. It resets the chip, and
 * leaves the cores running. */
fo_status self_test_run(chip *c, bool is_timed, self_test *result, fo_error *error);

#endif
