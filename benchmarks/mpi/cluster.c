/* A plain MPI program for benchmarks/cluster, which preloads the drop-in. It times MPI_ calls
 * beside the library's own PMPI_ calls, in turns, from the first rank's start to the last rank's
 * end. The ranks must share a clock, as on the testbed.
 *
 * Each argument is COLLECTIVE:BYTES. Prints "collective bytes library_us dropin_us" for each. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LIBRARY, DROPIN, SIDES, MIN_TURNS = 5, MAX_TURNS = 401 };

static const double POINT_US = 500e3;

typedef enum collective { BCAST, REDUCE, ALLREDUCE, ALLGATHER, COLLECTIVES } collective;

static const char *const NAMES[COLLECTIVES] = {"bcast", "reduce", "allreduce", "allgather"};

typedef struct point {
    collective collective;
    int rank, size, count;
    double *src, *dst;
} point;

static _Noreturn void stop(const char *why)
{
    fprintf(stderr, "%s\n", why);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void call(const point *p, bool uses_dropin)
{
    MPI_Comm world = MPI_COMM_WORLD;
    if (p->collective == BCAST)
        (uses_dropin ? MPI_Bcast : PMPI_Bcast)(p->rank ? p->dst : p->src, p->count, MPI_DOUBLE, 0,
                                               world);
    else if (p->collective == REDUCE)
        (uses_dropin ? MPI_Reduce : PMPI_Reduce)(p->src, p->dst, p->count, MPI_DOUBLE, MPI_SUM, 0,
                                                 world);
    else if (p->collective == ALLREDUCE)
        (uses_dropin ? MPI_Allreduce : PMPI_Allreduce)(p->src, p->dst, p->count, MPI_DOUBLE,
                                                       MPI_SUM, world);
    else
        (uses_dropin ? MPI_Allgather : PMPI_Allgather)(p->src, p->count, MPI_DOUBLE, p->dst,
                                                       p->count, MPI_DOUBLE, world);
}

/* Element i of rank r's input is `base` + i + r. */
static void check(const point *p, int base)
{
    const int blocks = p->collective == ALLGATHER ? p->size : 1;
    const bool reduces = p->collective == REDUCE || p->collective == ALLREDUCE;
    if (p->collective == (p->rank ? REDUCE : BCAST))
        return;
    for (int block = 0; block < blocks; block++)
        for (int i = 0; i < p->count; i++)
            if (p->dst[(size_t)block * (size_t)p->count + (size_t)i] !=
                (reduces ? p->size * (base + i + (p->size - 1) / 2.0) : base + i + block))
                stop("a result is wrong");
}

static double time_call(const point *p, int side, int base)
{
    for (int i = 0; i < p->count; i++)
        p->src[i] = base + i + p->rank;
    PMPI_Barrier(MPI_COMM_WORLD);
    double us[] = {-now_us(), 0};
    call(p, side == DROPIN);
    us[1] = now_us();
    PMPI_Allreduce(MPI_IN_PLACE, us, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    check(p, base);
    return us[0] + us[1];
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The sides swap their order in each turn. The first turn opens connections, and is left out. */
static void time_point(const point *p)
{
    double us[SIDES][MAX_TURNS], spent_us = 0;
    int turns = -1;
    for (; turns < MIN_TURNS || (turns < MAX_TURNS && spent_us < POINT_US); turns++)
        for (int k = 0; k < SIDES; k++) {
            const int side = (turns + 1 + k) % SIDES;
            spent_us += us[side][turns < 0 ? 0 : turns] = time_call(p, side, SIDES * turns + k);
        }
    for (int side = 0; side < SIDES; side++)
        qsort(us[side], (size_t)turns, sizeof **us, ascending);
    if (p->rank == 0)
        printf("%s %zu %.1f %.1f\n", NAMES[p->collective], (size_t)p->count * sizeof *p->src,
               us[LIBRARY][turns / 2], us[DROPIN][turns / 2]);
    fflush(stdout);
}

static void read_point(char *text, point *p)
{
    const char *const name = strsep(&text, ":");
    for (p->collective = BCAST;
         p->collective < COLLECTIVES && strcmp(name, NAMES[p->collective]) != 0;)
        p->collective++;
    const long bytes = text ? strtol(text, &text, 10) : 0;
    if (p->collective == COLLECTIVES || bytes < 8 || bytes > 1 << 28 || *text)
        stop("a point is bcast, reduce, allreduce or allgather, a colon, and 8 to 2^28 bytes");
    p->count = (int)((size_t)bytes / sizeof *p->src);
}

int main(int argc, char **argv)
{
    point p;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &p.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &p.size);
    for (int i = 1; i < argc; i++) {
        read_point(argv[i], &p);
        p.src = calloc((size_t)p.count, sizeof *p.src);
        p.dst = calloc((size_t)p.count * (size_t)p.size, sizeof *p.dst);
        if (!p.src || !p.dst)
            stop("out of memory");
        time_point(&p);
        free(p.src);
        free(p.dst);
    }
    return MPI_Finalize();
}
