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

enum { ANY_ROOT = -1, MAX_ROTATED_RADIX = 16 };

typedef struct rotated_tree {
    const locality *locality;
    int radix;
    int root; /* a PE, or ANY_ROOT if the root is to rotate too */
    size_t rotation;
} rotated_tree;

/* An edge as one of its ends sees it. */
typedef struct rotated_edge {
    int peer;
    int slot; /* a small number that differs between the edges to one parent */
} rotated_edge;

/* One PE's part in a tree. Only `child_count` of the children are set. */
typedef struct rotated_node {
    int depth;
    rotated_edge parent; /* if `depth` is not 0 */
    int child_count;
    rotated_edge children[512]; /* the nearest first */
} rotated_node;

void rotated_node_of(const rotated_tree *t, int pe, rotated_node *node);

/* No PE is deeper than this, whichever the rotation and, unless it is ANY_ROOT, the root. */
int rotated_height(const rotated_tree *t);

#endif
