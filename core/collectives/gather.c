#include "core/collective.h"

/* A tree saves the root messages but moves blocks more than once, so it suits only small blocks on
 * many PEs. */
static const algorithm_rule DEFAULTS[] = {
    {"star", .max_pes = 64, .scales = true},
    {"knomial", .max_bytes = 2 << 10, .scales = true},
    {"star", .scales = true},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "star"},
    {"binomial", .max_bytes = 64 << 10},
    {"knomial", .max_bytes = 64 << 10},
    {"linear-sync", .min_bytes = 8 << 10},
    {.spec = NULL},
};

const collective_descriptor gather_descriptor = {
    .id = FO_GATHER,
    .name = "gather",
    .summary = "block p of the root's dst becomes the src of PE p",
    .has_root = true,
    .src = ONE_BLOCK,
    .dst = BLOCK_PER_PE,
    .has_result = ROOT_ONLY,
    .source_of = source_in_block_owner,
    .tree_phases = TREE_UP,
    .bus_factor = all_but_own_block,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
