#include "backends/epiphany/self_test/measure.h"

#include "backends/epiphany/self_test/routines/mailbox.h"

#include <math.h>

/* Of core 0, on every shape. */
enum { NEIGHBOUR = 1 };

/* The mean of `count` events that add up to `more` less `fewer` cycles. */
static double cycles_each(uint32_t more, uint32_t fewer, uint32_t count)
{
    return (double)lround((double)(int32_t)(more - fewer) * TIMING_SCALE / count) / TIMING_SCALE;
}

static fo_status measure_stores(caller *c, double *cycles, fo_error *error)
{
    const uint32_t to = core_base(c->chip->shape, NEIGHBOUR) | BANK_BYTES;
    core_call few = {0, "few_stores", .arguments = {to}};
    core_call many = {0, "many_stores", .arguments = {to}};
    TRY(calls_make(c, &few, 1, error));
    TRY(calls_make(c, &many, 1, error));
    *cycles = cycles_each(many.results[0], few.results[0], MANY_STORES - FEW_STORES);
    return FO_OK;
}

/* The cycles of a write from core 0 to `other` and of one back, plus a constant. Each way includes
 * the offset between the two clocks, with opposite signs. */
static fo_status round_trip(caller *c, int other, uint32_t *cycles, fo_error *error)
{
    core_call sends[] = {{0, "send_time", .arguments = {timer_address(c->chip->shape, other, 1)}},
                         {other, "send_time", .arguments = {timer_address(c->chip->shape, 0, 1)}}};
    core_call reads[] = {{0, .routine = "timer_difference"},
                         {other, .routine = "timer_difference"}};
    for (size_t i = 0; i < LENGTH(sends); i++)
        TRY(calls_make(c, &sends[i], 1, error));
    TRY(calls_make(c, reads, LENGTH(reads), error));
    *cycles = reads[0].results[0] + reads[1].results[0];
    return FO_OK;
}

static fo_status measure_hop(caller *c, double *cycles, fo_error *error)
{
    uint32_t near, far;
    TRY(round_trip(c, NEIGHBOUR, &near, error));
    TRY(round_trip(c, shape_cores(c->chip->shape) - 1, &far, error));
    *cycles = cycles_each(far, near, 2 * (uint32_t)(hops_across(c->chip->shape) - 1));
    return FO_OK;
}

/* Core 0 loads from bank 1 in every cycle, while its neighbour writes to `bank`. */
static fo_status load_during_writes(caller *c, uint32_t bank, uint32_t *cycles, uint32_t *writes,
                                    fo_error *error)
{
    const uint32_t written = bank * BANK_BYTES + 8;
    const uint32_t signal =
        core_base(c->chip->shape, NEIGHBOUR) | (MAILBOX_ADDRESS + offsetof(mailbox, signal));
    core_call calls[] = {
        {NEIGHBOUR, "spaced_writes", .arguments = {core_base(c->chip->shape, 0) | written}},
        {0, "timed_loads", .arguments = {BANK_BYTES, written, signal}}};
    TRY(calls_make(c, calls, LENGTH(calls), error));
    *cycles = calls[1].results[0];
    *writes = calls[1].results[1];
    return *writes ? FO_OK
                   : FAIL(error, FO_FAILED, "no store from core %d reaches core 0 in %u cycles",
                          NEIGHBOUR, *cycles);
}

static fo_status measure_conflict(caller *c, double *cycles, fo_error *error)
{
    uint32_t other_bank, same_bank, writes;
    TRY(load_during_writes(c, 2, &other_bank, &writes, error));
    TRY(load_during_writes(c, 1, &same_bank, &writes, error));
    *cycles = cycles_each(same_bank, other_bank, writes);
    return FO_OK;
}

fo_status measure_timing(caller *c, chip_timing *timing, fo_error *error)
{
    TRY(measure_stores(c, &timing->store_cycles, error));
    TRY(measure_hop(c, &timing->hop_cycles, error));
    return measure_conflict(c, &timing->conflict_cycles, error);
}
