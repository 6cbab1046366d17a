/* scripts/testbed preloads this, to mend two habits of MPICH over UCX's TCP transport. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <poll.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/types.h>

unsigned ucp_worker_progress(void *worker);
void *ucp_disconnect_nb(void *endpoint);
ssize_t read(int fd, void *buffer, size_t bytes);

static _Thread_local void *last_worker;
static _Thread_local bool is_finalizing;

/* MPICH has no setting to yield when idle, so with more ranks than cores each message would wait
 * for a time slice. */
unsigned ucp_worker_progress(void *worker)
{
    static _Thread_local unsigned (*next)(void *);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "ucp_worker_progress");
    last_worker = worker;
    const unsigned events = next(worker);
    if (!events)
        sched_yield();
    return events;
}

void *ucp_disconnect_nb(void *endpoint)
{
    void *(*next)(void *);
    *(void **)&next = dlsym(RTLD_NEXT, "ucp_disconnect_nb");
    is_finalizing = true;
    return next(endpoint);
}

/* In MPI_Finalize a rank disconnects, and then blocks in the launcher's barrier. A slower rank
 * cannot disconnect without its answer, so it must make progress while it waits. */
ssize_t read(int fd, void *buffer, size_t bytes)
{
    static _Thread_local ssize_t (*next)(int, void *, size_t);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "read");
    const char *const launcher_fd = is_finalizing ? getenv("PMI_FD") : NULL;
    if (launcher_fd && last_worker && fd == strtol(launcher_fd, NULL, 10)) {
        is_finalizing = false;
        while (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) == 0)
            ucp_worker_progress(last_worker);
    }
    return next(fd, buffer, bytes);
}
