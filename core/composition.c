#include "core/composition.h"

#include "base/memory.h"
#include "core/recorder.h"
#include "core/reversal.h"
#include "core/sequence.h"
#include "core/verify.h"

#include <stdlib.h>
#include <string.h>

static fo_collective half_collective(const composition *c, size_t half)
{
    return half ? FO_ALLGATHER : c->form->first;
}

fo_status composition_open(file_cache *files, const char *spec, const char *folder, composition *c,
                           fo_error *error)
{
    strings halves = {0};
    c->form = spec_composition(spec);
    fo_status status = spec_halves(spec, &halves, error);
    for (size_t i = 0; status == FO_OK && i < halves.count; i++) {
        status = algorithm_open_from(files, halves.items[i], folder, &c->halves[i], error);
        if (status == FO_OK &&
            algorithm_serves(c->halves[i], half_collective(c, i), error) == FO_UNSUPPORTED)
            status = FO_BAD_INPUT;
    }
    strings_free(&halves);
    return status;
}

void composition_close(composition *c)
{
    algorithm_close(c->halves[0]);
    algorithm_close(c->halves[1]);
}

/* The call that the halves serve, but for its collective. A vector that does not divide evenly is
 * cut as fo_blocks cuts it, and `starts` then receives its blocks. */
static request blocks_request(const fo_call *call, size_t *starts)
{
    request r = *call->context->request;
    if (r.collective == FO_REDUCE_SCATTER)
        return r;
    if (r.count % (size_t)call->pes == 0) {
        r.count /= (size_t)call->pes;
        return r;
    }
    for (int pe = 0; pe <= call->pes; pe++)
        starts[pe] = fo_blocks(call, call->dst, 0, pe, call->pes).count;
    r.block_starts = starts;
    r.count = 1;
    return r;
}

/* Joining or reversing relies on valid halves, and a fault is clearer in a file's own steps. */
static fo_status record_half(const composition *c, size_t half, request r, const context *x,
                             schedule *s)
{
    r.collective = half_collective(c, half);
    r.root = collective_has_root(r.collective) ? r.root : 0;
    if (x->estimate) {
        *x->estimate += algorithm_estimate_steps(c->halves[half], &r);
        return FO_OK;
    }
    fo_status status = algorithm_record(c->halves[half], &r, s, x->fault);
    if (status == FO_OK && algorithm_uses_file(c->halves[half]))
        status = schedule_verify(s, NULL, x->fault);
    if (status != FO_OK && r.block_starts != x->request->block_starts)
        error_locate(x->fault, "the %s of %zu elements in %d uneven blocks",
                     collective_name(r.collective), x->request->count, r.set->size);
    else if (status != FO_OK)
        error_locate(x->fault, "the %s", collective_name(r.collective));
    return status;
}

static fo_status record_whole(const composition *c, const fo_call *call, const schedule halves[2],
                              schedule *s)
{
    TRY(c->halves[1] ? sequence_record(call, halves, s) : reversal_record(call, halves, s));
    s->is_flat = halves[0].is_flat || halves[1].is_flat;
    s->resolved = spec_composed(c->form, halves[0].resolved, halves[1].resolved);
    return s->resolved ? FO_OK : FAIL_MEMORY(call->context->fault);
}

fo_status composition_record(const composition *c, const context *x, schedule *s)
{
    const fo_call call = context_call(x);
    size_t *const starts = allocate((size_t)call.pes + 1, sizeof *starts);
    if (!starts)
        return FAIL_MEMORY(x->fault);
    const request blocks = blocks_request(&call, starts);
    schedule halves[2] = {0};
    fo_status status = FO_OK;
    for (size_t i = 0; status == FO_OK && i < LENGTH(halves) && c->halves[i]; i++)
        status = record_half(c, i, blocks, x, &halves[i]);
    if (status == FO_OK && !x->estimate)
        status = record_whole(c, &call, halves, s);
    schedule_free(&halves[0]);
    schedule_free(&halves[1]);
    free(starts);
    return status;
}

/* Files are refused, since a plug-in that named itself would never end. */
static fo_status record_built_in(const char *spec, const request *r, schedule *s, fo_error *error)
{
    algorithm *a;
    TRY(algorithm_open(spec, NULL, &a, error));
    const fo_status status =
        algorithm_uses_file(a)
            ? FAIL(error, FO_BAD_INPUT,
                   "\"%.200s\" names a file, and only built-in algorithms can be used", spec)
            : algorithm_record(a, r, s, error);
    algorithm_close(a);
    return status;
}

void fo_compose(fo_schedule *s, const fo_call *c, const char *spec)
{
    const context *const x = c->context;
    call_memory *const m = x->memory;
    if (!context_failed(x) && (!m->spec || strcmp(m->spec, spec) != 0)) {
        fo_error error;
        free(m->spec);
        schedule_free(&m->composed);
        m->spec = strdup(spec);
        const fo_status status =
            m->spec ? record_built_in(spec, x->request, &m->composed, &error) : FAIL_MEMORY(&error);
        if (status != FO_OK)
            CONTEXT_FAIL(x, status == FO_BAD_INPUT ? FO_WRONG : status, "fo_compose: %s",
                         error.text);
    }
    if (context_halts(x))
        return;
    for (uint32_t i = m->composed.start[c->pe]; i < m->composed.start[c->pe + 1]; i++)
        record_again(s, &m->composed.steps[i]);
}
