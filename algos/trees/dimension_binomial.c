/* The root's line is halved recursively, and the PE that has the data sends it to the same offset
 * in the other half. Then each PE of that line does so along the next dimension. The messages of
 * one round stay in disjoint parts of a mesh, so they share no link.
 *
 * Source: the binomial tree of bcast_intra_binomial.c of MPICH, here applied to each line. */
#include "algos/trees/tiers.h"

static void halve(fo_tree *t, const fo_call *c, line l)
{
    if (l.count <= 1)
        return;
    const int half = 1 + (l.count - 1) / 2;
    const int low = l.root % half, high = low < l.count - half ? low : low - 1;
    fo_edge(t, l.pes[l.root], l.pes[l.root < half ? half + high : low]);
    halve(t, c, (line){l.pes, half, low});
    halve(t, c, (line){l.pes + half, l.count - half, high});
}

static void dimension_binomial(fo_tree *t, const fo_call *c)
{
    join_tiers(t, c, (tiers){c->network->dimensions, coordinate_by_cost, halve});
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "dimension-binomial",
    .summary = "recursive halving along each dimension in turn",
    .tree = dimension_binomial,
};
