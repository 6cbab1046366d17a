#include "core/collective.h"

static element_source source_of(const request *r, int pe, size_t element)
{
    (void)pe;
    return (element_source){r->root, r->root + 1, element, r->count - element};
}

/* When oversubscribed, each wait costs a context switch, so the shallowest tree is fastest. */
static const algorithm_rule DEFAULTS[] = {
    {"star:segment=128K", .only_oversubscribed = true, .max_pes = 64},
    {"binomial", .max_pes = 2, .scales = true},
    {"knomial", .max_bytes = 64 << 10, .scales = true},
    {.spec = "kary:k=8:segment=64K"},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "binomial"},
    {.spec = "knomial"},
    {"star", .max_pes = 64},
    {.spec = "binary"},
    {"ring", .max_pes = 64, .min_bytes = 2 << 10},
    {"double-binary-tree", .min_bytes = 2 << 10},
    {"scatter-doubling", .min_bytes = 2 << 10},
    {"star:segment=128K", .max_pes = 64, .min_bytes = 64 << 10},
    {"kary:k=8:segment=64K", .min_bytes = 64 << 10},
    {"hierarchical", .only_between_hosts = true, .max_bytes = 64 << 10},
    {"multilevel", .only_between_hosts = true, .min_bytes = 16 << 10},
    {.spec = NULL},
};

const collective_descriptor bcast_descriptor = {
    .id = FO_BCAST,
    .name = "bcast",
    .alias = "broadcast",
    .summary = "every dst becomes the root's dst",
    .has_root = true,
    .dst = ONE_BLOCK,
    .has_input = ROOT_ONLY,
    .source_of = source_of,
    .tree_phases = TREE_DOWN,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
