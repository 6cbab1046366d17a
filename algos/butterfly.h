/* Reduce-scatter on a butterfly, then the reverse: an allgather, or a gather to active rank 0.
 *
 * At each level, a group of active ranks that own the same blocks splits them. Each keeps one
 * share, and sends every other share to its new owner. */
#ifndef ALGOS_BUTTERFLY_H
#define ALGOS_BUTTERFLY_H

#include "algos/fold.h"

enum { MAX_BUTTERFLY_LEVELS = 31 };

typedef struct butterfly butterfly;
struct butterfly {
    int levels;
    int radix[MAX_BUTTERFLY_LEVELS]; /* the size of each level's groups */
    /* The share that `active_rank` keeps at `level`, and the rank in its group that keeps
     * `share`. */
    int (*share)(const butterfly *b, int level, int active_rank);
    int (*owner)(const butterfly *b, int level, int active_rank, int share);
    int (*pe)(const butterfly *b, const fo_call *c, int active_rank); /* NULL for fold_pe */
    const void *data;
    bool keeps_order; /* with radix 2: the lower share's partial result is the left operand */
    /* A reduce-scatter leaves the blocks in PE order, and ends by sending each to its PE. Otherwise
     * they are first arranged in the order of the ranks that will own them. */
    bool redistributes;
};

/* The call's reduce or allreduce, on `copies` concurrent butterflies that share the data. Each
 * connects the active ranks of `f`. */
void butterfly_reduction(fo_schedule *s, const fo_call *c, fold f, const butterfly *b, int copies);

/* The call's reduce-scatter or allgather, likewise. The copies share each PE's block. */
void butterfly_reduce_scatter(fo_schedule *s, const fo_call *c, fold f, const butterfly *b,
                              int copies);
void butterfly_allgather(fo_schedule *s, const fo_call *c, fold f, const butterfly *b, int copies);

/* Butterflies on the active ranks of fold_for_radix. The groups of the first are at distance 1,
 * radix, radix^2..., and those of the second at the falling distances. */
butterfly butterfly_nearest_first(fold f, int radix);
butterfly butterfly_farthest_first(fold f, int radix);

/* A reduce or allreduce on one butterfly whose groups are at distance 1, radix, radix^2... */
void radix_reduction(fo_schedule *s, const fo_call *c, team t, int radix);

/* A reduce-scatter among all PEs, on one butterfly whose groups are at falling distances. */
void radix_reduce_scatter(fo_schedule *s, const fo_call *c, int radix);

#endif
