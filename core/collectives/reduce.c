#include "core/collective.h"

/* When oversubscribed, each wait costs a context switch, so the shallowest tree is fastest. */
static const algorithm_rule DEFAULTS[] = {
    {"star", .only_oversubscribed = true, .max_pes = 64, .max_bytes = 32 << 10, .scales = true},
    {"binomial", .max_pes = 2, .scales = true},
    {"binomial", .only_commutative = true, .max_bytes = 32 << 10, .scales = true},
    {"rabenseifner", .only_commutative = true},
    {.spec = "in-order-binary"},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "binomial"},
    {.spec = "knomial"},
    {"star", .max_pes = 64},
    {.spec = "binary"},
    {"ring", .max_pes = 64, .min_bytes = 2 << 10},
    {"double-binary-tree", .min_bytes = 2 << 10},
    {"star:segment=128K", .max_pes = 64, .min_bytes = 64 << 10},
    {"rabenseifner", .min_bytes = 2 << 10},
    {"pairwise", .max_pes = 64, .min_bytes = 2 << 10},
    {"hierarchical", .only_between_hosts = true, .max_bytes = 64 << 10},
    {"multilevel", .only_between_hosts = true, .min_bytes = 16 << 10},
    {.spec = NULL},
};

const collective_descriptor reduce_descriptor = {
    .id = FO_REDUCE,
    .name = "reduce",
    .summary = "the root's dst becomes the reduction of every src",
    .has_root = true,
    .reduces = true,
    .src = ONE_BLOCK,
    .dst = ONE_BLOCK,
    .has_result = ROOT_ONLY,
    .source_of = source_in_every_pe,
    .tree_phases = TREE_UP,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
