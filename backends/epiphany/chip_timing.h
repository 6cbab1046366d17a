/* The three figures that emulated times rest on, and that the self-test measures. */
#ifndef BACKENDS_EPIPHANY_CHIP_TIMING_H
#define BACKENDS_EPIPHANY_CHIP_TIMING_H

#include "base/error.h"

#include <stddef.h>

typedef struct chip_timing {
    double store_cycles;    /* the least mean interval between a core's remote stores */
    double hop_cycles;      /* from one router to the next */
    double conflict_cycles; /* for which an incoming write keeps a core out of its bank */
} chip_timing;

/* The reference manual's figures, which the emulator uses unless it is given others. */
#define MANUAL_TIMING ((chip_timing){1, 1.5, 1})

/* The figures are kept to hundredths of a cycle. */
enum { TIMING_SCALE = 100 };

/* The most that the emulator has room for. */
enum { MAX_STORE_CYCLES = 64, MAX_HOP_CYCLES = 3, MAX_CONFLICT_CYCLES = 8 };

/* In the order of chip_timing. */
typedef enum timing_figure { FIGURE_STORE, FIGURE_HOP, FIGURE_CONFLICT, FIGURES } timing_figure;

const char *timing_name(timing_figure which);
double timing_of(const chip_timing *timing, timing_figure which);

/* FO_BAD_INPUT unless the text is a number that the emulator can take for that figure. */
fo_status timing_read(timing_figure which, const char *text, chip_timing *timing, fo_error *error);

/* FO_BAD_INPUT, naming the figure, unless the emulator can take all three. */
fo_status timing_check(const chip_timing *timing, fo_error *error);

#endif
