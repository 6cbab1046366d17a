/* A collective is one descriptor in core/collectives/. The recorder, the verifier, the engine, the
 * harness, tuning and the help all derive from it, and none of them names a collective. */
#ifndef CORE_COLLECTIVE_H
#define CORE_COLLECTIVE_H

#include "base/error.h"
#include "core/set.h"
#include "fanout/algorithm.h"

/* In the order of their bits in fo_collective. */
#define COLLECTIVES(X)                                                                             \
    X(bcast)                                                                                       \
    X(reduce)                                                                                      \
    X(allreduce)                                                                                   \
    X(barrier) X(allgather) X(gather) X(scatter) X(alltoall) X(reduce_scatter) X(scan) X(exscan)

#define COUNT_ONE(name) +1 // NOLINT(bugprone-macro-parentheses): it continues a sum
enum {
    COLLECTIVE_COUNT = 0 COLLECTIVES(COUNT_ONE),
    EVERY_COLLECTIVE = (1 << COLLECTIVE_COUNT) - 1
};

/* One call of a collective. */
typedef struct request {
    fo_collective collective;
    const pe_set *set;   /* not owned */
    int root;            /* 0 if it has none */
    size_t count;        /* the elements of one PE's block; 0 if it has no data */
    size_t element_size; /* 1 unless it reduces */

    /* NULL for even blocks. Otherwise it has P + 1 entries, and the block of PE p has
     * block_starts[p + 1] - block_starts[p] times `count` elements. Not owned. */
    const size_t *block_starts;

    const struct skew
        *skew; /* NULL if all PEs start at once. Not owned. No schedule depends on it. */
} request;

/* The size of src or dst. */
typedef enum buffer_blocks {
    NO_BLOCK,
    ONE_BLOCK,       /* of this PE's size */
    BLOCK_PER_PE,    /* each of that PE's size */
    OWN_BLOCK_PER_PE /* each of this PE's size */
} buffer_blocks;

typedef enum pe_choice { EVERY_PE, ROOT_ONLY, ALL_BUT_FIRST } pe_choice;

/* Where a run of a result's elements comes from: it is the reduction, in PE order, of `count`
 * elements from element `first` of the inputs of PEs `first_pe` to below `end_pe`. */
typedef struct element_source {
    int first_pe, end_pe;
    size_t first, count;
} element_source;

/* What a tree algorithm does along each edge, joined by |. */
enum { TREE_UP = 1, TREE_DOWN = 2 };

/* A row of a table of algorithms, which fits the calls within all its limits. */
typedef struct algorithm_rule {
    const char *spec; /* NULL ends the table */
    bool only_oversubscribed, only_between_hosts;
    bool only_commutative; /* it may take the operands out of PE order */
    bool scales; /* its steps for n elements are those for one, with every range n times as long */
    int max_pes; /* 0 for no limit */
    uint64_t min_bytes, max_bytes; /* of one block; a `max_bytes` of 0 is no limit */
} algorithm_rule;

typedef struct collective_descriptor {
    fo_collective id;
    const char *name, *alias; /* the alias may be NULL */
    const char *summary;
    bool has_root;
    bool reduces; /* it takes an operator */

    /* Without a src, the input starts in dst. A PE without a result may use its dst as scratch. */
    buffer_blocks src, dst;
    pe_choice has_input, has_result;

    /* The longest run that starts at `element` of the result of `pe`. NULL if it has no data. */
    element_source (*source_of)(const request *r, int pe, size_t element);

    bool has_identical_results; /* every PE must get the same bits */
    bool synchronizes;          /* no PE may return before all have entered */
    bool is_prefix;             /* a result covers the PEs up to its own, so their order matters */
    unsigned tree_phases;       /* 0 if trees do not serve it */

    /* The factor from algbw to busbw, as nccl-tests defines it. NULL for 1. */
    double (*bus_factor)(int pes);

    const algorithm_rule *defaults;   /* `auto` takes the first that fits; the last fits any call */
    const algorithm_rule *candidates; /* `adaptive` tries all that fit */
} collective_descriptor;

#define DECLARE_DESCRIPTOR(name) extern const collective_descriptor name##_descriptor;
COLLECTIVES(DECLARE_DESCRIPTOR)

/* By index. */
extern const collective_descriptor *const collective_table[COLLECTIVE_COUNT];

static inline size_t collective_index(fo_collective collective)
{
    return (size_t)__builtin_ctz(collective);
}

static inline const collective_descriptor *collective_of(fo_collective collective)
{
    return collective_table[collective_index(collective)];
}

#define for_each_collective(c)                                                                     \
    for (fo_collective c = (fo_collective)1; (c)&EVERY_COLLECTIVE; (c) = (fo_collective)((c) << 1))

static inline const char *collective_name(fo_collective collective)
{
    return collective_of(collective)->name;
}

static inline bool collective_has_root(fo_collective collective)
{
    return collective_of(collective)->has_root;
}

static inline bool collective_reduces(fo_collective collective)
{
    return collective_of(collective)->reduces;
}

static inline bool collective_has_data(fo_collective collective)
{
    return collective_of(collective)->dst != NO_BLOCK;
}

static inline bool collective_has_block_per_pe(fo_collective collective)
{
    const collective_descriptor *const d = collective_of(collective);
    return d->src == BLOCK_PER_PE || d->dst == BLOCK_PER_PE;
}

/* Only a collective with a src can be called in place. */
static inline bool collective_has_src(fo_collective collective)
{
    return collective_of(collective)->src != NO_BLOCK;
}

/* The collectives that have tree phases, joined by |. */
unsigned tree_collectives(void);

fo_status collective_find(const char *name, fo_collective *collective, fo_error *error);

/* Such as "bcast reduce", for values joined by |. */
typedef struct collective_names {
    char text[16 * COLLECTIVE_COUNT];
} collective_names;

collective_names collectives_named(unsigned collectives);

/* The blocks that algbw counts, as nccl-tests does: those of the larger buffer. */
size_t collective_blocks(fo_collective collective, int pes);

/* The element at which the block of `pe` starts, among all PEs' blocks. `pe` may be P. */
static inline size_t request_block_start(const request *r, int pe)
{
    return (r->block_starts ? r->block_starts[pe] : (size_t)pe) * r->count;
}

static inline size_t request_block_size(const request *r, int pe)
{
    return request_block_start(r, pe + 1) - request_block_start(r, pe);
}

/* The elements of src or dst on `pe`. */
size_t request_extent(const request *r, int pe, fo_buffer buffer);

/* The most elements that src or dst has on any PE. */
size_t request_largest_extent(const request *r, fo_buffer buffer);

/* Where the input of `pe` is. It is empty if the PE has none. */
fo_range request_input(const request *r, int pe);

bool request_has_result(const request *r, int pe);

/* The buffers that one PE passes. */
typedef enum buffer_use {
    SEPARATE_BUFFERS,
    INPUT_IN_DST, /* no src; dst is as long as the longer of the two, and the result starts it */
    RESULT_IN_SRC /* no dst; the PE's own block stays where it is in src */
} buffer_use;

/* What `pe` passes, by MPI's rules for MPI_IN_PLACE. */
buffer_use request_buffer_use(const request *r, int pe, bool in_place);

/* FO_UNSUPPORTED if MPI has no such call in place. */
fo_status request_check_in_place(const request *r, fo_error *error);

/* For INPUT_IN_DST: the element of dst at which the input starts. */
size_t request_in_place_offset(const request *r, int pe);

/* The `source_of` of a reduction over all PEs. */
element_source source_in_every_pe(const request *r, int pe, size_t element);

/* The `source_of` of a dst that has every PE's src, in order. */
element_source source_in_block_owner(const request *r, int pe, size_t element);

/* The `bus_factor` of a collective in which a PE's own block need not move. */
double all_but_own_block(int pes);

#endif
