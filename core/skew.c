#include "core/skew.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/random.h"
#include "topo/topology.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMS "write POSITION:MICROSECONDS, as in 3:500+7:20, or random:MICROSECONDS:SEED"

enum { MAX_DELAY_US = 1000000000 };

/* A + that is followed by a position and a colon starts the next late PE. Any other is a range's
 * step or an exponent's sign. */
static const char *end_of_delay(const char *text)
{
    for (; *text && *text != ':'; text++)
        if (*text == '+' && text[1 + strspn(text + 1, "0123456789 ")] == ':')
            break;
    return text;
}

fo_status skew_expand(const char *text, strings *cases, fo_error *error)
{
    const char *const dots = strstr(text, "..");
    const char *const colon = dots ? memrchr(text, ':', (size_t)(dots - text)) : NULL;
    if (!colon)
        return strings_add(cases, "%s", text) ? FO_OK : FAIL_MEMORY(error);
    const bool is_random = text_starts_with(text_skip_blanks(text), "random");
    const char *const end = is_random ? strchrnul(dots, ':') : end_of_delay(dots);
    if (strstr(end, ".."))
        return FAIL(error, FO_BAD_INPUT, "only one delay of a case can be a range");
    char *const range = strndup(colon + 1, (size_t)(end - colon - 1));
    strings delays = {0};
    fo_status status = range ? number_expand_reals(range, &delays, error) : FAIL_MEMORY(error);
    for (size_t i = 0; status == FO_OK && i < delays.count; i++)
        if (!strings_add(cases, "%.*s:%s%s", (int)(colon - text), text, delays.items[i], end))
            status = FAIL_MEMORY(error);
    strings_free(&delays);
    free(range);
    return status;
}

static fo_status read_delay(const char *text, double *delay_us, fo_error *error)
{
    TRY(number_read_real(text, delay_us, error));
    if (*delay_us < 0 || *delay_us > MAX_DELAY_US)
        return FAIL(error, FO_BAD_INPUT, "a delay is %.80s, but must be from 0 to 1e9 us", text);
    return FO_OK;
}

static fo_status read_random(const strings *fields, skew *s, fo_error *error)
{
    if (fields->count != 3)
        return FAIL(error, FO_BAD_INPUT, "write random:MICROSECONDS:SEED, as in random:500:1");
    TRY(read_delay(fields->items[1], &s->max_us, error));
    TRY(number_read(fields->items[2], 0, INT64_MAX, &s->seed, error));
    s->text = text_format("random:%s:%" PRIu64, number_real(s->max_us).text, s->seed);
    return s->text ? FO_OK : FAIL_MEMORY(error);
}

static int by_position(const void *a, const void *b)
{
    return ((const late_pe *)a)->pe - ((const late_pe *)b)->pe;
}

static fo_status name_late_pes(skew *s, fo_error *error)
{
    size_t length;
    FILE *const out = open_memstream(&s->text, &length);
    if (!out)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < s->count; i++)
        fprintf(out, "%s%d:%s", i ? "+" : "", s->late[i].pe, number_real(s->late[i].delay_us).text);
    return fclose(out) == 0 ? FO_OK : FAIL_MEMORY(error);
}

/* Between two colons stand one PE's delay, a +, and the next PE's position. */
static fo_status read_late_pes(const strings *fields, skew *s, fo_error *error)
{
    if (fields->count < 2)
        return FAIL(error, FO_BAD_INPUT, FORMS);
    if (!(s->late = allocate(fields->count - 1, sizeof *s->late)))
        return FAIL_MEMORY(error);
    const char *position = fields->items[0];
    for (size_t i = 1; i < fields->count; i++) {
        late_pe *const late = &s->late[s->count++];
        TRY(number_read_int(position, 0, MAX_PES - 1, &late->pe, error));
        if (i + 1 < fields->count) {
            char *const plus = strrchr(fields->items[i], '+');
            if (!plus)
                return FAIL(error, FO_BAD_INPUT, FORMS);
            *plus = '\0';
            position = plus + 1;
        }
        TRY(read_delay(fields->items[i], &late->delay_us, error));
        s->max_us = MAX(s->max_us, late->delay_us);
    }
    qsort(s->late, s->count, sizeof *s->late, by_position);
    for (size_t i = 1; i < s->count; i++)
        if (s->late[i].pe == s->late[i - 1].pe)
            return FAIL(error, FO_BAD_INPUT, "position %d is in it twice", s->late[i].pe);
    return name_late_pes(s, error);
}

fo_status skew_read(const char *text, skew *s, fo_error *error)
{
    *s = (skew){0};
    if (names_equal(text, NO_SKEW))
        return FO_OK;
    strings fields = {0};
    const fo_status status = !strings_split(&fields, text, ':') ? FAIL_MEMORY(error)
                             : names_equal(fields.items[0], "random")
                                 ? read_random(&fields, s, error)
                                 : read_late_pes(&fields, s, error);
    strings_free(&fields);
    return status;
}

void skew_free(skew *s)
{
    free(s->text);
    free(s->late);
    *s = (skew){0};
}

fo_status skew_check_pes(const skew *s, int pes, fo_error *error)
{
    if (!s->count || s->late[s->count - 1].pe < pes)
        return FO_OK;
    return FAIL(error, FO_UNSUPPORTED,
                "the late PE %d is outside the set, whose positions run from 0 to %d",
                s->late[s->count - 1].pe, pes - 1);
}

double skew_delay_us(const skew *s, int pe)
{
    if (!s || !s->text)
        return 0;
    if (!s->count)
        return s->max_us *
               ldexp((double)random_next(&(uint64_t){hash_mix(s->seed) + (uint64_t)pe}), -64);
    const late_pe *const late =
        bsearch(&(late_pe){.pe = pe}, s->late, s->count, sizeof *s->late, by_position);
    return late ? late->delay_us : 0;
}
