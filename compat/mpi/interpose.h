/* Taking the place of the MPI library's routines, also beside another PMPI tool.
 *
 * A tool defines MPI_Bcast and calls PMPI_Bcast. If it comes before the drop-in in the search order
 * it gets the program's call anyway, and if it comes after, the drop-in hands the call to it.
 * Either way the drop-in then serves the tool's PMPI_Bcast. Without a tool, PMPI_Bcast is the
 * library's. */
#ifndef COMPAT_MPI_INTERPOSE_H
#define COMPAT_MPI_INTERPOSE_H

#include "engine/mpi/pmpi.h"

#define INTERPOSED __attribute__((visibility("default")))

/* Whether a tool defines one of the routines that the drop-in does. */
bool interpose_find_tool(void);

/* The definition of `name` in a tool that comes after the drop-in, or else `otherwise`. */
void *interpose_next_tool(const char *name, void *otherwise);

/* Whether the drop-in serves PMPI_ calls. It is the same on every rank. */
extern bool interpose_has_tool __attribute__((visibility("hidden")));

/* The PMPI_ calls that this thread has made to the drop-in. */
extern _Thread_local unsigned interpose_calls __attribute__((tls_model("initial-exec")));

void interpose_warn_of_bypass(const char *routine);

/* Like PMPI, for a whole name, which may be an extension's. */
#define LIBRARY_ROUTINE(name) ((__typeof__(name) *)CACHED(pmpi_function(#name)))

#define NEXT_TOOL_OR(function, name)                                                               \
    ((__typeof__(function) *)CACHED(interpose_next_tool(name, function)))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses */
/* Defines MPI_name and PMPI_name. `function` is the drop-in's version of the routine. */
#define INTERPOSE(name, ...) INTERPOSE_NAME(MPI_##name, __VA_ARGS__)
#define INTERPOSE_NAME(name, function, parameters, arguments)                                      \
    static __attribute__((cold, noinline)) int through_tool_##name parameters                      \
    {                                                                                              \
        __typeof__(function) *const next = NEXT_TOOL_OR(function, #name);                          \
        const unsigned calls_before = interpose_calls;                                             \
        const int result = next arguments;                                                         \
        if (next != (function) && interpose_calls == calls_before)                                 \
            interpose_warn_of_bypass(#name);                                                       \
        return result;                                                                             \
    }                                                                                              \
                                                                                                   \
    INTERPOSED int name parameters                                                                 \
    {                                                                                              \
        return interpose_has_tool ? through_tool_##name arguments : function arguments;            \
    }                                                                                              \
                                                                                                   \
    INTERPOSED int P##name parameters                                                              \
    {                                                                                              \
        interpose_calls++;                                                                         \
        return interpose_has_tool ? function arguments : LIBRARY_ROUTINE(P##name) arguments;       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
