#include "engine/mpi/transport.h"

#include "base/memory.h"
#include "base/random.h"
#include "engine/mpi/abort.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Messages between two ranks keep their order, so the tag is free to carry a hash of the envelope.
 */
static int tag_of(envelope e)
{
    enum { TAGS = 32749 }; /* a prime below the smallest MPI_TAG_UB */
    return (int)(((uint64_t)e.length << 16 | e.call) % TAGS);
}

static void start_send(transport_ops *t, int number, int rank, const void *data, size_t bytes,
                       envelope e)
{
    mpi_endpoint *const m = (mpi_endpoint *)t;
    m->tags[number] = -1;
    PMPI(Isend)(data, (int)bytes, MPI_BYTE, rank, tag_of(e), m->own, &m->requests[number]);
}

static void start_receive(transport_ops *t, int number, int rank, void *to, size_t bytes,
                          envelope e)
{
    mpi_endpoint *const m = (mpi_endpoint *)t;
    m->tags[number] = tag_of(e);
    PMPI(Irecv)(to, (int)bytes, MPI_BYTE, rank, MPI_ANY_TAG, m->own, &m->requests[number]);
}

/* The message has been consumed, so the call cannot be made again. A message that is too long for
 * its receive ends the job too, with the library's own error. */
static _Noreturn void abort_on_mismatch(int sender)
{
    fprintf(stderr,
            "fanout: rank %d of a communicator made different calls than this rank; all must make "
            "the same collectives, in the same order and with the same lengths\n",
            sender);
    mpi_abort_after_message();
}

static uint64_t test(transport_ops *t, int count)
{
    mpi_endpoint *const m = (mpi_endpoint *)t;
    int completed, numbers[MAX_REQUESTS];
    MPI_Status statuses[MAX_REQUESTS];
    uint64_t bits = 0;
    /* Open MPI's MPI_Testsome reports what its own progress completed only in the next call. */
    numbers[0] = 0;
    if (count == 1)
        PMPI(Test)(m->requests, &completed, statuses);
    else
        PMPI(Testsome)(count, m->requests, &completed, numbers, statuses);
    for (int i = 0; completed != MPI_UNDEFINED && i < completed && i < count; i++) {
        if (m->tags[numbers[i]] >= 0 && m->tags[numbers[i]] != statuses[i].MPI_TAG)
            abort_on_mismatch(statuses[i].MPI_SOURCE);
        bits |= UINT64_C(1) << numbers[i];
    }
    return bits;
}

static bool probe(transport_ops *t, int rank)
{
    int has_arrived;
    PMPI(Iprobe)(rank, MPI_ANY_TAG, ((mpi_endpoint *)t)->own, &has_arrived, MPI_STATUS_IGNORE);
    return has_arrived;
}

/* A probe that finds a message makes no progress, so after start-up this communicator has none. */
static MPI_Comm unused;

/* Open MPI's, which is quicker than a probe; or NULL. */
static void (*progress_engine)(void);

void mpi_transport_progress(void)
{
    if (progress_engine)
        progress_engine();
    else
        PMPI(Iprobe)(MPI_ANY_SOURCE, MPI_ANY_TAG, unused, &(int){0}, MPI_STATUS_IGNORE);
}

static void progress(transport_ops *t)
{
    (void)t;
    mpi_transport_progress();
}

static arena host_arena;
static fo_error sharing_fault;
static int world_rank;
static pid_t own_pid;

/* The first rank of each host makes the arena, and the others attach. */
static fo_status share_memory(const rank_location *locations, fo_error *error)
{
    enum { TAG = 1 };
    int size, maker = -1, neighbours = 0;
    arena_ticket ticket = {.file = -1};
    PMPI(Comm_size)(unused, &size);
    for (int rank = 0; rank < size; rank++)
        if (locations[rank].host == locations[world_rank].host && !neighbours++)
            maker = rank;
    if (maker != world_rank) {
        PMPI(Recv)(&ticket, sizeof ticket, MPI_BYTE, maker, TAG, unused, MPI_STATUS_IGNORE);
        return ticket.file >= 0 ? arena_attach(&host_arena, &ticket, error) : FO_OK;
    }
    const fo_status status = neighbours > 1 ? arena_make(&host_arena, &ticket, error) : FO_OK;
    for (int rank = maker + 1; rank < size; rank++)
        if (locations[rank].host == locations[maker].host)
            PMPI(Send)(&ticket, sizeof ticket, MPI_BYTE, rank, TAG, unused);
    return status;
}

void mpi_transport_start(const rank_location *locations)
{
    PMPI(Comm_dup)(MPI_COMM_WORLD, &unused);
    PMPI(Comm_rank)(unused, &world_rank);
    own_pid = getpid();
    progress_engine = pmpi_optional_variable("opal_progress");
    sharing_fault.status =
        mpi_agree(MPI_COMM_WORLD, share_memory(locations, &sharing_fault), &sharing_fault);
}

void mpi_transport_end(void)
{
    arena_close(&host_arena);
    PMPI(Comm_free)(&unused);
}

const fo_error *mpi_transport_fault(void)
{
    return sharing_fault.status == FO_OK ? NULL : &sharing_fault;
}

uint64_t mpi_new_key(void)
{
    static _Atomic uint64_t made;
    return hash_mix(hash_mix(++made) + (uint64_t)world_rank);
}

fo_status mpi_endpoint_join(const mpi_group *g, mpi_endpoint *m, fo_error *error)
{
    if (g->shares && g->size > 1 && mpi_transport_fault())
        return FAIL(error, sharing_fault.status, "%s", sharing_fault.text);
    m->transport = (transport_ops){start_send, start_receive, test, probe, progress};
    m->segment = (segment){.is_marked = g->mark};
    m->own = MPI_COMM_NULL;
    int *const places = malloc((size_t)g->size * sizeof *places);
    if (!places)
        return FAIL_MEMORY(error);
    /* MPI does not tell the ranks' common ancestor. Open MPI and UCX allow any ptracer too. */
    endpoint_options o = {.places = places,
                          .pe = g->rank,
                          .pes = g->size,
                          .oversubscribed = g->locations[g->rank].is_oversubscribed,
                          .numbers_calls = true,
                          .transport = &m->transport,
                          .ptracer = (long)PR_SET_PTRACER_ANY,
                          .pid = own_pid};
    for (int rank = 0; rank < g->size; rank++)
        places[rank] =
            g->shares && g->locations[rank].host == g->locations[g->rank].host ? o.local_pes++ : -1;
    fo_status status =
        o.local_pes > 1 ? arena_join(&host_arena, g->key, o.local_pes, g->mark, &m->segment, error)
                        : FO_OK;
    o.shared_memory = m->segment.memory;
    if (status == FO_OK)
        status = endpoint_open(&m->endpoint, &o, error);
    if (status != FO_OK && m->segment.memory)
        arena_leave(&host_arena, &m->segment, (endpoint_usage){0});
    free(places);
    return status;
}

/* A split, since a duplicate would run the copy callbacks of the program's attributes. */
void mpi_endpoint_link(MPI_Comm comm, mpi_endpoint *m)
{
    PMPI(Comm_split)(comm, 0, 0, &m->own);
    PMPI(Comm_set_errhandler)(m->own, MPI_ERRORS_ARE_FATAL);
}

fo_status mpi_endpoint_open(MPI_Comm comm, const rank_location *locations, bool shares,
                            mpi_endpoint *m, fo_error *error)
{
    mpi_group g = {mpi_new_key(), .locations = locations, .shares = shares};
    PMPI(Comm_rank)(comm, &g.rank);
    PMPI(Comm_size)(comm, &g.size);
    PMPI(Bcast)(&g.key, 1, MPI_UINT64_T, 0, comm);
    const fo_status own = mpi_endpoint_join(&g, m, error), status = mpi_agree(comm, own, error);
    if (status == FO_OK && m->endpoint.has_remote_peers)
        mpi_endpoint_link(comm, m);
    if (status != FO_OK && own == FO_OK)
        mpi_endpoint_close(m);
    return status;
}

void mpi_endpoint_close(mpi_endpoint *m)
{
    if (m->own != MPI_COMM_NULL)
        PMPI(Comm_free)(&m->own);
    if (m->segment.memory)
        arena_leave(&host_arena, &m->segment, endpoint_hand_over(&m->endpoint));
    endpoint_close(&m->endpoint);
}
