#include "backends/epiphany/emulator/machine.h"

#include "backends/epiphany/emulator/access.h"
#include "backends/epiphany/emulator/dma.h"
#include "backends/epiphany/emulator/interrupts.h"
#include "backends/epiphany/emulator/registers.h"
#include "backends/epiphany/emulator/timers.h"
#include "base/random.h"

#include <stdarg.h>
#include <stdio.h>

enum { WRITE_LINK_CYCLES = 1, READ_LINK_CYCLES = 8 };

void core_fail(const core *c, const char *format, ...)
{
    machine *const m = c->machine;
    if (m->failed)
        return;
    char cause[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    m->failed = true;
    fo_fail(&m->failure, FO_FAILED, "emulated core %d, PC 0x%04x: %s", c->number, c->pc, cause);
}

/* An incoming write has the highest priority at its bank, so it never waits. */
static void hold_bank(core *c, uint32_t offset)
{
    unsigned left = c->conflict_remainder + c->machine->conflict_time;
    for (uint64_t cycle = c->machine->now; left >= TIMING_SCALE; left -= TIMING_SCALE)
        bank_take(&c->memory, offset, cycle++);
    c->conflict_remainder = left;
}

static bool apply_write(void *context, const packet *p)
{
    machine *const m = context;
    core *const c = &m->cores[p->target];
    if (p->offset < CORE_BYTES) {
        hold_bank(c, p->offset);
        banks_write(&c->memory, p->offset, p->size, p->data);
    } else {
        register_write(c, p->offset, (uint32_t)p->data);
    }
    if (p->kind == PACKET_MESSAGE)
        interrupts_raise(c, INTERRUPT_MESSAGE);
    else if (p->kind != PACKET_WRITE)
        dma_finish(c, p->kind - PACKET_DMA0_REPLY);
    return true;
}

static bool receive_write(void *context, const packet *p)
{
    machine *const m = context;
    if (p->kind == PACKET_LOAD_REPLY)
        access_take_reply(&m->cores[p->target], p);
    else if (m->delays)
        delays_hold(m->delays, p, m->now);
    else
        apply_write(m, p);
    return true;
}

static bool receive_read(void *context, const packet *p)
{
    machine *const m = context;
    core *const c = &m->cores[p->target];
    const bool in_memory = p->offset < CORE_BYTES;
    if (!mesh_has_room(&m->writes, c->number, m->now) ||
        (in_memory && !bank_take(&c->memory, p->offset, m->now)))
        return false;
    const packet reply = {.data = in_memory ? banks_read(&c->memory, p->offset, p->size)
                                            : register_read(c, p->offset),
                          .offset = p->reply_offset,
                          .kind = p->reply_kind,
                          .size = p->size,
                          .source = p->target,
                          .target = p->reply_target};
    if (p->kind == PACKET_TESTSET && reply.data == 0)
        banks_write(&c->memory, p->offset, p->size, p->data);
    mesh_send(&m->writes, &reply, m->now, 0);
    return true;
}

static void fill_with_junk(void *bytes, size_t length, uint64_t *random)
{
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        const uint64_t junk = random_next(random);
        memcpy((char *)bytes + at, &junk, sizeof junk);
    }
}

void machine_reset(machine *m)
{
    m->now = BANK_HISTORY; /* so that looking back in the banks' history cannot underflow */
    m->alarm = NEVER;
    m->started = m->copying = 0;
    m->failed = false;
    uint64_t random = 0;
    for (int number = 0; number < shape_cores(m->shape); number++) {
        core *const c = &m->cores[number];
        memset(c, 0, offsetof(core, memory.bytes));
        c->machine = m;
        c->number = number;
        c->wake = NEVER;
        fill_with_junk(c->r, sizeof c->r, &random);
        fill_with_junk(c->memory.bytes, sizeof c->memory.bytes, &random);
    }
    mesh_reset(&m->writes, m->shape, m->hop_time, WRITE_LINK_CYCLES, receive_write, m);
    mesh_reset(&m->reads, m->shape, m->hop_time, READ_LINK_CYCLES, receive_read, m);
    if (m->delays)
        delays_reset(m->delays);
}

/* The order is that of the banks' priorities. */
static void run_cycle(machine *m)
{
    if (m->now >= m->alarm)
        timers_expire(m);
    if (m->writes.busy)
        mesh_step(&m->writes, m->now);
    if (m->delays)
        delays_release(m->delays, m->now, apply_write, m);
    if (m->reads.busy)
        mesh_step(&m->reads, m->now);
    pipelines_step(m);
    for (uint64_t left = m->copying; left; left &= left - 1)
        dma_step(&m->cores[__builtin_ctzll(left)]);
}

void machine_run(machine *m, unsigned cycles)
{
    for (const uint64_t end = m->now + cycles; m->now < end && !m->failed; m->now++)
        run_cycle(m);
}
