/* How the ranks' records meet at the end: on one clock, then matched call by call, then summed. */
#include "compat/mpi/profiler.h"

#include "base/clock.h"
#include "base/memory.h"
#include "compat/common/report.h"
#include "compat/mpi/library.h"
#include "compat/mpi/profiled_calls.h"
#include "engine/mpi/agree.h"

#include <limits.h>
#include <stdlib.h>

enum { CLOCK_READINGS = 16 };

/* At `own_ns` on this host's clock, rank 0's was ahead by `offset_ns`. */
typedef struct clock_offset {
    int64_t own_ns, offset_ns;
} clock_offset;

static struct {
    MPI_Comm comm; /* the world, where no message of the program's can match */
    int rank;
    call_group world;
    clock_offset at_start;
} job;

static bool is_on(void)
{
    return library.settings.profile_path && !library.is_fault_tolerant;
}

/* The quickest round trip gives the offset, to within half its time. */
static clock_offset ask_rank_0(void)
{
    clock_offset best = {0};
    int64_t shortest_ns = INT64_MAX, their_ns;
    for (int i = 0; i < CLOCK_READINGS; i++) {
        const int64_t sent_ns = clock_ns();
        PMPI(Send)(NULL, 0, MPI_BYTE, 0, 0, job.comm);
        PMPI(Recv)(&their_ns, 1, MPI_INT64_T, 0, 0, job.comm, MPI_STATUS_IGNORE);
        const int64_t trip_ns = clock_ns() - sent_ns, middle_ns = sent_ns + trip_ns / 2;
        if (trip_ns < shortest_ns)
            best = (clock_offset){middle_ns, their_ns - middle_ns};
        shortest_ns = MIN(shortest_ns, trip_ns);
    }
    return best;
}

static void answer(int rank)
{
    for (int i = 0; i < CLOCK_READINGS; i++) {
        PMPI(Recv)(NULL, 0, MPI_BYTE, rank, 0, job.comm, MPI_STATUS_IGNORE);
        const int64_t now_ns = clock_ns();
        PMPI(Send)(&now_ns, 1, MPI_INT64_T, rank, 0, job.comm);
    }
}

/* A host's number is its lowest rank, which asks for all its ranks. */
static clock_offset compare_clocks(void)
{
    const int host = library.locations[job.rank].host;
    clock_offset found =
        job.rank && job.rank == host ? ask_rank_0() : (clock_offset){clock_ns(), 0};
    for (int rank = 1; job.rank == 0 && rank < job.world.ranks; rank++)
        if (library.locations[rank].host == rank)
            answer(rank);
    MPI_Comm on_host;
    PMPI(Comm_split)(job.comm, host, job.rank, &on_host);
    PMPI(Bcast)(&found, sizeof found, MPI_BYTE, 0, on_host);
    PMPI(Comm_free)(&on_host);
    return found;
}

void profiler_start(void)
{
    if (!library.settings.profile_path)
        return;
    PMPI(Comm_rank)(MPI_COMM_WORLD, &job.rank);
    if (!is_on()) {
        if (job.rank == 0)
            warn_once(&job, "FANOUT_PROFILE has no effect in a fault-tolerant job");
        return;
    }
    PMPI(Comm_split)(MPI_COMM_WORLD, 0, job.rank, &job.comm);
    job.world = profiled_calls_start();
    job.at_start = compare_clocks();
    recorder_start();
}

/* The clocks are taken to drift apart evenly. */
static void put_on_one_clock(recording *r)
{
    const clock_offset first = job.at_start, last = compare_clocks();
    const double drift =
        (double)(last.offset_ns - first.offset_ns) / (double)MAX(last.own_ns - first.own_ns, 1);
    for (arrival *a = r->arrivals; a && a < r->arrivals + r->arrival_count; a++) {
        const int64_t offset_ns =
            first.offset_ns + (int64_t)(drift * (double)(a->entry_ns - first.own_ns));
        a->entry_ns += offset_ns;
        a->exit_ns += offset_ns;
    }
}

/* The rank that matches the call's arrivals. */
static int matcher_of(const arrival *a)
{
    return (int)(a->call % (uint64_t)job.world.ranks);
}

static int by_matcher(const void *a, const void *b)
{
    return matcher_of(a) - matcher_of(b);
}

/* The arrivals for each rank, in an all-to-all. */
typedef struct blocks {
    int *counts, *starts;
} blocks;

/* Returns their sum. */
static size_t add_up(blocks b)
{
    size_t sum = 0;
    for (int rank = 0; rank < job.world.ranks; sum += (size_t)b.counts[rank++])
        b.starts[rank] = (int)sum;
    return sum;
}

/* Returns false, on every rank, if one lacks memory. */
static bool exchange_and_match(recording *r, blocks own, blocks theirs, MPI_Datatype type)
{
    if (r->arrival_count)
        qsort(r->arrivals, r->arrival_count, sizeof *r->arrivals, by_matcher);
    for (size_t i = 0; i < r->arrival_count; i++)
        own.counts[matcher_of(&r->arrivals[i])]++;
    PMPI(Alltoall)(own.counts, 1, MPI_INT, theirs.counts, 1, MPI_INT, job.comm);
    add_up(own);
    const size_t count = add_up(theirs);
    arrival *const received = count < INT_MAX ? allocate(count, sizeof *received) : NULL;
    arrival **const sorted = received ? (arrival **)allocate(count, sizeof(arrival *)) : NULL;
    const bool has_memory = !mpi_on_any_rank(job.comm, !sorted) && sorted;
    if (has_memory) {
        arrival none, *const sent = r->arrivals ? r->arrivals : &none;
        PMPI(Alltoallv)
        (sent, own.counts, own.starts, type, received, theirs.counts, theirs.starts, type,
         job.comm);
        for (size_t i = 0; i < count; i++)
            sorted[i] = &received[i];
        arrivals_match(sorted, count);
        PMPI(Alltoallv)
        (received, theirs.counts, theirs.starts, type, sent, own.counts, own.starts, type,
         job.comm);
    }
    free((void *)sorted);
    free(received);
    return has_memory;
}

static void match_arrivals(recording *r)
{
    const size_t ranks = (size_t)job.world.ranks;
    int *const room = allocate(4 * ranks, sizeof *room);
    MPI_Datatype type;
    PMPI(Type_contiguous)(sizeof(arrival), MPI_BYTE, &type);
    PMPI(Type_commit)(&type);
    const bool has_matched = !mpi_on_any_rank(job.comm, !room) && room &&
                             exchange_and_match(r, (blocks){room, room + ranks},
                                                (blocks){room + 2 * ranks, room + 3 * ranks}, type);
    if (!has_matched && job.rank == 0)
        warn_once(&job, "FANOUT_PROFILE: memory ran out, so the profile has no waiting times");
    PMPI(Type_free)(&type);
    free(room);
}

static void receive_rows(int sender)
{
    int bytes;
    MPI_Status status;
    PMPI(Probe)(sender, 0, job.comm, &status);
    PMPI(Get_count)(&status, MPI_BYTE, &bytes);
    profile_row *const rows = allocate((size_t)bytes, 1);
    if (!rows)
        library_abort("MPI_Finalize", &(fo_error){FO_TOO_LARGE, "out of memory for the profile"});
    PMPI(Recv)(rows, bytes, MPI_BYTE, sender, 0, job.comm, MPI_STATUS_IGNORE);
    recorder_merge(rows, (size_t)bytes / sizeof *rows);
    free(rows);
}

/* Up a binomial tree. */
static void gather_rows(const profile *own)
{
    int hop = 1;
    for (; hop < job.world.ranks && !(job.rank & hop); hop *= 2)
        if (job.rank + hop < job.world.ranks)
            receive_rows(job.rank + hop);
    const int bytes = (int)(own->count * sizeof *own->rows);
    if (job.rank)
        PMPI(Send)(own->rows, bytes, MPI_BYTE, job.rank - hop, 0, job.comm);
}

void profiler_end(void)
{
    if (!is_on())
        return;
    profiled_calls_end();
    recording *const r = recorder_stop();
    put_on_one_clock(r);
    match_arrivals(r);
    recorder_estimate_waiting();
    gather_rows(&r->profile);
    r->profile.is_mpi = true;
    r->profile.ranks = job.world.ranks;
    r->profile.hosts = MAX(job.world.hosts, 1);
    if (job.rank == 0)
        recorder_write(library.settings.profile_path);
    recorder_free();
    PMPI(Comm_free)(&job.comm);
}
