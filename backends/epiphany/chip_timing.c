#include "backends/epiphany/chip_timing.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    size_t offset;
    int min, max;
} TABLE[FIGURES] = {
    {"store_cycles", offsetof(chip_timing, store_cycles), 1, MAX_STORE_CYCLES},
    {"hop_cycles", offsetof(chip_timing, hop_cycles), 1, MAX_HOP_CYCLES},
    {"conflict_cycles", offsetof(chip_timing, conflict_cycles), 0, MAX_CONFLICT_CYCLES},
};

const char *timing_name(timing_figure which)
{
    return TABLE[which].name;
}

double timing_of(const chip_timing *timing, timing_figure which)
{
    double cycles;
    memcpy(&cycles, (const char *)timing + TABLE[which].offset, sizeof cycles);
    return cycles;
}

static fo_status check_range(timing_figure which, double cycles, fo_error *error)
{
    if (cycles >= TABLE[which].min && cycles <= TABLE[which].max)
        return FO_OK;
    return FAIL(error, FO_BAD_INPUT, "%g is out of range; the emulator takes %d to %d cycles",
                cycles, TABLE[which].min, TABLE[which].max);
}

fo_status timing_read(timing_figure which, const char *text, chip_timing *timing, fo_error *error)
{
    double cycles;
    TRY(number_read_real(text, &cycles, error));
    TRY(check_range(which, cycles, error));
    cycles = round(cycles * TIMING_SCALE) / TIMING_SCALE;
    memcpy((char *)timing + TABLE[which].offset, &cycles, sizeof cycles);
    return FO_OK;
}

fo_status timing_check(const chip_timing *timing, fo_error *error)
{
    for (timing_figure which = 0; which < FIGURES; which++)
        if (check_range(which, timing_of(timing, which), error) != FO_OK) {
            error_locate(error, "%s", timing_name(which));
            return FO_BAD_INPUT;
        }
    return FO_OK;
}
