/* Times the drop-in's collectives (MPI_) beside the library's own (PMPI_), in turns within one
 * launch, with the harness that sweeps use. It times the first four collectives; or, given
 * "further", all other calls; or, given a call's name, only that one, at every power of two.
 *
 * Prints "call bytes library_us dropin_us" for each point. benchmarks/dropin sums them up. */
#include "base/clock.h"
#include "base/memory.h"
#include "benchmarks/mpi/further_calls.h"
#include "benchmarks/mpi/world.h"

#include <string.h>

enum { LIBRARY, DROPIN, SIDES, DIFFERENT_COUNTS = 10000 };

typedef struct timed_call {
    const char *name;
    fo_collective collective;
    void (*further)(const call_arguments *a); /* NULL for one of the first four */
} timed_call;

static const timed_call CALLS[] = {
    {"bcast", FO_BCAST, NULL},
    {"reduce", FO_REDUCE, NULL},
    {"allreduce", FO_ALLREDUCE, NULL},
    {"barrier", FO_BARRIER, NULL},
    {"allgather", FO_ALLGATHER, call_allgather},
    {"allgatherv", FO_ALLGATHER, call_allgatherv},
    {"gather", FO_GATHER, call_gather},
    {"gatherv", FO_GATHER, call_gatherv},
    {"scatter", FO_SCATTER, call_scatter},
    {"scatterv", FO_SCATTER, call_scatterv},
    {"alltoall", FO_ALLTOALL, call_alltoall},
    {"alltoallv", FO_ALLTOALL, call_alltoallv},
    {"reduce-scatter-block", FO_REDUCE_SCATTER, call_reduce_scatter_block},
    {"reduce-scatter", FO_REDUCE_SCATTER, call_reduce_scatter},
    {"scan", FO_SCAN, call_scan},
    {"exscan", FO_EXSCAN, call_exscan},
    {"user-operator", FO_ALLREDUCE, call_with_user_operator},
    {"iallreduce", FO_ALLREDUCE, call_iallreduce},
};

typedef struct bench {
    pe_context context;
    const timed_call *call;
    request request;
    call_arguments arguments;
} bench;

static void call(pe_context *ctx, size_t side, const void *src, void *dst)
{
    bench *const b = (bench *)ctx;
    if (!b->call->further) {
        world_call(&b->request, side == DROPIN, src, dst);
        return;
    }
    call_arguments *const a = &b->arguments;
    a->uses_dropin = side == DROPIN;
    a->src = src;
    a->dst = dst;
    a->count = (int)(b->request.count * b->request.element_size / sizeof(double));
    for (int rank = 0; rank < b->request.set->size; rank++) {
        a->counts[rank] = a->count;
        a->offsets[rank] = rank * a->count;
    }
    b->call->further(a);
}

static void announce(pe_context *ctx, size_t side)
{
    (void)ctx, (void)side;
}

static void print_point(const bench *b, const char *size, double *library_us, double *dropin_us,
                        size_t count)
{
    if (b->context.pe == 0)
        printf("%s %s %.4f %.4f\n", b->call->name, size, median_of(library_us, count),
               median_of(dropin_us, count));
}

static void time_point(bench *b, size_t bytes, const fo_op *sum)
{
    benchmark_case c = world_case(&b->request, bytes, sum);
    c.algorithm_count = SIDES;
    world_run(&b->context, &c, (const char *[]){"the library", "the drop-in"},
              bytes >> 20 ? 15 : 0);
    char size[32];
    snprintf(size, sizeof size, "%zu", bytes);
    const measurement *const m = b->context.measurements;
    print_point(b, size, m[LIBRARY].samples_us, m[DROPIN].samples_us, m->sample_count);
}

/* One call at each count from 1 up, so that every call of the drop-in's is planned afresh. The
 * time is the mean of a call. */
static void time_different_counts(bench *b)
{
    const size_t doubles = DIFFERENT_COUNTS * (size_t)b->request.set->size;
    double *const src = calloc(2 * doubles, sizeof *src);
    if (!src)
        world_stop("the benchmark", &(fo_error){FO_TOO_LARGE, "out of memory"});
    enum { ROUNDS = 3 };
    double mean_us[SIDES][ROUNDS];
    b->request.element_size = sizeof(double);
    for (size_t turn = 0; turn < ROUNDS * (size_t)SIDES; turn++) {
        PMPI_Barrier(MPI_COMM_WORLD);
        int64_t taken_ns = -clock_ns();
        for (b->request.count = 1; b->request.count <= DIFFERENT_COUNTS; b->request.count++)
            call(&b->context, turn % SIDES, src, src + doubles);
        taken_ns += clock_ns();
        world_agree(&b->context, &taken_ns, 1);
        mean_us[turn % SIDES][turn / SIDES] = (double)taken_ns / 1e3 / DIFFERENT_COUNTS;
    }
    print_point(b, "counts", mean_us[LIBRARY], mean_us[DROPIN], ROUNDS);
    free(src);
}

int main(int argc, char **argv)
{
    bench b = {.context = {.call = call, .announce = announce}};
    pe_set set = {0};
    MPI_Init(&argc, &argv);
    const fo_op *const sum = world_join(&b.context);
    MPI_Comm_size(MPI_COMM_WORLD, &set.size);
    if (set.size > MAX_RANKS)
        world_stop("the benchmark", &(fo_error){FO_TOO_LARGE, "there are too many ranks"});
    MPI_Op_create(add_doubles, true, &b.arguments.user_sum);
    const bool times_further = argc > 1 && strcmp(argv[1], "further") == 0;
    const bool times_one = argc > 1 && !times_further;
    for (size_t i = 0; i < LENGTH(CALLS); i++) {
        b.call = &CALLS[i];
        const fo_collective collective = b.call->collective;
        if (times_one ? strcmp(argv[1], b.call->name) != 0
                      : times_further != (b.call->further != NULL))
            continue;
        b.request = (request){.collective = collective, .set = &set};
        if (!collective_has_data(collective)) {
            time_point(&b, 0, sum);
            continue;
        }
        for (size_t bytes = 8; bytes <= 16 << 20; bytes *= times_one ? 2 : 8)
            time_point(&b, bytes, sum);
        if (!b.context.oversubscribed)
            time_different_counts(&b);
    }
    MPI_Op_free(&b.arguments.user_sum);
    return MPI_Finalize();
}
