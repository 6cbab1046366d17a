/* Copying into the pool. Ordinary stores are best if the reader shares a cache with the writer. If
 * it does not, each line must first be taken back from the reader, and stores that bypass the cache
 * are two or three times as fast. A virtual machine hides which case holds, and changes it from one
 * second to the next, so the sender times both now and then. The reader need not know. */
#ifndef ENGINE_SHM_STAGING_H
#define ENGINE_SHM_STAGING_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For one reader. It starts zeroed. */
typedef struct staging {
    uint32_t pieces;
    float ns_per_byte[2]; /* through the cache, and past it */
} staging;

/* `room` is aligned to a cache line. */
void stage_piece(staging *s, unsigned char *room, const unsigned char *from, size_t bytes);

void unstage_long_piece(unsigned char *to, const unsigned char *from, size_t bytes);

/* glibc's memcpy uses no string instruction up to this length. */
enum { SHORT_COPY_BYTES = 2048 };

/* A memcpy for bytes that another core may have written. */
static inline void unstage_piece(void *to, const void *from, size_t bytes)
{
    if (bytes <= SHORT_COPY_BYTES)
        memcpy(to, from, bytes);
    else
        unstage_long_piece(to, from, bytes);
}

#endif
