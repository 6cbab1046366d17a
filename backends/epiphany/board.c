#include "backends/epiphany/board.h"

#include "backends/epiphany/board_hal.h"
#include "base/environment.h"
#include "base/memory.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { WORD = 4, DOUBLEWORD = 8, FIRST_REGISTER = 0xf0000, REGISTERS_END = 0xf1000 };

/* A poll crosses the mesh and takes a cycle of a bank, so most samples should end before one. */
static const struct timespec PAUSE = {.tv_nsec = 1000000};

/* The driver allows a number of pauses for the start, and the simulator's cores are processes that
 * must each wait for a processor. */
static const struct timespec SIMULATOR_PAUSE = {.tv_nsec = 30000000};

static const char DEVICE[] = "/dev/epiphany/mesh0";

typedef struct board {
    chip chip;
    hal_group group;
    bool group_is_open;
    _Alignas(DOUBLEWORD) unsigned char staging[CORE_BYTES];
} board;

/* e-hal keeps one connection for the process, and ending it ends Adapteva's simulator too. So it
 * lasts until exit. */
static hal e_hal;
static bool is_connected;

static bool target_is(const char *name)
{
    const char *const target = env_get(ENV_EHAL_TARGET);
    return target && strcmp(target, name) == 0;
}

bool board_is_simulated(void)
{
    return target_is("sim") || target_is("esim");
}

/* e-hal reports no cause, so this checks the likeliest ones. */
static fo_status report_failure(const char *call, fo_status status, fo_error *error)
{
    if (board_is_simulated())
        return FAIL(error, status, "e-hal's %s failed on the simulator that EHAL_TARGET asks for",
                    call);
    if (access(DEVICE, R_OK | W_OK) != 0)
        return FAIL(error, status, "e-hal's %s failed, and the device %s cannot be opened: %s",
                    call, DEVICE, strerror(errno));
    return FAIL(error, status, "e-hal's %s failed", call);
}

static unsigned row_of(const chip *c, int core)
{
    return (unsigned)(core / c->shape.columns);
}

static unsigned column_of(const chip *c, int core)
{
    return (unsigned)(core % c->shape.columns);
}

/* e-hal itself checks no coordinates, and takes any address past the SRAM for a register. */
static fo_status check_access(const board *b, int core, uint32_t address, size_t length,
                              fo_error *error)
{
    if (!b->group_is_open)
        return FAIL(error, FO_FAILED, "no image is loaded");
    if (core < 0 || core >= shape_cores(b->chip.shape))
        return FAIL(error, FO_FAILED, "the chip has no core %d", core);
    const bool in_sram = address < CORE_BYTES && length <= CORE_BYTES - address;
    const bool is_register = address >= FIRST_REGISTER && address < REGISTERS_END &&
                             address % WORD == 0 && length == WORD;
    if (!in_sram && !is_register)
        return FAIL(error, FO_FAILED, "%zu bytes at 0x%x are neither SRAM nor one register", length,
                    address);
    return FO_OK;
}

/* e-hal calls memcpy on device memory, where ARM faults on an unaligned access. So it is given
 * whole words, in a buffer that is aligned like the device's, and odd bytes one by one. */
static size_t piece_length(uint32_t address, size_t left)
{
    return address % WORD != 0 || left < WORD ? 1 : left - left % WORD;
}

static unsigned char *staged(board *b, uint32_t address)
{
    return b->staging + address % DOUBLEWORD;
}

static fo_status board_write(chip *c, int core, uint32_t address, const void *bytes, size_t length,
                             fo_error *error)
{
    board *const b = (board *)c;
    TRY(check_access(b, core, address, length, error));
    for (size_t done = 0, piece; done < length; done += piece, address += (uint32_t)piece) {
        piece = piece_length(address, length - done);
        memcpy(staged(b, address), (const char *)bytes + done, piece);
        if (e_hal.write(&b->group, row_of(c, core), column_of(c, core), (hal_offset)address,
                        staged(b, address), piece) != (ssize_t)piece)
            return FAIL(error, FO_FAILED, "e-hal's e_write failed at 0x%x on core %d", address,
                        core);
    }
    return FO_OK;
}

static fo_status board_read(chip *c, int core, uint32_t address, void *bytes, size_t length,
                            fo_error *error)
{
    board *const b = (board *)c;
    TRY(check_access(b, core, address, length, error));
    for (size_t done = 0, piece; done < length; done += piece, address += (uint32_t)piece) {
        piece = piece_length(address, length - done);
        if (e_hal.read(&b->group, row_of(c, core), column_of(c, core), (hal_offset)address,
                       staged(b, address), piece) != (ssize_t)piece)
            return FAIL(error, FO_FAILED, "e-hal's e_read failed at 0x%x on core %d", address,
                        core);
        memcpy((char *)bytes + done, staged(b, address), piece);
    }
    return FO_OK;
}

static fo_status board_start(chip *c, int core, fo_error *error)
{
    board *const b = (board *)c;
    TRY(check_access(b, core, 0, 0, error));
    if (e_hal.start(&b->group, row_of(c, core), column_of(c, core)) != HAL_OK)
        return FAIL(error, FO_FAILED, "e-hal's e_start failed on core %d", core);
    return FO_OK;
}

static fo_status board_pause(chip *c, fo_error *error)
{
    (void)c;
    (void)error;
    nanosleep(board_is_simulated() ? &SIMULATOR_PAUSE : &PAUSE, NULL);
    return FO_OK;
}

/* Only a reset of the whole chip is sure to stop a core that hangs. */
static bool stop_cores(board *b)
{
    if (!b->group_is_open)
        return true;
    b->group_is_open = false;
    e_hal.close(&b->group);
    return e_hal.reset_system() == HAL_OK;
}

/* e-hal's loader takes a path. A file in memory leaves nothing behind, however the process ends. */
static fo_status load_through(board *b, int file, const image *program, fo_error *error)
{
    if (write(file, program->bytes, program->length) != (ssize_t)program->length)
        return FAIL(error, FO_FAILED, "cannot write the image to a file: %s", strerror(errno));
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (e_hal.load_group(path, &b->group, 0, 0, (unsigned)b->chip.shape.rows,
                         (unsigned)b->chip.shape.columns, false) != HAL_OK)
        return report_failure("e_load_group", FO_FAILED, error);
    return FO_OK;
}

static fo_status board_load(chip *c, const image *program, fo_error *error)
{
    board *const b = (board *)c;
    if (!stop_cores(b))
        return report_failure("e_reset_system", FO_FAILED, error);
    if (e_hal.open(&b->group, 0, 0, (unsigned)c->shape.rows, (unsigned)c->shape.columns) != HAL_OK)
        return report_failure("e_open", FO_FAILED, error);
    b->group_is_open = true;
    const int file = memfd_create("firmware.elf", MFD_CLOEXEC);
    if (file < 0)
        return FAIL(error, FO_FAILED, "cannot make a file for the image: %s", strerror(errno));
    const fo_status status = load_through(b, file, program, error);
    close(file);
    return status;
}

static void board_close(chip *c)
{
    board *const b = (board *)c;
    stop_cores(b);
    free(b);
}

/* e_init would look in the same places, but crashes if neither variable is set. */
static fo_status find_description(char path[PATH_MAX], fo_error *error)
{
    const char *const named = env_get(ENV_EPIPHANY_HDF), *const home = env_get(ENV_EPIPHANY_HOME);
    if (named && *named)
        snprintf(path, PATH_MAX, "%s", named);
    else if (home && *home)
        snprintf(path, PATH_MAX, "%s/bsps/current/platform.hdf", home);
    else
        return FAIL(error, FO_UNSUPPORTED,
                    "neither EPIPHANY_HDF nor EPIPHANY_HOME is set; " HAL_SETUP_HINT);
    if (access(path, R_OK) != 0)
        return FAIL(error, FO_UNSUPPORTED, "cannot read the board's description %s, from %s: %s",
                    path, named && *named ? "EPIPHANY_HDF" : "EPIPHANY_HOME", strerror(errno));
    return FO_OK;
}

static fo_status reset_and_identify(chip_shape shape, fo_error *error)
{
    if (e_hal.reset_system() != HAL_OK)
        return report_failure("e_reset_system", FO_UNSUPPORTED, error);
    hal_platform found = {0};
    if (e_hal.get_platform_info(&found) != HAL_OK)
        return report_failure("e_get_platform_info", FO_UNSUPPORTED, error);
    if (found.rows != (unsigned)shape.rows || found.columns != (unsigned)shape.columns)
        return FAIL(error, FO_UNSUPPORTED,
                    "e-hal reports %ux%u cores, but the topology has %dx%d; give --topology "
                    "parallella:%ux%u",
                    found.rows, found.columns, shape.rows, shape.columns, found.rows,
                    found.columns);
    if (found.row != first_row(shape) || found.column != first_column(shape))
        return FAIL(error, FO_UNSUPPORTED,
                    "e-hal reports the first core at (%u, %u), but fanout needs it at (%u, %u)",
                    found.row, found.column, first_row(shape), first_column(shape));
    return FO_OK;
}

static void disconnect(void)
{
    e_hal.finalize();
}

static fo_status connect_once(fo_error *error)
{
    if (is_connected)
        return FO_OK;
    if (target_is("pal"))
        return FAIL(error, FO_UNSUPPORTED,
                    "EHAL_TARGET=pal hides whether a chip or a simulator answers, so unset it");
    TRY(hal_find(&e_hal, error));
    char description[PATH_MAX];
    TRY(find_description(description, error));
    if (e_hal.init(description) != HAL_OK)
        return report_failure("e_init", FO_UNSUPPORTED, error);
    is_connected = true;
    return atexit(disconnect) == 0 ? FO_OK : FAIL_MEMORY(error);
}

fo_status board_open(chip_shape shape, chip **opened, fo_error *error)
{
    fo_status status = connect_once(error);
    if (status == FO_OK)
        status = reset_and_identify(shape, error);
    if (status != FO_OK) {
        error_append(error, ". Without a board, use --backend epiphany-emu");
        return status;
    }
    board *const b = allocate(1, sizeof *b);
    if (!b)
        return FAIL_MEMORY(error);
    b->chip = (chip){board_load,  board_write, board_read,    board_start,
                     board_pause, board_close, .shape = shape};
    *opened = &b->chip;
    return FO_OK;
}
