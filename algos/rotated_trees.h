/* A family of spanning trees that follow the topology's groups. Each tree enters each group once.
 * Within a group, a k-nomial tree joins one PE of each subgroup, and successive trees rotate the
 * subgroups through its ranks. Averaged over the trees, a subgroup then sends no more than it
 * receives, however unequal the subgroups are.
 *
 * The subgroup that holds the root has no rank. It sends once, to the subgroup of rank 0, which
 * also passes the data on to the next level. */
#ifndef ALGOS_ROTATED_TREES_H
#define ALGOS_ROTATED_TREES_H

#include "core/locality.h"

enum { ANY_ROOT = -1 };

typedef struct rotated_tree {
    const locality *locality;
    int radix;
    int root; /* a PE, or ANY_ROOT if the root is to rotate too */
    size_t rotation;
} rotated_tree;

/* The edge to a parent. */
typedef struct rotated_edge {
    int peer;
    int slot; /* the child's index among that PE's children */
} rotated_edge;

/* One PE's part in a tree. */
typedef struct rotated_node {
    int depth;
    rotated_edge parent; /* if `depth` is not 0 */
    int child_count;
    size_t *children; /* the nearest first; the caller provides room for all PEs */
} rotated_node;

void rotated_node_of(const rotated_tree *t, int pe, rotated_node *node);

/* No PE is deeper than this, whichever the rotation and, unless it is ANY_ROOT, the root. */
int rotated_height(const rotated_tree *t);

#endif
