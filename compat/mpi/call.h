/* A collective call, from its arguments to its end. Each routine has one function that prepares a
 * call. A blocking call is then started, waited for and completed in line, a non-blocking one is
 * started, and a persistent one is started any number of times.
 *
 * Whether a valid call is served rests only on what all its ranks have alike: the communicator, the
 * root, the total bytes, a reduction's type and operator, and the times that `adaptive` has agreed.
 * An invalid one goes to the MPI library, which raises its own error. */
#ifndef COMPAT_MPI_CALL_H
#define COMPAT_MPI_CALL_H

#include "compat/mpi/communicators.h"
#include "compat/mpi/gpu.h"
#include "compat/mpi/library.h"
#include "compat/mpi/routines.h"

/* Each routine's usual path is one function, since calls between them would show in a small call's
 * time. On that path no function that is not HOT may get the address of the arguments or of the
 * prepared call, or they would have to be in memory. */
#define HOT static inline __attribute__((always_inline))
#define COLD __attribute__((cold, noinline))

/* The start of what a call keeps if the engine cannot use the program's buffers as they are. The
 * first two return whether the MPI library could copy the data. Unless the call is blocking, none
 * may use a handle or an array of the program's, which it may have freed. */
typedef struct call_staging {
    bool (*before_start)(struct call_staging *s);
    bool (*after_completion)(struct call_staging *s);
    void (*release)(struct call_staging *s);
    void *op_context; /* for the task that runs the call */
} call_staging;

typedef struct prepared_call {
    const char *name; /* of the routine */
    communicator *communicator;
    program
        *program; /* it lasts until the next call is prepared, or for as long as it is retained */
    const void *src;
    void *dst;
    call_staging *staging; /* or NULL */
} prepared_call;

/* prepare_Bcast and so on. They fill in `call` and count it for the report, or return false if the
 * MPI library is to serve it. They may set the communicator up, which is collective. */
typedef bool prepare_function(const call_arguments *a, prepared_call *call);

#define DECLARE_PREPARE(name, ...) prepare_function prepare_##name;
COLLECTIVE_ROUTINES(DECLARE_PREPARE)

COLD _Noreturn void call_abort(const char *name, fo_status status, const char *why);

HOT void call_check_copy(const char *name, bool was_copied)
{
    if (!was_copied)
        call_abort(name, FO_FAILED, "the MPI library cannot pack or unpack the data");
}

HOT void call_before_start(const prepared_call *call)
{
    if (call->staging)
        call_check_copy(call->name, call->staging->before_start(call->staging));
}

HOT void call_after_completion(const prepared_call *call)
{
    if (call->staging)
        call_check_copy(call->name, call->staging->after_completion(call->staging));
}

HOT void call_release(const prepared_call *call)
{
    if (call->staging)
        call->staging->release(call->staging);
}

/* What follows is for the functions that prepare calls. */

extern const char BAD_ARGUMENTS[];

HOT const char *call_name(const call_arguments *a)
{
    return ROUTINES[a->routine].names[a->form];
}

/* Counts a call for the report, if there is to be one. */
COLD void call_count_as(routine_id r, call_form form, bool was_served, const char *text);

/* Returns false. */
HOT bool pass_on(const call_arguments *a, const char *why)
{
    call_count_as(a->routine, a->form, false, why);
    return false;
}

/* For a root that is negative. */
static inline const char *why_not_root(int root)
{
    return root == MPI_ROOT || root == MPI_PROC_NULL ? ON_AN_INTERCOMMUNICATOR : BAD_ARGUMENTS;
}

/* Returns `memory`, and ends the job if that is NULL. */
HOT void *call_memory(const char *name, void *memory)
{
    if (!memory)
        call_abort(name, FO_TOO_LARGE, "out of memory to pack the data");
    return memory;
}

/* For a rank that sends itself another length than it receives. The other ranks cannot know, and
 * would not follow it to the MPI library, so this ends the job if there are any. Returns false. */
COLD bool call_refuse_own_lengths(const char *name, int ranks, size_t sent, size_t received);

COLD void warn_of_late_gpu(void);

/* A runtime that was loaded after the communicator's first call may be this rank's alone, so the
 * rank cannot pass the call on. It has the MPI library copy the data to host memory. */
static inline bool may_be_on_gpu(const void *buffer)
{
    return gpu_may_hold(buffer) && (warn_of_late_gpu(), true);
}

/* The autotuner that is timing this thread's call, whichever library serves it. */
extern _Thread_local autotuner *call_timer __attribute__((tls_model("initial-exec")));

COLD fo_status ask_autotuner(communicator *c, plan **found, fo_error *error);

/* Whether the communicator is served. It connects it if need be, which is collective. */
HOT bool call_connect(const call_arguments *a, communicator *c)
{
    if (!c->is_connected && !c->unserved)
        communicator_connect(c);
    if (a->form == BLOCKING)
        progress_drain(&c->queue);
    return !c->unserved || pass_on(a, c->unserved);
}

/* Sets all of `call` but its buffers, from the plan for `key`. False if it is passed on. */
HOT bool call_plan(const call_arguments *a, communicator *c, const plan_key *key,
                   prepared_call *call)
{
    fo_error error;
    plan *p;
    if (c->unserved || key->root >= c->members.size)
        return pass_on(a, c->unserved ? c->unserved : BAD_ARGUMENTS);
    if (a->form != BLOCKING && c->planner.adaptive & key->collective)
        return pass_on(a, "adaptive times only blocking calls");
    fo_status status = planner_find(&c->planner, key, &p, &error);
    if (status == FO_OK && !plan_take_call(p))
        status = ask_autotuner(c, &p, &error);
    /* Every rank finds the same fault in a schedule, so the others wait for rank 0 to tell it. */
    if (status == FO_WRONG && c->members.rank != 0)
        PMPI(Barrier)(c->comm);
    if (status != FO_OK)
        library_abort(call_name(a), &error);
    if (p->program ? !call_connect(a, c) : c->unserved && !pass_on(a, c->unserved))
        return false;
    if (p->count && a->form == BLOCKING && (int)a->routine < COLLECTIVE_COUNT)
        call_count_add(p->count, 1);
    else if (p->count)
        call_count_as(a->routine, a->form, p->count->was_served, p->count->text);
    *call = (prepared_call){call_name(a), c, .program = p->program};
    return p->program;
}

/* Whether a valid call needs no program, since it is at most a copy that can be made at once. It
 * then sets `call`. */
HOT bool call_is_alone(const call_arguments *a, communicator *c, prepared_call *call)
{
    if (__builtin_expect(!c->is_alone, true) || a->form != BLOCKING || a->root)
        return false;
    *call = (prepared_call){call_name(a), .communicator = c};
    return true;
}

/* Starts a blocking call on the thread's task, and waits. See plan_run. */
HOT fo_status call_start_and_wait(const prepared_call *call, mismatch *found, fo_error *error)
{
    return plan_run(&(plan){.program = call->program}, &call->communicator->mpi.endpoint, call->src,
                    call->dst, found, error);
}

COLD void call_run_staged(prepared_call call);

/* Makes a blocking call, and returns its MPI error code. */
HOT int call_run(const call_arguments *a, const prepared_call *call)
{
    fo_error error;
    if (call->staging)
        call_run_staged(*call);
    else if (call_start_and_wait(call, NULL, &error) != FO_OK)
        library_abort(call_name(a), &error);
    return MPI_SUCCESS;
}

/* Sees every collective call, whether it is served or not and whether its arguments are valid or
 * not. Set it only while no call is being made. */
typedef struct call_observer {
    void (*before)(const call_arguments *a);
    void (*after)(const call_arguments *a, bool was_served);

    /* It follows `after`, if the call gave the program a request. */
    void (*made_request)(MPI_Request handle);

    /* Around a routine that starts, tests, waits for or frees requests. The second gets what the
     * first returned. */
    void *(*before_requests)(int count, const MPI_Request *handles);
    void (*after_requests)(void *noted, const MPI_Request *handles, bool were_started);
} call_observer;

extern const call_observer *observer __attribute__((visibility("hidden"))); /* or NULL */

HOT int call_finish(int result)
{
    if (__builtin_expect(call_timer != NULL, false)) {
        autotuner_finish(call_timer);
        call_timer = NULL;
    }
    return result;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists of parameters */
#define SERVE_BLOCKING(name, suffix, prepare, run)                                                 \
    static COLD int observe_##name##suffix(C_PARAMETERS(name, suffix))                             \
    {                                                                                              \
        const call_arguments a = CALL_ARGUMENTS(name, BLOCKING);                                   \
        prepared_call call;                                                                        \
        observer->before(&a);                                                                      \
        const bool is_served = prepare_##name(&a, &call);                                          \
        const int result =                                                                         \
            call_finish(is_served ? run(&a, &call) : PMPI(name##suffix)(C_ARGUMENTS(name)));       \
        observer->after(&a, is_served);                                                            \
        return result;                                                                             \
    }                                                                                              \
                                                                                                   \
    static int serve_##name##suffix(C_PARAMETERS(name, suffix))                                    \
    {                                                                                              \
        if (observer)                                                                              \
            return observe_##name##suffix(C_ARGUMENTS(name));                                      \
        const call_arguments a = CALL_ARGUMENTS(name, BLOCKING);                                   \
        prepared_call call;                                                                        \
        return call_finish(prepare(&a, &call) ? run(&a, &call)                                     \
                                              : PMPI(name##suffix)(C_ARGUMENTS(name)));            \
    }                                                                                              \
    INTERPOSE(name##suffix, serve_##name##suffix, (C_PARAMETERS(name, suffix)), (C_ARGUMENTS(name)))
/* NOLINTEND(bugprone-macro-parentheses) */

#define SERVE_WITHOUT_COUNTS(name, prepare, run)                                                   \
    bool prepare_##name(const call_arguments *a, prepared_call *call)                              \
    {                                                                                              \
        return prepare(a, call);                                                                   \
    }                                                                                              \
    SERVE_BLOCKING(name, , prepare, run)

/* Defines prepare_name and the blocking entry points, from a HOT prepare_function and call_run or
 * its like. One rank's MPI_Bcast_c may meet another's MPI_Bcast, so both must be taken over. */
#define SERVE(name, prepare, run)                                                                  \
    SERVE_WITHOUT_COUNTS(name, prepare, run)                                                       \
    IF_LARGE_COUNTS(SERVE_BLOCKING(name, _c, prepare, run))

#endif
