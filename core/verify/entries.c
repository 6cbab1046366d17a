/* A schedule synchronizes if each PE, by its last step, knows that every PE has entered. The PEs
 * that it knows of are a sorted list of half-open intervals, which stays short for common
 * algorithms. */
#include "core/verify/checks.h"

#include "base/memory.h"
#include "core/verify/happens_before.h"

static const uint64_t MAX_MERGED_INTERVALS = UINT64_C(1) << 32;

typedef struct entry_check {
    const schedule *schedule;
    fo_verdict *verdict;
    uint64_t merged_intervals;
} entry_check;

/* Intervals, as pairs of a first PE and an end. */
typedef struct intervals {
    const int32_t *next, *end;
} intervals;

/* At the start a PE knows only of itself. */
static intervals intervals_of(const knowledge *k, const int32_t itself[2])
{
    return k ? (intervals){k->items, k->items + k->length} : (intervals){itself, itself + 2};
}

static bool is_everyone(const entry_check *c, intervals r)
{
    return r.next[0] == 0 && r.next[1] == schedule_pes(c->schedule);
}

/* Returns the length of the union, and writes it if `united` is not NULL. */
static uint32_t unite(intervals a, intervals b, int32_t *united)
{
    uint32_t length = 0;
    for (int32_t reach = -1; a.next < a.end || b.next < b.end;) {
        intervals *const lower = b.next == b.end || (a.next < a.end && *a.next < *b.next) ? &a : &b;
        const bool is_apart = lower->next[0] > reach;
        length += is_apart ? 2 : 0;
        reach = MAX(reach, lower->next[1]);
        if (united && is_apart)
            united[length - 2] = lower->next[0];
        if (united)
            united[length - 1] = reach;
        lower->next += 2;
    }
    return length;
}

static fo_status merge(void *user, int pe, uint32_t wait, knowledge **own, knowledge *received,
                       fo_error *error)
{
    entry_check *const c = user;
    const int32_t sender = c->schedule->steps[wait].peer;
    const int32_t itself[] = {pe, pe + 1}, only_sender[] = {sender, sender + 1};
    const intervals a = intervals_of(*own, itself), b = intervals_of(received, only_sender);
    if (is_everyone(c, b))
        knowledge_share(own, received);
    if (is_everyone(c, b) || is_everyone(c, a))
        return FO_OK;
    c->merged_intervals += (uint64_t)(a.end - a.next + (b.end - b.next)) / 2;
    if (c->merged_intervals > MAX_MERGED_INTERVALS)
        return FAIL(error, FO_TOO_LARGE,
                    "verifying it needs more than the limit of 2^32 merges of sets of PEs");
    knowledge *const united = knowledge_new(unite(a, b, NULL));
    if (!united)
        return FAIL_MEMORY(error);
    unite(a, b, united->items);
    knowledge_share(own, NULL);
    *own = united;
    return FO_OK;
}

static fo_status at_end(void *user, int pe, const knowledge *own, fo_error *error)
{
    const entry_check *const c = user;
    const int32_t itself[] = {pe, pe + 1};
    const intervals known = intervals_of(own, itself);
    if (is_everyone(c, known))
        return FO_OK;
    const int unknown_pe = known.next[0] > 0 ? 0 : known.next[1];
    const schedule *const s = c->schedule;
    c->verdict->fault = "early exit";
    c->verdict->pe = pe;
    fo_fail(error, FO_WRONG, "early exit: PE %d can leave the %s before PE %d has entered", pe,
            collective_name(s->request.collective), unknown_pe);
    if (s->start[pe + 1] > s->start[pe])
        error_append(error, ", after %s", verdict_cite(c->verdict, s, s->start[pe + 1] - 1).text);
    error_append(error, ". No chain of signals and waits leads from PE %d to PE %d.", unknown_pe,
                 pe);
    return FO_WRONG;
}

fo_status check_entries(const ordering *o, fo_error *error)
{
    entry_check c = {.schedule = o->schedule, .verdict = o->verdict};
    return happens_before_propagate(
        o, &(happens_before){.merge = merge, .at_end = at_end, .user = &c}, error);
}
