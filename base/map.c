#include "base/map.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>

typedef struct map_slot {
    uint64_t key;
    uint32_t number_plus_one; /* 0 marks a free slot */
} map_slot;

static map_slot *slot_for(const numbering *n, uint64_t key)
{
    size_t i = (size_t)hash_mix(key) & (n->capacity - 1);
    while (n->slots[i].number_plus_one && n->slots[i].key != key)
        i = (i + 1) & (n->capacity - 1);
    return &n->slots[i];
}

static bool grow(numbering *n)
{
    numbering grown = {.capacity = MAX(2 * n->capacity, 64), .count = n->count};
    grown.slots = allocate(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < n->capacity; i++)
        if (n->slots[i].number_plus_one)
            *slot_for(&grown, n->slots[i].key) = n->slots[i];
    free(n->slots);
    *n = grown;
    return true;
}

bool numbering_get(numbering *n, uint64_t key, uint32_t *number)
{
    if (n->count >= n->capacity / 4 * 3 && !grow(n))
        return false;
    map_slot *const slot = slot_for(n, key);
    if (!slot->number_plus_one)
        *slot = (map_slot){key, ++n->count};
    *number = slot->number_plus_one - 1;
    return true;
}

bool numbering_find(const numbering *n, uint64_t key, uint32_t *number)
{
    const uint32_t found = n->count ? slot_for(n, key)->number_plus_one : 0;
    *number = found - 1;
    return found != 0;
}

void numbering_free(numbering *n)
{
    free(n->slots);
    *n = (numbering){0};
}
