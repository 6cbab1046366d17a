/* A task is one run of a program on an endpoint. It owns all the state of that run, so it can stop
 * wherever it would have to wait, and several can be in flight.
 *
 * Every PE must start the tasks of one endpoint in the same order. They may finish in any order.
 * Tasks that start in different orders on different PEs need different endpoints. */
#ifndef ENGINE_TASK_H
#define ENGINE_TASK_H

#include "engine/endpoint.h"
#include "engine/program.h"

/* A byte within a program's messages from one peer. */
typedef struct queue_position {
    uint32_t action; /* NO_ACTION past the last */
    size_t offset;
} queue_position;

/* The messages from one peer. What lies between `applied` and `received` arrived too early, and is
 * kept at its actions' `unexpected`. */
typedef struct recv_queue {
    queue_position received, applied;
    uint32_t unposted;    /* the first action for which the transport has no receive */
    bool is_copying;      /* a direct copy is under way */
    bool copies_in_place; /* into the action's `to` */
    bool is_declined;     /* the direct copy of the next message */
} recv_queue;

typedef enum task_state { TASK_DONE, TASK_RUNNING, TASK_MISMATCHED } task_state;

/* A message whose envelope was not the task's. It stays in its ring. */
typedef struct mismatch {
    int peer;
    envelope envelope;
    bool is_first; /* the task had not sent or received anything, so the call can be made again */
} mismatch;

/* It starts zeroed, and must stay where it is while it runs. */
typedef struct coll_task {
    const program *program;
    endpoint *endpoint;
    struct coll_task *next;
    unsigned char *base[AREAS];
    envelope envelope; /* its length is set only by a mismatch */
    task_state state;
    uint32_t current;    /* action */
    unsigned idle_polls; /* since that action last moved */
    size_t sent;         /* bytes of it, if it is a send */
    recv_queue *queues;  /* by channel */

    bool is_staged; /* the send before left its pieces in the pool, at `starts` */
    uint8_t direct_phase;
    bool has_written;   /* the sender's half of a direct copy */
    uint32_t lookahead; /* the next action whose receive may be posted early */
    unsigned requests, send_requests;

    void *memory; /* the scratch, and then the queues */
    size_t capacity;
    program *retained;
    uint32_t starts[MAX_SHARED_PIECES];
    mismatch mismatch;

    /* For an operator without a context of its own, so that one program can serve many functions.
     * The caller sets it before the start. */
    void *op_context;
} coll_task;

/* Makes a task that is not running ready to run `p` on `e`, any number of times. It keeps a
 * reference to `p`, and reuses its memory. Free the task whether or not this succeeds. */
fo_status coll_init(coll_task *t, program *p, endpoint *e, fo_error *error);

/* Starts the call, and does nothing else: it neither allocates nor sends. */
void coll_start(coll_task *t, const void *src, void *dst);

/* Takes every running task as far as it can go. It never waits, and returns whether any moved. */
bool coll_progress(endpoint *e);

static inline bool coll_test(const coll_task *t)
{
    return t->state != TASK_RUNNING;
}

/* Makes progress until the task has ended. False if another PE made a different call, which the
 * task's `mismatch` then describes. */
bool coll_wait(coll_task *t);

/* The task must not be running. It can be initialised again. */
void coll_free(coll_task *t);

/* For blocking calls, which can share one task among many programs. coll_reserve makes the task
 * large enough for `p`. coll_run then starts it and waits, and takes no reference. */
fo_status coll_reserve(coll_task *t, const program *p, fo_error *error);
bool coll_run(coll_task *t, const program *p, endpoint *e, const void *src, void *dst);

/* Whether the system has refused a direct copy that the program would have made. */
bool program_lost_direct_copies(const program *p, const endpoint *e);

#define NO_DIRECT_COPIES                                                                           \
    "process_vm_readv or process_vm_writev was refused, so long messages took an extra copy "      \
    "through shared memory"

#endif
