/* The registers of a program that the host generates, and how it begins and ends. */
#ifndef BACKENDS_EPIPHANY_ABI_H
#define BACKENDS_EPIPHANY_ABI_H

#include "backends/epiphany/assembler.h"

enum {
    /* Timer 0 before the first call and after the last, which the program returns. */
    R_STARTED = 0,
    R_FINISHED = 1,
    R_RETURN = 14,

    /* firmware/run.S sets these. */
    R_CALLS_LEFT = 2,
    R_EPOCH = 25,
    R_ONE = 28,
    R_INFINITY_DOUBLED = 29, /* a float's bits shifted left once: only a NaN's are above it */
    R_ALL_ONES = 30,
    R_ZERO = 31,

    R_T0 = 3,
    R_T1 = 12,
    R_T2 = R_FINISHED,

    /* The interpreter loads an entry's words into these, in pairs. */
    R_WAIT_AT = 16,
    R_WAIT_FOR,
    R_HANDLER,
    R_OPERANDS, /* and the next two */
    R_SIGNAL_AT = R_OPERANDS + 3,
    R_SIGNAL,
    R_NEXT_ENTRY,

    R_PASSES = 26,
    R_PASSES_MADE = 27,

    /* Sixteen words each. */
    R_LEFT_DATA = 32,
    R_RIGHT_DATA = 48,
};

/* A flag holds the epoch plus the signals sent in this call. The epoch starts at 0, and grows with
 * each call by more than a schedule has signals. */
enum { EPOCH_STEP = 1 << 26, MAX_CALLS = 32 };

/* Returns the address at which each call begins. */
static inline uint32_t abi_begin(assembler *a)
{
    asm_read_special(a, R_STARTED, CTIMER0);
    return asm_address(a);
}

static inline void abi_end(assembler *a, uint32_t call)
{
    asm_read_special(a, R_FINISHED, CTIMER0);
    asm_set(a, R_T0, EPOCH_STEP);
    asm_alu(a, ADD, R_EPOCH, R_EPOCH, R_T0);
    asm_alu_immediate(a, SUB, R_CALLS_LEFT, R_CALLS_LEFT, 1);
    asm_branch(a, NE, call);
    asm_jump(a, R_RETURN);
}

#endif
