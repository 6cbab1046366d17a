/* The collective routines that take no operator. */
#include "base/memory.h"
#include "compat/mpi/datatypes.h"
#include "compat/mpi/staging.h"

#include <stdlib.h>

/* The data in a buffer, or in one block of it, as the engine sees it. */
typedef struct data_layout {
    size_t bytes;
    bool is_dense;
} data_layout;

/* False if the arguments are invalid. */
HOT bool find_layout(const elements *e, data_layout *found)
{
    type_layout type;
    if (e->count < 0 || e->buffer == MPI_IN_PLACE || !datatype_layout(e->type, &type) ||
        __builtin_mul_overflow(e->count, type.size, &found->bytes))
        return false;
    found->is_dense = type.is_dense;
    return e->buffer || !found->bytes || !type.is_dense;
}

HOT bool needs_packing(const elements *e, data_layout layout)
{
    return layout.bytes && (!layout.is_dense || may_be_on_gpu(e->buffer));
}

/* Takes part in a broadcast with the root's length in place of this rank's, so that its children
 * and the next call are served. Like a receive, it fails only if the data does not fit. */
static COLD int bcast_other_length(prepared_call call, elements data, int root, const mismatch *m,
                                   fo_error *error)
{
    communicator *const c = call.communicator;
    const plan_key key = {FO_BCAST, root, .count = m->envelope.length};
    data_layout own = {0};
    plan *p;
    call_release(&call);
    if (!m->is_first || c->members.rank == root || m->envelope.call != c->mpi.endpoint.next_call ||
        key.count >= INEXACT_LENGTH || c->planner.adaptive & FO_BCAST ||
        !find_layout(&data, &own) || planner_find(&c->planner, &key, &p, error) != FO_OK ||
        !p->program)
        library_abort(call.name, error);
    void *const packed = call_memory(call.name, allocate(MAX(own.bytes, key.count), 1));
    call_check_copy(call.name, own.bytes <= key.count || elements_pack(&data, packed, own.bytes));
    if (plan_run(p, &c->mpi.endpoint, NULL, packed, NULL, error) != FO_OK)
        library_abort(call.name, error);
    call_check_copy(call.name, !own.bytes || elements_unpack(&data, packed, own.bytes));
    free(packed);
    if (key.count <= own.bytes)
        return MPI_SUCCESS;
    PMPI(Comm_call_errhandler)(c->comm, MPI_ERR_TRUNCATE);
    return MPI_ERR_TRUNCATE;
}

HOT bool prepare_bcast(const call_arguments *a, prepared_call *call)
{
    const elements data = {a->recvbuf, a->recvcount, a->recvtype};
    data_layout layout;
    if (!library.is_running || a->root < 0)
        return pass_on(a, why_not_root(a->root));
    if (!find_layout(&data, &layout))
        return pass_on(a, BAD_ARGUMENTS);
    communicator *const c = communicator_of(a->comm);
    if (!call_plan(a, c, &(plan_key){FO_BCAST, a->root, .count = layout.bytes}, call))
        return false;
    call->dst = data.buffer;
    if (needs_packing(&data, layout)) {
        staged_blocks *const s = staged_blocks_create(call->name, a->form, layout.bytes, 1);
        staged_blocks_add(s, (staged_block){data, s->memory, layout.bytes,
                                            .is_result = c->members.rank != a->root});
        call->dst = s->memory;
        call->staging = &s->base;
    }
    return true;
}

HOT int run_bcast(const call_arguments *a, const prepared_call *call)
{
    fo_error error;
    mismatch m = {0};
    call_before_start(call);
    if (call_start_and_wait(call, &m, &error) != FO_OK)
        return bcast_other_length(*call, (elements){a->recvbuf, a->recvcount, a->recvtype}, a->root,
                                  &m, &error);
    call_after_completion(call);
    call_release(call);
    return MPI_SUCCESS;
}

HOT bool prepare_allgather(const call_arguments *a, prepared_call *call)
{
    const elements sent = {(void *)a->sendbuf, a->sendcount, a->sendtype},
                   received = {a->recvbuf, a->recvcount, a->recvtype};
    data_layout in, out;
    size_t all_bytes;
    const bool is_in_place = sent.buffer == MPI_IN_PLACE;
    if (!library.is_running || !find_layout(&received, &out) ||
        !find_layout(is_in_place ? &received : &sent, &in))
        return pass_on(a, BAD_ARGUMENTS);
    communicator *const c = communicator_of(a->comm);
    const size_t ranks = (size_t)c->members.size, rank = (size_t)c->members.rank;
    if (c->unserved || in.bytes != out.bytes ||
        __builtin_mul_overflow(out.bytes, ranks, &all_bytes))
        return pass_on(a, c->unserved ? c->unserved : BAD_ARGUMENTS);
    const bool packs_received = needs_packing(&received, out),
               packs_sent = is_in_place ? packs_received : needs_packing(&sent, in);
    /* MPI forbids buffers that overlap, but libraries let some such calls by. */
    const bool is_copied = packs_sent || packs_received ||
                           (!is_in_place &&
                            (uintptr_t)sent.buffer + in.bytes - 1 - (uintptr_t)received.buffer <
                                all_bytes + in.bytes - 1 &&
                            in.bytes);
    if (!call_plan(
            a, c,
            &(plan_key){FO_ALLGATHER, .in_place = is_in_place || is_copied, .count = out.bytes},
            call))
        return false;
    call->src = is_in_place ? received.buffer : sent.buffer;
    call->dst = received.buffer;
    if (is_copied) {
        const elements block = received;
        staged_blocks *const s =
            staged_blocks_create(call->name, a->form, packs_received ? all_bytes : 0, 2);
        char *const dst = packs_received ? s->memory : received.buffer;
        staged_blocks_add(s,
                          (staged_block){is_in_place ? elements_of_blocks(&block, rank, 1) : sent,
                                         dst + rank * in.bytes, in.bytes, .is_dense = !packs_sent});
        if (packs_received)
            staged_blocks_add(s, (staged_block){elements_of_blocks(&block, 0, ranks), dst,
                                                all_bytes, .is_result = true});
        call->src = call->dst = dst;
        call->staging = &s->base;
    }
    return true;
}

HOT bool prepare_barrier(const call_arguments *a, prepared_call *call)
{
    return call_plan(a, communicator_of(a->comm), &(plan_key){.collective = FO_BARRIER}, call);
}

SERVE_WITHOUT_COUNTS(Barrier, prepare_barrier, call_run)
SERVE(Bcast, prepare_bcast, run_bcast)
SERVE(Allgather, prepare_allgather, call_run)
SERVE(Gather, prepare_nothing, call_run)
SERVE(Scatter, prepare_nothing, call_run)
SERVE(Alltoall, prepare_nothing, call_run)
SERVE(Allgatherv, prepare_nothing, call_run)
SERVE(Gatherv, prepare_nothing, call_run)
SERVE(Scatterv, prepare_nothing, call_run)
SERVE(Alltoallv, prepare_nothing, call_run)
SERVE(Alltoallw, prepare_nothing, call_run)
