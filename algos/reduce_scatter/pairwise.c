/* A PE sends block i of its input directly to PE i, starting with the next PE, and combines the
 * P-1 blocks that it receives. This is a butterfly with one level.
 *
 * Source: reduce_scatter_intra_pairwise.c of MPICH. */
#include "algos/butterfly.h"

static void pairwise(fo_schedule *s, const fo_call *c)
{
    radix_reduce_scatter(s, c, c->pes + 1);
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "pairwise",
    .summary = "each block goes directly to its PE",
    .collectives = FO_REDUCE_SCATTER | FO_UNEVEN,
    .steps = pairwise,
};
