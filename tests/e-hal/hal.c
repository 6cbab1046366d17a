#include "tests/e-hal/hal.h"

#include "backends/epiphany/emulator.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PLATFORM_OBJECT = 1, GROUP_OBJECT = 3, FIRST_REGISTER = 0xf0000, REGISTERS_END = 0xf1000 };

static struct {
    bool initialized, was_reset, identified, was_closed, onset_passed;
    const e_group *group; /* the one that is open */
    chip *chip;           /* from a load to the next reset */
    bool written[MAX_CORES], started[MAX_CORES];
    uint32_t last_read; /* its global address, or 0 after a write */
} hal;

static _Noreturn void refuse(const char *call, const char *why)
{
    fprintf(stderr, "test e-hal: %s: %s\n", call, why);
    _exit(MISUSE_STATUS);
}

static void insist(bool condition, const char *call, const char *why)
{
    if (!condition)
        refuse(call, why);
}

static bool plays(const char *fault)
{
    const char *asked = getenv("TEST_HAL_FAULT");
    return asked && strcmp(asked, fault) == 0 && (hal.onset_passed || !getenv("TEST_HAL_ONSET"));
}

static void stop_chip(void)
{
    if (hal.chip)
        hal.chip->close(hal.chip);
    hal.chip = NULL;
}

/* Reading a mapping past the end of its file raises the same SIGBUS as the kernel's driver does. */
static void touch_device(void)
{
    if (!plays("hot"))
        return;
    const int empty = memfd_create("device", MFD_CLOEXEC);
    const volatile char *const mapped = mmap(NULL, 1, PROT_READ, MAP_SHARED, empty, 0);
    close(empty);
    insist(mapped != MAP_FAILED && *mapped, __func__, "no SIGBUS came");
}

static unsigned chip_side(void)
{
    return plays("64-cores") ? 8 : 4;
}

static fo_error complaint;

static void insist_ok(fo_status status, const char *call)
{
    insist(status == FO_OK, call, complaint.text);
}

int e_init(char *hdf)
{
    insist(!hal.initialized, __func__, "called twice");
    insist(hdf || getenv("EPIPHANY_HDF") || getenv("EPIPHANY_HOME"), __func__,
           "no description is named");
    if (hdf && access(hdf, R_OK) != 0)
        return E_ERR;
    hal.initialized = true;
    return E_OK;
}

int e_reset_system(void)
{
    insist(hal.initialized, __func__, "before e_init");
    stop_chip(); /* a hot chip has no power */
    if (plays("no-device") || plays("hot"))
        return E_ERR;
    memset(hal.written, 0, sizeof hal.written);
    memset(hal.started, 0, sizeof hal.started);
    hal.was_reset = true;
    return E_OK;
}

int e_get_platform_info(e_platform *platform)
{
    insist(hal.was_reset, __func__, "before e_reset_system");
    *platform = (e_platform){.objtype = PLATFORM_OBJECT,
                             .version = "PARALLELLA1601",
                             .initialized = 1,
                             .num_chips = 1,
                             .row = plays("another-origin") ? 16 : 32,
                             .col = 8,
                             .rows = chip_side(),
                             .cols = chip_side()};
    hal.identified = true;
    return E_OK;
}

int e_open(e_group *group, unsigned row, unsigned col, unsigned rows, unsigned cols)
{
    insist(hal.identified, __func__, "before e_get_platform_info");
    insist(!hal.group, __func__, "a group is open already");
    insist(!hal.was_closed, __func__, "closing the device has cut the chip's power");
    insist(row == 0 && col == 0 && rows == chip_side() && cols == chip_side(), __func__,
           "not the whole chip");
    *group = (e_group){GROUP_OBJECT,
                       .num_cores = rows * cols,
                       .base_coreid = 0x808,
                       .row = 32,
                       .col = 8,
                       .rows = rows,
                       .cols = cols};
    hal.group = group;
    return E_OK;
}

static void insist_open(const e_group *group, const char *call)
{
    insist(hal.group && group == hal.group && group->objtype == GROUP_OBJECT, call,
           "before e_open");
}

/* The real loader writes this many bytes at the section's address, whatever its size. */
static void fill_section(const image *program, const char *name, size_t length)
{
    unsigned char bytes[64];
    memset(bytes, 0xcf, sizeof bytes);
    image_part section;
    insist(image_section(program, name, &section) && section.length >= length, name,
           "the image has too little room for what the loader writes");
    for (int core = 0; core < shape_cores(hal.chip->shape); core++)
        insist_ok(hal.chip->write(hal.chip, core, section.address, bytes, length, &complaint),
                  name);
}

int ee_load_bytes(const void *bytes, size_t length, e_group *group, unsigned row, unsigned col,
                  unsigned rows, unsigned cols, int start)
{
    static const char CALL[] = "e_load_group";
    static image program;
    insist_open(group, CALL);
    touch_device();
    insist(!hal.chip, CALL, "no e_reset_system since the last load");
    insist(row == 0 && col == 0 && rows == group->rows && cols == group->cols, CALL,
           "not the whole group");
    insist(!start, CALL, "starts the cores before they have their arguments");
    insist(length > SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0, CALL, "not an ELF file");
    program = (image){bytes, length};
    insist_ok(
        emulator_open(&(emulator_options){.shape = {(int)rows, (int)cols}}, &hal.chip, &complaint),
        CALL);
    insist_ok(hal.chip->load(hal.chip, &program, &complaint), CALL);
    fill_section(&program, "workgroup_cfg", 40);
    fill_section(&program, "ext_mem_cfg", 8);
    fill_section(&program, "loader_cfg", 16);
    return E_OK;
}

static int loaded_core(const e_group *group, unsigned row, unsigned col, const char *call)
{
    insist_open(group, call);
    touch_device();
    insist(hal.chip, call, "before e_load_group");
    insist(row < group->rows && col < group->cols, call, "a core outside the group");
    return (int)(row * group->cols + col);
}

static void check_range(long address, const void *bytes, size_t length, const char *call)
{
    if (address >= FIRST_REGISTER && address < REGISTERS_END)
        insist(length == 4, call, "a register takes 4 bytes");
    else
        insist(address >= 0 && address < CORE_BYTES && length <= (size_t)(CORE_BYTES - address),
               call, "outside the SRAM");
    insist(length == 1 || ((uintptr_t)address | (uintptr_t)bytes | length) % 4 == 0, call,
           "an unaligned copy of device memory");
}

ssize_t e_write(e_group *group, unsigned row, unsigned col, long to, const void *bytes,
                size_t length)
{
    int core = loaded_core(group, row, col, __func__);
    check_range(to, bytes, length, __func__);
    insist_ok(hal.chip->write(hal.chip, core, (uint32_t)to, bytes, length, &complaint), __func__);
    hal.written[core] = true;
    const char *const onset = getenv("TEST_HAL_ONSET");
    hal.onset_passed |= onset && strtoul(onset, NULL, 10) == length;
    hal.last_read = 0;
    return (ssize_t)length;
}

int e_start(e_group *group, unsigned row, unsigned col)
{
    int core = loaded_core(group, row, col, __func__);
    insist(hal.written[core], __func__, "before e_write");
    insist(!hal.started[core], __func__, "the core is running already");
    if (core != 2 || !plays("dead-core"))
        insist_ok(hal.chip->start(hal.chip, core, &complaint), __func__);
    hal.started[core] = true;
    return E_OK;
}

ssize_t e_read(e_group *group, unsigned row, unsigned col, long from, void *bytes, size_t length)
{
    int core = loaded_core(group, row, col, __func__);
    check_range(from, bytes, length, __func__);
    /* A host's sleep cannot be seen from here, so time passes when it starts to poll, or polls
     * again. */
    uint32_t global = core_base(hal.chip->shape, core) | (uint32_t)from;
    if (hal.started[core] && (!hal.last_read || hal.last_read == global) && !plays("hang"))
        insist_ok(hal.chip->pause(hal.chip, &complaint), __func__);
    hal.last_read = global;
    insist_ok(hal.chip->read(hal.chip, core, (uint32_t)from, bytes, length, &complaint), __func__);
    return (ssize_t)length;
}

int e_close(e_group *group)
{
    insist_open(group, __func__);
    hal.group = NULL;
    hal.was_closed = true;
    return E_OK;
}

int e_finalize(void)
{
    insist(hal.initialized, __func__, "before e_init");
    insist(!hal.group, __func__, "before e_close");
    insist(!hal.chip, __func__, "the cores were not stopped");
    memset(&hal, 0, sizeof hal);
    return E_OK;
}

__attribute__((destructor)) static void check_at_exit(void)
{
    insist(!hal.initialized, "exit", "before e_finalize");
}
