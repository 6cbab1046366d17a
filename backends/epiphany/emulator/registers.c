#include "backends/epiphany/emulator/registers.h"

#include "backends/epiphany/emulator/dma.h"
#include "backends/epiphany/emulator/interrupts.h"
#include "backends/epiphany/emulator/timers.h"
#include "base/memory.h"

enum { LEFT_OUT = 0, READ = 1, WRITE = 2 };

static const struct {
    uint32_t first, words;
    int allows;
} MAP[] = {
    {REGISTER_CTIMER0, TIMERS, READ | WRITE},
    {REGISTER_LC, 6, READ | WRITE}, /* to ILAT */
    {REGISTER_CONFIG, 2, READ | WRITE},
    {REGISTER_PC, 2, READ},
    {REGISTER_ILATST, 2, WRITE},
    {REGISTER_IPEND, 1, READ},
    {REGISTER_DMA0, 5, READ | WRITE},
    {REGISTER_DMA1, 5, READ | WRITE},
    {REGISTER_DMA0 + DMA_STATUS, 1, READ},
    {REGISTER_DMA1 + DMA_STATUS, 1, READ},
    {REGISTER_COREID, 1, READ},
    {REGISTER_R0, REGISTERS, READ | WRITE},
    {0xF0440, 1, LEFT_OUT}, /* FSTATUS */
    {0xF0448, 1, LEFT_OUT}, /* DEBUGCMD */
    {0xF0514, 2, LEFT_OUT}, /* DMA0AUTO */
    {0xF0534, 2, LEFT_OUT}, /* DMA1AUTO */
    {0xF0604, 2, LEFT_OUT}, /* MEMSTATUS, MEMPROTECT */
    {0xF0700, 1, LEFT_OUT}, /* MESHCONFIG */
    {0xF0708, 2, LEFT_OUT}, /* MULTICAST, RESETCORE */
};

const char *register_fault(uint32_t offset, bool writes)
{
    for (size_t i = 0; i < LENGTH(MAP); i++) {
        if (offset - MAP[i].first >= 4 * MAP[i].words)
            continue;
        if (MAP[i].allows == LEFT_OUT)
            return "the emulator leaves out that register";
        if (MAP[i].allows & (writes ? WRITE : READ))
            return NULL;
        return writes ? "that register can only be read" : "that register can only be written";
    }
    return "the address is reserved";
}

static size_t general_register(const core *c, uint32_t offset)
{
    if (c->state == CORE_RUNNING || c->state == CORE_LOADING)
        core_fail(c, "its register at 0x%08x was accessed from outside while it ran", offset);
    return (offset - REGISTER_R0) / 4;
}

uint32_t register_read(const core *c, uint32_t offset)
{
    switch (offset) {
    case REGISTER_CONFIG:
        return c->config;
    case REGISTER_STATUS:
        return c->status | (c->state == CORE_IDLE ? 0U : STATUS_ACTIVE);
    case REGISTER_PC:
        return c->pc;
    case REGISTER_DEBUGSTATUS:
        return (c->state == CORE_HALTED ? 1U : 0U) | (c->state == CORE_LOADING ? 2U : 0U);
    case REGISTER_LC:
        return c->lc;
    case REGISTER_LS:
        return c->ls;
    case REGISTER_LE:
        return c->le;
    case REGISTER_IRET:
        return c->iret;
    case REGISTER_IMASK:
        return c->imask;
    case REGISTER_ILAT:
        return c->ilat;
    case REGISTER_IPEND:
        return c->ipend;
    case REGISTER_CTIMER0:
    case REGISTER_CTIMER1:
        return timers_read(c, offset == REGISTER_CTIMER1);
    case REGISTER_COREID:
        return core_base(c->machine->shape, c->number) / CORE_SPAN;
    default:
        return offset < REGISTER_DMA0 ? c->r[general_register(c, offset)]
                                      : dma_read(c, offset >= REGISTER_DMA1, offset % DMA_SPAN);
    }
}

static void configure(core *c, uint32_t config)
{
    enum { FPU_TRAPS = 0xE, TIMER_MODES = 0xFF0, ROUTING = 0xF000, CLOCK_GATING = 1 << 22 };
    if (config & ROUTING)
        core_fail(c, "CONFIG 0x%08x: the emulator leaves out multicast and special routes", config);
    else if (config & FPU_TRAPS)
        core_fail(c, "CONFIG 0x%08x: the emulator leaves out the FPU's exceptions", config);
    else if (config & ~(uint32_t)(CONFIG_TRUNCATE | TIMER_MODES | CONFIG_INTEGER | CLOCK_GATING))
        core_fail(c, "CONFIG 0x%08x sets reserved bits", config);
    timers_configure(c, config);
}

void register_write(core *c, uint32_t offset, uint32_t value)
{
    enum { WRITABLE_FLAGS = 0xF7F0 };
    switch (offset) {
    case REGISTER_CONFIG:
        configure(c, value);
        break;
    case REGISTER_STATUS:
        c->status = (c->status & STATUS_GID) | (value & WRITABLE_FLAGS);
        break;
    case REGISTER_LC:
        c->lc = core_has_fault(c, FAULT_LOOPS_RUN_ONCE)    ? 0
                : core_has_fault(c, FAULT_LOOPS_NEVER_END) ? UINT32_MAX
                                                           : value;
        c->loop_checked = false;
        break;
    case REGISTER_LS:
    case REGISTER_LE:
        *(offset == REGISTER_LS ? &c->ls : &c->le) = value;
        c->loop_checked = false;
        break;
    case REGISTER_IRET:
        c->iret = value;
        break;
    case REGISTER_IMASK:
        c->imask = value & ALL_INTERRUPTS;
        interrupts_raise(c, 0);
        break;
    case REGISTER_ILAT:
        c->ilat = 0;
        interrupts_raise(c, value);
        break;
    case REGISTER_ILATST:
        interrupts_raise(c, value);
        break;
    case REGISTER_ILATCL:
        c->ilat &= ~value;
        break;
    case REGISTER_CTIMER0:
    case REGISTER_CTIMER1:
        timers_write(c, offset == REGISTER_CTIMER1, value);
        break;
    default:
        if (offset < REGISTER_DMA0)
            c->r[general_register(c, offset)] = value;
        else
            dma_write(c, offset >= REGISTER_DMA1, offset % DMA_SPAN, value);
    }
}
