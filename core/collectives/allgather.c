#include "core/collective.h"

/* Bruck's algorithm takes lg P rounds for any P, and a ring keeps long messages between neighbours.
 * When oversubscribed, each wait costs a context switch, so one round is best. */
static const algorithm_rule DEFAULTS[] = {
    {"linear", .only_oversubscribed = true, .max_pes = 64, .max_bytes = 32 << 10, .scales = true},
    {"linear", .max_pes = 2, .scales = true},
    {"bruck", .max_bytes = 16 << 10, .scales = true},
    {"ring", .scales = true},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "recursive-doubling"},
    {.spec = "bruck"},
    {.spec = "bruck:radix=4"},
    {"linear", .max_pes = 64},
    {"gather-bcast:radix=8", .max_bytes = 2 << 10},
    {"sparbit", .min_bytes = 2 << 10},
    {"pairwise", .max_pes = 64, .min_bytes = 2 << 10},
    {"ring", .min_bytes = 2 << 10},
    {"multilevel", .only_between_hosts = true},
    {.spec = NULL},
};

const collective_descriptor allgather_descriptor = {
    .id = FO_ALLGATHER,
    .name = "allgather",
    .summary = "block p of every dst becomes the src of PE p",
    .src = ONE_BLOCK,
    .dst = BLOCK_PER_PE,
    .source_of = source_in_block_owner,
    .bus_factor = all_but_own_block,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
