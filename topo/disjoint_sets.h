/* Union-find over an array in which each item starts as its own parent. */
#ifndef TOPO_DISJOINT_SETS_H
#define TOPO_DISJOINT_SETS_H

#include "base/memory.h"

/* NULL without memory. */
static inline int *disjoint_sets_new(int count)
{
    int *const parents = allocate((size_t)count, sizeof *parents);
    for (int item = 0; parents && item < count; item++)
        parents[item] = item;
    return parents;
}

/* The lowest item of the set. */
static inline int disjoint_sets_find(int *parents, int item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

/* Returns the higher of the sets' lowest items, or -1 if they were one set already. */
static inline int disjoint_sets_join(int *parents, int a, int b)
{
    a = disjoint_sets_find(parents, a);
    b = disjoint_sets_find(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
    return a == b ? -1 : MAX(a, b);
}

#endif
