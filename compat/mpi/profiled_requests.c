/* A request leaves the table for as long as a routine has it, since another thread may get the same
 * handle as soon as it is freed. */
#include "compat/mpi/profiled_requests.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static numbering handles_seen;
static profiled_request *by_handle;
static size_t capacity;

/* The collectives among a routine's requests. */
typedef struct taken_requests {
    int64_t entry_ns;
    int count;
    struct {
        int index;
        profiled_request call;
    } items[];
} taken_requests;

/* Without memory, the request's later time is not counted. */
void profiled_requests_add(MPI_Request handle, profiled_request call)
{
    uint32_t number;
    pthread_mutex_lock(&lock);
    if (handle != MPI_REQUEST_NULL &&
        RESERVE(by_handle, capacity, (size_t)handles_seen.count + 1) &&
        numbering_get(&handles_seen, (uintptr_t)handle, &number))
        by_handle[number] = call;
    pthread_mutex_unlock(&lock);
}

void *profiled_requests_before(int count, const MPI_Request *handles)
{
    taken_requests *taken = NULL;
    uint32_t number;
    pthread_mutex_lock(&lock);
    for (int i = 0; handles && handles_seen.count && i < count; i++) {
        if (!numbering_find(&handles_seen, (uintptr_t)handles[i], &number) ||
            by_handle[number].row == NO_ROW)
            continue;
        if (!taken)
            taken = calloc(1, sizeof *taken + (size_t)(count - i) * sizeof *taken->items);
        if (taken) {
            taken->items[taken->count].index = i;
            taken->items[taken->count++].call = by_handle[number];
        }
        by_handle[number].row = NO_ROW;
    }
    pthread_mutex_unlock(&lock);
    if (taken)
        taken->entry_ns = clock_ns();
    return taken;
}

void profiled_requests_after(void *noted, const MPI_Request *handles, bool were_started)
{
    taken_requests *const taken = noted;
    if (!taken)
        return;
    const int64_t share_ns = (clock_ns() - taken->entry_ns) / taken->count;
    for (int i = 0; i < taken->count; i++) {
        const profiled_request call = taken->items[i].call;
        recorder_add_to_row(call.row, share_ns, were_started, call.bytes);
        profiled_requests_add(handles[taken->items[i].index], call);
    }
    free(taken);
}

void profiled_requests_end(void)
{
    numbering_free(&handles_seen);
    free(by_handle);
}
