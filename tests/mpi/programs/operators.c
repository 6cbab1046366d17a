/* Every predefined operator on every type, against plain C: the libraries get some wrong. */
#include "cases.h"

#include <complex.h>
#include <math.h>
#include <stddef.h>

enum { MAX_VALUE = 131 };

static const int COUNTS[] = {1, 25, MAX_VALUE};

static uint64_t bits(int of_rank, int index)
{
    uint64_t x = (uint64_t)(of_rank * 1000 + index + 1) * UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    return x >> 40 & 3 ? x ^ x >> 32 : 0;
}

/* Reduces `value`, of r and i, by `op`, and compares with `step`, of a and b, over the ranks. The
 * buffers start at odd elements, so that vectors are not aligned. */
#define TRY_OP(T, type, op, value, step)                                                           \
    for (int turn = 0; turn < COUNT_OF(COUNTS); turn++) {                                          \
        T in[MAX_VALUE + 1], out[MAX_VALUE + 3];                                                   \
        const int count = COUNTS[turn], root = turn == 1 ? size - 1 : rank;                        \
        for (int i = 0, r = rank; i < count; i++)                                                  \
            in[i + 1] = (T)(value);                                                                \
        if (turn == 1)                                                                             \
            MPI_Reduce(in + 1, rank == root ? out + 3 : NULL, count, type, op, root, WORLD);       \
        else                                                                                       \
            MPI_Allreduce(in + 1, out + 3, count, type, op, WORLD);                                \
        for (int i = 0; rank == root && i < count; i++) {                                          \
            T a = 0;                                                                               \
            for (int r = 0; r < size; r++) {                                                       \
                const T b = (T)(value);                                                            \
                a = r ? (T)(step) : b;                                                             \
            }                                                                                      \
            CHECK_THAT(out[i + 3] == a, "for " #op " on " #type " at %d", i);                      \
        }                                                                                          \
    }

#define ORDER(T, type, value)                                                                      \
    TRY_OP(T, type, MPI_MAX, value, a > b ? a : b) TRY_OP(T, type, MPI_MIN, value, a < b ? a : b)
#define BITWISE(T, type)                                                                           \
    TRY_OP(T, type, MPI_BAND, bits(r, i), (a & b))                                                 \
    TRY_OP(T, type, MPI_BOR, bits(r, i), a | b) TRY_OP(T, type, MPI_BXOR, bits(r, i), a ^ b)
#define LOGICAL(T, type)                                                                           \
    TRY_OP(T, type, MPI_LAND, bits(r, i), (a && b))                                                \
    TRY_OP(T, type, MPI_LOR, bits(r, i), a || b) TRY_OP(T, type, MPI_LXOR, bits(r, i), !a != !b)
#define INTEGER(T, type)                                                                           \
    static void on_##type(void)                                                                    \
    {                                                                                              \
        TRY_OP(T, type, MPI_SUM, bits(r, i), (uint64_t)a + (uint64_t)b)                            \
        TRY_OP(T, type, MPI_PROD, bits(r, i) | 1, ((uint64_t)a * (uint64_t)b))                     \
        ORDER(T, type, bits(r, i)) BITWISE(T, type) LOGICAL(T, type)                               \
    }
#define SMALL(shift) ((int)(bits(r, i) >> (shift)&3) - 1)
#define ARITHMETIC(T, type, value)                                                                 \
    TRY_OP(T, type, MPI_SUM, value, a + b) TRY_OP(T, type, MPI_PROD, value, (a * b))

#define INTEGERS(X)                                                                                \
    X(signed char, MPI_SIGNED_CHAR)                                                                \
    X(unsigned char, MPI_UNSIGNED_CHAR)                                                            \
    X(short, MPI_SHORT)                                                                            \
    X(unsigned short, MPI_UNSIGNED_SHORT)                                                          \
    X(int, MPI_INT)                                                                                \
    X(unsigned, MPI_UNSIGNED)                                                                      \
    X(long, MPI_LONG)                                                                              \
    X(unsigned long, MPI_UNSIGNED_LONG)                                                            \
    X(long long, MPI_LONG_LONG)                                                                    \
    X(unsigned long long, MPI_UNSIGNED_LONG_LONG)                                                  \
    X(int8_t, MPI_INT8_T)                                                                          \
    X(uint8_t, MPI_UINT8_T)                                                                        \
    X(int16_t, MPI_INT16_T)                                                                        \
    X(uint16_t, MPI_UINT16_T)                                                                      \
    X(int32_t, MPI_INT32_T)                                                                        \
    X(uint32_t, MPI_UINT32_T)                                                                      \
    X(int64_t, MPI_INT64_T)                                                                        \
    X(uint64_t, MPI_UINT64_T)

INTEGERS(INTEGER)

static void every_type(void)
{
#define CALL(T, type) on_##type();
    INTEGERS(CALL)
    BITWISE(unsigned char, MPI_BYTE)
    LOGICAL(bool, MPI_C_BOOL)
    ORDER(MPI_Aint, MPI_AINT, bits(r, i))
    ORDER(MPI_Offset, MPI_OFFSET, bits(r, i))
    ORDER(MPI_Count, MPI_COUNT, bits(r, i))
    ORDER(float, MPI_FLOAT, SMALL(0))
    ORDER(double, MPI_DOUBLE, SMALL(0))
    ORDER(long double, MPI_LONG_DOUBLE, SMALL(0))
    ARITHMETIC(float, MPI_FLOAT, SMALL(0))
    ARITHMETIC(double, MPI_DOUBLE, SMALL(0))
    ARITHMETIC(long double, MPI_LONG_DOUBLE, SMALL(0))
    ARITHMETIC(float complex, MPI_C_FLOAT_COMPLEX, SMALL(0) + SMALL(2) * I)
    ARITHMETIC(double complex, MPI_C_DOUBLE_COMPLEX, SMALL(0) + SMALL(2) * I)
    ARITHMETIC(long double complex, MPI_C_LONG_DOUBLE_COMPLEX, SMALL(0) + SMALL(2) * I)
}

/* Rank r has a NaN at element r. */
#define TRY_NAN(T, type, op)                                                                       \
    {                                                                                              \
        T data[MAX_VALUE];                                                                         \
        for (int i = 0; i < MAX_VALUE; i++)                                                        \
            data[i] = i == rank ? NAN : 1;                                                         \
        MPI_Allreduce(MPI_IN_PLACE, data, MAX_VALUE, type, op, WORLD);                             \
        for (int i = 0; i < MAX_VALUE; i++)                                                        \
            CHECK(i < size ? isnan(data[i]) : data[i] == 1);                                       \
    }

static void nans(void)
{
    TRY_NAN(float, MPI_FLOAT, MPI_MAX)
    TRY_NAN(float, MPI_FLOAT, MPI_MIN)
    TRY_NAN(double, MPI_DOUBLE, MPI_MAX)
    TRY_NAN(double, MPI_DOUBLE, MPI_MIN)
    TRY_NAN(long double, MPI_LONG_DOUBLE, MPI_MAX)
}

/* Values often tie, indices are in no order, and the padding must be left alone. */
#define TRY_PAIR(T, type)                                                                          \
    for (int turn = 0; turn < 4; turn++) {                                                         \
        typedef struct {                                                                           \
            T value;                                                                               \
            int index;                                                                             \
        } pair;                                                                                    \
        pair in[MAX_VALUE], out[MAX_VALUE];                                                        \
        const int sign = turn % 2 ? 1 : -1, root = turn < 2 ? rank : size - 1;                     \
        memset(in, 0, sizeof in);                                                                  \
        memset(out, 0x55, sizeof out);                                                             \
        for (int i = 0, r = rank; i < MAX_VALUE; i++)                                              \
            in[i].value = (T)SMALL(0), in[i].index = (int)(bits(r, i) >> 8 & 255);                 \
        if (turn < 2)                                                                              \
            MPI_Allreduce(in, out, MAX_VALUE, type, sign > 0 ? MPI_MAXLOC : MPI_MINLOC, WORLD);    \
        else                                                                                       \
            MPI_Reduce(in, rank == root ? out : NULL, MAX_VALUE, type,                             \
                       sign > 0 ? MPI_MAXLOC : MPI_MINLOC, root, WORLD);                           \
        for (int i = 0; rank == root && i < MAX_VALUE; i++) {                                      \
            int value = -9 * sign, index = 0;                                                      \
            for (int r = 0; r < size; r++) {                                                       \
                const int at = (int)(bits(r, i) >> 8 & 255);                                       \
                if (SMALL(0) * sign > value * sign || (SMALL(0) == value && at < index))           \
                    value = SMALL(0), index = at;                                                  \
            }                                                                                      \
            CHECK_THAT(out[i].value == value && out[i].index == index, "for " #type " at %d", i);  \
            for (size_t b = sizeof(T); b < sizeof(pair); b++)                                      \
                CHECK(b - offsetof(pair, index) < sizeof(int) || ((char *)&out[i])[b] == 0x55);    \
        }                                                                                          \
    }

static void pairs(void)
{
    TRY_PAIR(short, MPI_SHORT_INT);
    TRY_PAIR(int, MPI_2INT);
    TRY_PAIR(long, MPI_LONG_INT);
    TRY_PAIR(float, MPI_FLOAT_INT);
    TRY_PAIR(double, MPI_DOUBLE_INT);
    TRY_PAIR(long double, MPI_LONG_DOUBLE_INT);
}

MAIN(MPI_THREAD_SINGLE, CASE(every_type), CASE(nans), CASE(pairs))
