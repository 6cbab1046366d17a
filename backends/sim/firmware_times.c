#include "backends/sim/firmware_times.h"

#include "backends/epiphany/compiler.h"
#include "backends/epiphany/interpreter.h"
#include "backends/epiphany/payload.h"
#include "topo/cost_model.h"

/* What a move takes in addition, if injection_gbs is below the rate of a plain put. */
static double stall_us(const fo_costs *costs, const core_action *a)
{
    if (a->kind != ACTION_MOVE || port_us(costs, 8) <= cycles_us(PUT_CYCLES) * (1 + 1e-9))
        return 0;
    double sending_us = 0;
    for (uint32_t i = a->move.sources; i < a->move.operands; i++)
        sending_us += a->move.addresses[i] >= CORE_SPAN ? port_us(costs, a->move.bytes) : 0;
    return MAX(sending_us - cycles_us(a->end_cycle - a->begin_cycle), 0);
}

static void time_steps(const schedule *s, int pe, const action_list *actions, firmware_step *times)
{
    const fo_costs *const costs = &s->request.set->topology->network.costs;
    const core_action *a = actions->items;
    double end_us = 0, stalled_us = 0, move_began_us = 0;
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
        const double before_us = end_us;
        double began_us = step_operands(&s->steps[i]) ? move_began_us : end_us;
        for (; a < actions->items + actions->count && a->step == i - s->start[pe]; a++) {
            began_us = cycles_us(a->begin_cycle) + stalled_us;
            move_began_us = a->kind == ACTION_MOVE ? began_us : move_began_us;
            stalled_us += stall_us(costs, a);
            end_us = cycles_us(a->end_cycle) + stalled_us;
        }
        times[i] = (firmware_step){end_us - before_us, end_us - began_us};
    }
}

static fo_status time_payload(const payload *p, firmware_times *times, fo_error *error)
{
    const schedule *const s = p->layout.schedule;
    times->steps = allocate(schedule_length(s), sizeof *times->steps);
    if (!times->steps)
        return FAIL_MEMORY(error);
    for (int pe = 0; pe < schedule_pes(s); pe++) {
        time_steps(s, pe, &p->programs[pe].actions, times->steps);
        times->poll_us[pe] = cycles_us(p->programs[pe].form == COMPILED ? COMPILED_POLL_CYCLES
                                                                        : INTERPRETED_POLL_CYCLES);
    }
    return FO_OK;
}

fo_status firmware_times_find(const schedule *s, const fo_op *op, firmware_times *times,
                              fo_error *error)
{
    const topology *const t = s->request.set->topology;
    const bool reduces = collective_reduces(s->request.collective);
    times->steps = NULL;
    if (!t->has_firmware_times || chip_check_topology(t, NULL) != FO_OK ||
        (reduces && s->request.element_size != sizeof(float)))
        return FO_OK;
    if (reduces && !op)
        TRY(fo_op_find("sum", "float", &op, error));
    payload p;
    fo_status status = payload_make(s, (payload_options){op, .calls = 1}, &p, error);
    if (status == FO_OK)
        status = time_payload(&p, times, error);
    payload_free(&p);
    return status == FO_TOO_LARGE || status == FO_UNSUPPORTED ? FO_OK : status;
}

/* A signal is one store, and a wait loads, compares and branches. A combine's store may be a put's,
 * which leaves its two loads. */
fo_costs firmware_least_costs(const topology *t)
{
    fo_costs least = t->network.costs;
    least.overhead_us = cycles_us(1);
    least.wait_us = cycles_us(3);
    least.step_us = 0;
    least.combine_gbs = doublewords_gbs(2);
    return least;
}

double firmware_repeat_gbs(const topology *t)
{
    return MAX(doublewords_gbs(1), t->network.costs.bandwidth_gbs);
}
