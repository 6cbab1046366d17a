/* What the host and the firmware share. The assembler reads this file too. */
#ifndef EPIPHANY_FIRMWARE_PROTOCOL_H
#define EPIPHANY_FIRMWARE_PROTOCOL_H

#define CONTROL_ADDRESS 0x68
#define MOST_MEMBERS 64

/* The most doublewords that the unrolled copy moves. Each takes 8 bytes of its code. */
#define UNROLLED_DOUBLEWORDS 32

#ifndef __ASSEMBLER__
#include <stdint.h>

/* What a core is doing, so that the host can say where one stopped. */
typedef enum core_phase {
    PHASE_NOT_STARTED,
    PHASE_AWAITS_GO,
    PHASE_STARTS_TIMER,
    PHASE_READS_CLOCK,
    PHASE_AWAITS_TOKEN,
    PHASE_AWAITS_START,
    PHASE_RUNS,
    PHASES
} core_phase;

/* One for each core, at CONTROL_ADDRESS. Each word has one writer, and its counters only grow. */
typedef struct control {
    /* From the host, before the core starts. steps.S knows the places of the first four. */
    uint32_t list;       /* the address of the first entry */
    uint32_t calls;      /* in a row, for each sample */
    uint32_t epoch_step; /* more than any channel's signals in one call */
    uint32_t epoch;      /* the core adds the step after each call */
    uint32_t config;     /* the CONFIG register: the FPU's mode, and timer 0 on the clock */
    uint32_t position, member_count;
    /* Each one's core id; the first leads. The Epiphany's ABI aligns an array so. */
    _Alignas(8) uint16_t members[MOST_MEMBERS];

    /* Each of these counters holds the number of a sample, from 1. */
    uint32_t go;        /* from the host: the buffers are ready */
    uint32_t token;     /* from the member before: its turn to read the leader's clock is over */
    uint32_t start_at;  /* from the leader, on its clock */
    uint32_t announced; /* from the leader: `start_at` is set */

    /* For the host. Timers count down. */
    uint32_t phase;
    uint32_t clock_offset;      /* this core's timer less the leader's */
    uint32_t reverse_offset;    /* the same, from the leader's reading of this core's timer */
    uint32_t started, finished; /* on the leader's clock */
    uint32_t done;
} control;

/* Up to three steps: a wait, then a put, copy or combine, then a signal. A flag holds the epoch
 * plus the number of signals sent in this call. */
typedef struct entry {
    uint32_t wait_at;  /* a local flag */
    uint32_t wait_for; /* signed; INT32_MIN does not wait */
    uint32_t handler;  /* the code that moves the data */
    uint32_t from;
    uint32_t to;    /* a global address for a put */
    uint32_t other; /* a copy's passes; a combine's passes << 16 | its right operand */
    uint32_t signal_at;
    uint32_t signal;
} entry;

/* An entry whose handler is `repeat` ends a loop, and uses its words otherwise. */
typedef struct loop_end {
    uint32_t wait_at, wait_for, handler;
    uint32_t step_patches; /* applied after each pass but the last */
    uint32_t body;
    uint32_t patch_pairs;
    uint32_t undo_patches; /* applied after the last */
    uint32_t passes;
} loop_end;

typedef struct patch {
    uint32_t address;
    uint32_t increase;
} patch;
#endif

#endif
