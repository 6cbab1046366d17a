/* Times the drop-in's collectives (MPI_) beside the library's own (PMPI_), in turns within one
 * launch, with the harness that sweeps use. Given a collective's name, it times only that one, at
 * every power of two.
 *
 * Prints "collective bytes library_us dropin_us" for each point. benchmarks/dropin sums them up. */
#include "base/clock.h"
#include "benchmarks/mpi/world.h"

#include <string.h>

enum { SERVED = FO_BCAST | FO_REDUCE | FO_ALLREDUCE | FO_BARRIER | FO_ALLGATHER };
enum { LIBRARY, DROPIN, SIDES, DIFFERENT_COUNTS = 10000 };

typedef struct bench {
    pe_context context;
    request request;
} bench;

static void call(pe_context *ctx, size_t side, const void *src, void *dst)
{
    world_call(&((bench *)ctx)->request, side == DROPIN, src, dst);
}

static void announce(pe_context *ctx, size_t side)
{
    (void)ctx, (void)side;
}

static void print_point(const bench *b, const char *size, double *library_us, double *dropin_us,
                        size_t count)
{
    if (b->context.pe == 0)
        printf("%s %s %.4f %.4f\n", collective_name(b->request.collective), size,
               median_of(library_us, count), median_of(dropin_us, count));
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
    static double src[DIFFERENT_COUNTS];
    double *const dst = malloc(sizeof src * (size_t)b->request.set->size);
    if (!dst)
        world_stop("the benchmark", &(fo_error){FO_TOO_LARGE, "out of memory"});
    enum { ROUNDS = 3 };
    double mean_us[SIDES][ROUNDS];
    b->request.element_size = sizeof(double);
    for (size_t turn = 0; turn < ROUNDS * (size_t)SIDES; turn++) {
        PMPI_Barrier(MPI_COMM_WORLD);
        int64_t taken_ns = -clock_ns();
        for (b->request.count = 1; b->request.count <= DIFFERENT_COUNTS; b->request.count++)
            call(&b->context, turn % SIDES, src, dst);
        taken_ns += clock_ns();
        world_agree(&b->context, &taken_ns, 1);
        mean_us[turn % SIDES][turn / SIDES] = (double)taken_ns / 1e3 / DIFFERENT_COUNTS;
    }
    print_point(b, "counts", mean_us[LIBRARY], mean_us[DROPIN], ROUNDS);
    free(dst);
}

int main(int argc, char **argv)
{
    static bench b = {.context = {.call = call, .announce = announce}};
    pe_set set = {0};
    MPI_Init(&argc, &argv);
    const fo_op *const sum = world_join(&b.context);
    MPI_Comm_size(MPI_COMM_WORLD, &set.size);
    for_each_collective (collective) {
        if (!(collective & SERVED) ||
            (argc > 1 && strcmp(argv[1], collective_name(collective)) != 0))
            continue;
        b.request = (request){.collective = collective, .set = &set};
        if (!collective_has_data(collective)) {
            time_point(&b, 0, sum);
            continue;
        }
        for (size_t bytes = 8; bytes <= 16 << 20; bytes *= argc > 1 ? 2 : 8)
            time_point(&b, bytes, sum);
        if (!b.context.oversubscribed)
            time_different_counts(&b);
    }
    return MPI_Finalize();
}
