#include "base/memory.h"
#include "engine/messages.h"

void copy_packed(const coll_task *t, const action *a)
{
    _Alignas(LINE_BYTES) unsigned char piece[8 << 10];
    if (!a->target)
        a->source->pack(a->source, a->left.offset, at(t, a->to, 0), a->bytes);
    else if (!a->source)
        a->target->unpack(a->target, a->to.offset, at(t, a->left, 0), a->bytes);
    else
        for (size_t done = 0; done < a->bytes; done += sizeof piece) {
            const size_t bytes = MIN(sizeof piece, a->bytes - done);
            a->source->pack(a->source, a->left.offset + done, piece, bytes);
            a->target->unpack(a->target, a->to.offset + done, piece, bytes);
        }
}
