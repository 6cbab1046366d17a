/* Calls of every size, root and buffer layout, and their timing. */
#include "cases.h"

#include <time.h>

static void once(void)
{
    check_each_collective(WORLD, 8, 0, 0);
    printf("rank %d is done\n", rank);
}

/* Which ranks work in place is their own affair in a reduce, and libraries allow it anywhere. */
static void check_in_place(int count, int root)
{
    int *data = zeroed(count, sizeof *data), *copy = zeroed(count, sizeof *copy);
    for (int turn = 0; turn < 3; turn++) {
        for (int i = 0; i < count; i++)
            data[i] = copy[i] = i + rank;
        if (turn == 0)
            MPI_Reduce(rank == root ? MPI_IN_PLACE : data, rank == root ? data : NULL, count,
                       MPI_INT, MPI_SUM, root, WORLD);
        else
            MPI_Allreduce(turn == 1 || rank % 2 ? MPI_IN_PLACE : copy, data, count, MPI_INT,
                          MPI_SUM, WORLD);
        for (int i = 0; i < count; i++)
            CHECK_THAT(data[i] ==
                           (turn || rank == root ? i * size + size * (size - 1) / 2 : i + rank),
                       "at %d of %d in turn %d", i, count, turn);
    }
    free(data);
    free(copy);
}

/* By turn, the input is marked as in place, passed from its place, or from the first block. */
static void check_allgather_in_place(int count, int turns)
{
    int *const all = zeroed((size_t)count * size, sizeof *all);
    for (int turn = 0; turn < turns; turn++) {
        int *const input = all + (turn == 2 ? 0 : (size_t)rank * count);
        for (int i = 0; i < count; i++)
            input[i] = turn + rank * count + i;
        if (turn == 0)
            MPI_Allgather(MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, all, count, MPI_INT, WORLD);
        else
            MPI_Allgather(input, count, MPI_INT, all, count, MPI_INT, WORLD);
        for (int i = 0; i < count * size; i++)
            CHECK_THAT(all[i] == turn + i, "at %d of %d in turn %d", i, count, turn);
    }
    free(all);
}

static void sizes(void)
{
    const int counts[] = {0, 1, 2, size - 1, size + 1, 7, 15, 25, 513, 4097, 40001, 150001};
    for (int i = 0; i < COUNT_OF(counts); i++)
        for (int root = counts[i] > 5000 ? size - 1 : 0; root < size; root++) {
            check_each_collective(WORLD, counts[i], root, i);
            check_in_place(counts[i], root);
        }
    for (int i = 0; i < COUNT_OF(counts); i++)
        check_allgather_in_place(counts[i], 1);
    MPI_Allgather(NULL, 0, MPI_INT, NULL, 0, MPI_DOUBLE, WORLD);
    MPI_Bcast(NULL, 0, MPI_INT, 0, WORLD);
    MPI_Reduce(NULL, NULL, 0, MPI_INT, MPI_SUM, 0, WORLD);
    MPI_Allreduce(NULL, NULL, 0, MPI_INT, MPI_SUM, WORLD);
}

/* MPI forbids it, so it must not reach the library. */
static void overlapping(void)
{
    check_allgather_in_place(3, 3);
    check_allgather_in_place(40001, 3);
}

/* These sum to 0 or to 1, by the order. */
static void same_bits(void)
{
    enum { MAX_VALUE = 5000 };
    static double data[MAX_VALUE], all[MAX_VALUE];
    const double values[] = {1, 1e30, -1e30, 0};
    for (int count = 4; count <= MAX_VALUE; count += MAX_VALUE - 4) {
        for (int i = 0; i < count; i++)
            data[i] = values[(i + rank) % 4];
        MPI_Allreduce(data, all, count, MPI_DOUBLE, MPI_SUM, WORLD);
        memcpy(data, all, sizeof all);
        MPI_Bcast(data, count, MPI_DOUBLE, 0, WORLD);
        for (int i = 0; i < count; i++)
            CHECK(data[i] == all[i]);
    }
}

/* Nothing holds back the ranks that run ahead of the slow one. */
static void back_to_back(void)
{
    for (int call = 0; call < 1000; call++) {
        int data[40], sums[40];
        const int count = 1 + call % 40, root = call / 100 % size;
        if (call % 97 == 0 && rank == call % size)
            usleep(2000);
        for (int i = 0; i < count; i++)
            data[i] = rank == root ? call + i : -1;
        MPI_Bcast(data, count, MPI_INT, root, WORLD);
        MPI_Reduce(data, sums, count, MPI_INT, MPI_SUM, root, WORLD);
        for (int i = 0; i < count; i++)
            CHECK(data[i] == call + i && (rank != root || sums[i] == size * (call + i)));
    }
}

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec / 1e9;
}

static void barriers_hold(void)
{
    for (int late = 0; late < size; late++) {
        if (rank == late)
            usleep(3000);
        double entered = now();
        MPI_Barrier(WORLD);
        const double left = now();
        MPI_Bcast(&entered, 1, MPI_DOUBLE, late, WORLD);
        CHECK(left >= entered);
    }
}

/* The last rank cannot enter until rank 0's library has taken its message. */
static void progress(void)
{
    enum { LONG = 1 << 18 };
    static int message[LONG];
    int value = 0, sum;
    for (int turn = 0; size > 1 && turn < 8; turn++) {
        MPI_Request request;
        const int count = turn < 4 ? 1 : LONG, last = size - 1;
        MPI_Barrier(WORLD);
        message[count - 1] = rank == last ? turn : -1;
        if (rank == 0)
            MPI_Irecv(message, count, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
        if (rank == last) {
            usleep(2000);
            MPI_Ssend(message, count, MPI_INT, 0, 0, WORLD);
        }
        if (turn % 4 == 0)
            MPI_Barrier(WORLD);
        else if (turn % 4 == 1)
            MPI_Bcast(&value, 1, MPI_INT, last, WORLD);
        else if (turn % 4 == 2)
            MPI_Reduce(&value, &sum, 1, MPI_INT, MPI_SUM, 0, WORLD);
        else
            MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, WORLD);
        if (rank == 0) {
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            CHECK(message[count - 1] == turn);
        }
    }
}

MAIN(MPI_THREAD_SINGLE, CASE(once), CASE(sizes), CASE(overlapping), CASE(same_bits),
     CASE(back_to_back), CASE(barriers_hold), CASE(progress))
