/* The host's side of the firmware's protocol. It is the same for a board and for the emulator. */
#ifndef BACKENDS_EPIPHANY_DRIVER_H
#define BACKENDS_EPIPHANY_DRIVER_H

#include "backends/epiphany/payload.h"

typedef struct driver {
    chip *chip;
    const payload *payload;
    uint32_t sample;
} driver;

typedef struct chip_time {
    uint32_t cycles; /* from the common start to the last core's finish */
    uint32_t skew; /* from the first core's start to the last one's, checked by a second reading */
} chip_time;

/* Resets the chip, loads the firmware and the payload, and starts the cores of the set. */
fo_status driver_start(driver *d, chip *c, const payload *p, fo_error *error);

/* These two copy a whole src or dst, between samples. */
fo_status driver_write(const driver *d, int pe, fo_buffer buffer, const void *bytes,
                       fo_error *error);
fo_status driver_read(const driver *d, int pe, fo_buffer buffer, void *bytes, fo_error *error);

/* Makes the payload's calls once. FO_FAILED if some core has not finished within the timeout, or
 * has not begun within a board's second, which also marks the chip unusable. The message gives the
 * state of each such core. */
fo_status driver_sample(driver *d, double timeout_s, chip_time *time, fo_error *error);

#endif
