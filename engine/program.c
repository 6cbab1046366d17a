#include "base/memory.h"
#include "engine/lowering/passes.h"
#include "engine/task.h"

#include <stdlib.h>

enum {
    MAX_SLOTS_PER_MESSAGE = 2,
    MIN_PIECE_BYTES = 4 << 10,
    PIECES_WANTED = 8,
    MIN_DIRECT_BYTES = 1 << 20
};

/* Pieces hold whole elements. A long message has several, so that both ends copy at once. */
static void cut_into_pieces(action *a, size_t element_size)
{
    const size_t grain = element_size <= MAX_PIECE_BYTES ? element_size : 1;
    const size_t per_slot = SLOT_BYTES / grain * grain;
    if (a->bytes <= MAX_SLOTS_PER_MESSAGE * per_slot)
        a->slots = (uint8_t)(a->bytes ? divide_up(a->bytes, per_slot) : 1);
    const size_t wanted = round_up(a->bytes / PIECES_WANTED + 1, MIN_PIECE_BYTES);
    const size_t pooled = MAX(MIN(wanted, MAX_PIECE_BYTES) / grain, 1) * grain;
    a->piece_bytes = (uint32_t)(a->slots ? per_slot : pooled);
}

static uint32_t envelope_length_of(uint64_t bytes)
{
    return (uint32_t)bytes | (bytes >= INEXACT_LENGTH ? INEXACT_LENGTH : 0);
}

/* The whole message must stay in the pool until its last reader has been told of it. */
static bool can_share_pieces(const action *a, const action *next)
{
    return a->kind == SEND && next->kind == SEND && !a->slots && a->bytes == next->bytes &&
           addresses_equal(a->left, next->left) && a->bytes <= POOL_BYTES / 2 &&
           divide_up(a->bytes, a->piece_bytes) <= MAX_SHARED_PIECES;
}

static void link_channels(program *p)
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

static void optimise(program *p, const schedule *s, int pe, lowering_options options)
{
    const request *const r = &s->request;
    if (r->element_size <= MAX_PIECE_BYTES)
        fuse_combines(p);
    const uint64_t block_bytes = (uint64_t)r->count * r->element_size;
    p->shadow_offset = round_up(s->scratch[pe] * r->element_size, LINE_BYTES);
    p->scratch_bytes =
        p->shadow_offset + round_up(apply_layout(p, r, pe, options.in_place), LINE_BYTES);
    p->task_bytes = p->scratch_bytes + (p->channel_count + 1) * sizeof(recv_queue);
    find_earliest(p);
    link_channels(p);
    for (uint32_t i = 0; options.peer_names && i < p->channel_count; i++)
        p->channels[i].peer = options.peer_names[p->channels[i].peer];
    for (action *a = p->actions; a < p->actions + p->length; a++) {
        cut_into_pieces(a, r->element_size);
        a->envelope_length = envelope_length_of(block_bytes);
        a->is_direct = !collective_reduces(r->collective) && a->bytes >= MIN_DIRECT_BYTES;
        a->is_repeated = a + 1 < p->actions + p->length && can_share_pieces(a, a + 1);
        if (a->kind == SEND || action_receives(a))
            a->peer = p->channels[a->channel].peer;
    }
}

fo_status program_lower(const schedule *s, int pe, lowering_options options, program **lowered,
                        fo_error *error)
{
    const fo_status status = list_actions(s, pe, options.op, lowered, error);
    if (status == FO_OK) {
        optimise(*lowered, s, pe, options);
    } else {
        program_release(*lowered);
        *lowered = NULL;
    }
    return status;
}

void program_release(program *p)
{
    if (!p || --p->references)
        return;
    free(p->actions);
    free(p->channels);
    free(p);
}
