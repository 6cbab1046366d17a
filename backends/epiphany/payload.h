/* All that the host writes to the cores so that the firmware runs one schedule. */
#ifndef BACKENDS_EPIPHANY_PAYLOAD_H
#define BACKENDS_EPIPHANY_PAYLOAD_H

#include "backends/epiphany/chip.h"
#include "backends/epiphany/handlers.h"
#include "core/schedule.h"

typedef struct core_list {
    void *bytes;
    uint32_t address, length;
} core_list;

typedef struct payload {
    const schedule *schedule;
    handlers handlers;
    uint32_t calls;
    uint32_t max_signals; /* on any channel, in one call */
    bool is_folded;       /* some list fitted only as loops, which are slower */
    core_list lists[MAX_CORES];
} payload;

/* Builds the payload for `calls` calls in a row of a valid schedule, whose set lies on the chip.
 * FO_UNSUPPORTED for an operator that the firmware lacks, and FO_TOO_LARGE, saying "needs X bytes,
 * has Y", if a core is too small. Free `p` whether or not this succeeds. */
fo_status payload_make(const schedule *s, const fo_op *op, uint32_t calls, payload *p,
                       fo_error *error);

void payload_free(payload *p);

#endif
