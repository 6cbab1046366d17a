/* One leader of each of the largest groups joins a k-ary tree, then one of each group within
 * those, and so on down to the PEs. So the data enters each group once. A topology without
 * levels is one group.
 *
 * Source: bcast-SMP-linear.cpp (k = 1) and bcast-SMP-binary.cpp of SimGrid, which have two
 * levels. */
#include "algos/trees/tiers.h"
#include "core/context.h"

static void join(fo_tree *t, const fo_call *c, line leaders)
{
    kary_edges(t, leaders, fo_value(c, "k"));
}

static void hierarchical_kary(fo_tree *t, const fo_call *c)
{
    join_tiers(t, c, (tiers){levels_of(c), group_from_top, join});
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "hierarchical-kary",
    .summary = "a pipelined k-ary tree at each level of the topology",
    .tree = hierarchical_kary,
    .parameters = {{"k", "children of each PE at each level", 2, 1, 1024}},
    .segmenting = FO_SEGMENTS_BY_DEFAULT,
};
