/* GOAL, the input of LogGOPSim. Its parser allows no indent, and no comment after a statement. */
#include "report/show/schedule_view.h"

#include "base/memory.h"
#include "topo/cost_model.h"

#include <inttypes.h>

/* GOAL's times are integers, and a byte often takes less than a nanosecond. */
static const double PICOSECONDS_PER_US = 1e6;

/* One rank's operations, each of which depends on the one before it. */
typedef struct chain {
    FILE *out;
    uint32_t length;
    bool follows_send;
} chain;

/* A long send ends only once it is received, so what follows a send waits only for its start:
 * otherwise two PEs that exchange data would wait for each other, which LogGOPSim does not report.
 */
static void end_operation(chain *c, bool is_send)
{
    if (c->length)
        fprintf(c->out, "l%" PRIu32 " %s l%" PRIu32 "\n", c->length,
                c->follows_send ? "irequires" : "requires", c->length - 1);
    c->length++;
    c->follows_send = is_send;
}

/* LogGOPSim charges for one byte less than the size, so a message has at least 1. */
static void write_message(chain *c, const message *m, bool is_send)
{
    fprintf(c->out, "l%" PRIu32 ": %s %" PRIu64 "b %s %d tag %" PRIu32 "\n", c->length,
            is_send ? "send" : "recv", MAX(m->bytes, 1), is_send ? "to" : "from",
            is_send ? m->to : m->from, m->serial);
    end_operation(c, is_send);
}

/* A wait receives its signal's message, and the puts before it that had no signal of their own. */
static void write_receives(chain *c, const traffic *t, uint32_t wait)
{
    for (uint32_t i = t->message_of[wait]; i != UNMATCHED && t->messages[i].wait == wait;
         i = t->messages[i].previous)
        write_message(c, &t->messages[i], false);
}

static void write_calc(chain *c, double time_us)
{
    fprintf(c->out, "l%" PRIu32 ": calc %.0f\n", c->length, time_us * PICOSECONDS_PER_US);
    end_operation(c, false);
}

static void write_rank(const schedule_view *view, int pe, FILE *out)
{
    const schedule *const s = &view->recording.schedule;
    const traffic *const t = &view->recording.traffic;
    const fo_costs *const costs = &s->request.set->topology->network.costs;
    chain c = {.out = out};
    fprintf(out, "\nrank %d {\n", pe);
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
        const double bytes = (double)s->steps[i].count * (double)s->request.element_size;
        switch ((step_kind)s->steps[i].kind) {
        case STEP_PUT:
        case STEP_SIGNAL:
            if (t->messages[t->message_of[i]].step == i)
                write_message(&c, &t->messages[t->message_of[i]], true);
            break;
        case STEP_WAIT:
            write_receives(&c, t, i);
            break;
        case STEP_COPY:
            write_calc(&c, copy_step_us(costs, bytes));
            break;
        case STEP_COMBINE:
            write_calc(&c, combine_step_us(costs, bytes));
            break;
        }
    }
    fputs("}\n", out);
}

void write_goal(const schedule_view *view, FILE *out)
{
    const fo_costs *const costs = &view->recording.schedule.request.set->topology->network.costs;
    const double gbs = end_to_end_gbs(costs, costs->bandwidth_gbs);
    fprintf(out,
            "num_ranks %d\n\n// format: fanout-goal/1\n"
            "// Times are picoseconds. One hop of this topology is nearest to:\n"
            "// LogGOPSim -L %.0f -o %.0f -g 0 -G %.0f -O 0\n",
            schedule_pes(&view->recording.schedule), costs->latency_us * PICOSECONDS_PER_US,
            costs->overhead_us * PICOSECONDS_PER_US, transfer_us(1, gbs) * PICOSECONDS_PER_US);
    for (int pe = 0; pe < schedule_pes(&view->recording.schedule); pe++)
        write_rank(view, pe, out);
}
