#include "backends/epiphany/emulator/interrupts.h"

#include "backends/epiphany/emulator/fetch.h"

/* The latched interrupts that are enabled, and more urgent than every handler in progress. */
static uint32_t able_to_enter(const core *c)
{
    return c->status & STATUS_GID ? 0 : c->ilat & ~c->imask & ((c->ipend & -c->ipend) - 1);
}

void interrupts_raise(core *c, uint32_t bits)
{
    c->ilat |= bits & ALL_INTERRUPTS;
    if (c->state != CORE_IDLE || !able_to_enter(c) || core_has_fault(c, FAULT_DEAD_CORE))
        return;
    c->state = CORE_RUNNING;
    c->wake = c->machine->now + 1;
    c->machine->started |= core_bit(c->number);
}

bool interrupts_take(core *c)
{
    const uint32_t able = able_to_enter(c);
    if (!able)
        return false;
    const int level = __builtin_ctz(able);
    c->ilat &= ~(1U << level);
    c->ipend |= 1U << level;
    c->status |= STATUS_GID;
    c->iret = c->pc;
    c->pc = 4 * (uint32_t)level;
    fetch_jump(c, c->pc);
    return true;
}

void interrupts_leave(core *c)
{
    c->ipend &= c->ipend - 1;
    c->status &= ~(uint32_t)STATUS_GID;
}
