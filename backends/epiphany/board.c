#include "backends/epiphany/board.h"

#include "backends/epiphany/board_hal.h"
#include "backends/epiphany/board_heat.h"
#include "backends/epiphany/bus_error.h"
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
    bool is_loaded;
    _Alignas(DOUBLEWORD) unsigned char staging[CORE_BYTES];
} board;

/* e-hal keeps one connection for the process, and ending it ends Adapteva's simulator too. So it
 * lasts until exit. So does the group of all cores, which holds the device open: the kernel cuts
 * the chip's power whenever its last user closes it. */
static hal e_hal;
static hal_group group;
static bool is_connected, group_is_open;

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
    if (!b->is_loaded)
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

/* If e-hal or the kernel fails one call, no later point would fare better. */
static fo_status use_chip(chip *c, chip_access *call, const void *arguments, fo_error *error)
{
    const fo_status status = catch_bus_error(call, arguments, error);
    if (status != FO_OK) {
        c->is_unusable = true;
        board_warn_of_heat(error);
    }
    return status;
}

typedef struct transfer {
    board *board;
    int core;
    uint32_t address;
    size_t length;
    const char *from; /* for a write */
    char *to;         /* for a read */
} transfer;

static fo_status copy_pieces(const void *arguments, fo_error *error)
{
    const transfer *const t = arguments;
    const unsigned row = row_of(&t->board->chip, t->core),
                   column = column_of(&t->board->chip, t->core);
    for (size_t done = 0, piece; done < t->length; done += piece) {
        const uint32_t address = t->address + (uint32_t)done;
        unsigned char *const staged = t->board->staging + address % DOUBLEWORD;
        piece = piece_length(address, t->length - done);
        if (t->from)
            memcpy(staged, t->from + done, piece);
        const ssize_t copied =
            t->from ? e_hal.write(&group, row, column, (hal_offset)address, staged, piece)
                    : e_hal.read(&group, row, column, (hal_offset)address, staged, piece);
        if (copied != (ssize_t)piece)
            return FAIL(error, FO_FAILED, "e-hal's %s failed at 0x%x on core %d",
                        t->from ? "e_write" : "e_read", address, t->core);
        if (t->to)
            memcpy(t->to + done, staged, piece);
    }
    return FO_OK;
}

static fo_status board_write(chip *c, int core, uint32_t address, const void *bytes, size_t length,
                             fo_error *error)
{
    TRY(check_access((board *)c, core, address, length, error));
    return use_chip(c, copy_pieces, &(transfer){(board *)c, core, address, length, .from = bytes},
                    error);
}

static fo_status board_read(chip *c, int core, uint32_t address, void *bytes, size_t length,
                            fo_error *error)
{
    TRY(check_access((board *)c, core, address, length, error));
    return use_chip(c, copy_pieces, &(transfer){(board *)c, core, address, length, .to = bytes},
                    error);
}

static fo_status start_core(const void *arguments, fo_error *error)
{
    const transfer *const t = arguments;
    const chip *const c = &t->board->chip;
    if (e_hal.start(&group, row_of(c, t->core), column_of(c, t->core)) != HAL_OK)
        return FAIL(error, FO_FAILED, "e-hal's e_start failed on core %d", t->core);
    return FO_OK;
}

static fo_status board_start(chip *c, int core, fo_error *error)
{
    TRY(check_access((board *)c, core, 0, 0, error));
    return use_chip(c, start_core, &(transfer){.board = (board *)c, .core = core}, error);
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
    if (!b->is_loaded)
        return true;
    b->is_loaded = false;
    return e_hal.reset_system() == HAL_OK;
}

typedef struct loading {
    board *board;
    const image *program;
    int file; /* empty, since e-hal's loader takes only a path */
} loading;

static fo_status reset_and_load(const void *arguments, fo_error *error)
{
    const loading *const l = arguments;
    const chip_shape shape = l->board->chip.shape;
    if (write(l->file, l->program->bytes, l->program->length) != (ssize_t)l->program->length)
        return FAIL(error, FO_FAILED, "cannot write the image to a file: %s", strerror(errno));
    if (!stop_cores(l->board))
        return report_failure("e_reset_system", FO_FAILED, error);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", l->file);
    l->board->is_loaded = true; /* the loader runs the cores, so even a failure needs a reset */
    if (e_hal.load_group(path, &group, 0, 0, (unsigned)shape.rows, (unsigned)shape.columns,
                         false) != HAL_OK)
        return report_failure("e_load_group", FO_FAILED, error);
    return FO_OK;
}

/* A file in memory leaves nothing behind, however the process ends. */
static fo_status board_load(chip *c, const image *program, fo_error *error)
{
    const int file = memfd_create("firmware.elf", MFD_CLOEXEC);
    if (file < 0)
        return FAIL(error, FO_FAILED, "cannot make a file for the image: %s", strerror(errno));
    const fo_status status =
        use_chip(c, reset_and_load, &(loading){(board *)c, program, file}, error);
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
    if (group_is_open)
        e_hal.close(&group);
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

/* In release 2016.3, even e_init reads the device's memory. */
static fo_status prepare(const void *arguments, fo_error *error)
{
    const chip_shape *const shape = arguments;
    TRY(connect_once(error));
    TRY(reset_and_identify(*shape, error));
    if (!group_is_open &&
        e_hal.open(&group, 0, 0, (unsigned)shape->rows, (unsigned)shape->columns) != HAL_OK)
        return report_failure("e_open", FO_UNSUPPORTED, error);
    group_is_open = true;
    return FO_OK;
}

fo_status board_open(chip_shape shape, chip **opened, fo_error *error)
{
    const fo_status status = catch_bus_error(prepare, &shape, error);
    if (status != FO_OK) {
        board_warn_of_heat(error);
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
