/* How a program's messages travel. Both ends of a message derive the same from its length. */
#ifndef ENGINE_LOWERING_MESSAGES_H
#define ENGINE_LOWERING_MESSAGES_H

#include "base/memory.h"
#include "engine/lowering/passes.h"
#include "engine/task.h"

enum {
    MAX_SLOTS_PER_MESSAGE = 2,
    MIN_PIECE_BYTES = 4 << 10,
    PIECES_WANTED = 8,
    MIN_DIRECT_BYTES = 1 << 20
};

/* Pieces hold whole elements. A long message has several, so that both ends copy at once. */
static inline void cut_into_pieces(action *a, size_t element_size)
{
    const size_t grain = element_size <= MAX_PIECE_BYTES ? element_size : 1;
    const size_t per_slot = SLOT_BYTES / grain * grain;
    if (a->bytes <= MAX_SLOTS_PER_MESSAGE * per_slot)
        a->slots = (uint8_t)(a->bytes ? divide_up(a->bytes, per_slot) : 1);
    const size_t wanted = round_up(a->bytes / PIECES_WANTED + 1, MIN_PIECE_BYTES);
    const size_t pooled = MAX(MIN(wanted, MAX_PIECE_BYTES) / grain, 1) * grain;
    a->piece_bytes = (uint32_t)(a->slots ? per_slot : pooled);
}

/* For bytes that are not combined. */
static inline void cut_plain_message(action *a)
{
    a->is_direct = a->bytes >= MIN_DIRECT_BYTES;
    a->slots = 0;
    cut_into_pieces(a, 1);
}

static inline uint32_t envelope_length_of(uint64_t bytes)
{
    return (uint32_t)bytes | (bytes >= INEXACT_LENGTH ? INEXACT_LENGTH : 0);
}

/* The whole message must stay in the pool until its last reader has been told of it. */
static inline bool can_share_pieces(const action *a, const action *next)
{
    return a->kind == SEND && next->kind == SEND && !a->slots && a->bytes == next->bytes &&
           addresses_equal(a->left, next->left) && a->source == next->source &&
           a->bytes <= POOL_BYTES / 2 && divide_up(a->bytes, a->piece_bytes) <= MAX_SHARED_PIECES;
}

static inline void link_channels(program *p)
{
    for (uint32_t i = p->length; i-- > 0;) {
        action *const a = &p->actions[i];
        if (action_receives(a)) {
            a->next_receive = p->channels[a->channel].first_receive;
            p->channels[a->channel].first_receive = i;
        } else if (a->kind == SEND && !p->channels[a->channel].sends_end) {
            p->channels[a->channel].sends_end = i + 1;
        }
    }
}

/* Once the actions and the scratch are settled. */
static inline void finish_program(program *p)
{
    link_channels(p);
    p->task_bytes = p->scratch_bytes + (p->channel_count + 1) * sizeof(recv_queue);
}

#endif
