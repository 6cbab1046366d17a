#include "base/plugin.h"

#include "base/plugin_compile.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool plugin_is_named(const char *path)
{
    return text_ends_with(path, ".c") || text_ends_with(path, ".so");
}

fo_status plugin_prepare(const char *path, plugin *p, fo_error *error)
{
    *p = (plugin){.path = strdup(path)};
    if (!p->path)
        return FAIL_MEMORY(error);
    struct stat info;
    if (stat(path, &info) != 0 || access(path, R_OK) != 0)
        return FAIL(error, FO_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(info.st_mode))
        return FAIL(error, FO_BAD_INPUT, "cannot read %s: it is not a plain file", path);
    if (text_ends_with(path, ".c"))
        return plugin_compile(p, error);
    /* The loader would look for a bare name among the system's libraries. */
    p->library = realpath(path, NULL);
    return p->library ? FO_OK
                      : FAIL(error, FO_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
}

static const void *find_descriptor(const plugin *p, const char *kind)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "fo_plugin_%s", kind);
    return dlsym(p->handle, symbol);
}

static fo_status report_no_descriptor(const plugin *p, const char *kind, fo_error *error)
{
    const bool wants_algorithm = strcmp(kind, "algorithm") == 0;
    if (find_descriptor(p, wants_algorithm ? "topology" : "algorithm"))
        return FAIL(error, FO_BAD_INPUT, "%s is %s", p->path,
                    wants_algorithm ? "a topology plug-in, not an algorithm"
                                    : "an algorithm plug-in, not a topology");
    return FAIL(error, FO_BAD_INPUT,
                "%s does not export fo_plugin_%s; declare it with %s = {.abi = FO_ABI, ...};",
                p->path, kind, wants_algorithm ? "FO_ALGORITHM" : "FO_TOPOLOGY");
}

/* The loader's message, without the name of a file in the cache. */
static const char *loader_error(const plugin *p)
{
    const char *const text = dlerror();
    const size_t length = strlen(p->library);
    return strncmp(text, p->library, length) == 0 ? text + length + strspn(text + length, ": ")
                                                  : text;
}

/* A plug-in finds the fo_ names only in the global scope, and Python's ctypes, for one, loads this
 * library outside it. Joining that scope also shows the program our dependencies' names, so it is
 * left until a plug-in needs it. */
static void join_global_scope(void)
{
    static const char IN_THIS_FILE = 0;
    void *const program = dlopen(NULL, RTLD_NOW);
    Dl_info self;
    if (program && !dlsym(program, "fo_version") && dladdr(&IN_THIS_FILE, &self)) {
        void *const library = dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
        if (library)
            dlclose(library);
    }
    if (program)
        dlclose(program);
}

fo_status plugin_load(plugin *p, const char *kind, fo_error *error)
{
    if (!p->handle) {
        join_global_scope();
        p->handle = dlopen(p->library, RTLD_NOW | RTLD_LOCAL);
    }
    if (!p->handle)
        return FAIL(error, FO_BAD_INPUT, "cannot load %s: %s", p->path, loader_error(p));
    const unsigned *const abi = find_descriptor(p, kind);
    if (!abi)
        return report_no_descriptor(p, kind, error);
    if (*abi != FO_ABI)
        return FAIL(error, FO_BAD_INPUT,
                    "%s was built for ABI %u, but this fanout has ABI %d; set .abi = FO_ABI and "
                    "build it with this version's headers",
                    p->path, *abi, FO_ABI);
    p->descriptor = abi;
    return FO_OK;
}

void plugin_close(plugin *p)
{
    if (p->handle)
        dlclose(p->handle);
    plugin_remove_build_folder(p);
    free(p->path);
    free(p->library);
    *p = (plugin){0};
}
