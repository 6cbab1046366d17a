/* The emulated chip's state. An instruction's cycle is the one in which it reaches stage E1. */
#ifndef BACKENDS_EPIPHANY_EMULATOR_MACHINE_H
#define BACKENDS_EPIPHANY_EMULATOR_MACHINE_H

#include "backends/epiphany/emulator.h"
#include "backends/epiphany/emulator/banks.h"
#include "backends/epiphany/emulator/decode.h"
#include "backends/epiphany/emulator/delays.h"
#include "backends/epiphany/emulator/fpu.h"

#define NEVER UINT64_MAX

enum {
    STATUS_ACTIVE = 1 << 0,
    STATUS_GID = 1 << 1,
    STATUS_AZ = 1 << 4,
    STATUS_AN = 1 << 5,
    STATUS_AC = 1 << 6,
    STATUS_AV = 1 << 7,
    STATUS_AVS = 1 << 12,
};

enum { TIMERS = 2, DMA_CHANNELS = 2 };

/* The uses of a result, each with its own latency. */
enum { FOR_INTEGER, FOR_FPU, FOR_STORING, FOR_RELOADING, USES };

/* Beside the registers, the pipeline tracks the FPU's flags, and a dummy that is always ready. */
enum { FLOAT_FLAGS = REGISTERS, NO_REGISTER, TRACKED };

/* Two units can issue together if they add up to UNIT_INTEGER + UNIT_FPU. */
enum { UNIT_CONTROL = 0, UNIT_INTEGER = 1, UNIT_FPU = 2 };

enum { MAX_NEEDS = 4 };

typedef struct prepared {
    uint32_t bits;
    instruction instruction;
    uint16_t needs[MAX_NEEDS]; /* indices into `ready` */
    uint8_t unit;
} prepared;

typedef struct fetcher {
    uint32_t end;       /* of the lines fetched so far */
    uint32_t bank;      /* of the last line */
    uint64_t free_at;   /* the cycle after that line's fetch */
    uint64_t needed[2]; /* when it and the one before were first needed */
} fetcher;

typedef struct core_timer {
    uint32_t count;
    uint64_t since; /* on the clock, `count` is as of this cycle */
} core_timer;

typedef struct dma_channel {
    uint32_t config, stride, count, source, destination, status; /* its registers */
    uint32_t inner_count, outer_stride;
    uint64_t due_quarter;
} dma_channel;

typedef enum core_state { CORE_IDLE, CORE_RUNNING, CORE_LOADING, CORE_HALTED } core_state;

typedef struct core {
    struct machine *machine;
    int number;
    core_state state;
    uint64_t wake; /* nothing issues before this cycle */
    uint32_t pc, next_pc, status, config;
    uint32_t lc, ls, le;
    bool loop_checked, counts_events;
    uint8_t loading_rd;
    uint32_t iret, imask, ilat, ipend;
    fetcher fetch;
    uint32_t r[REGISTERS];
    uint64_t ready[TRACKED * USES];
    uint64_t next_store; /* when a remote store may next depart, in 1/TIMING_SCALE of a cycle */
    unsigned conflict_remainder; /* the part of a cycle that incoming writes have yet to take */
    core_timer timers[TIMERS];
    dma_channel dma[DMA_CHANNELS];
    banks memory;
} core;

typedef struct machine {
    uint64_t now;
    uint64_t alarm;   /* no timer runs out before this cycle */
    uint64_t started; /* a bit for each core that has ever woken */
    uint64_t copying; /* a bit for each core with a DMA channel at work */
    chip_shape shape;
    unsigned store_time, hop_time, conflict_time; /* a chip_timing, times TIMING_SCALE */
    emulator_fault fault;
    delays *delays; /* or NULL */
    bool failed;
    fo_error failure;
    core cores[MAX_CORES];
    mesh writes, reads;

    /* The decoded instructions by address, for all cores. An entry is valid only while memory holds
     * its bits. */
    prepared code[CORE_BYTES / 2];
} machine;

static inline bool core_has_fault(const core *c, fault_kind kind)
{
    return c->machine->fault.kind == kind && c->machine->fault.core == c->number;
}

/* Runs one cycle of every started core, which issues up to two instructions in order. */
void pipelines_step(machine *m);

/* Returns false, with nothing changed, if a bank or the mesh stalls the instruction. A jump sets
 * `next_pc`. */
bool execute(core *c, const instruction *i);

/* Stops the machine after this cycle, and keeps the first such message. */
void core_fail(const core *c, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/* Leaves junk in memory and in the general registers. */
void machine_reset(machine *m);

/* Stops early if the machine fails. */
void machine_run(machine *m, unsigned cycles);

#endif
