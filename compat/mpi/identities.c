#include "compat/mpi/identities.h"

#include "base/memory.h"
#include "base/random.h"
#include "compat/mpi/communicators.h"
#include "compat/mpi/library.h"

#include <pthread.h>
#include <stdlib.h>

static int keyval = MPI_KEYVAL_INVALID;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static identity *alive;

/* A call that is freeing a communicator. The delete callbacks of the program's attributes may still
 * make collectives on it, so its identity outlasts its attribute. */
typedef struct pending_free {
    MPI_Comm comm;
    identity *identity; /* NULL while the attribute holds it, or there is none */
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

static identity *create(identity initial)
{
    identity *const made = malloc(sizeof *made);
    if (!made)
        library_abort("a new communicator", &(fo_error){FO_TOO_LARGE, "out of memory"});
    *made = initial;
    pthread_mutex_lock(&lock);
    made->next = alive;
    made->link = &alive;
    if (alive)
        alive->link = &made->next;
    alive = made;
    pthread_mutex_unlock(&lock);
    return made;
}

static void destroy(identity *i)
{
    pthread_mutex_lock(&lock);
    *i->link = i->next;
    if (i->next)
        i->next->link = i->link;
    pthread_mutex_unlock(&lock);
    if (i->state)
        communicator_release(i->state);
    free(i);
}

static uint64_t child_id(const identity *parent, uint64_t number)
{
    return parent->id ? hash_mix(parent->id + hash_mix(number)) : 0;
}

/* Open MPI's MPI_Comm_create_group copies attributes too, but only some of the ranks call it. */
static _Thread_local bool is_in_constructor __attribute__((tls_model("initial-exec")));

/* This sees every kind of duplicate, also the non-blocking ones. */
static int copy_attribute(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *copies)
{
    (void)comm, (void)key, (void)extra;
    identity *const parent = value;
    *copies = library.is_running && !is_in_constructor;
    if (*copies)
        *(identity **)copy = create((identity){child_id(parent, 2 * ++parent->duplicates),
                                               .digest = parent->digest, .ends_with_handle = true});
    return MPI_SUCCESS;
}

static int delete_attribute(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)key, (void)extra;
    if (!library.is_running)
        return MPI_SUCCESS;
    identity *const i = value;
    pending_free *const pending = pending_free_of(comm);
    i->ends_with_handle = false;
    if (i->state)
        communicator_forget_handle(i->state);
    if (pending)
        pending->identity = i;
    else
        destroy(i);
    return MPI_SUCCESS;
}

static identity *attach(MPI_Comm comm, identity initial)
{
    identity *const made = create(initial);
    PMPI(Comm_set_attr)(comm, keyval, made);
    return made;
}

identity *identity_of(MPI_Comm comm)
{
    int is_known;
    identity *found;
    pending_free *const pending = pending_free_of(comm);
    if (pending && pending->identity)
        return pending->identity;
    if (comm == MPI_COMM_NULL ||
        PMPI(Comm_get_attr)(comm, keyval, &found, &is_known) != MPI_SUCCESS)
        return NULL;
    return is_known  ? found
           : pending ? (pending->identity = create((identity){0}))
                     : attach(comm, (identity){0});
}

void identities_start(void)
{
    PMPI(Comm_create_keyval)(copy_attribute, delete_attribute, &keyval, NULL);
    attach(MPI_COMM_WORLD, (identity){.id = 1, .ends_with_handle = true});
    attach(MPI_COMM_SELF, (identity){.id = 2, .ends_with_handle = true});
}

/* The attributes stay, since some of their communicators may be half freed. */
void identities_end(void)
{
    PMPI(Comm_free_keyval)(&keyval);
    while (alive)
        destroy(alive);
}

/* `parent` is MPI_COMM_NULL unless all its ranks have made the call. */
static int adopt(int result, MPI_Comm parent, const MPI_Comm *child)
{
    is_in_constructor = false;
    if (result != MPI_SUCCESS || !library.is_running)
        return result;
    identity *const p = identity_of(parent);
    const uint64_t id = p ? child_id(p, 2 * ++p->other_children + 1) : 0;
    if (*child != MPI_COMM_NULL)
        attach(*child, (identity){id, .ends_with_handle = true});
    return result;
}

static int free_with(__typeof__(PMPI_Comm_free) *routine, MPI_Comm *comm)
{
    if (!library.is_running || !comm)
        return routine(comm);
    pending_free pending = {*comm, NULL, pending_frees};
    pending_frees = &pending;
    const int result = routine(comm);
    pending_frees = pending.outer;
    if (pending.identity)
        destroy(pending.identity);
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

#define CONSTRUCTOR(name, parent, parameters, arguments)                                           \
    FOLLOW(name, parameters, arguments,                                                            \
           (is_in_constructor = true, adopt(PMPI(name) arguments, parent, made)))
/* NOLINTEND(bugprone-macro-parentheses) */

FOLLOW(Comm_free, (MPI_Comm * comm), (comm), free_with(PMPI(Comm_free), comm))
FOLLOW(Comm_disconnect, (MPI_Comm * comm), (comm), free_with(PMPI(Comm_disconnect), comm))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the libraries' names differ */
CONSTRUCTOR(Comm_split, comm, (MPI_Comm comm, int color, int key, MPI_Comm *made),
            (comm, color, key, made))
CONSTRUCTOR(Comm_split_type, comm,
            (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made),
            (comm, type, key, info, made))
CONSTRUCTOR(Comm_create, comm, (MPI_Comm comm, MPI_Group group, MPI_Comm *made),
            (comm, group, made))
CONSTRUCTOR(Cart_create, comm,
            (MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder,
             MPI_Comm *made),
            (comm, ndims, dims, periods, reorder, made))
CONSTRUCTOR(Cart_sub, comm, (MPI_Comm comm, const int remain_dims[], MPI_Comm *made),
            (comm, remain_dims, made))
CONSTRUCTOR(Graph_create, comm,
            (MPI_Comm comm, int nnodes, const int index[], const int edges[], int reorder,
             MPI_Comm *made),
            (comm, nnodes, index, edges, reorder, made))
CONSTRUCTOR(Dist_graph_create, comm,
            (MPI_Comm comm, int n, const int sources[], const int degrees[],
             const int destinations[], const int weights[], MPI_Info info, int reorder,
             MPI_Comm *made),
            (comm, n, sources, degrees, destinations, weights, info, reorder, made))
CONSTRUCTOR(Dist_graph_create_adjacent, comm,
            (MPI_Comm comm, int indegree, const int sources[], const int sourceweights[],
             int outdegree, const int destinations[], const int destweights[], MPI_Info info,
             int reorder, MPI_Comm *made),
            (comm, indegree, sources, sourceweights, outdegree, destinations, destweights, info,
             reorder, made))
CONSTRUCTOR(Comm_create_group, MPI_COMM_NULL,
            (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made), (comm, group, tag, made))
CONSTRUCTOR(Intercomm_merge, MPI_COMM_NULL, (MPI_Comm comm, int high, MPI_Comm *made),
            (comm, high, made))
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
