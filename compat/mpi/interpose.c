#include "compat/mpi/interpose.h"

#include "base/memory.h"
#include "compat/common/report.h"
#include "compat/mpi/routines.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>

enum { MAX_NAME = 96 };

bool interpose_has_tool;
_Thread_local unsigned interpose_calls;

static const void *module_of(const void *address)
{
    Dl_info found;
    return address && dladdr(address, &found) ? found.dli_fbase : NULL;
}

/* The MPI library and its Fortran bindings define each routine's profiling name too, and a tool
 * does not. MPICH's mpi_f08 spells it pmpir_. */
static bool is_in_tool(const void *definition, const char *name)
{
    const void *const module = module_of(definition);
    char usual[MAX_NAME], in_f08[MAX_NAME];
    snprintf(usual, sizeof usual, "%c%s", isupper(*name) ? 'P' : 'p', name);
    snprintf(in_f08, sizeof in_f08, "pmpir%s", name + sizeof "mpi" - 1);
    return module && module != module_of(&interpose_has_tool) &&
           module != module_of(dlsym(RTLD_NEXT, usual)) &&
           module != module_of(dlsym(RTLD_NEXT, in_f08));
}

void *interpose_next_tool(const char *name, void *otherwise)
{
    void *const next = dlsym(RTLD_NEXT, name);
    return is_in_tool(next, name) ? next : otherwise;
}

static bool tool_defines(const char *routine)
{
    static const struct {
        const char *suffix;
        bool is_fortran;
    } FORMS[] = {{"", false}, {"_c", false}, {"_", true}, {"_f08_", true}};
    for (size_t form = 0; form < LENGTH(FORMS); form++) {
        char name[MAX_NAME / 2];
        snprintf(name, sizeof name, "%s%s", routine, FORMS[form].suffix);
        for (char *c = name; FORMS[form].is_fortran && *c; c++)
            *c = (char)(isupper(*c) ? *c - 'A' + 'a' : *c);
        if (is_in_tool(dlsym(RTLD_DEFAULT, name), name) || is_in_tool(dlsym(RTLD_NEXT, name), name))
            return true;
    }
    return false;
}

bool interpose_find_tool(void)
{
    for (size_t i = 0; i < ROUTINE_COUNT; i++)
        for (size_t form = 0; form < CALL_FORMS; form++)
            if (tool_defines(ROUTINES[i].names[form]))
                return true;
    return tool_defines("MPI_Init") || tool_defines("MPI_Init_thread") ||
           tool_defines("MPI_Finalize");
}

void interpose_warn_of_bypass(const char *routine)
{
    warn_once(&interpose_has_tool,
              "another tool takes %s to the MPI library without calling P%s, so fanout does "
              "not serve it; put that tool before libfanout-mpi",
              routine, routine);
}
