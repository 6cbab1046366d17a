#include "core/verify/ordering.h"

#include "base/memory.h"
#include "base/text.h"
#include "core/channels.h"

#include <stdlib.h>
#include <string.h>

int step_owner(const schedule *s, uint32_t index)
{
    int low = 0, high = schedule_pes(s) - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (s->start[middle + 1] <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

text_buffer step_citation(const schedule *s, uint32_t index)
{
    text_buffer p = step_place(s, step_owner(s, index), index);
    text_append(p.text, sizeof p.text, " (%s)", step_text(&s->steps[index]).text);
    return p;
}

text_buffer verdict_cite(fo_verdict *v, const schedule *s, uint32_t index)
{
    const int pe = step_owner(s, index);
    if (v->step_count < LENGTH(v->steps))
        v->steps[v->step_count++] = (fo_step_id){pe, index - s->start[pe]};
    return step_citation(s, index);
}

static fo_status report_unmatched(const ordering *o, const channel_index *channels, uint32_t index,
                                  fo_error *error)
{
    const schedule *const s = o->schedule;
    const step *const st = &s->steps[index];
    const bool waits = st->kind == STEP_WAIT;
    fo_verdict *const v = o->verdict;
    const int pe = v->pe = step_owner(s, index);
    v->fault = st->kind == STEP_PUT ? "put with no signal" : waits ? "deadlock" : "leftover signal";
    const text_buffer cited = verdict_cite(v, s, index);
    if (st->kind == STEP_PUT)
        return FAIL(error, FO_WRONG,
                    "%s: %s is followed by no signal to PE %d, so nothing shows "
                    "that it has landed. Signal PE %d after it, and wait there.",
                    v->fault, cited.text, st->peer, st->peer);
    uint32_t uses[STEP_KINDS] = {0};
    for (uint32_t i = 0; i < schedule_length(s); i++)
        if (step_has_peer(&s->steps[i]) && channels->of_step[i] == channels->of_step[index])
            uses[s->steps[i].kind]++;
    return FAIL(error, FO_WRONG,
                "%s: %s %s. PE %d signals PE %d %u time%s, and PE %d waits for it %u time%s.",
                v->fault, cited.text,
                waits ? "never returns"
                      : "is never consumed, and would release a wait of the next call",
                waits ? st->peer : pe, waits ? pe : st->peer, uses[STEP_SIGNAL],
                uses[STEP_SIGNAL] == 1 ? "" : "s", waits ? pe : st->peer, uses[STEP_WAIT],
                uses[STEP_WAIT] == 1 ? "" : "s");
}

/* `head` has an entry for each channel. */
static void pair_signals(const ordering *o, const uint32_t *channel, uint32_t *head)
{
    const schedule *const s = o->schedule;
    uint32_t *const partner = o->partner;
    /* Until it is matched, a wait's `partner` is the next wait on its channel. */
    for (uint32_t i = schedule_length(s); i-- > 0;)
        if (o->outline[i].kind == STEP_WAIT) {
            partner[i] = head[channel[i]];
            head[channel[i]] = i;
        }
    for (uint32_t i = 0; i < schedule_length(s); i++)
        if (o->outline[i].kind == STEP_SIGNAL) {
            const uint32_t wait = partner[i] = head[channel[i]];
            if (wait != NO_STEP) {
                head[channel[i]] = partner[wait];
                partner[wait] = i;
            }
        }
}

static fo_status match(const ordering *o, const channel_index *channels, uint32_t *head,
                       fo_error *error)
{
    const schedule *const s = o->schedule;
    uint32_t *const partner = o->partner;
    const uint32_t *const channel = channels->of_step;
    memset(head, 0xFF, channels->count * sizeof *head);
    pair_signals(o, channel, head);
    uint32_t unmatched = NO_STEP;
    for (uint32_t c = 0; c < channels->count; c++)
        unmatched = MIN(unmatched, head[c]);
    memset(head, 0xFF, channels->count * sizeof *head);
    uint32_t bare_put = NO_STEP, leftover = NO_STEP;
    for (uint32_t i = schedule_length(s); i-- > 0;)
        if (o->outline[i].kind == STEP_SIGNAL) {
            head[channel[i]] = i;
            leftover = partner[i] == NO_STEP ? i : leftover;
        } else if (o->outline[i].kind == STEP_PUT && head[channel[i]] == NO_STEP) {
            bare_put = i;
        } else if (o->outline[i].kind == STEP_PUT) {
            partner[i] = partner[head[channel[i]]];
        }
    /* A missing signal leaves a wait unmatched too, but the put is the more useful report. */
    const uint32_t offender = bare_put != NO_STEP    ? bare_put
                              : unmatched != NO_STEP ? unmatched
                                                     : leftover;
    return offender == NO_STEP ? FO_OK : report_unmatched(o, channels, offender, error);
}

/* Every blocked PE waits for another blocked one, so following the waits leads into a cycle. */
static fo_status report_deadlock(const ordering *o, const uint32_t *next, int pe, fo_error *error)
{
    enum { MAX_SHOWN = 6 };
    const schedule *const s = o->schedule;
    for (int i = 0; i < schedule_pes(s); i++)
        pe = s->steps[next[pe]].peer;
    int length = 0, lowest = pe;
    for (int member = pe; !length || member != pe; member = s->steps[next[member]].peer) {
        lowest = MIN(lowest, member);
        length++;
    }
    fo_fail(error, FO_WRONG, "deadlock: %d PEs wait for one another in a cycle.", length);
    o->verdict->fault = "deadlock";
    o->verdict->pe = pe = lowest;
    for (int i = 0; i < MIN(length, MAX_SHOWN); i++) {
        const int awaited = s->steps[next[pe]].peer;
        error_append(error, "\n  %s needs the signal at %s, which is stuck behind a wait;",
                     verdict_cite(o->verdict, s, next[pe]).text,
                     step_place(s, awaited, o->partner[next[pe]]).text);
        pe = awaited;
    }
    if (length > MAX_SHOWN)
        error_append(error, "\n  and so on, through %d more;", length - MAX_SHOWN);
    error_append(error, "\n  so one of them must signal before it waits.");
    return FO_WRONG;
}

/* `next` is each PE's next step, and `ready` a queue with room for every PE. */
static fo_status run_all(ordering *o, uint32_t *next, int *ready, bool *blocked, fo_error *error)
{
    const schedule *const s = o->schedule;
    const size_t pes = (size_t)schedule_pes(s);
    size_t capacity = 0, queued = pes;
    for (size_t pe = 0; pe < pes; pe++) {
        next[pe] = s->start[pe];
        ready[pe] = (int)pe;
    }
    for (size_t taken = 0; taken < queued; taken++) {
        const int pe = ready[taken % pes];
        const uint32_t first = next[pe];
        for (; next[pe] < s->start[pe + 1]; next[pe]++) {
            const step_outline *const st = &o->outline[next[pe]];
            const uint32_t partner = o->partner[next[pe]];
            blocked[pe] = st->kind == STEP_WAIT && next[st->peer] <= partner;
            if (blocked[pe])
                break;
            if (st->kind == STEP_SIGNAL && blocked[st->peer] && next[st->peer] == partner) {
                blocked[st->peer] = false;
                ready[queued++ % pes] = st->peer;
            }
        }
        if (!RESERVE(o->runs, capacity, o->run_count + 1))
            return FAIL_MEMORY(error);
        if (next[pe] > first || !blocked[pe])
            o->runs[o->run_count++] = (step_run){pe, first, next[pe]};
    }
    for (size_t pe = 0; pe < pes; pe++)
        if (blocked[pe])
            return report_deadlock(o, next, (int)pe, error);
    return FO_OK;
}

static fo_status find_partners(ordering *o, fo_error *error)
{
    channel_index channels;
    fo_status status = channels_number(o->schedule, &channels, error);
    uint32_t *const head = allocate(channels.count, sizeof *head);
    o->partner = allocate(schedule_length(o->schedule), sizeof *o->partner);
    if (status == FO_OK)
        status = head && o->partner ? match(o, &channels, head, error) : FAIL_MEMORY(error);
    free(channels.of_step);
    free(head);
    return status;
}

fo_status ordering_find(const schedule *s, fo_verdict *v, ordering *o, fo_error *error)
{
    *o = (ordering){.schedule = s, .verdict = v};
    o->outline = allocate(schedule_length(s), sizeof *o->outline);
    if (!o->outline)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0, length = schedule_length(s); i < length; i++)
        o->outline[i] = (step_outline){s->steps[i].kind & 7U, (unsigned)s->steps[i].peer % MAX_PES};
    TRY(find_partners(o, error));
    const size_t pes = (size_t)schedule_pes(s);
    uint32_t *const next = allocate(pes, sizeof *next);
    int *const ready = allocate(pes, sizeof *ready);
    bool *const blocked = allocate(pes, sizeof *blocked);
    const fo_status status =
        next && ready && blocked ? run_all(o, next, ready, blocked, error) : FAIL_MEMORY(error);
    free(next);
    free(ready);
    free(blocked);
    return status;
}

void ordering_free(ordering *o)
{
    free(o->outline);
    free(o->partner);
    free(o->runs);
}
