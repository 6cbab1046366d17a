/* Specs that stand for many PE sets: rect:all, and any spec with ranges. */
#include "base/names.h"
#include "base/number.h"
#include "core/set.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS_AND_BLANKS "0123456789kKmM "

static fo_status check_room(const strings *specs, double more, fo_error *error)
{
    if ((double)specs->count + more <= MAX_SETS)
        return FO_OK;
    return FAIL(error, FO_TOO_LARGE, "that makes more than the limit of %d sets", MAX_SETS);
}

static fo_status add_rectangles(const topology *t, strings *specs, fo_error *error)
{
    TRY(set_check_has_rectangles(t, error));
    const int rows = t->network.extent[0], columns = t->network.extent[1];
    TRY(check_room(specs, rows * (rows + 1.0) * columns * (columns + 1.0) / 4, error));
    for (int height = 1; height <= rows; height++)
        for (int width = 1; width <= columns; width++)
            for (int row = 0; row + height <= rows; row++)
                for (int column = 0; column + width <= columns; column++)
                    if (!strings_add(specs, "rect:%dx%d+%d+%d", height, width, row, column))
                        return FAIL_MEMORY(error);
    return FO_OK;
}

/* Replaces the first range by each of its values. The sets made so far come `copies` times in the
 * end, so that too many are refused before they are made. */
static fo_status add_values(const char *spec, double copies, strings *specs, fo_error *error)
{
    const char *const dots = strstr(spec, "..");
    if (!dots)
        return strings_add(specs, "%s", spec) ? FO_OK : FAIL_MEMORY(error);
    const char *start = dots, *const end = dots + 2 + strspn(dots + 2, DIGITS_AND_BLANKS);
    while (start > spec && strchr(DIGITS_AND_BLANKS, start[-1]))
        start--;
    char *const range = strndup(start, (size_t)(end - start));
    numbers values = {0};
    fo_status status = range ? number_read_range(range, RANGE_COUNTS, 0, MAX_PES, &values, error)
                             : FAIL_MEMORY(error);
    copies *= (double)values.count;
    if (status == FO_OK)
        status = check_room(specs, copies, error);
    for (size_t i = 0; status == FO_OK && i < values.count; i++, copies = 1) {
        char *const one =
            text_format("%.*s%d%s", (int)(start - spec), spec, (int)values.items[i], end);
        status = one ? add_values(one, copies, specs, error) : FAIL_MEMORY(error);
        free(one);
    }
    free(values.items);
    free(range);
    return status;
}

fo_status set_expand(const char *spec, const topology *t, strings *specs, fo_error *error)
{
    enum { MAX_RANGES = 4 };
    size_t ranges = 0;
    for (const char *dots = spec; (dots = strstr(dots, "..")); dots += 2)
        ranges++;
    fo_status status = FO_OK;
    if (ranges && !strchr(spec, ':'))
        status = FAIL(error, FO_BAD_INPUT,
                      "a list of PEs takes no range; write START:STRIDE:SIZE for a run of PEs");
    else if (ranges > MAX_RANGES)
        status = FAIL(error, FO_BAD_INPUT, "it has more ranges than any set has numbers");
    else if (!names_equal(spec, "rect:all"))
        status = add_values(spec, 1, specs, error);
    else if (t)
        status = add_rectangles(t, specs, error);
    if (status != FO_OK)
        error_locate(error, "set %.80s", spec);
    return status;
}
