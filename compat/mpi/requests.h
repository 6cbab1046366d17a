/* The requests of the non-blocking and persistent calls that the drop-in serves.
 *
 * The program gets a real handle, which converts to Fortran and may stand in any array: that of a
 * persistent receive which is never started. Such handles are reused, since making a generalized
 * request for each call would take as long as a small call. */
#ifndef COMPAT_MPI_REQUESTS_H
#define COMPAT_MPI_REQUESTS_H

#include "compat/mpi/call.h"
#include "compat/mpi/progress.h"

typedef enum request_state {
    REQUEST_UNUSED,
    REQUEST_INACTIVE,
    REQUEST_STARTED,
    REQUEST_DELIVERED /* the result is in the program's buffer, and no wait or test has said so */
} request_state;

typedef struct served_request {
    background_task background;
    MPI_Request handle;
    request_state state;
    bool is_persistent;
    prepared_call call;
    task_queue own_queue;
    mpi_endpoint *own; /* NULL unless it is persistent */
    struct served_request *next_unused;
} served_request;

/* How many are started or delivered, and how many are persistent or active. */
extern _Atomic unsigned requests_active __attribute__((visibility("hidden")));
extern _Atomic unsigned requests_in_use __attribute__((visibility("hidden")));

/* Starts a non-blocking call. */
MPI_Request request_start(const prepared_call *call);

/* Persistent calls may start in any order, so each gets an endpoint of its own. */
MPI_Request request_make_persistent(const prepared_call *call);

/* NULL if the handle is the library's. */
served_request *request_find(MPI_Request handle);

static inline served_request *request_find_active(MPI_Request handle)
{
    served_request *const r = request_find(handle);
    return r && r->state != REQUEST_INACTIVE ? r : NULL;
}

/* For an active request whose task has ended. Completing includes delivering, and sets `handle` to
 * MPI_REQUEST_NULL unless the request is persistent. */
void request_deliver(served_request *r);
void request_complete(served_request *r, MPI_Request *handle);

/* MPI_Start and MPI_Request_free. */
int request_restart(served_request *r);
int request_free(served_request *r, MPI_Request *handle);

void requests_start(void);

/* Finishes the calls that are still active. The requests that the program holds stay valid. */
void requests_end(void);

#endif
