#include "core/collective.h"

static element_source source_of(const request *r, int pe, size_t element)
{
    const size_t size = request_block_size(r, pe), offset = element % size;
    const int sender = (int)(element / size);
    return (element_source){sender, sender + 1, request_block_start(r, pe) + offset, size - offset};
}

/* Bruck's algorithm sends more bytes in fewer messages, which pays only for short blocks among many
 * PEs. */
static const algorithm_rule DEFAULTS[] = {
    {"linear", .max_pes = 8, .max_bytes = 32 << 10, .scales = true},
    {"bruck", .max_bytes = 256, .scales = true},
    {"linear:window=32", .max_bytes = 32 << 10, .scales = true},
    {.spec = "pairwise"},
    {.spec = NULL},
};

static const algorithm_rule CANDIDATES[] = {
    {.spec = "linear"},
    {.spec = "linear:window=4"},
    {.spec = "pairwise"},
    {"bruck", .max_bytes = 2 << 10},
    {"bruck:radix=4", .max_bytes = 8 << 10},
    {"recursive-multiplying:radix=8", .max_bytes = 8 << 10},
    {.spec = NULL},
};

const collective_descriptor alltoall_descriptor = {
    .id = FO_ALLTOALL,
    .name = "alltoall",
    .summary = "block p of the dst of PE q becomes block q of the src of PE p",
    .src = BLOCK_PER_PE,
    .dst = OWN_BLOCK_PER_PE,
    .source_of = source_of,
    .bus_factor = all_but_own_block,
    .defaults = DEFAULTS,
    .candidates = CANDIDATES,
};
