#include "compat/mpi/progress.h"

#include "engine/backoff.h"
#include "engine/mpi/transport.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>

/* A wake-up takes the program's core for some microseconds, so this costs it under 1%. */
enum { NAP_NS = 1000000, NAPS_BEFORE_PARKING = 100, THREAD_POLLS = 256 };

enum { POLLS_PER_LIBRARY_POLL = 32, MAX_ADMITTED = 16 };

typedef int callback_function(int (*callback)(void));

_Atomic unsigned progress_running;

/* The lock guards the running tasks, their endpoints, and the writes to all that follows. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static task_queue *running;
static bool has_begun, has_thread, is_parked;
static _Atomic bool is_oversubscribed, is_ending;
static _Atomic unsigned poll_count;
static pthread_t thread;
static sem_t unpark;

static void admit(task_queue *q)
{
    for (background_task *t; q->admitted_count < MAX_ADMITTED && (t = q->first_waiting);
         q->admitted_count++) {
        q->first_waiting = t->next;
        t->next = q->admitted;
        q->admitted = t;
        coll_start(&t->task, t->src, t->dst);
    }
}

/* Polls the queue at `place` in the list, and takes it out if that empties it. A task buffers early
 * messages only after many polls, which a caller that is not `patient` cannot make. */
static bool poll_queue(task_queue **place, bool is_patient)
{
    task_queue *const q = *place;
    background_task *ended = NULL, *t;
    int count = 0;
    admit(q);
    for (t = q->admitted; !is_patient && t; t = t->next)
        t->task.idle_polls = POLLS_PER_YIELD;
    const bool has_moved = coll_progress(q->admitted->task.endpoint);
    for (background_task **link = &q->admitted; (t = *link);) {
        if (!coll_test(&t->task)) {
            link = &t->next;
            continue;
        }
        *link = t->next;
        t->next = ended;
        ended = t;
        count++;
    }
    if (!count)
        return has_moved;
    q->admitted_count -= (unsigned)count;
    if (!q->admitted && !q->first_waiting)
        *place = q->next;
    /* Other threads may reuse the queue and the tasks as soon as they see this. */
    progress_add(&q->length, -count);
    progress_add(&progress_running, -count);
    while ((t = ended)) {
        ended = t->next;
        atomic_store_explicit(&t->is_running, false, memory_order_release);
    }
    return true;
}

static bool poll_locked(bool is_patient)
{
    bool has_moved = false;
    for (task_queue **place = &running, *q; (q = *place);) {
        has_moved |= poll_queue(place, is_patient);
        if (*place == q)
            place = &q->next;
    }
    progress_add(&poll_count, 1);
    return has_moved;
}

/* Whoever holds the lock is polling already. That may be this thread, in an operator. */
static bool poll_tasks(bool is_patient)
{
    if (!progress_is_needed() || pthread_mutex_trylock(&lock) != 0)
        return false;
    const bool has_moved = poll_locked(is_patient);
    pthread_mutex_unlock(&lock);
    return has_moved;
}

static int poll_for_library(void)
{
    return poll_tasks(false);
}

static void park_if_idle(void)
{
    pthread_mutex_lock(&lock);
    const bool parks = is_parked = !running;
    pthread_mutex_unlock(&lock);
    if (parks)
        sem_wait(&unpark);
}

/* It naps while the program starts tasks often, since waking it each time would slow the start. */
static void *poll_in_background(void *unused)
{
    for (unsigned idle_naps = 0; !is_ending;) {
        const unsigned polls_before = poll_count;
        nanosleep(&(struct timespec){0, NAP_NS}, NULL);
        const bool is_left_alone = poll_count == polls_before;
        for (int idle = 0; is_left_alone && progress_is_needed() && idle < THREAD_POLLS; idle++) {
            if (poll_tasks(idle > 0))
                idle = 0;
            cpu_relax();
        }
        idle_naps = poll_count == polls_before ? idle_naps + 1 : 0;
        if (idle_naps >= NAPS_BEFORE_PARKING)
            park_if_idle();
    }
    return unused;
}

static fo_status begin(fo_error *error)
{
    if (!progress_uses_thread()) {
        ((callback_function *)pmpi_function("opal_progress_register"))(poll_for_library);
        return FO_OK;
    }
    /* The program's signals must go to its own threads. */
    sigset_t all, before;
    sigfillset(&all);
    sem_init(&unpark, 0, 0);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int result = pthread_create(&thread, NULL, poll_in_background, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    has_thread = result == 0;
    return has_thread
               ? FO_OK
               : FAIL(error, FO_FAILED, "cannot start the progress thread: %s", strerror(result));
}

fo_status progress_start(task_queue *q, background_task *t, fo_error *error)
{
    pthread_mutex_lock(&lock);
    const fo_status status = has_begun ? FO_OK : begin(error);
    has_begun = true;
    atomic_store_explicit(&is_oversubscribed, t->task.endpoint->oversubscribed,
                          memory_order_relaxed);
    atomic_store_explicit(&t->is_running, true, memory_order_relaxed);
    t->next = NULL;
    *(q->first_waiting ? &q->last_waiting->next : &q->first_waiting) = t;
    q->last_waiting = t;
    if (!q->length) {
        q->next = running;
        running = q;
    }
    progress_add(&q->length, 1);
    progress_add(&progress_running, 1);
    task_queue **place = &running;
    while (*place != q)
        place = &(*place)->next;
    poll_queue(place, true);
    if (is_parked && running) {
        is_parked = false;
        sem_post(&unpark);
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void progress_test(void)
{
    if (!poll_tasks(false))
        mpi_transport_progress();
}

void progress_step(unsigned *polls)
{
    if (poll_tasks(true))
        *polls = 0;
    else
        back_off(polls, atomic_load_explicit(&is_oversubscribed, memory_order_relaxed));
}

static void step_with_library(unsigned *polls)
{
    progress_step(polls);
    if (*polls % POLLS_PER_LIBRARY_POLL == POLLS_PER_LIBRARY_POLL - 1)
        mpi_transport_progress();
}

void progress_wait(const background_task *t)
{
    for (unsigned polls = 0; !progress_has_ended(t);)
        step_with_library(&polls);
}

void progress_wait_for_all(const task_queue *q)
{
    for (unsigned polls = 0; q->length;)
        step_with_library(&polls);
}

void progress_end(void)
{
    if (has_thread) {
        is_ending = true;
        sem_post(&unpark);
        pthread_join(thread, NULL);
        sem_destroy(&unpark);
    } else if (has_begun) {
        ((callback_function *)pmpi_function("opal_progress_unregister"))(poll_for_library);
    }
    has_begun = has_thread = false;
}
