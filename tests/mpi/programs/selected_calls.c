/* Calls for MPICH to choose algorithms for. `selected_calls COLLECTIVE COUNT...` makes one call for
 * each count of ints, and then a file named by the count. With no arguments it makes the calls that
 * some of MPICH's algorithms cannot serve, and wrong data ends the job with status 3. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 8192 };

static int input[ROOM], output[ROOM];

typedef struct call {
    MPI_Comm comm;
    int count;
    MPI_Op op;
    bool in_place;
} call;

/* Joins decimal digits. */
// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
static void join(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0, *const right = inout; i < *count; i++) {
        int left = ((const int *)in)[i];
        for (int rest = right[i]; rest; rest /= 10)
            left *= 10;
        right[i] += left;
    }
}

static void check(const char *name, int first, int count, int wanted)
{
    for (int i = first; i < first + count; i++)
        if (output[i] != wanted) {
            fprintf(stderr, "wrong %s of %d: %d, not %d\n", name, count, output[i], wanted);
            MPI_Abort(MPI_COMM_WORLD, 3);
        }
}

static void make(const char *name, call c)
{
    int rank, ranks, reduced = 0;
    MPI_Comm_rank(c.comm, &rank);
    MPI_Comm_size(c.comm, &ranks);
    for (int i = 0; i < ROOM; i++)
        input[i] = output[i] = rank + 1;
    for (int i = 1; i <= ranks; i++)
        reduced = (c.op == MPI_SUM ? reduced : 10 * reduced) + i;
    const void *const source = c.in_place ? MPI_IN_PLACE : input;
    if (strcmp(name, "bcast") == 0) {
        MPI_Bcast(output, c.count, MPI_INT, ranks - 1, c.comm);
        check(name, 0, c.count, ranks);
    } else if (strcmp(name, "reduce") == 0) {
        MPI_Reduce(rank == 1 ? source : input, output, c.count, MPI_INT, c.op, 1, c.comm);
        check(name, 0, rank == 1 ? c.count : 0, reduced);
    } else if (strstr(name, "reduce")) {
        (*name == 'a' ? MPI_Allreduce : MPI_Reduce_scatter_block)(source, output, c.count, MPI_INT,
                                                                  c.op, c.comm);
        check(name, 0, c.count, reduced);
    } else {
        (strcmp(name, "alltoall") == 0 ? MPI_Alltoall : MPI_Allgather)(
            source, c.count, MPI_INT, output, c.count, MPI_INT, c.comm);
        for (int i = 0; i < ranks; i++)
            check(name, i * c.count, c.count, i + 1);
    }
}

static void make_restricted_calls(MPI_Comm comm)
{
    static const char *const NAMES[] = {"reduce", "allreduce", "reduce-scatter",
                                        "bcast",  "allgather", "alltoall"};
    MPI_Op in_order;
    MPI_Op_create(join, 0, &in_order);
    for (int name = 0; name < 6; name++)
        for (int i = 0; i < (name < 3 ? 8 : 4); i++)
            make(NAMES[name], (call){comm, i & 1 ? 600 : 1, i & 4 ? in_order : MPI_SUM, i & 2});
    MPI_Op_free(&in_order);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 2; i < argc; i++) {
        make(argv[1], (call){MPI_COMM_WORLD, (int)strtol(argv[i], NULL, 10), MPI_SUM, false});
        if (rank == 0)
            fclose(fopen(argv[i], "w"));
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (argc == 1) {
        MPI_Comm others;
        MPI_Request request;
        MPI_Comm_split(MPI_COMM_WORLD, rank == 0, rank, &others);
        make_restricted_calls(MPI_COMM_WORLD);
        if (rank)
            make_restricted_calls(others);
        MPI_Ibarrier(others, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
        MPI_Comm_free(&others);
    }
    return MPI_Finalize();
}
