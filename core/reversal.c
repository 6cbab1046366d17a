/* An allgather spreads each block from its PE along a tree. With every list and every message
 * reversed, the same trees collect the block's inputs: where data was copied to several places, the
 * partial results for those places are combined. Each message gets its own range of tmp, so no put
 * can race. */
#include "core/reversal.h"

#include "base/memory.h"
#include "core/channels.h"
#include "core/recorder.h"
#include "core/verify/spans.h"

#include <stdlib.h>

enum { SUM_BUFFERS = 4 }; /* a power of two above FO_TMP + 1, so that no span's `id` wraps to 0 */

/* The partial result for a range of the allgather's buffers is at `sum`, in the reduce-scatter's.
 */
typedef struct partial {
    fo_range range, sum;
} partial;

typedef struct reversed_pe {
    uint32_t end;                  /* the allgather's steps from here on have been reversed */
    span_map partials[FO_TMP + 1]; /* by the allgather's buffer */
    bool is_ready;                 /* it is in the list of PEs that may be able to go on */
    step *steps;
    size_t length, capacity;
    size_t tmp; /* tmp is free from here on */
} reversed_pe;

/* A put or a signal of the allgather. */
typedef struct sent_step {
    uint32_t previous;               /* on its channel, plus 1; 0 for none */
    bool is_answered;                /* a signal whose wait has been reversed */
    size_t first_reply, end_replies; /* the partial results that come back for a put */
} sent_step;

typedef struct reversal {
    const schedule *allgather;
    channel_index channels;
    uint32_t *last_sent; /* by channel: the last put or signal not yet answered, plus 1 */
    sent_step *sent;     /* by step */
    reversed_pe *pes;
    int *ready;
    int ready_count;
    span_pool pool;
    uint32_t partials_made;
    partial *replies;
    size_t reply_count, reply_capacity;
    bool lacks_memory;
} reversal;

static void emit(reversal *v, reversed_pe *p, step_kind kind, int peer, const fo_range *ranges)
{
    step st = {.kind = (uint8_t)kind, .peer = peer, .count = ranges ? ranges[TO].count : 0};
    for (int i = 0; ranges && i < step_operands(&st); i++) {
        st.buffer[i] = (uint8_t)ranges[i].buffer;
        st.first[i] = ranges[i].first;
    }
    if (RESERVE(p->steps, p->capacity, p->length + 1))
        p->steps[p->length++] = st;
    else
        v->lacks_memory = true;
}

static fo_range new_tmp(reversed_pe *p, size_t count)
{
    p->tmp += count;
    return fo_tmp(p->tmp - count, count);
}

/* The part of `x` from element `first` of its buffer to below `end`. */
static partial part_of(partial x, size_t first, size_t end)
{
    const size_t from = MAX(first, x.range.first), count = end > from ? end - from : 0;
    return (partial){fo_slice(x.range, from - x.range.first, count),
                     fo_slice(x.sum, from - x.range.first, count)};
}

static void set_span(reversal *v, reversed_pe *p, fo_range range, span_value value)
{
    v->lacks_memory |= spans_set(&v->pool, &p->partials[range.buffer], range.first,
                                 range.first + range.count, value, NULL) != FO_OK;
}

/* Each partial result has its own `id`, so that it stays a message of its own. The low bits give
 * the buffer of its sum. */
static void keep(reversal *v, reversed_pe *p, partial x)
{
    set_span(v, p, x.range,
             (span_value){.shift = (int64_t)x.sum.first - (int64_t)x.range.first,
                          .id = v->partials_made++ * SUM_BUFFERS + x.sum.buffer + 1});
}

/* Removes the first partial result within `range`. Returns false if there is none. */
static bool take(reversal *v, reversed_pe *p, fo_range range, partial *taken)
{
    const size_t limit = range.first + range.count;
    for (size_t at = range.first, end; at < limit && !v->lacks_memory; at = end) {
        end = limit;
        const span_value x = spans_get(&v->pool, &p->partials[range.buffer], at, &end);
        if (!x.id)
            continue;
        *taken = (partial){{range.buffer, at, end - at},
                           {(fo_buffer)((x.id - 1) % SUM_BUFFERS), at + (size_t)x.shift, end - at}};
        set_span(v, p, taken->range, (span_value){0});
        return true;
    }
    return false;
}

/* The allgather's src is the reduce-scatter's dst. */
static fo_range result_range(partial x)
{
    return (fo_range){FO_DST, x.range.first, x.range.count};
}

/* Keeps `x`, combined with the partial results that its range already has. */
static void add(reversal *v, reversed_pe *p, partial x)
{
    for (partial old; take(v, p, x.range, &old);) {
        const size_t end = old.range.first + old.range.count;
        const fo_range sum = part_of(x, old.range.first, end).sum;
        const fo_range to = old.range.buffer == FO_SRC ? result_range(old)
                            : sum.buffer == FO_TMP     ? sum
                            : old.sum.buffer == FO_TMP ? old.sum
                                                       : new_tmp(p, sum.count);
        emit(v, p, STEP_COMBINE, -1, (fo_range[]){to, old.sum, sum});
        keep(v, p, part_of(x, 0, old.range.first));
        keep(v, p, (partial){old.range, to});
        x = part_of(x, end, SIZE_MAX);
    }
    keep(v, p, x);
}

/* The range from which a put or a copy filled `part` of its destination. */
static fo_range origin_of(const step *st, fo_range part)
{
    return fo_slice(step_range(st, FROM), part.first - st->first[TO], part.count);
}

static void answer_put(reversal *v, reversed_pe *p, int sender, uint32_t index)
{
    const step *const put = &v->allgather->steps[index];
    v->sent[index].first_reply = v->reply_count;
    for (partial x; take(v, p, step_range(put, TO), &x);) {
        const fo_range to = new_tmp(&v->pes[sender], x.sum.count);
        emit(v, p, STEP_PUT, sender, (fo_range[]){to, x.sum});
        if (RESERVE(v->replies, v->reply_capacity, v->reply_count + 1))
            v->replies[v->reply_count++] = (partial){origin_of(put, x.range), to};
        else
            v->lacks_memory = true;
    }
    v->sent[index].end_replies = v->reply_count;
}

static void make_ready(reversal *v, int pe)
{
    if (!v->pes[pe].is_ready)
        v->ready[v->ready_count++] = pe;
    v->pes[pe].is_ready = true;
}

/* A wait becomes a message with the partial results for all that landed by it. */
static void reverse_wait(reversal *v, reversed_pe *p, uint32_t index)
{
    const step *const steps = v->allgather->steps;
    uint32_t *const last = &v->last_sent[v->channels.of_step[index]];
    v->sent[*last - 1].is_answered = true;
    while ((*last = v->sent[*last - 1].previous) && steps[*last - 1].kind == STEP_PUT)
        answer_put(v, p, steps[index].peer, *last - 1);
    emit(v, p, STEP_SIGNAL, steps[index].peer, NULL);
    make_ready(v, steps[index].peer);
}

/* Returns false at a signal, if the peer has yet to say what comes back for it. */
static bool reverse_step(reversal *v, reversed_pe *p, uint32_t index)
{
    const step *const st = &v->allgather->steps[index];
    const sent_step *const sent = &v->sent[index];
    if (st->kind == STEP_SIGNAL && !sent->is_answered)
        return false;
    if (st->kind == STEP_SIGNAL)
        emit(v, p, STEP_WAIT, st->peer, NULL);
    if (st->kind == STEP_WAIT)
        reverse_wait(v, p, index);
    for (size_t i = sent->first_reply; i < sent->end_replies; i++)
        add(v, p, v->replies[i]);
    if (st->kind == STEP_COPY && !ranges_equal(step_range(st, TO), step_range(st, FROM)))
        for (partial x; take(v, p, step_range(st, TO), &x);)
            add(v, p, (partial){origin_of(st, x.range), x.sum});
    return true;
}

static void copy_results(reversal *v, reversed_pe *p, fo_range src)
{
    for (partial x; take(v, p, src, &x);)
        emit(v, p, STEP_COPY, -1, (fo_range[]){result_range(x), x.sum});
}

static void reverse_lists(reversal *v)
{
    const schedule *const g = v->allgather;
    for (uint32_t i = 0; i < schedule_length(g); i++)
        if (step_sends(&g->steps[i])) {
            uint32_t *const last = &v->last_sent[v->channels.of_step[i]];
            v->sent[i].previous = *last;
            *last = i + 1;
        }
    const size_t count = request_extent(&g->request, 0, FO_DST);
    for (int pe = 0; pe < schedule_pes(g); pe++) {
        v->pes[pe].end = g->start[pe + 1];
        keep(v, &v->pes[pe], (partial){{FO_DST, 0, count}, {FO_SRC, 0, count}});
        make_ready(v, pe);
    }
    while (v->ready_count && !v->lacks_memory) {
        const int pe = v->ready[--v->ready_count];
        reversed_pe *const p = &v->pes[pe];
        p->is_ready = false;
        while (p->end > g->start[pe] && reverse_step(v, p, p->end - 1))
            p->end--;
    }
    for (int pe = 0; pe < schedule_pes(g); pe++)
        copy_results(v, &v->pes[pe], request_input(&g->request, pe));
}

static void reversed_list(fo_schedule *s, const fo_call *c, const void *data)
{
    const reversed_pe *const p = (const reversed_pe *)data + c->pe;
    for (size_t i = 0; i < p->length; i++)
        record_again(s, &p->steps[i]);
}

fo_status reversal_record(const fo_call *call, const schedule *allgather, schedule *s)
{
    fo_error *const error = call->context->fault;
    reversal v = {.allgather = allgather};
    fo_status status = channels_number(allgather, &v.channels, error);
    v.last_sent = allocate(v.channels.count, sizeof *v.last_sent);
    v.sent = allocate(schedule_length(allgather), sizeof *v.sent);
    v.pes = allocate((size_t)call->pes, sizeof *v.pes);
    v.ready = allocate((size_t)call->pes, sizeof *v.ready);
    v.lacks_memory = !v.last_sent || !v.sent || !v.pes || !v.ready;
    if (status == FO_OK && !v.lacks_memory)
        reverse_lists(&v);
    if (status == FO_OK)
        status = v.lacks_memory ? FAIL_MEMORY(error) : record_lists(call, reversed_list, v.pes, s);
    for (int pe = 0; v.pes && pe < call->pes; pe++)
        free(v.pes[pe].steps);
    free(v.ready);
    free(v.pool.words);
    free(v.pes);
    free(v.sent);
    free(v.last_sent);
    free(v.replies);
    free(v.channels.of_step);
    return status;
}
