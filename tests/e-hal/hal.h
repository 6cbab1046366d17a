/* A stand-in for Adapteva's e-hal, with the emulator for a chip. Its types are written out apart
 * from the product's, so that a slip in either shows. A call that breaks the documented order or
 * ranges ends the process with MISUSE_STATUS, where the real library might crash or carry on.
 *
 * TEST_HAL_FAULT makes it play a machine with "no-device", a "hang", "64-cores",
 * "another-origin", a "dead-core" (number 2), or a chip switched off as too "hot". If
 * TEST_HAL_ONSET is set, the fault begins after the first write of that many bytes. */
#ifndef TESTS_E_HAL_HAL_H
#define TESTS_E_HAL_HAL_H

#include <stddef.h>
#include <sys/types.h>

#define EXPORTED __attribute__((visibility("default")))

enum { E_OK = 0, E_ERR = -1, MISUSE_STATUS = 70 };

typedef struct e_platform {
    int objtype, type;
    char version[32];
    unsigned hal_ver;
    int initialized, num_chips;
    void *chip;
    unsigned row, col, rows, cols;
    int num_emems;
    void *emem, *target_ops, *priv;
} e_platform;

typedef struct e_group {
    int objtype, type;
    unsigned num_cores, base_coreid, row, col, rows, cols;
    void *core;
    int memfd;
    void *priv;
} e_group;

_Static_assert(sizeof(e_platform) == (sizeof(void *) == 4 ? 88 : 112), "as in release 2016.11");
_Static_assert(sizeof(e_group) == (sizeof(void *) == 4 ? 44 : 56), "as in release 2016.11");

/* libe-hal */
EXPORTED int e_init(char *hdf);
EXPORTED int e_reset_system(void);
EXPORTED int e_get_platform_info(e_platform *platform);
EXPORTED int e_open(e_group *group, unsigned row, unsigned col, unsigned rows, unsigned cols);
EXPORTED ssize_t e_write(e_group *group, unsigned row, unsigned col, long to, const void *bytes,
                         size_t length);
EXPORTED int e_start(e_group *group, unsigned row, unsigned col);
EXPORTED ssize_t e_read(e_group *group, unsigned row, unsigned col, long from, void *bytes,
                        size_t length);
EXPORTED int e_close(e_group *group);
EXPORTED int e_finalize(void);

/* libe-loader. Like the real one, it needs a name of libe-hal's without linking to it. */
EXPORTED int e_load_group(const char *path, e_group *group, unsigned row, unsigned col,
                          unsigned rows, unsigned cols, int start);
EXPORTED int ee_load_bytes(const void *bytes, size_t length, e_group *group, unsigned row,
                           unsigned col, unsigned rows, unsigned cols, int start);

#endif
