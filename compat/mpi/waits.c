/* The routines that start, test, wait for and free requests, served or the library's.
 *
 * To the library a served request is an inactive one, which it skips. So an array goes to it
 * whole, and the served requests are added to its answer. An invalid call goes to it too. */
#include "compat/mpi/requests.h"

static void set_empty(MPI_Status *status)
{
    if (status != MPI_STATUS_IGNORE)
        PMPI(Wait)(&(MPI_Request){MPI_REQUEST_NULL}, status);
}

static int complete(served_request *r, MPI_Request *handle, MPI_Status *status)
{
    request_complete(r, handle);
    set_empty(status);
    return MPI_SUCCESS;
}

static bool has_ended(const served_request *r)
{
    return progress_has_ended(&r->background);
}

/* Where an array's active served requests are. Each is -1 if there is none. */
typedef struct first_served {
    int running, ended;
} first_served;

static first_served find_first(int count, const MPI_Request *handles)
{
    first_served first = {-1, -1};
    for (int i = count - 1; i >= 0; i--) {
        const served_request *const r = request_find_active(handles[i]);
        if (r)
            *(has_ended(r) ? &first.ended : &first.running) = i;
    }
    return first;
}

static bool holds_active(int count, const MPI_Request *handles)
{
    const first_served first = find_first(count, handles);
    return first.running >= 0 || first.ended >= 0;
}

static int test_one(MPI_Request *handle, int *flag, MPI_Status *status)
{
    served_request *const r = request_find_active(*handle);
    if (!r || !has_ended(r))
        progress_test();
    if (!r)
        return PMPI(Test)(handle, flag, status);
    *flag = has_ended(r);
    return *flag ? complete(r, handle, status) : MPI_SUCCESS;
}

static int wait_one(MPI_Request *handle, MPI_Status *status)
{
    served_request *const r = request_find_active(*handle);
    if (r) {
        progress_wait(&r->background);
        return complete(r, handle, status);
    }
    for (unsigned polls = 0; progress_is_needed(); progress_step(&polls)) {
        int flag = false;
        const int result = PMPI(Test)(handle, &flag, status);
        if (flag || result != MPI_SUCCESS)
            return result;
    }
    return PMPI(Wait)(handle, status);
}

static int get_status(MPI_Request handle, int *flag, MPI_Status *status)
{
    served_request *const r = request_find_active(handle);
    progress_test();
    if (!r)
        return PMPI(Request_get_status)(handle, flag, status);
    if ((*flag = has_ended(r))) {
        request_deliver(r);
        set_empty(status);
    }
    return MPI_SUCCESS;
}

/* Whether a routine for several requests got as far as saying how each ended. */
static bool has_statuses(int result)
{
    int class = result;
    if (result != MPI_SUCCESS)
        PMPI(Error_class)(result, &class);
    return class == MPI_SUCCESS || class == MPI_ERR_IN_STATUS;
}

static void complete_all(int count, MPI_Request *handles)
{
    for (int i = 0; i < count; i++) {
        served_request *const r = request_find_active(handles[i]);
        if (r) {
            progress_wait(&r->background);
            request_complete(r, &handles[i]);
        }
    }
}

static int test_all(int count, MPI_Request *handles, int *flag, MPI_Status *statuses)
{
    progress_test();
    *flag = false;
    if (find_first(count, handles).running >= 0)
        return MPI_SUCCESS;
    const int result = PMPI(Testall)(count, handles, flag, statuses);
    if (result == MPI_SUCCESS ? *flag : has_statuses(result))
        complete_all(count, handles);
    return result;
}

/* Advances the tasks until the library's request is complete, which is quicker than leaving them to
 * the background. It gives up in a long wait, since MPI_Request_get_status does not advance every
 * kind of request. MPI_Testall does, but MPICH 4.0's fails on its own persistent collectives. */
static bool poll_until_complete(MPI_Request handle)
{
    enum { MAX_POLLS = 4096 };
    int flag = false;
    for (unsigned polls = 0; progress_is_needed() && polls < MAX_POLLS; progress_step(&polls))
        if (PMPI(Request_get_status)(handle, &flag, MPI_STATUS_IGNORE) != MPI_SUCCESS || flag)
            break;
    return flag;
}

static int wait_all(int count, MPI_Request *handles, MPI_Status *statuses)
{
    bool needs_library = statuses != MPI_STATUSES_IGNORE, polls = progress_uses_thread();
    for (int i = 0; i < count; i++)
        if (!request_find(handles[i])) {
            needs_library = true;
            polls = polls && poll_until_complete(handles[i]);
        }
    const int result = needs_library ? PMPI(Waitall)(count, handles, statuses) : MPI_SUCCESS;
    if (has_statuses(result))
        complete_all(count, handles);
    return result;
}

static int take_any(int count, MPI_Request *handles, int *index, int *flag, MPI_Status *status)
{
    const first_served first = find_first(count, handles);
    if (first.ended >= 0) {
        *index = first.ended;
        *flag = true;
        return complete(request_find_active(handles[*index]), &handles[*index], status);
    }
    const int result = PMPI(Testany)(count, handles, index, flag, status);
    if (first.running >= 0 && *index == MPI_UNDEFINED)
        *flag = false;
    return result;
}

static int test_any(int count, MPI_Request *handles, int *index, int *flag, MPI_Status *status)
{
    progress_test();
    return take_any(count, handles, index, flag, status);
}

/* With no task running, every served request has ended, so one last look settles it. */
static int wait_any(int count, MPI_Request *handles, int *index, MPI_Status *status)
{
    for (unsigned polls = 0;; progress_step(&polls)) {
        int flag = false;
        const int result = take_any(count, handles, index, &flag, status);
        if (flag || result != MPI_SUCCESS)
            return result;
        if (!progress_is_needed() && !holds_active(count, handles))
            return PMPI(Waitany)(count, handles, index, status);
    }
}

/* Adds the served requests that have ended to the library's answer, and returns its `result`. It
 * completes them in `changed`, which is `handles` or NULL. */
static int add_ended(int result, int count, const MPI_Request *handles, MPI_Request *changed,
                     int *done, int *indices, MPI_Status *statuses)
{
    for (int i = 0; i < count && has_statuses(result); i++) {
        served_request *const r = request_find_active(handles[i]);
        if (r && *done == MPI_UNDEFINED)
            *done = 0;
        if (!r || !has_ended(r))
            continue;
        request_deliver(r);
        if (changed)
            request_complete(r, &changed[i]);
        if (statuses != MPI_STATUSES_IGNORE) {
            set_empty(&statuses[*done]);
            statuses[*done].MPI_ERROR = MPI_SUCCESS;
        }
        indices[(*done)++] = i;
    }
    return result;
}

static int take_some(int count, MPI_Request *handles, int *done, int *indices, MPI_Status *statuses)
{
    return add_ended(PMPI(Testsome)(count, handles, done, indices, statuses), count, handles,
                     handles, done, indices, statuses);
}

static int test_some(int count, MPI_Request *handles, int *done, int *indices, MPI_Status *statuses)
{
    progress_test();
    return take_some(count, handles, done, indices, statuses);
}

static int wait_some(int count, MPI_Request *handles, int *done, int *indices, MPI_Status *statuses)
{
    for (unsigned polls = 0;; progress_step(&polls)) {
        const int result = take_some(count, handles, done, indices, statuses);
        if (*done != 0 || result != MPI_SUCCESS)
            return result;
        if (!progress_is_needed() && !holds_active(count, handles))
            return PMPI(Waitsome)(count, handles, done, indices, statuses);
    }
}

/* MPI 4.1 has the tests that free nothing for arrays too. */
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
#if defined(MPICH) && MPI_VERSION == 4
typedef MPI_Request tested_request;
#else
typedef const MPI_Request tested_request;
#endif

static int get_status_all(int count, tested_request *handles, int *flag, MPI_Status *statuses)
{
    progress_test();
    *flag = false;
    if (find_first(count, handles).running >= 0)
        return MPI_SUCCESS;
    for (int i = 0; i < count; i++)
        if (request_find_active(handles[i]))
            request_deliver(request_find(handles[i]));
    return PMPI(Request_get_status_all)(count, handles, flag, statuses);
}

static int get_status_any(int count, tested_request *handles, int *index, int *flag,
                          MPI_Status *status)
{
    progress_test();
    const first_served first = find_first(count, handles);
    if (first.ended >= 0)
        return get_status(handles[*index = first.ended], flag, status);
    const int result = PMPI(Request_get_status_any)(count, handles, index, flag, status);
    if (first.running >= 0 && *index == MPI_UNDEFINED)
        *flag = false;
    return result;
}

static int get_status_some(int count, tested_request *handles, int *done, int *indices,
                           MPI_Status *statuses)
{
    progress_test();
    return add_ended(PMPI(Request_get_status_some)(count, handles, done, indices, statuses), count,
                     handles, NULL, done, indices, statuses);
}
#endif

static int start_one(MPI_Request *handle)
{
    served_request *const r = request_find(*handle);
    return r ? request_restart(r) : PMPI(Start)(handle);
}

static int start_all(int count, MPI_Request *handles)
{
    int result = MPI_SUCCESS;
    for (int i = 0; i < count && result == MPI_SUCCESS; i++)
        result = start_one(&handles[i]);
    return result;
}

static int free_one(MPI_Request *handle)
{
    served_request *const r = request_find(*handle);
    return r ? request_free(r, handle) : PMPI(Request_free)(handle);
}

/* The library would have taken a served request for a complete one. */
static void check_not_bypassed(const char *routine, int count, const MPI_Request *handles)
{
    for (int i = 0; handles && i < count; i++)
        if (request_find(handles[i]))
            library_abort(routine,
                          &(fo_error){FO_FAILED, "another tool took a served request to the MPI "
                                                 "library without calling the PMPI_ routine; put "
                                                 "that tool before libfanout-mpi"});
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses */
/* `function` gets the call while `counter` is above 0, unless a pointer in `has_outputs` is null.
 * The PMPI_ name does the same even without a tool: only the drop-in can complete its requests, and
 * the Fortran bindings call that name. */
#define ROUTINE(name, function, counter, count, handles, has_outputs, parameters, arguments)       \
    static _Atomic bool lacks_tool_##name;                                                         \
                                                                                                   \
    static inline int route_##name parameters                                                      \
    {                                                                                              \
        return atomic_load_explicit(&counter, memory_order_relaxed) && count > 0 &&                \
                       (uintptr_t)(handles) && has_outputs                                         \
                   ? function arguments                                                            \
                   : PMPI(name) arguments;                                                         \
    }                                                                                              \
                                                                                                   \
    static COLD int observe_##name parameters                                                      \
    {                                                                                              \
        void *const noted = observer->before_requests(count, handles);                             \
        const int result = route_##name arguments;                                                 \
        observer->after_requests(noted, handles, text_starts_with(#name, "Start"));                \
        return result;                                                                             \
    }                                                                                              \
                                                                                                   \
    static int dispatch_##name parameters                                                          \
    {                                                                                              \
        return observer ? observe_##name arguments : route_##name arguments;                       \
    }                                                                                              \
                                                                                                   \
    static __attribute__((cold, noinline)) int through_tool_##name parameters                      \
    {                                                                                              \
        __typeof__(function) *const next = NEXT_TOOL_OR(dispatch_##name, "MPI_" #name);            \
        const unsigned calls_before = interpose_calls;                                             \
        const int result = next arguments;                                                         \
        if (next == dispatch_##name)                                                               \
            atomic_store_explicit(&lacks_tool_##name, true, memory_order_relaxed);                 \
        else if (interpose_calls == calls_before)                                                  \
            check_not_bypassed("MPI_" #name, count, handles);                                      \
        return result;                                                                             \
    }                                                                                              \
                                                                                                   \
    INTERPOSED int MPI_##name parameters                                                           \
    {                                                                                              \
        return atomic_load_explicit(&lacks_tool_##name, memory_order_relaxed)                      \
                   ? dispatch_##name arguments                                                     \
                   : through_tool_##name arguments;                                                \
    }                                                                                              \
                                                                                                   \
    INTERPOSED int PMPI_##name parameters                                                          \
    {                                                                                              \
        interpose_calls++;                                                                         \
        return dispatch_##name arguments;                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the libraries' names differ */
ROUTINE(Wait, wait_one, requests_active, 1, handle, true,
        (MPI_Request * handle, MPI_Status *status), (handle, status))
ROUTINE(Test, test_one, requests_active, 1, handle, flag,
        (MPI_Request * handle, int *flag, MPI_Status *status), (handle, flag, status))
ROUTINE(Request_get_status, get_status, requests_active, 1, &handle, flag,
        (MPI_Request handle, int *flag, MPI_Status *status), (handle, flag, status))
ROUTINE(Waitall, wait_all, requests_active, count, handles, true,
        (int count, MPI_Request handles[], MPI_Status *statuses), (count, handles, statuses))
ROUTINE(Testall, test_all, requests_active, count, handles, flag,
        (int count, MPI_Request handles[], int *flag, MPI_Status *statuses),
        (count, handles, flag, statuses))
ROUTINE(Waitany, wait_any, requests_active, count, handles, index,
        (int count, MPI_Request handles[], int *index, MPI_Status *status),
        (count, handles, index, status))
ROUTINE(Testany, test_any, requests_active, count, handles, index &&flag,
        (int count, MPI_Request handles[], int *index, int *flag, MPI_Status *status),
        (count, handles, index, flag, status))
ROUTINE(Waitsome, wait_some, requests_active, count, handles, done &&indices,
        (int count, MPI_Request handles[], int *done, int indices[], MPI_Status *statuses),
        (count, handles, done, indices, statuses))
ROUTINE(Testsome, test_some, requests_active, count, handles, done &&indices,
        (int count, MPI_Request handles[], int *done, int indices[], MPI_Status *statuses),
        (count, handles, done, indices, statuses))
ROUTINE(Start, start_one, requests_in_use, 1, handle, true, (MPI_Request * handle), (handle))
ROUTINE(Startall, start_all, requests_in_use, count, handles, true,
        (int count, MPI_Request handles[]), (count, handles))
ROUTINE(Request_free, free_one, requests_in_use, 1, handle, true, (MPI_Request * handle), (handle))

#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
ROUTINE(Request_get_status_all, get_status_all, requests_active, count, handles, flag,
        (int count, tested_request handles[], int *flag, MPI_Status *statuses),
        (count, handles, flag, statuses))
ROUTINE(Request_get_status_any, get_status_any, requests_active, count, handles, index &&flag,
        (int count, tested_request handles[], int *index, int *flag, MPI_Status *status),
        (count, handles, index, flag, status))
ROUTINE(Request_get_status_some, get_status_some, requests_active, count, handles, done &&indices,
        (int count, tested_request handles[], int *done, int indices[], MPI_Status *statuses),
        (count, handles, done, indices, statuses))
#endif
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
