#include "compat/mpi/strided.h"

#include "base/memory.h"

#include <string.h>

#define IN_LINE static inline __attribute__((always_inline))

IN_LINE void move(uintptr_t data, char *packed, size_t bytes, bool packs)
{
    char *const at = (char *)data; // NOLINT(performance-no-int-to-ptr): see `origin`
    memcpy(packs ? packed : at, packs ? at : packed, bytes);
}

/* An item of up to twice `word` bytes is two moves of a size that the compiler knows. */
IN_LINE void move_items_by(size_t word, size_t size, uintptr_t data, ptrdiff_t stride, char *packed,
                           size_t count, bool packs)
{
    for (; count; count--, data += (uintptr_t)stride, packed += size) {
        move(data, packed, word, packs);
        if (size != word)
            move(data + size - word, packed + size - word, word, packs);
    }
}

IN_LINE void move_items(size_t size, uintptr_t data, ptrdiff_t stride, char *packed, size_t count,
                        bool packs)
{
    if (size == 8)
        move_items_by(8, 8, data, stride, packed, count, packs);
    else if (size == 4)
        move_items_by(4, 4, data, stride, packed, count, packs);
    else if (size > 64 || size < 4)
        move_items_by(size, size, data, stride, packed, count, packs);
    else if (size >= 32)
        move_items_by(32, size, data, stride, packed, count, packs);
    else if (size >= 16)
        move_items_by(16, size, data, stride, packed, count, packs);
    else if (size > 8)
        move_items_by(8, size, data, stride, packed, count, packs);
    else
        move_items_by(4, size, data, stride, packed, count, packs);
}

static const strided_part *part_with(const strided_list *list, size_t byte)
{
    size_t low = 0;
    for (size_t end = byte ? list->count : 0; end > low + 1;) {
        const size_t middle = low + (end - low) / 2;
        *(list->parts[middle].first <= byte ? &low : &end) = middle;
    }
    return &list->parts[low];
}

IN_LINE void move_within_item(const strided *s, uintptr_t data, size_t first, char *packed,
                              size_t bytes, bool packs)
{
    if (!s->item) {
        move(data + first, packed, bytes, packs);
        return;
    }
    const strided_part *p = part_with(s->item, first);
    for (first -= p->first; bytes; p++, first = 0) {
        const strided *const inner = &p->data;
        const size_t whole = inner->count * inner->size, taken = MIN(bytes, whole - first);
        if (taken == whole && !inner->item)
            move_items(inner->size, data + (uintptr_t)inner->offset, inner->stride, packed,
                       inner->count, packs);
        else if (packs)
            strided_pack(inner, data, first, packed, taken);
        else
            strided_unpack(inner, data, first, packed, taken);
        packed += taken;
        bytes -= taken;
    }
}

IN_LINE void move_range(const strided *s, uintptr_t origin, size_t first, char *packed,
                        size_t bytes, bool packs)
{
    const size_t size = s->size, skipped = first ? first / size : 0;
    uintptr_t data = origin + (uintptr_t)s->offset + skipped * (uintptr_t)s->stride;
    for (first -= skipped * size; bytes; first = 0) {
        const bool are_whole = !first && !s->item && bytes >= size;
        const size_t items = are_whole ? bytes / size : 1,
                     taken = are_whole ? items * size : MIN(bytes, size - first);
        if (are_whole)
            move_items(size, data, s->stride, packed, items, packs);
        else
            move_within_item(s, data, first, packed, taken, packs);
        data += items * (uintptr_t)s->stride;
        packed += taken;
        bytes -= taken;
    }
}

void strided_pack(const strided *s, uintptr_t origin, size_t first, void *to, size_t bytes)
{
    move_range(s, origin, first, to, bytes, true);
}

void strided_unpack(const strided *s, uintptr_t origin, size_t first, const void *from,
                    size_t bytes)
{
    move_range(s, origin, first, (char *)from, bytes, false);
}
