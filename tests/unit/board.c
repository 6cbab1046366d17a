/* The board's side of the chip interface, and the mock of e-hal that checks its calls. */
#include "backends/epiphany/board.h"
#include "backends/epiphany/board_hal.h"
#include "backends/epiphany/firmware/protocol.h"
#include "base/file.h"
#include "base/memory.h"
#include "tests/e-hal/hal.h"
#include "tests/support/support.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FREE_ADDRESS = 0x6000 };

/* Once the mock is loaded, dlopen finds it by name, and never a real e-hal. */
static int load_the_mock(void **state)
{
    (void)state;
    unsetenv("EHAL_TARGET");
    setenv("EPIPHANY_HDF", "/dev/null", 1);
    if (!dlopen(FANOUT_BUILD "/tests/e-hal/libe-hal.so.0", RTLD_LAZY | RTLD_GLOBAL))
        return -1;
    return dlopen(FANOUT_BUILD "/tests/e-hal/libe-loader.so.0", RTLD_LAZY) ? 0 : -1;
}

static chip *loaded_board(void)
{
    chip *c;
    assert_ok(board_open(PARALLELLA_SHAPE, &c, &error));
    assert_ok(c->load(c, &firmware_image, &error));
    return c;
}

static void bytes_arrive_at_any_alignment_and_spare_their_neighbours(void **state)
{
    (void)state;
    chip *c = loaded_board();
    for (uint32_t offset = 0; offset < 8; offset++)
        for (size_t length = 1; length <= 20; length++) {
            unsigned char sent[24], wanted[32], got[36];
            for (size_t i = 0; i < sizeof sent; i++)
                sent[i] = (unsigned char)(length + i);
            memset(wanted, 0xee, sizeof wanted);
            assert_ok(c->write(c, 6, FREE_ADDRESS, wanted, sizeof wanted, &error));
            assert_ok(c->write(c, 6, FREE_ADDRESS + offset, sent + 1, length, &error));
            memcpy(wanted + offset, sent + 1, length);
            assert_ok(c->read(c, 6, FREE_ADDRESS, got + 1, sizeof wanted, &error));
            assert_memory_equal(got + 1, wanted, sizeof wanted);
            assert_ok(c->read(c, 6, FREE_ADDRESS + offset, got + 3, length, &error));
            assert_memory_equal(got + 3, sent + 1, length);
        }
    c->close(c);
}

static void what_e_hal_would_not_check_never_reaches_it(void **state)
{
    (void)state;
    chip *c;
    uint64_t word = 0;
    assert_ok(board_open(PARALLELLA_SHAPE, &c, &error));
    assert_fails(c->read(c, 0, 0, &word, 4, &error), FO_FAILED, "no image is loaded");
    assert_ok(c->load(c, &firmware_image, &error));
    assert_fails(c->start(c, 16, &error), FO_FAILED, "no core 16");
    assert_fails(c->write(c, -1, 0, &word, 4, &error), FO_FAILED, "no core -1");
    assert_ok(c->write(c, 15, CORE_BYTES - 8, &word, 8, &error));
    assert_fails(c->write(c, 15, CORE_BYTES - 4, &word, 8, &error), FO_FAILED, "neither SRAM");
    assert_fails(c->read(c, 0, CORE_BYTES, &word, 4, &error), FO_FAILED, "neither SRAM");
    assert_fails(c->read(c, 0, 0xf0438, &word, 8, &error), FO_FAILED, "one register");
    c->close(c);
}

static void the_control_block_lies_past_the_loaders_16_bytes(void **state)
{
    (void)state;
    image_part section;
    assert_true(image_section(&firmware_image, "loader_cfg", &section));
    assert_true(section.address + 16 <= CONTROL_ADDRESS);
}

static void a_bus_error_in_any_call_is_an_error_and_the_handler_is_put_back(void **state)
{
    (void)state;
    struct sigaction before, after;
    sigaction(SIGBUS, NULL, &before);
    chip *c;
    uint32_t word = 0;
    assert_ok(board_open(PARALLELLA_SHAPE, &c, &error));
    setenv("TEST_HAL_FAULT", "hot", 1);
    assert_fails(c->load(c, &firmware_image, &error), FO_FAILED, "SIGBUS");
    assert_true(c->is_unusable);
    assert_fails(c->write(c, 0, FREE_ADDRESS, &word, 4, &error), FO_FAILED, "SIGBUS");
    assert_fails(c->read(c, 0, FREE_ADDRESS, &word, 4, &error), FO_FAILED, "SIGBUS");
    assert_fails(c->start(c, 0, &error), FO_FAILED, "SIGBUS");
    unsetenv("TEST_HAL_FAULT");
    c->close(c);
    sigaction(SIGBUS, NULL, &after);
    assert_true(after.sa_handler == before.sa_handler);
}

static int lowest_free_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

static void loading_again_leaves_no_file_open(void **state)
{
    (void)state;
    int before = lowest_free_descriptor();
    chip *c = loaded_board();
    assert_ok(c->load(c, &firmware_image, &error));
    assert_int_equal(lowest_free_descriptor(), before);
    c->close(c);
}

/* One letter for each call; a capital is the same call with a bad argument. */
static void make_calls(const hal *e, const char *letters)
{
    hal_group group = {0};
    hal_platform platform;
    uint32_t words[2] = {0};
    for (const char *at = letters; *at; at++)
        switch (*at) {
        case 'i':
            e->init(NULL);
            break;
        case 'x':
            e->reset_system();
            break;
        case 'p':
            e->get_platform_info(&platform);
            break;
        case 'o':
            e->open(&group, 0, 0, 4, 4);
            break;
        case 'l':
        case 'L':
            e->load_group(FANOUT_SOURCE "/backends/epiphany/firmware/firmware.elf", &group, 0, 0, 4,
                          4, *at == 'L');
            break;
        case 'w':
        case 'W':
            e->write(&group, 0, 0, FREE_ADDRESS + (*at == 'W'), words, 4);
            break;
        case 's':
        case 'S':
            e->start(&group, *at == 'S' ? 4 : 0, 0);
            break;
        case 'R':
            e->read(&group, 0, 0, CORE_BYTES - 4, words, 8);
            break;
        case 'c':
            e->close(&group);
            break;
        default:
            e->finalize();
        }
}

/* The exit status of a process that makes the calls, whose stderr goes to the file `said`. */
static int status_after(const char *letters)
{
    hal e;
    assert_ok(hal_find(&e, &error));
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        if (!freopen("said", "w", stderr) || setvbuf(stderr, NULL, _IONBF, 0))
            _exit(1);
        make_calls(&e, letters);
        exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child && WIFEXITED(status), "%s crashed", letters);
    return WEXITSTATUS(status);
}

static void the_mock_refuses_a_wrong_order_or_range(void **state)
{
    (void)state;
    assert_int_equal(status_after("ixpolwscxf"), 0);
    static const char *const CASES[][2] = {
        {"x", "e_reset_system: before e_init"},
        {"ii", "e_init: called twice"},
        {"ip", "e_get_platform_info: before e_reset_system"},
        {"ixo", "e_open: before e_get_platform_info"},
        {"ixpoco", "e_open: closing the device has cut the chip's power"},
        {"ixpl", "e_load_group: before e_open"},
        {"ixpoL", "e_load_group: starts the cores"},
        {"ixpoll", "e_load_group: no e_reset_system"},
        {"ixpow", "e_write: before e_load_group"},
        {"ixpols", "e_start: before e_write"},
        {"ixpolW", "e_write: an unaligned copy"},
        {"ixpolwS", "e_start: a core outside"},
        {"ixpolR", "e_read: outside the SRAM"},
        {"ixpolwcs", "e_start: before e_open"},
        {"ixpolwsf", "e_finalize: before e_close"},
        {"ixpolwscf", "e_finalize: the cores were not stopped"},
        {"ix", "exit: before e_finalize"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        require(status_after(CASES[i][0]) == MISUSE_STATUS, "%s was let through", CASES[i][0]);
        char *said;
        assert_ok(file_read_text("said", &said, &error));
        assert_holds(said, CASES[i][1]);
        free(said);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* First, since board_open leaves e-hal initialized. */
        test_in_folder(the_mock_refuses_a_wrong_order_or_range),
        cmocka_unit_test(bytes_arrive_at_any_alignment_and_spare_their_neighbours),
        cmocka_unit_test(what_e_hal_would_not_check_never_reaches_it),
        cmocka_unit_test(the_control_block_lies_past_the_loaders_16_bytes),
        cmocka_unit_test(a_bus_error_in_any_call_is_an_error_and_the_handler_is_put_back),
        cmocka_unit_test(loading_again_leaves_no_file_open),
    };
    return cmocka_run_group_tests(tests, load_the_mock, NULL);
}
