/* A ring reduce-scatter along each dimension in turn, each on the block that the last one left,
 * so the cheapest goes first; then allgathers (or gathers) in reverse. The bytes are one ring's,
 * but the rounds add up the extents where one ring multiplies them. On a mesh, a ring closes over
 * the idle backward links. With `direct`, each allgather is one round, in which every PE sends its
 * block to all the others in its line.
 *
 * Source: each line runs the ring in coll_base_allreduce.c of Open MPI. */
#include "algos/rings.h"
#include "core/dimensions.h"

/* Gathers to the PE of the line that has the root's coordinate. Returns whether that is this PE. */
static bool gather_line(fo_schedule *s, const fo_call *c, const ring *r, int dimension)
{
    const int head = fo_place(c, c->root, dimension);
    const fo_range mine = ring_result(c, r, r->me);
    if (r->me != head && mine.count)
        fo_send(s, fo_moved(c, c->pe, dimension, head), mine, mine);
    for (int place = 0; r->me == head && place < r->size; place++)
        if (place != head && ring_result(c, r, place).count)
            receive(s, fo_moved(c, c->pe, dimension, place), ring_result(c, r, place));
    return r->me == head;
}

static void allgather_directly(fo_schedule *s, const fo_call *c, const ring *r, int dimension)
{
    const fo_range mine = ring_result(c, r, r->me);
    for (int ahead = 1; mine.count && ahead < r->size; ahead++)
        fo_send(s, fo_moved(c, c->pe, dimension, r->me + ahead), mine, mine);
    for (int place = r->me + r->size - 1; place > r->me; place--)
        if (ring_result(c, r, place).count)
            receive(s, fo_moved(c, c->pe, dimension, place), ring_result(c, r, place));
}

static void dimension_rings(fo_schedule *s, const fo_call *c)
{
    const fo_grid *const grid = fo_grid_of(c);
    const int *const order = dimensions_of(c)->cheapest_first;
    ring lines[FO_MAX_DIMENSIONS] = {0};
    fo_range part = c->dst, input = c->src;
    size_t tmp = 0;
    for (int i = 0; i < grid->dimensions; i++) {
        const int d = order[i], size = grid->extent[d], me = fo_place(c, c->pe, d);
        const bool dst_is_free = input.buffer == FO_SRC;
        lines[d] = (ring){.size = size,
                          .me = me,
                          .before = fo_moved(c, c->pe, d, me + size - 1),
                          .after = fo_moved(c, c->pe, d, me + 1),
                          .part = part,
                          .input = input,
                          .recv_range = dst_is_free ? part : fo_tmp(tmp, part.count)};
        if (size == 1)
            continue;
        ring_rounds(s, c, &lines[d], 1, 0, size - 1);
        tmp += dst_is_free ? 0 : part.count;
        part = ring_result(c, &lines[d], me);
        input = c->dst;
    }
    if (c->pes == 1)
        fo_copy(s, c->dst, c->src);
    for (int i = grid->dimensions - 1; i >= 0; i--) {
        const int d = order[i];
        if (c->collective == FO_ALLREDUCE && fo_value(c, "direct"))
            allgather_directly(s, c, &lines[d], d);
        else if (c->collective == FO_ALLREDUCE)
            ring_rounds(s, c, &lines[d], 1, lines[d].size - 1, 2 * (lines[d].size - 1));
        else if (!gather_line(s, c, &lines[d], d))
            return;
    }
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "dimension-rings",
    .summary = "a ring along each dimension of a mesh or torus",
    .collectives = FO_REDUCE | FO_ALLREDUCE,
    .steps = dimension_rings,
    .parameters = {{"direct", "1 for allgathers of one round", 0, 0, 1}},
    DIMENSION_RINGS_DESCRIPTOR,
};
