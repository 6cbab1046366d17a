/* The routines that move blocks: faults that other libraries have had, and mistaken calls. */
#include "cases.h"

#include <sys/resource.h>

static void own_block_stays_at_its_displacement(void)
{
    int all[3] = {-1, -1, -1};
    all[rank ? 0 : 2] = 10 + rank;
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, (int[]){1, 1}, (int[]){2, 0}, MPI_INT,
                   WORLD);
    CHECK(all[0] == 11 && all[1] == -1 && all[2] == 10);
}

static void one_rank_receives_with_gaps(void)
{
    int all[8] = {0};
    MPI_Datatype spaced;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    MPI_Allgatherv((int[]){1 + 2 * rank, 2 + 2 * rank}, 2, MPI_INT, all, (int[]){2, 2},
                   (int[]){0, 2}, rank ? spaced : MPI_INT, WORLD);
    MPI_Type_free(&spaced);
    CHECK(!memcmp(all, rank ? (int[8]){1, 0, 2, 0, 3, 0, 4} : (int[8]){1, 2, 3, 4}, sizeof all));
}

static void own_count_is_zero(void)
{
    int data[2] = {10 * rank, 10 * rank + 1};
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, data, (int[]){rank, 1},
                  (int[]){0, 1}, MPI_INT, WORLD);
    CHECK(rank ? data[0] == 1 && data[1] == 11 : data[0] == 0 && data[1] == 10);
}

static void send_arguments_are_ignored_in_place(void)
{
    int data[2] = {10 * rank, 10 * rank + 1};
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, data, 1, MPI_INT, WORLD);
    CHECK(data[0] == rank && data[1] == 10 + rank);
}

/* Only rank 1 has no type for the block that it does not have. */
static void an_empty_block_needs_no_type(void)
{
    int all[2] = {0, -1};
    MPI_Gatherv(rank ? NULL : &(int){5}, !rank, rank ? MPI_DATATYPE_NULL : MPI_INT, all,
                (int[]){1, 0}, (int[]){0, 1}, MPI_INT, 0, WORLD);
    CHECK(rank || (all[0] == 5 && all[1] == -1));
}

/* MPI forbids it, and libraries let it by. */
static void one_buffer_twice(void)
{
    int data[2] = {10 * rank, 10 * rank + 1};
    MPI_Alltoall(data, 1, MPI_INT, data, 1, MPI_INT, WORLD);
    CHECK(data[0] == rank && data[1] == 10 + rank);
    MPI_Gather(data, 1, MPI_INT, data, 1, MPI_INT, 1, WORLD);
    CHECK(!rank || (data[0] == 0 && data[1] == 1));
    MPI_Scatter(data, 1, MPI_INT, data, 1, MPI_INT, 1, WORLD);
    CHECK(data[0] == rank);
}

static void on_two(void)
{
    CHECK(size == 2);
    own_block_stays_at_its_displacement();
    one_rank_receives_with_gaps();
    own_count_is_zero();
    send_arguments_are_ignored_in_place();
    an_empty_block_needs_no_type();
    one_buffer_twice();
}

static void empty_blocks(void)
{
    CHECK(size == 3);
    for (int turn = 0; turn < 2; turn++) {
        int own = -1;
        MPI_Scatterv((int[]){turn, 20 + turn}, (int[]){1, 0, 1}, (int[]){0, 1, 1}, MPI_INT, &own,
                     rank != 1, MPI_INT, 0, WORLD);
        CHECK(own == (rank == 1 ? -1 : 10 * rank + turn));
    }
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* One element of 32 MiB, which each rank in turn has dense, and then neither. */
static void no_whole_copy(void)
{
    enum { COUNT = 8 << 20 };
    int *const data = zeroed(2 * (size_t)COUNT, sizeof *data);
    MPI_Datatype vector;
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &vector);
    MPI_Type_commit(&vector);
    memset(data, 1, 2 * (size_t)COUNT * sizeof *data);
    const long before = peak_kib();
    for (int turn = 0; turn < 3; turn++) {
        const size_t stride = rank == turn ? 1 : 2;
        for (int i = 0; rank == 0 && i < COUNT; i++)
            data[i * stride] = i + turn;
        MPI_Bcast(data, stride == 1 ? COUNT : 1, stride == 1 ? MPI_INT : vector, 0, WORLD);
        for (int i = 0; i < COUNT; i++)
            CHECK(data[i * stride] == i + turn);
    }
    CHECK_THAT(peak_kib() - before < 16 << 10, "%ld KiB more", peak_kib() - before);
    MPI_Type_free(&vector);
    free(data);
}

/* More than one message can hold, swapped in place. */
static void huge_block(void)
{
    const int count = (1 << 27) + 3;
    uint64_t *const data = zeroed(count, sizeof *data);
    CHECK(size == 2);
    for (int i = 0; i < count; i++)
        data[i] = 2 * (uint64_t)i + rank;
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, data,
                  (int[]){rank * count, !rank * count}, (int[]){0, 0}, MPI_UINT64_T, WORLD);
    for (int i = 0; i < count; i++)
        CHECK(data[i] == 2 * (uint64_t)i + !rank);
    free(data);
}

/* The counts cross each way in which a message can travel. */
static void long_receive_counts(void)
{
    enum { ROOM = 1 << 19 };
    int *const sent = calloc((size_t)2 * ROOM, sizeof(int)), *const received = sent + ROOM;
    CHECK(sent);
    for (int count = 1; count < ROOM; count *= 5) {
        for (int i = 0; i < ROOM; i++) {
            sent[i] = count + i;
            received[i] = -1;
        }
        MPI_Scatterv(sent, (int[]){count, count}, (int[]){0, 1}, MPI_INT, received, ROOM, MPI_INT,
                     0, WORLD);
        for (int i = 0; i < ROOM; i++)
            CHECK(received[i] == (i < count ? count + i + rank : -1));
    }
    free(sent);
}

static void other_length(void)
{
    MPI_Gatherv((int[3]){0}, rank ? 3 : 1, MPI_INT, (int[3]){0}, (int[]){1, 2}, (int[]){0, 1},
                MPI_INT, 0, WORLD);
    MPI_Barrier(WORLD);
    puts("went on");
}

static void other_own_length(void)
{
    MPI_Gather(&rank, 1, MPI_INT, (int[4]){0}, 2, MPI_INT, 0, WORLD);
    MPI_Barrier(WORLD);
    puts("went on");
}

static void invalid(void)
{
    int in[2] = {0}, out[2];
    const int ones[] = {1, 1}, negative[] = {-1, -1}, places[] = {0, 1};
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    CHECK(size == 2);
    CHECK(MPI_Gather(in, 1, MPI_INT, out, 1, MPI_INT, size, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Scatter(in, 1, MPI_INT, out, -1, MPI_INT, 0, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Alltoall(in, 1, MPI_DATATYPE_NULL, out, 1, MPI_INT, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Gatherv(in, -1, MPI_INT, out, ones, places, MPI_INT, 0, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Scatterv(in, ones, places, MPI_INT, out, 1, MPI_INT, size, WORLD) != MPI_SUCCESS);
    CHECK(MPI_Allgatherv(in, 1, MPI_INT, out, ones, places, MPI_DATATYPE_NULL, WORLD) !=
          MPI_SUCCESS);
    CHECK(MPI_Alltoallv(in, ones, places, MPI_INT, out, negative, places, MPI_INT, WORLD) !=
          MPI_SUCCESS);
    check_each_collective(WORLD, 3, 0, 0);
}

MAIN(MPI_THREAD_SINGLE, CASE(on_two), CASE(empty_blocks), CASE(no_whole_copy), CASE(huge_block),
     CASE(long_receive_counts), CASE(other_length), CASE(other_own_length), CASE(invalid))
