/* The analysis goes backwards through the PE's steps. Another PE's put counts as a write at the
 * wait that receives it: in a schedule without races, each read comes either after that wait or
 * before the put. */
#include "backends/epiphany/liveness.h"

#include <string.h>

typedef struct liveness {
    const layout *layout;
    int pe;
    uint32_t unseen_end[MAX_CORES]; /* of each sender's steps */
    bool is_live[CORE_BYTES];
} liveness;

static bool *bytes_of(liveness *l, const step *st, operand role)
{
    return &l->is_live[operand_address(l->layout, l->pe, st, role)];
}

static void mark(liveness *l, const step *st, operand role, bool is_live)
{
    memset(bytes_of(l, st, role), is_live, step_bytes(l->layout, st));
}

/* Marks the targets of the puts between the sender's last two unseen signals to this PE. */
static void receive_from(liveness *l, int sender)
{
    const schedule *const s = l->layout->schedule;
    bool has_signal = false;
    for (uint32_t *const end = &l->unseen_end[sender]; *end > s->start[sender]; --*end) {
        const step *const st = &s->steps[*end - 1];
        if (!step_sends(st) || st->peer != l->pe)
            continue;
        if (st->kind == STEP_SIGNAL && has_signal)
            return;
        has_signal |= st->kind == STEP_SIGNAL;
        if (st->kind == STEP_PUT && has_signal)
            mark(l, st, TO, false);
    }
}

void liveness_find(const layout *where, int pe, bool *source_dies)
{
    const schedule *const s = where->schedule;
    liveness l = {.layout = where, .pe = pe};
    memcpy(l.unseen_end, s->start + 1, (size_t)schedule_pes(s) * sizeof *s->start);
    if (request_has_result(&s->request, pe))
        memset(&l.is_live[buffer_address(where, pe, FO_DST)], true,
               (size_t)bytes_from(where, pe, FO_DST));
    for (uint32_t i = s->start[pe + 1]; i-- > s->start[pe];) {
        const step *const st = &s->steps[i];
        source_dies[i - s->start[pe]] =
            st->kind == STEP_PUT && !memchr(bytes_of(&l, st, FROM), true, step_bytes(where, st));
        if (st->kind == STEP_WAIT)
            receive_from(&l, st->peer);
        else if (st->kind == STEP_COPY || st->kind == STEP_COMBINE)
            mark(&l, st, TO, false);
        for (int role = FROM; role < step_operands(st); role++)
            mark(&l, st, (operand)role, true);
    }
}
