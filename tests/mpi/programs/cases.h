/* What these programs share. Each runs the cases that its arguments name, and ends the whole job
 * at the first wrong result. */
#ifndef TESTS_MPI_PROGRAMS_CASES_H
#define TESTS_MPI_PROGRAMS_CASES_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#define PERSISTENT(name) MPIX_##name##_init
#else
#define PERSISTENT(name) MPI_##name##_init
#endif

#define WORLD MPI_COMM_WORLD
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static int rank, size;

#define CHECK(condition) CHECK_THAT(condition, "%s", "")

#define CHECK_THAT(condition, format, ...)                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: rank %d of %d: not %s " format "\n", __FILE__, __LINE__, rank, \
                    size, #condition, __VA_ARGS__);                                                \
            _exit(1);                                                                              \
        }                                                                                          \
    } while (0)

static inline void *zeroed(size_t count, size_t element_size)
{
    void *memory = calloc(count + !count, element_size);
    CHECK(memory);
    return memory;
}

/* One call of each collective, on `count` doubles that differ with `salt`. */
static inline void check_each_collective(MPI_Comm comm, int count, int root, int salt)
{
    int me, ranks;
    MPI_Comm_rank(comm, &me);
    MPI_Comm_size(comm, &ranks);
    root %= ranks;
    const int all = count * ranks;
    double *in = zeroed(count, sizeof *in), *out = zeroed(all + 1, sizeof *out);
    const double ranks_sum = ranks * (ranks - 1) / 2.0;
    for (int i = 0; i < count; i++)
        in[i] = out[i] = salt + i + me;
    out[count] = -1;
    MPI_Bcast(out, count, MPI_DOUBLE, root, comm);
    for (int i = 0; i < count; i++)
        CHECK_THAT(out[i] == salt + i + root, "at %d of %d", i, count);
    MPI_Reduce(in, me == root ? out : NULL, count, MPI_DOUBLE, MPI_SUM, root, comm);
    for (int i = 0; me == root && i < count; i++)
        CHECK_THAT(out[i] == (double)(salt + i) * ranks + ranks_sum, "at %d of %d", i, count);
    MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_MAX, comm);
    for (int i = 0; i < count; i++)
        CHECK_THAT(out[i] == salt + i + ranks - 1 && in[i] == salt + i + me, "at %d", i);
    CHECK(out[count] == -1);
    out[all] = -1;
    MPI_Allgather(in, count, MPI_DOUBLE, out, count, MPI_DOUBLE, comm);
    for (int from = 0, at = 0; from < ranks; from++)
        for (int i = 0; i < count; i++)
            CHECK_THAT(out[at++] == salt + i + from, "at %d of %d from %d", i, count, from);
    CHECK(out[all] == -1);
    MPI_Barrier(comm);
    free(in);
    free(out);
}

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

#define CASE(function)                                                                             \
    {                                                                                              \
        .name = #function, .run = (function)                                                       \
    }

static inline int run_cases(int argc, char **argv, int thread_level, const test_case *cases,
                            int count)
{
    int provided = MPI_THREAD_SINGLE;
    if (thread_level == MPI_THREAD_SINGLE)
        MPI_Init(&argc, &argv);
    else
        MPI_Init_thread(&argc, &argv, thread_level, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    CHECK(provided >= thread_level && argc > 1);
    for (int i = 1; i < argc; i++) {
        const test_case *c = cases;
        while (c < cases + count && strcmp(c->name, argv[i]) != 0)
            c++;
        CHECK_THAT(c < cases + count, "%s", argv[i]);
        c->run();
    }
    return MPI_Finalize();
}

#define MAIN(thread_level, ...)                                                                    \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        const test_case cases[] = {__VA_ARGS__};                                                   \
        return run_cases(argc, argv, thread_level, cases, COUNT_OF(cases));                        \
    }

#endif
