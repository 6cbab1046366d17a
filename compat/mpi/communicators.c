#include "compat/mpi/communicators.h"

#include "base/memory.h"
#include "base/random.h"
#include "compat/common/report.h"
#include "compat/mpi/gpu.h"
#include "compat/mpi/library.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MIN_IDLE = 8,
    MAX_IDLE_WEIGHT = 1 << 14, /* see weight_of */
    MAX_LINKED = 128 /* each takes one of the library's communicators, of which MPICH has 2048 */
};

const char ON_AN_INTERCOMMUNICATOR[] = "it is on an intercommunicator";
static const char ON_GPU[] = "a GPU runtime is loaded";
static const char UNSHARED[] = "its ranks could not share memory";
static const char OVER_LIMIT[] = "too many communicators between hosts were in use";

/* These stand for every communicator that is not served for their reason. */
static communicator not_running = {.unserved = "it came before MPI_Init or after MPI_Finalize"};
static communicator null_handle = {.unserved = "the communicator is invalid"};
static communicator unknown = {.unserved = "the communicator's constructor bypassed fanout"};
static communicator inter = {.unserved = ON_AN_INTERCOMMUNICATOR};
static communicator foreign = {.unserved = "the communicator reaches outside MPI_COMM_WORLD"};
static communicator fault_tolerant = {.unserved = "the job is fault-tolerant"};

communicator *_Atomic communicator_cache[1 << HANDLE_BITS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static communicator *idle;  /* with their members and plans, the latest first */
static communicator *spare; /* without */
static size_t idle_weight;
static _Atomic int linked_count;

static void check(fo_status status, const fo_error *error)
{
    if (status != FO_OK)
        library_abort("setting up a communicator", error);
}

/* The memory of its members and plans, roughly, in units of a program's action. */
static size_t weight_of(const communicator *c)
{
    return 16 + (size_t)c->members.size + 2 * c->planner.kept_actions;
}

/* Moves the idle ones after the first `kept` to the spare ones. */
static void trim_idle(int kept)
{
    communicator **link = &idle;
    for (; *link && kept > 0; kept--)
        link = &(*link)->next;
    for (communicator *c; (c = *link); spare = c) {
        *link = c->next;
        idle_weight -= weight_of(c);
        planner_free(&c->planner);
        members_free(&c->members);
        c->next = spare;
    }
}

void communicator_forget_handle(communicator *c)
{
    if (c->members.size)
        atomic_compare_exchange_strong(&communicator_cache[handle_hash(c->comm)], &c, NULL);
}

void communicator_close_endpoint(mpi_endpoint *end)
{
    report_note_refusals(&end->endpoint, end->endpoint.pes);
    if (end->endpoint.has_remote_peers)
        linked_count--;
    mpi_endpoint_close(end);
}

void communicator_release(communicator *c)
{
    if (!c->members.size || --c->references)
        return;
    communicator_forget_handle(c);
    if (c->is_connected)
        communicator_close_endpoint(&c->mpi);
    if (c->autotuner)
        planner_free(&c->planner); /* its plans point into the autotuner */
    autotuner_close(c->autotuner);
    pthread_mutex_lock(&lock);
    c->next = idle;
    idle = c;
    idle_weight += weight_of(c);
    if (idle_weight > MAX_IDLE_WEIGHT)
        trim_idle(MIN_IDLE);
    pthread_mutex_unlock(&lock);
}

void communicators_start(void)
{
    identities_start();
}

void communicators_end(void)
{
    identities_end();
    trim_idle(0);
    for (communicator *c; (c = spare); free(c))
        spare = c->next;
}

/* One with the same members, known by either number. The other is 0. */
static communicator *take_idle(uint64_t original, uint64_t digest)
{
    pthread_mutex_lock(&lock);
    communicator **link = &idle;
    while (*link && (original ? (*link)->original != original : (*link)->members.digest != digest))
        link = &(*link)->next;
    communicator *const c = *link;
    if (c) {
        *link = c->next;
        idle_weight -= weight_of(c);
    }
    pthread_mutex_unlock(&lock);
    return c;
}

static communicator *describe(const members *listed)
{
    fo_error error;
    pthread_mutex_lock(&lock);
    communicator *c = spare;
    spare = c ? c->next : NULL;
    pthread_mutex_unlock(&lock);
    if (!c && !(c = allocate(1, sizeof *c)))
        library_abort("setting up a communicator", &(fo_error){FO_TOO_LARGE, "out of memory"});
    members *const m = &c->members;
    *m = *listed;
    check(members_describe(m, &error), &error);
    c->planner = (planner){.policy = &library.settings.policy,
                           .set = &m->set,
                           .pe = m->rank,
                           .spans_hosts = m->spans_hosts,
                           .oversubscribed = m->oversubscribed,
                           .has_native = true,
                           .adaptive = m->size > 1 ? library.settings.policy.adaptive : 0};
    return c;
}

static bool is_inter(MPI_Comm comm)
{
    int answer = false;
    PMPI(Comm_test_inter)(comm, &answer);
    return answer;
}

static communicator *find_members(MPI_Comm comm, uint64_t original)
{
    members listed;
    fo_error error;
    communicator *c = take_idle(original, 0);
    if (c)
        return c;
    if (is_inter(comm))
        return &inter;
    const fo_status status = members_list(comm, &listed, &error);
    if (status != FO_UNSUPPORTED)
        check(status, &error);
    c = status == FO_OK ? take_idle(0, listed.digest) : &foreign;
    if (!c)
        return describe(&listed);
    members_free(&listed);
    return c;
}

static communicator *create(MPI_Comm comm, identity *i)
{
    communicator *const c = find_members(comm, i->original);
    if (!c->members.size)
        return c;
    c->original = i->original;
    c->comm = comm;
    c->unserved = NULL;
    c->autotuner = NULL;
    c->is_connected = false;
    c->is_alone = c->members.size == 1 && !library.settings.policy.counts_calls &&
                  !library.settings.policy.native;
    c->identity = i;
    c->endpoints = 0;
    c->references = 1;
    return c;
}

communicator *communicator_find(MPI_Comm comm)
{
    if (!library.is_running)
        return &not_running;
    if (library.is_fault_tolerant)
        return &fault_tolerant;
    identity *const i = identity_of(comm);
    if (!i)
        return comm == MPI_COMM_NULL ? &null_handle : is_inter(comm) ? &inter : &unknown;
    if (!i->state)
        i->state = create(comm, i);
    if (!i->is_ending && i->state->members.size)
        communicator_cache[handle_hash(comm)] = i->state;
    return i->state;
}

static const char *refuse_for_gpu(const communicator *c)
{
    if (c->members.rank == 0)
        warn_once(ON_GPU, "a GPU runtime is loaded, so the MPI library serves the calls; if "
                          "all buffers are in host memory, set FANOUT_HOST_BUFFERS=1");
    return ON_GPU;
}

static const char *why_unshared(const communicator *c)
{
    const fo_error *const fault = c->members.size > 1 ? mpi_transport_fault() : NULL;
    if (fault && c->members.rank == 0)
        warn_once(UNSHARED, "%s; the MPI library serves the calls", fault->text);
    return fault ? UNSHARED : NULL;
}

/* All ranks of a host learn the `mark` of the first of them that comes here. */
static void join(communicator *c, bool mark, mpi_endpoint *end)
{
    fo_error error;
    const members *const m = &c->members;
    const uint64_t key = hash_mix(hash_mix(c->identity->id + m->digest) + c->endpoints++);
    const mpi_group g = {key, m->rank, m->size, m->locations, .shares = true, .mark = mark};
    check(mpi_endpoint_join(&g, end, &error), &error);
    if (m->spans_hosts) {
        linked_count++;
        mpi_endpoint_link(c->comm, end);
    }
}

/* Collective. Gives the communicator an id if it has none, and returns why it cannot be served. */
static const char *agree(communicator *c, bool has_gpu)
{
    enum { ID, HAS_GPU, IS_OVER_LIMIT, VALUES };
    uint64_t values[VALUES] = {c->members.rank ? 0 : mpi_new_key(), has_gpu,
                               c->members.spans_hosts && linked_count >= MAX_LINKED};
    PMPI(Allreduce)(MPI_IN_PLACE, values, VALUES, MPI_UINT64_T, MPI_BOR, c->comm);
    if (!c->identity->id)
        c->identity->id = values[ID];
    return values[HAS_GPU] ? refuse_for_gpu(c) : values[IS_OVER_LIMIT] ? OVER_LIMIT : NULL;
}

/* The rank that comes first decides for all whether buffers may be on a GPU. */
bool communicator_connect_at_once(communicator *c)
{
    if (c->members.spans_hosts || (!c->identity->id && c->members.size > 1))
        return false;
    if ((c->unserved = why_unshared(c)))
        return true;
    join(c, gpu_runtime(), &c->mpi);
    c->is_connected = !c->mpi.segment.is_marked;
    if (!c->is_connected) {
        communicator_close_endpoint(&c->mpi);
        c->unserved = refuse_for_gpu(c);
    }
    return true;
}

/* MPI_COMM_WORLD is set up only once, and so can afford to ask every rank about its GPU. */
void communicator_connect(communicator *c)
{
    if (c->comm != MPI_COMM_WORLD && communicator_connect_at_once(c))
        return;
    if ((c->unserved = why_unshared(c)) || (c->unserved = agree(c, gpu_runtime())))
        return;
    join(c, false, &c->mpi);
    c->is_connected = true;
}

const char *communicator_open_endpoint(communicator *c, mpi_endpoint *end)
{
    const char *const why_not = c->members.spans_hosts ? agree(c, false) : NULL;
    if (!why_not)
        join(c, false, end);
    return why_not;
}
