/* Calls whose profile is known. Its argument names a case. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_RANKS = 8, MAX_COUNT = 512 };

static int rank, ranks;
static double input[MAX_COUNT], output[MAX_COUNT];

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void keep_right(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)count, (void)type;
}

/* Arguments that MPI ignores are invalid wherever that is allowed. */
static void kinds(void)
{
    int counts[MAX_RANKS], starts[MAX_RANKS];
    for (int i = 0; i < ranks; i++)
        counts[i] = 3, starts[i] = 3 * i;
    for (int i = 0; i < 5; i++)
        MPI_Allreduce(input, output, 100, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    for (int count = 1; count <= MAX_COUNT; count++)
        MPI_Bcast(output, count, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Op op;
    MPI_Op_create(keep_right, 0, &op);
    MPI_Scan(input, output, 2, MPI_DOUBLE, op, MPI_COMM_WORLD);
    MPI_Op_free(&op);
    if (rank == 0) {
        MPI_Gatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, output, counts, starts, MPI_DOUBLE, 0,
                    MPI_COMM_WORLD);
        MPI_Scatter(input, 7, MPI_DOUBLE, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);
    } else {
        MPI_Gatherv(input, 3, MPI_DOUBLE, NULL, NULL, NULL, MPI_DATATYPE_NULL, 0, MPI_COMM_WORLD);
        MPI_Scatter(NULL, 0, MPI_DATATYPE_NULL, output, 7, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
    MPI_Comm half, both;
    MPI_Comm_split(MPI_COMM_WORLD, rank == 0, rank, &half);
    MPI_Barrier(half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 0, 0, &both);
    MPI_Allgather(input, 1, MPI_DOUBLE, output, 1, MPI_DOUBLE, both);
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
    if (chdir("/") != 0)
        exit(1);
}

static void nonblocking(void)
{
    MPI_Request request;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank)
        usleep(300000);
    MPI_Iallreduce(input, output, 4, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#if MPI_VERSION >= 4
    MPI_Bcast_init(output, 2, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int i = 0; i < 4; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
#endif
}

/* The last rank is late for one barrier among many, and for a broadcast that the root leaves before
 * it comes. */
static void late(void)
{
    for (int i = 0; i < 700; i++) {
        if (i == 650 && rank == ranks - 1)
            sleep(1);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Bcast(output, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (rank == ranks - 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Bcast(output, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Send(NULL, 0, MPI_INT, ranks - 1, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc != 2 || ranks > MAX_RANKS)
        MPI_Abort(MPI_COMM_WORLD, 1);
    (strcmp(argv[1], "kinds") == 0 ? kinds : strcmp(argv[1], "late") == 0 ? late : nonblocking)();
    return MPI_Finalize();
}
