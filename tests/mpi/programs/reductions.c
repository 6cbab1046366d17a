/* Every routine that takes an operator, with the program's own operators and datatypes. */
#include "cases.h"

typedef enum routine { REDUCE, ALLREDUCE, SCATTER_BLOCK, SCATTER, SCAN, EXSCAN, ROUTINES } routine;

enum { MAX_RANKS = 16 };

static const uint32_t GAP = 0xDEADBEEF;

/* Word j of element i is word `first + i * extent + j * stride` from the buffer's address. */
typedef struct layout {
    long words, first, stride, extent;
    MPI_Datatype type;
} layout;

static layout plain(void)
{
    return (layout){1, 0, 1, 1, MPI_UNSIGNED};
}

static layout contiguous(int words)
{
    layout l = {words, 0, 1, words, MPI_DATATYPE_NULL};
    MPI_Type_contiguous(words, MPI_UNSIGNED, &l.type);
    MPI_Type_commit(&l.type);
    return l;
}

static layout strided(int words, long first, int stride, long extent)
{
    layout l = {words, first, stride, extent, MPI_DATATYPE_NULL};
    MPI_Datatype vector, moved;
    MPI_Type_vector(words, 1, stride, MPI_UNSIGNED, &vector);
    MPI_Type_create_hindexed_block(1, 1, &(MPI_Aint){4 * first}, vector, &moved);
    MPI_Type_create_resized(moved, 4 * first, 4 * extent, &l.type);
    MPI_Type_commit(&l.type);
    MPI_Type_free(&vector);
    MPI_Type_free(&moved);
    return l;
}

static uint32_t *word_at(const layout *l, const void *buffer, long i, long j)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the buffer may be MPI_BOTTOM
    return (uint32_t *)((uintptr_t)buffer + 4 * (l->first + i * l->extent + j * l->stride));
}

typedef uint32_t word_function(uint32_t left, uint32_t right);

/* A word is the map x -> ax + b, modulo 2^16. */
static uint32_t compose(uint32_t left, uint32_t right)
{
    return (left >> 16) * (right >> 16) << 16 |
           (((left & 0xFFFF) * (right >> 16) + right) & 0xFFFF);
}

static uint32_t add(uint32_t left, uint32_t right)
{
    return left + right;
}

static uint32_t least(uint32_t left, uint32_t right)
{
    return left < right ? left : right;
}

static uint32_t keep_left(uint32_t left, uint32_t right)
{
    (void)right;
    return left;
}

static layout in_use;
static bool overwrites_input = true;

/* It asks MPI about its type, as a function may. */
static void apply(word_function *f, void *in, void *inout, int count, MPI_Datatype type)
{
    int bytes;
    MPI_Type_size(type, &bytes);
    CHECK(type == in_use.type && bytes == 4 * in_use.words);
    CHECK(((uintptr_t)in | (uintptr_t)inout) % 4 == 0);
    for (long i = 0; i < count; i++)
        for (long j = 0; j < in_use.words; j++) {
            uint32_t *const left = word_at(&in_use, in, i, j);
            uint32_t *const right = word_at(&in_use, inout, i, j);
            *right = f(*left, *right);
            if (overwrites_input)
                *left = 0;
        }
}

// NOLINTBEGIN(readability-non-const-parameter): MPI gives the signature
#define USER_FUNCTION(f)                                                                           \
    static void user_##f(void *in, void *inout, int *count, MPI_Datatype *type)                    \
    {                                                                                              \
        apply(f, in, inout, *count, *type);                                                        \
    }
USER_FUNCTION(compose)
USER_FUNCTION(add)
USER_FUNCTION(keep_left)
// NOLINTEND(readability-non-const-parameter)

static unsigned salt;

static uint32_t input_of(int of_rank, long i, long j)
{
    const uint32_t x = (uint32_t)(of_rank + 1) * 2654435761U + (uint32_t)(31 * i + 7 * j) + salt;
    return (x ^ x >> 15) * 2246822519U | 1 << 16;
}

/* Memory that holds some elements, and GAP everywhere else. */
typedef struct array {
    uint32_t *memory;
    long length;
    void *buffer;
} array;

static array array_of(const layout *l, long count)
{
    const long before =
        1 + (l->extent < 0 ? -l->extent * count : 0) + (l->stride < 0 ? -l->stride * l->words : 0);
    array a = {.length = labs(l->extent) * count + labs(l->stride) * l->words + 2};
    a.memory = zeroed(a.length, sizeof *a.memory);
    for (long i = 0; i < a.length; i++)
        a.memory[i] = GAP;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    a.buffer = (void *)((uintptr_t)(a.memory + before) - 4 * l->first);
    return a;
}

static void check_gaps_and_free(const layout *l, array a, long count)
{
    for (long i = 0; i < count; i++)
        for (long j = 0; j < l->words; j++)
            *word_at(l, a.buffer, i, j) = GAP;
    for (long i = 0; i < a.length; i++)
        CHECK_THAT(a.memory[i] == GAP, "at word %ld", i);
    free(a.memory);
}

typedef struct reduction {
    routine routine;
    MPI_Comm comm;
    int count, root;
    bool in_place;
    MPI_Op op;
    word_function *function;
} reduction;

static bool is_nonblocking;

#define CALL(blocking, nonblocking, ...)                                                           \
    (is_nonblocking ? nonblocking(__VA_ARGS__, r->comm, &request) : blocking(__VA_ARGS__, r->comm))

static void call(const reduction *r, const void *in, void *out, const int *counts)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Datatype type = in_use.type;
    MPI_Op op = r->op;
    const int n = r->count;
    if (r->routine == REDUCE)
        CALL(MPI_Reduce, MPI_Ireduce, in, out, n, type, op, r->root);
    else if (r->routine == ALLREDUCE)
        CALL(MPI_Allreduce, MPI_Iallreduce, in, out, n, type, op);
    else if (r->routine == SCATTER_BLOCK)
        CALL(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, in, out, n, type, op);
    else if (r->routine == SCATTER)
        CALL(MPI_Reduce_scatter, MPI_Ireduce_scatter, in, out, counts, type, op);
    else if (r->routine == SCAN)
        CALL(MPI_Scan, MPI_Iscan, in, out, n, type, op);
    else
        CALL(MPI_Exscan, MPI_Iexscan, in, out, n, type, op);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
}

/* The uneven blocks, of which some are empty, move on by a rank with each call. */
static void check_reduction(const reduction *r)
{
    const layout *const l = &in_use;
    int me, ranks, counts[MAX_RANKS] = {0};
    MPI_Comm_rank(r->comm, &me);
    MPI_Comm_size(r->comm, &ranks);
    CHECK(ranks <= MAX_RANKS);
    const bool scatters = r->routine == SCATTER || r->routine == SCATTER_BLOCK;
    long inputs = scatters ? 0 : r->count, first = 0;
    salt++;
    for (int p = 0; p < ranks; p++) {
        counts[p] = r->count * (r->routine == SCATTER ? (int)((p + salt) % 3) : 1);
        first += scatters && p < me ? counts[p] : 0;
        inputs += scatters ? counts[p] : 0;
    }
    const int end = r->routine == SCAN                      ? me + 1
                    : r->routine == EXSCAN                  ? me
                    : r->routine == REDUCE && me != r->root ? 0
                                                            : ranks;
    const long results = end ? counts[me] : 0;
    const bool in_place = r->in_place && (r->routine != REDUCE || me == r->root);
    const array in = array_of(l, inputs), out = array_of(l, results);
    for (long i = 0; i < inputs; i++)
        for (long j = 0; j < l->words; j++)
            *word_at(l, in.buffer, i, j) = input_of(me, i, j);
    void *const result = in_place ? in.buffer : results ? out.buffer : NULL;
    call(r, in_place ? MPI_IN_PLACE : in.buffer, result, counts);
    for (long i = 0; i < results; i++)
        for (long j = 0; j < l->words; j++) {
            uint32_t wanted = input_of(0, first + i, j);
            for (int p = 1; p < end; p++)
                wanted = r->function(wanted, input_of(p, first + i, j));
            CHECK_THAT(*word_at(l, result, i, j) == wanted, "in routine %d, at %ld.%ld of %d.%ld",
                       r->routine, i, j, r->count, l->words);
        }
    for (long i = 0; (!in_place || !end) && i < inputs; i++)
        for (long j = 0; j < l->words; j++)
            CHECK(*word_at(l, in.buffer, i, j) == input_of(me, i, j));
    check_gaps_and_free(l, in, inputs);
    check_gaps_and_free(l, out, results);
}

static void every_routine(MPI_Comm comm, int count, MPI_Op op, word_function *function)
{
    int ranks;
    MPI_Comm_size(comm, &ranks);
    for (routine r = 0; r < ROUTINES; r++)
        for (int turn = 0; turn < (r == REDUCE ? 2 * ranks : r == SCATTER ? 6 : 2); turn++)
            check_reduction(&(reduction){r, comm, count, turn / 2, turn % 2, op, function});
}

/* Each operator takes the place, and so probably the handle, of the one before. */
static void with_own_operators(MPI_Comm comm, layout l, int count)
{
    MPI_Op op;
    in_use = l;
    MPI_Op_create(user_add, true, &op);
    every_routine(comm, count, op, add);
    MPI_Op_free(&op);
    MPI_Op_create(user_compose, false, &op);
    every_routine(comm, count, op, compose);
    MPI_Op_free(&op);
    CHECK(op == MPI_OP_NULL);
    if (l.type != MPI_UNSIGNED)
        MPI_Type_free(&l.type);
}

static const int COUNTS[] = {0, 1, 17, 20011};

/* The least of these inputs is not 0, so an exscan that started from an identity of 0 would fail.
 */
static void predefined(void)
{
    in_use = plain();
    for (int i = 0; i < COUNT_OF(COUNTS); i++) {
        every_routine(WORLD, COUNTS[i], i % 2 ? MPI_MIN : MPI_SUM, i % 2 ? least : add);
        every_routine(MPI_COMM_SELF, COUNTS[i], MPI_SUM, add);
    }
}

static void own_operators(void)
{
    for (int i = 0; i < COUNT_OF(COUNTS); i++)
        with_own_operators(WORLD, plain(), COUNTS[i]);
    with_own_operators(MPI_COMM_SELF, strided(2, 1, 2, 5), 3);
}

/* The libraries give a function the program's own input, so it must leave that alone. */
static void fit_for_the_library(void)
{
    overwrites_input = false;
    with_own_operators(WORLD, plain(), 17);
}

static void layouts(void)
{
    for (int count = 3; count < 2000; count *= 300) {
        with_own_operators(WORLD, contiguous(3), count);
        with_own_operators(WORLD, strided(3, 0, 2, 7), count);
        with_own_operators(WORLD, strided(2, 1001, 1, 2), count);
        with_own_operators(WORLD, strided(2, -77, -3, 5), count);
        with_own_operators(WORLD, strided(2, 0, 1, -3), count);
        with_own_operators(WORLD, rank % 2 ? strided(5, rank, 2, 9 + rank) : contiguous(5), count);
    }
    with_own_operators(WORLD, strided(40, 0, 64, 1), 2); /* the columns of a matrix */
    with_own_operators(WORLD, contiguous(0), 2);
}

/* They are longer than a piece of a message. */
static void huge_elements(void)
{
    with_own_operators(WORLD, rank % 2 ? strided(20001, 3, 2, 40003) : contiguous(20001), 1);
}

/* The cases after this one make non-blocking calls. */
static void nonblocking(void)
{
    is_nonblocking = true;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): a failed check leaves calls unfinished
/* Rank 0 frees both handles, and makes others in their place, before any other rank starts. */
static void freed_while_in_use(void)
{
    enum { CALLS = 3 };
    uint32_t words[CALLS][3];
    MPI_Request requests[CALLS];
    MPI_Op op;
    in_use = strided(2, 0, 2, 3);
    MPI_Datatype type = in_use.type;
    MPI_Op_create(user_keep_left, false, &op);
    if (rank)
        MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < CALLS; i++) {
        memcpy(words[i], (uint32_t[]){input_of(rank, i, 0), GAP, 1 + rank}, sizeof words[i]);
        MPI_Iallreduce(MPI_IN_PLACE, words[i], 1, type, op, WORLD, &requests[i]);
    }
    MPI_Op_free(&op);
    MPI_Type_free(&type);
    CHECK(op == MPI_OP_NULL);
    MPI_Op_create(user_add, true, &op);
    type = contiguous(7).type;
    if (rank + 1 < size)
        MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, WORLD);
    for (int i = CALLS; i-- > 0;) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        CHECK(words[i][0] == input_of(0, i, 0) && words[i][1] == GAP && words[i][2] == 1);
    }
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

static void absolute_addresses(void)
{
    uint32_t words[3] = {input_of(rank, 0, 0), GAP, input_of(rank, 0, 1)};
    MPI_Aint address;
    MPI_Op op;
    MPI_Get_address(words, &address);
    in_use = strided(2, address / 4, 2, 3);
    MPI_Op_create(user_keep_left, false, &op);
    MPI_Allreduce(MPI_IN_PLACE, MPI_BOTTOM, 1, in_use.type, op, WORLD);
    CHECK(words[0] == input_of(0, 0, 0) && words[1] == GAP && words[2] == input_of(0, 0, 1));
    MPI_Op_free(&op);
    MPI_Type_free(&in_use.type);
}

/* A search for the greatest magnitude commutes only until two values tie. */
static void same_bits(void)
{
    enum { LONGEST = 6000 };
    static uint32_t own[LONGEST], first[LONGEST];
    MPI_Op op;
    in_use = plain();
    MPI_Op_create(user_keep_left, true, &op);
    for (int count = 1; count <= LONGEST; count *= 75) {
        for (int i = 0; i < count; i++)
            own[i] = input_of(rank, i, 0);
        MPI_Allreduce(MPI_IN_PLACE, own, count, MPI_UNSIGNED, op, WORLD);
        memcpy(first, own, sizeof first);
        MPI_Bcast(first, count, MPI_UNSIGNED, 0, WORLD);
        CHECK(memcmp(first, own, sizeof first) == 0);
    }
    MPI_Op_free(&op);
}

static void padded_pairs(void)
{
    struct {
        short value;
        int index;
    } pairs[MAX_RANKS];
    memset(pairs, 0x55, sizeof pairs);
    for (int i = 0; i < size; i++)
        pairs[i].value = (short)(i == rank ? 7 + i : 0), pairs[i].index = 9 - rank;
    MPI_Reduce_scatter_block(MPI_IN_PLACE, pairs, 1, MPI_SHORT_INT, MPI_MAXLOC, WORLD);
    CHECK(pairs[0].value == 7 + rank && pairs[0].index == 9 - rank);
    pairs[0].value = 1;
    MPI_Exscan(MPI_IN_PLACE, pairs, 1, MPI_SHORT_INT, MPI_MINLOC, WORLD);
    CHECK(pairs[0].value == 1 && pairs[0].index == (rank ? 10 - rank : 9));
    CHECK(((unsigned char *)pairs)[sizeof(short)] == 0x55);
}

#define TRY_TYPE(T, type, op, value, wanted)                                                       \
    {                                                                                              \
        T data[3] = {(T)(value), (T)(value), (T)(value)};                                          \
        MPI_Allreduce(MPI_IN_PLACE, data, 3, type, op, WORLD);                                     \
        CHECK(data[0] == (T)(wanted) && data[2] == (T)(wanted));                                   \
    }

static void further_types(void)
{
    MPI_Datatype integer, real, complex_number;
    MPI_Type_create_f90_integer(3, &integer);
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &real);
    MPI_Type_create_f90_complex(5, MPI_UNDEFINED, &complex_number);
    TRY_TYPE(int16_t, integer, MPI_MIN, -300 * rank, -300 * (size - 1))
    TRY_TYPE(double, real, MPI_SUM, 0.5, 0.5 * size)
    TRY_TYPE(float _Complex, complex_number, MPI_PROD, 2, 1 << size)
    TRY_TYPE(MPI_Fint, MPI_LOGICAL, MPI_LAND, rank != 1, size == 1)
    TRY_TYPE(MPI_Fint, MPI_LOGICAL, MPI_LOR, rank == 1, size > 1)
    TRY_TYPE(MPI_Fint, MPI_LOGICAL, MPI_LXOR, 1, size % 2)
    TRY_TYPE(int8_t, MPI_INTEGER1, MPI_MIN, -rank, 1 - size)
    TRY_TYPE(int16_t, MPI_INTEGER2, MPI_SUM, 300, 300 * size)
    TRY_TYPE(float _Complex, MPI_COMPLEX8, MPI_SUM, 3, 3 * size)
    TRY_TYPE(long double _Complex, MPI_CXX_LONG_DOUBLE_COMPLEX, MPI_SUM, 3, 3 * size)
    TRY_TYPE(char, MPI_CHARACTER, MPI_MAX, 'a' + rank, 'a' + size - 1) /* it has no kernel */
}

static void refused(void)
{
    int in[2] = {0}, out[2], counts[MAX_RANKS] = {-1};
    MPI_Op op;
    MPI_Datatype real, uncommitted;
    layout derived = contiguous(2);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Op_create(user_add, true, &op);
    MPI_Type_create_f90_real(5, MPI_UNDEFINED, &real);
    MPI_Type_contiguous(2, MPI_INT, &uncommitted);
    CHECK(MPI_Scan(in, out, 1, derived.type, MPI_SUM, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Scan(in, out, 1, MPI_LOGICAL, MPI_SUM, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Scan(in, out, 1, real, MPI_BXOR, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Scan(in, out, 1, MPI_INT, MPI_REPLACE, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Scan(in, out, 1, MPI_INT, MPI_OP_NULL, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Scan(in, out, 1, MPI_DATATYPE_NULL, op, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Exscan(in, out, 1, uncommitted, op, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Reduce_scatter(in, out, counts, MPI_INT, op, WORLD) != MPI_SUCCESS);
    MPI_Op_free(&op);
    MPI_Type_free(&uncommitted);
    MPI_Type_free(&derived.type);
}

/* MPI forbids this: rank 1 takes the blocks to be (2, 1), and rank 0 takes them to be (1, 2). */
static void other_counts(void)
{
    int data[3] = {0};
    MPI_Reduce_scatter(MPI_IN_PLACE, data, (int[]){1 + rank, 2 - rank}, MPI_INT, MPI_SUM, WORLD);
}

MAIN(MPI_THREAD_SINGLE, CASE(predefined), CASE(own_operators), CASE(fit_for_the_library),
     CASE(layouts), CASE(huge_elements), CASE(absolute_addresses), CASE(same_bits),
     CASE(padded_pairs), CASE(further_types), CASE(refused), CASE(other_counts), CASE(nonblocking),
     CASE(freed_while_in_use))
