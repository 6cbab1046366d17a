#include "algos/butterfly.h"

#include "core/workspace.h"

/* One PE's state in one butterfly. */
typedef struct butterfly_state {
    const fo_call *call;
    const butterfly *butterfly;
    fold fold;
    fo_range part;        /* of dst or tmp, in one block for each active rank */
    const size_t *starts; /* of the blocks in `part`; NULL if they are nearly equal */
    bool part_is_free;    /* it can receive the first message */
    fo_range result;      /* if not empty, takes the last level's sum instead of `part` */
    /* At the start of a level, this PE owns `width` blocks from `first`. */
    int first[MAX_BUTTERFLY_LEVELS + 1], width[MAX_BUTTERFLY_LEVELS + 1];
} butterfly_state;

static int own_share(const butterfly_state *l, int level)
{
    return l->butterfly->share(l->butterfly, level, l->fold.active_rank);
}

static int pe_of(const butterfly_state *l, int active_rank)
{
    const butterfly *const b = l->butterfly;
    return b->pe ? b->pe(b, l->call, active_rank) : fold_pe(l->call, l->fold, active_rank);
}

static int owner_pe(const butterfly_state *l, int level, int share)
{
    return pe_of(l, l->butterfly->owner(l->butterfly, level, l->fold.active_rank, share));
}

static fo_range blocks_from(const butterfly_state *l, int first, int width)
{
    if (l->starts)
        return fo_slice(l->part, l->starts[first], l->starts[first + width] - l->starts[first]);
    return fo_blocks(l->call, l->part, first, first + width, l->fold.active_count);
}

static fo_range share_range(const butterfly_state *l, int level, int share)
{
    return blocks_from(l, l->first[level] + share * l->width[level + 1], l->width[level + 1]);
}

/* Of nearly equal blocks the first are the longest, so there is no need to search those. */
static size_t longest_share(const butterfly_state *l, int level)
{
    const int width = l->width[level + 1];
    size_t longest = 0;
    for (int first = 0; first < (l->starts ? l->fold.active_count : 1); first += width)
        if (blocks_from(l, first, width).count > longest)
            longest = blocks_from(l, first, width).count;
    return longest;
}

static butterfly_state state_of(const fo_call *c, fold f, const butterfly *b)
{
    butterfly_state l = {.call = c, .butterfly = b, .fold = f, .width = {f.active_count}};
    for (int level = 0; level < b->levels; level++) {
        l.width[level + 1] = l.width[level] / b->radix[level];
        l.first[level + 1] = l.first[level] + own_share(&l, level) * l.width[level + 1];
    }
    return l;
}

/* Where the `nth` message for `range` is received, given the level's `slots` in tmp: the first of
 * them, which is as long as any share. */
static fo_range recv_range(const butterfly_state *l, int level, int nth, fo_range range,
                           fo_range slots)
{
    const int slot = nth - (level == 0 && l->part_is_free);
    return slot < 0 ? range : fo_tmp(slots.first + (size_t)slot * slots.count, range.count);
}

/* Returns where the free part of tmp now starts. */
static size_t scatter(fo_schedule *s, const butterfly_state *l, int level, fo_range input,
                      size_t tmp)
{
    const int radix = l->butterfly->radix[level], me = own_share(l, level);
    const fo_range kept = share_range(l, level, me);
    const fo_range slots = fo_tmp(tmp, longest_share(l, level));
    const fo_range sum = level + 1 == l->butterfly->levels && l->result.count ? l->result : kept;
    const bool own_is_right = l->butterfly->keeps_order && me > 0;
    fo_round(s, 2 * (int64_t)level);
    for (int i = 1; i < radix; i++) {
        const int to = (me + i) % radix;
        const fo_range range = share_range(l, level, to);
        if (range.count)
            fo_send(s, owner_pe(l, level, to), recv_range(l, level, i - 1, range, slots),
                    same_part(input, range));
    }
    fo_round(s, 2 * (int64_t)level + 1);
    for (int i = 1; i < radix && kept.count; i++) {
        const fo_range arrived = recv_range(l, level, i - 1, kept, slots);
        receive(s, owner_pe(l, level, fo_mod(me - i, radix)), arrived);
        const fo_range own = i == 1 ? same_part(input, kept) : sum;
        fo_combine(s, sum, own_is_right ? arrived : own, own_is_right ? own : arrived);
    }
    return recv_range(l, level, radix - 1, kept, slots).first;
}

/* A gather is a scatter from active rank 0, reversed. Returns the level at which this PE sends its
 * blocks, and sets their receiver. Returns -1 for active rank 0. */
static int last_hop(const butterfly_state *l, int *receiver)
{
    int last = -1;
    for (int level = 0, at = 0; level < l->butterfly->levels && at != l->fold.active_rank;
         level++) {
        last = level;
        *receiver = at;
        at = l->butterfly->owner(l->butterfly, level, at, own_share(l, level));
    }
    return last;
}

static void gather(fo_schedule *s, const butterfly_state *l)
{
    const bool to_all = l->call->collective != FO_REDUCE;
    int receiver = 0;
    const int last = to_all ? -1 : last_hop(l, &receiver);
    for (int level = l->butterfly->levels - 1; level >= 0 && level >= last; level--) {
        const int radix = l->butterfly->radix[level], me = own_share(l, level);
        const fo_range kept = share_range(l, level, me);
        const int64_t round = 2 * (int64_t)(2 * MAX_BUTTERFLY_LEVELS - level);
        fo_round(s, round);
        if (level == last && kept.count)
            fo_send(s, pe_of(l, receiver), kept, kept);
        for (int i = 1; to_all && i < radix && kept.count; i++)
            fo_send(s, owner_pe(l, level, (me + i) % radix), kept, kept);
        fo_round(s, round + 1);
        for (int i = 1; level != last && i < radix; i++) {
            const int from = fo_mod(me - i, radix);
            const fo_range range = share_range(l, level, from);
            if (range.count)
                receive(s, owner_pe(l, level, from), range);
        }
    }
}

void butterfly_reduction(fo_schedule *s, const fo_call *c, fold f, const butterfly *b, int copies)
{
    const fo_range input = fold_in(s, c, f);
    if (f.team.size == 1)
        fo_copy(s, c->dst, input);
    size_t tmp = f.team.tmp;
    for (int i = 0; f.role != EXTRA_RANK && i < copies; i++) {
        butterfly_state l = state_of(c, f, &b[i]);
        l.part = fo_block(c, c->dst, i, copies);
        l.part_is_free = f.pairs == 0;
        for (int level = 0; level < b[i].levels; level++)
            tmp = scatter(s, &l, level, level ? c->dst : input, tmp);
        gather(s, &l);
    }
    fo_round(s, INT64_MAX);
    if (c->collective == FO_ALLREDUCE)
        fold_out(s, c, f);
}

static int distance(const butterfly *b, int level)
{
    int hop = 1;
    for (int i = 0; i < level; i++)
        hop *= b->radix[i];
    return hop;
}

static int digit(const butterfly *b, int level, int active_rank)
{
    return active_rank / distance(b, level) % b->radix[level];
}

static int with_digit(const butterfly *b, int level, int active_rank, int share)
{
    return active_rank + (share - digit(b, level, active_rank)) * distance(b, level);
}

butterfly butterfly_nearest_first(fold f, int radix)
{
    butterfly b = {.share = digit, .owner = with_digit};
    for (int left = f.active_count; left > 1; left /= radix)
        b.radix[b.levels++] = left < radix ? left : radix;
    return b;
}

static int falling_distance(const butterfly *b, int level)
{
    return distance(b, b->levels) / distance(b, level + 1);
}

static int high_digit(const butterfly *b, int level, int active_rank)
{
    return active_rank / falling_distance(b, level) % b->radix[level];
}

static int with_high_digit(const butterfly *b, int level, int active_rank, int share)
{
    return active_rank + (share - high_digit(b, level, active_rank)) * falling_distance(b, level);
}

butterfly butterfly_farthest_first(fold f, int radix)
{
    const butterfly rising = butterfly_nearest_first(f, radix);
    butterfly b = {.levels = rising.levels, .share = high_digit, .owner = with_high_digit};
    for (int level = 0; level < b.levels; level++)
        b.radix[level] = rising.radix[b.levels - 1 - level];
    return b;
}

void radix_reduction(fo_schedule *s, const fo_call *c, team t, int radix)
{
    const fold f = fold_for_radix(t, radix);
    const butterfly b = butterfly_nearest_first(f, radix);
    butterfly_reduction(s, c, f, &b, 1);
}

/* The active rank that owns a block of `part` after the last level. */
static int last_owner(const butterfly_state *l, int block)
{
    const butterfly *const b = l->butterfly;
    int at = 0;
    for (int level = 0; level < b->levels; level++)
        at = b->owner(b, level, at, block / l->width[level + 1] % b->radix[level]);
    return at;
}

/* The PEs whose data a block of `part` has: an active rank, and its extra rank if it has one. */
typedef struct pe_run {
    int first, end;
} pe_run;

static pe_run pes_in(const butterfly_state *l, int block)
{
    const bool is_same = l->butterfly->redistributes || l->butterfly->owner == with_high_digit;
    const int rank = is_same ? block : last_owner(l, block);
    return (pe_run){pe_of(l, rank), pe_of(l, rank) + 1 + (rank < l->fold.pairs)};
}

/* One of the concurrent butterflies, and so one part of each PE's block. */
typedef struct portion {
    int copy, copies;
} portion;

static fo_range portion_of(const fo_call *c, fo_range block, portion p)
{
    return fo_block(c, block, p.copy, p.copies);
}

/* Sets `part` to the portions of all blocks of `vector`, from element `first` of tmp. Returns
 * whether they lie there as they do in `vector`. */
static bool arrange(butterfly_state *l, size_t *starts, fo_range vector, portion p, size_t first)
{
    bool is_pe_order = p.copies == 1;
    starts[0] = 0;
    for (int block = 0, next_pe = 0; block < l->fold.active_count; block++) {
        const pe_run pes = pes_in(l, block);
        starts[block + 1] = starts[block];
        for (int pe = pes.first; pe < pes.end; pe++)
            starts[block + 1] += portion_of(l->call, fo_pe_block(l->call, vector, pe), p).count;
        is_pe_order &= pes.first == next_pe;
        next_pe = pes.end;
    }
    l->starts = starts;
    l->part = fo_tmp(first, starts[l->fold.active_count]);
    return is_pe_order;
}

/* Copies the portions of `vector` into `part`, or back if `unpacks`. */
static void pack(fo_schedule *s, const butterfly_state *l, fo_range vector, portion p, bool unpacks)
{
    size_t at = 0;
    for (int block = 0; block < l->fold.active_count; block++) {
        const pe_run pes = pes_in(l, block);
        for (int pe = pes.first; pe < pes.end; pe++) {
            const fo_range plain = portion_of(l->call, fo_pe_block(l->call, vector, pe), p);
            const fo_range packed = fo_slice(l->part, at, plain.count);
            fo_copy(s, unpacks ? plain : packed, unpacks ? packed : plain);
            at += plain.count;
        }
    }
}

/* Gives the reduced block that this PE owns to the PEs that it is for, and gets this PE's. */
static void deliver(fo_schedule *s, const butterfly_state *l, portion p)
{
    const fo_call *const c = l->call;
    const int block = l->first[l->butterfly->levels], rank = l->fold.active_rank;
    const pe_run pes = pes_in(l, block);
    size_t at = l->starts[block];
    for (int pe = pes.first; l->fold.role != EXTRA_RANK && pe < pes.end; pe++) {
        const fo_range to = portion_of(c, (fo_range){FO_DST, 0, fo_block_size(c, pe)}, p);
        if (pe == c->pe)
            fo_copy(s, to, fo_slice(l->part, at, to.count));
        else if (to.count)
            fo_send(s, pe, to, fo_slice(l->part, at, to.count));
        at += to.count;
    }
    const int owner = pe_of(l, l->butterfly->redistributes ? last_owner(l, rank) : rank);
    if (owner != c->pe && portion_of(c, c->dst, p).count)
        receive(s, owner, portion_of(c, c->dst, p));
}

/* tmp has the partial results, then the sum that a proxy makes, then the levels' slots. */
void butterfly_reduce_scatter(fo_schedule *s, const fo_call *c, fold f, const butterfly *b,
                              int copies)
{
    size_t *const starts = offsets_workspace(c, (size_t)f.active_count + 1);
    const fo_range sums = fo_tmp(0, c->src.count);
    fo_round(s, -1);
    const fo_range input = fold_into(s, c, f, fo_tmp(sums.count, sums.count));
    if (c->pes == 1)
        fo_copy(s, c->dst, c->src);
    size_t tmp = (f.pairs ? 2 : 1) * sums.count, first = 0;
    for (portion p = {0, copies}; starts && c->pes > 1 && p.copy < copies; p.copy++) {
        butterfly_state l = state_of(c, f, &b[p.copy]);
        l.part_is_free = arrange(&l, starts, c->src, p, first);
        first += l.part.count;
        const bool ends_in_dst = f.role == UNPAIRED_RANK && !l.butterfly->redistributes;
        if (ends_in_dst)
            l.result = portion_of(c, c->dst, p);
        fo_round(s, -1);
        if (f.role != EXTRA_RANK && !l.part_is_free)
            pack(s, &l, input, p, false);
        for (int level = 0; f.role != EXTRA_RANK && level < l.butterfly->levels; level++)
            tmp = scatter(s, &l, level, level == 0 && l.part_is_free ? input : sums, tmp);
        fo_round(s, INT64_MAX);
        if (!ends_in_dst)
            deliver(s, &l, p);
    }
}

void butterfly_allgather(fo_schedule *s, const fo_call *c, fold f, const butterfly *b, int copies)
{
    size_t *const starts = offsets_workspace(c, (size_t)f.active_count + 1);
    size_t first = 0;
    for (portion p = {0, copies}; starts && p.copy < copies; p.copy++) {
        butterfly_state l = state_of(c, f, &b[p.copy]);
        if (arrange(&l, starts, c->dst, p, first))
            l.part = c->dst;
        first += l.part.count;
        /* A proxy's portion is followed by its extra rank's. */
        const fo_range own = portion_of(c, c->src, p),
                       block = blocks_from(&l, l.first[l.butterfly->levels], 1);
        fo_round(s, 0);
        if (f.role == EXTRA_RANK) {
            if (own.count)
                fo_send(s, c->pe - 1, fo_slice(block, block.count - own.count, own.count), own);
            continue;
        }
        fo_copy(s, fo_slice(block, 0, own.count), own);
        if (block.count > own.count)
            receive(s, c->pe + 1, fo_slice(block, own.count, block.count));
        gather(s, &l);
        fo_round(s, INT64_MAX);
        if (l.part.buffer == FO_TMP)
            pack(s, &l, c->dst, p, true);
    }
    fo_round(s, INT64_MAX);
    fold_out(s, c, f);
}

void radix_reduce_scatter(fo_schedule *s, const fo_call *c, int radix)
{
    const fold f = fold_for_radix(team_of_all(c), radix);
    const butterfly b = butterfly_farthest_first(f, radix);
    butterfly_reduce_scatter(s, c, f, &b, 1);
}
