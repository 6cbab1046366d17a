/* The three ways in which a program records a schedule. Each opens an algorithm. */
#include "api/arguments.h"
#include "api/recording.h"
#include "api/request.h"
#include "base/memory.h"
#include "core/algorithm.h"
#include "core/context.h"

#include <stdlib.h>

typedef struct callback {
    fo_tree_function *tree;
    fo_steps_function *steps;
    void *data;
} callback;

static void call_tree(fo_tree *t, const fo_call *c)
{
    const callback *const f = c->context->callback;
    f->tree(t, c, f->data);
}

static void call_steps(fo_schedule *s, const fo_call *c)
{
    const callback *const f = c->context->callback;
    f->steps(s, c, f->data);
}

static const fo_algorithm TREE = {.name = "tree", .tree = call_tree};
static const fo_algorithm STEPS = {
    .name = "steps", .collectives = EVERY_COLLECTIVE | FO_UNEVEN, .steps = call_steps};

/* Without a callback, `spec` names the algorithm. */
static fo_status record_into(fo_recording *r, const request *call, const char *spec,
                             const callback *f, fo_error *error)
{
    file_cache files = {.options.in_process = true};
    algorithm *a;
    fo_status status = f ? algorithm_open_callback(f->tree ? &TREE : &STEPS, f, spec, &a, error)
                         : algorithm_open_from(&files, spec, NULL, &a, error);
    if (status == FO_OK)
        status = algorithm_record(a, call, &r->schedule, error);
    algorithm_close(a);
    file_cache_free(&files);
    return status;
}

static fo_status record(const fo_machine *m, const fo_request *call, const char *spec,
                        const callback *f, fo_recording **recording, fo_error *error)
{
    fo_recording *const r = allocate(1, sizeof *r);
    request resolved;
    fo_status status = r ? request_read(m, call, r, &resolved, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = record_into(r, &resolved, spec, f, error);
    if (status == FO_OK)
        *recording = r;
    else
        fo_recording_free(r);
    return status;
}

#define REQUIRE_COMMON(machine, request, recording, error)                                         \
    do {                                                                                           \
        REQUIRE(recording, error);                                                                 \
        *(recording) = NULL;                                                                       \
        REQUIRE(machine, error);                                                                   \
        REQUIRE(request, error);                                                                   \
    } while (0)

fo_status fo_record(const fo_machine *machine, const fo_request *call, const char *spec,
                    fo_recording **recording, fo_error *error)
{
    REQUIRE_COMMON(machine, call, recording, error);
    REQUIRE(spec, error);
    return record(machine, call, spec, NULL, recording, error);
}

fo_status fo_record_tree(const fo_machine *machine, const fo_request *call, fo_tree_function *edges,
                         void *data, const char *parameters, fo_recording **recording,
                         fo_error *error)
{
    REQUIRE_COMMON(machine, call, recording, error);
    REQUIRE(edges, error);
    char *const spec = parameters && *parameters ? text_format("%s:%s", TREE.name, parameters)
                                                 : text_format("%s", TREE.name);
    const callback f = {.tree = edges, .data = data};
    const fo_status status =
        spec ? record(machine, call, spec, &f, recording, error) : FAIL_MEMORY(error);
    free(spec);
    return status;
}

fo_status fo_record_steps(const fo_machine *machine, const fo_request *call,
                          fo_steps_function *steps, void *data, fo_recording **recording,
                          fo_error *error)
{
    REQUIRE_COMMON(machine, call, recording, error);
    REQUIRE(steps, error);
    const callback f = {.steps = steps, .data = data};
    return record(machine, call, STEPS.name, &f, recording, error);
}
