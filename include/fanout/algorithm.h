/* Writing an algorithm: one file with one descriptor, built in or loaded as a plug-in.
 *
 * An algorithm is a pure function that records one PE's steps, or the edges of a tree. The
 * recording calls return nothing: the first error is kept, and reported with the algorithm's name
 * after the function returns. A call that records a step exits the function by longjmp, but only
 * past the limit on steps or when out of memory, and never a callback of fanout/recording.h. */
#ifndef FANOUT_ALGORITHM_H
#define FANOUT_ALGORITHM_H

#include "error.h"
#include "topology.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum fo_collective {
    FO_BCAST = 1,
    FO_REDUCE = 2,
    FO_ALLREDUCE = 4,
    FO_BARRIER = 8,
    FO_ALLGATHER = 16,
    FO_GATHER = 32,
    FO_SCATTER = 64,
    FO_ALLTOALL = 128,
    FO_REDUCE_SCATTER = 256,
    FO_SCAN = 512,
    FO_EXSCAN = 1024
} fo_collective;

/* Ranges */

typedef enum fo_buffer { FO_SRC, FO_DST, FO_TMP } fo_buffer;

/* `count` elements of a buffer, from element `first`. A broadcast's elements are bytes. */
typedef struct fo_range {
    fo_buffer buffer;
    size_t first;
    size_t count;
} fo_range;

/* A range of the scratch buffer, which is as large as the steps make it. */
static inline fo_range fo_tmp(size_t first, size_t count)
{
    const fo_range range = {FO_TMP, first, count};
    return range;
}

/* `count` elements from element `first` of `whole`, cut short at its end. */
static inline fo_range fo_slice(fo_range whole, size_t first, size_t count)
{
    const size_t skipped = first < whole.count ? first : whole.count;
    const size_t left = whole.count - skipped;
    const fo_range range = {whole.buffer, whole.first + skipped, count < left ? count : left};
    return range;
}

/* Steps */

typedef struct fo_schedule fo_schedule;

/* Sends the local range `from` to the range `to` on `peer`. `from` may be overwritten at once.
 * The data has landed only when the peer's wait for this PE's next signal returns.
 * Here and below, the ranges of a step are equally long, and an empty step is dropped. */
FO_API void fo_put(fo_schedule *s, int peer, fo_range to, fo_range from);

/* Counts one signal on the channel to `peer`. */
FO_API void fo_signal(fo_schedule *s, int peer);

/* A put and its signal. The signal is sent even if the ranges are empty. */
FO_API void fo_send(fo_schedule *s, int peer, fo_range to, fo_range from);

/* Consumes the next signal from `peer`: the k-th wait matches the k-th signal. */
FO_API void fo_wait(fo_schedule *s, int peer);

/* A local copy. Copying a range onto itself is dropped. */
FO_API void fo_copy(fo_schedule *s, fo_range to, fo_range from);

/* to = left op right, locally and element by element. `to` may be either operand. */
FO_API void fo_combine(fo_schedule *s, fo_range to, fo_range left, fo_range right);

/* Gives the steps that follow a round number, 0 at first. The PE's list is stably sorted by it,
 * so pipelines that overlap can be written as separate loops. Signals have no tags: both ends of
 * a channel must order them alike. */
FO_API void fo_round(fo_schedule *s, int64_t round);

/* Trees */

typedef struct fo_tree fo_tree;

/* Makes `child` the next child of `parent`. A bcast sends to the children in this order, and a
 * reduce combines them in reverse. For a collective with a root, the tree's root must be the
 * call's. */
FO_API void fo_edge(fo_tree *t, int parent, int child);

/* Starts another spanning tree. The trees run concurrently, on equal shares of the data. */
FO_API void fo_next_tree(fo_tree *t);

/* Zeroed working memory that is freed with the tree. Returns NULL when out of memory, and the
 * function should then return: the failure is already recorded. */
FO_API void *fo_workspace(fo_tree *t, size_t count, size_t size);

/* The call */

/* What an algorithm may depend on. PEs are positions 0 to pes - 1 in the PE set. */
typedef struct fo_call {
    fo_collective collective;
    int pe; /* whose steps to record; a tree is recorded once, with the root here */
    int pes;
    int root;            /* 0 if the collective has none */
    size_t count;        /* elements in one PE's block; 0 for a barrier */
    size_t element_size; /* bytes */
    fo_range src;        /* all of this PE's src; a bcast has none, and must not use it */
    fo_range dst;        /* all of dst */
    size_t segment;      /* elements per segment, at least 1; a whole block if unsegmented. Not
                            yet resolved when `tree`, `refuses` or `stages` is called. */
    const fo_network *network;
    const struct fo_context *context; /* private */
} fo_call;

/* The value of a parameter that the descriptor declares. */
FO_API int fo_value(const fo_call *c, const char *parameter);

/* How many links a message crosses from one PE to another. */
FO_API int fo_hops(const fo_call *c, int from, int to);

/* A PE's coordinate along one of c->network->dimensions. */
FO_API int fo_coordinate(const fo_call *c, int pe, int dimension);

/* The ID of a PE's group at one of c->network->levels. */
FO_API int fo_group(const fo_call *c, int pe, int level);

/* The PE set as a grid. It is a box if it is the product of its distinct coordinates, in any order
 * of positions: a whole mesh, a rectangle, most strided sets. Any other set is given as one row in
 * set order. So is a set on a topology without coordinates, which counts as a box. */
typedef struct fo_grid {
    bool is_box;
    int dimensions;                /* at least 1 */
    int extent[FO_MAX_DIMENSIONS]; /* places run from 0 to below this, and it may be 1 */
    bool wraps[FO_MAX_DIMENSIONS]; /* there are over 2 places, and the last is as near to the first
                                      as some place is to the next */
} fo_grid;

/* Never NULL. The grid is computed once for the whole schedule. */
FO_API const fo_grid *fo_grid_of(const fo_call *c);

/* A PE's place, which is its index along a dimension of the grid. */
FO_API int fo_place(const fo_call *c, int pe, int dimension);

/* The PE whose place along `dimension` is `place`, modulo the extent, and whose other places are
 * those of `pe`. */
FO_API int fo_moved(const fo_call *c, int pe, int dimension, int place);

/* Blocks `first` to below `end`, when `whole` is cut into `blocks` nearly equal ones. Blocks
 * start a multiple of 8 bytes apart, so the last ones may be short or empty. */
FO_API fo_range fo_blocks(const fo_call *c, fo_range whole, int first, int end, int blocks);

/* In a buffer that has a block for each PE: the blocks of PEs `first` to below `end`, which differ
 * in size if the call has `shares`. `whole` starts with PE 0's block. It does not suit the dst of
 * an alltoall, where every block has the size of that PE's own. */
FO_API fo_range fo_pe_blocks(const fo_call *c, fo_range whole, int first, int end);

/* The block of `pe`, modulo the number of PEs. */
static inline fo_range fo_pe_block(const fo_call *c, fo_range whole, int pe)
{
    const int p = (pe % c->pes + c->pes) % c->pes;
    return fo_pe_blocks(c, whole, p, p + 1);
}

/* The elements of the block of `pe`: `count`, times its share. */
FO_API size_t fo_block_size(const fo_call *c, int pe);

/* Block `index` of `blocks`. */
static inline fo_range fo_block(const fo_call *c, fo_range whole, int index, int blocks)
{
    return fo_blocks(c, whole, index, index + 1, blocks);
}

/* `value` modulo `n`, from 0 to below `n` even if `value` is negative. */
static inline int fo_mod(int value, int n)
{
    return (value % n + n) % n;
}

/* The PE whose rank relative to the root is `rank`, modulo the PE count. */
static inline int fo_from_root(const fo_call *c, int rank)
{
    return fo_mod(c->root + rank, c->pes);
}

/* This PE's rank relative to the root. */
static inline int fo_rank(const fo_call *c)
{
    return fo_mod(c->pe - c->root, c->pes);
}

/* Records this PE's steps of built-in algorithms, which carry out the whole call. `spec` is written
 * as in a config, such as "reduce-scatter=ring+allgather=recursive-doubling:radix=4", and must be
 * the same for every PE. If they refuse the call, so does this algorithm. */
FO_API void fo_compose(fo_schedule *s, const fo_call *c, const char *spec);

/* The descriptor */

#define FO_MAX_PARAMETERS 6

/* Join it to a descriptor's `collectives` if the algorithm serves calls with uneven `shares`. */
#define FO_UNEVEN (1U << 30)

typedef struct fo_parameter {
    const char *name;
    const char *summary;
    int usual; /* the default */
    int least;
    int most;
} fo_parameter;

/* Whether the algorithm has the parameter `segment`. Every tree has, and `window` too. */
typedef enum fo_segmenting {
    FO_UNSEGMENTED,        /* no; for a tree, the same as the next */
    FO_SEGMENTS_IF_ASKED,  /* yes, and it is 0 by default */
    FO_SEGMENTS_BY_DEFAULT /* yes, and by default it follows from the size and the costs */
} fo_segmenting;

typedef struct fo_algorithm {
    unsigned abi; /* FO_ABI */
    const char *name;
    const char *summary;
    unsigned collectives; /* fo_collective values joined by |; 0 for all that a tree can serve */

    /* Exactly one of these two. */
    void (*steps)(fo_schedule *s, const fo_call *c);
    void (*tree)(fo_tree *t, const fo_call *c);

    fo_parameter parameters[FO_MAX_PARAMETERS];

    /* Optional: a requirement, such as "needs a power of two PEs", and a test that is true for a
     * call that does not meet it. Such a call is skipped, with the requirement as the reason. */
    const char *restriction;
    bool (*refuses)(const fo_call *c);

    /* With `steps` and FO_SEGMENTS_BY_DEFAULT, `stages` gives the pipeline's depth: how many
     * successive messages carry a segment to the last PE. A tree does not need it. */
    fo_segmenting segmenting;
    int (*stages)(const fo_call *c);
} fo_algorithm;

/* Declares a file's descriptor: FO_ALGORITHM = {.abi = FO_ABI, .name = "...", ...}; */
#ifndef FO_ALGORITHM
#define FO_ALGORITHM                                                                               \
    FO_API const fo_algorithm fo_plugin_algorithm;                                                 \
    const fo_algorithm fo_plugin_algorithm
#endif

#endif
