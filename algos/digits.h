/* Allgather and alltoall among PEs that are numbered in a mixed radix. There is a round for each
 * digit, in which the PEs that differ only in that digit exchange directly. */
#ifndef ALGOS_DIGITS_H
#define ALGOS_DIGITS_H

#include "fanout.h"

enum { MAX_DIGITS = 32 };

typedef struct numbering {
    int digits;            /* at least 1 */
    int radix[MAX_DIGITS]; /* the least significant first; their product is P */

    /* Optional: the digits are a PE's places in these dimensions of the grid, the most significant
     * first. Otherwise a PE's number is its position. */
    const int *dimensions;
} numbering;

/* The largest factor of `count` up to the radix, or else the smallest one above it. */
int next_factor(int count, int radix);

void exchange_by_digits(fo_schedule *s, const fo_call *c, const numbering *n);

#endif
