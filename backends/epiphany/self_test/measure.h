/* The self-test's measurements. Each is a difference, which leaves out the routines' own time. */
#ifndef BACKENDS_EPIPHANY_SELF_TEST_MEASURE_H
#define BACKENDS_EPIPHANY_SELF_TEST_MEASURE_H

#include "backends/epiphany/chip_timing.h"
#include "backends/epiphany/self_test/calls.h"

/* The chip must have passed the checks, and have corners at least two hops apart. */
fo_status measure_timing(caller *c, chip_timing *timing, fo_error *error);

static inline int hops_across(chip_shape shape)
{
    return shape.rows + shape.columns - 2;
}

#endif
