#include "core/collective.h"

static element_source source_of(const request *r, int pe, size_t element)
{
    return (element_source){r->root, r->root + 1, request_block_start(r, pe) + element,
                            request_block_size(r, pe) - element};
}

/* A tree saves the root messages but moves blocks more than once, so it suits only small blocks on
 * many PEs. */
static const algorithm_rule DEFAULTS[] = {
    {"star", .only_oversubscribed = true, .max_pes = 64, .scales = true},
    {"star", .max_pes = 8, .scales = true},
    {"knomial", .max_bytes = 2 << 10, .scales = true},
    {"star", .scales = true},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "star"},
    {"binomial", .max_bytes = 64 << 10},
    {"knomial", .max_bytes = 64 << 10},
    {"linear-nb", .min_bytes = 8 << 10},
    {.spec = NULL},
};

const collective_descriptor scatter_descriptor = {
    .id = FO_SCATTER,
    .name = "scatter",
    .summary = "the dst of PE p becomes block p of the root's src",
    .has_root = true,
    .src = BLOCK_PER_PE,
    .dst = ONE_BLOCK,
    .has_input = ROOT_ONLY,
    .source_of = source_of,
    .tree_phases = TREE_DOWN,
    .bus_factor = all_but_own_block,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
