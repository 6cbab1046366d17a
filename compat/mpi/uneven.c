/* The v- and w-forms of the routines that move data. Only the two ends of a block know its length,
 * so nothing that the ranks must agree on depends on it: each block goes directly to its
 * destination, and an empty one costs no message. The counts usually change from call to call, so
 * each call builds its program afresh. */
#include "compat/mpi/datatypes.h"
#include "compat/mpi/staging.h"
#include "compat/mpi/type_map.h"

#include <pthread.h>

/* What a rank sends, or receives: one block, or one for each rank. */
typedef struct side {
    const void *buffer;
    MPI_Count count;
    integers counts, displacements; /* without values if there is one block */
    MPI_Datatype type;
    const MPI_Datatype *types; /* or NULL */
    unsigned use;

    type_layout layout; /* of `type` */
    bool has_layout, may_be_on_gpu;
    MPI_Count unit; /* of the displacements, in bytes */
} side;

typedef struct block {
    data_place place;
    size_t bytes;
} block;

typedef struct building {
    prepared_call *call;
    call_form form;
    program_builder *builder;
    staged_blocks *staging; /* from the first block that needs it */
    int rank, ranks;
    const int *peers;
} building;

/* The engine's addresses are offsets from a pointer, which must not be null. */
enum { ORIGIN = 1 };

HOT bool open_side(side *s, bool has_many)
{
    s->has_layout = !s->types && datatype_layout(s->type, &s->layout);
    s->may_be_on_gpu = may_be_on_gpu(s->buffer);
    s->unit = s->types ? 1 : (MPI_Count)s->layout.size;
    if (s->has_layout && !s->layout.is_dense)
        s->unit = type_extent(s->type);
    return s->buffer != MPI_IN_PLACE &&
           (!has_many || (s->counts.values && s->displacements.values));
}

static __attribute__((noinline)) data_place stage(building *b, elements data, size_t bytes,
                                                  unsigned use)
{
    if (!b->staging)
        b->staging = staged_blocks_create(b->call, b->form, 2 * (size_t)b->ranks);
    return staged_blocks_add(b->staging, data, bytes, use);
}

/* False if the arguments are invalid. Libraries differ on an empty block's type, so any will do. */
HOT bool find_block(building *b, const side *s, int rank, block *found)
{
    const bool has_many = s->counts.values;
    const MPI_Count count = has_many ? integer_at(s->counts, rank) : s->count;
    type_layout layout = s->layout;
    *found = (block){{0}, 0};
    if (count <= 0)
        return !count;
    if (!(s->types ? datatype_layout(s->types[rank], &layout) : s->has_layout) ||
        __builtin_mul_overflow(count, layout.size, &found->bytes))
        return false;
    if (!found->bytes)
        return true;
    const uintptr_t start =
        (uintptr_t)s->buffer +
        (has_many ? (uintptr_t)integer_at(s->displacements, rank) * (uintptr_t)s->unit : 0);
    if (!start && layout.is_dense)
        return false;
    /* MPI forbids a receive count that is too large, but the libraries let it by. */
    found->place = (data_place){start, .may_be_too_long = true};
    if (!layout.is_dense || s->may_be_on_gpu) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the buffer may be MPI_BOTTOM
        const elements data = {(void *)start, count, s->types ? s->types[rank] : s->type};
        found->place = stage(b, data, found->bytes, s->use);
    }
    found->place.offset -= found->place.packer ? 0 : ORIGIN;
    return true;
}

HOT void check_memory(const building *b, bool has_memory)
{
    if (!has_memory)
        call_abort(b->call->name, FO_TOO_LARGE, "out of memory");
}

/* The rank that is `distance` ahead, from 1 to below the size. Its channel is `distance` - 1. */
HOT int ahead(const building *b, int distance)
{
    return b->rank + distance - (distance < b->ranks - b->rank ? 0 : b->ranks);
}

HOT void add_send(const building *b, int index, int to, block sent)
{
    check_memory(
        b, program_add_send(b->builder, (uint32_t)index, b->peers[to], sent.place, sent.bytes));
}

HOT void add_receive(const building *b, int index, int from, block received, bool replaces_sent)
{
    check_memory(b, program_add_receive(b->builder, (uint32_t)index, b->peers[from], received.place,
                                        received.bytes, replaces_sent));
}

/* Each rank starts with the next, so that none is everyone's first target. */
HOT bool send_to_each(building *b, const side *s)
{
    block sent;
    for (int distance = 1; distance < b->ranks; distance++) {
        if (!find_block(b, s, ahead(b, distance), &sent))
            return false;
        add_send(b, distance - 1, ahead(b, distance), sent);
    }
    return true;
}

HOT bool receive_from_each(building *b, const side *s)
{
    block received;
    for (int distance = b->ranks - 1; distance > 0; distance--) {
        if (!find_block(b, s, ahead(b, distance), &received))
            return false;
        add_receive(b, distance - 1, ahead(b, distance), received, false);
    }
    return true;
}

HOT bool copy_to_own_block(building *b, block sent, const side *s)
{
    block received;
    if (!find_block(b, s, b->rank, &received))
        return false;
    if (sent.bytes > received.bytes ||
        (sent.bytes < received.bytes && !received.place.may_be_too_long))
        return call_refuse_own_lengths(b->call->name, b->ranks, sent.bytes, received.bytes);
    if (sent.bytes &&
        (sent.place.packer || received.place.packer || sent.place.offset != received.place.offset))
        check_memory(b, program_add_copy(b->builder, received.place, sent.place, sent.bytes));
    return true;
}

HOT bool copy_own_block(building *b, const side *sent, const side *received)
{
    block own;
    return find_block(b, sent, b->rank, &own) && copy_to_own_block(b, own, received);
}

/* In each round two ranks swap their blocks, piece by piece. */
static bool swap_in_place(building *b, side *s)
{
    block own;
    s->use = IS_INPUT | IS_RESULT;
    for (int round = 0; round < b->ranks; round++) {
        const int other = round - b->rank + (round < b->rank ? b->ranks : 0),
                  index = other - b->rank - 1 + (other < b->rank ? b->ranks : 0);
        if (other == b->rank)
            continue;
        if (!find_block(b, s, other, &own))
            return false;
        add_send(b, index, other, own);
        add_receive(b, index, other, own, true);
    }
    return true;
}

HOT bool build_allgather(building *b, side *sent, side *received)
{
    const bool is_in_place = sent->buffer == MPI_IN_PLACE;
    block own;
    if (!open_side(received, true) || (!is_in_place && !open_side(sent, false)))
        return false;
    if (is_in_place) {
        *sent = *received;
        sent->use = IS_INPUT;
    }
    if (!find_block(b, sent, b->rank, &own))
        return false;
    for (int distance = 1; distance < b->ranks; distance++)
        add_send(b, distance - 1, ahead(b, distance), own);
    return (is_in_place || copy_to_own_block(b, own, received)) && receive_from_each(b, received);
}

/* A rank's own block is copied while the others are on their way. */
HOT bool build(building *b, const call_arguments *a)
{
    const fo_collective collective = ROUTINES[a->routine].collective;
    side sent = {a->sendbuf,  a->sendcount, a->sendcounts,  a->sdispls,
                 a->sendtype, a->sendtypes, .use = IS_INPUT},
         received = {a->recvbuf,  a->recvcount, a->recvcounts,   a->rdispls,
                     a->recvtype, a->recvtypes, .use = IS_RESULT};
    const bool is_in_place = (collective == FO_SCATTER ? received : sent).buffer == MPI_IN_PLACE,
               is_off_root = collective & (FO_GATHER | FO_SCATTER) && b->rank != a->root;
    block own;
    check_memory(b, program_begin(b->builder, is_off_root ? 1 : (uint32_t)b->ranks - 1));
    if (is_off_root) {
        side *const s = collective == FO_GATHER ? &sent : &received;
        if (!open_side(s, false) || !find_block(b, s, b->rank, &own))
            return false;
        if (collective == FO_GATHER)
            add_send(b, 0, a->root, own);
        else
            add_receive(b, 0, a->root, own, false);
        return true;
    }
    if (collective == FO_ALLGATHER)
        return build_allgather(b, &sent, &received);
    if (a->routine == ROUTINE_Alltoallw && (!a->recvtypes || (!is_in_place && !a->sendtypes)))
        return false;
    if (collective == FO_ALLTOALL && is_in_place) {
        side both = received;
        return open_side(&both, true) && swap_in_place(b, &both);
    }
    const bool sends = collective != FO_GATHER, receives = collective != FO_SCATTER;
    return ((is_in_place && !sends) || open_side(&sent, sends)) &&
           ((is_in_place && !receives) || open_side(&received, receives)) &&
           (!sends || send_to_each(b, &sent)) &&
           (is_in_place || copy_own_block(b, &sent, &received)) &&
           (!receives || receive_from_each(b, &received));
}

/* Blocking calls share one program for each thread. */
static _Thread_local program_builder thread_builder __attribute__((tls_model("initial-exec")));
static pthread_key_t builder_key;

static void free_builder(void *builder)
{
    program_release(((program_builder *)builder)->program);
    *(program_builder *)builder = (program_builder){0};
}

static void make_builder_key(void)
{
    pthread_key_create(&builder_key, free_builder);
}

static COLD void free_builder_with_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_builder_key);
    pthread_setspecific(builder_key, &thread_builder);
}

/* Naming an algorithm cannot choose one here, but asks that fanout serve the call. */
HOT const char *why_native(const communicator *c, fo_collective collective)
{
    const tuning_policy *const policy = &library.settings.policy;
    return policy->native & collective ? "native was asked for"
           : c->members.spans_hosts && !policy->forced[collective_index(collective)]
               ? "auto keeps the library's own between hosts"
               : NULL;
}

HOT bool prepare_uneven(const call_arguments *a, prepared_call *call)
{
    if (!library.is_running || a->root < 0)
        return pass_on(a, why_not_root(a->root));
    communicator *const c = communicator_of(a->comm);
    const char *const why = c->unserved ? c->unserved
                            : a->root >= c->members.size
                                ? BAD_ARGUMENTS
                                : why_native(c, ROUTINES[a->routine].collective);
    if (why)
        return pass_on(a, why);
    if (!call_connect(a, c))
        return false;
    void *const origin = (void *)ORIGIN; // NOLINT(performance-no-int-to-ptr)
    *call = (prepared_call){call_name(a), c, .dst = origin};
    program_builder own = {0};
    building b = {call,
                  a->form,
                  a->form == BLOCKING ? &thread_builder : &own,
                  NULL,
                  c->members.rank,
                  c->members.size,
                  c->planner.set->members};
    if (a->form != BLOCKING)
        b.staging = staged_blocks_create(call, a->form, 2 * (size_t)b.ranks);
    else if (!thread_builder.program)
        free_builder_with_thread();
    const bool is_valid = build(&b, a);
    if (a->form != BLOCKING)
        staged_blocks_keep(b.staging, own.program);
    if (!is_valid) {
        call_release(call);
        return pass_on(a, BAD_ARGUMENTS);
    }
    program_end(b.builder);
    call->program = b.builder->program;
    if (library.settings.policy.counts_calls)
        call_count_as(a->routine, a->form, true, "linear");
    return true;
}

SERVE(Allgatherv, prepare_uneven, call_run)
SERVE(Gatherv, prepare_uneven, call_run)
SERVE(Scatterv, prepare_uneven, call_run)
SERVE(Alltoallv, prepare_uneven, call_run)
SERVE(Alltoallw, prepare_uneven, call_run)
