/* Numbers the channels that a schedule uses: one for each ordered pair of PEs that communicate. */
#ifndef CORE_CHANNELS_H
#define CORE_CHANNELS_H

#include "core/schedule.h"

typedef struct channel_index {
    uint32_t *of_step; /* set for each put, signal and wait */
    uint32_t count;
} channel_index;

/* Free index->of_step whether or not this succeeds. */
fo_status channels_number(const schedule *s, channel_index *index, fo_error *error);

/* Lists the puts that have landed by each wait. The new array has, for a wait, the index of its
 * first put plus 1, and for a put that of the next; 0 ends a list. The schedule need not be valid.
 * Free the array whether or not this succeeds. */
fo_status channels_match_puts(const schedule *s, uint32_t **next_put, fo_error *error);

#endif
