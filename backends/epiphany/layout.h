/* Where a call's buffers lie in each core's memory. They grow down from the top, away from the
 * code: the flags, dst, src and tmp. */
#ifndef BACKENDS_EPIPHANY_LAYOUT_H
#define BACKENDS_EPIPHANY_LAYOUT_H

#include "backends/epiphany/chip.h"
#include "base/memory.h"
#include "core/schedule.h"

/* There is a flag for each sender's position. Entries without a wait or a signal use the spare one.
 */
enum { SPARE_FLAG = -1, MAX_FLAGS = MAX_CORES + 2 };

static inline uint32_t flag_address(int sender)
{
    return (uint32_t)(CORE_BYTES - 8 - 4 * sender);
}

/* The room for the flags of the chip's cores and the spare one, in whole doublewords. */
static inline uint32_t flags_bytes(const schedule *s)
{
    return 8 * (uint32_t)(s->request.set->topology->network.pes / 2 + 1);
}

/* Buffers are aligned to doublewords. */
static inline uint64_t padded_bytes(const request *r, size_t count)
{
    return ((uint64_t)count * r->element_size + 7) / 8 * 8;
}

/* The bytes from the start of a buffer to the top of memory. They may exceed a core's memory. */
static inline uint64_t bytes_from(const schedule *s, int pe, fo_buffer buffer)
{
    const request *const r = &s->request;
    return flags_bytes(s) + padded_bytes(r, request_extent(r, pe, FO_DST)) +
           (buffer != FO_DST ? padded_bytes(r, request_extent(r, pe, FO_SRC)) : 0) +
           (buffer == FO_TMP ? padded_bytes(r, s->scratch[pe]) : 0);
}

static inline uint32_t buffer_address(const schedule *s, int pe, fo_buffer buffer)
{
    return CORE_BYTES - (uint32_t)bytes_from(s, pe, buffer);
}

#endif
