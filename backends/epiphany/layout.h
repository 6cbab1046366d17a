/* Where things lie in each core's memory. The flags and then the program follow the firmware. The
 * buffers grow down from the top, away from the code: dst, src and tmp. */
#ifndef BACKENDS_EPIPHANY_LAYOUT_H
#define BACKENDS_EPIPHANY_LAYOUT_H

#include "backends/epiphany/chip.h"
#include "base/memory.h"
#include "core/schedule.h"

typedef struct layout {
    const schedule *schedule;
    uint32_t flags_address;
    bool separate_banks; /* no two buffers share a bank, so fewer accesses conflict */
} layout;

/* There is a flag for each sender's position. Entries without a wait or a signal use the spare. */
enum { SPARE_FLAG = -1, MAX_FLAGS = MAX_CORES + 2 };

static inline uint32_t flag_address(const layout *l, int sender)
{
    return l->flags_address + 4 * (uint32_t)(sender - SPARE_FLAG);
}

static inline uint32_t program_address(const layout *l)
{
    return (uint32_t)round_up(flag_address(l, schedule_pes(l->schedule)), 8);
}

/* The bytes from the start of a buffer to the top of memory. They may exceed a core's memory. */
static inline uint64_t bytes_from(const layout *l, int pe, fo_buffer buffer)
{
    static const fo_buffer FROM_TOP[] = {FO_DST, FO_SRC, FO_TMP};
    const request *const r = &l->schedule->request;
    uint64_t bytes = 0;
    for (size_t i = 0; i < LENGTH(FROM_TOP); i++) {
        const uint64_t count =
            FROM_TOP[i] == FO_TMP ? l->schedule->scratch[pe] : request_extent(r, pe, FROM_TOP[i]);
        if (count && l->separate_banks)
            bytes = (bytes + BANK_BYTES - 1) / BANK_BYTES * BANK_BYTES;
        bytes += (count * r->element_size + 7) / 8 * 8;
        if (FROM_TOP[i] == buffer)
            break;
    }
    return bytes;
}

static inline uint32_t buffer_address(const layout *l, int pe, fo_buffer buffer)
{
    return CORE_BYTES - (uint32_t)bytes_from(l, pe, buffer);
}

/* The local address of a step's operand, whose buffer is on `pe`. */
static inline uint32_t operand_address(const layout *l, int pe, const step *st, operand role)
{
    return buffer_address(l, pe, (fo_buffer)st->buffer[role]) +
           (uint32_t)(st->first[role] * l->schedule->request.element_size);
}

static inline uint32_t step_bytes(const layout *l, const step *st)
{
    return (uint32_t)(st->count * l->schedule->request.element_size);
}

#endif
