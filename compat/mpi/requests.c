#include "compat/mpi/requests.h"

#include "base/map.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* Unused requests keep their scratch, since new memory would cost a page fault for each page. */
enum { MAX_UNUSED_SCRATCH = 32 << 20 };

_Atomic unsigned requests_active, requests_in_use;

/* The lock guards the two exported counts, and all that follows. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_threaded;
static numbering handles; /* their places in `all` */
static served_request **all, *unused;
static size_t capacity, unused_scratch;

static void enter(void)
{
    if (is_threaded)
        pthread_mutex_lock(&lock);
}

static void leave(void)
{
    if (is_threaded)
        pthread_mutex_unlock(&lock);
}

served_request *request_find(MPI_Request handle)
{
    uint32_t number;
    enter();
    served_request *const r =
        numbering_find(&handles, (uintptr_t)handle, &number) ? all[number] : NULL;
    const bool is_served = r && r->state != REQUEST_UNUSED;
    leave();
    return is_served ? r : NULL;
}

static COLD served_request *create(const char *name)
{
    uint32_t number;
    served_request *const r = allocate(1, sizeof *r);
    if (!r || PMPI(Recv_init)(NULL, 0, MPI_BYTE, 0, 0, library.alone, &r->handle) != MPI_SUCCESS)
        call_abort(name, FO_TOO_LARGE, "out of memory for a request");
    enter();
    if (handles.count == capacity)
        all = realloc(all, (capacity = 2 * capacity + 1) * sizeof(served_request *));
    if (!all || !numbering_get(&handles, (uintptr_t)r->handle, &number))
        call_abort(name, FO_TOO_LARGE, "out of memory for a request");
    all[number] = r;
    leave();
    return r;
}

/* A non-blocking call's request is counted as active at once. */
static served_request *take(const prepared_call *call, mpi_endpoint *own)
{
    enter();
    served_request *r = unused;
    if (r) {
        unused = r->next_unused;
        unused_scratch -= r->background.task.capacity;
    }
    progress_add(&requests_in_use, 1);
    progress_add(&requests_active, !own);
    leave();
    r = r ? r : create(call->name);
    r->call = *call;
    r->background.src = call->src;
    r->background.dst = call->dst;
    r->own = own;
    r->is_persistent = own;
    communicator_retain(call->communicator);
    r->state = REQUEST_INACTIVE;
    fo_error error;
    if (coll_init(&r->background.task, call->program,
                  own ? &own->endpoint : &call->communicator->mpi.endpoint, &error) != FO_OK)
        library_abort(call->name, &error);
    return r;
}

static void release_call(served_request *r)
{
    if (!r->call.communicator)
        return;
    call_release(&r->call);
    if (r->own)
        communicator_close_endpoint(r->own);
    free(r->own);
    communicator_release(r->call.communicator);
    r->call.communicator = NULL;
}

static void give_back(served_request *r)
{
    coll_task *const task = &r->background.task;
    release_call(r);
    enter();
    progress_add(&requests_in_use, -1);
    progress_add(&requests_active, -(r->state != REQUEST_INACTIVE));
    r->state = REQUEST_UNUSED;
    if (unused_scratch && unused_scratch + task->capacity > MAX_UNUSED_SCRATCH)
        coll_free(task);
    unused_scratch += task->capacity;
    r->next_unused = unused;
    unused = r;
    leave();
}

static void start(served_request *r)
{
    fo_error error;
    r->state = REQUEST_STARTED;
    call_before_start(&r->call);
    r->background.task.op_context = r->call.staging ? r->call.staging->op_context : NULL;
    task_queue *const queue = r->is_persistent ? &r->own_queue : &r->call.communicator->queue;
    if (progress_start(queue, &r->background, &error) != FO_OK)
        library_abort(r->call.name, &error);
}

MPI_Request request_start(const prepared_call *call)
{
    served_request *const r = take(call, NULL);
    start(r);
    return r->handle;
}

MPI_Request request_make_persistent(const prepared_call *call)
{
    mpi_endpoint *const own = malloc(sizeof *own);
    const char *const why_not =
        own ? communicator_open_endpoint(call->communicator, own) : "out of memory for a request";
    if (why_not)
        call_abort(call->name, FO_TOO_LARGE, why_not);
    return take(call, own)->handle;
}

void request_deliver(served_request *r)
{
    if (r->state != REQUEST_STARTED)
        return;
    if (r->background.task.state == TASK_MISMATCHED)
        call_abort(r->call.name, FO_BAD_INPUT,
                   "another rank made a different call; all must make the same collectives, in the "
                   "same order and with the same lengths");
    call_after_completion(&r->call);
    r->state = REQUEST_DELIVERED;
}

static void count_active(int change)
{
    enter();
    progress_add(&requests_active, change);
    leave();
}

void request_complete(served_request *r, MPI_Request *handle)
{
    request_deliver(r);
    if (r->is_persistent) {
        r->state = REQUEST_INACTIVE;
        count_active(-1);
    } else {
        *handle = MPI_REQUEST_NULL;
        give_back(r);
    }
}

/* The request's own communicator may have been freed. */
static int refuse(void)
{
    PMPI(Comm_call_errhandler)(MPI_COMM_WORLD, MPI_ERR_REQUEST);
    return MPI_ERR_REQUEST;
}

int request_restart(served_request *r)
{
    if (r->state != REQUEST_INACTIVE)
        return refuse();
    if (!library.is_running)
        call_abort(r->call.name, FO_UNSUPPORTED, "its request cannot be started in MPI_Finalize");
    count_active(1);
    start(r);
    return MPI_SUCCESS;
}

int request_free(served_request *r, MPI_Request *handle)
{
    if (!progress_has_ended(&r->background))
        return refuse();
    request_deliver(r);
    *handle = MPI_REQUEST_NULL;
    give_back(r);
    return MPI_SUCCESS;
}

void requests_start(void)
{
    int level;
    PMPI(Query_thread)(&level);
    is_threaded = level == MPI_THREAD_MULTIPLE;
}

/* The table stays for the delete callbacks of MPI_COMM_SELF, which run later and may still wait for
 * a request or free it. */
void requests_end(void)
{
    for (uint32_t i = 0; i < handles.count; i++) {
        progress_wait(&all[i]->background);
        request_deliver(all[i]);
        release_call(all[i]);
        coll_free(&all[i]->background.task);
    }
    progress_end();
    for (; unused; unused = unused->next_unused)
        PMPI(Request_free)(&unused->handle);
}
