#include "backends/harness/harness.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "core/skew.h"
#include "engine/backoff.h"
#include "engine/task.h"

#include <stdlib.h>

enum {
    MIN_WARM_TURNS = 2,
    MAX_WARM_TURNS = 40,
    MIN_TURNS = 5,
    MAX_TURNS = 100,
    MAX_VOIDED_IN_A_ROW = 200,
};

/* Time budgets per algorithm and launch. They include the untimed work. */
static const int64_t WARM_NS = 4000000, MEASURE_NS = 10000000;

/* How far ahead the start is set. The lead grows when a PE is late, and slowly shrinks again. */
static const int64_t MIN_LEAD_NS = 2000, MAX_LEAD_NS = 2000000;

/* Every field but `workload`, `tolerance_ns` and `delay_ns` changes alike on all PEs. */
typedef struct harness {
    pe_context *context;
    const benchmark_case *benchmark_case;
    bool *running;
    size_t *order;
    workload workload;
    uint64_t random;
    int64_t lead_ns, tolerance_ns;
    int64_t delay_ns;  /* of this PE, by the skew */
    int64_t latest_ns; /* the last start */
} harness;

typedef struct attempt {
    double time_us;
    bool is_void;
    bool has_failed;
} attempt;

outcome measurement_outcome(const measurement *m)
{
    if (m->fault.status != FO_OK)
        return (outcome){.status = m->fault.status, .note = m->fault.text};
    return (outcome){FO_OK, m->lost_direct_copies ? NO_DIRECT_COPIES : "", m->samples_us,
                     m->sample_count, m->voided};
}

size_t harness_max_samples(int iterations)
{
    return iterations ? (size_t)iterations : MAX_TURNS;
}

double harness_clock_cost_ns(void)
{
    enum { READINGS = 16, TRIES = 8 };
    int64_t min_ns = INT64_MAX;
    for (int tried = 0; tried < TRIES; tried++) {
        const int64_t first = clock_ns();
        int64_t last = first;
        for (int i = 0; i < READINGS; i++)
            last = clock_ns();
        min_ns = MIN(min_ns, last - first);
    }
    return (double)min_ns / READINGS;
}

static inline int64_t common_ns(const pe_context *ctx)
{
    return ctx->now ? ctx->now(ctx) : clock_ns();
}

/* Returns whether this PE was late: it came after the start, or lost its core while it waited.
 * Both are judged on its own clock, so the uncertainty between clocks voids nothing. */
static bool await_start(const harness *h, int64_t start_ns)
{
    int64_t now_ns = common_ns(h->context);
    const bool came_late = now_ns > start_ns;
    for (unsigned polls = 0; now_ns < start_ns; now_ns = common_ns(h->context))
        if (h->context->oversubscribed)
            back_off(&polls, true);
    return came_late || (!h->context->oversubscribed && now_ns > start_ns + h->tolerance_ns);
}

/* Returns whether any PE has a fault. The lowest such PE records its own. */
static bool any_failed(harness *h, size_t index, const fo_error *fault)
{
    pe_context *const ctx = h->context;
    const int64_t own = fault->status == FO_OK ? 0 : INT32_MAX - ctx->pe;
    int64_t lowest = own;
    ctx->agree(ctx, &lowest, 1);
    if (own && own == lowest)
        ctx->measurements[index].fault = *fault;
    h->running[index] = !lowest;
    return lowest;
}

static attempt time_once(harness *h, size_t index)
{
    pe_context *const ctx = h->context;
    workload *const w = &h->workload;
    const size_t calls = calls_in(h->benchmark_case->mode);
    const uint64_t seed = random_next(&h->random);
    ctx->announce(ctx, index);
    workload_refresh(w, seed);
    int64_t start_ns = common_ns(h->context);
    ctx->agree(ctx, &start_ns, 1);
    h->latest_ns = start_ns += h->lead_ns + 2 * ctx->uncertainty_ns;

    const bool was_late = await_start(h, start_ns + h->delay_ns);
    for (size_t i = 0, set = 0; i < calls; i++, set = set + 1 < w->sets ? set + 1 : 0)
        ctx->call(ctx, index, buffer_at(w->src, set), buffer_at(w->dst, set));
    const int64_t finish_ns = common_ns(h->context);

    /* No PE starts its check, which loads the memory, while another is still being timed. */
    int64_t worst[] = {finish_ns, was_late};
    ctx->agree(ctx, worst, LENGTH(worst));
    h->lead_ns =
        worst[1] ? MIN(2 * h->lead_ns, MAX_LEAD_NS) : MAX(h->lead_ns - h->lead_ns / 8, MIN_LEAD_NS);
    fo_error fault;
    fault.status = FO_OK;
    if (workload_check(w, seed, &fault) != FO_OK)
        error_locate(&fault, "wrong result on PE %d", ctx->pe);
    return (attempt){.time_us = (double)(worst[0] - start_ns) / 1e3 / (double)calls,
                     .is_void = worst[1] && !ctx->oversubscribed,
                     .has_failed = any_failed(h, index, &fault)};
}

/* Checks that the call synchronizes: a few PEs in turn enter late, and no PE may leave before the
 * late one has entered. Two clocks may differ by twice the uncertainty, so the delay exceeds that.
 */
static void check_barrier(harness *h, size_t index)
{
    enum { MAX_STRAGGLERS = 4, DELAY_NS = 50000 };
    pe_context *const ctx = h->context;
    const int pes = h->benchmark_case->request.set->size;
    const int first = (int)random_below(&h->random, (uint64_t)pes);
    for (int i = 0; i < MIN(pes, MAX_STRAGGLERS) && h->running[index]; i++) {
        ctx->announce(ctx, index);
        const int64_t margin_ns = 2 * ctx->uncertainty_ns;
        int64_t last_entry_ns = common_ns(h->context);
        ctx->agree(ctx, &last_entry_ns, 1);
        if (ctx->pe == (first + i) % pes)
            await_start(h, last_entry_ns + h->lead_ns + DELAY_NS + 3 * margin_ns);
        last_entry_ns = common_ns(h->context);
        ctx->call(ctx, index, h->workload.src.base, h->workload.dst.base);
        const int64_t exit_ns = common_ns(h->context);
        ctx->agree(ctx, &last_entry_ns, 1);
        fo_error fault = {FO_OK, ""};
        if (exit_ns + margin_ns < last_entry_ns)
            fo_fail(&fault, FO_WRONG, "PE %d left the barrier before every PE had entered",
                    ctx->pe);
        any_failed(h, index, &fault);
    }
}

static void take_sample(harness *h, size_t index)
{
    for (size_t voided = 0; voided < MAX_VOIDED_IN_A_ROW; voided++) {
        const attempt a = time_once(h, index);
        if (a.has_failed)
            return;
        if (a.is_void)
            continue;
        if (h->context->pe == 0) {
            measurement *const m = &h->context->measurements[index];
            m->samples_us[m->sample_count++] = a.time_us;
            m->voided += voided;
        }
        return;
    }
    fo_error fault;
    fo_fail(&fault, FO_FAILED,
            "some PE was late for the common start %d times in a row: the machine is too busy",
            MAX_VOIDED_IN_A_ROW);
    any_failed(h, index, &fault);
}

/* Times each algorithm once. The order is shuffled, so that none always follows the same one. */
static void take_turn(harness *h, bool is_measured)
{
    for (size_t i = 0; i < h->benchmark_case->algorithm_count; i++) {
        const size_t j = (size_t)random_below(&h->random, i + 1);
        h->order[i] = h->order[j];
        h->order[j] = i;
    }
    for (size_t i = 0; i < h->benchmark_case->algorithm_count; i++)
        if (h->running[h->order[i]] && is_measured)
            take_sample(h, h->order[i]);
        else if (h->running[h->order[i]])
            time_once(h, h->order[i]);
}

/* Takes at least `min_turns` turns, and more up to `max_turns` while the time budget lasts. */
static void take_turns(harness *h, bool is_measured, int min_turns, int max_turns,
                       int64_t budget_ns)
{
    int64_t deadline_ns = common_ns(h->context);
    h->context->agree(h->context, &deadline_ns, 1);
    for (size_t i = 0; i < h->benchmark_case->algorithm_count; i++)
        deadline_ns += h->running[i] ? budget_ns : 0;
    for (int turn = 0; turn < min_turns || (turn < max_turns && h->latest_ns < deadline_ns); turn++)
        take_turn(h, is_measured);
}

fo_status harness_run(pe_context *ctx, const benchmark_case *c, bool *running, int launch_number,
                      int iterations, fo_error *error)
{
    harness h = {
        .context = ctx,
        .benchmark_case = c,
        .order = allocate(c->algorithm_count, sizeof(size_t)),
        .random = hash_mix((uint64_t)launch_number + 1) ^ c->request.count,
        .lead_ns = MIN_LEAD_NS,
        .delay_ns = (int64_t)(skew_delay_us(c->request.skew, ctx->pe) * 1e3),
        .tolerance_ns = 100 + (int64_t)(4 * harness_clock_cost_ns()),
    };
    h.running = running;
    const fo_status status =
        h.order ? workload_open(&h.workload, c, ctx->pe, error) : FAIL_MEMORY(error);
    if (status == FO_OK) {
        const int max_turns = (int)harness_max_samples(iterations);
        const bool synchronizes = collective_of(c->request.collective)->synchronizes;
        for (size_t i = 0; synchronizes && i < c->algorithm_count; i++)
            check_barrier(&h, i);
        take_turns(&h, false, MIN_WARM_TURNS, MIN(max_turns, MAX_WARM_TURNS), WARM_NS);
        take_turns(&h, true, iterations ? iterations : MIN_TURNS, max_turns, MEASURE_NS);
    }
    workload_close(&h.workload);
    free(h.order);
    return status;
}
