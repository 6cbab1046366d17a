/* One leader of each of the largest groups joins a k-nomial tree, then one of each group within
 * those, and so on down to the PEs. So the data enters each group once. A topology without
 * levels is one group.
 *
 * Source: bcast-SMP-binomial.cpp of SimGrid, which has two levels. */
#include "algos/trees/tiers.h"
#include "core/context.h"

static void join(fo_tree *t, const fo_call *c, line leaders)
{
    knomial_edges(t, leaders, fo_value(c, "radix"));
}

static void hierarchical(fo_tree *t, const fo_call *c)
{
    join_tiers(t, c, (tiers){levels_of(c), group_from_top, join});
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "hierarchical",
    .summary = "a k-nomial tree at each level of the topology",
    .tree = hierarchical,
    .parameters = {{"radix", "the base of the ranks at each level", 2, 2, 1024}},
};
