#include "engine/lowering/messages.h"

#include <stdlib.h>

static void optimise(program *p, const schedule *s, int pe, lowering_options options)
{
    const request *const r = &s->request;
    if (r->element_size <= MAX_PIECE_BYTES)
        fuse_combines(p);
    const uint64_t block_bytes = (uint64_t)r->count * r->element_size;
    p->shadow_offset = round_up(s->scratch[pe] * r->element_size, LINE_BYTES);
    p->scratch_bytes =
        p->shadow_offset + round_up(apply_layout(p, r, pe, options.in_place), LINE_BYTES);
    find_earliest(p);
    finish_program(p);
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

program *program_with_packers(const program *p, const packer *src, const packer *dst)
{
    const packer *const packers[AREAS] = {[AREA_SRC] = src, [AREA_DST] = dst};
    program *const copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = (program){1,
                      p->length,
                      malloc((p->length + 1) * sizeof *p->actions),
                      malloc((p->channel_count + 1) * sizeof *p->channels),
                      p->channel_count,
                      .shadow_offset = p->shadow_offset,
                      p->scratch_bytes,
                      p->task_bytes};
    if (!copy->actions || !copy->channels) {
        program_release(copy);
        return NULL;
    }
    for (uint32_t i = 0; i < p->channel_count; i++)
        copy->channels[i] = p->channels[i];
    for (uint32_t i = 0; i < p->length; i++) {
        action *const a = &copy->actions[i];
        *a = p->actions[i];
        a->source = a->bytes && a->kind != RECEIVE ? packers[a->left.area] : NULL;
        a->target = a->bytes && a->kind != SEND ? packers[a->to.area] : NULL;
    }
    return copy;
}

void program_release(program *p)
{
    if (!p || --p->references)
        return;
    free(p->actions);
    free(p->channels);
    free(p);
}
