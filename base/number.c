#include "base/number.h"

#include "base/c_locale.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads a decimal real from the start of `text`, and returns its end; `text` if there is none. */
static const char *leading_real(const char *text, double *value)
{
    char *end = NULL;
    const locale_t before = c_locale_enter();
    *value = strtod(text, &end);
    c_locale_leave(before);
    const size_t decimal = strspn(text, "0123456789+-.eE");
    return (size_t)(end - text) <= decimal ? end : text;
}

/* What a suffix such as "KiB" multiplies by, or 0 if it is none. */
static uint64_t unit_of(const char *suffix)
{
    static const char *const UNITS[][3] = {{"", "B", "bytes"},
                                           {"K", "KB", "KiB"},
                                           {"M", "MB", "MiB"},
                                           {"G", "GB", "GiB"},
                                           {"T", "TB", "TiB"}};
    for (size_t power = 0; power < LENGTH(UNITS); power++)
        for (size_t i = 0; i < LENGTH(UNITS[0]); i++)
            if (names_equal(suffix, UNITS[power][i]))
                return UINT64_C(1) << 10 * power;
    return 0;
}

fo_status number_read(const char *text, uint64_t min, uint64_t max, uint64_t *value,
                      fo_error *error)
{
    text = text_skip_blanks(text);
    double real = 0;
    const char *const end = leading_real(text, &real);
    const uint64_t unit = unit_of(end);
    if (end == text || !unit)
        return FAIL(error, FO_BAD_INPUT, "\"%.80s\" is not a whole number, such as 16 or 8K", text);
    if (real < 0)
        return FAIL(error, FO_BAD_INPUT, "%.80s is negative; the least is %" PRIu64, text, min);
    real *= (double)unit;
    if (real >= 0x1p63 || (uint64_t)real > max)
        return FAIL(error, FO_BAD_INPUT, "%.80s is too large; the most is %" PRIu64, text, max);
    if (real != floor(real))
        return FAIL(error, FO_BAD_INPUT, "%.80s is not a whole number", text);
    /* A double drops digits above 2^53. */
    const bool only_digits = strspn(text, "0123456789") == (size_t)(end - text);
    *value = only_digits ? strtoull(text, NULL, 10) * unit : (uint64_t)real;
    if (*value < min)
        return FAIL(error, FO_BAD_INPUT, "%.80s is too small; the least is %" PRIu64, text, min);
    return FO_OK;
}

fo_status number_read_int(const char *text, int min, int max, int *value, fo_error *error)
{
    uint64_t wide;
    TRY(number_read(text, (uint64_t)min, (uint64_t)max, &wide, error));
    *value = (int)wide;
    return FO_OK;
}

fo_status number_read_size(const char *text, double *bytes, fo_error *error)
{
    text = text_skip_blanks(text);
    const char *const end = leading_real(text, bytes);
    if (end == text || !unit_of(end) || *bytes < 0)
        return FAIL(error, FO_BAD_INPUT, "\"%.80s\" is not a size, such as 64M or 1.5G", text);
    *bytes = ceil(*bytes * (double)unit_of(end));
    return FO_OK;
}

fo_status number_read_real(const char *text, double *value, fo_error *error)
{
    text = text_skip_blanks(text);
    const char *const end = leading_real(text, value);
    if (end == text || *text_skip_blanks(end) || !isfinite(*value))
        return FAIL(error, FO_BAD_INPUT, "\"%.80s\" is not a number, such as 0.25", text);
    return FO_OK;
}

fo_status numbers_add(numbers *list, uint64_t value, fo_error *error)
{
    if (!RESERVE(list->items, list->capacity, list->count + 1))
        return FAIL_MEMORY(error);
    list->items[list->count++] = value;
    return FO_OK;
}

static int compare_numbers(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void numbers_sort(numbers *list)
{
    if (!list->count)
        return;
    qsort(list->items, list->count, sizeof *list->items, compare_numbers);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i] != list->items[kept - 1])
            list->items[kept++] = list->items[i];
    list->count = kept;
}

bool numbers_contain(const numbers *sorted, uint64_t value)
{
    return sorted->count &&
           bsearch(&value, sorted->items, sorted->count, sizeof value, compare_numbers);
}

typedef struct range {
    uint64_t first, last, step;
    bool multiplies;
} range;

/* Cuts `text` up as it reads it. */
static fo_status read_bounds(char *text, uint64_t min, uint64_t max, range *r, fo_error *error)
{
    char *const dots = strstr(text, "..");
    if (dots)
        *dots = '\0';
    TRY(number_read(text, min, max, &r->first, error));
    r->last = r->first;
    if (!dots)
        return FO_OK;
    char *const sign = strpbrk(dots + 2, "*+");
    if (sign) {
        r->multiplies = *sign == '*';
        *sign = '\0';
        if (number_read(sign + 1, r->multiplies ? 2 : 1, INT64_MAX, &r->step, error) != FO_OK) {
            error_locate(error, "the range's step");
            return FO_BAD_INPUT;
        }
    }
    return number_read(dots + 2, min, max, &r->last, error);
}

fo_status number_read_range(const char *text, range_step default_step, uint64_t min, uint64_t max,
                            numbers *list, fo_error *error)
{
    char *const copy = strdup(text);
    if (!copy)
        return FAIL_MEMORY(error);
    range r = {.multiplies = default_step == RANGE_DOUBLES,
               .step = default_step == RANGE_DOUBLES ? 2 : 1};
    const fo_status status = read_bounds(copy, min, max, &r, error);
    free(copy);
    TRY(status);
    if (r.last < r.first)
        return FAIL(error, FO_BAD_INPUT, "the range %.80s runs backwards; put the lower end first",
                    text);
    if (!r.multiplies && (r.last - r.first) / r.step >= RANGE_MAX_VALUES)
        return FAIL(error, FO_BAD_INPUT, "the range %.80s has more than the limit of %d values",
                    text, RANGE_MAX_VALUES);
    for (uint64_t value = r.first; value <= r.last;) {
        TRY(numbers_add(list, value, error));
        if (r.multiplies && value > r.last / r.step)
            break;
        value = r.multiplies ? MAX(value * r.step, 1) : value + r.step;
    }
    return FO_OK;
}

/* Cuts `text` up as it reads it. */
static fo_status expand_reals(char *text, strings *values, fo_error *error)
{
    char *const dots = strstr(text, ".."), *sign = NULL;
    if (dots) {
        *dots = '\0';
        const char *const end = leading_real(text_skip_blanks(dots + 2), &(double){0});
        sign = strpbrk(end, "*+");
    }
    const bool multiplies = !sign || *sign == '*';
    double first, last, step = 2;
    if (sign) {
        *sign = '\0';
        TRY(number_read_real(sign + 1, &step, error));
    }
    TRY(number_read_real(text, &first, error));
    TRY(number_read_real(dots ? dots + 2 : text, &last, error));
    if (first < 0 || last < first)
        return FAIL(error, FO_BAD_INPUT, "it must rise, from 0 or more");
    if (step <= multiplies)
        return FAIL(error, FO_BAD_INPUT, "its step must be above %d", multiplies);
    if (multiplies && first == 0 && last > 0 && last < 1)
        return FAIL(error, FO_BAD_INPUT, "0 cannot be multiplied; give a step, as in 0..0.5+0.1");
    if ((multiplies ? (log(last) - log(first > 0 ? first : 1)) / log(step)
                    : (last - first) / step) >= RANGE_MAX_VALUES)
        return FAIL(error, FO_BAD_INPUT, "it has more than the limit of %d values",
                    RANGE_MAX_VALUES);
    double value = first;
    for (size_t i = 1; value / (1 + 1e-12) <= last; i++) {
        if (!strings_add(values, "%s", number_real(value).text))
            return FAIL_MEMORY(error);
        const double next = !multiplies ? first + (double)i * step : value > 0 ? value * step : 1;
        value = next > value ? next : INFINITY;
    }
    return FO_OK;
}

fo_status number_expand_reals(const char *text, strings *values, fo_error *error)
{
    char *const copy = strdup(text);
    const fo_status status = copy ? expand_reals(copy, values, error) : FAIL_MEMORY(error);
    free(copy);
    if (status != FO_OK)
        error_locate(error, "the range %.80s", text_skip_blanks(text));
    return status;
}

size_text number_real(double value)
{
    size_text real = {""};
    text_append(real.text, sizeof real.text, "%.12g", value + 0.0); /* the sum turns -0 into 0 */
    return real;
}

size_text number_size(uint64_t bytes)
{
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t power = 0;
    while (power + 1 < LENGTH(UNITS) && bytes >> 10 * (power + 1))
        power++;
    if (power == 1 && bytes % 512)
        power = 0;
    const uint64_t unit = UINT64_C(1) << 10 * power;
    const uint64_t tenths = bytes / unit * 10 + (bytes % unit * 10 + unit / 2) / unit;
    size_text size;
    snprintf(size.text, sizeof size.text, "%" PRIu64, tenths / 10);
    if (bytes % unit)
        text_append(size.text, sizeof size.text, ".%" PRIu64, tenths % 10);
    text_append(size.text, sizeof size.text, " %s", UNITS[power]);
    return size;
}
