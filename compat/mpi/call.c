#include "compat/mpi/call.h"

#include "compat/common/report.h"

const char BAD_ARGUMENTS[] = "an argument is invalid";
_Thread_local autotuner *call_timer;
const call_observer *observer;

void call_abort(const char *name, fo_status status, const char *why)
{
    fo_error error;
    (void)FAIL(&error, status, "%s", why);
    library_abort(name, &error);
}

void call_count_as(routine_id r, call_form form, bool was_served, const char *text)
{
    if (!library.is_running || !library.settings.policy.counts_calls)
        return;
    const bool is_usual = form == BLOCKING && (int)r < COLLECTIVE_COUNT;
    call_count_add(call_count_for_routine(is_usual ? "" : ROUTINES[r].names[form],
                                          ROUTINES[r].collective, was_served, text),
                   1);
}

bool call_refuse_own_lengths(const char *name, int ranks, size_t sent, size_t received)
{
    fo_error error;
    if (ranks == 1)
        return false;
    (void)FAIL(&error, FO_BAD_INPUT,
               "the lengths differ: this process sends itself %zu bytes, and receives %zu", sent,
               received);
    library_abort(name, &error);
}

void warn_of_late_gpu(void)
{
    warn_once(gpu_host_buffers,
              "a %s runtime was loaded after a communicator's first call, so the MPI library "
              "copies that one's buffers; if all are in host memory, set FANOUT_HOST_BUFFERS=1",
              gpu_runtime());
}

/* The ranks agree through the endpoint, so it is needed even where the library wins. */
fo_status ask_autotuner(communicator *c, plan **found, fo_error *error)
{
    if (!c->is_connected)
        communicator_connect(c);
    if (c->unserved)
        return FO_OK;
    progress_drain(&c->queue);
    if (!c->autotuner)
        TRY(autotuner_open(&c->planner, &c->mpi.endpoint, &c->autotuner, error));
    TRY(autotuner_find(c->autotuner, &c->planner, found, error));
    if (c->autotuner->timed)
        call_timer = c->autotuner;
    return FO_OK;
}

void call_run_staged(prepared_call call)
{
    fo_error error;
    call_before_start(&call);
    if (!thread_task && thread_task_reserve(call.program, &error) != FO_OK)
        library_abort(call.name, &error);
    thread_task->op_context = call.staging->op_context;
    if (call_start_and_wait(&call, NULL, &error) != FO_OK)
        library_abort(call.name, &error);
    call_after_completion(&call);
    call_release(&call);
}
