/* A ring reduce-scatter along each dimension in turn, from the cheapest, on the blocks that the one
 * before left. The bytes are one ring's, but the rounds add up the extents.
 *
 * Source: each line runs the ring in coll_base_reduce_scatter.c of Open MPI. */
#include "algos/rings.h"

static void dimension_rings(fo_schedule *s, const fo_call *c)
{
    ring_reduce_scatter(s, c, true);
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "dimension-rings",
    .summary = "a ring along each dimension of a mesh or torus",
    .collectives = FO_REDUCE_SCATTER | FO_UNEVEN,
    .steps = dimension_rings,
    DIMENSION_RINGS_DESCRIPTOR,
};
