/* Each group scans by recursive doubling, and its last PE sends the group's total to its first, the
 * leader. The leaders run an exscan of the totals, and each broadcasts its result in its group.
 *
 * Source: scan_intra_smp.c of MPICH, whose leaders run a scan and then shift its results. */
#include "algos/leaders.h"
#include "algos/powers.h"
#include "algos/scan.h"

enum { TOTAL, EARLIER_GROUPS, FIRST_FREE };

/* Returns the group's total at its leader. */
static fo_range total_to_leader(fo_schedule *s, const fo_call *c, scan_team group, fo_range result)
{
    if (group.size == 1)
        return c->src;
    if (group.me == group.size - 1)
        fo_send(s, c->pe - group.me, vector(c, TOTAL),
                with_own(s, c, vector(c, TOTAL), result, c->src));
    if (group.me == 0)
        receive(s, c->pe + group.size - 1, vector(c, TOTAL));
    return vector(c, TOTAL);
}

/* A binomial bcast of the leader's `data`. Returns where this PE has it. */
static fo_range bcast_in_group(fo_schedule *s, const fo_call *c, scan_team group, fo_range data)
{
    const int subtree = group.me ? group.me & -group.me : power_of_two_at_least(group.size);
    if (group.me) {
        data = vector(c, EARLIER_GROUPS);
        receive(s, c->pe - subtree, data);
    }
    for (int hop = subtree / 2; hop > 0; hop /= 2)
        if (group.me + hop < group.size)
            fo_send(s, c->pe + hop, vector(c, EARLIER_GROUPS), data);
    return data;
}

static void smp_doubling(fo_schedule *s, const fo_call *c)
{
    const int size = group_size(c), place = c->pe % size, left = c->pes - (c->pe - place);
    const scan_team group = {left < size ? left : size, place, 1, FIRST_FREE};
    const scan_team leaders = {(c->pes + size - 1) / size, c->pe / size, size,
                               FIRST_FREE + 1 + ceiling_log2(size)};
    fo_range result = exchange_scan(s, c, group, c->src, c->dst, is_inclusive(c));
    if (leaders.size > 1) {
        const fo_range total = total_to_leader(s, c, group, result);
        const fo_range earlier =
            place ? nothing()
                  : exchange_scan(s, c, leaders, total, vector(c, EARLIER_GROUPS), false);
        if (leaders.me > 0)
            result = join(s, c->dst, bcast_in_group(s, c, group, earlier), result);
    }
    set_result(s, c->dst, result);
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "smp-doubling",
    .summary = "recursive doubling in each group and among leaders",
    .collectives = FO_SCAN | FO_EXSCAN,
    .steps = smp_doubling,
    LEADERS_PARAMETERS,
    .restriction = NEEDS_GROUPS,
    .refuses = lacks_groups,
};
