/* What the host and the firmware share. The assembler reads this file too. */
#ifndef EPIPHANY_FIRMWARE_PROTOCOL_H
#define EPIPHANY_FIRMWARE_PROTOCOL_H

#define CONTROL_ADDRESS 0x68
#define MOST_MEMBERS 64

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
    /* From the host, before the core starts. run.S knows the places of the first two. */
    uint32_t program;
    uint32_t calls;  /* in a row, for each sample */
    uint32_t config; /* the CONFIG register: the FPU's mode, and timer 0 on the clock */
    uint32_t position, member_count;
    uint32_t delay; /* the cycles by which this core starts late */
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
    uint32_t started, finished; /* on the leader's clock; `started` is without the delay */
    uint32_t done;
} control;
#endif

#endif
