/* Where a buffer has a block for each PE, the algorithm takes the blocks to be in sorted order, and
 * the caller has them in the set's. A local step is cut wherever the two orders part. A put is
 * never cut, since that would add messages: if its blocks are not adjacent in the caller's buffer,
 * it uses a staging area in tmp, which has the sorted order. That depends only on the put's own
 * range, so both ends decide alike, and a put of one block needs no copy.
 *
 * Each PE tracks which of the two places holds each element, and copies it only when a put or the
 * result needs it in the other. A copy thus touches an element only when the algorithm reads it, or
 * after the last wait, and cannot race. */
#include "core/reorder.h"

#include "base/memory.h"
#include "core/channels.h"
#include "core/locality.h"
#include "core/receive.h"
#include "core/recorder.h"
#include "core/verify/spans.h"

#include <stdlib.h>

typedef enum whereabouts { IN_BUFFER, IN_STAGING, IN_BOTH } whereabouts;

typedef struct translation {
    const reordering *order;
    const schedule *sorted;
    const context *context;
    int *run_end;       /* by sorted PE: the first later one that does not follow it in the set */
    uint32_t *next_put; /* of channels_match_puts; NULL if no dst has a block for each PE */
    span_pool *pool;
} translation;

/* The translation of one PE's list. Here PEs and ranges are those of the sorted schedule. */
typedef struct translator {
    const translation *t;
    fo_schedule *s;
    int pe;
    span_map whereabouts[FO_TMP]; /* of the elements of src and dst */
} translator;

/* A dst without a result is scratch, whose order does not matter. */
static bool has_block_per_pe(const request *r, int pe, fo_buffer buffer)
{
    const collective_descriptor *const d = collective_of(r->collective);
    const buffer_blocks blocks = buffer == FO_SRC                                ? d->src
                                 : buffer == FO_DST && request_has_result(r, pe) ? d->dst
                                                                                 : NO_BLOCK;
    return blocks == BLOCK_PER_PE || blocks == OWN_BLOCK_PER_PE;
}

/* A PE's tmp has the staging area of dst, the algorithm's own tmp, and the staging area of src. In
 * this order, no sender needs to know the size of its peer's tmp. */
static fo_range in_tmp(const translation *t, int pe, fo_range range)
{
    const request *const r = &t->order->request;
    if (range.buffer != FO_DST && has_block_per_pe(r, pe, FO_DST))
        range.first += request_extent(r, pe, FO_DST);
    return fo_tmp(range.first + (range.buffer == FO_SRC ? t->sorted->scratch[pe] : 0), range.count);
}

/* The longest start of `range` that is one range in the caller's buffers. */
static fo_range in_buffer(const translation *t, int pe, fo_range range)
{
    request sorted = t->order->request, given = *t->context->request;
    if (!range.count || !has_block_per_pe(&sorted, pe, range.buffer))
        return range.buffer == FO_TMP ? in_tmp(t, pe, range) : range;
    if (range.buffer == FO_DST && collective_of(sorted.collective)->dst == OWN_BLOCK_PER_PE) {
        sorted.count = given.count = request_block_size(&sorted, pe);
        sorted.block_starts = given.block_starts = NULL;
    }
    const element_source block = source_in_block_owner(&sorted, pe, range.first);
    const size_t end = request_block_start(&sorted, t->run_end[block.first_pe]);
    return (fo_range){range.buffer,
                      request_block_start(&given, t->order->position[block.first_pe]) + block.first,
                      MIN(range.count, end - range.first)};
}

/* Where a put to `range` of `pe` lands. */
static fo_range landing(const translation *t, int pe, fo_range range)
{
    const fo_range direct = in_buffer(t, pe, range);
    return direct.count == range.count ? direct : in_tmp(t, pe, range);
}

static void note(translator *p, fo_range range, whereabouts w)
{
    const context *const x = p->t->context;
    if (has_block_per_pe(&p->t->order->request, p->pe, range.buffer) && !context_failed(x))
        spans_set(p->t->pool, &p->whereabouts[range.buffer], range.first, range.first + range.count,
                  (span_value){.id = w}, x->fault);
}

/* Shortens `range` to the elements that are where its first one is. */
static whereabouts look_up(translator *p, fo_range *range)
{
    if (range->buffer == FO_TMP)
        return IN_BUFFER;
    size_t end = range->first + range->count;
    const span_value v = spans_get(p->t->pool, &p->whereabouts[range->buffer], range->first, &end);
    range->count = end - range->first;
    return (whereabouts)v.id;
}

/* The longest start of `range` that can be read as one range. */
static fo_range readable(translator *p, fo_range range)
{
    return look_up(p, &range) == IN_BUFFER ? in_buffer(p->t, p->pe, range)
                                           : in_tmp(p->t, p->pe, range);
}

/* Copies the elements of `range` that are only in the place `from` to the other place. */
static void copy_from(translator *p, fo_range range, whereabouts from)
{
    while (range.count) {
        fo_range piece = range;
        if (look_up(p, &piece) == from) {
            const fo_range buffer = in_buffer(p->t, p->pe, piece);
            piece.count = buffer.count;
            const fo_range staged = in_tmp(p->t, p->pe, piece);
            fo_copy(p->s, from == IN_BUFFER ? staged : buffer, from == IN_BUFFER ? buffer : staged);
            note(p, piece, IN_BOTH);
        }
        range = fo_slice(range, piece.count, SIZE_MAX);
    }
}

static void translate_put(translator *p, const step *st)
{
    const fo_range range = step_range(st, FROM);
    fo_range from = readable(p, range);
    if (from.count < range.count) {
        copy_from(p, range, IN_BUFFER);
        from = in_tmp(p->t, p->pe, range);
    }
    fo_put(p->s, p->t->order->position[st->peer], landing(p->t, st->peer, step_range(st, TO)),
           from);
}

static void note_landing(translator *p, fo_range to)
{
    note(p, to, landing(p->t, p->pe, to).buffer == FO_TMP ? IN_STAGING : IN_BUFFER);
}

/* If the sender's steps were not recorded, the wait itself names its one message's range. */
static void translate_wait(translator *p, uint32_t index)
{
    const translation *const t = p->t;
    const step *const steps = t->sorted->steps, *const st = &steps[index];
    if (t->sorted->start[st->peer] == t->sorted->start[st->peer + 1]) {
        receive(p->s, t->order->position[st->peer], landing(t, p->pe, step_range(st, TO)));
        note_landing(p, step_range(st, TO));
        return;
    }
    fo_wait(p->s, t->order->position[st->peer]);
    for (uint32_t i = index + 1; t->next_put && (i = t->next_put[i - 1]);)
        note_landing(p, step_range(&steps[i - 1], TO));
}

static void translate_local_step(translator *p, const step *st)
{
    for (size_t done = 0; done < st->count;) {
        step piece = *st;
        piece.count -= done;
        for (int i = 0; i < step_operands(st); i++) {
            const fo_range rest = fo_slice(step_range(st, (operand)i), done, piece.count);
            const fo_range range = i == TO ? in_buffer(p->t, p->pe, rest) : readable(p, rest);
            piece.buffer[i] = (uint8_t)range.buffer;
            piece.first[i] = range.first;
            piece.count = range.count;
        }
        record_step(p->s, &piece, NULL);
        note(p, fo_slice(step_range(st, TO), done, piece.count), IN_BUFFER);
        done += piece.count;
    }
}

static void translate_list(fo_schedule *s, const fo_call *c, const void *data)
{
    const translation *const t = data;
    translator p = {t, s, t->order->sorted_pe[c->pe], {0}};
    spans_clear(t->pool);
    for (uint32_t i = t->sorted->start[p.pe]; i < t->sorted->start[p.pe + 1]; i++) {
        const step *const st = &t->sorted->steps[i];
        if (st->kind == STEP_PUT)
            translate_put(&p, st);
        else if (st->kind == STEP_SIGNAL)
            fo_signal(s, t->order->position[st->peer]);
        else if (st->kind == STEP_WAIT)
            translate_wait(&p, i);
        else
            translate_local_step(&p, st);
    }
    copy_from(&p, c->dst, IN_STAGING);
}

fo_status reordering_record(const reordering *o, const schedule *sorted, const context *x,
                            schedule *s)
{
    const fo_call call = context_call(x);
    span_pool pool = {0};
    translation t = {o, sorted, x, allocate((size_t)call.pes, sizeof(int)), NULL, &pool};
    if (!t.run_end)
        return FAIL_MEMORY(x->fault);
    for (int pe = call.pes - 1; pe >= 0; pe--)
        t.run_end[pe] = pe + 1 < call.pes && o->position[pe + 1] == o->position[pe] + 1
                            ? t.run_end[pe + 1]
                            : pe + 1;
    fo_status status = has_block_per_pe(x->request, call.root, FO_DST)
                           ? channels_match_puts(sorted, &t.next_put, x->fault)
                           : FO_OK;
    if (status == FO_OK)
        status = record_lists(&call, translate_list, &t, s);
    free(t.run_end);
    free(t.next_put);
    free(pool.words);
    return status;
}

fo_status reordering_by_locality(const request *r, reordering *o, fo_error *error)
{
    const size_t pes = (size_t)r->set->size;
    *o = (reordering){.position = allocate(pes, sizeof *o->position),
                      .sorted_pe = allocate(pes, sizeof *o->sorted_pe),
                      .request = *r,
                      .set = *r->set,
                      .block_starts = r->block_starts ? allocate(pes + 1, sizeof(size_t)) : NULL};
    o->set.members = allocate(pes, sizeof *o->set.members);
    if (!o->position || !o->sorted_pe || !o->set.members || (r->block_starts && !o->block_starts))
        return FAIL_MEMORY(error);
    TRY(locality_order(r->set, o->position, error));
    for (int pe = 0; pe < r->set->size; pe++) {
        const int position = o->position[pe];
        o->moves |= position != pe;
        o->sorted_pe[position] = pe;
        o->set.members[pe] = r->set->members[position];
        if (r->block_starts)
            o->block_starts[pe + 1] =
                o->block_starts[pe] + r->block_starts[position + 1] - r->block_starts[position];
    }
    o->request.set = &o->set;
    o->request.root = collective_has_root(r->collective) ? o->sorted_pe[r->root] : 0;
    o->request.block_starts = o->block_starts;
    if (o->moves && collective_of(r->collective)->is_prefix)
        return FAIL(error, FO_UNSUPPORTED,
                    "the results of %s depend on the order of the PEs, and this set is not in "
                    "locality order",
                    collective_name(r->collective));
    return FO_OK;
}

void reordering_free(reordering *o)
{
    free(o->position);
    free(o->sorted_pe);
    free(o->set.members);
    free(o->block_starts);
}
