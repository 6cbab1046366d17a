#include "engine/program_builder.h"

#include "engine/lowering/messages.h"

#define IN_LINE static inline __attribute__((always_inline))

bool program_begin(program_builder *b, uint32_t channels)
{
    if (!b->program && (b->program = allocate(1, sizeof *b->program)))
        program_retain(b->program);
    program *const p = b->program;
    if (!p || !RESERVE(p->channels, b->channel_capacity, channels))
        return false;
    p->length = 0;
    p->scratch_bytes = 0;
    p->channel_count = channels;
    for (uint32_t i = 0; i < channels; i++)
        p->channels[i] = (channel){0, NO_ACTION, 0};
    return true;
}

IN_LINE action *add_action(program_builder *b, action_kind kind, data_place to, data_place from,
                           size_t bytes)
{
    /* The compiler clears a literal of this size with a slow string instruction. */
    static action empty;
    program *const p = b->program;
    if (!RESERVE(p->actions, b->action_capacity, (size_t)p->length + 1))
        return NULL;
    action *const a = &p->actions[p->length++];
    *a = empty;
    a->kind = kind;
    a->bytes = bytes;
    a->to = a->unexpected = (address){AREA_DST, to.offset};
    a->left = (address){AREA_DST, from.offset};
    a->target = to.packer;
    a->source = from.packer;
    return a;
}

IN_LINE bool add_messages(program_builder *b, action_kind kind, uint32_t index, int other,
                          data_place local, size_t bytes, bool replaces_sent)
{
    program *const p = b->program;
    p->channels[index].peer = other;
    for (size_t done = 0; done < bytes; done += MAX_MESSAGE_BYTES) {
        const data_place part = {local.offset + done, .packer = local.packer}, none = {0};
        action *const a =
            add_action(b, kind, kind == SEND ? none : part, kind == SEND ? part : none,
                       MIN(bytes - done, MAX_MESSAGE_BYTES));
        if (!a)
            return false;
        a->peer = other;
        a->channel = index;
        a->envelope_length = envelope_length_of(bytes);
        a->may_shrink = local.may_be_too_long && !replaces_sent && a->bytes == bytes;
        cut_plain_message(a);
        if (kind == SEND && a > p->actions)
            a[-1].is_repeated = can_share_pieces(a - 1, a);
        if (replaces_sent) {
            a->earliest = p->length - 1;
            a->follows_send = a->bytes == bytes;
            a->unexpected = (address){SHADOW, p->scratch_bytes};
            p->scratch_bytes += round_up(a->bytes, LINE_BYTES);
        }
    }
    return true;
}

bool program_add_send(program_builder *b, uint32_t index, int other, data_place from, size_t bytes)
{
    return add_messages(b, SEND, index, other, from, bytes, false);
}

bool program_add_receive(program_builder *b, uint32_t index, int other, data_place to, size_t bytes,
                         bool replaces_sent)
{
    return add_messages(b, RECEIVE, index, other, to, bytes, replaces_sent);
}

bool program_add_copy(program_builder *b, data_place to, data_place from, size_t bytes)
{
    return add_action(b, COPY, to, from, bytes);
}

void program_end(program_builder *b)
{
    finish_program(b->program);
}
