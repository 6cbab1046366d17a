/* The non-blocking and persistent forms of every collective routine. */
#include "compat/mpi/nonblocking.h"

#include "compat/mpi/requests.h"

/* Every rank has the same reason, or NULL. Making a persistent request may wait for other ranks, so
 * it can set any communicator up. */
static const char *why_not_in_background(const call_arguments *a)
{
    communicator *const c = communicator_of(a->comm);
    if (c->unserved)
        return c->unserved;
    if (c->members.spans_hosts)
        return "only blocking calls are served between hosts";
    if (a->form == NONBLOCKING && !c->is_connected && !communicator_connect_at_once(c))
        return "setting this communicator up needs a blocking call";
    return NULL;
}

/* If it returns false, the library must get the call, and then `end_passed_on`. */
static bool serve(prepare_function *prepare, const call_arguments *a, MPI_Request *handle)
{
    if (observer)
        observer->before(a);
    prepared_call call;
    const char *const why_not = handle ? why_not_in_background(a) : BAD_ARGUMENTS;
    const bool is_served = why_not ? pass_on(a, why_not) : prepare(a, &call);
    if (is_served)
        *handle = a->form == NONBLOCKING ? request_start(&call) : request_make_persistent(&call);
    if (observer && is_served) {
        observer->after(a, true);
        observer->made_request(*handle);
    }
    return is_served;
}

static int end_passed_on(const call_arguments *a, const MPI_Request *handle, int result)
{
    if (observer)
        observer->after(a, false);
    if (observer && result == MPI_SUCCESS)
        observer->made_request(*handle);
    return result;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists of parameters */
#define DEFINE_FORM(routine, name, form, parameters, arguments)                                    \
    static int serve_##routine parameters                                                          \
    {                                                                                              \
        const call_arguments a = CALL_ARGUMENTS(name, form);                                       \
        return serve(prepare_##name, &a, handle)                                                   \
                   ? MPI_SUCCESS                                                                   \
                   : end_passed_on(&a, handle, LIBRARY_ROUTINE(P##routine) arguments);             \
    }                                                                                              \
    INTERPOSE_NAME(routine, serve_##routine, parameters, arguments)
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_NONBLOCKING(routine, name, suffix)                                                  \
    DEFINE_FORM(routine, name, NONBLOCKING, (C_PARAMETERS(name, suffix), MPI_Request * handle),    \
                (C_ARGUMENTS(name), handle))

#define DEFINE_PERSISTENT(routine, name, suffix)                                                   \
    DEFINE_FORM(routine, name, PERSISTENT,                                                         \
                (C_PARAMETERS(name, suffix), MPI_Info info, MPI_Request * handle),                 \
                (C_ARGUMENTS(name), info, handle))

#define DEFINE_FORMS(name, nonblocking, ...)                                                       \
    DEFINE_NONBLOCKING(MPI_##nonblocking, name, )                                                  \
    IF_PERSISTENT(DEFINE_PERSISTENT(PERSISTENT_NAME(name), name, ))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the libraries' names differ */
COLLECTIVE_ROUTINES(DEFINE_FORMS)

/* A routine with counts has at least three parameters before `comm`, and MPI_Barrier has none. */
#define THIRD(first, second, third, ...) third
#define CHOOSE_THIRD(...) THIRD(__VA_ARGS__)
#define MARK(kind, name) LARGE_FORMS,
#define NO_FORMS(name, nonblocking)
#define LARGE_FORMS(name, nonblocking)                                                             \
    DEFINE_NONBLOCKING(MPI_##nonblocking##_c, name, _c)                                            \
    DEFINE_PERSISTENT(MPI_##name##_init_c, name, _c)
#define DEFINE_LARGE_FORMS(name, nonblocking, ...)                                                 \
    CHOOSE_THIRD(name##_PARAMETERS(MARK) NO_FORMS, NO_FORMS, NO_FORMS, )(name, nonblocking)
IF_LARGE_COUNTS(COLLECTIVE_ROUTINES(DEFINE_LARGE_FORMS))
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
