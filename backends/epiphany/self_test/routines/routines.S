/* The self-test's side of a core: it calls whichever routine the host names in the mailbox. A
 * routine has its arguments in r0 to r2, leaves its results in r0 and r1, and keeps r16 and r17.
 * Only `hardware_loop` uses a hardware loop, since those may be what is broken. */
#include "mailbox.h"

#define MAILBOX r16
#define CALL r17

/* The places of the mailbox's words. */
#define ROUTINE 0
#define ARGUMENTS 1
#define GO 4
#define DONE 5
#define RESULTS 6
#define SIGNAL 8

#define TIMERS_ON_CLOCK 0x110
#define FPU_ON_INTEGERS (4 << 17)

/* The writes are 10 cycles apart, so the loads outlast them even if none conflicts. */
#define SPACED_WRITES 100
#define TIMED_LOADS 1200

.macro routine name
    .balignw 8, 0x01a2
    .global \name
\name:
.endm

    .section .vectors, "ax"
    .global start
start:
    b.l leave_interrupt

    .text
routine leave_interrupt
    mov r0, #0x3FE
    movts imask, r0
    mov r0, %low(.Lrunning)
    movts iret, r0
    rti
.Lrunning:
    gid
    mov r0, #0
    sub r0, r0, #1
    movts ctimer0, r0
    movts ctimer1, r0
    mov r0, #TIMERS_ON_CLOCK
    movts config, r0
    mov MAILBOX, #MAILBOX_ADDRESS
    mov CALL, #0
1:  ldr r0, [MAILBOX, #GO]
    sub r1, r0, CALL
    beq 1b
    mov CALL, r0
    ldr r3, [MAILBOX, #ROUTINE]
    ldr r0, [MAILBOX, #ARGUMENTS]
    ldr r1, [MAILBOX, #ARGUMENTS + 1]
    ldr r2, [MAILBOX, #ARGUMENTS + 2]
    jalr r3
    str r0, [MAILBOX, #RESULTS]
    str r1, [MAILBOX, #RESULTS + 1]
    str CALL, [MAILBOX, #DONE]
    b 1b

routine nothing
    rts

/* (a, b) gives ((a + b) ^ a << 5) - ((a & b) | b >> 3), and a * b. */
routine integer_arithmetic
    mov r4, #TIMERS_ON_CLOCK
    mov r5, r4
    movt r5, %high(FPU_ON_INTEGERS)
    movts config, r5
    add r2, r0, r1
    lsl r3, r0, #5
    eor r2, r2, r3
    and r3, r0, r1
    lsr r5, r1, #3
    orr r3, r3, r5
    imul r1, r0, r1
    sub r0, r2, r3
    mov r1, r1 /* waits for the product, before the FPU's mode changes */
    movts config, r4
    rts

/* (a, b) gives a + b and a * b. */
routine float_arithmetic
    fadd r2, r0, r1
    fmul r1, r0, r1
    mov r0, r2
    rts

/* (from, to) copies a doubleword, and gives it. */
routine copy
    mov r2, r1
    ldrd r0, [r0]
    strd r0, [r2]
    rts

/* (word, passes) adds 3 to a word of memory in each pass, from 0. Gives it, and the passes made. */
routine hardware_loop
    mov r2, #0
    str r2, [r0]
    movts lc, r1
    mov r1, #0
    mov r3, %low(.Lfirst)
    movts ls, r3
    mov r3, %low(.Llast)
    movts le, r3
    .balignw 8, 0x01a2
.Lfirst:
    ldr.l r2, [r0, #0]
    .rept 3
    add.l r2, r2, #1
    .endr
    str.l r2, [r0, #0]
    add.l r1, r1, #2
    ldr.l r3, [r0, #0]
.Llast:
    sub.l r1, r1, #1
    mov r0, r3
    rts

/* (readings, count, passes) reads each timer, spins, and reads each again. The code of the two
 * rounds is the same, so every timer's two readings are equally far apart. */
routine read_timers
    mov r7, #4 /* the offset of this round's reading */
1:  mov r3, r0
    mov r4, r1
2:  ldr r5, [r3]
    ldr r5, [r5]
    str r5, [r3, r7]
    add r3, r3, #12
    sub r4, r4, #1
    bne 2b
    sub r4, r7, #8
    beq 4f
3:  sub r2, r2, #1
    bne 3b
    mov r7, #8
    b 1b
4:  rts

/* (to) gives the cycles that MANY_STORES or FEW_STORES doublewords take to store. */
.macro timed_stores name, count
routine \name
    movfs r1, ctimer0
    .rept \count
    strd r2, [r0]
    .endr
    movfs r0, ctimer0
    sub r0, r1, r0
    rts
.endm

    timed_stores few_stores, FEW_STORES
    timed_stores many_stores, MANY_STORES

/* (timer) sets another core's timer 1 to this core's timer 0. It counts on from the cycle in which
 * the write arrives, which a polling loop could tell only to within a pass. */
routine send_time
    movfs r1, ctimer0
    str r1, [r0]
    rts

/* Gives timer 1 less timer 0. */
routine timer_difference
    movfs r0, ctimer1
    movfs r1, ctimer0
    sub r0, r0, r1
    rts

/* (to) waits for a signal, and then writes 1, 2, 3... to one word. */
routine spaced_writes
    ldr r1, [MAILBOX, #SIGNAL]
    sub r1, r1, #0
    beq spaced_writes
    mov r1, #0
    str r1, [MAILBOX, #SIGNAL]
    .balignw 8, 0x01a2
1:  add r1, r1, #1
    str r1, [r0]
    .rept 3
    nop
    .endr
    sub r2, r1, #SPACED_WRITES
    bne 1b
    rts

/* (from, written, signal) signals the writer, and loads in every cycle. Gives the cycles, and the
 * number of writes that arrived in them. */
routine timed_loads
    mov r3, #0
    str r3, [r1]
    str CALL, [r2]
    movfs r2, ctimer0
    .rept TIMED_LOADS / 4
    .irp register, r4, r5, r6, r7
    ldr \register, [r0]
    .endr
    .endr
    movfs r0, ctimer0
    ldr r1, [r1]
    sub r0, r2, r0
    rts
