/* Linked into a copy of the command, whose board is then an emulator that differs from the default.
 * TEST_BOARD is "STORE HOP CONFLICT FAULT CORE": a chip_timing, and an emulator_fault. */
#include "backends/epiphany/board.h"
#include "backends/epiphany/emulator.h"

#include <stdlib.h>

fo_status __wrap_board_open(chip_shape shape, chip **opened, fo_error *error)
{
    char *text = getenv("TEST_BOARD");
    if (!text)
        return FAIL(error, FO_UNSUPPORTED, "TEST_BOARD is not set");
    double numbers[5];
    for (size_t i = 0; i < LENGTH(numbers); i++)
        numbers[i] = strtod(text, &text);
    const emulator_options options = {
        .shape = shape,
        .timing = &(chip_timing){numbers[0], numbers[1], numbers[2]},
        .fault = {.kind = (fault_kind)numbers[3], .core = (int)numbers[4]}};
    return emulator_open(&options, opened, error);
}
