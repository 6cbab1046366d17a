#include "backends/epiphany/emulator/dma.h"

#include "backends/epiphany/emulator/address.h"
#include "backends/epiphany/emulator/fetch.h"
#include "backends/epiphany/emulator/interrupts.h"
#include "backends/epiphany/emulator/timing.h"

enum {
    ENABLE = 1 << 0,
    MASTER = 1 << 1,
    CHAIN = 1 << 2,
    STARTUP = 1 << 3,
    INTERRUPT = 1 << 4,
    SIZE_BITS = 3 << 5,
    MESSAGE = 1 << 10,
};

enum { IDLE = 0x0, ACTIVE = 0x5, AWAITING_REPLY = 0xA, STATE_BITS = 0xF };
enum { ONE_OUTER = 1 << 16 };

typedef struct descriptor {
    uint32_t config, inner_stride, count, outer_stride, source, destination;
} descriptor;

static void set_state(dma_channel *d, uint32_t state)
{
    d->status = (d->status & ~(uint32_t)STATE_BITS) | state;
}

static const char *fault_in(const descriptor *d)
{
    if ((d->config & (ENABLE | MASTER)) != (ENABLE | MASTER))
        return "is not an enabled master, and the emulator leaves out slave mode";
    if (d->config & UINT16_MAX &
        ~(uint32_t)(ENABLE | MASTER | CHAIN | STARTUP | INTERRUPT | SIZE_BITS | MESSAGE))
        return "sets reserved bits";
    return d->count < ONE_OUTER || d->count % ONE_OUTER == 0 ? "has a count of 0" : NULL;
}

static void follow_descriptor(core *c, int channel, uint32_t address)
{
    descriptor d;
    const char *fault = "is misaligned or outside the core's memory";
    if (address % 8 == 0 && address + sizeof d <= CORE_BYTES) {
        memcpy(&d, c->memory.bytes + address, sizeof d);
        fault = fault_in(&d);
    }
    if (fault) {
        core_fail(c, "the DMA descriptor at 0x%04x %s", address, fault);
        return;
    }
    c->dma[channel] = (dma_channel){.config = d.config,
                                    .stride = d.inner_stride,
                                    .count = d.count,
                                    .source = d.source,
                                    .destination = d.destination,
                                    .status = address << 16 | ACTIVE,
                                    .inner_count = d.count % ONE_OUTER,
                                    .outer_stride = d.outer_stride,
                                    .due_quarter = 4 * (c->machine->now + DMA_DESCRIPTOR_CYCLES)};
    c->machine->copying |= core_bit(c->number);
}

uint32_t dma_read(const core *c, int channel, uint32_t offset)
{
    const dma_channel *const d = &c->dma[channel];
    const uint32_t words[] = {[DMA_CONFIG / 4] = d->config,
                              [DMA_STRIDE / 4] = d->stride,
                              [DMA_COUNT / 4] = d->count,
                              [DMA_SOURCE / 4] = d->source,
                              [DMA_DESTINATION / 4] = d->destination,
                              [DMA_STATUS / 4] = d->status};
    return words[offset / 4];
}

void dma_write(core *c, int channel, uint32_t offset, uint32_t value)
{
    dma_channel *const d = &c->dma[channel];
    uint32_t *const words[] = {&d->config, &d->stride, &d->count, &d->source, &d->destination};
    if ((d->status & STATE_BITS) != IDLE)
        core_fail(c, "DMA channel %d was set up again while at work", channel);
    else if (offset == DMA_CONFIG && value & STARTUP)
        follow_descriptor(c, channel, value >> 16);
    else if (offset == DMA_CONFIG && value & ENABLE)
        core_fail(c, "the emulator leaves out DMA without a descriptor");
    else
        *words[offset / 4] = value;
}

void dma_finish(core *c, int channel)
{
    dma_channel *const d = &c->dma[channel];
    set_state(d, IDLE);
    if (d->config & INTERRUPT)
        interrupts_raise(c, (uint32_t)INTERRUPT_DMA0 << channel);
    if (d->config & CHAIN)
        follow_descriptor(c, channel, d->config >> 16);
}

static bool locate(const core *c, uint32_t address, unsigned size, bool writes, place *found)
{
    const char *const fault =
        address_fault(c->machine->shape, c->number, address, size, writes, found);
    if (fault)
        core_fail(c, "%u-byte DMA %s at 0x%08x: %s", size, writes ? "write" : "read", address,
                  fault);
    return !fault;
}

static bool send_write(core *c, place from, place to, uint8_t size, bool signals)
{
    machine *const m = c->machine;
    if (bank_is_taken(&c->memory, from.offset, m->now) || fetch_has_bank(c, from.offset, m->now) ||
        !mesh_has_room(&m->writes, c->number, m->now))
        return false;
    const packet p = {.data = banks_read(&c->memory, from.offset, size),
                      .offset = to.offset,
                      .kind = signals ? PACKET_MESSAGE : PACKET_WRITE,
                      .size = size,
                      .source = from.core,
                      .target = to.core};
    mesh_send(&m->writes, &p, m->now, 0);
    return true;
}

static bool send_read(core *c, int channel, place from, place to, uint8_t size, bool signals)
{
    machine *const m = c->machine;
    if (signals && to.core != c->number)
        core_fail(c, "the emulator leaves out message mode between two other cores");
    if (!mesh_has_room(&m->reads, c->number, m->now))
        return false;
    const packet p = {.offset = from.offset,
                      .reply_offset = to.offset,
                      .kind = PACKET_READ,
                      .size = size,
                      .source = (uint8_t)c->number,
                      .target = from.core,
                      .reply_kind = (uint8_t)(signals ? PACKET_DMA0_REPLY + channel : PACKET_WRITE),
                      .reply_target = to.core};
    mesh_send(&m->reads, &p, m->now, READ_EXTRA_CYCLES);
    return true;
}

static void advance(dma_channel *d)
{
    const bool row_ends = --d->count % ONE_OUTER == 0;
    const uint32_t stride = row_ends ? d->outer_stride : d->stride;
    d->source += sign_extend(stride & UINT16_MAX, 16);
    d->destination += sign_extend(stride >> 16, 16);
    if (row_ends)
        d->count = d->count == ONE_OUTER ? 0 : d->count - ONE_OUTER + d->inner_count;
}

/* False if no element moved. */
static bool step_channel(core *c, int channel)
{
    dma_channel *const d = &c->dma[channel];
    const uint64_t now = c->machine->now;
    const uint8_t size = (uint8_t)(1 << (d->config & SIZE_BITS) / 32);
    place from, to;
    if ((d->status & STATE_BITS) != ACTIVE || d->due_quarter / 4 > now ||
        !locate(c, d->source, size, false, &from) || !locate(c, d->destination, size, true, &to))
        return false;
    const bool reads = d->source >= CORE_SPAN;
    const bool signals = d->config & MESSAGE && d->count == ONE_OUTER + 1;
    if (reads ? !send_read(c, channel, from, to, size, signals)
              : !send_write(c, from, to, size, signals))
        return false;
    d->due_quarter =
        4 * now + d->due_quarter % 4 + (reads ? DMA_READ_QUARTERS : DMA_WRITE_QUARTERS);
    advance(d);
    if (reads && signals)
        set_state(d, AWAITING_REPLY);
    else if (d->count == 0)
        dma_finish(c, channel);
    return true;
}

void dma_step(core *c)
{
    if (!step_channel(c, 0))
        step_channel(c, 1);
    if (!((c->dma[0].status | c->dma[1].status) & STATE_BITS))
        c->machine->copying &= ~core_bit(c->number);
}
