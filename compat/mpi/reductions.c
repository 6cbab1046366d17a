/* The collective routines that take an operator. */
#include "base/memory.h"
#include "compat/mpi/call.h"
#include "compat/mpi/datatypes.h"
#include "compat/mpi/packing.h"

#include <stdlib.h>

/* A pair's padding may hold the program's own data, or lie past the end of its buffer. */
typedef struct copied_operands {
    call_staging staging;
    const void *input;
    elements result; /* its type is predefined */
    bool has_result;
    void *copy;
} copied_operands;

static bool copy_input(call_staging *base)
{
    const copied_operands *const s = (copied_operands *)base;
    return elements_copy(s->copy, s->input, (size_t)s->result.count, s->result.type);
}

static bool copy_result(call_staging *base)
{
    const copied_operands *const s = (copied_operands *)base;
    return !s->has_result ||
           elements_copy(s->result.buffer, s->copy, (size_t)s->result.count, s->result.type);
}

static void free_copy(call_staging *base)
{
    free(((copied_operands *)base)->copy);
    free(base);
}

static COLD prepared_call with_copy(prepared_call call, const void *input, elements result,
                                    bool has_result)
{
    copied_operands *const s = call_memory(call.name, malloc(sizeof *s));
    *s = (copied_operands){{copy_input, copy_result, free_copy},
                           input,
                           result,
                           has_result,
                           call_memory(call.name, allocate((size_t)result.count,
                                                           fo_op_element_size(call.program->op)))};
    call.src = call.dst = s->copy;
    call.staging = &s->staging;
    return call;
}

HOT bool prepare_reduction(const call_arguments *a, prepared_call *call)
{
    type_layout layout;
    plan_key key = {ROUTINES[a->routine].collective, a->root, .count = (size_t)a->recvcount};
    if (!library.is_running || key.root < 0)
        return pass_on(a, why_not_root(key.root));
    if (a->recvcount < 0)
        return pass_on(a, BAD_ARGUMENTS);
    if (!(key.op = operator_for(a->op, a->recvtype, &layout)))
        return pass_on(a,
                       "the operator or the datatype is user-defined, or not one that fanout has");
    communicator *const c = communicator_of(a->comm);
    const bool has_result = key.collective == FO_ALLREDUCE || c->members.rank == key.root;
    const void *const input = a->sendbuf == MPI_IN_PLACE ? a->recvbuf : a->sendbuf;
    if (!c->unserved && ((key.count && !input) ||
                         (has_result ? a->recvbuf == MPI_IN_PLACE || (key.count && !a->recvbuf)
                                     : a->sendbuf == MPI_IN_PLACE)))
        return pass_on(a, BAD_ARGUMENTS);
    const bool is_copied =
        !layout.is_dense ||
        (!c->unserved && (may_be_on_gpu(input) || (has_result && may_be_on_gpu(a->recvbuf))));
    /* MPI forbids passing one buffer twice, but libraries let some such calls by. */
    key.in_place = has_result && (input == a->recvbuf || is_copied);
    if (!call_plan(a, c, &key, call))
        return false;
    call->src = input;
    call->dst = a->recvbuf;
    if (is_copied)
        *call =
            with_copy(*call, input, (elements){a->recvbuf, a->recvcount, a->recvtype}, has_result);
    return true;
}

SERVE(Reduce, prepare_reduction, call_run)
SERVE(Allreduce, prepare_reduction, call_run)
SERVE(Reduce_scatter_block, prepare_nothing, call_run)
SERVE(Reduce_scatter, prepare_nothing, call_run)
SERVE(Scan, prepare_nothing, call_run)
SERVE(Exscan, prepare_nothing, call_run)
