/* The cores' pipelines: instruction issue and hardware loops. */
#include "backends/epiphany/emulator/fetch.h"
#include "backends/epiphany/emulator/hazards.h"
#include "backends/epiphany/emulator/interrupts.h"
#include "backends/epiphany/emulator/timers.h"

enum { MIN_LOOP_INSTRUCTIONS = 8 };

/* These two check the manual's restrictions on hardware loops. */
static const char *fault_in_body(const core *c)
{
    if (c->ls % LINE_BYTES)
        return "must start on an 8-byte boundary";
    if (c->ls > c->le)
        return "must start before its end";
    for (uint32_t at = c->ls; at <= c->le; at += 4)
        if (decode((uint32_t)banks_read(&c->memory, at, 4)).length != 4)
            return "must hold only 32-bit instructions";
    if (c->le - c->ls < 4 * (MIN_LOOP_INSTRUCTIONS - 1))
        return "must hold at least 8 instructions";
    if (c->le % LINE_BYTES != 4)
        return "must have its next-to-last instruction on an 8-byte boundary";
    return NULL;
}

static const char *fault_in_pass(const core *c, const instruction *last)
{
    if (!(c->status & STATUS_GID))
        return "needs interrupts disabled";
    if (c->next_pc != c->pc + last->length)
        return "must not end in a jump";
    return c->loop_checked ? NULL : fault_in_body(c);
}

/* Runs after `last`, the instruction at LE, while LC is not 0. */
static void hardware_loop_end_pass(core *c, const instruction *last)
{
    const char *const fault = fault_in_pass(c, last);
    if (fault)
        core_fail(c, "the hardware loop from 0x%04x %s", c->ls, fault);
    c->loop_checked = true;
    if (--c->lc)
        fetch_continue_at(c, c->ls);
}

/* NULL if the PC is not at an instruction in the SRAM. */
static inline const prepared *next_instruction(core *c)
{
    if (c->pc & ~(uint32_t)(CORE_BYTES - 2))
        return NULL;
    const uint32_t bits = (uint32_t)banks_read(&c->memory, c->pc, 4);
    prepared *const p = &c->machine->code[c->pc / 2];
    if (p->bits != bits || !p->instruction.length)
        *p = hazards_prepare(bits);
    return c->pc + p->instruction.length <= CORE_BYTES ? p : NULL;
}

static inline bool issue(core *c, const prepared *p, uint64_t now)
{
    c->next_pc = c->pc + p->instruction.length;
    if (!fetch_has_reached(c, c->next_pc, now) || !execute(c, &p->instruction))
        return false;
    if (c->pc == c->le && c->lc)
        hardware_loop_end_pass(c, &p->instruction);
    if (c->counts_events)
        timers_count_issue(c, p);
    c->pc = c->next_pc;
    return true;
}

static inline void issue_beside(core *c, const prepared *first, uint64_t now)
{
    const prepared *const second = next_instruction(c);
    if (second && first->unit + second->unit == UNIT_INTEGER + UNIT_FPU &&
        hazards_clear_at(c, second) <= now &&
        !hazards_collide(&first->instruction, &second->instruction) && issue(c, second, now) &&
        c->counts_events)
        timers_count(c, COUNT_DUAL_ISSUES);
}

static inline void step_core(core *c, uint64_t now)
{
    if (c->ilat && interrupts_take(c))
        return;
    const prepared *const first = next_instruction(c);
    if (!first) {
        core_fail(c, "the PC is misaligned or outside the core's memory");
        return;
    }
    const uint64_t clear_at = hazards_clear_at(c, first);
    if (clear_at > now)
        c->wake = clear_at;
    else if (issue(c, first, now) && first->unit != UNIT_CONTROL && c->state == CORE_RUNNING)
        issue_beside(c, first, now);
}

void pipelines_step(machine *m)
{
    const uint64_t now = m->now;
    for (uint64_t left = m->started; left; left &= left - 1) {
        core *const c = &m->cores[__builtin_ctzll(left)];
        if (c->wake <= now)
            step_core(c, now);
    }
}
