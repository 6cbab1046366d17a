/* The collective routines that take no operator, and whose blocks all have one length. */
#include "base/memory.h"
#include "compat/mpi/datatypes.h"
#include "compat/mpi/staging.h"

#include <stdlib.h>

/* The data in a buffer, or in one block of it, as the engine sees it. */
typedef struct data_layout {
    size_t bytes;
    bool is_dense;
} data_layout;

/* False if the arguments are invalid. Libraries differ on the type of no elements, so any will do.
 */
HOT bool find_layout(const elements *e, data_layout *found)
{
    type_layout type;
    *found = (data_layout){0};
    if (e->count < 0 || e->buffer == MPI_IN_PLACE)
        return false;
    if (!datatype_layout(e->type, &type) ||
        __builtin_mul_overflow(e->count, type.size, &found->bytes))
        return !e->count;
    found->is_dense = type.is_dense;
    return e->buffer || !found->bytes || !type.is_dense;
}

HOT bool needs_packing(const elements *e, data_layout layout)
{
    return layout.bytes && (!layout.is_dense || may_be_on_gpu(e->buffer));
}

/* A call's src or dst, if it must be staged. */
typedef struct staged_buffer {
    elements data;
    size_t bytes; /* 0 if it need not be */
    unsigned use;
} staged_buffer;

static const packer *stage_buffer(staged_blocks *s, const staged_buffer *b, void **start)
{
    if (!b->bytes)
        return NULL;
    const data_place found = staged_blocks_add(s, b->data, b->bytes, b->use);
    /* The engine adds offsets to it even if it has a packer, so it is not left null. */
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    *start = found.packer ? (void *)s : (void *)found.offset;
    return found.packer;
}

static __attribute__((noinline)) prepared_call with_staging(prepared_call call, call_form form,
                                                            staged_buffer src, staged_buffer dst)
{
    staged_blocks *const s = staged_blocks_create(&call, form, 2);
    void *input = (void *)call.src;
    const packer *const source = stage_buffer(s, &src, &input), *const target = stage_buffer(
                                                                    s, &dst, &call.dst);
    call.src = input;
    if (source || target) {
        call.program = call_memory(call.name, program_with_packers(call.program, source, target));
        staged_blocks_keep(s, call.program);
    }
    return call;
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
    if (call_is_alone(a, c, call))
        return true;
    if (!call_plan(a, c, &(plan_key){FO_BCAST, a->root, .count = layout.bytes}, call))
        return false;
    call->dst = data.buffer;
    if (needs_packing(&data, layout))
        *call = with_staging(
            *call, a->form, (staged_buffer){.bytes = 0},
            (staged_buffer){data, layout.bytes, c->members.rank == a->root ? IS_INPUT : IS_RESULT});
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

/* MPI forbids buffers that overlap, but libraries let some such calls by. */
HOT bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes)
{
    return (uintptr_t)a < (uintptr_t)b + b_bytes && (uintptr_t)b < (uintptr_t)a + a_bytes;
}

/* Allgather, gather, scatter and alltoall. What a rank does not use may be anything. */
HOT bool prepare_blocks(const call_arguments *a, prepared_call *call)
{
    const fo_collective collective = ROUTINES[a->routine].collective;
    const bool has_root = collective & (FO_GATHER | FO_SCATTER),
               scatters = collective == FO_SCATTER;
    if (!library.is_running || a->root < 0)
        return pass_on(a, why_not_root(a->root));
    communicator *const c = communicator_of(a->comm);
    if (c->unserved)
        return pass_on(a, c->unserved);
    const elements sent = {(void *)a->sendbuf, a->sendcount, a->sendtype},
                   received = {a->recvbuf, a->recvcount, a->recvtype};
    const bool has_all = !has_root || c->members.rank == a->root,
               is_in_place = has_all && (scatters ? received : sent).buffer == MPI_IN_PLACE,
               has_src = scatters ? has_all : !is_in_place,
               has_dst = scatters ? !is_in_place : has_all;
    data_layout in = {0}, out = {0};
    size_t all_bytes;
    if ((has_src && !find_layout(&sent, &in)) || (has_dst && !find_layout(&received, &out)))
        return pass_on(a, BAD_ARGUMENTS);
    const size_t bytes = has_src ? in.bytes : out.bytes;
    if (__builtin_mul_overflow(bytes, c->members.size, &all_bytes) ||
        (has_dst && bytes != out.bytes &&
         !(has_root && call_refuse_own_lengths(call_name(a), c->members.size, bytes, out.bytes))))
        return pass_on(a, BAD_ARGUMENTS);
    if (call_is_alone(a, c, call) && !needs_packing(&sent, in) && !needs_packing(&received, out)) {
        if (bytes && !is_in_place)
            memmove(received.buffer, sent.buffer, bytes);
        return true;
    }
    if (!call_plan(a, c, &(plan_key){collective, a->root, is_in_place, .count = bytes}, call))
        return false;
    call->src = has_src ? sent.buffer : NULL;
    call->dst = has_dst ? received.buffer : NULL;
    const bool sends_many = collective & (FO_SCATTER | FO_ALLTOALL);
    const size_t src_bytes = sends_many ? all_bytes : bytes,
                 dst_bytes = scatters ? bytes : all_bytes;
    const bool is_copied = in.is_dense && out.is_dense &&
                           overlap(sent.buffer, src_bytes, received.buffer, dst_bytes),
               stages_src = is_copied || needs_packing(&sent, in),
               stages_dst = needs_packing(&received, out);
    if (stages_src || stages_dst)
        *call = with_staging(
            *call, a->form,
            (staged_buffer){{sent.buffer,
                             stages_src ? sent.count * (sends_many ? c->members.size : 1) : 0,
                             sent.type},
                            stages_src ? src_bytes : 0,
                            IS_INPUT | (is_copied ? IS_COPIED : 0)},
            (staged_buffer){{received.buffer,
                             stages_dst ? received.count * (scatters ? 1 : c->members.size) : 0,
                             received.type},
                            stages_dst ? dst_bytes : 0,
                            IS_RESULT | (is_in_place ? IS_INPUT : 0)});
    return true;
}

HOT bool prepare_barrier(const call_arguments *a, prepared_call *call)
{
    communicator *const c = communicator_of(a->comm);
    return call_is_alone(a, c, call) ||
           call_plan(a, c, &(plan_key){.collective = FO_BARRIER}, call);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the libraries' names differ */
SERVE_WITHOUT_COUNTS(Barrier, prepare_barrier, call_run)
SERVE(Bcast, prepare_bcast, run_bcast)
SERVE(Allgather, prepare_blocks, call_run)
SERVE(Gather, prepare_blocks, call_run)
SERVE(Scatter, prepare_blocks, call_run)
SERVE(Alltoall, prepare_blocks, call_run)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
