/* A PE set as the tree of its topology's groups. */
#ifndef CORE_LOCALITY_H
#define CORE_LOCALITY_H

#include "core/set.h"
#include "fanout/algorithm.h"

/* The whole set, one of its groups, or one PE. */
typedef struct pe_group {
    int parent;                /* -1 for the whole set */
    int first_child, children; /* siblings are consecutive; a PE has no children */
    int first, size;           /* its PEs are order[first] to below order[first + size] */
} pe_group;

/* A level that groups the set in no new way is left out, so every PE is `depth` edges below the
 * whole set, and `depth` is 1 if no level groups it. Siblings are in order of first appearance, so
 * a set whose groups are runs of positions keeps its order. */
typedef struct locality {
    int depth;
    pe_group *groups; /* the whole set first, then one depth after another */
    int group_count;
    int *widest;   /* by depth, below `depth`: the most children that a group has */
    int *order;    /* the positions, sorted by their groups from the outermost level inwards */
    int *group_of; /* by position: the entry of `groups` that is this PE alone */
} locality;

/* Takes time in proportion to the PEs times the levels. Free `l` whether or not this succeeds. */
fo_status locality_find(const pe_set *set, locality *l, fo_error *error);

/* The first sibling follows the last. `group` is an index other than 0. */
static inline const pe_group *locality_next_sibling(const locality *l, int group)
{
    const pe_group *const parent = &l->groups[l->groups[group].parent];
    return &l->groups[parent->first_child + (group - parent->first_child + 1) % parent->children];
}

/* Accepts a zeroed locality. */
void locality_free(locality *l);

/* Fills `order` with the set's positions in locality order. That is locality.order if the topology
 * has levels, and otherwise the order of the PEs' coordinates, of which the cheapest varies
 * fastest. A topology with neither is FO_UNSUPPORTED. */
fo_status locality_order(const pe_set *set, int *order, fo_error *error);

/* For a built-in algorithm's `steps`, `tree` or `stages`. It is computed once for the whole
 * schedule. Returns NULL when out of memory, with the failure recorded. */
const locality *locality_of(const fo_call *c);

#endif
