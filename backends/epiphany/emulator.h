/* A cycle-timed emulator of the Epiphany-III, behind the interface that a board has. */
#ifndef BACKENDS_EPIPHANY_EMULATOR_H
#define BACKENDS_EPIPHANY_EMULATOR_H

#include "backends/epiphany/chip.h"
#include "backends/epiphany/chip_timing.h"

typedef enum fault_kind {
    FAULT_NONE,
    FAULT_DEAD_CORE, /* it never starts */
    FAULT_STUCK_BIT, /* the host finds the lowest bit of a byte always 0 */
    FAULT_LOOPS_RUN_ONCE,
    FAULT_LOOPS_NEVER_END,
    FAULT_STOPPED_TIMER,
    FAULT_SLOW_TIMER, /* it loses one cycle in 64 */
} fault_kind;

/* For testing the self-test. */
typedef struct emulator_fault {
    fault_kind kind;
    int core;
    uint32_t where; /* the byte's address, or the timer's number */
} emulator_fault;

typedef struct emulator_options {
    const chip_timing *timing; /* NULL for MANUAL_TIMING */

    /* If not 0, it seeds delays of writes, as long as the ordering rules allow. Times then mean
     * nothing. */
    uint64_t delay_seed;

    /* At most MAX_CORES. Zeroed, it means PARALLELLA_SHAPE. */
    chip_shape shape;

    emulator_fault fault;
} emulator_options;

fo_status emulator_open(const emulator_options *options, chip **opened, fo_error *error);

#endif
