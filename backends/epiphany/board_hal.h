/* The part of e-hal that fanout calls, as releases 2016.3 to 2019.1 lay it out. It is declared
 * here, and found at run time, so that building needs no Epiphany SDK. */
#ifndef BACKENDS_EPIPHANY_BOARD_HAL_H
#define BACKENDS_EPIPHANY_BOARD_HAL_H

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

#define HAL_SETUP_HINT                                                                             \
    "on a Parallella, export EPIPHANY_HOME=/opt/adapteva/esdk and source its setup.sh"

enum { HAL_OK = 0 };

/* e-hal's off_t. It is built without large files, whatever fanout's own off_t is. */
typedef long hal_offset;

/* e_platform_t. e-hal fills it, so there is room for a release that has more. */
typedef struct hal_platform {
    int object_type, type;
    char version[32];
    unsigned hal_version;
    int initialized;
    int chip_count;
    void *chips;
    unsigned row, column, rows, columns;
    void *rest[16];
} hal_platform;

/* e_epiphany_t, which only e-hal looks into. */
typedef struct hal_group {
    uint64_t opaque[32];
} hal_group;

/* Each is e-hal's function of this name, with e_ before it. */
typedef struct hal {
    int (*init)(char *hdf);
    int (*reset_system)(void);
    int (*get_platform_info)(hal_platform *platform);
    int (*open)(hal_group *group, unsigned row, unsigned column, unsigned rows, unsigned columns);
    int (*load_group)(const char *path, hal_group *group, unsigned row, unsigned column,
                      unsigned rows, unsigned columns, int start);
    ssize_t (*write)(hal_group *group, unsigned row, unsigned column, hal_offset to,
                     const void *bytes, size_t length);
    int (*start)(hal_group *group, unsigned row, unsigned column);
    ssize_t (*read)(hal_group *group, unsigned row, unsigned column, hal_offset from, void *bytes,
                    size_t length);
    int (*close)(hal_group *group);
    int (*finalize)(void);
} hal;

/* Loads e-hal and e-loader, which then stay loaded. FO_UNSUPPORTED if one is missing or too old. */
fo_status hal_find(hal *calls, fo_error *error);

#endif
