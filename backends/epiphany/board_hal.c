#include "backends/epiphany/board_hal.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const char LIBRARY[] = "libe-hal.so.0", LOADER[] = "libe-loader.so.0";

/* Before 2016.3 the name had no version, e_platform_t was laid out differently, and most releases
 * loaded only S-records. */
static const char OLD_LIBRARY[] = "libe-hal.so";

static fo_status report_no_library(fo_error *error)
{
    char cause[512];
    snprintf(cause, sizeof cause, "%s", dlerror());
    void *const old = dlopen(OLD_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!old)
        return FAIL(error, FO_UNSUPPORTED, "cannot load Adapteva's e-hal (%s); " HAL_SETUP_HINT,
                    cause);
    dlclose(old);
    return FAIL(error, FO_UNSUPPORTED,
                "found %s but no %s, so this Epiphany SDK is too old: it must be 2016.3 or later",
                OLD_LIBRARY, LIBRARY);
}

fo_status hal_find(hal *calls, fo_error *error)
{
    /* The loader uses e-hal's names without linking to it, so those must be global. e-hal 2016.3
     * uses none of the loader's, so it does not bring the loader if it was linked --as-needed. */
    void *const library = dlopen(LIBRARY, RTLD_LAZY | RTLD_GLOBAL);
    if (!library)
        return report_no_library(error);
    void *const loader = dlopen(LOADER, RTLD_LAZY | RTLD_LOCAL);
    if (!loader)
        return FAIL(error, FO_UNSUPPORTED, "cannot load Adapteva's e-loader (%s); " HAL_SETUP_HINT,
                    dlerror());
    const struct {
        const char *name;
        void *pointer;
    } wanted[] = {
        {"e_init", &calls->init},
        {"e_reset_system", &calls->reset_system},
        {"e_get_platform_info", &calls->get_platform_info},
        {"e_open", &calls->open},
        {"e_load_group", &calls->load_group},
        {"e_write", &calls->write},
        {"e_start", &calls->start},
        {"e_read", &calls->read},
        {"e_close", &calls->close},
        {"e_finalize", &calls->finalize},
    };
    for (size_t i = 0; i < LENGTH(wanted); i++) {
        const bool is_loaders = wanted[i].pointer == &calls->load_group;
        void *const function = dlsym(is_loaders ? loader : library, wanted[i].name);
        if (!function)
            return FAIL(error, FO_UNSUPPORTED,
                        "%s has no %s; the Epiphany SDK must be 2016.3 or later",
                        is_loaders ? LOADER : LIBRARY, wanted[i].name);
        memcpy(wanted[i].pointer, &function, sizeof function);
    }
    return FO_OK;
}
