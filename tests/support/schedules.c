#include "tests/support/schedules.h"

#include "base/memory.h"
#include "core/collective.h"
#include "core/recorder.h"
#include "topo/costs.h"

void test_machine_open(test_machine *st, const char *topology_spec, const char *costs,
                       const char *set)
{
    fo_costs overrides = costs_none();
    link_costs links = {0};
    if (costs)
        assert_ok(costs_read(costs, NULL, &overrides, &links, &error));
    assert_ok(topology_open(topology_spec,
                            &(topology_options){.costs = &overrides, .link_costs = &links},
                            &st->topology, &error));
    link_costs_free(&links);
    assert_ok(set ? set_open(set, &st->topology, &st->set, &error)
                  : set_open_first(st->topology.network.pes, &st->topology, &st->set, &error));
}

void test_machine_close(test_machine *st)
{
    set_close(&st->set);
    topology_close(&st->topology);
}

request request_for(const test_machine *st, fo_collective collective, int root, size_t count)
{
    return (request){.collective = collective,
                     .set = &st->set,
                     .root = collective_has_root(collective) ? root : 0,
                     .count = collective_has_data(collective) ? count : 0,
                     .element_size = collective_reduces(collective) ? sizeof(float) : 1};
}

fo_status record_spec(const char *spec, request r, schedule *s)
{
    algorithm *a;
    *s = (schedule){0};
    TRY(algorithm_open(spec, NULL, &a, &error));
    fo_status status = algorithm_record(a, &r, s, &error);
    algorithm_close(a);
    return status;
}

static void call_steps(fo_schedule *s, const fo_call *c, const void *descriptor)
{
    ((const fo_algorithm *)descriptor)->steps(s, c);
}

fo_status record_steps(void (*steps)(fo_schedule *, const fo_call *), request r, schedule *s)
{
    error.status = FO_OK;
    grid layout = {0};
    context x = {.request = &r, .grid = &layout, .fault = &error};
    fo_call call = context_call(&x);
    *s = (schedule){0};
    fo_status status = record_lists(&call, call_steps, &(fo_algorithm){.steps = steps}, s);
    grid_free(&layout);
    if (status != FO_OK)
        schedule_free(s);
    return status;
}

const char *receivers_of(const schedule *s, int pe)
{
    static char text[512];
    text[0] = '\0';
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++)
        if (s->steps[i].kind == STEP_SIGNAL)
            text_append(text, sizeof text, "%s%d", *text ? " " : "", s->steps[i].peer);
    return text;
}

static void add_variants(strings *specs, const fo_algorithm *d, const fo_parameter *p)
{
    const char *const name = d->name;
    if (strcmp(p->name, "segment") == 0) {
        assert_true(strings_add(specs, "%s:segment=40", name));
    } else if (strcmp(p->name, "window") == 0 && d->tree) {
        assert_true(strings_add(specs, "%s:segment=24:window=1", name));
        assert_true(strings_add(specs, "%s:segment=16:window=2", name));
    } else {
        for (int value = p->least; value <= MIN(p->most, p->least + 3); value++)
            if (value != p->usual)
                assert_true(strings_add(specs, "%s:%s=%d", name, p->name, value));
    }
}

strings every_variant(fo_collective collective)
{
    strings specs = {0};
    for (const fo_algorithm *d = NULL; (d = registry_next(collective, d));) {
        assert_true(strings_add(&specs, "%s", d->name));
        parameter_list parameters = descriptor_parameters(d, collective);
        for (size_t i = 0; i < parameters.count; i++)
            add_variants(&specs, d, &parameters.items[i]);
    }
    return specs;
}
