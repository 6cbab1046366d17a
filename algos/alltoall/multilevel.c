/* Every block goes directly to its destination, so no link carries more than it must. With the PEs
 * in the order of their groups, a short shift stays mostly within the groups and a long one leaves
 * them. The shifts are therefore interleaved, and the blocks are sent in segments, so that the
 * links of all levels are busy at once and no PE is the target of many.
 *
 * Source: the shifts and the limit on sends in flight are those of alltoall_intra_scattered.c of
 * MPICH, which takes them in rank order. */
#include "algos/alltoall/direct.h"
#include "algos/powers.h"
#include "base/memory.h"
#include "core/locality.h"

/* Multiples of a stride near P over the golden ratio spread evenly, however many are taken. If it
 * has no factor in common with P, they visit every shift. */
static int stride_for(int pes)
{
    int stride = MAX((int)(0.618 * pes), 1);
    while (greatest_common_divisor(stride, pes) != 1)
        stride++;
    return stride;
}

static fo_range segment_of(const fo_call *c, fo_range block, size_t segment)
{
    return fo_slice(block, segment * c->segment, c->segment);
}

static void multilevel(fo_schedule *s, const fo_call *c)
{
    const locality *const l = locality_of(c);
    if (!l)
        return;
    const int place = l->groups[l->group_of[c->pe]].first, stride = stride_for(c->pes);
    const size_t segments = divide_up(largest_block(c), c->segment);
    const int window = fo_value(c, "window");
    int64_t round = 0;
    copy_directly(s, c);
    for (size_t k = 0; k < segments; k++)
        for (int shift = stride % c->pes; shift; shift = (shift + stride) % c->pes, round++) {
            const int to = l->order[(place + shift) % c->pes];
            const int from = l->order[fo_mod(place - shift, c->pes)];
            const fo_range sent = segment_of(c, fo_pe_block(c, c->src, to), k);
            const fo_range received = segment_of(c, result_block(c, c->pe, from), k);
            fo_round(s, round);
            if (sent.count)
                fo_send(s, to, segment_of(c, result_block(c, to, c->pe), k), sent);
            fo_round(s, round + window);
            if (received.count)
                receive(s, from, received);
        }
}

/* Nothing is forwarded, so segments only serve to interleave the shifts. */
static int stages(const fo_call *c)
{
    (void)c;
    return 2;
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "multilevel",
    .summary = "direct sends in segments, to near and far PEs in turn",
    .collectives = FO_ALLTOALL | FO_UNEVEN,
    .steps = multilevel,
    .parameters = {{"window", "how many segments the sends may be ahead of the receives", 16, 1,
                    1024}},
    .segmenting = FO_SEGMENTS_BY_DEFAULT,
    .stages = stages,
};
