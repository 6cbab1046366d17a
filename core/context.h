/* The private part of an fo_call. */
#ifndef CORE_CONTEXT_H
#define CORE_CONTEXT_H

#include "core/grid.h"
#include "core/locality.h"
#include "core/registry.h"
#include "core/schedule.h"

/* What the calls of an algorithm's function keep from one PE to the next. */
typedef struct call_memory {
    size_t *offsets; /* of offsets_workspace */
    size_t offset_capacity;
    char *spec; /* that fo_compose was last given */
    schedule composed;
    locality locality;
    bool follows_levels; /* the algorithm has asked for them */
} call_memory;

typedef struct fo_context {
    const request *request;
    const char *name;
    const struct algorithm_file *file; /* NULL for a built-in */
    const void *callback;              /* of algorithm_open_callback, or NULL */
    uint32_t max_steps;                /* 0 for MAX_STEPS */
    const int *focus;                  /* if not NULL, record only what this PE needs to run */
    double *estimate;          /* if not NULL, receives the estimated length; no step is stored */
    struct forest *kept_trees; /* if not NULL, receives a tree algorithm's trees */
    parameter_list parameters;
    int values[MAX_SPEC_KEYS];
    grid *grid;          /* zeroed at first */
    call_memory *memory; /* set by descriptor_record */

    /* The algorithm's first error. Later steps and edges are ignored. */
    fo_error *fault;

    /* Optional: ends a plug-in after an error, since it may loop forever. It does not return. */
    void (*on_error)(const struct fo_context *x);
} context;

/* Where a parameter's value is, or NULL if there is no such parameter. */
int *context_value(context *x, const char *parameter);

/* The fo_call.src of `pe`. If the collective has no src, ABI 1 still gives it `count` elements. */
fo_range context_src(const context *x, int pe);

/* The call for the root. */
fo_call context_call(const context *x);

static inline bool context_failed(const context *x)
{
    return x->fault->status != FO_OK;
}

/* The same, but calls the error handler first. The recording functions use it. */
static inline bool context_halts(const context *x)
{
    if (context_failed(x) && x->on_error)
        x->on_error(x);
    return context_failed(x);
}

/* The topology's levels, for an algorithm that runs without any too. Its row then says so. */
static inline int levels_of(const fo_call *c)
{
    c->context->memory->follows_levels = true;
    return c->network->levels;
}

/* The fewest elements that are a multiple of 8 bytes. The Epiphany moves aligned doublewords twice
 * as fast as anything else. */
size_t alignment_of(const fo_call *c);

/* Records an error, unless there is one already. */
#define CONTEXT_FAIL(x, status, ...)                                                               \
    ((void)(context_failed(x) || fo_fail((x)->fault, (status), __VA_ARGS__)))

/* Whether `value` is from 0 to below `end`. If not, records an error that names `caller`. */
bool context_is_below(const context *x, int value, int end, const char *what, const char *caller);

/* Whether `pe` is in the set. If not, records an error that names `caller`. */
bool context_has_pe(const context *x, int pe, const char *caller);

#endif
