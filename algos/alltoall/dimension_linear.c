/* A direct exchange along each dimension in turn. With `group`, the dimensions are the PEs of a
 * group, and the PEs that have the same place in their groups, so every PE sends between groups.
 *
 * Source: alltoall-2dmesh.cpp of SimGrid, which forwards every block. Here an alltoall forwards
 * only the blocks that are on their way to their destinations. */
#include "algos/digits.h"
#include "core/dimensions.h"

_Static_assert(FO_MAX_DIMENSIONS <= MAX_DIGITS, "each dimension is a digit");

static void dimension_linear(fo_schedule *s, const fo_call *c)
{
    const int group = fo_value(c, "group");
    if (group) {
        exchange_by_digits(s, c, &(numbering){.digits = 2, .radix = {group, c->pes / group}});
        return;
    }
    const fo_grid *const grid = fo_grid_of(c);
    /* Both start with the costliest dimension: an allgather with its lowest digit, and an alltoall
     * with its highest. */
    const dimension_ranking *const ranking = dimensions_of(c);
    numbering n = {.digits = grid->dimensions,
                   .dimensions = c->collective == FO_ALLGATHER ? ranking->cheapest_first
                                                               : ranking->costliest_first};
    for (int d = 0; d < n.digits; d++)
        n.radix[d] = grid->extent[n.dimensions[n.digits - 1 - d]];
    exchange_by_digits(s, c, &n);
}

static bool is_not_box(const fo_call *c)
{
    const int group = fo_value(c, "group");
    return group ? c->pes % group != 0 : !fo_grid_of(c)->is_box;
}

FO_ALGORITHM = {
    .abi = FO_ABI,
    .name = "dimension-linear",
    .summary = "a direct exchange along each dimension in turn",
    .collectives = FO_ALLGATHER | FO_ALLTOALL | FO_UNEVEN,
    .steps = dimension_linear,
    .parameters = {{"group", "PEs in a row; 0 to use the topology's dimensions", 0, 0, 1 << 20}},
    .restriction = "needs PEs that form a box, or a `group` that divides them",
    .refuses = is_not_box,
};
