#include "core/collective.h"

static double bus_factor(int pes)
{
    return 2.0 * (pes - 1) / pes;
}

/* When oversubscribed, each wait costs a context switch, so the shallowest tree is fastest. */
static const algorithm_rule DEFAULTS[] = {
    {"star", .only_oversubscribed = true, .max_pes = 64, .max_bytes = 32 << 10, .scales = true},
    {"recursive-doubling", .max_bytes = 16 << 10, .scales = true},
    {"rabenseifner", .only_commutative = true},
    {"recursive-doubling", .max_pes = 4, .scales = true},
    {.spec = "in-order-binary"},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "binomial"},
    {.spec = "knomial"},
    {"star", .max_pes = 64},
    {"star:segment=128K", .max_pes = 64, .min_bytes = 64 << 10},
    {.spec = "recursive-doubling"},
    {.spec = "recursive-multiplying"},
    {"rabenseifner", .min_bytes = 2 << 10},
    {"pairwise", .max_pes = 64, .min_bytes = 2 << 10},
    {"ring", .min_bytes = 64 << 10},
    {"binary", .min_bytes = 64 << 10},
    {"hierarchical", .only_between_hosts = true, .max_bytes = 64 << 10},
    {"multilevel", .only_between_hosts = true, .min_bytes = 16 << 10},
    {.spec = NULL},
};

const collective_descriptor allreduce_descriptor = {
    .id = FO_ALLREDUCE,
    .name = "allreduce",
    .summary = "every dst becomes the reduction of every src",
    .reduces = true,
    .src = ONE_BLOCK,
    .dst = ONE_BLOCK,
    .source_of = source_in_every_pe,
    .has_identical_results = true,
    .tree_phases = TREE_UP | TREE_DOWN,
    .bus_factor = bus_factor,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
