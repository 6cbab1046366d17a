/* The data is cut into pieces, and each piece follows its own tree of a family that rotates within
 * every level of the topology. A piece enters each group once, and all PEs of a group share the
 * work, so no link carries more than it must. A reduction goes up the trees, and a result that all
 * PEs need comes down them. In an allgather or a reduce-scatter, each block's owner is the root of
 * its pieces.
 *
 * Source: the trees for each level and their pipelining follow coll_han_allreduce.c of Open MPI,
 * which has two levels, equal groups and fixed leaders. */
#include "algos/rotated_trees.h"
#include "base/memory.h"
#include "core/collective.h"
#include "core/receive.h"
#include "core/workspace.h"

/* Segment k of every block starts in round k, and crosses one edge every `lag` rounds. Both
 * ends of an edge derive the round from their depths, so they order their signals alike. */
typedef struct pipeline {
    fo_schedule *s;
    const fo_call *c;
    bool goes_up, goes_down;
    int64_t lag;
    int64_t up_rounds; /* until a piece has reached its root */
    size_t segments;   /* of the longest block */
    size_t slots;      /* how many segments of each block have room in tmp at once */
    size_t slot_size;
    size_t *children; /* working memory for a piece */
} pipeline;

typedef struct piece {
    int64_t round;
    fo_range input, result;
    size_t slot; /* its number among the pieces that have room in tmp */
    rotated_node node;
} piece;

static bool has_block_per_pe(const fo_call *c)
{
    return collective_has_block_per_pe(c->collective);
}

static int blocks_of(const fo_call *c)
{
    return has_block_per_pe(c) ? c->pes : 1;
}

/* Area 0 of tmp holds the partial results, and area i + 1 what the children in slot i send. */
static fo_range scratch_of(const pipeline *p, const piece *x, int area)
{
    const size_t pieces = p->slots * (size_t)blocks_of(p->c);
    return fo_tmp(((size_t)area * pieces + x->slot) * p->slot_size, x->input.count);
}

static void send_up(const pipeline *p, const piece *x)
{
    const rotated_node *const node = &x->node;
    const fo_range sum = node->depth ? scratch_of(p, x, 0) : x->result;
    fo_range partial = x->input;
    fo_round(p->s, x->round + p->up_rounds - p->lag * node->depth);
    for (int i = 0; i < node->child_count; i++) {
        receive(p->s, (int)node->children[i], scratch_of(p, x, i + 1));
        fo_combine(p->s, sum, partial, scratch_of(p, x, i + 1));
        partial = sum;
    }
    if (node->depth)
        fo_send(p->s, node->parent.peer, scratch_of(p, x, node->parent.slot + 1), partial);
    else
        fo_copy(p->s, sum, partial);
}

static void send_down(const pipeline *p, const piece *x, fo_range data)
{
    fo_round(p->s, x->round + p->up_rounds + p->lag * x->node.depth);
    if (x->node.depth)
        receive(p->s, x->node.parent.peer, data);
    for (int i = x->node.child_count - 1; i >= 0; i--)
        fo_send(p->s, (int)x->node.children[i], data, data);
}

/* A slot is used again without a credit. A PE that gets a result back, within 2 `up_rounds`, knows
 * that its slots are free. Where no result comes down, a bare signal does, once in `up_rounds` + 1
 * segments. It shows that all PEs have passed the round in which that segment started, and so have
 * emptied the slots of those that started over `up_rounds` earlier. */
static size_t slots_for(const pipeline *p)
{
    return (2 * (size_t)p->up_rounds + 1) * (p->goes_down ? 1 : 2);
}

static bool frees_slots(const pipeline *p, size_t segment)
{
    return !p->goes_down && p->segments > p->slots && segment % (size_t)(p->up_rounds + 1) == 0 &&
           segment + 2 * (size_t)p->up_rounds < p->segments;
}

static fo_range segment_of(const pipeline *p, fo_range block, size_t segment)
{
    return fo_slice(block, segment * p->slot_size, p->slot_size);
}

static void move_segment(const pipeline *p, rotated_tree *t, size_t segment)
{
    const fo_call *const c = p->c;
    const int blocks = blocks_of(c);
    piece x = {.round = (int64_t)segment, .node.children = p->children};
    t->rotation = segment;
    for (int b = 0; b < blocks; b++) {
        const int owner = t->locality->order[b];
        t->root = has_block_per_pe(c) ? owner : t->root;
        x.slot = segment % p->slots * (size_t)blocks + (size_t)b;
        x.input = segment_of(
            p, c->collective == FO_REDUCE_SCATTER ? fo_pe_block(c, c->src, owner) : c->src,
            segment);
        x.result = segment_of(
            p, c->collective == FO_ALLGATHER ? fo_pe_block(c, c->dst, owner) : c->dst, segment);
        rotated_node_of(t, c->pe, &x.node);
        if (p->goes_up && (x.input.count || (b == 0 && frees_slots(p, segment))))
            send_up(p, &x);
        if (p->goes_down && x.result.count)
            send_down(p, &x, x.result);
        if (b == 0 && frees_slots(p, segment))
            send_down(p, &x, fo_tmp(0, 0));
    }
}

static rotated_tree first_tree(const fo_call *c)
{
    return (rotated_tree){locality_of(c), fo_value(c, "radix"),
                          c->collective == FO_ALLREDUCE ? ANY_ROOT : c->root, 0};
}

static size_t longest_block(const fo_call *c)
{
    size_t longest = 0;
    for (int pe = 0; pe < blocks_of(c); pe++)
        longest = MAX(longest, fo_block_size(c, pe));
    return longest;
}

/* In an allreduce a delay in either direction holds up the other, so it needs more slack. */
static int64_t lag_in_rounds(const fo_call *c)
{
    const int given = fo_value(c, "lag"), usual = c->collective == FO_ALLREDUCE ? 16 : 8;
    return (int64_t)divide_up((size_t)(given ? given : usual), (size_t)blocks_of(c));
}

static void multilevel(fo_schedule *s, const fo_call *c)
{
    rotated_tree t = first_tree(c);
    size_t *const children = offsets_workspace(c, (size_t)c->pes);
    if (!t.locality || !children)
        return;
    const size_t longest = longest_block(c);
    pipeline p = {s,
                  c,
                  .goes_up = collective_reduces(c->collective),
                  .goes_down = !(c->collective & (FO_REDUCE | FO_REDUCE_SCATTER)),
                  .lag = lag_in_rounds(c),
                  .segments = divide_up(longest, c->segment),
                  .slot_size = MIN(c->segment, longest),
                  .children = children};
    p.up_rounds = p.goes_up ? p.lag * rotated_height(&t) : 0;
    p.slots = MIN(p.segments, slots_for(&p));
    if (c->collective == FO_ALLGATHER)
        fo_copy(s, fo_pe_block(c, c->dst, c->pe), c->src);
    for (size_t segment = 0; segment < p.segments; segment++)
        move_segment(&p, &t, segment);
}

/* Some links carry more than their share until the trees have rotated through the widest group,
 * which delays the last segment as further stages would. */
static int stages(const fo_call *c)
{
    const rotated_tree t = first_tree(c);
    if (!t.locality)
        return 1;
    int widest = 1;
    for (int depth = 0; depth < t.locality->depth && !has_block_per_pe(c); depth++)
        widest = MAX(widest, t.locality->widest[depth]);
    return widest + rotated_height(&t) * (c->collective == FO_ALLREDUCE ? 2 : 1);
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "multilevel",
    .summary = "pipelined trees that rotate within each level of the topology",
    .collectives =
        FO_BCAST | FO_REDUCE | FO_ALLREDUCE | FO_ALLGATHER | FO_REDUCE_SCATTER | FO_UNEVEN,
    .steps = multilevel,
    .parameters =
        {{"radix", "the base of the ranks at each level", 2, 2, 1024},
         {"lag",
          "pieces sent along an edge before the first is awaited; 0 for 8, or 16 in an allreduce",
          0, 0, 1024}},
    .segmenting = FO_SEGMENTS_BY_DEFAULT,
    .stages = stages,
};
