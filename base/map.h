/* A hash table that numbers 64-bit keys 0, 1, 2... in the order in which they are first seen. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed table is empty. */
typedef struct numbering {
    struct map_slot *slots;
    size_t capacity;
    uint32_t count;
} numbering;

/* Sets `number` for `key`; a new key gets the old `count`. Returns false without memory. */
bool numbering_get(numbering *n, uint64_t key, uint32_t *number);

/* Like numbering_get, but returns false for a new key, and does not add it. */
bool numbering_find(const numbering *n, uint64_t key, uint32_t *number);

void numbering_free(numbering *n);

static inline uint64_t pair_key(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

#endif
