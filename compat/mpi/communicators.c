#include "compat/mpi/communicators.h"

#include "base/memory.h"
#include "compat/common/report.h"
#include "compat/mpi/gpu.h"
#include "compat/mpi/library.h"

#include <pthread.h>
#include <stdlib.h>

/* Each takes shared memory and a cache of plans, so their number bounds the drop-in's memory. */
enum { MAX_SERVED = 128 };

const char ON_AN_INTERCOMMUNICATOR[] = "it is on an intercommunicator";

/* These stand for every communicator that is not served for their reason. */
static communicator not_running = {.unserved = "it came before MPI_Init or after MPI_Finalize"};
static communicator null_handle = {.unserved = "the communicator is invalid"};
static communicator inter = {.unserved = ON_AN_INTERCOMMUNICATOR};
static communicator foreign = {.unserved = "the communicator reaches outside MPI_COMM_WORLD"};
static communicator over_limit = {.unserved =
                                      "too many communicators were in use, or memory ran out"};
static communicator fault_tolerant = {.unserved = "the job is fault-tolerant"};
static communicator on_gpu = {.unserved = "a GPU runtime is loaded"};

static int keyval = MPI_KEYVAL_INVALID;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static communicator *alive;
static _Atomic int alive_count;

communicator *_Atomic world_communicator;

/* A call that is freeing a communicator. The delete callbacks of the program's attributes may still
 * make collectives on it, so its state outlasts its attribute. */
typedef struct pending_free {
    MPI_Comm comm;
    communicator *state; /* NULL while the attribute holds it, or there is none */
    struct pending_free *outer;
} pending_free;

static _Thread_local pending_free *pending_frees;

static pending_free *pending_free_of(MPI_Comm comm)
{
    pending_free *pending = pending_frees;
    while (pending && pending->comm != comm)
        pending = pending->outer;
    return pending;
}

static void disconnect(communicator *c)
{
    report_note_refusals(&c->mpi.endpoint, c->members.size);
    mpi_endpoint_close(&c->mpi);
}

static void destroy(communicator *c)
{
    if (c->is_connected)
        disconnect(c);
    autotuner_close(c->autotuner);
    planner_free(&c->planner);
    members_free(&c->members);
    free(c);
}

static void release(communicator *c)
{
    if (!c || !c->members.size)
        return;
    pthread_mutex_lock(&lock);
    communicator **link = &alive;
    while (*link != c)
        link = &(*link)->next;
    *link = c->next;
    pthread_mutex_unlock(&lock);
    alive_count--;
    destroy(c);
}

static int delete_attribute(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)key, (void)extra;
    pending_free *const pending = pending_free_of(comm);
    if (pending)
        pending->state = value;
    else if (library.is_running)
        release(value);
    return MPI_SUCCESS;
}

static int skip_attribute(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *copies)
{
    (void)comm, (void)key, (void)extra, (void)value, (void)copy;
    *copies = false;
    return MPI_SUCCESS;
}

static int free_with(__typeof__(PMPI_Comm_free) *routine, MPI_Comm *comm)
{
    if (!library.is_running || !comm)
        return routine(comm);
    pending_free pending = {*comm, NULL, pending_frees};
    pending_frees = &pending;
    const int result = routine(comm);
    pending_frees = pending.outer;
    release(pending.state);
    return result;
}

#define INTERPOSE_FREE(name)                                                                       \
    INTERPOSED int PMPI_##name(MPI_Comm *comm)                                                     \
    {                                                                                              \
        return free_with(PMPI(name), comm);                                                        \
    }                                                                                              \
                                                                                                   \
    INTERPOSED int MPI_##name(MPI_Comm *comm)                                                      \
    {                                                                                              \
        return NEXT_TOOL_OR(PMPI_##name, "MPI_" #name)(comm);                                      \
    }

INTERPOSE_FREE(Comm_free)
INTERPOSE_FREE(Comm_disconnect)

void communicators_start(void)
{
    PMPI(Comm_create_keyval)(skip_attribute, delete_attribute, &keyval, NULL);
}

/* The attributes stay, since some of their communicators may be half freed. */
void communicators_end(void)
{
    world_communicator = NULL;
    PMPI(Comm_free_keyval)(&keyval);
    while (alive) {
        communicator *const c = alive;
        alive = c->next;
        destroy(c);
    }
}

static fo_status describe(communicator *c, MPI_Comm comm, fo_error *error)
{
    const members *const m = &c->members;
    c->comm = comm;
    TRY(members_find(comm, &c->members, error));
    c->planner = (planner){.policy = &library.settings.policy,
                           .set = &m->set,
                           .pe = m->rank,
                           .spans_hosts = m->spans_hosts,
                           .oversubscribed = m->oversubscribed,
                           .has_native = true,
                           .adaptive = m->size > 1 ? library.settings.policy.adaptive : 0};
    return FO_OK;
}

/* Collective. */
static bool any_rank_has_gpu(MPI_Comm comm, int rank)
{
    const bool has_gpu = mpi_on_any_rank(comm, gpu_runtime());
    if (has_gpu && rank == 0)
        warn_once(&on_gpu, "a GPU runtime is loaded, so the MPI library serves the calls; if "
                           "all buffers are in host memory, set FANOUT_HOST_BUFFERS=1");
    return has_gpu;
}

static communicator *create(MPI_Comm comm)
{
    int is_inter, rank;
    if (library.is_fault_tolerant)
        return &fault_tolerant;
    PMPI(Comm_rank)(comm, &rank);
    PMPI(Comm_test_inter)(comm, &is_inter);
    if (is_inter)
        return &inter;
    fo_error error;
    communicator *const c = allocate(1, sizeof *c);
    fo_status status = c ? describe(c, comm, &error) : FAIL_MEMORY(&error);
    /* The other side of a spawn may not have the drop-in, and must not be asked. */
    const bool is_foreign = status == FO_UNSUPPORTED;
    if (++alive_count > MAX_SERVED)
        status = FAIL(&error, FO_TOO_LARGE, "too many communicators");
    const bool has_gpu = !is_foreign && any_rank_has_gpu(comm, rank);
    if (is_foreign || has_gpu || mpi_agree(comm, status, &error) != FO_OK || !c) {
        alive_count--;
        if (c)
            destroy(c);
        return is_foreign ? &foreign : has_gpu ? &on_gpu : &over_limit;
    }
    pthread_mutex_lock(&lock);
    c->next = alive;
    alive = c;
    pthread_mutex_unlock(&lock);
    return c;
}

static __attribute__((cold)) communicator *attach(MPI_Comm comm)
{
    pending_free *const pending = pending_free_of(comm);
    if (pending)
        return pending->state ? pending->state : (pending->state = create(comm));
    communicator *const c = create(comm);
    PMPI(Comm_set_attr)(comm, keyval, c);
    if (comm == MPI_COMM_WORLD && c->members.size)
        world_communicator = c;
    return c;
}

communicator *communicator_find(MPI_Comm comm)
{
    int is_known;
    communicator *c;
    if (!library.is_running)
        return &not_running;
    if (comm == MPI_COMM_NULL || PMPI(Comm_get_attr)(comm, keyval, &c, &is_known) != MPI_SUCCESS)
        return &null_handle;
    return is_known ? c : attach(comm);
}

void communicator_connect(communicator *c)
{
    static const char UNCONNECTED[] = "its ranks could not share memory";
    fo_error error;
    c->is_connected =
        mpi_endpoint_open(c->comm, c->members.locations, true, &c->mpi, &error) == FO_OK;
    c->unserved = c->is_connected ? NULL : UNCONNECTED;
    if (!c->is_connected && c->members.rank == 0)
        warn_once(UNCONNECTED, "%s; the MPI library serves that communicator", error.text);
}
