/* Partners at distance P/2, P/4... each keep the half of their blocks that has their own, and send
 * the other half: log2 P rounds and P-1 blocks. Extra PEs are folded in first. A larger `radix`
 * splits among that many PEs in each round.
 *
 * Source: basic_recursivehalving in coll_base_reduce_scatter.c of Open MPI, and
 * ireduce_scatter_tsp_recexch.c of MPICH. */
#include "algos/butterfly.h"

static void recursive_halving(fo_schedule *s, const fo_call *c)
{
    radix_reduce_scatter(s, c, fo_value(c, "radix"));
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "recursive-halving",
    .summary = "partners at distance P/2, P/4... halve their blocks",
    .collectives = FO_REDUCE_SCATTER | FO_UNEVEN,
    .steps = recursive_halving,
    .parameters = {{"radix", "PEs that split their blocks in a round", 2, 2, 1024}},
};
