#include "report/units.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "topo/parallella_cycles.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    double per_us;
} UNITS[] = {[UNIT_AUTO] = {"auto", 1}, [UNIT_NS] = {"ns", 1e3}, [UNIT_US] = {"us", 1},
             [UNIT_MS] = {"ms", 1e-3},  [UNIT_S] = {"s", 1e-6},  [UNIT_CYCLES] = {"cycles", NAN}};

static const double MIN_CLOCK_MHZ = 1e-3, MAX_CLOCK_MHZ = 1e6;

/* The text before any colon. One that is cut short is no name of ours. */
static size_text first_word(const char *text)
{
    size_text word = {""};
    text_append(word.text, sizeof word.text, "%.*s", (int)strcspn(text, ":"), text);
    return word;
}

fo_status unit_read(const char *text, time_unit *unit, fo_error *error)
{
    *unit = (time_unit){UNIT_AUTO, 0};
    if (!text)
        return FO_OK;
    size_t index;
    TRY(NAMES_FIND("unit", first_word(text).text, UNITS, LENGTH(UNITS), &index, error));
    unit->kind = (unit_kind)index;
    const char *const colon = strchr(text, ':');
    if (!colon)
        return FO_OK;
    if (unit->kind != UNIT_CYCLES)
        return FAIL(error, FO_BAD_INPUT, "only cycles take a clock, as in cycles:2400");
    if (number_read_real(colon + 1, &unit->clock_mhz, NULL) != FO_OK ||
        unit->clock_mhz < MIN_CLOCK_MHZ || unit->clock_mhz > MAX_CLOCK_MHZ)
        return FAIL(error, FO_BAD_INPUT,
                    "\"%.80s\" is not a clock; give MHz from %g to %.0f, as in cycles:2400",
                    colon + 1, MIN_CLOCK_MHZ, MAX_CLOCK_MHZ);
    return FO_OK;
}

fo_status unit_check(time_unit unit, const results *r, fo_error *error)
{
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (row->status == ROW_OK && isnan(unit_convert(unit, row, 1)))
            return FAIL(error, FO_BAD_INPUT,
                        "the clock of %.200s is not known; give it in MHz, as in cycles:2400",
                        *row->topology ? row->topology : "these results");
    return FO_OK;
}

/* A larger unit is taken when it shortens the greatest time, and the least needs at most two zeros
 * after the point. */
time_unit unit_choose(time_unit asked, double min_us, double max_us)
{
    if (asked.kind != UNIT_AUTO)
        return asked;
    unit_kind kind = UNIT_S;
    while (kind > UNIT_US &&
           !(min_us * UNITS[kind].per_us >= 1 ||
             (min_us * UNITS[kind].per_us >= 1e-3 && max_us * UNITS[kind].per_us >= 10)))
        kind--;
    return (time_unit){kind, 0};
}

double unit_convert(time_unit unit, const result_row *row, double time_us)
{
    if (unit.kind != UNIT_CYCLES)
        return time_us * UNITS[unit.kind].per_us;
    if (unit.clock_mhz > 0)
        return time_us * unit.clock_mhz;
    const bool is_parallella = names_equal(first_word(row->topology).text, "parallella");
    return is_parallella ? time_us * CHIP_CYCLES_PER_US : NAN;
}

const char *unit_name(time_unit unit)
{
    return UNITS[unit.kind == UNIT_AUTO ? UNIT_US : unit.kind].name;
}

const char *unit_symbol(time_unit unit)
{
    return unit.kind == UNIT_AUTO || unit.kind == UNIT_US ? "\u00B5s" : unit_name(unit);
}
