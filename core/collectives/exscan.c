#include "core/collective.h"

static element_source source_of(const request *r, int pe, size_t element)
{
    return (element_source){0, pe, element, r->count - element};
}

/* Doubling has the fewest rounds, but sends the whole vector in each; pipelines suit long ones. */
static const algorithm_rule DEFAULTS[] = {
    {"123-doubling", .max_bytes = 32 << 10, .scales = true},
    {"ring", .max_pes = 64},
    {"ring", .max_pes = 256, .min_bytes = 512 << 10},
    {.spec = "in-order-binary"},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "123-doubling"}, {.spec = "two-op-doubling"},
    {.spec = "binomial"},     {"all-to-all", .max_pes = 8, .max_bytes = 2 << 10},
    {"ring", .max_pes = 64},  {"in-order-binary", .min_bytes = 2 << 10},
    {.spec = NULL},
};

const collective_descriptor exscan_descriptor = {
    .id = FO_EXSCAN,
    .name = "exscan",
    .summary = "the dst of PE p becomes the reduction over PEs 0 to p-1",
    .reduces = true,
    .src = ONE_BLOCK,
    .dst = ONE_BLOCK,
    .has_result = ALL_BUT_FIRST,
    .source_of = source_of,
    .is_prefix = true,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
