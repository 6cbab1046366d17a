#include "core/recorder.h"

#include "base/memory.h"
#include "core/receive.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* Consecutive steps of the current PE that share a round. */
typedef struct round_span {
    int64_t round;
    uint32_t first, end;
} round_span;

struct fo_schedule {
    const context *context;
    const fo_call *call;
    list_function *list;
    const void *data;
    schedule *out;
    int pe;
    uint32_t length;
    bool only_counts;
    bool is_counted;    /* the schedule is known to be within the limit, or there is a focus */
    jmp_buf *exit_jump; /* exits the algorithm at the limit, since its loops may be very long */
    size_t capacity, origin_capacity;
    round_span *spans; /* empty unless the PE has used fo_round */
    size_t span_count, span_capacity;

    /* With a focus: the peers, by PE, that the focused PE awaits without naming the range. */
    bool *needs_list;
    bool needs_any_list;
};

static fo_status check_range(const request *r, int pe, fo_range range, fo_error *error)
{
    const collective_descriptor *const d = collective_of(r->collective);
    if (range.buffer == FO_SRC && d->src == NO_BLOCK && d->dst != NO_BLOCK)
        return FAIL(error, FO_WRONG, "a %s has no src: the data starts in the root's dst", d->name);
    /* The limit of tmp is far above any memory, and low enough that sums cannot overflow. */
    const size_t size = range.buffer == FO_TMP ? SIZE_MAX / 8 / r->element_size
                                               : request_extent(r, pe, range.buffer);
    if (range.count <= size && range.first <= size - range.count)
        return FO_OK;
    return FAIL(error, FO_WRONG, "%s",
                range.buffer == FO_TMP ? "the range of tmp is larger than any memory"
                                       : "a range goes past the end of its buffer");
}

/* As step_operands, but TO also counts in a wait that names its range. */
static int stored_ranges(const step *st)
{
    return st->kind == STEP_WAIT && st->count ? 1 : step_operands(st);
}

/* Finds the errors that show in one step alone. */
static fo_status check_step(const request *r, int pe, const step *st, fo_error *error)
{
    if (step_has_peer(st) && (st->peer < 0 || st->peer >= r->set->size))
        return FAIL(error, FO_WRONG, "that PE is not in the set");
    if (step_has_peer(st) && st->peer == pe)
        return FAIL(error, FO_WRONG, "a PE cannot be its own peer");
    if (!stored_ranges(st))
        return FO_OK;
    const int target = step_target(st, pe);
    for (int i = 0; i < stored_ranges(st); i++) {
        const fo_range range = step_range(st, (operand)i);
        TRY(check_range(r, i == TO ? target : pe, range, error));
        for (int j = 0; j < i && target == pe; j++)
            if (ranges_overlap(range, step_range(st, (operand)j)) && st->first[j] != range.first)
                return FAIL(error, FO_WRONG, "a step's local ranges must be equal or disjoint");
    }
    if (st->buffer[TO] == FO_SRC)
        return FAIL(error, FO_WRONG, "src is read-only; write to dst or tmp");
    const fo_range input = request_input(r, target);
    if (input.count && ranges_overlap(step_range(st, TO), input))
        return FAIL(error, FO_WRONG, "a %s never writes the root's dst",
                    collective_name(r->collective));
    if (st->kind == STEP_COMBINE && !collective_reduces(r->collective))
        return FAIL(error, FO_WRONG, "only a reduction has an operator to combine with");
    return FO_OK;
}

static uint32_t max_steps(const fo_schedule *s)
{
    return s->context->max_steps ? s->context->max_steps : MAX_STEPS;
}

static void out_of_memory(const fo_schedule *s)
{
    CONTEXT_FAIL(s->context, FO_TOO_LARGE, "out of memory after %u steps", s->length);
}

/* Past this many steps, the rest are counted before any more are stored. */
static uint32_t counting_threshold(const fo_schedule *s)
{
    return max_steps(s) / 64;
}

static void append(fo_schedule *s, const step *st)
{
    schedule *const out = s->out;
    const uint32_t limit = max_steps(s);
    s->only_counts |= !s->is_counted && s->length - out->start[s->pe] > counting_threshold(s);
    if (s->only_counts && s->length < limit) {
        s->length++;
        return;
    }
    fo_error *const error = s->context->fault;
    if (!s->only_counts && !context_failed(s->context) &&
        check_step(&out->request, s->pe, st, error) != FO_OK)
        error_locate(error, "%s (%s)", step_place(out, s->pe, s->length).text, step_text(st).text);
    else if (s->length == limit)
        CONTEXT_FAIL(s->context, FO_TOO_LARGE, "the schedule has more than the limit of %u steps",
                     limit);
    else if (!RESERVE(out->steps, s->capacity, (size_t)s->length + 1))
        out_of_memory(s);
    if (context_halts(s->context)) {
        /* A program's callback may have frames of C++ or Python, which longjmp must not cross. */
        if (error->status == FO_TOO_LARGE && !s->context->callback)
            longjmp(*s->exit_jump, 1);
        return;
    }
    for (int i = 0; i < stored_ranges(st); i++)
        if (st->buffer[i] == FO_TMP) {
            size_t *const size = &out->scratch[i == TO ? step_target(st, s->pe) : s->pe];
            *size = MAX(*size, st->first[i] + st->count);
        }
    out->steps[s->length++] = *st;
}

void record_step(fo_schedule *s, const step *st, const step_origin *origin)
{
    origin = s->only_counts ? NULL : origin;
    if (origin && !RESERVE(s->out->origins, s->origin_capacity, (size_t)s->length + 1)) {
        out_of_memory(s);
        return;
    }
    if (origin)
        s->out->origins[s->length] = *origin;
    append(s, st);
}

static void append_move(fo_schedule *s, step_kind kind, int peer, const fo_range ranges[OPERANDS])
{
    step st = {.kind = (uint8_t)kind, .peer = peer, .count = ranges[FROM].count};
    for (int i = 0; i < step_operands(&st); i++) {
        if ((unsigned)ranges[i].buffer > FO_TMP || ranges[i].count != st.count) {
            CONTEXT_FAIL(
                s->context, FO_WRONG,
                "PE %d, step %u: the ranges of a %s must be in src, dst or tmp and equally "
                "long, but they have %zu and %zu elements",
                s->pe, s->length - s->out->start[s->pe], step_kind_name(kind), st.count,
                ranges[i].count);
            context_halts(s->context);
            return;
        }
        st.buffer[i] = (uint8_t)ranges[i].buffer;
        st.first[i] = ranges[i].first;
    }
    if (st.count)
        append(s, &st);
}

void fo_put(fo_schedule *s, int peer, fo_range to, fo_range from)
{
    append_move(s, STEP_PUT, peer, (fo_range[OPERANDS]){to, from});
}

void fo_signal(fo_schedule *s, int peer)
{
    append(s, &(step){.kind = STEP_SIGNAL, .peer = peer});
}

void fo_send(fo_schedule *s, int peer, fo_range to, fo_range from)
{
    fo_put(s, peer, to, from);
    fo_signal(s, peer);
}

/* Whether the focused PE is waiting, for a valid peer that may have sent data. */
static bool is_focused_wait(const fo_schedule *s, int peer)
{
    return s->needs_list && s->pe == *s->context->focus && peer >= 0 &&
           peer < schedule_pes(s->out) && collective_has_data(s->out->request.collective);
}

void fo_wait(fo_schedule *s, int peer)
{
    if (is_focused_wait(s, peer))
        s->needs_any_list = s->needs_list[peer] = true;
    append(s, &(step){.kind = STEP_WAIT, .peer = peer});
}

void receive(fo_schedule *s, int peer, fo_range to)
{
    step st = {.kind = STEP_WAIT, .peer = peer};
    if (to.count && is_focused_wait(s, peer) && !s->needs_list[peer]) {
        st.buffer[TO] = (uint8_t)to.buffer;
        st.first[TO] = to.first;
        st.count = to.count;
    }
    append(s, &st);
}

void fo_copy(fo_schedule *s, fo_range to, fo_range from)
{
    if (!ranges_equal(to, from))
        append_move(s, STEP_COPY, -1, (fo_range[OPERANDS]){to, from});
}

void fo_combine(fo_schedule *s, fo_range to, fo_range left, fo_range right)
{
    append_move(s, STEP_COMBINE, -1, (fo_range[OPERANDS]){to, left, right});
}

void fo_round(fo_schedule *s, int64_t round)
{
    if (s->only_counts)
        return;
    if (!RESERVE(s->spans, s->span_capacity, s->span_count + 2)) {
        out_of_memory(s);
        return;
    }
    if (!s->span_count)
        s->spans[s->span_count++] = (round_span){.first = s->out->start[s->pe]};
    round_span *const last = &s->spans[s->span_count - 1];
    last->end = s->length;
    s->span_count -= last->first == last->end;
    s->spans[s->span_count++] = (round_span){.round = round, .first = s->length};
}

static int by_round(const void *a, const void *b)
{
    const round_span *const x = a, *const y = b;
    if (x->round != y->round)
        return x->round < y->round ? -1 : 1;
    return (x->first > y->first) - (x->first < y->first);
}

static void sort_by_round(fo_schedule *s)
{
    size_t sorted = 1;
    while (sorted < s->span_count && s->spans[sorted - 1].round <= s->spans[sorted].round)
        sorted++;
    const uint32_t first = s->out->start[s->pe];
    if (sorted >= s->span_count || s->length == first)
        return;
    s->spans[s->span_count - 1].end = s->length;
    qsort(s->spans, s->span_count, sizeof *s->spans, by_round);
    step *const list = allocate(s->length - first, sizeof *list);
    if (!list) {
        out_of_memory(s);
        return;
    }
    step *next = list;
    for (const round_span *t = s->spans; t < s->spans + s->span_count; t++)
        for (uint32_t i = t->first; i < t->end; i++)
            *next++ = s->out->steps[i];
    memcpy(&s->out->steps[first], list, (s->length - first) * sizeof *list);
    free(list);
}

/* Whether the PEs so far suggest that the schedule will exceed the limit. */
static bool may_exceed_limit(const fo_schedule *s, int pes)
{
    return s->length > counting_threshold(s) &&
           (uint64_t)s->length * (uint64_t)pes > (uint64_t)max_steps(s) * (uint64_t)(s->pe + 1);
}

static void call_list(fo_schedule *s, int pe)
{
    fo_call call = *s->call;
    s->pe = call.pe = pe;
    call.src = context_src(s->context, pe);
    call.dst.count = request_extent(&s->out->request, pe, FO_DST);
    s->list(s, &call, s->data);
}

/* Counts the later PEs' steps, so that too long a schedule fails before it fills gigabytes. */
static void count_later_pes(const fo_schedule *s)
{
    fo_schedule counter = *s;
    counter.only_counts = true;
    for (int pe = s->pe + 1; pe < s->call->pes && !context_failed(s->context); pe++)
        call_list(&counter, pe);
}

static void record_list(fo_schedule *s, int pe)
{
    s->length = s->out->start[pe];
    s->span_count = 0;
    s->only_counts = false;
    call_list(s, pe);
    if (!s->is_counted && (s->only_counts || may_exceed_limit(s, s->call->pes))) {
        s->is_counted = true;
        count_later_pes(s);
        if (s->only_counts && !context_failed(s->context))
            record_list(s, pe);
    }
}

/* With a focus, every list is empty but that PE's and, if `with_peers`, those that it needs. */
static void record_each(fo_schedule *s, bool with_peers)
{
    const int *const focus = s->context->focus;
    s->length = 0;
    for (int pe = 0; pe < s->call->pes && !context_failed(s->context); pe++) {
        if (!focus || pe == *focus || (with_peers && s->needs_list[pe])) {
            record_list(s, pe);
            if (!context_failed(s->context))
                sort_by_round(s);
        }
        s->out->start[pe + 1] = s->length;
    }
}

/* The root often has far more steps than any other PE, so its count is not extrapolated. The others
 * are sampled by the golden ratio, since an even stride would hit only one level of a tree. */
static void estimate_steps(fo_schedule *s)
{
    enum { MAX_SAMPLED_PES = 8 };
    const int others = s->call->pes - 1, sampled = MIN(others, MAX_SAMPLED_PES);
    s->only_counts = true;
    for (int i = 0; i <= sampled && !context_failed(s->context); i++) {
        const int offset = !i || sampled == others ? i : 1 + (int)(fmod(i * 0.618034, 1) * others);
        const uint32_t before = s->length;
        call_list(s, fo_from_root(s->call, offset));
        *s->context->estimate += (s->length - before) * (i ? (double)others / sampled : 1);
    }
}

static void run_recorder(fo_schedule *s)
{
    jmp_buf exit_jump;
    s->exit_jump = &exit_jump;
    if (!setjmp(exit_jump)) {
        if (s->context->estimate)
            estimate_steps(s);
        else
            record_each(s, false);
        if (s->needs_any_list)
            record_each(s, true);
    }
    s->exit_jump = NULL;
}

fo_status record_lists(const fo_call *call, list_function *list, const void *data, schedule *s)
{
    const context *const x = call->context;
    fo_schedule recorder = {
        .context = x, .call = call, .list = list, .data = data, .out = s, .is_counted = x->focus};
    s->request = *x->request;
    s->start = allocate((size_t)call->pes + 1, sizeof *s->start);
    s->scratch = allocate((size_t)call->pes, sizeof *s->scratch);
    recorder.needs_list = x->focus ? allocate((size_t)call->pes, sizeof(bool)) : NULL;
    if (s->start && s->scratch && (recorder.needs_list || !x->focus))
        run_recorder(&recorder);
    else
        CONTEXT_FAIL(x, FO_TOO_LARGE, "out of memory");
    free(recorder.needs_list);
    free(recorder.spans);
    return x->fault->status;
}
