/* Data at regular distances, nested to any depth, and copying a part of it to or from dense bytes.
 */
#ifndef COMPAT_MPI_STRIDED_H
#define COMPAT_MPI_STRIDED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `count` items of `size` bytes of data, `stride` apart. */
typedef struct strided {
    ptrdiff_t offset, stride;
    size_t count, size;
    const struct strided_list *item; /* NULL if an item is dense */
} strided;

typedef struct strided_part {
    strided data;
    size_t first; /* the bytes of data before it in its list */
} strided_part;

/* None of its parts is empty. */
typedef struct strided_list {
    struct strided_list *next; /* of the same owner */
    size_t count;
    strided_part parts[];
} strided_list;

static inline bool strided_is_dense(const strided *s)
{
    return s->count == 1 && !s->item;
}

/* They move `bytes` from byte `first` of the packed form. The data's offsets count from `origin`,
 * which is an integer because it may be MPI_BOTTOM. */
void strided_pack(const strided *s, uintptr_t origin, size_t first, void *to, size_t bytes);
void strided_unpack(const strided *s, uintptr_t origin, size_t first, const void *from,
                    size_t bytes);

#endif
