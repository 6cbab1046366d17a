#include "algos/rings.h"

#include "core/dimensions.h"
#include "core/workspace.h"

static ring team_ring(const fo_call *c, team t, int direction, fo_range part)
{
    return (ring){.size = t.size,
                  .me = fo_mod(direction * t.me, t.size),
                  .before = team_pe(c, t, t.me - direction),
                  .after = team_pe(c, t, t.me + direction),
                  .part = part,
                  .input = t.input,
                  .recv_range = part};
}

static fo_range ring_block(const fo_call *c, const ring *r, int index)
{
    const int block = fo_mod(index, r->size);
    if (!r->starts)
        return fo_block(c, r->part, block, r->size);
    const size_t *const start = r->starts + (ptrdiff_t)block * r->stride;
    return (fo_range){r->part.buffer, *start, start[r->stride] - *start};
}

fo_range ring_result(const fo_call *c, const ring *r, int member)
{
    return ring_block(c, r, member + 1);
}

static fo_range recv_range_of(const ring *r, fo_range piece)
{
    return fo_slice(r->recv_range, piece.first - r->part.first, piece.count);
}

static bool lacks(const fo_call *c, const ring *r, int member, int block)
{
    return !r->has_block || !r->has_block(c, fo_mod(member, r->size), fo_mod(block, r->size));
}

static void forward_segment(fo_schedule *s, const fo_call *c, const ring *r, fo_range piece,
                            size_t at, int round, int first, int last)
{
    const fo_range own = same_part(r->input, piece), recv_range = recv_range_of(r, piece);
    const bool is_result = round + 1 == r->size && r->result.count;
    if (round > first && lacks(c, r, r->me, r->me - round))
        receive(s, r->before, round < r->size ? recv_range : piece);
    if (round > first && round < r->size)
        fo_combine(s, is_result ? fo_slice(r->result, at, piece.count) : piece, recv_range, own);
    if (round < last && lacks(c, r, r->me + 1, r->me - round))
        fo_send(s, r->after, round + 1 < r->size ? recv_range : piece, round == 0 ? own : piece);
}

void ring_rounds(fo_schedule *s, const fo_call *c, const ring *rings, int count, int first,
                 int last)
{
    for (int round = first; round <= last; round++) {
        bool more = true;
        for (size_t at = 0; more; at += c->segment) {
            more = false;
            for (const ring *r = rings; r < rings + count; r++) {
                const fo_range block = ring_block(c, r, r->me - round);
                if (at < block.count)
                    forward_segment(s, c, r, fo_slice(block, at, c->segment), at, round, first,
                                    last);
                more |= at + c->segment < block.count;
            }
        }
    }
}

static void gather(fo_schedule *s, const fo_call *c, team t, const ring *r, int direction)
{
    const fo_range mine = ring_result(c, r, r->me);
    if (t.me != 0 && mine.count)
        fo_send(s, c->root, mine, mine);
    for (int member = 1; t.me == 0 && member < t.size; member++)
        if (ring_result(c, r, member).count)
            receive(s, team_pe(c, t, direction * member), ring_result(c, r, member));
}

void ring_reduction(fo_schedule *s, const fo_call *c, team t, int directions)
{
    ring rings[2];
    for (int i = 0; i < directions; i++)
        rings[i] = team_ring(c, t, i ? -1 : 1, fo_block(c, c->dst, i, directions));
    if (t.size == 1)
        fo_copy(s, c->dst, t.input);
    const bool to_all = c->collective == FO_ALLREDUCE;
    ring_rounds(s, c, rings, directions, 0, (to_all ? 2 : 1) * (t.size - 1));
    for (int i = 0; !to_all && i < directions; i++)
        gather(s, c, t, &rings[i], i ? -1 : 1);
}

bool is_not_box(const fo_call *c)
{
    return !fo_grid_of(c)->is_box;
}

/* The PEs' blocks in the order of their grid, so that each message is one range. The costliest
 * dimension varies fastest, and so has the shortest messages. */
typedef struct grid_order {
    const fo_grid *grid; /* NULL for one ring of all PEs */
    int dimensions;
    const int *by_cost; /* the grid's dimensions */
    size_t *starts;
    int own;          /* this PE's index */
    bool is_pe_order; /* so the blocks need no rearranging */
} grid_order;

static int pe_at(const fo_call *c, const grid_order *o, int index)
{
    int pe = o->grid ? 0 : index;
    for (int d = 0; o->grid && d < o->dimensions; index /= o->grid->extent[o->by_cost[d++]])
        pe = fo_moved(c, pe, o->by_cost[d], index);
    return pe;
}

static grid_order order_blocks(const fo_call *c, bool by_dimension)
{
    const fo_grid *const grid = by_dimension ? fo_grid_of(c) : NULL;
    grid_order o = {.grid = grid,
                    .dimensions = grid ? grid->dimensions : 1,
                    .by_cost = grid ? dimensions_of(c)->costliest_first : NULL,
                    .starts = offsets_workspace(c, (size_t)c->pes + 1),
                    .is_pe_order = true};
    if (!o.starts)
        return o;
    o.starts[0] = 0;
    for (int i = 0; i < c->pes; i++) {
        const int pe = pe_at(c, &o, i);
        o.starts[i + 1] = o.starts[i] + fo_block_size(c, pe);
        o.own = pe == c->pe ? i : o.own;
        o.is_pe_order &= pe == i;
    }
    return o;
}

static fo_range ordered_block(const grid_order *o, fo_range vector, int index)
{
    return fo_slice(vector, o->starts[index], o->starts[index + 1] - o->starts[index]);
}

/* A PE is the member before its place, so the block of its place is its ring's result. `rank` is an
 * index into o->by_cost. */
static ring line_of(const fo_call *c, const grid_order *o, fo_range vector, int rank)
{
    int stride = 1;
    for (int d = 0; o->grid && d < rank; d++)
        stride *= o->grid->extent[o->by_cost[d]];
    const int size = o->grid ? o->grid->extent[o->by_cost[rank]] : c->pes;
    const int place = o->own / stride % size, first = o->own - o->own % (stride * size);
    const size_t start = o->starts[first];
    return (ring){.size = size,
                  .me = fo_mod(place - 1, size),
                  .before = pe_at(c, o, o->own + (fo_mod(place - 1, size) - place) * stride),
                  .after = pe_at(c, o, o->own + (fo_mod(place + 1, size) - place) * stride),
                  .part = fo_slice(vector, start, o->starts[first + stride * size] - start),
                  .starts = o->starts + first,
                  .stride = stride};
}

/* An unsegmented call's segment is one PE's block, but a line's messages may hold many. */
static void line_rounds(fo_schedule *s, const fo_call *c, const ring *line, int first)
{
    fo_call call = *c;
    if (!fo_value(c, "segment") && line->part.count)
        call.segment = line->part.count;
    ring_rounds(s, &call, line, 1, first, first + line->size - 1);
}

void ring_reduce_scatter(fo_schedule *s, const fo_call *c, bool by_dimension)
{
    const grid_order o = order_blocks(c, by_dimension);
    if (!o.starts)
        return;
    const fo_range sums = fo_tmp(0, c->src.count);
    for (int i = 0; !o.is_pe_order && i < c->pes; i++)
        fo_copy(s, ordered_block(&o, sums, i), fo_pe_block(c, c->src, pe_at(c, &o, i)));
    if (c->pes == 1)
        fo_copy(s, c->dst, c->src);
    fo_range input = o.is_pe_order ? c->src : sums;
    size_t tmp = sums.count;
    for (int d = o.dimensions - 1; d >= 0; d--) {
        ring line = line_of(c, &o, sums, d);
        if (line.size == 1)
            continue;
        line.input = input;
        line.recv_range = input.buffer == FO_SRC ? line.part : fo_tmp(tmp, line.part.count);
        if (line.stride == 1)
            line.result = c->dst;
        line_rounds(s, c, &line, 0);
        tmp += input.buffer == FO_SRC ? 0 : line.part.count;
        input = sums;
    }
}

void ring_allgather(fo_schedule *s, const fo_call *c, bool by_dimension)
{
    const grid_order o = order_blocks(c, by_dimension);
    if (!o.starts)
        return;
    const fo_range vector = o.is_pe_order ? c->dst : fo_tmp(0, c->dst.count);
    fo_copy(s, ordered_block(&o, vector, o.own), c->src);
    for (int d = 0; d < o.dimensions; d++) {
        const ring line = line_of(c, &o, vector, d);
        line_rounds(s, c, &line, line.size - 1);
    }
    for (int i = 0; !o.is_pe_order && i < c->pes; i++)
        fo_copy(s, fo_pe_block(c, c->dst, pe_at(c, &o, i)), ordered_block(&o, vector, i));
}
