/* The address map, and what is wrong with an access. */
#ifndef BACKENDS_EPIPHANY_EMULATOR_ADDRESS_H
#define BACKENDS_EPIPHANY_EMULATOR_ADDRESS_H

#include "backends/epiphany/chip.h"

typedef struct place {
    uint8_t core;
    uint32_t offset;
} place;

/* Why `size` bytes cannot be read or written at this offset in a core, or NULL if they can. */
const char *offset_fault(uint32_t offset, unsigned size, bool writes);

/* The same for an address as core `from` sees it. If there is no fault, it sets `found`. */
const char *address_fault(chip_shape shape, int from, uint32_t address, unsigned size, bool writes,
                          place *found);

#endif
