/* A core's SRAM, and the cycles in which each bank is busy. Within a cycle, accesses are tried in
 * order of priority. */
#ifndef BACKENDS_EPIPHANY_EMULATOR_BANKS_H
#define BACKENDS_EPIPHANY_EMULATOR_BANKS_H

#include "backends/epiphany/chip.h"
#include "backends/epiphany/chip_timing.h"

#include <string.h>

enum { BANKS = CORE_BYTES / BANK_BYTES, BANK_HISTORY = 16, BANK_RING = 32 };

_Static_assert(BANK_HISTORY + MAX_CONFLICT_CYCLES <= BANK_RING,
               "the ring holds the past, and the cycles that a write takes ahead");

typedef struct banks {
    uint64_t taken[BANKS][BANK_RING];    /* a ring by cycle; an entry equals its cycle if busy */
    unsigned char bytes[CORE_BYTES + 8]; /* with room to read a doubleword anywhere */
} banks;

static inline bool bank_is_taken(const banks *b, uint32_t offset, uint64_t cycle)
{
    return b->taken[offset / BANK_BYTES][cycle % BANK_RING] == cycle;
}

/* False if the bank is already busy in this cycle. */
static inline bool bank_take(banks *b, uint32_t offset, uint64_t now)
{
    if (bank_is_taken(b, offset, now))
        return false;
    b->taken[offset / BANK_BYTES][now % BANK_RING] = now;
    return true;
}

static inline uint64_t banks_read(const banks *b, uint32_t offset, unsigned size)
{
    uint64_t value;
    memcpy(&value, b->bytes + offset, sizeof value);
    return value & UINT64_MAX >> (64 - 8 * size);
}

static inline void banks_write(banks *b, uint32_t offset, unsigned size, uint64_t value)
{
    if (size == 8)
        memcpy(b->bytes + offset, &value, 8);
    else if (size == 4)
        memcpy(b->bytes + offset, &value, 4);
    else
        memcpy(b->bytes + offset, &value, size);
}

#endif
