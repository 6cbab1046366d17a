/* Powers of two and common divisors, for counts of at least 1. */
#ifndef ALGOS_POWERS_H
#define ALGOS_POWERS_H

static inline int power_of_two_at_most(int count)
{
    return 1 << (31 - __builtin_clz((unsigned)count));
}

static inline int power_of_two_at_least(int count)
{
    return power_of_two_at_most(2 * count - 1);
}

static inline int ceiling_log2(int count)
{
    return __builtin_ctz((unsigned)power_of_two_at_least(count));
}

static inline int greatest_common_divisor(int a, int b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

#endif
