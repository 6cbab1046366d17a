/* Executes the schedule symbolically. A run of elements holds one term (the span's `id`), made from
 * the input elements at offset `shift` from it. The span's flag says that its operands are in PE
 * order. */
#include "core/verify/checks.h"

#include "base/memory.h"
#include "core/verify/spans.h"
#include "core/verify/terms.h"

#include <stdlib.h>

typedef struct symbolic_state {
    const schedule *schedule;
    term_table terms;
    span_pool pool;
    span_map *maps; /* dst and tmp of each PE */
} symbolic_state;

static span_map *map_of(const symbolic_state *m, int pe, fo_buffer buffer)
{
    return &m->maps[2 * (size_t)pe + (buffer == FO_TMP)];
}

static span_value input_of(int pe)
{
    return (span_value){.id = input_term(pe), .flag = true};
}

/* An operand at `offset` into step `index`, as it would be if stored at TO. Lowers `end`, also an
 * offset, to where the operand changes. */
static fo_status load(symbolic_state *m, int pe, uint32_t index, operand which, size_t offset,
                      size_t *end, span_value *value, fo_error *error)
{
    const step *const st = &m->schedule->steps[index];
    const fo_range from = step_range(st, which);
    size_t run_end = from.first + *end;
    *value = from.buffer == FO_SRC
                 ? input_of(pe)
                 : spans_get(&m->pool, map_of(m, pe, from.buffer), from.first + offset, &run_end);
    *end = run_end - from.first;
    if (!value->id)
        return term_poison(&m->terms, UNWRITTEN_READ, index, &value->id, error);
    value->shift += (int64_t)from.first - (int64_t)st->first[TO];
    return FO_OK;
}

static fo_status combine(symbolic_state *m, uint32_t index, span_value *left, span_value right,
                         fo_error *error)
{
    const term a = term_at(&m->terms, left->id), b = term_at(&m->terms, right.id);
    if (term_is_poisoned(a) || term_is_poisoned(b)) {
        *left = term_is_poisoned(a) ? *left : right;
        return FO_OK;
    }
    if (left->shift != right.shift)
        return term_poison(&m->terms, MIXED_ELEMENTS, index, &left->id, error);
    left->flag = left->flag && right.flag && a.highest + 1 == b.lowest;
    return term_combine(&m->terms, left->id, right.id, index, &left->id, error);
}

static fo_status perform(symbolic_state *m, int pe, uint32_t index, fo_error *error)
{
    const step *const st = &m->schedule->steps[index];
    const fo_range to = step_range(st, TO);
    for (size_t offset = 0, end; offset < st->count; offset = end) {
        span_value value, right;
        end = st->count;
        TRY(load(m, pe, index, FROM, offset, &end, &value, error));
        if (st->kind == STEP_COMBINE) {
            TRY(load(m, pe, index, RIGHT, offset, &end, &right, error));
            TRY(combine(m, index, &value, right, error));
        }
        TRY(spans_set(&m->pool, map_of(m, step_target(st, pe), to.buffer), to.first + offset,
                      to.first + end, value, error));
    }
    return FO_OK;
}

/* Checks a run of a result. The message is to follow "dst[0:8] of PE 3", and the verdict gets
 * the fault and the step. */
static fo_status check_value(symbolic_state *m, fo_range where, span_value value,
                             element_source source, fo_error *error)
{
    const term x = term_at(&m->terms, value.id);
    fo_verdict *const v = m->terms.verdict;
    v->fault =
        x.kind == UNWRITTEN || x.kind == UNWRITTEN_READ ? "unwritten result" : "misplaced data";
    if (x.kind == UNWRITTEN)
        return FAIL(error, FO_WRONG, "is never written: no put, copy or combine reaches it.");
    if (x.kind == UNWRITTEN_READ)
        return FAIL(error, FO_WRONG, "comes from %s, which reads memory that nothing has written.",
                    verdict_cite(v, m->schedule, x.step).text);
    if (x.kind == MIXED_ELEMENTS)
        return FAIL(error, FO_WRONG,
                    "comes from %s, whose operands hold different elements of the vector.",
                    verdict_cite(v, m->schedule, x.step).text);
    const size_t first = where.first + (size_t)value.shift;
    if (first != source.first)
        return FAIL(error, FO_WRONG,
                    "holds elements %zu to %zu of the input, not %zu to %zu: some step on the way "
                    "has the wrong offset.",
                    first, first + where.count - 1, source.first, source.first + where.count - 1);
    return term_check_inputs(&m->terms, value.id, source.first_pe, source.end_pe, error);
}

/* The last step to write an element, or NO_STEP. This scans every step, so only errors use it. */
static uint32_t last_writer(const ordering *o, int pe, size_t element)
{
    uint32_t writer = NO_STEP;
    for (const step_run *b = o->runs; b < o->runs + o->run_count; b++)
        for (uint32_t i = b->first; i < b->end; i++) {
            const step *const st = &o->schedule->steps[i];
            if (step_target(st, b->pe) == pe && st->count &&
                ranges_overlap(step_range(st, TO), (fo_range){FO_DST, element, 1}))
                writer = i;
        }
    return writer;
}

static fo_status check_result(symbolic_state *m, const ordering *o, int pe, fo_error *error)
{
    fo_verdict *const v = o->verdict;
    const request *const r = &m->schedule->request;
    const collective_descriptor *const d = collective_of(r->collective);
    for (size_t at = 0, end; at < request_extent(r, pe, FO_DST); at = end) {
        const element_source source = d->source_of(r, pe, at);
        end = at + source.count;
        const span_value value = spans_get(&m->pool, map_of(m, pe, FO_DST), at, &end);
        const span_value on_pe_0 =
            d->has_identical_results ? spans_get(&m->pool, map_of(m, 0, FO_DST), at, &end) : value;
        const fo_range where = {FO_DST, at, end - at};
        fo_error cause;
        fo_status status = check_value(m, where, value, source, &cause);
        if (status == FO_OK && value.id != on_pe_0.id) {
            v->fault = "PEs disagree";
            status = FAIL(&cause, FO_WRONG,
                          "groups the inputs differently from PE 0, so floating-point results "
                          "can differ. Combine in one order on all PEs, or on one and send it.");
        }
        v->in_order &= value.flag;
        if (status == FO_OK)
            continue;
        if (status != FO_WRONG)
            return FAIL(error, status, "%s", cause.text);
        v->pe = pe;
        v->range = where;
        fo_fail(error, status, "%s: %s of PE %d %s", v->fault, range_text(where).text, pe,
                cause.text);
        const uint32_t writer = last_writer(o, pe, at);
        if (writer != NO_STEP && writer != term_at(&m->terms, value.id).step)
            error_append(error, "\n  It was last written by %s.",
                         verdict_cite(v, m->schedule, writer).text);
        return status;
    }
    return FO_OK;
}

static fo_status run(symbolic_state *m, const ordering *o, fo_error *error)
{
    const request *const r = &m->schedule->request;
    for (int pe = 0; pe < r->set->size; pe++) {
        const fo_range input = request_input(r, pe);
        if (input.buffer == FO_DST && input.count)
            TRY(spans_set(&m->pool, map_of(m, pe, FO_DST), 0, input.count, input_of(pe), error));
    }
    for (const step_run *b = o->runs; b < o->runs + o->run_count; b++)
        for (uint32_t i = b->first; i < b->end; i++)
            TRY(perform(m, b->pe, i, error));
    for (int pe = 0; pe < r->set->size; pe++)
        if (request_has_result(r, pe))
            TRY(check_result(m, o, pe, error));
    return FO_OK;
}

fo_status check_contents(const ordering *o, fo_error *error)
{
    symbolic_state m = {.schedule = o->schedule,
                        .terms = {.schedule = o->schedule, .verdict = o->verdict},
                        .maps = allocate(2 * (size_t)schedule_pes(o->schedule), sizeof(span_map))};
    const fo_status status = m.maps ? run(&m, o, error) : FAIL_MEMORY(error);
    terms_free(&m.terms);
    free(m.pool.words);
    free(m.maps);
    return status;
}
