#include "engine/mpi/transport.h"

#include "base/memory.h"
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

/* A probe that finds a message makes no progress, so this communicator never has one. */
static MPI_Comm unused;

void mpi_transport_progress(void)
{
    PMPI(Iprobe)(MPI_ANY_SOURCE, MPI_ANY_TAG, unused, &(int){0}, MPI_STATUS_IGNORE);
}

static void progress(transport_ops *t)
{
    (void)t;
    mpi_transport_progress();
}

void mpi_transport_start(void)
{
    PMPI(Comm_dup)(MPI_COMM_WORLD, &unused);
}

void mpi_transport_end(void)
{
    PMPI(Comm_free)(&unused);
}

/* The first rank of each host makes its shared memory, and the others attach. */
static fo_status share_memory(MPI_Comm comm, endpoint_options *o, int *places,
                              const rank_location *locations, region *r, region_ticket *tickets,
                              fo_error *error)
{
    int maker = o->pe;
    for (int rank = 0; rank < o->pes; rank++) {
        places[rank] = locations[rank].host == locations[o->pe].host ? o->local_pes++ : -1;
        maker = places[rank] == 0 ? rank : maker;
    }
    const size_t bytes = shared_memory_bytes(o->local_pes);
    region_ticket ticket = {.file = -1};
    fo_status status = o->local_pes > SHM_MAX_PES
                           ? FAIL(error, FO_TOO_LARGE, "a host has more than %d ranks", SHM_MAX_PES)
                       : o->pe == maker ? region_make(bytes, r, &ticket, error)
                                        : FO_OK;
    PMPI(Allgather)(&ticket, sizeof ticket, MPI_BYTE, tickets, sizeof ticket, MPI_BYTE, comm);
    if (status == FO_OK && o->pe != maker && tickets[maker].file >= 0)
        status = region_attach(bytes, &tickets[maker], r, error);
    status = mpi_agree(comm, status, error);
    if (ticket.file >= 0)
        close((int)ticket.file);
    o->shared_memory = r->memory;
    o->places = places;
    return status;
}

fo_status mpi_endpoint_open(MPI_Comm comm, const rank_location *locations, bool shares,
                            mpi_endpoint *m, fo_error *error)
{
    *m = (mpi_endpoint){{start_send, start_receive, test, probe, progress}, .own = MPI_COMM_NULL};
    /* MPI does not tell the ranks' common ancestor. Open MPI and UCX allow any ptracer too. */
    endpoint_options o = {
        .numbers_calls = true, .transport = &m->transport, .ptracer = (long)PR_SET_PTRACER_ANY};
    PMPI(Comm_rank)(comm, &o.pe);
    PMPI(Comm_size)(comm, &o.pes);
    o.oversubscribed = locations[o.pe].is_oversubscribed;
    int *const places = allocate((size_t)o.pes, sizeof *places);
    region_ticket *const tickets = allocate((size_t)o.pes, sizeof *tickets);
    fo_status status = mpi_agree(comm, places && tickets ? FO_OK : FAIL_MEMORY(error), error);
    if (status == FO_OK && shares && places && tickets)
        status = share_memory(comm, &o, places, locations, &m->region, tickets, error);
    if (status == FO_OK)
        status = mpi_agree(comm, endpoint_open(&m->endpoint, &o, error), error);
    /* A split, since a duplicate would run the copy callbacks of the program's attributes. */
    if (status == FO_OK && o.local_pes < o.pes) {
        PMPI(Comm_split)(comm, 0, o.pe, &m->own);
        PMPI(Comm_set_errhandler)(m->own, MPI_ERRORS_ARE_FATAL);
    }
    free(places);
    free(tickets);
    if (status != FO_OK)
        mpi_endpoint_close(m);
    return status;
}

void mpi_endpoint_close(mpi_endpoint *m)
{
    if (m->own != MPI_COMM_NULL)
        PMPI(Comm_free)(&m->own);
    endpoint_close(&m->endpoint);
    region_release(&m->region);
}
