#include "backends/epiphany/emulator/timers.h"

#include "backends/epiphany/emulator/interrupts.h"
#include "base/memory.h"

/* A slow timer loses one cycle in this many. */
enum { SLOW_PERIOD = 64 };

static bool has_fault(const core *c, int timer, fault_kind kind)
{
    return core_has_fault(c, kind) && c->machine->fault.where == (uint32_t)timer;
}

static timer_mode mode_of(const core *c, int timer)
{
    if (has_fault(c, timer, FAULT_STOPPED_TIMER))
        return COUNT_NOTHING;
    return (timer_mode)(c->config >> (4 + 4 * timer) & 15);
}

static uint64_t runs_out_at(const core *c, int timer)
{
    const core_timer *const t = &c->timers[timer];
    if (mode_of(c, timer) != COUNT_CYCLES || !t->count)
        return NEVER;
    const uint32_t lost = has_fault(c, timer, FAULT_SLOW_TIMER) ? t->count / (SLOW_PERIOD - 1) : 0;
    return t->since + t->count + lost;
}

uint32_t timers_read(const core *c, int timer)
{
    const uint64_t end = runs_out_at(c, timer), now = c->machine->now;
    if (end == NEVER)
        return c->timers[timer].count;
    const uint64_t left = end - MIN(now, end);
    return (uint32_t)(has_fault(c, timer, FAULT_SLOW_TIMER) ? left - left / SLOW_PERIOD : left);
}

void timers_write(core *c, int timer, uint32_t count)
{
    machine *const m = c->machine;
    c->timers[timer] = (core_timer){count, m->now};
    m->alarm = MIN(m->alarm, runs_out_at(c, timer));
}

void timers_configure(core *c, uint32_t config)
{
    const uint32_t counts[TIMERS] = {timers_read(c, 0), timers_read(c, 1)};
    c->config = config;
    c->counts_events = false;
    for (int timer = 0; timer < TIMERS; timer++) {
        const timer_mode mode = mode_of(c, timer);
        if (mode >= COUNT_INTEGER_ISSUES && mode <= COUNT_DUAL_ISSUES)
            c->counts_events = true;
        else if (mode > COUNT_CYCLES)
            core_fail(c, "the emulator leaves out timer mode %d", (int)mode);
        timers_write(c, timer, counts[timer]);
    }
}

void timers_count(core *c, timer_mode event)
{
    for (int timer = 0; timer < TIMERS; timer++)
        if (mode_of(c, timer) == event && c->timers[timer].count && !--c->timers[timer].count)
            interrupts_raise(c, (uint32_t)INTERRUPT_TIMER0 << timer);
}

void timers_count_issue(core *c, const prepared *p)
{
    if (p->unit == UNIT_FPU)
        timers_count(c, COUNT_FPU_ISSUES);
    else if (p->instruction.opcode < DO_LOAD)
        timers_count(c, COUNT_INTEGER_ISSUES);
}

void timers_expire(machine *m)
{
    m->alarm = NEVER;
    for (core *c = m->cores; c < m->cores + shape_cores(m->shape); c++)
        for (int timer = 0; timer < TIMERS; timer++) {
            if (runs_out_at(c, timer) <= m->now)
                interrupts_raise(c, (uint32_t)INTERRUPT_TIMER0 << timer);
            timers_write(c, timer, timers_read(c, timer));
        }
}
