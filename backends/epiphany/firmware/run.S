/* Starts the host's program on an exact cycle. backends/epiphany/abi.h names its registers. */
#include "protocol.h"

#define CALLS_LEFT r2
#define EPOCH r25
#define ONE r28
#define INFINITY_DOUBLED r29
#define ALL_ONES r30
#define ZERO r31

#define START r0
#define PROGRAM r1
#define T0 r3
#define T1 r12
#define MAX_NOPS 16

    .text

/* uint64_t run_program(uint32_t start): waits until timer 0 reads `start`, and jumps to the program.
 * That returns the timer as its calls began in the low word, and as they ended in the high one. */
    .balignw 4, 0x01a2
    .global _run_program
_run_program:
    mov T0, #CONTROL_ADDRESS
    ldr PROGRAM, [T0, #0]
    ldr CALLS_LEFT, [T0, #1]
    mov EPOCH, #0
    mov ZERO, #0
    mov ONE, #1
    lsl INFINITY_DOUBLED, ONE, #24
    sub INFINITY_DOUBLED, ZERO, INFINITY_DOUBLED
    sub ALL_ONES, ZERO, ONE

    /* A polling loop ends up to a pass late, so it stops short and a run of NOPs does the rest. */
    .balignw 4, 0x01a2
1:  movfs T0, ctimer0
    sub.l T0, T0, START
    sub T1, T0, #MAX_NOPS
    bgt.l 1b
    sub.l T0, T0, #0
    movlt T0, ZERO
    lsl.l T0, T0, #1
    mov T1, %low(.Lstart)
    sub T1, T1, T0
    jr T1
    .rept MAX_NOPS
    nop
    .endr
.Lstart:
    jr PROGRAM
