/* A cycle-timed emulator of the Epiphany-III, behind the interface that a board has. */
#ifndef BACKENDS_EPIPHANY_EMULATOR_H
#define BACKENDS_EPIPHANY_EMULATOR_H

#include "backends/epiphany/chip.h"

typedef struct emulator_options {
    /* The minimum mean interval, in cycles, between a core's remote stores. The manual's figure is
     * 1, and 0 means the same. */
    int store_cycles;

    /* If not 0, it seeds delays of writes, as long as the ordering rules allow. Times then mean
     * nothing. */
    uint64_t delay_seed;

    /* At most MAX_CORES. Zeroed, it means PARALLELLA_SHAPE. */
    chip_shape shape;
} emulator_options;

fo_status emulator_open(const emulator_options *options, chip **opened, fo_error *error);

#endif
