#include "backends/epiphany/actions.h"

#include "backends/epiphany/liveness.h"

#include <stdlib.h>
#include <string.h>

/* A channel with this many messages counts as a pipeline. */
enum { PIPELINE_MESSAGES = 4 };

typedef struct channel_pair {
    uint32_t signals;       /* in all the PE's steps */
    uint32_t waits;         /* in the steps that are left */
    uint32_t sent, awaited; /* so far, with the signal of readiness */
    bool awaits_readiness;
} channel_pair;

typedef struct lowering {
    const layout *layout;
    int pe;
    action_options options;
    action_list *list; /* with room for what the current step adds */
    uint32_t step;
    channel_pair peers[MAX_CORES];
} lowering;

static uint32_t base_of(const lowering *l, int pe)
{
    const pe_set *const set = l->layout->schedule->request.set;
    return core_base(shape_of(set->topology), set->members[pe]);
}

static void add(lowering *l, core_action a)
{
    a.step = l->step;
    l->list->items[l->list->count++] = a;
}

static void add_wait(lowering *l, int sender)
{
    /* Flags count, so of two waits in a row on one flag only the second matters. */
    const uint32_t flag = flag_address(l->layout, sender);
    const core_action *const last = l->list->count ? &l->list->items[l->list->count - 1] : NULL;
    if (last && last->kind == ACTION_WAIT && last->flag == flag)
        l->list->count--;
    add(l, (core_action){ACTION_WAIT, .flag = flag, .count = ++l->peers[sender].awaited});
}

static void add_signal(lowering *l, int receiver)
{
    add(l,
        (core_action){ACTION_SIGNAL, .flag = base_of(l, receiver) | flag_address(l->layout, l->pe),
                      .count = ++l->peers[receiver].sent});
}

static move move_of(const lowering *l, const step *st)
{
    const int target = step_target(st, l->pe);
    move m = {.bytes = step_bytes(l->layout, st)};
    for (int role = FROM; role < step_operands(st); role++)
        m.addresses[m.sources++] = operand_address(l->layout, l->pe, st, (operand)role);
    m.addresses[m.sources] = (st->kind == STEP_PUT ? base_of(l, target) : 0) |
                             operand_address(l->layout, target, st, TO);
    m.operands = m.sources + 1;
    return m;
}

/* The last move, if only signals have followed it. */
static core_action *last_move(const lowering *l)
{
    size_t end = l->list->count;
    while (end && l->list->items[end - 1].kind == ACTION_SIGNAL)
        end--;
    return end && l->list->items[end - 1].kind == ACTION_MOVE ? &l->list->items[end - 1] : NULL;
}

static bool has_target_on(const move *m, uint32_t address)
{
    for (uint32_t i = m->sources; i < m->operands; i++)
        if (m->addresses[i] / CORE_SPAN == address / CORE_SPAN)
            return true;
    return false;
}

/* A further target saves loads, but it delays the signals that already follow the move. A tree that
 * sends one message on each edge would lose by that. A pipeline or an exchange gains. */
static bool may_delay_signals(const lowering *l, int peer)
{
    const channel_pair *const p = &l->peers[peer];
    return p->signals >= PIPELINE_MESSAGES || p->waits > 0;
}

/* Replaces the move with `fused`, which has its bytes from `offset`. What is left goes first. */
static void replace_part(const lowering *l, core_action *whole, uint32_t offset, const move *fused)
{
    const uint32_t end = offset + fused->bytes;
    const move parts[] = {move_slice(&whole->move, 0, offset),
                          move_slice(&whole->move, end, whole->move.bytes - end)};
    whole->move = *fused;
    for (size_t i = 0; i < LENGTH(parts); i++) {
        if (!parts[i].bytes)
            continue;
        memmove(whole + 1, whole,
                (size_t)(l->list->items + l->list->count++ - whole) * sizeof *whole);
        whole++->move = parts[i];
    }
}

/* Makes the put's target another target of the last move, if that move stores the put's source or
 * copies from it. The put never moves past a wait, so the schedule stays free of races. */
static bool fuse(const lowering *l, const step *st, const move *put, bool source_dies)
{
    core_action *const last = last_move(l);
    if (!last)
        return false;
    const move *const m = &last->move;
    const uint32_t from = put->addresses[0], to = put->addresses[1];
    const uint32_t first_target = m->addresses[m->sources];
    const bool stores_it = first_target <= from && from + put->bytes <= first_target + m->bytes;
    const bool loads_it = m->sources == 1 && m->addresses[0] == from && m->bytes == put->bytes;
    const bool delays_message =
        m->addresses[m->operands - 1] >= CORE_SPAN && last + 1 < l->list->items + l->list->count;
    if (!(stores_it || loads_it) || (from ^ to) % 8 || has_target_on(m, to) ||
        (delays_message && !may_delay_signals(l, st->peer)))
        return false;
    const uint32_t offset = stores_it ? from - first_target : 0;
    move fused = move_slice(m, offset, put->bytes);
    if (stores_it && source_dies)
        memmove(&fused.addresses[m->sources], &fused.addresses[m->sources + 1],
                (--fused.operands - m->sources) * sizeof *fused.addresses);
    if (fused.operands == l->options.max_operands)
        return false;
    fused.addresses[fused.operands++] = to;
    replace_part(l, last, offset, &fused);
    return true;
}

static void add_step(lowering *l, const step *st, bool source_dies)
{
    /* The signal of readiness is the first on its channel, so any use of the peer consumes it. */
    if ((st->kind == STEP_PUT || st->kind == STEP_WAIT) && l->peers[st->peer].awaits_readiness) {
        l->peers[st->peer].awaits_readiness = false;
        add_wait(l, st->peer);
    }
    if (st->kind == STEP_WAIT) {
        l->peers[st->peer].waits--;
        add_wait(l, st->peer);
    } else if (st->kind == STEP_SIGNAL) {
        add_signal(l, st->peer);
    } else {
        const move m = move_of(l, st);
        if (st->kind != STEP_PUT || !fuse(l, st, &m, source_dies))
            add(l, (core_action){ACTION_MOVE, .move = m});
    }
}

static bool ever_puts(const schedule *s, int sender, int receiver)
{
    for (uint32_t i = s->start[sender]; i < s->start[sender + 1]; i++)
        if (s->steps[i].kind == STEP_PUT && s->steps[i].peer == receiver)
            return true;
    return false;
}

fo_status actions_make(const layout *where, int pe, action_options options, action_list *list,
                       fo_error *error)
{
    const schedule *const s = where->schedule;
    const step *const steps = &s->steps[s->start[pe]];
    const size_t count = s->start[pe + 1] - s->start[pe];
    bool *const source_dies = allocate(count, sizeof *source_dies);
    /* A step adds at most two actions, and so does the readiness of each peer. */
    if (!source_dies ||
        !RESERVE(list->items, list->capacity, 2 * (count + (size_t)schedule_pes(s)))) {
        free(source_dies);
        return FAIL_MEMORY(error);
    }
    liveness_find(where, pe, source_dies);
    lowering l = {.layout = where, .pe = pe, .options = options, .list = list};
    list->count = 0;
    for (const step *st = steps; st < steps + count; st++) {
        if (st->kind == STEP_SIGNAL)
            l.peers[st->peer].signals++;
        else if (st->kind == STEP_WAIT)
            l.peers[st->peer].waits++;
    }
    for (int peer = 0; options.back_to_back && peer < schedule_pes(s); peer++) {
        l.peers[peer].awaits_readiness = ever_puts(s, pe, peer);
        if (ever_puts(s, peer, pe))
            add_signal(&l, peer);
    }
    for (; l.step < count; l.step++)
        add_step(&l, &steps[l.step], source_dies[l.step]);
    free(source_dies);
    return FO_OK;
}
