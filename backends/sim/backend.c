/* The simulator, as a sweep's backend. */
#include "backends/all.h"
#include "backends/sim/memory_limit.h"
#include "backends/sim/sim.h"

static const char *timing(const pe_set *set)
{
    (void)set;
    return "modelled";
}

/* The simulator has no data buffers. Each PE needs its state and at least a few steps. */
static uint64_t memory_needed(const request *c, timing_mode mode)
{
    (void)mode;
    return (uint64_t)c->set->size * 5 * sizeof(step);
}

static fo_status admit(const benchmark_case *c, const case_algorithm *a, fo_error *error)
{
    const topology *const t = c->request.set->topology;
    if (memory_limit_check(&a->schedule, c->op, calls_in(c->mode), error) != FO_OK)
        error_locate(error, "it would not run on the machine");
    else if (topology_is_parallella(t) && !t->has_firmware_times)
        error_append(error, "the given costs replace the cycles of the firmware's code");
    return FO_OK;
}

static fo_status simulate(const launch *l, const benchmark_case *c, case_algorithm *a,
                          fo_error *error)
{
    const int calls = (int)calls_in(c->mode);
    double time_us = 0;
    fo_error fault;
    outcome o = {.status = sim_run(&a->schedule, c->op, calls, &time_us, &fault)};
    time_us /= calls;
    if (o.status == FO_OK) {
        o.samples_us = &time_us;
        o.sample_count = 1;
    } else {
        o.note = fault.text;
    }
    return l->report(l->listener, a, &o, error);
}

static fo_status launch_sim(const launch *l, fo_error *error)
{
    for (const benchmark_case *c = l->cases; c < l->cases + l->case_count; c++)
        for (size_t i = 0; i < c->algorithm_count && !launch_is_interrupted(l); i++)
            if (!c->algorithms[i].withdrawn)
                TRY(simulate(l, c, &c->algorithms[i], error));
    return FO_OK;
}

static json_t *describe(const pe_set *set)
{
    (void)set;
    return json_pack("{s:s}", "timer", "none: times are modelled");
}

const backend sim_backend = {
    .name = "sim",
    .summary = "discrete-event model: messages follow routes, and share links and ports",
    .topology = "full",
    .grows = true,
    .deterministic = true,
    .timing = timing,
    .memory_needed = memory_needed,
    .admit = admit,
    .launch = launch_sim,
    .describe = describe,
};
