/* The self-test's checks. Each covers every core, and a fault is FO_FAILED and names its core. */
#ifndef BACKENDS_EPIPHANY_SELF_TEST_CHECKS_H
#define BACKENDS_EPIPHANY_SELF_TEST_CHECKS_H

#include "backends/epiphany/self_test/calls.h"

/* Resets the chip, and overwrites all memory. */
fo_status check_memory(chip *c, fo_error *error);

/* The rest follow calls_start. This one checks the start, arithmetic and remote stores. */
fo_status check_cores(caller *c, fo_error *error);

fo_status check_timers(caller *c, fo_error *error);

/* Sets `faulty_core` to the first whose loop is wrong or hangs, or to -1. Neither is an error. */
fo_status check_hardware_loops(caller *c, int *faulty_core, fo_error *error);

#endif
