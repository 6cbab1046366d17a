#include "engine/lowering/messages.h"
#include "ops/op.h"

#include <stdlib.h>

static void shape_messages(program *p, size_t count, size_t element_size, bool reduces)
{
    for (action *a = p->actions; a < p->actions + p->length; a++) {
        cut_into_pieces(a, element_size);
        a->envelope_length = envelope_length_of((uint64_t)count * element_size);
        a->is_direct = !reduces && a->bytes >= MIN_DIRECT_BYTES;
        a->is_repeated = a + 1 < p->actions + p->length && can_share_pieces(a, a + 1);
    }
}

static void optimise(program *p, const schedule *s, int pe, lowering_options options)
{
    const request *const r = &s->request;
    if (r->element_size <= MAX_PIECE_BYTES)
        fuse_combines(p);
    p->shadow_offset = round_up(s->scratch[pe] * r->element_size, LINE_BYTES);
    p->scratch_bytes =
        p->shadow_offset + round_up(apply_layout(p, r, pe, options.in_place), LINE_BYTES);
    find_earliest(p);
    finish_program(p);
    for (uint32_t i = 0; options.peer_names && i < p->channel_count; i++)
        p->channels[i].peer = options.peer_names[p->channels[i].peer];
    for (action *a = p->actions; a < p->actions + p->length; a++)
        if (a->kind == SEND || action_receives(a))
            a->peer = p->channels[a->channel].peer;
    shape_messages(p, r->count, r->element_size, collective_reduces(r->collective));
    /* Uneven blocks have no one length, so each message has its own. */
    for (action *a = p->actions; r->block_starts && a < p->actions + p->length; a++)
        a->envelope_length = envelope_length_of(a->bytes);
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

/* With one reference, and in one allocation. */
static program *copy_of(const program *p)
{
    program *const copy = malloc(sizeof *copy + p->length * sizeof *p->actions +
                                 p->channel_count * sizeof *p->channels);
    if (!copy)
        return NULL;
    *copy = (program){1,
                      p->length,
                      (action *)(copy + 1),
                      (channel *)((action *)(copy + 1) + p->length),
                      p->channel_count,
                      p->op,
                      p->shadow_offset,
                      p->scratch_bytes,
                      p->task_bytes,
                      .is_one_allocation = true};
    for (uint32_t i = 0; i < p->length; i++)
        copy->actions[i] = p->actions[i];
    for (uint32_t i = 0; i < p->channel_count; i++)
        copy->channels[i] = p->channels[i];
    return copy;
}

static size_t scaled(size_t bytes, size_t count)
{
    return bytes / UNSCALED_COUNT * count;
}

program *program_scale(const program *p, size_t count)
{
    program *const copy = copy_of(p);
    if (!copy)
        return NULL;
    for (action *a = copy->actions; a < copy->actions + copy->length; a++) {
        a->bytes = scaled(a->bytes, count);
        a->to.offset = scaled(a->to.offset, count);
        a->left.offset = scaled(a->left.offset, count);
        a->right.offset = scaled(a->right.offset, count);
        a->unexpected.offset = scaled(a->unexpected.offset, count);
        a->slots = 0;
    }
    copy->shadow_offset = round_up(scaled(p->shadow_offset, count), LINE_BYTES);
    copy->scratch_bytes = copy->shadow_offset +
                          round_up(scaled(p->scratch_bytes - p->shadow_offset, count), LINE_BYTES);
    copy->task_bytes = p->task_bytes - p->scratch_bytes + copy->scratch_bytes;
    shape_messages(copy, count, p->op ? p->op->element_size : 1, p->op);
    return copy;
}

_Static_assert(UNSCALED_COUNT % LINE_BYTES == 0, "the unscaled scratch is not rounded up");

program *program_with_packers(const program *p, const packer *src, const packer *dst)
{
    const packer *const packers[AREAS] = {[AREA_SRC] = src, [AREA_DST] = dst};
    program *const copy = copy_of(p);
    for (uint32_t i = 0; copy && i < p->length; i++) {
        action *const a = &copy->actions[i];
        a->source = a->bytes && a->kind != RECEIVE ? packers[a->left.area] : NULL;
        a->target = a->bytes && a->kind != SEND ? packers[a->to.area] : NULL;
    }
    return copy;
}

void program_release(program *p)
{
    if (!p || --p->references)
        return;
    if (!p->is_one_allocation) {
        free(p->actions);
        free(p->channels);
    }
    free(p);
}
