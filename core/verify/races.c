/* A PE's own steps are ordered among themselves, and come after every put that it has waited for.
 * So only a put can race, and only with what its receiver did before the wait: a step of its own,
 * or a wait for another PE's put. The last of those must happen before the put is made. */
#include "core/verify/checks.h"

#include "base/memory.h"
#include "core/verify/spans.h"

#include <stdlib.h>

/* Puts are numbered from 1 in the order of their steps, so that 0 ends a list of them. */
typedef struct put_record {
    uint32_t step;
    int sender, receiver;
    uint32_t signal;      /* the step of the sender that shows it to have landed */
    uint32_t need;        /* as for find_early_put */
    uint32_t conflict;    /* the conflicting access that set `need` */
    uint32_t next_landed; /* by the same wait */

    /* The list of the receiver's puts that forward this one's data. That of put 0 holds the puts
     * that forward none. */
    uint32_t first_forward, next_forward;
} put_record;

typedef struct race_check {
    const ordering *ordering;
    const schedule *schedule;
    put_record *puts;
    uint32_t put_count, scanned_puts, need_count;
    uint32_t *landed; /* by step: for a wait, the first of the puts that have landed by it */

    /* The last access to each element of dst and tmp on one PE. The `id` is a step plus 1, and the
     * flag marks a put that landed here. The `shift` is the data's arrival, or 0. */
    span_pool pool;
    span_map last_access[FO_TMP + 1];
} race_check;

/* A put together with the wait by which it has landed. A later wait gives a greater number. */
static int64_t arrival_of(uint32_t wait, uint32_t put)
{
    return (int64_t)wait << 32 | put;
}

static fo_status touch(race_check *v, fo_range range, span_value access, fo_error *error)
{
    return spans_set(&v->pool, &v->last_access[range.buffer], range.first,
                     range.first + range.count, access, error);
}

static fo_status land(race_check *v, uint32_t put, uint32_t wait, fo_error *error)
{
    const schedule *const s = v->schedule;
    put_record *const p = &v->puts[put];
    const fo_range to = step_range(&s->steps[p->step], TO);
    for (size_t at = to.first, end; at < to.first + to.count; at = end) {
        end = SIZE_MAX;
        const span_value last = spans_get(&v->pool, &v->last_access[to.buffer], at, &end);
        const uint32_t conflict = last.id - 1;
        if (!last.id || (s->start[p->sender] <= conflict && conflict < s->start[p->sender + 1]))
            continue;
        const uint32_t over = last.flag ? (uint32_t)(last.shift >> 32) : conflict;
        if (over >= p->need) {
            v->need_count += !p->need;
            p->need = over + 1;
            p->conflict = conflict;
        }
    }
    return touch(v, to, (span_value){arrival_of(wait, put), p->step + 1, true}, error);
}

/* The last arrival of data for the first element of a step, or 0. */
static int64_t last_arrival(race_check *v, const step *st)
{
    int64_t last = 0;
    for (int which = FROM; which < step_operands(st); which++) {
        size_t end = 0;
        const span_value read =
            spans_get(&v->pool, &v->last_access[st->buffer[which]], st->first[which], &end);
        last = MAX(last, read.shift);
    }
    return last;
}

/* The puts that land on one PE are scattered over the senders' lists, so they are fetched early. */
static inline __attribute__((always_inline)) void prefetch_puts(const race_check *v, uint32_t index)
{
    enum { NEAR = 16, FAR = 32 };
    if (index + FAR >= schedule_length(v->schedule))
        return;
    __builtin_prefetch(&v->puts[v->landed[index + FAR]]);
    __builtin_prefetch(&v->schedule->steps[v->puts[v->landed[index + NEAR]].step].count);
}

static fo_status scan_receiver(race_check *v, int pe, fo_error *error)
{
    const schedule *const s = v->schedule;
    uint32_t end = s->start[pe + 1]; /* no put lands after it, so later accesses cannot race */
    while (end > s->start[pe] && !v->landed[end - 1])
        end--;
    spans_clear(&v->pool);
    v->last_access[FO_DST] = v->last_access[FO_TMP] = 0;
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
        const step *const st = &s->steps[i];
        prefetch_puts(v, i);
        for (uint32_t put = v->landed[i]; put; put = v->puts[put].next_landed)
            TRY(land(v, put, i, error));
        const span_value access = {.shift = last_arrival(v, st), .id = i + 1};
        if (st->kind == STEP_PUT) {
            put_record *const forwarded = &v->puts[(uint32_t)access.shift];
            v->puts[++v->scanned_puts].next_forward = forwarded->first_forward;
            forwarded->first_forward = v->scanned_puts;
        }
        for (int which = st->kind == STEP_PUT ? FROM : TO; i < end && which < step_operands(st);
             which++)
            if (st->buffer[which] != FO_SRC)
                TRY(touch(v, step_range(st, (operand)which), access, error));
    }
    return FO_OK;
}

/* `signal` is one of the receiver's that happens before the put, or 0. */
static void drop_need_if_met(race_check *v, put_record *p, uint32_t signal)
{
    if (p->need && signal >= p->need) {
        p->need = 0;
        v->need_count--;
    }
}

/* A put is often ordered by the path of its own data, which has passed through the receiver, as in
 * a ring. This follows all such paths depth first. `last_signal` has a zero for each PE, and is
 * left so; meanwhile it holds the PE's last signal on the current path. */
static fo_status drop_needs_met_by_data(race_check *v, uint32_t *last_signal, fo_error *error)
{
    struct hop {
        uint32_t next, previous_signal;
        int sender;
    } *path = NULL;
    size_t depth = 0, capacity = 0;
    for (uint32_t put = v->puts[0].first_forward; put || depth;) {
        if (!put) {
            const struct hop done = path[--depth];
            last_signal[done.sender] = done.previous_signal;
            put = done.next;
            continue;
        }
        if (!RESERVE(path, capacity, depth + 1)) {
            free(path);
            return FAIL_MEMORY(error);
        }
        put_record *const p = &v->puts[put];
        drop_need_if_met(v, p, last_signal[p->receiver]);
        path[depth++] = (struct hop){p->next_forward, last_signal[p->sender], p->sender};
        last_signal[p->sender] = p->signal;
        put = p->first_forward;
    }
    free(path);
    return FO_OK;
}

/* Most other puts are ordered by a signal directly from their receiver. `last_wait` has a zero for
 * each PE. */
static void drop_needs_met_directly(race_check *v, uint32_t *last_wait)
{
    const schedule *const s = v->schedule;
    put_record *p = v->puts;
    for (int pe = 0; pe < schedule_pes(s); pe++)
        for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++) {
            const step_outline st = v->ordering->outline[i];
            p += st.kind == STEP_PUT;
            if (st.kind == STEP_WAIT)
                last_wait[st.peer] = i + 1;
            else if (st.kind == STEP_PUT && last_wait[st.peer] > s->start[pe])
                drop_need_if_met(v, p, v->ordering->partner[last_wait[st.peer] - 1]);
        }
}

static fo_status report_race(const race_check *v, const put_record *p, fo_error *error)
{
    const schedule *const s = v->schedule;
    const uint32_t put = p->step;
    const int sender = p->sender, receiver = p->receiver;
    const step *const conflict = &s->steps[p->conflict];
    const bool is_local = step_owner(s, p->conflict) == receiver;
    fo_range shared = step_range(&s->steps[put], TO);
    int which = is_local && conflict->kind == STEP_PUT ? FROM : TO;
    while (!ranges_overlap(shared, step_range(conflict, (operand)which)))
        which++;
    const size_t end = MIN(shared.first + shared.count, conflict->first[which] + conflict->count);
    shared.first = MAX(shared.first, conflict->first[which]);
    shared.count = end - shared.first;
    fo_verdict *const found = v->ordering->verdict;
    *found = (fo_verdict){.fault = "race", .pe = receiver, .range = shared};
    const text_buffer cited_put = verdict_cite(found, s, put);
    fo_fail(error, FO_WRONG, "race on %s of PE %d:\n  %s can land before or after\n  %s %s it.\n  ",
            range_text(shared).text, receiver, cited_put.text,
            verdict_cite(found, s, p->conflict).text, which == TO ? "writes" : "reads");
    error_append(error, "The put is only known to have landed at %s. ",
                 step_place(s, receiver, v->ordering->partner[put]).text);
    if (is_local)
        error_append(error, "If PE %d needs its data, move that wait earlier. Otherwise use",
                     receiver);
    else
        error_append(error, "Use");
    error_append(error, " another range, or let PE %d wait for a signal that PE %d sends after %s.",
                 sender, receiver, step_place(s, receiver, p->need - 1).text);
    return FO_WRONG;
}

/* Vector clocks decide the needs that are left. They cost time for each PE at each wait. */
static fo_status check_by_clocks(const race_check *v, fo_error *error)
{
    uint32_t *const needs = allocate(schedule_length(v->schedule), sizeof *needs), early;
    if (!needs)
        return FAIL_MEMORY(error);
    for (uint32_t put = 1; put <= v->put_count; put++)
        needs[v->puts[put].step] = v->puts[put].need;
    const fo_status status = find_early_put(v->ordering, needs, &early, error);
    free(needs);
    for (uint32_t put = 1; status == FO_OK && put <= v->put_count; put++)
        if (v->puts[put].step == early)
            return report_race(v, &v->puts[put], error);
    return status;
}

static void list_puts(race_check *v)
{
    const schedule *const s = v->schedule;
    const ordering *const o = v->ordering;
    uint32_t put = v->put_count;
    for (int pe = schedule_pes(s); pe-- > 0;)
        for (uint32_t i = s->start[pe + 1]; i-- > s->start[pe];)
            if (o->outline[i].kind == STEP_PUT) {
                const uint32_t wait = o->partner[i];
                v->puts[put] = (put_record){.step = i,
                                            .sender = pe,
                                            .receiver = o->outline[i].peer,
                                            .signal = o->partner[wait],
                                            .next_landed = v->landed[wait]};
                v->landed[wait] = put--;
            }
}

static fo_status find_race(race_check *v, uint32_t *by_pe, fo_error *error)
{
    list_puts(v);
    for (int pe = 0; pe < schedule_pes(v->schedule); pe++)
        TRY(scan_receiver(v, pe, error));
    if (v->need_count)
        TRY(drop_needs_met_by_data(v, by_pe, error));
    if (v->need_count)
        drop_needs_met_directly(v, by_pe);
    return v->need_count ? check_by_clocks(v, error) : FO_OK;
}

fo_status check_races(const ordering *o, fo_error *error)
{
    const size_t steps = schedule_length(o->schedule);
    race_check v = {.ordering = o, .schedule = o->schedule};
    for (size_t i = 0; i < steps; i++)
        v.put_count += o->outline[i].kind == STEP_PUT;
    v.puts = allocate((size_t)v.put_count + 1, sizeof *v.puts);
    v.landed = allocate(steps, sizeof *v.landed);
    uint32_t *const by_pe = allocate((size_t)schedule_pes(o->schedule), sizeof *by_pe);
    const fo_status status =
        v.puts && v.landed && by_pe ? find_race(&v, by_pe, error) : FAIL_MEMORY(error);
    free(v.puts);
    free(v.landed);
    free(v.pool.words);
    free(by_pe);
    return status;
}
