#include "core/collective.h"

static element_source source_of(const request *r, int pe, size_t element)
{
    return (element_source){0, r->set->size, request_block_start(r, pe) + element,
                            request_block_size(r, pe) - element};
}

/* All three send P-1 blocks. Pairwise forwards none, and circulant has the fewest messages. */
static const algorithm_rule DEFAULTS[] = {
    {"pairwise", .only_commutative = true, .max_pes = 4, .scales = true},
    {"circulant", .only_commutative = true, .max_bytes = 64 << 10},
    {"ring", .only_commutative = true},
    {.spec = "noncommutative"},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "circulant"},
    {.spec = "recursive-halving"},
    {.spec = "recursive-halving:radix=4"},
    {"pairwise", .max_pes = 64},
    {"reduce-then-scatter", .max_pes = 64, .max_bytes = 2 << 10},
    {"ring", .min_bytes = 2 << 10},
    {"multilevel", .only_between_hosts = true},
    {.spec = NULL},
};

const collective_descriptor reduce_scatter_descriptor = {
    .id = FO_REDUCE_SCATTER,
    .name = "reduce-scatter",
    .summary = "the dst of PE p becomes the reduction of block p of every src",
    .reduces = true,
    .src = BLOCK_PER_PE,
    .dst = ONE_BLOCK,
    .source_of = source_of,
    .bus_factor = all_but_own_block,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
