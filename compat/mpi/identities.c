#include "compat/mpi/identities.h"

#include "base/memory.h"
#include "base/random.h"
#include "compat/mpi/communicators.h"
#include "compat/mpi/library.h"

#include <pthread.h>
#include <stdlib.h>

/* Open MPI ends a communicator within MPI_Comm_free. MPICH does so only once its requests have
 * completed, which an attribute shows. In Open MPI one would add a quarter to a constructor's time.
 */
#ifdef OPEN_MPI
enum { USES_ATTRIBUTE = false };
#else
enum { USES_ATTRIBUTE = true };
#endif

static int keyval = MPI_KEYVAL_INVALID;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static identity *table[1 << HANDLE_BITS];

/* A call that is freeing a communicator. The delete callbacks of the program's attributes may still
 * make collectives on it, so its identity outlasts its place in the table. */
typedef struct pending_free {
    MPI_Comm comm;
    identity *identity; /* NULL while the table holds it, or there is none */
    struct pending_free *outer;
} pending_free;

static _Thread_local pending_free *pending_frees __attribute__((tls_model("initial-exec")));

static pending_free *pending_free_of(MPI_Comm comm)
{
    pending_free *pending = pending_frees;
    while (pending && pending->comm != comm)
        pending = pending->outer;
    return pending;
}

static identity **link_to(MPI_Comm comm)
{
    identity **link = &table[handle_hash(comm)];
    while (*link && (*link)->comm != comm)
        link = &(*link)->next;
    return link;
}

identity *identity_of(MPI_Comm comm)
{
    pthread_mutex_lock(&lock);
    identity *const found = *link_to(comm);
    pthread_mutex_unlock(&lock);
    const pending_free *const pending = found ? NULL : pending_free_of(comm);
    return pending ? pending->identity : found;
}

/* Gives the handle's place in the table to `added`, and returns what had it. Either may be NULL. */
static identity *replace(MPI_Comm comm, identity *added)
{
    pthread_mutex_lock(&lock);
    identity **const link = link_to(comm), *const old = *link, *const rest = old ? old->next : NULL;
    *link = added ? added : rest;
    if (added) {
        added->next = rest;
        added->is_ending = false;
    }
    pthread_mutex_unlock(&lock);
    if (old)
        old->is_ending = true;
    if (old && old->state)
        communicator_forget_handle(old->state);
    return old;
}

static void destroy(identity *i)
{
    if (i && i->state)
        communicator_release(i->state);
    free(i);
}

/* A duplicate inherits the attribute. It is thus always the oldest, and the last to be deleted. */
static int copy_attribute(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *copies)
{
    (void)comm, (void)key, (void)extra;
    *(void **)copy = value;
    *copies = true;
    return MPI_SUCCESS;
}

static int delete_attribute(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)key, (void)value, (void)extra;
    identity *const ended = replace(comm, NULL);
    pending_free *const pending = pending_free_of(comm);
    if (pending && !pending->identity)
        pending->identity = ended;
    else
        destroy(ended);
    return MPI_SUCCESS;
}

static void add(identity initial, bool is_duplicate)
{
    static _Atomic uint64_t originals;
    identity *const made = malloc(sizeof *made);
    if (!made)
        library_abort("a new communicator", &(fo_error){FO_TOO_LARGE, "out of memory"});
    *made = initial;
    made->original = is_duplicate ? initial.original : ++originals;
    if (USES_ATTRIBUTE && !is_duplicate)
        PMPI(Comm_set_attr)(made->comm, keyval, NULL);
    destroy(replace(made->comm, made));
}

void identities_start(void)
{
    if (USES_ATTRIBUTE)
        PMPI(Comm_create_keyval)(copy_attribute, delete_attribute, &keyval, NULL);
    add((identity){MPI_COMM_WORLD, .id = 1}, false);
    add((identity){MPI_COMM_SELF, .id = 2}, false);
}

/* The attributes stay, since some of their communicators may be half freed. */
void identities_end(void)
{
    if (USES_ATTRIBUTE)
        PMPI(Comm_free_keyval)(&keyval);
    for (size_t i = 0; i < LENGTH(table); i++)
        while (table[i])
            destroy(replace(table[i]->comm, NULL));
}

typedef enum relation {
    DUPLICATE,
    CHILD,    /* all ranks of the parent make the call */
    UNRELATED /* they need not, or there is no parent */
} relation;

static int adopt(int result, relation r, MPI_Comm parent, const MPI_Comm *made)
{
    if (result != MPI_SUCCESS || !library.is_running)
        return result;
    identity *const p = r == UNRELATED ? NULL : identity_of(parent);
    const uint64_t id = p && p->id ? hash_mix(p->id + hash_mix(++p->children)) : 0;
    if (r == DUPLICATE && p)
        add((identity){*made, id, .original = p->original}, true);
    else if (r != DUPLICATE && *made != MPI_COMM_NULL)
        add((identity){*made, .id = id}, false);
    return result;
}

static int free_with(__typeof__(PMPI_Comm_free) *routine, MPI_Comm *comm)
{
    if (!library.is_running || !comm)
        return routine(comm);
    pending_free pending = {*comm, USES_ATTRIBUTE ? NULL : replace(*comm, NULL), pending_frees};
    pending_frees = &pending;
    const int result = routine(comm);
    pending_frees = pending.outer;
    const bool lives_on = result != MPI_SUCCESS && !USES_ATTRIBUTE && pending.identity;
    destroy(lives_on ? replace(pending.comm, pending.identity) : pending.identity);
    return result;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses */
/* The work is in the PMPI_ name, which tools and the Fortran bindings call. */
#define FOLLOW(name, parameters, arguments, call)                                                  \
    INTERPOSED int PMPI_##name parameters                                                          \
    {                                                                                              \
        return call;                                                                               \
    }                                                                                              \
                                                                                                   \
    INTERPOSED int MPI_##name parameters                                                           \
    {                                                                                              \
        return NEXT_TOOL_OR(PMPI_##name, "MPI_" #name) arguments;                                  \
    }

#define CONSTRUCTOR(name, relation, parameters, arguments)                                         \
    FOLLOW(name, parameters, arguments, adopt(PMPI(name) arguments, relation, comm, made))
/* NOLINTEND(bugprone-macro-parentheses) */

FOLLOW(Comm_free, (MPI_Comm * comm), (comm), free_with(PMPI(Comm_free), comm))
FOLLOW(Comm_disconnect, (MPI_Comm * comm), (comm), free_with(PMPI(Comm_disconnect), comm))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the libraries' names differ */
CONSTRUCTOR(Comm_dup, DUPLICATE, (MPI_Comm comm, MPI_Comm *made), (comm, made))
CONSTRUCTOR(Comm_dup_with_info, DUPLICATE, (MPI_Comm comm, MPI_Info info, MPI_Comm *made),
            (comm, info, made))
CONSTRUCTOR(Comm_idup, DUPLICATE, (MPI_Comm comm, MPI_Comm *made, MPI_Request *pending),
            (comm, made, pending))
CONSTRUCTOR(Comm_split, CHILD, (MPI_Comm comm, int color, int key, MPI_Comm *made),
            (comm, color, key, made))
CONSTRUCTOR(Comm_split_type, CHILD,
            (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made),
            (comm, type, key, info, made))
CONSTRUCTOR(Comm_create, CHILD, (MPI_Comm comm, MPI_Group group, MPI_Comm *made),
            (comm, group, made))
CONSTRUCTOR(Cart_create, CHILD,
            (MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder,
             MPI_Comm *made),
            (comm, ndims, dims, periods, reorder, made))
CONSTRUCTOR(Cart_sub, CHILD, (MPI_Comm comm, const int remain_dims[], MPI_Comm *made),
            (comm, remain_dims, made))
CONSTRUCTOR(Graph_create, CHILD,
            (MPI_Comm comm, int nnodes, const int index[], const int edges[], int reorder,
             MPI_Comm *made),
            (comm, nnodes, index, edges, reorder, made))
CONSTRUCTOR(Dist_graph_create, CHILD,
            (MPI_Comm comm, int n, const int sources[], const int degrees[],
             const int destinations[], const int weights[], MPI_Info info, int reorder,
             MPI_Comm *made),
            (comm, n, sources, degrees, destinations, weights, info, reorder, made))
CONSTRUCTOR(Dist_graph_create_adjacent, CHILD,
            (MPI_Comm comm, int indegree, const int sources[], const int sourceweights[],
             int outdegree, const int destinations[], const int destweights[], MPI_Info info,
             int reorder, MPI_Comm *made),
            (comm, indegree, sources, sourceweights, outdegree, destinations, destweights, info,
             reorder, made))
CONSTRUCTOR(Comm_create_group, UNRELATED, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made),
            (comm, group, tag, made))
CONSTRUCTOR(Intercomm_merge, UNRELATED, (MPI_Comm comm, int high, MPI_Comm *made),
            (comm, high, made))
#if MPI_VERSION >= 4
CONSTRUCTOR(Comm_idup_with_info, DUPLICATE,
            (MPI_Comm comm, MPI_Info info, MPI_Comm *made, MPI_Request *pending),
            (comm, info, made, pending))
FOLLOW(Comm_create_from_group,
       (MPI_Group group, const char *tag, MPI_Info info, MPI_Errhandler handler, MPI_Comm *made),
       (group, tag, info, handler, made),
       adopt(PMPI(Comm_create_from_group)(group, tag, info, handler, made), UNRELATED,
             MPI_COMM_NULL, made))
#endif
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
