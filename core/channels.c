/* Finds each PE's ends of channels in one pass over the steps. It then sorts the ends by sender
 * with a counting sort, which stays in the cache on a million PEs where a hash table would not. */
#include "core/channels.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct channel_end {
    uint32_t sender, receiver;
} channel_end;

typedef struct end_list {
    channel_end *items;
    size_t count, capacity;
} end_list;

/* Sets `of_step` to indices in `ends`. Returns false without memory. */
static bool find_ends(const schedule *s, end_list *ends, uint32_t *of_step)
{
    /* By peer and direction: the index of an end, plus 1. Those of earlier PEs are stale. */
    uint32_t *const end_with = allocate(2 * (size_t)schedule_pes(s), sizeof *end_with);
    bool has_memory = end_with;
    for (uint32_t pe = 0; has_memory && pe < (uint32_t)schedule_pes(s); pe++) {
        const size_t of_earlier_pes = ends->count;
        for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
            const step *const st = &s->steps[i];
            if (!step_has_peer(st))
                continue;
            const uint32_t peer = (uint32_t)st->peer;
            uint32_t *const known = &end_with[2 * (size_t)peer + step_sends(st)];
            if (*known <= of_earlier_pes) {
                has_memory = RESERVE(ends->items, ends->capacity, ends->count + 1);
                if (!has_memory)
                    break;
                ends->items[ends->count++] =
                    step_sends(st) ? (channel_end){pe, peer} : (channel_end){peer, pe};
                *known = (uint32_t)ends->count;
            }
            of_step[i] = *known - 1;
        }
    }
    free(end_with);
    return has_memory;
}

/* The indices of the ends, sorted by sender, as a new array. NULL without memory. */
static uint32_t *sort_by_sender(const end_list *ends, size_t pes)
{
    uint32_t *const next = allocate(pes + 1, sizeof *next);
    uint32_t *const sorted = next ? allocate(ends->count, sizeof *sorted) : NULL;
    if (sorted) {
        for (size_t i = 0; i < ends->count; i++)
            next[ends->items[i].sender + 1]++;
        for (size_t pe = 0; pe < pes; pe++)
            next[pe + 1] += next[pe];
        for (uint32_t i = 0; i < ends->count; i++)
            sorted[next[ends->items[i].sender]++] = i;
    }
    free(next);
    return sorted;
}

/* Sets `of_end` to the number of each end's channel. Returns false without memory. */
static bool number_ends(const end_list *ends, size_t pes, uint32_t *of_end, uint32_t *count)
{
    uint32_t *const sorted = sort_by_sender(ends, pes);
    /* By receiver: the number of a channel, plus 1. Those of earlier senders are stale. */
    uint32_t *const channel_to = allocate(pes, sizeof *channel_to);
    const bool has_memory = sorted && channel_to;
    for (uint32_t i = 0, sender = 0, of_earlier_senders = 0; has_memory && i < ends->count; i++) {
        const channel_end end = ends->items[sorted[i]];
        if (end.sender != sender) {
            sender = end.sender;
            of_earlier_senders = *count;
        }
        if (channel_to[end.receiver] <= of_earlier_senders)
            channel_to[end.receiver] = ++*count;
        of_end[sorted[i]] = channel_to[end.receiver] - 1;
    }
    free(sorted);
    free(channel_to);
    return has_memory;
}

fo_status channels_number(const schedule *s, channel_index *index, fo_error *error)
{
    const uint32_t length = schedule_length(s);
    *index = (channel_index){allocate(length, sizeof *index->of_step), 0};
    end_list ends = {0};
    uint32_t *const of_end = index->of_step && find_ends(s, &ends, index->of_step)
                                 ? allocate(ends.count, sizeof *of_end)
                                 : NULL;
    const bool has_memory =
        of_end && number_ends(&ends, (size_t)schedule_pes(s), of_end, &index->count);
    for (uint32_t i = 0; has_memory && ends.count && i < length; i++)
        index->of_step[i] = of_end[index->of_step[i]];
    free(of_end);
    free(ends.items);
    return has_memory ? FO_OK : FAIL_MEMORY(error);
}

/* `unmatched` has, by channel, the first put or signal that no wait has matched, plus 1. */
static void chain_puts(const schedule *s, const uint32_t *channel_of, uint32_t *unmatched,
                       uint32_t *next)
{
    for (uint32_t i = schedule_length(s); i-- > 0;)
        if (step_sends(&s->steps[i])) {
            next[i] = unmatched[channel_of[i]];
            unmatched[channel_of[i]] = i + 1;
        }
    for (uint32_t i = 0; i < schedule_length(s); i++) {
        if (s->steps[i].kind != STEP_WAIT)
            continue;
        uint32_t *link = &next[i];
        for (*link = unmatched[channel_of[i]]; *link && s->steps[*link - 1].kind == STEP_PUT;)
            link = &next[*link - 1];
        unmatched[channel_of[i]] = *link ? next[*link - 1] : 0;
        *link = 0;
    }
}

fo_status channels_match_puts(const schedule *s, uint32_t **next_put, fo_error *error)
{
    channel_index index;
    fo_status status = channels_number(s, &index, error);
    uint32_t *const unmatched = allocate(index.count, sizeof *unmatched);
    *next_put = allocate(schedule_length(s), sizeof **next_put);
    if (status == FO_OK && unmatched && *next_put)
        chain_puts(s, index.of_step, unmatched, *next_put);
    else
        status = FAIL_MEMORY(error);
    free(unmatched);
    free(index.of_step);
    return status;
}
