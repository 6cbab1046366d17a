/* Calls whose ranks lay out the same values differently, and calls that are invalid. */
#include "cases.h"

#include <stddef.h>

enum { SIDE = 200, VALUES = SIDE * SIDE, ROOM = 2 * VALUES + 1, MAX_RANKS = 5 };

typedef enum shape {
    PLAIN,
    CONTIGUOUS,
    STRIDED,
    HALVES_SWAPPED,
    COPY_OF_SWAPPED,
    SPREAD,
    SHIFTED,
    ABSOLUTE,
    SHAPES
} shape;

static double room[MAX_RANKS * ROOM];

static int place_of(shape s, int i)
{
    return s == STRIDED                                  ? i / SIDE * 2 * SIDE + i % SIDE
           : s == HALVES_SWAPPED || s == COPY_OF_SWAPPED ? (i + VALUES / 2) % VALUES
           : s == SPREAD                                 ? 2 * i
           : s == SHIFTED || s == ABSOLUTE               ? i + 1
                                                         : i;
}

static MPI_Datatype type_of(shape s)
{
    MPI_Datatype type, inner = MPI_DATATYPE_NULL;
    MPI_Aint address = sizeof(double);
    if (s == PLAIN) {
        MPI_Type_dup(MPI_DOUBLE, &type);
    } else if (s == CONTIGUOUS) {
#if MPI_VERSION >= 4
        MPI_Type_contiguous_c(VALUES, MPI_DOUBLE, &type);
#else
        MPI_Type_contiguous(VALUES, MPI_DOUBLE, &type);
#endif
    } else if (s == STRIDED) {
        MPI_Type_vector(SIDE, SIDE, 2 * SIDE, MPI_DOUBLE, &type);
    } else if (s == HALVES_SWAPPED) {
        MPI_Type_create_indexed_block(2, VALUES / 2, (int[]){VALUES / 2, 0}, MPI_DOUBLE, &type);
    } else if (s == COPY_OF_SWAPPED) {
        MPI_Type_contiguous(1, inner = type_of(HALVES_SWAPPED), &type);
        MPI_Type_free(&inner);
    } else if (s == SPREAD) {
        MPI_Type_create_resized(MPI_DOUBLE, 0, 2 * sizeof(double), &type);
    } else {
        if (s == ABSOLUTE)
            MPI_Get_address(room + 1, &address);
        MPI_Type_create_hindexed_block(1, VALUES, &address, MPI_DOUBLE, &type);
    }
    MPI_Type_commit(&type);
    return type;
}

/* Each type is freed at once, so its handle comes back with another meaning. */
static void equivalent(void)
{
    for (int turn = 0; turn < SHAPES * SHAPES; turn++) {
        const int root = turn % size;
        const shape s = (rank == root ? turn / SHAPES : turn + rank / 2) % SHAPES;
        MPI_Datatype type = type_of(s);
        memset(room, 0, ROOM * sizeof *room);
        for (int i = 0; rank == root && i < VALUES; i++)
            room[place_of(s, i)] = turn + i + 1;
        MPI_Bcast(s == ABSOLUTE ? MPI_BOTTOM : room, 0, type, root, WORLD);
        MPI_Bcast(s == ABSOLUTE ? MPI_BOTTOM : room, s == PLAIN || s == SPREAD ? VALUES : 1, type,
                  root, WORLD);
        MPI_Type_free(&type);
        for (int i = 0; i < VALUES; i++) {
            CHECK_THAT(room[place_of(s, i)] == turn + i + 1, "in shape %d at %d", s, i);
            room[place_of(s, i)] = 0;
        }
        for (int i = 0; i < ROOM; i++)
            CHECK_THAT(room[i] == 0, "in shape %d at %d", s, i);
    }
}

/* One block of an allgather's result is `*count` of the type, and block b starts `b * *stride`
 * doubles after the first. The stride is negative for the shape that is SHIFTED. */
static MPI_Datatype block_type_of(shape s, int *count, int *stride)
{
    MPI_Datatype inner = type_of(s), type;
    *count = s == PLAIN || s == SPREAD ? VALUES : 1;
    *stride = s == PLAIN || s == CONTIGUOUS ? VALUES
              : s == SPREAD                 ? 2 * VALUES
              : s == SHIFTED                ? -ROOM
                                            : ROOM;
    if (abs(*stride) != ROOM)
        return inner;
    MPI_Type_create_resized(inner, 0, *stride * (MPI_Aint)sizeof(double), &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&inner);
    return type;
}

/* A shape past the last stands for MPI_IN_PLACE. */
static void check_allgather(shape sent, shape received, int salt)
{
    static double input[ROOM];
    int count, stride;
    MPI_Datatype type = block_type_of(received, &count, &stride);
    double *const first = stride < 0 ? room + (ptrdiff_t)(size - 1) * ROOM : room;
    void *const result = received == ABSOLUTE ? MPI_BOTTOM : first;
    for (int i = 0; i < VALUES; i++)
        *(sent == SHAPES ? &first[rank * stride + place_of(received, i)]
                         : &input[place_of(sent, i)]) = salt + rank * VALUES + i;
    if (sent == SHAPES) {
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, result, count, type, WORLD);
    } else {
        MPI_Datatype sent_type = type_of(sent == ABSOLUTE ? SHIFTED : sent);
        MPI_Allgather(input, sent == PLAIN || sent == SPREAD ? VALUES : 1, sent_type, result, count,
                      type, WORLD);
        MPI_Type_free(&sent_type);
    }
    MPI_Type_free(&type);
    for (int i = 0; i < size * VALUES; i++) {
        double *const value = &first[i / VALUES * stride + place_of(received, i % VALUES)];
        CHECK_THAT(*value == salt + i, "from shape %d to %d at %d", sent, received, i);
        *value = 0;
    }
    for (int i = 0; i < size * ROOM; i++)
        CHECK_THAT(room[i] == 0, "from shape %d to %d at %d", sent, received, i);
}

static void equivalent_blocks(void)
{
    CHECK(size <= MAX_RANKS);
    for (int turn = 0; turn < SHAPES * (SHAPES + 1); turn++)
        check_allgather(turn / SHAPES == SHAPES ? SHAPES : (turn / SHAPES + rank) % SHAPES,
                        (turn + rank / 2 * 3) % SHAPES, turn + 1);
}

static void packed_and_padded(void)
{
    struct {
        short value;
        int index;
    } pairs[2] = {{1, 2}, {3, 4}};
    char packed[12];
    if (rank == 0) {
        MPI_Pack(pairs, 2, MPI_SHORT_INT, packed, sizeof packed, &(int){0}, WORLD);
        MPI_Bcast(packed, sizeof packed, MPI_PACKED, 0, WORLD);
    } else {
        memset(pairs, 0, sizeof pairs);
        MPI_Bcast(pairs, 2, MPI_SHORT_INT, 0, WORLD);
    }
    CHECK(pairs[0].value == 1 && pairs[0].index == 2 && pairs[1].value == 3 && pairs[1].index == 4);
}

static void large_counts(void)
{
#if MPI_VERSION >= 4
    int value = rank + 1, sum = 0, ranks[MAX_RANKS];
    if (rank % 2) {
        MPI_Allreduce_c(&value, &sum, 1, MPI_INT, MPI_SUM, WORLD);
        MPI_Reduce_c(&sum, &value, 1, MPI_INT, MPI_SUM, 0, WORLD);
        MPI_Bcast_c(&value, 1, MPI_INT, 0, WORLD);
        MPI_Allgather_c(&rank, 1, MPI_INT, ranks, 1, MPI_INT, WORLD);
    } else {
        MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, WORLD);
        MPI_Reduce(&sum, &value, 1, MPI_INT, MPI_SUM, 0, WORLD);
        MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
        MPI_Allgather(&rank, 1, MPI_INT, ranks, 1, MPI_INT, WORLD);
    }
    CHECK(value == size * size * (size + 1) / 2);
    for (int i = 0; i < size; i++)
        CHECK(ranks[i] == i);
#endif
}

/* Past 2^31 bytes: as one dense element, as one that must be packed, and in a reduction. */
static void huge(void)
{
    const int half = (1 << 27) + 1;
    const size_t count = 2 * (size_t)half;
    uint64_t *data = zeroed(count, sizeof *data);
    MPI_Datatype types[2];
    MPI_Type_contiguous(2 * half, MPI_UINT64_T, &types[0]);
    MPI_Type_create_indexed_block(2, half, (int[]){0, half}, MPI_UINT64_T, &types[1]);
    for (int turn = 0; turn < 2; turn++) {
        for (size_t i = 0; rank == 0 && i < count; i++)
            data[i] = i + turn;
        MPI_Type_commit(&types[turn]);
        MPI_Bcast(data, 1, types[turn], 0, WORLD);
        MPI_Type_free(&types[turn]);
        for (size_t i = 0; i < count; i++)
            CHECK(data[i] == i + turn);
    }
    MPI_Allreduce(MPI_IN_PLACE, data, 2 * half, MPI_UINT64_T, MPI_SUM, WORLD);
    for (size_t i = 0; i < count; i++)
        CHECK(data[i] == (i + 1) * size);
    free(data);
}

/* Two blocks that are past 2^31 bytes together. Rank 1's must be packed. */
static void huge_blocks(void)
{
    const int count = (1 << 27) + 1;
    uint64_t *data = zeroed(2 * (size_t)count, sizeof *data);
    MPI_Datatype type;
    CHECK(size == 2);
    if (rank)
        MPI_Type_create_indexed_block(1, count, (int[]){0}, MPI_UINT64_T, &type);
    else
        MPI_Type_contiguous(count, MPI_UINT64_T, &type);
    MPI_Type_commit(&type);
    for (int i = rank * count; i < (rank + 1) * count; i++)
        data[i] = i;
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data, 1, type, WORLD);
    MPI_Type_free(&type);
    for (size_t i = 0; i < 2 * (size_t)count; i++)
        CHECK(data[i] == i);
    free(data);
}

static int raised;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature
static void count_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm, (void)code;
    raised++;
}

static int class_of(int code)
{
    MPI_Error_class(code, &code);
    return code;
}

/* The library's own routine is the reference, for the class and for the handler's calls. */
#define LIKE_LIBRARY(call)                                                                         \
    {                                                                                              \
        raised = 0;                                                                                \
        const int wanted = class_of(P##call), handled = raised;                                    \
        CHECK_THAT(class_of(call) == wanted && raised == 2 * handled, "%d", wanted);               \
        refusals += wanted != MPI_SUCCESS;                                                         \
    }

static void invalid(void)
{
    double in[4] = {0}, out[4];
    int refusals = 0;
    MPI_Errhandler handler;
    MPI_Datatype uncommitted;
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    MPI_Type_contiguous(2, MPI_DOUBLE, &uncommitted);
    if (rank == 0)
        LIKE_LIBRARY(MPI_Bcast(in, -1, MPI_DOUBLE, 0, WORLD))
    LIKE_LIBRARY(MPI_Bcast(in, 1, MPI_DOUBLE, size, WORLD))
    LIKE_LIBRARY(MPI_Bcast(in, 1, MPI_DOUBLE, -7, WORLD))
    LIKE_LIBRARY(MPI_Bcast(in, 1, MPI_DATATYPE_NULL, 0, WORLD))
    LIKE_LIBRARY(MPI_Bcast(in, 1, uncommitted, 0, WORLD))
    LIKE_LIBRARY(MPI_Bcast(in, 1, MPI_DOUBLE, 0, MPI_COMM_NULL))
    LIKE_LIBRARY(MPI_Reduce(in, out, 1, MPI_DOUBLE, MPI_SUM, size, WORLD))
    LIKE_LIBRARY(MPI_Reduce(in, out, 1, MPI_DOUBLE, MPI_OP_NULL, 0, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(in, out, 1, MPI_DOUBLE, MPI_BXOR, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(in, out, 1, MPI_DOUBLE, MPI_MAXLOC, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(in, out, 1, MPI_DOUBLE, MPI_REPLACE, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(in, out, 1, MPI_INTEGER, MPI_LAND, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(in, out, 1, MPI_DATATYPE_NULL, MPI_SUM, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(in, MPI_IN_PLACE, 1, MPI_DOUBLE, MPI_SUM, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(in, out, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_NULL))
    LIKE_LIBRARY(MPI_Allgather(in, -1, MPI_DOUBLE, out, 1, MPI_DOUBLE, WORLD))
    LIKE_LIBRARY(MPI_Allgather(in, 1, MPI_DOUBLE, out, -1, MPI_DOUBLE, WORLD))
    LIKE_LIBRARY(MPI_Allgather(in, 1, uncommitted, out, 2, MPI_DOUBLE, WORLD))
    LIKE_LIBRARY(MPI_Allgather(in, 1, MPI_DOUBLE, out, 1, MPI_DATATYPE_NULL, WORLD))
    LIKE_LIBRARY(MPI_Allgather(in, 1, MPI_DOUBLE, MPI_IN_PLACE, 1, MPI_DOUBLE, WORLD))
    LIKE_LIBRARY(MPI_Barrier(MPI_COMM_NULL))
#ifdef OPEN_MPI /* each library crashes on some calls that the other refuses */
    LIKE_LIBRARY(MPI_Reduce(in, out, -1, MPI_DOUBLE, MPI_SUM, 0, WORLD))
    LIKE_LIBRARY(MPI_Bcast(MPI_IN_PLACE, 1, MPI_DOUBLE, 0, WORLD))
#else
    LIKE_LIBRARY(MPI_Allgather(in, 1, MPI_DOUBLE, out, 1, MPI_DOUBLE, MPI_COMM_NULL))
    LIKE_LIBRARY(MPI_Bcast(NULL, 1, MPI_DOUBLE, 0, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(NULL, out, 1, MPI_DOUBLE, MPI_SUM, WORLD))
    LIKE_LIBRARY(MPI_Allreduce(in, NULL, 1, MPI_DOUBLE, MPI_SUM, WORLD))
#endif
    CHECK_THAT(refusals >= 20, "%d", refusals);
    MPI_Type_free(&uncommitted);
    check_each_collective(WORLD, 3, 0, 0);
}

MAIN(MPI_THREAD_SINGLE, CASE(equivalent), CASE(equivalent_blocks), CASE(packed_and_padded),
     CASE(large_counts), CASE(huge), CASE(huge_blocks), CASE(invalid))
