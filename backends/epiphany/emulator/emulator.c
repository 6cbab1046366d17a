#include "backends/epiphany/emulator.h"

#include "backends/epiphany/emulator/address.h"
#include "backends/epiphany/emulator/interrupts.h"
#include "backends/epiphany/emulator/registers.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { PAUSE_CYCLES = 256 };

typedef struct emulator {
    chip chip;
    machine machine;
} emulator;

static machine *machine_of(chip *c)
{
    return &((emulator *)c)->machine;
}

/* A failure persists until the next load. */
static fo_status machine_status(const machine *m, fo_error *error)
{
    return m->failed ? FAIL(error, FO_FAILED, "%s", m->failure.text) : FO_OK;
}

static const char *host_fault(const chip *c, int number, uint32_t address, size_t length,
                              bool writes)
{
    if (number < 0 || number >= shape_cores(c->shape))
        return "there is no such core";
    if (address < CORE_BYTES)
        return length <= CORE_BYTES - address ? NULL : "it runs past the core's memory";
    return offset_fault(address, length == 4 ? 4 : 1, writes);
}

static fo_status check_host(const chip *c, int number, uint32_t address, size_t length, bool writes,
                            fo_error *error)
{
    const char *const fault = host_fault(c, number, address, length, writes);
    return fault
               ? FAIL(error, FO_FAILED, "the host's %zu-byte %s at 0x%08x of emulated core %d: %s",
                      length, writes ? "write" : "read", address, number, fault)
               : FO_OK;
}

static fo_status write_bytes(chip *c, int number, uint32_t address, const void *bytes,
                             size_t length, fo_error *error)
{
    TRY(check_host(c, number, address, length, true, error));
    core *const target = &machine_of(c)->cores[number];
    uint32_t word;
    memcpy(address < CORE_BYTES ? (void *)(target->memory.bytes + address) : &word, bytes, length);
    if (address >= CORE_BYTES)
        register_write(target, address, word);
    return machine_status(target->machine, error);
}

static fo_status read_bytes(chip *c, int number, uint32_t address, void *bytes, size_t length,
                            fo_error *error)
{
    TRY(check_host(c, number, address, length, false, error));
    core *const target = &machine_of(c)->cores[number];
    if (core_has_fault(target, FAULT_STUCK_BIT))
        target->memory.bytes[target->machine->fault.where % CORE_BYTES] &= (unsigned char)~1U;
    if (address < CORE_BYTES)
        memcpy(bytes, target->memory.bytes + address, length);
    else
        memcpy(bytes, &(uint32_t){register_read(target, address)}, sizeof(uint32_t));
    return machine_status(target->machine, error);
}

static fo_status load(chip *c, const image *program, fo_error *error)
{
    machine_reset(machine_of(c));
    image_part segment;
    for (size_t i = 0; image_segment(program, i, &segment); i++)
        for (int number = 0; number < shape_cores(c->shape); number++)
            TRY(write_bytes(c, number, segment.address, segment.bytes, segment.length, error));
    return FO_OK;
}

static fo_status start(chip *c, int number, fo_error *error)
{
    const uint32_t sync = INTERRUPT_SYNC;
    return write_bytes(c, number, REGISTER_ILATST, &sync, sizeof sync, error);
}

static fo_status run_cycles(chip *c, fo_error *error)
{
    machine_run(machine_of(c), PAUSE_CYCLES);
    return machine_status(machine_of(c), error);
}

static void close_emulator(chip *c)
{
    free(machine_of(c)->delays);
    free(c);
}

fo_status emulator_open(const emulator_options *options, chip **opened, fo_error *error)
{
    const chip_shape shape = options->shape.rows ? options->shape : PARALLELLA_SHAPE;
    if (shape.rows < 1 || shape.columns < 1 || shape.rows > MAX_CORES / shape.columns)
        return FAIL(error, FO_UNSUPPORTED, "the emulator has 1 to %d cores, not %dx%d", MAX_CORES,
                    shape.rows, shape.columns);
    const chip_timing timing = options->timing ? *options->timing : MANUAL_TIMING;
    TRY(timing_check(&timing, error));
    emulator *const e = allocate(1, sizeof *e);
    delays *const held = options->delay_seed ? allocate(1, sizeof *held) : NULL;
    if (!e || (options->delay_seed && !held)) {
        free(e);
        free(held);
        return FAIL_MEMORY(error);
    }
    if (held)
        held->random = options->delay_seed;
    e->chip =
        (chip){load, write_bytes, read_bytes, start, run_cycles, close_emulator, .shape = shape};
    e->machine.shape = shape;
    e->machine.delays = held;
    e->machine.store_time = (unsigned)lround(timing.store_cycles * TIMING_SCALE);
    e->machine.hop_time = (unsigned)lround(timing.hop_cycles * TIMING_SCALE);
    e->machine.conflict_time = (unsigned)lround(timing.conflict_cycles * TIMING_SCALE);
    e->machine.fault = options->fault;
    machine_reset(&e->machine);
    *opened = &e->chip;
    return FO_OK;
}
