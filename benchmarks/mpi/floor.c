/* The least time that two cores need to share data, beside the drop-in's bcast, in turns within one
 * launch of 2 ranks. It is the flight of one cache line, and then a single copy, of which each core
 * makes half if that is quicker. Both buffers of the copy are in shared memory, which a program's
 * are not.
 *
 * Prints "floor bytes floor_us dropin_us" for each size. benchmarks/dropin sums them up, and its
 * speed-up is then the drop-in's share of the most that is possible. */
#include "base/clock.h"
#include "base/memory.h"
#include "benchmarks/mpi/world.h"

#include <string.h>

enum { MAX_BYTES = 16 << 20, LEAD_NS = 20000, TURNS = 101, INLINE_BYTES = 56 };
enum { ONE_COPIES, BOTH_COPY, DROPIN, WAYS };

typedef struct shared {
    _Alignas(128) _Atomic uint64_t ready;
    unsigned char small[INLINE_BYTES];
    _Alignas(128) _Atomic uint64_t written;
    _Alignas(128) unsigned char src[MAX_BYTES], dst[MAX_BYTES];
} shared;

static void await_turn(const _Atomic uint64_t *flag, uint64_t turn)
{
    while (atomic_load_explicit(flag, memory_order_acquire) != turn)
        continue;
}

static void copy_between_cores(shared *s, int rank, size_t bytes, size_t roots_share, uint64_t turn)
{
    if (rank == 0) {
        if (bytes <= INLINE_BYTES)
            memcpy(s->small, s->src, bytes);
        atomic_store_explicit(&s->ready, turn, memory_order_release);
        memcpy(s->dst, s->src, roots_share);
        if (roots_share)
            atomic_store_explicit(&s->written, turn, memory_order_release);
        return;
    }
    await_turn(&s->ready, turn);
    memcpy(s->dst + roots_share, (bytes <= INLINE_BYTES ? s->small : s->src) + roots_share,
           bytes - roots_share);
    if (roots_share)
        await_turn(&s->written, turn);
}

/* As in the harness: fresh data, a common start, and the time of the last rank to finish. */
static double time_once(pe_context *ctx, shared *s, size_t bytes, size_t way, uint64_t turn)
{
    unsigned char *const own = ctx->pe ? s->dst : s->src;
    memset(own, (int)(turn % 251) + ctx->pe, bytes);
    int64_t start_ns = clock_ns();
    world_agree(ctx, &start_ns, 1);
    for (start_ns += LEAD_NS; clock_ns() < start_ns;)
        continue;
    if (way == DROPIN)
        MPI_Bcast(own, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
    else
        copy_between_cores(s, ctx->pe, bytes, way == BOTH_COPY ? bytes / 128 * 64 : 0, turn);
    int64_t end_ns = clock_ns();
    world_agree(ctx, &end_ns, 1);
    if (ctx->pe && (own[0] != turn % 251 || own[bytes - 1] != turn % 251))
        world_stop("the floor", &(fo_error){FO_WRONG, "the data did not arrive"});
    world_agree(ctx, &(int64_t){0}, 1);
    return (double)(end_ns - start_ns) / 1e3;
}

int main(int argc, char **argv)
{
    pe_context context = {0};
    shared *s;
    MPI_Win window;
    int ranks;
    MPI_Init(&argc, &argv);
    world_join(&context);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks != 2)
        world_stop("the floor", &(fo_error){FO_BAD_INPUT, "it needs 2 ranks"});
    char *base;
    MPI_Win_allocate_shared(context.pe ? 0 : sizeof *s + _Alignof(shared), 1, MPI_INFO_NULL,
                            MPI_COMM_WORLD, &base, &window);
    MPI_Win_shared_query(window, 0, &(MPI_Aint){0}, &(int){0}, &base);
    s = (shared *)(void *)(base + -(uintptr_t)base % _Alignof(shared));
    s->ready = s->written = 0;
    uint64_t turn = 0;
    for (size_t bytes = 8; bytes <= MAX_BYTES; bytes *= 8) {
        double us[WAYS][TURNS];
        /* The second pass replaces the first, which includes the page faults of new memory. */
        for (size_t i = 0; i < (size_t)2 * WAYS * TURNS; i++)
            us[i % WAYS][i / WAYS % TURNS] = time_once(&context, s, bytes, i % WAYS, ++turn);
        const double alone_us = median_of(us[ONE_COPIES], TURNS),
                     both_us = median_of(us[BOTH_COPY], TURNS);
        if (context.pe == 0)
            printf("floor %zu %.4f %.4f\n", bytes, MIN(alone_us, both_us),
                   median_of(us[DROPIN], TURNS));
    }
    MPI_Win_free(&window);
    return MPI_Finalize();
}
