/* Estimates the times of the algorithms that follow the topology's groups, and of those that both
 * Open MPI and MPICH run in rank order. docs/guides/clusters.md describes the choice. */
#include "tuning/network.h"

#include "base/memory.h"

#include <math.h>

enum {
    TREE_COLLECTIVES = FO_BCAST | FO_REDUCE | FO_ALLREDUCE,
    ESTIMATED_COLLECTIVES = TREE_COLLECTIVES | FO_ALLGATHER | FO_REDUCE_SCATTER,
};

/* Shorter calls have too little to gain to pay for a summary. */
enum { MIN_BYTES = 1 << 10 };

/* The estimates are rough, so a gain must be at least this large to be expected. */
static const double MIN_GAIN = 1.2;

/* How much slower than the best in rank order `multilevel` may seem, where it avoids the worst. */
static const double MAX_LOSS = 1.1;

static double step_us(step_cost cost, double bytes)
{
    return cost.latency_us + bytes * cost.us_per_byte;
}

/* The steps at distances 1, 2, 4..., whose messages grow by `growth` from each to the next. */
static double doubling_us(const network_summary *n, const step_cost *steps, double first_bytes,
                          double growth)
{
    double us = 0;
    for (int k = 0; k < n->doublings; k++, first_bytes *= growth)
        us += step_us(steps[k], first_bytes);
    return us;
}

static double ring_us(const network_summary *n, double block_bytes)
{
    return (n->pes - 1) * step_us(n->ring, block_bytes);
}

/* A library picks among these by the size alone. */
typedef struct rank_order_times {
    double short_us;             /* its algorithm for short messages */
    double doubling_us, ring_us; /* those for long ones, which it takes to be equally good */
} rank_order_times;

static rank_order_times rank_order_times_of(const network_summary *n, fo_collective collective,
                                            double bytes)
{
    /* The steps of a doubling add up to P - 1 blocks, also if P is not a power of two. */
    const double block = collective_has_block_per_pe(collective) ? bytes : bytes / n->pes;
    const double shortest = block * (n->pes - 1) / (ldexp(1, n->doublings) - 1);
    const double allgather_us = doubling_us(n, n->exchanges, shortest, 2);
    if (collective_has_block_per_pe(collective))
        return (rank_order_times){allgather_us, allgather_us, ring_us(n, block)};
    if (collective == FO_ALLREDUCE)
        return (rank_order_times){doubling_us(n, n->exchanges, bytes, 1),
                                  2 * doubling_us(n, n->exchanges, bytes / 2, 0.5),
                                  2 * ring_us(n, block)};
    const double scatter_us = doubling_us(n, n->binomial, shortest, 2);
    /* Unless P is a power of two, the longest edge leads to a shallow subtree, and overlaps. */
    const double overlap_us =
        n->pes & (n->pes - 1) ? step_us(n->binomial[n->doublings - 1], bytes) : 0;
    return (rank_order_times){doubling_us(n, n->binomial, bytes, 1) - overlap_us,
                              scatter_us + allgather_us, scatter_us + ring_us(n, block)};
}

/* The busiest link's time, and that of one piece to pass through a tree, which is up to twice
 * as deep as that of `hierarchical`. Until there are enough
 * pieces for the trees to rotate fully, some links carry more than their share. */
static double multilevel_us(const network_summary *n, fo_collective collective, double bytes)
{
    const double blocks = collective_has_block_per_pe(collective) ? n->pes : 1;
    const double us_per_byte = collective_has_root(collective)
                                   ? MAX(n->spread_us_per_byte, n->narrowest_us_per_byte)
                                   : n->spread_us_per_byte;
    const double us_per_piece_byte =
        n->hierarchical.us_per_byte + us_per_byte * MAX(blocks, n->widest_group / 2.0);
    const double pieces =
        MAX(sqrt(bytes * us_per_piece_byte / (blocks * n->overhead_us + 1e-3)), 1);
    return blocks * (bytes * us_per_byte + pieces * n->overhead_us) +
           2 * n->hierarchical.latency_us +
           (pieces > 1 ? bytes / pieces * us_per_piece_byte : bytes * n->hierarchical.us_per_byte);
}

static network_choice choose(const network_summary *n, fo_collective collective, uint64_t bytes)
{
    if (n->is_assumed && !n->has_groups)
        return CHOOSE_NEITHER;
    /* Any algorithm spends at least this on combining, which makes its gain smaller. */
    const double work_us = collective_reduces(collective) * n->combine_us_per_byte * (double)bytes *
                           (double)collective_blocks(collective, n->pes);
    const double passes = collective == FO_ALLREDUCE ? 2 : 1;
    const double tree_us = collective & TREE_COLLECTIVES && n->has_groups
                               ? work_us + passes * step_us(n->hierarchical, (double)bytes)
                               : INFINITY;
    const double pipeline_us = work_us + passes * multilevel_us(n, collective, (double)bytes);
    const rank_order_times other = rank_order_times_of(n, collective, (double)bytes);
    const double best_us = work_us + MIN(other.short_us, MIN(other.doubling_us, other.ring_us));
    if (tree_us <= pipeline_us)
        return tree_us * MIN_GAIN <= best_us ? CHOOSE_HIERARCHICAL : CHOOSE_NEITHER;
    /* Where the order of the ranks suits a ring, the library may still pick the doubling. */
    const bool avoids_doubling =
        pipeline_us <= MAX_LOSS * best_us && pipeline_us * MIN_GAIN <= work_us + other.doubling_us;
    return pipeline_us * MIN_GAIN <= best_us || avoids_doubling ? CHOOSE_MULTILEVEL
                                                                : CHOOSE_NEITHER;
}

fo_status network_choose(const pe_set *set, network_summary *kept, fo_collective collective,
                         uint64_t bytes, network_choice *choice, fo_error *error)
{
    *choice = CHOOSE_NEITHER;
    if (set->size < 2 || !(collective & ESTIMATED_COLLECTIVES) ||
        bytes < divide_up(MIN_BYTES, collective_blocks(collective, set->size)))
        return FO_OK;
    if (!kept->pes)
        TRY(network_summarize(set, kept, error));
    *choice = choose(kept, collective, bytes);
    return FO_OK;
}
