/* A ring allgather along each dimension in turn, from the costliest, of all the blocks that the
 * earlier ones gathered. The bytes are one ring's, but the rounds add up the extents where one ring
 * multiplies them.
 *
 * Source: each line runs allgather_intra_ring.c of MPICH. */
#include "algos/rings.h"

static void dimension_rings(fo_schedule *s, const fo_call *c)
{
    ring_allgather(s, c, true);
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "dimension-rings",
    .summary = "a ring along each dimension of a mesh or torus",
    .collectives = FO_ALLGATHER | FO_UNEVEN,
    .steps = dimension_rings,
    DIMENSION_RINGS_DESCRIPTOR,
};
