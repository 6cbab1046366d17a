/* Turns cycles of the Parallella's Epiphany chip into the units of costs. */
#ifndef TOPO_PARALLELLA_CYCLES_H
#define TOPO_PARALLELLA_CYCLES_H

enum {
    CHIP_CYCLES_PER_US = 600,
    PUT_CYCLES = 2, /* for each doubleword of a plain put: a load and a remote store */
};

static inline double cycles_us(double cycles)
{
    return cycles / CHIP_CYCLES_PER_US;
}

static inline double doublewords_gbs(double cycles_each)
{
    return 8 / cycles_us(cycles_each) / 1e3;
}

#endif
