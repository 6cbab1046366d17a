/* Seeded random collective calls, checked against plain arithmetic. SEED and CALLS in the
 * environment choose them. Every rank draws the same call, and its own layout of the data. */
#include "random_buffers.h"

typedef enum routine {
    BCAST,
    ALLGATHER,
    GATHER,
    SCATTER,
    ALLTOALL,
    ALLGATHERV,
    GATHERV,
    SCATTERV,
    ALLTOALLV,
    ALLTOALLW,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER_BLOCK,
    REDUCE_SCATTER,
    SCAN,
    EXSCAN,
    BARRIER,
    ROUTINES
} routine;

typedef struct call {
    int number;
    routine routine;
    MPI_Comm comm;
    int me, ranks, root;
    bool is_in_place; /* on the ranks where it can be */
    bool is_nonblocking, is_persistent, has_large_counts;
    int lengths[MAX_RANKS][MAX_RANKS]; /* in ints, by sender and receiver */
    MPI_Op op;
    buffer sent, received; /* without blocks if the rank has no use for one */
    MPI_Request request;
} call;

static bool is_any(routine r, unsigned set)
{
    return set >> r & 1;
}

enum {
    TO_ROOT = 1 << GATHER | 1 << GATHERV | 1 << REDUCE,
    FROM_ROOT = 1 << BCAST | 1 << SCATTER | 1 << SCATTERV,
    TO_EACH = 1 << ALLTOALL | 1 << ALLTOALLV | 1 << ALLTOALLW,
    REDUCTIONS = (1 << BARRIER) - (1 << REDUCE),
    SCATTERED_REDUCTIONS = 1 << REDUCE_SCATTER_BLOCK | 1 << REDUCE_SCATTER
};

/* Each way in which a message can travel gets its turn. */
static int draw_length(uint64_t *shared, int scale)
{
    return draw(shared, 6) ? 1 + scale / 2 + draw(shared, scale) : 0;
}

static void draw_lengths(call *c, uint64_t *shared)
{
    static const int SCALES[] = {1, 2, 6, 12, 24, 24, 100, 100, 1000, 1000, 10000};
    const int scale = draw(shared, 40) ? SCALES[draw(shared, COUNT_OF(SCALES))]
                      : c->ranks > 3   ? 50000
                                       : 300000,
              unit = scale > 6 && draw(shared, 2) ? 6 : 1,
              even = unit * draw_length(shared, scale / unit);
    const routine r = c->routine;
    for (int from = 0; from < c->ranks; from++)
        for (int to = 0; to < c->ranks; to++) {
            const int drawn = unit * draw_length(shared, scale / unit);
            c->lengths[from][to] =
                r == ALLGATHERV || r == GATHERV        ? (to ? c->lengths[from][0] : drawn)
                : r == SCATTERV || r == REDUCE_SCATTER ? (from ? c->lengths[0][to] : drawn)
                : r != ALLTOALLV && r != ALLTOALLW     ? even
                : c->is_in_place && to < from          ? c->lengths[to][from]
                                                       : drawn;
        }
}

/* Int `i` of what `from` sends in its block for `to`. */
static int input_of(const call *c, int from, int to, int i)
{
    const bool differs =
        is_any(c->routine, TO_EACH | SCATTERED_REDUCTIONS | 1 << SCATTER | 1 << SCATTERV);
    return (int)(((unsigned)i * 7 + (unsigned)c->number) * 2654435761U +
                 (unsigned)from * 40503U * (unsigned)(i + 1) +
                 (differs ? (unsigned)to * 9973U : 0)) >>
           6;
}

/* Each int is the map x -> a x + b on bytes, and composing them does not commute. */
static int composed(int left, int right)
{
    const int a = left >> 8 & 255, b = left & 255;
    return (a * (right >> 8 & 255) & 255) << 8 | ((a * (right & 255) + b) & 255);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature
static void compose(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)right)[i] = composed(((int *)left)[i], ((int *)right)[i]);
}

static int reduction_of(const call *c, int i)
{
    const int end = c->routine == SCAN ? c->me + 1 : c->routine == EXSCAN ? c->me : c->ranks;
    int result = input_of(c, 0, c->me, i);
    for (int from = 1; from < end; from++) {
        const int next = input_of(c, from, c->me, i);
        result = c->op == MPI_SUM    ? result + next
                 : c->op == MPI_MIN  ? (next < result ? next : result)
                 : c->op == MPI_BXOR ? result ^ next
                                     : composed(result, next);
    }
    return result;
}

static void open_movement(call *c, uint64_t *own)
{
    const routine r = c->routine;
    const bool is_root = c->me == c->root, is_plain = !draw(own, 3),
               scatters = r == SCATTER || r == SCATTERV;
    const spacing s = r == ALLTOALLW ? BY_BYTES : r >= ALLGATHERV ? BY_ELEMENTS : EVEN;
    buffer *const in = &c->sent, *const out = &c->received;
    c->is_in_place &= r != BCAST && (is_root || !is_any(r, TO_ROOT | FROM_ROOT));
    in->blocks = scatters                       ? is_root * c->ranks
                 : r == BCAST || c->is_in_place ? 0
                 : is_any(r, TO_EACH)           ? c->ranks
                                                : 1;
    out->blocks = is_any(r, FROM_ROOT)             ? !c->is_in_place
                  : is_root || !is_any(r, TO_ROOT) ? c->ranks
                                                   : 0;
    for (int i = 0; i < c->ranks; i++) {
        in->lengths[i] = c->lengths[c->me][i];
        out->lengths[i] = c->lengths[i][c->me];
    }
    if (in->blocks)
        buffer_open(in, own, s, is_plain);
    if (out->blocks)
        buffer_open(out, own, s, is_plain);
    for (int to = 0; to < c->ranks; to++) {
        const buffer *const b = in->blocks ? in : out;
        const int block = b->blocks == 1 ? 0 : b == in || is_any(r, TO_EACH) ? to : c->me;
        for (int i = 0;
             (is_root || !is_any(r, FROM_ROOT)) && (!to || block == to) && i < b->lengths[block];
             i++)
            *buffer_at(b, block, i) = input_of(c, c->me, to, i);
    }
}

static void open_reduction(call *c, uint64_t *own)
{
    const bool has_result = c->routine != REDUCE || c->me == c->root;
    buffer *const out = &c->received, *const in = (c->is_in_place &= has_result) ? out : &c->sent;
    out->blocks = has_result;
    out->lengths[0] = c->lengths[0][c->me];
    in->blocks = is_any(c->routine, SCATTERED_REDUCTIONS) ? c->ranks : 1;
    memcpy(in->lengths, c->lengths[0], sizeof in->lengths);
    buffer_open(in, own, EVEN, true);
    if (has_result && in != out)
        buffer_open(out, own, EVEN, true);
    for (int to = 0; to < in->blocks; to++)
        for (int i = 0; i < in->lengths[to]; i++)
            *buffer_at(in, to, i) = input_of(c, c->me, to, i);
}

#define CALL(name, nonblocking, ...)                                                               \
    (c->is_persistent    ? PERSISTENT(name)(__VA_ARGS__, MPI_INFO_NULL, &c->request)               \
     : c->is_nonblocking ? MPI_##nonblocking(__VA_ARGS__, &c->request)                             \
                         : MPI_##name(__VA_ARGS__))

/* The arguments that a rank has no use for are invalid. */
#define START(b) ((b)->blocks ? (b)->start : c->is_in_place ? MPI_IN_PLACE : NULL)
#define TYPE(b) ((b)->blocks ? (b)->types[0] : MPI_DATATYPE_NULL)
#define ARRAY(b, name) ((b)->blocks ? (b)->name : NULL)
#define BLOCK(b) START(b), (b)->blocks ? (b)->counts[0] : -1, TYPE(b)
#define BLOCKS(b) START(b), ARRAY(b, counts), ARRAY(b, displacements), TYPE(b)
#define TYPED_BLOCKS(b) START(b), ARRAY(b, counts), ARRAY(b, byte_displacements), ARRAY(b, types)
#define OPERANDS(count) START(in), START(out), count, MPI_INT, c->op

#if MPI_VERSION >= 4
typedef struct large_arrays {
    MPI_Count counts[MAX_RANKS];
    MPI_Aint displacements[MAX_RANKS], byte_displacements[MAX_RANKS];
} large_arrays;

static large_arrays widened(const buffer *b)
{
    large_arrays wide;
    for (int i = 0; i < MAX_RANKS; i++) {
        wide.counts[i] = b->counts[i];
        wide.displacements[i] = b->displacements[i];
        wide.byte_displacements[i] = b->byte_displacements[i];
    }
    return wide;
}

/* False if it has no such case. */
static bool make_with_large_counts(const call *c)
{
    const buffer *const in = &c->sent, *const out = &c->received;
    const large_arrays sent = widened(in), received = widened(out);
    switch (c->routine) {
    case GATHER:
        return !MPI_Gather_c(BLOCK(in), BLOCK(out), c->root, c->comm);
    case SCATTER:
        return !MPI_Scatter_c(BLOCK(in), BLOCK(out), c->root, c->comm);
    case ALLTOALL:
        return !MPI_Alltoall_c(BLOCK(in), BLOCK(out), c->comm);
    case ALLGATHERV:
        return !MPI_Allgatherv_c(BLOCK(in), START(out), received.counts, received.displacements,
                                 TYPE(out), c->comm);
    case GATHERV:
        return !MPI_Gatherv_c(BLOCK(in), START(out), received.counts, received.displacements,
                              TYPE(out), c->root, c->comm);
    case SCATTERV:
        return !MPI_Scatterv_c(START(in), sent.counts, sent.displacements, TYPE(in), BLOCK(out),
                               c->root, c->comm);
    case ALLTOALLV:
        return !MPI_Alltoallv_c(START(in), sent.counts, sent.displacements, TYPE(in), START(out),
                                received.counts, received.displacements, TYPE(out), c->comm);
    case ALLTOALLW:
        return !MPI_Alltoallw_c(START(in), sent.counts, sent.byte_displacements, in->types,
                                START(out), received.counts, received.byte_displacements,
                                out->types, c->comm);
    default:
        return false;
    }
}
#endif

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): the calls end in another function */
static int make(call *c)
{
    const buffer *const in = &c->sent, *const out = &c->received;
    const int count = c->lengths[0][0];
#if MPI_VERSION >= 4
    if (c->has_large_counts && !c->is_nonblocking && make_with_large_counts(c))
        return MPI_SUCCESS;
#endif
    switch (c->routine) {
    case BCAST:
        return CALL(Bcast, Ibcast, BLOCK(out), c->root, c->comm);
    case ALLGATHER:
        return CALL(Allgather, Iallgather, BLOCK(in), BLOCK(out), c->comm);
    case GATHER:
        return CALL(Gather, Igather, BLOCK(in), BLOCK(out), c->root, c->comm);
    case SCATTER:
        return CALL(Scatter, Iscatter, BLOCK(in), BLOCK(out), c->root, c->comm);
    case ALLTOALL:
        return CALL(Alltoall, Ialltoall, BLOCK(in), BLOCK(out), c->comm);
    case ALLGATHERV:
        return CALL(Allgatherv, Iallgatherv, BLOCK(in), BLOCKS(out), c->comm);
    case GATHERV:
        return CALL(Gatherv, Igatherv, BLOCK(in), BLOCKS(out), c->root, c->comm);
    case SCATTERV:
        return CALL(Scatterv, Iscatterv, BLOCKS(in), BLOCK(out), c->root, c->comm);
    case ALLTOALLV:
        return CALL(Alltoallv, Ialltoallv, BLOCKS(in), BLOCKS(out), c->comm);
    case ALLTOALLW:
        return CALL(Alltoallw, Ialltoallw, TYPED_BLOCKS(in), TYPED_BLOCKS(out), c->comm);
    case REDUCE:
        return CALL(Reduce, Ireduce, OPERANDS(count), c->root, c->comm);
    case ALLREDUCE:
        return CALL(Allreduce, Iallreduce, OPERANDS(count), c->comm);
    case REDUCE_SCATTER_BLOCK:
        return CALL(Reduce_scatter_block, Ireduce_scatter_block, OPERANDS(count), c->comm);
    case REDUCE_SCATTER:
        return CALL(Reduce_scatter, Ireduce_scatter, OPERANDS(c->lengths[0]), c->comm);
    case SCAN:
        return CALL(Scan, Iscan, OPERANDS(count), c->comm);
    case EXSCAN:
        return CALL(Exscan, Iexscan, OPERANDS(count), c->comm);
    default:
        return CALL(Barrier, Ibarrier, c->comm);
    }
}

/* The request is made, and sometimes run, before its buffers hold the call's input. */
static void start_persistent(call *c, bool runs_twice)
{
    buffer *const buffers[] = {&c->sent, &c->received};
    int *saved[COUNT_OF(buffers)];
    for (int i = 0; i < COUNT_OF(buffers); i++) {
        saved[i] = zeroed(buffers[i]->room, sizeof(int));
        for (int at = 0; at < buffers[i]->room; at++) {
            saved[i][at] = buffers[i]->memory[at];
            buffers[i]->memory[at] = at % 100;
        }
    }
    CHECK(make(c) == MPI_SUCCESS);
    if (runs_twice) {
        MPI_Start(&c->request);
        MPI_Wait(&c->request, MPI_STATUS_IGNORE);
    }
    for (int i = 0; i < COUNT_OF(buffers); i++) {
        for (int at = 0; at < buffers[i]->room; at++)
            buffers[i]->memory[at] = saved[i][at];
        free(saved[i]);
    }
    MPI_Start(&c->request);
}

static void complete(call *c)
{
    if (c->is_nonblocking)
        MPI_Wait(&c->request, MPI_STATUS_IGNORE);
    if (c->is_persistent)
        MPI_Request_free(&c->request);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void begin(call *c, uint64_t *shared, uint64_t *own)
{
    const MPI_Op ops[] = {MPI_SUM, MPI_MIN, MPI_BXOR, MPI_OP_NULL};
    MPI_Comm_rank(c->comm, &c->me);
    MPI_Comm_size(c->comm, &c->ranks);
    c->routine = draw(shared, ROUTINES);
    c->root = draw(shared, c->ranks);
    c->is_in_place = !draw(shared, 3);
    c->has_large_counts = !draw(own, 3);
    c->op = ops[draw(shared, COUNT_OF(ops))];
    if (c->op == MPI_OP_NULL)
        MPI_Op_create(compose, false, &c->op);
    draw_lengths(c, shared);
    if (is_any(c->routine, REDUCTIONS))
        open_reduction(c, own);
    else if (c->routine != BARRIER)
        open_movement(c, own);
    if (!draw(own, 200))
        usleep(500);
    if (c->is_persistent)
        start_persistent(c, draw(shared, 2));
    else
        CHECK(make(c) == MPI_SUCCESS);
}

static void end(call *c)
{
    const routine r = c->routine;
    const buffer *const in = &c->sent, *const out = &c->received;
    complete(c);
    for (int i = 0;
         is_any(r, REDUCTIONS) && out->blocks && (r != EXSCAN || c->me) && i < c->lengths[0][c->me];
         i++)
        CHECK_THAT(((int *)out->start)[i] == reduction_of(c, i), "at %d in call %d of routine %d",
                   i, c->number, r);
    for (int b = 0; !is_any(r, REDUCTIONS) && b < out->blocks; b++)
        for (int i = 0; i < out->lengths[b]; i++)
            CHECK_THAT(*buffer_at(out, b, i) ==
                           input_of(c, is_any(r, FROM_ROOT) ? c->root : b, c->me, i),
                       "at %d of block %d in call %d of routine %d", i, b, c->number, r);
    for (int b = 0; b < in->blocks; b++)
        for (int i = 0; i < in->lengths[b]; i++)
            CHECK_THAT(*buffer_at(in, b, i) == input_of(c, c->me, b, i), "in call %d", c->number);
    buffer_close(&c->sent, c->number);
    buffer_close(&c->received, c->number);
    if (c->op != MPI_SUM && c->op != MPI_MIN && c->op != MPI_BXOR)
        MPI_Op_free(&c->op);
}

static int setting(const char *name, int otherwise)
{
    const char *const value = getenv(name);
    return value ? (int)strtol(value, NULL, 10) : otherwise;
}

/* Up to `window` calls are in flight, on all ranks, on halves in reverse order, and on one. */
static void make_calls(int window, bool has_persistent)
{
    enum { MAX_WINDOW = 4 };
    static call calls[MAX_WINDOW];
    const int count = setting("CALLS", 300), seed = setting("SEED", 1);
    MPI_Comm comms[] = {WORLD, WORLD, WORLD, WORLD, MPI_COMM_NULL, MPI_COMM_SELF};
    CHECK(size <= MAX_RANKS && window <= MAX_WINDOW);
    MPI_Comm_split(WORLD, rank % 2 && size > 3, -rank, &comms[4]);
    for (int i = 0; i < COUNT_OF(comms); i++)
        MPI_Barrier(comms[i]);
    for (int number = 0; number < count + window; number++) {
        call *const c = &calls[number % window];
        uint64_t shared = (uint64_t)seed << 40 | (uint64_t)number << 8,
                 own = shared + 1 + (uint64_t)rank;
        if (number >= window)
            end(c);
        *c = (call){number, .comm = comms[draw(&shared, COUNT_OF(comms))]};
        c->is_nonblocking = window > 1 && draw(&shared, 4);
        c->is_persistent = c->is_nonblocking && has_persistent && draw(&shared, 3);
        if (number < count)
            begin(c, &shared, &own);
    }
    MPI_Comm_free(&comms[4]);
}

static void blocking(void)
{
    make_calls(1, false);
}

static void nonblocking(void)
{
    make_calls(4, false);
}

static void persistent(void)
{
    make_calls(4, true);
}

MAIN(MPI_THREAD_SINGLE, CASE(blocking), CASE(nonblocking), CASE(persistent))
