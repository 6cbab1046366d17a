/* Trees in tiers. The PEs are split by a key, a tree joins one leader of each part, and each
 * part is split again under its leader. After the last key, each PE is a part by itself. */
#ifndef ALGOS_TREES_TIERS_H
#define ALGOS_TREES_TIERS_H

#include "algos/trees/line.h"
#include "algos/trees/sorting.h"
#include "core/dimensions.h"

typedef struct tiers {
    int count;
    int (*key)(const fo_call *c, int pe, int tier);
    void (*join)(fo_tree *t, const fo_call *c, line leaders);
} tiers;

static inline int coordinate_distance(const fo_call *c, int a, int b)
{
    int distance = 0;
    for (int d = 0; d < c->network->dimensions; d++)
        distance += abs(fo_coordinate(c, a, d) - fo_coordinate(c, b, d));
    return distance;
}

/* How many PEs, from the first, have the same key. */
static inline int part_size(const keyed_pe *pes, int count)
{
    int size = 1;
    while (size < count && pes[size].key == pes[0].key)
        size++;
    return size;
}

/* Moves the part's leader to its front: `above` itself, or else the PE with the nearest
 * coordinates. */
static inline void choose_leader(const fo_call *c, keyed_pe *part, int size, int above)
{
    for (int i = 1; i < size; i++)
        if (part[i].pe == above ||
            coordinate_distance(c, part[i].pe, above) < coordinate_distance(c, part[0].pe, above)) {
            const keyed_pe former = part[0];
            part[0] = part[i];
            part[i] = former;
        }
}

/* pes[0] is the leader of `pes`. `leaders` is working memory. */
static inline void join_tier(fo_tree *t, const fo_call *c, const tiers *plan, int tier,
                             keyed_pe *pes, int count, int *leaders)
{
    if (count == 1)
        return;
    const int above = pes[0].pe;
    for (int i = 0; i < count; i++)
        pes[i].key = tier < plan->count ? plan->key(c, pes[i].pe, tier) : pes[i].pe;
    sort_by_key(pes, count);
    line l = {.pes = leaders};
    for (int first = 0, size; first < count; first += size) {
        size = part_size(pes + first, count - first);
        choose_leader(c, pes + first, size, above);
        if (pes[first].pe == above)
            l.root = l.count;
        leaders[l.count++] = pes[first].pe;
    }
    plan->join(t, c, l);
    for (int first = 0, size; first < count; first += size) {
        size = part_size(pes + first, count - first);
        join_tier(t, c, plan, tier + 1, pes + first, size, leaders);
    }
}

static inline void join_tiers(fo_tree *t, const fo_call *c, tiers plan)
{
    keyed_pe *const pes = fo_workspace(t, (size_t)c->pes, sizeof *pes);
    int *const leaders = fo_workspace(t, (size_t)c->pes, sizeof *leaders);
    if (!pes || !leaders)
        return;
    for (int rank = 0; rank < c->pes; rank++)
        pes[rank].pe = fo_from_root(c, rank);
    join_tier(t, c, &plan, 0, pes, c->pes, leaders);
}

/* A key: the coordinates, from the costliest dimension on, which so has the fewest edges. */
static inline int coordinate_by_cost(const fo_call *c, int pe, int tier)
{
    return fo_coordinate(c, pe, dimensions_of(c)->costliest_first[tier]);
}

/* A key: the topology's levels, from the largest groups down. */
static inline int group_from_top(const fo_call *c, int pe, int tier)
{
    return fo_group(c, pe, c->network->levels - 1 - tier);
}

#endif
