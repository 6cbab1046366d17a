#include "backends/epiphany/self_test/checks.h"

#include "backends/epiphany/self_test/routines/mailbox.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { WORDS = CORE_BYTES / sizeof(uint32_t), DATA = BANK_BYTES };

/* Each word of each core has its own, so that two addresses which share a cell show. */
static uint32_t pattern(int core, size_t word)
{
    uint64_t state = (uint64_t)core * WORDS + word;
    return (uint32_t)random_next(&state);
}

static fo_status check_pattern(chip *c, uint32_t inverted, fo_error *error)
{
    uint32_t words[WORDS];
    for (int core = 0; core < shape_cores(c->shape); core++) {
        for (size_t i = 0; i < WORDS; i++)
            words[i] = pattern(core, i) ^ inverted;
        TRY(c->write(c, core, 0, words, sizeof words, error));
    }
    TRY(c->pause(c, error)); /* a read may overtake a write */
    for (int core = 0; core < shape_cores(c->shape); core++) {
        TRY(c->read(c, core, 0, words, sizeof words, error));
        for (size_t i = 0; i < WORDS; i++)
            if (words[i] != (pattern(core, i) ^ inverted))
                return FAIL(error, FO_FAILED,
                            "core %d has bad memory at 0x%04zx: 0x%08x was written, and 0x%08x "
                            "was read",
                            core, i * sizeof *words, pattern(core, i) ^ inverted, words[i]);
    }
    return FO_OK;
}

fo_status check_memory(chip *c, fo_error *error)
{
    TRY(c->load(c, &self_test_image, error));
    TRY(check_pattern(c, 0, error));
    return check_pattern(c, UINT32_MAX, error);
}

/* Makes the call on every core, and finds the first that hangs or, if `wanted` is not NULL, gives
 * other results. `faulty_core` is -1 if there is none. */
static fo_status find_faulty_core(caller *c, core_call call, const void *wanted, int *faulty_core,
                                  fo_error *error)
{
    const int cores = shape_cores(c->chip->shape);
    core_call calls[MAX_CORES];
    for (call.core = 0; call.core < cores; call.core++)
        calls[call.core] = call;
    TRY(calls_try(c, calls, cores, error));
    *faulty_core = -1;
    for (int core = cores - 1; core >= 0; core--)
        if (!calls[core].returned ||
            (wanted && memcmp(calls[core].results, wanted, sizeof call.results) != 0))
            *faulty_core = core;
    return FO_OK;
}

static fo_status expect_everywhere(caller *c, core_call call, const void *wanted, const char *fault,
                                   fo_error *error)
{
    int core;
    TRY(find_faulty_core(c, call, wanted, &core, error));
    return core < 0 ? FO_OK : FAIL(error, FO_FAILED, "core %d %s", core, fault);
}

static fo_status check_arithmetic(caller *c, size_t round, fo_error *error)
{
    const uint32_t a = pattern(0, round), b = pattern(1, round);
    TRY(expect_everywhere(c, (core_call){.routine = "integer_arithmetic", .arguments = {a, b}},
                          (uint32_t[]){((a + b) ^ a << 5) - ((a & b) | b >> 3), a * b},
                          "gets integer arithmetic wrong", error));

    /* With 12 bits each, the results are exact however the host and the chip round. */
    const float x = (float)(a >> 20 | 1) / 8, y = (float)(b >> 20 | 1) / -64;
    core_call call = {.routine = "float_arithmetic"};
    memcpy(call.arguments, (float[]){x, y}, 2 * sizeof(float));
    return expect_everywhere(c, call, (float[]){x + y, x * y},
                             "gets floating-point arithmetic wrong", error);
}

/* Each core stores to the next, which then loads what arrived. */
static fo_status check_remote_stores(caller *c, fo_error *error)
{
    enum { INCOMING = DATA + 8 };
    const int cores = shape_cores(c->chip->shape);
    core_call stores[MAX_CORES], loads[MAX_CORES];
    for (int core = 0; core < cores; core++) {
        const int next = (core + 1) % cores;
        const uint32_t data[] = {pattern(core, 0), pattern(core, 1), 0, 0};
        TRY(c->chip->write(c->chip, core, DATA, data, sizeof data, error));
        stores[core] = (core_call){core, "copy",
                                   .arguments = {DATA, core_base(c->chip->shape, next) | INCOMING}};
        loads[core] = (core_call){next, "copy", .arguments = {INCOMING, DATA}};
    }
    TRY(calls_make(c, stores, cores, error));
    TRY(calls_make(c, loads, cores, error));
    for (int core = 0; core < cores; core++)
        if (loads[core].results[0] != pattern(core, 0) ||
            loads[core].results[1] != pattern(core, 1))
            return FAIL(error, FO_FAILED, "a store from core %d does not reach core %d intact",
                        core, loads[core].core);
    return FO_OK;
}

fo_status check_cores(caller *c, fo_error *error)
{
    enum { ROUNDS = 4 };
    TRY(expect_everywhere(c, (core_call){.routine = "nothing"}, NULL, "does not start", error));
    for (size_t round = 0; round < ROUNDS; round++)
        TRY(check_arithmetic(c, round, error));
    return check_remote_stores(c, error);
}

static int compare_counts(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* Any timer may be the faulty one, so each is compared with the median. */
static fo_status compare_timers(const timer_readings *readings, int timers, fo_error *error)
{
    enum { TOLERATED_PART = 200 };
    uint32_t sorted[MAX_CORES * CORE_TIMERS];
    for (int i = 0; i < timers; i++) {
        sorted[i] = readings[i].first - readings[i].second;
        if (!sorted[i])
            return FAIL(error, FO_FAILED, "timer %d of core %d does not run", i % CORE_TIMERS,
                        i / CORE_TIMERS);
    }
    qsort(sorted, (size_t)timers, sizeof *sorted, compare_counts);
    const uint32_t median = sorted[timers / 2];
    for (int i = 0; i < timers; i++) {
        const uint32_t counted = readings[i].first - readings[i].second;
        if (MAX(counted, median) - MIN(counted, median) > median / TOLERATED_PART)
            return FAIL(error, FO_FAILED,
                        "timer %d of core %d counts %u cycles while the others count %u",
                        i % CORE_TIMERS, i / CORE_TIMERS, counted, median);
    }
    return FO_OK;
}

fo_status check_timers(caller *c, fo_error *error)
{
    enum { SPIN_PASSES = 2000 };
    const int timers = shape_cores(c->chip->shape) * CORE_TIMERS;
    timer_readings readings[MAX_CORES * CORE_TIMERS];
    const size_t length = (size_t)timers * sizeof *readings;
    for (int i = 0; i < timers; i++)
        readings[i] = (timer_readings){
            .address = timer_address(c->chip->shape, i / CORE_TIMERS, i % CORE_TIMERS)};
    TRY(c->chip->write(c->chip, 0, DATA, readings, length, error));
    core_call call = {0, "read_timers", .arguments = {DATA, (uint32_t)timers, SPIN_PASSES}};
    TRY(calls_make(c, &call, 1, error));
    TRY(c->chip->read(c->chip, 0, DATA, readings, length, error));
    return compare_timers(readings, timers, error);
}

fo_status check_hardware_loops(caller *c, int *faulty_core, fo_error *error)
{
    enum { PASSES = 50 };
    return find_faulty_core(c, (core_call){.routine = "hardware_loop", .arguments = {DATA, PASSES}},
                            (uint32_t[]){3 * PASSES, PASSES}, faulty_core, error);
}
