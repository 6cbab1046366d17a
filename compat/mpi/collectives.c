/* The collective routines. Whether a valid call is served rests only on what all its ranks have
 * alike: the communicator, the root, the total bytes, a reduction's type and operator, and the
 * times that `adaptive` has agreed. An invalid one goes to the MPI library, which raises its own
 * error. */
#include "base/memory.h"
#include "compat/common/report.h"
#include "compat/mpi/communicators.h"
#include "compat/mpi/datatypes.h"
#include "compat/mpi/gpu.h"
#include "compat/mpi/library.h"
#include "compat/mpi/packing.h"

#include <stdlib.h>
#include <string.h>

/* Each routine's usual path is one function, since calls between them would show in a small call's
 * time. */
#define HOT static inline __attribute__((always_inline))

static const char BAD_ARGUMENTS[] = "an argument is invalid";

/* What the functions here return in place of an MPI error code, if the library is to serve. */
enum { PASSED_ON = -1 };

static __attribute__((cold, noinline)) int pass_on(fo_collective collective, const char *why)
{
    if (library.is_running && library.settings.policy.counts_calls)
        call_count_add(call_count_for(collective, false, why), 1);
    return PASSED_ON;
}

static const char *why_not_root(int root)
{
    return root == MPI_ROOT || root == MPI_PROC_NULL ? ON_AN_INTERCOMMUNICATOR : BAD_ARGUMENTS;
}

static _Noreturn void abort_call(const plan_key *key, const fo_error *error)
{
    library_abort(library.settings.library->routines[collective_index(key->collective)], error);
}

/* The autotuner that is timing this thread's call, whichever library serves it. */
static _Thread_local autotuner *timer __attribute__((tls_model("initial-exec")));

/* The ranks agree through the endpoint, so it is needed even where the library wins. */
static __attribute__((cold, noinline)) fo_status ask_autotuner(communicator *c, plan **found,
                                                               fo_error *error)
{
    if (!c->is_connected)
        communicator_connect(c);
    if (c->unserved)
        return FO_OK;
    if (!c->autotuner)
        TRY(autotuner_open(&c->planner, &c->mpi.endpoint, &c->autotuner, error));
    TRY(autotuner_find(c->autotuner, &c->planner, found, error));
    if (c->autotuner->timed)
        timer = c->autotuner;
    return FO_OK;
}

static inline int finish(int result)
{
    if (__builtin_expect(timer != NULL, false)) {
        autotuner_finish(timer);
        timer = NULL;
    }
    return result;
}

/* NULL if the MPI library is to serve the call. Either way, the call must end with `finish`. */
HOT plan *plan_for(communicator *c, const plan_key *key)
{
    fo_error error;
    plan *p;
    if (c->unserved || key->root >= c->members.size)
        return pass_on(key->collective, c->unserved ? c->unserved : BAD_ARGUMENTS), NULL;
    fo_status status = planner_find(&c->planner, key, &p, &error);
    if (status == FO_OK && !plan_take_call(p))
        status = ask_autotuner(c, &p, &error);
    /* Every rank finds the same fault in a schedule, so the others wait for rank 0 to tell it. */
    if (status == FO_WRONG && c->members.rank != 0)
        PMPI(Barrier)(c->comm);
    if (status != FO_OK)
        abort_call(key, &error);
    if (p->program && !c->is_connected && !c->unserved)
        communicator_connect(c);
    if (c->unserved)
        return pass_on(key->collective, c->unserved), NULL;
    if (p->count)
        call_count_add(p->count, 1);
    return p->program ? p : NULL;
}

static inline int run(communicator *c, const plan *p, const void *src, void *dst)
{
    fo_error error;
    if (plan_run(p, &c->mpi.endpoint, src, dst, NULL, &error) != FO_OK)
        abort_call(&p->key, &error);
    return MPI_SUCCESS;
}

/* A runtime that was loaded after the communicator's first call may be this rank's alone, so the
 * rank cannot pass the call on. It has the MPI library copy the data to host memory. */
static inline bool may_be_on_gpu(const void *buffer)
{
    if (!gpu_may_hold(buffer))
        return false;
    warn_once(gpu_host_buffers,
              "a %s runtime was loaded after a communicator's first call, so the MPI library "
              "copies that one's buffers; if all are in host memory, set FANOUT_HOST_BUFFERS=1",
              gpu_runtime());
    return true;
}

static void check_copy(const plan *p, bool was_copied)
{
    if (!was_copied)
        abort_call(&p->key,
                   &(fo_error){FO_FAILED, "the MPI library cannot pack or unpack the data"});
}

static void *staging_for(const plan *p, void *memory)
{
    if (!memory)
        abort_call(&p->key, &(fo_error){FO_TOO_LARGE, "out of memory to pack the data"});
    return memory;
}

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
static __attribute__((cold)) int bcast_other_length(communicator *c, plan *p, const elements *data,
                                                    const mismatch *m, fo_error *error)
{
    const size_t bytes = p->key.count;
    plan_key key = p->key;
    key.count = m->envelope.length;
    if (!m->is_first || c->members.rank == key.root ||
        m->envelope.call != c->mpi.endpoint.next_call || key.count >= INEXACT_LENGTH ||
        c->planner.adaptive & FO_BCAST || planner_find(&c->planner, &key, &p, error) != FO_OK ||
        !p->program)
        abort_call(&key, error);
    void *const packed = staging_for(p, allocate(MAX(bytes, key.count), 1));
    check_copy(p, bytes <= key.count || elements_pack(data, packed, bytes));
    run(c, p, NULL, packed);
    check_copy(p, !bytes || elements_unpack(data, packed, bytes));
    free(packed);
    if (key.count <= bytes)
        return MPI_SUCCESS;
    PMPI(Comm_call_errhandler)(c->comm, MPI_ERR_TRUNCATE);
    return MPI_ERR_TRUNCATE;
}

static __attribute__((noinline)) int bcast_packed(communicator *c, plan *p, const elements *data)
{
    fo_error error;
    mismatch m = {0};
    const bool is_root = c->members.rank == p->key.root;
    void *const packed = staging_for(p, malloc(p->key.count));
    check_copy(p, !is_root || elements_pack(data, packed, p->key.count));
    const bool has_run = plan_run(p, &c->mpi.endpoint, NULL, packed, &m, &error) == FO_OK;
    check_copy(p, is_root || !has_run || elements_unpack(data, packed, p->key.count));
    free(packed);
    return has_run ? MPI_SUCCESS : bcast_other_length(c, p, data, &m, &error);
}

HOT int bcast(const elements *data, int root, MPI_Comm comm)
{
    data_layout layout;
    if (!library.is_running || root < 0)
        return pass_on(FO_BCAST, why_not_root(root));
    if (!find_layout(data, &layout))
        return pass_on(FO_BCAST, BAD_ARGUMENTS);
    communicator *const c = communicator_of(comm);
    plan *const p = plan_for(c, &(plan_key){FO_BCAST, root, .count = layout.bytes});
    if (!p)
        return PASSED_ON;
    if (needs_packing(data, layout))
        return bcast_packed(c, p, data);
    fo_error error;
    mismatch m = {0};
    return plan_run(p, &c->mpi.endpoint, NULL, data->buffer, &m, &error) == FO_OK
               ? MPI_SUCCESS
               : bcast_other_length(c, p, data, &m, &error);
}

/* A pair's padding may hold the program's own data, or lie past the end of its buffer. */
static __attribute__((noinline)) int reduce_copied(communicator *c, plan *p, const void *input,
                                                   const elements *result)
{
    const size_t count = p->key.count;
    void *const copy = staging_for(p, allocate(count, fo_op_element_size(p->key.op)));
    check_copy(p, elements_copy(copy, input, count, result->type));
    run(c, p, copy, copy);
    check_copy(p, !p->key.in_place || elements_copy(result->buffer, copy, count, result->type));
    free(copy);
    return MPI_SUCCESS;
}

HOT int reduce(plan_key key, const void *sendbuf, const elements *result, MPI_Op op, MPI_Comm comm)
{
    type_layout layout;
    if (!library.is_running || key.root < 0)
        return pass_on(key.collective, why_not_root(key.root));
    if (result->count < 0)
        return pass_on(key.collective, BAD_ARGUMENTS);
    if (!(key.op = operator_for(op, result->type, &layout)))
        return pass_on(key.collective,
                       "the operator or the datatype is user-defined, or not one that fanout has");
    communicator *const c = communicator_of(comm);
    const bool has_result = key.collective == FO_ALLREDUCE || c->members.rank == key.root;
    const void *const input = sendbuf == MPI_IN_PLACE ? result->buffer : sendbuf;
    key.count = (size_t)result->count;
    if (!c->unserved && ((key.count && !input) || (has_result ? result->buffer == MPI_IN_PLACE ||
                                                                    (key.count && !result->buffer)
                                                              : sendbuf == MPI_IN_PLACE)))
        return pass_on(key.collective, BAD_ARGUMENTS);
    const bool is_copied =
        !layout.is_dense ||
        (!c->unserved && (may_be_on_gpu(input) || (has_result && may_be_on_gpu(result->buffer))));
    /* MPI forbids passing one buffer twice, but libraries let some such calls by. */
    key.in_place = has_result && (input == result->buffer || is_copied);
    plan *const p = plan_for(c, &key);
    return !p          ? PASSED_ON
           : is_copied ? reduce_copied(c, p, input, result)
                       : run(c, p, input, result->buffer);
}

/* The two buffers of a collective that moves blocks. Each is given by its first block. */
typedef struct block_buffers {
    const elements *sent, *received;
    size_t sent_blocks, received_blocks;
    bool packs_sent, packs_received;
} block_buffers;

static inline bool blocks_overlap(const block_buffers *b, size_t bytes)
{
    const uintptr_t sent = (uintptr_t)b->sent->buffer, received = (uintptr_t)b->received->buffer;
    return sent < received + b->received_blocks * bytes && received < sent + b->sent_blocks * bytes;
}

/* Brings the input to where a call in place has it, in the program's buffer or a packed copy. */
static __attribute__((noinline)) int move_blocks_copied(communicator *c, const plan *p,
                                                        const block_buffers *b)
{
    const size_t bytes = p->key.count, all_bytes = b->received_blocks * bytes;
    const request r = {p->key.collective, &c->members.set, p->key.root, bytes, .element_size = 1};
    const size_t first = request_in_place_offset(&r, c->members.rank) / bytes;
    const elements input = b->sent->buffer == MPI_IN_PLACE
                               ? elements_of_blocks(b->received, first, b->sent_blocks)
                               : elements_of_blocks(b->sent, 0, b->sent_blocks),
                   result = elements_of_blocks(b->received, 0, b->received_blocks);
    char *const dst = b->packs_received ? staging_for(p, malloc(all_bytes)) : result.buffer;
    if (b->packs_sent)
        check_copy(p, elements_pack(&input, dst + first * bytes, b->sent_blocks * bytes));
    else
        memmove(dst + first * bytes, input.buffer, b->sent_blocks * bytes);
    run(c, p, dst, dst);
    if (b->packs_received) {
        check_copy(p, elements_unpack(&result, dst, all_bytes));
        free(dst);
    }
    return MPI_SUCCESS;
}

/* For a collective in which every rank receives a block from each. It sends one block to all, or
 * one to each. */
HOT int move_blocks(fo_collective collective, buffer_blocks src, const elements *sent,
                    const elements *received, MPI_Comm comm)
{
    data_layout in, out;
    size_t all_bytes;
    const bool is_in_place = sent->buffer == MPI_IN_PLACE;
    if (!library.is_running || !find_layout(received, &out) ||
        !find_layout(is_in_place ? received : sent, &in))
        return pass_on(collective, BAD_ARGUMENTS);
    communicator *const c = communicator_of(comm);
    const size_t ranks = (size_t)c->members.size;
    if (c->unserved || in.bytes != out.bytes ||
        __builtin_mul_overflow(out.bytes, ranks, &all_bytes))
        return pass_on(collective, c->unserved ? c->unserved : BAD_ARGUMENTS);
    const bool packs_received = needs_packing(received, out);
    const block_buffers b = {sent,
                             received,
                             src == ONE_BLOCK ? 1 : ranks,
                             ranks,
                             is_in_place ? packs_received : needs_packing(sent, in),
                             packs_received};
    /* MPI forbids buffers that overlap, but libraries let some such calls by. */
    const bool is_copied =
        b.packs_sent || b.packs_received || (!is_in_place && blocks_overlap(&b, out.bytes));
    plan *const p = plan_for(
        c, &(plan_key){collective, .in_place = is_in_place || is_copied, .count = out.bytes});
    return !p          ? PASSED_ON
           : is_copied ? move_blocks_copied(c, p, &b)
                       : run(c, p, is_in_place ? received->buffer : sent->buffer, received->buffer);
}

HOT int barrier(MPI_Comm comm)
{
    communicator *const c = communicator_of(comm);
    plan *const p = plan_for(c, &(plan_key){.collective = FO_BARRIER});
    return p ? run(c, p, NULL, NULL) : PASSED_ON;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses */
/* `served` is the call to the function above that serves the routine. */
#define COLLECTIVE(name, parameters, arguments, served)                                            \
    static int serve_##name parameters                                                             \
    {                                                                                              \
        const int result = served;                                                                 \
        return finish(result == PASSED_ON ? PMPI(name) arguments : result);                        \
    }                                                                                              \
    INTERPOSE(name, serve_##name, parameters, arguments)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The routines whose names end in `suffix`, and whose counts have `count_type`. */
#define COUNTED_COLLECTIVES(suffix, count_type)                                                    \
    COLLECTIVE(Bcast##suffix,                                                                      \
               (void *buffer, count_type count, MPI_Datatype datatype, int root, MPI_Comm comm),   \
               (buffer, count, datatype, root, comm),                                              \
               bcast(&(elements){buffer, count, datatype}, root, comm))                            \
    COLLECTIVE(Reduce##suffix,                                                                     \
               (const void *sendbuf, void *recvbuf, count_type count, MPI_Datatype datatype,       \
                MPI_Op op, int root, MPI_Comm comm),                                               \
               (sendbuf, recvbuf, count, datatype, op, root, comm),                                \
               reduce((plan_key){.collective = FO_REDUCE, .root = root}, sendbuf,                  \
                      &(elements){recvbuf, count, datatype}, op, comm))                            \
    COLLECTIVE(Allreduce##suffix,                                                                  \
               (const void *sendbuf, void *recvbuf, count_type count, MPI_Datatype datatype,       \
                MPI_Op op, MPI_Comm comm),                                                         \
               (sendbuf, recvbuf, count, datatype, op, comm),                                      \
               reduce((plan_key){.collective = FO_ALLREDUCE}, sendbuf,                             \
                      &(elements){recvbuf, count, datatype}, op, comm))                            \
    COLLECTIVE(Allgather##suffix,                                                                  \
               (const void *sendbuf, count_type sendcount, MPI_Datatype sendtype, void *recvbuf,   \
                count_type recvcount, MPI_Datatype recvtype, MPI_Comm comm),                       \
               (sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm),                 \
               move_blocks(FO_ALLGATHER, ONE_BLOCK,                                                \
                           &(elements){(void *)sendbuf, sendcount, sendtype},                      \
                           &(elements){recvbuf, recvcount, recvtype}, comm))

COLLECTIVE(Barrier, (MPI_Comm comm), (comm), barrier(comm))
COUNTED_COLLECTIVES(, int)

/* One rank's MPI_Bcast_c may meet another's MPI_Bcast, so both must be taken over. */
#if MPI_VERSION >= 4
COUNTED_COLLECTIVES(_c, MPI_Count)
#endif
