/* The tasks of non-blocking and persistent calls, from their start to their end.
 *
 * MPI requires them to advance while their rank is blocked in any other MPI call. Open MPI's
 * progress engine takes a callback for that. Under any other library a thread polls the tasks that
 * the program has left alone for a while. Neither may call MPI, so the tasks use only shared
 * memory. */
#ifndef COMPAT_MPI_PROGRESS_H
#define COMPAT_MPI_PROGRESS_H

#include "engine/mpi/pmpi.h"
#include "engine/task.h"

#include <stdatomic.h>

typedef struct background_task {
    coll_task task;
    _Atomic bool is_running; /* while it is, only the functions here may touch the task */
    const void *src;
    void *dst;
    struct background_task *next;
} background_task;

/* The running tasks of one endpoint. A poll passes over all that the engine has, so it gets only
 * the oldest few. The others can wait: a rank that starts one has started the older ones too. It
 * starts zeroed. */
typedef struct task_queue {
    _Atomic unsigned length;
    unsigned admitted_count;
    background_task *admitted, *first_waiting, *last_waiting;
    struct task_queue *next; /* among those that are not empty */
} task_queue;

extern _Atomic unsigned progress_running __attribute__((visibility("hidden")));

/* For a counter with one writer at a time, which needs no locked instruction. */
static inline void progress_add(_Atomic unsigned *counter, int change)
{
    atomic_store_explicit(counter,
                          atomic_load_explicit(counter, memory_order_relaxed) + (unsigned)change,
                          memory_order_release);
}

static inline bool progress_is_needed(void)
{
    return atomic_load_explicit(&progress_running, memory_order_acquire) != 0;
}

static inline bool progress_has_ended(const background_task *t)
{
    return !atomic_load_explicit(&t->is_running, memory_order_acquire);
}

/* Whether tasks may advance outside the program's threads, where its own operators must not run. */
static inline bool progress_uses_thread(void)
{
#ifdef OPEN_MPI
    return false;
#else
    return true;
#endif
}

/* Starts an initialised task, and takes it as far as it can go. It fails only without a thread. */
fo_status progress_start(task_queue *q, background_task *t, fo_error *error);

/* For a call that tests: one poll of every task, and of the library if nothing moved. */
void progress_test(void);

/* One turn of a loop that waits, and that tests the library's requests itself. `polls` starts at 0.
 */
void progress_step(unsigned *polls);

void progress_wait(const background_task *t);

__attribute__((cold)) void progress_wait_for_all(const task_queue *q);

/* Waits for the queue's tasks, so that a blocking call has the endpoint to itself. That call may
 * synchronise its ranks anyway, and each of them starts these tasks before it makes the call. */
static inline void progress_drain(const task_queue *q)
{
    if (atomic_load_explicit(&q->length, memory_order_acquire))
        progress_wait_for_all(q);
}

/* No task may be running. */
void progress_end(void);

#endif
