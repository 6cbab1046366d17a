/* The collective routines that take an operator. */
#include "base/memory.h"
#include "compat/mpi/call.h"
#include "compat/mpi/operators.h"
#include "compat/mpi/packing.h"

#include <stdlib.h>

/* One rank's part in a reduction. A rank without a result has none of its elements. */
typedef struct operands {
    elements input, result;
    type_layout layout;
    bool is_copied; /* the engine works in place on a copy */
} operands;

/* A kernel's copy has the padding of its pairs, which in the program's buffer may hold other data,
 * or lie past the end. A stand-in's copy is packed. */
typedef struct staged_operands {
    call_staging base;
    operands operands;
    library_operator op;
    void *copy; /* or NULL */
} staged_operands;

static bool copy_input(call_staging *base)
{
    const staged_operands *const s = (staged_operands *)base;
    const elements *const e = &s->operands.input;
    if (!s->copy)
        return true;
    if (!base->op_context)
        return elements_copy(s->copy, e->buffer, (size_t)e->count, e->type);
    return gpu_may_hold(e->buffer)
               ? elements_pack(e, s->copy, (size_t)e->count * s->operands.layout.size)
               : operator_pack(&s->op, e, s->copy);
}

static bool copy_result(call_staging *base)
{
    const staged_operands *const s = (staged_operands *)base;
    const elements *const e = &s->operands.result;
    if (!s->copy || !e->count)
        return true;
    if (!base->op_context)
        return elements_copy(e->buffer, s->copy, (size_t)e->count, e->type);
    return gpu_may_hold(e->buffer)
               ? elements_unpack(e, s->copy, (size_t)e->count * s->operands.layout.size)
               : operator_unpack(&s->op, e, s->copy);
}

static void release(call_staging *base)
{
    staged_operands *const s = (staged_operands *)base;
    operator_close(&s->op);
    free(s->copy);
    free(s);
}

static __attribute__((noinline)) prepared_call with_staging(prepared_call call, call_form form,
                                                            operands o, MPI_Op op)
{
    const fo_op *const planned = call.program->op;
    staged_operands *const s = call_memory(call.name, malloc(sizeof *s));
    *s = (staged_operands){{copy_input, copy_result, release, NULL},
                           o,
                           {call.name, op, o.input.type, .layout = o.layout},
                           NULL};
    if (operator_is_stand_in(planned)) {
        operator_open(&s->op, form == BLOCKING);
        s->base.op_context = &s->op;
    }
    if (o.is_copied)
        call.src = call.dst = s->copy =
            call_memory(call.name, malloc((size_t)o.input.count * planned->element_size));
    call.staging = &s->base;
    return call;
}

/* A null buffer is MPI_BOTTOM to a derived type, whose displacements may be addresses. */
HOT bool is_missing(const elements *e, bool may_be_bottom)
{
    return e->buffer == MPI_IN_PLACE || (!e->buffer && e->count && !may_be_bottom);
}

/* `key` has the collective, the root and the counts. */
HOT bool prepare_operands(const call_arguments *a, communicator *c, plan_key key, MPI_Count inputs,
                          MPI_Count results, prepared_call *call)
{
    type_layout layout;
    const char *why;
    bool is_stand_in = false;
    if (c->unserved)
        return pass_on(a, c->unserved);
    if (__builtin_expect(!(key.op = operator_for(a->op, a->recvtype, &layout)), false)) {
        if (!(key.op = operator_find(a->op, a->recvtype, &layout, &why)))
            return pass_on(a, why);
        is_stand_in = operator_is_stand_in(key.op);
        if (is_stand_in && a->form != BLOCKING && progress_uses_thread())
            return pass_on(a, "the operator would have to run on a thread of fanout's");
        if (!layout.size) {
            inputs = results = 0;
            key = (plan_key){key.collective, key.root, .op = key.op};
        }
    }
    const bool has_result = key.collective == FO_REDUCE   ? c->members.rank == key.root
                            : key.collective == FO_EXSCAN ? c->members.rank != 0
                                                          : true;
    const elements input = {a->sendbuf == MPI_IN_PLACE ? a->recvbuf : (void *)a->sendbuf, inputs,
                            a->recvtype},
                   result = {has_result ? a->recvbuf : NULL, has_result ? results : 0, a->recvtype};
    const bool may_be_bottom = is_stand_in && !layout.is_dense;
    if (is_missing(&input, may_be_bottom) || is_missing(&result, may_be_bottom) ||
        (key.collective == FO_REDUCE && !has_result && a->sendbuf == MPI_IN_PLACE))
        return pass_on(a, BAD_ARGUMENTS);
    const bool is_copied = (!layout.is_dense || may_be_on_gpu(input.buffer) ||
                            (has_result && may_be_on_gpu(result.buffer))) &&
                           inputs;
    if (call_is_alone(a, c, call) && !is_copied) {
        if (result.count && input.buffer != result.buffer)
            memmove(result.buffer, input.buffer, (size_t)result.count * layout.size);
        return true;
    }
    /* MPI forbids passing one buffer twice, but libraries let some such calls by. */
    key.in_place = has_result && (input.buffer == result.buffer || is_copied);
    if (!call_plan(a, c, &key, call))
        return false;
    call->src = input.buffer;
    call->dst = a->recvbuf;
    if (is_copied || is_stand_in)
        *call = with_staging(*call, a->form, (operands){input, result, layout, is_copied}, a->op);
    return true;
}

HOT bool prepare_reduction(const call_arguments *a, prepared_call *call)
{
    const plan_key key = {ROUTINES[a->routine].collective, a->root, .count = (size_t)a->recvcount};
    if (!library.is_running || key.root < 0)
        return pass_on(a, why_not_root(key.root));
    if (a->recvcount < 0)
        return pass_on(a, BAD_ARGUMENTS);
    communicator *const c = communicator_of(a->comm);
    MPI_Count inputs = a->recvcount;
    if (key.collective == FO_REDUCE_SCATTER &&
        __builtin_mul_overflow(inputs, c->members.size, &inputs))
        return pass_on(a, BAD_ARGUMENTS);
    return prepare_operands(a, c, key, inputs, a->recvcount, call);
}

/* `starts` has room for the start of each rank's block, and for the end of the last. */
HOT bool prepare_blocks(const call_arguments *a, communicator *c, size_t *starts,
                        prepared_call *call)
{
    const int ranks = c->members.size;
    MPI_Count total = 0;
    bool is_even = true;
    starts[0] = 0;
    for (int i = 0; i < ranks; i++) {
        const MPI_Count count = integer_at(a->recvcounts, i);
        if (count < 0 || __builtin_add_overflow(total, count, &total))
            return pass_on(a, BAD_ARGUMENTS);
        starts[i + 1] = (size_t)total;
        is_even &= (size_t)count == starts[1];
    }
    const plan_key key = {FO_REDUCE_SCATTER, .count = divide_up((size_t)total, (size_t)ranks),
                          .block_starts = is_even ? NULL : starts};
    return prepare_operands(a, c, key, total, integer_at(a->recvcounts, c->members.rank), call);
}

HOT bool prepare_reduce_scatter(const call_arguments *a, prepared_call *call)
{
    if (!library.is_running || !a->recvcounts.values)
        return pass_on(a, BAD_ARGUMENTS);
    communicator *const c = communicator_of(a->comm);
    if (c->unserved)
        return pass_on(a, c->unserved);
    size_t on_stack[128];
    const size_t length = (size_t)c->members.size + 1;
    size_t *const starts = length <= LENGTH(on_stack)
                               ? on_stack
                               : call_memory(call_name(a), allocate(length, sizeof *starts));
    const bool is_served = prepare_blocks(a, c, starts, call);
    if (starts != on_stack)
        free(starts);
    return is_served;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the libraries' names differ */
SERVE(Reduce, prepare_reduction, call_run)
SERVE(Allreduce, prepare_reduction, call_run)
SERVE(Reduce_scatter_block, prepare_reduction, call_run)
SERVE(Reduce_scatter, prepare_reduce_scatter, call_run)
SERVE(Scan, prepare_reduction, call_run)
SERVE(Exscan, prepare_reduction, call_run)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
