/* For each sample: agree on a clock and a starting cycle, run the program, and tell the host. */
#include "protocol.h"

#define CTIMER0_ADDRESS 0xF0438

/* Cycles from choosing the start to it: enough to cross the mesh, and to tell each member. */
#define LEAD(members) (512 + 20 * (members))

uint64_t run_program(uint32_t start);
_Noreturn void serve(void);

static volatile void *at(uint32_t address)
{
    return (volatile void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static volatile control *control_of(uint32_t base)
{
    return at(base | CONTROL_ADDRESS);
}

static uint32_t base_of(volatile const control *own, uint32_t position)
{
    return (uint32_t)own->members[position] << 20;
}

static inline __attribute__((always_inline)) uint32_t timer(void)
{
    uint32_t count;
    __asm__ volatile("movfs %0, ctimer0" : "=r"(count) : : "memory");
    return count;
}

/* A timer stops at zero after 7 s, so each sample winds it up again. */
static void restart_timer(uint32_t config)
{
    __asm__ volatile("movts ctimer0, %0\n\tmovts config, %1" : : "r"(UINT32_MAX), "r"(config));
    while (timer() == UINT32_MAX) /* so that a timer which does not count shows in the phase */
        continue;
}

/* All cores count one clock, so one exchange fixes the offset. The request and the reply cross
 * equally many hops, so the other core's timer was read half way between the two local readings. */
static __attribute__((noinline)) uint32_t clock_offset(uint32_t other)
{
    volatile const uint32_t *const other_timer = at(other | CTIMER0_ADDRESS);
    const uint32_t before = timer();
    const uint32_t theirs = *other_timer;
    const uint32_t after = timer();
    return before - (before - after) / 2 - theirs;
}

static void await(volatile const uint32_t *counter, uint32_t sample)
{
    while (*counter != sample)
        continue;
}

/* A core's start and its report of that start use the same offset, so an error in it would cancel.
 * This gives the host a second reading, made in the opposite direction. */
static void read_members_clocks(volatile const control *own)
{
    for (uint32_t i = 0; i < own->member_count; i++) {
        const uint32_t base = base_of(own, i);
        control_of(base)->reverse_offset = -clock_offset(base);
    }
}

static void announce_start(volatile const control *own, uint32_t start, uint32_t sample)
{
    for (uint32_t i = 0; i < own->member_count; i++) {
        volatile control *const member = control_of(base_of(own, i));
        member->start_at = start;
        member->announced = sample;
    }
}

void serve(void)
{
    volatile control *const own = control_of(0);
    const uint32_t next = own->position + 1 < own->member_count ? own->position + 1 : 0;
    for (uint32_t sample = 1;; sample++) {
        own->phase = PHASE_AWAITS_GO;
        await(&own->go, sample);
        own->phase = PHASE_STARTS_TIMER;
        restart_timer(own->config);

        /* The token keeps the mesh idle for each reading, and shows the leader that all are ready.
         */
        own->phase = PHASE_AWAITS_TOKEN;
        if (own->position != 0)
            await(&own->token, sample);
        own->phase = PHASE_READS_CLOCK;
        const uint32_t offset = clock_offset(base_of(own, 0));
        control_of(base_of(own, next))->token = sample;
        if (own->position == 0) {
            own->phase = PHASE_AWAITS_TOKEN;
            await(&own->token, sample);
            own->phase = PHASE_READS_CLOCK;
            read_members_clocks(own);
            announce_start(own, timer() - offset - LEAD(own->member_count), sample);
        }
        own->phase = PHASE_AWAITS_START;
        await(&own->announced, sample);

        own->phase = PHASE_RUNS;
        const uint64_t times = run_program(own->start_at + offset - own->delay);
        own->clock_offset = offset;
        own->started = (uint32_t)times - offset + own->delay;
        own->finished = (uint32_t)(times >> 32) - offset;
        own->done = sample;
    }
}
