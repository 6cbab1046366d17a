#include "analysis/axis.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "core/skew.h"
#include "topo/costs.h"

#include <inttypes.h>
#include <string.h>

/* A ":name=value" in an algorithm's text, or a "name=value," in a row's costs. */
typedef struct parameter {
    const char *start, *end;
    link_cost_key name;
    double value;
} parameter;

static bool next_parameter(const char *text, parameter *s)
{
    for (; (text = strchr(text, ':')); text = s->end) {
        *s = (parameter){.start = text, .end = strchrnul(text + 1, ':')};
        const char *const equals = memchr(text, '=', (size_t)(s->end - text));
        if (!equals)
            continue;
        size_text value = {""};
        text_append(value.text, sizeof value.text, "%.*s", (int)(s->end - equals - 1), equals + 1);
        text_append(s->name.text, sizeof s->name.text, "%.*s", (int)(equals - text - 1), text + 1);
        uint64_t whole;
        if (number_read(value.text, 0, INT64_MAX, &whole, NULL) == FO_OK) {
            s->value = (double)whole;
            return true;
        }
    }
    return false;
}

static bool next_cost(const char *text, parameter *s)
{
    for (const char *equals; (equals = strchr(text, '=')); text = s->end) {
        const char *const end = strchrnul(equals, ',');
        *s = (parameter){.start = text, .end = end + (*end == ',')};
        size_text value = {""};
        text_append(value.text, sizeof value.text, "%.*s", (int)(end - equals - 1), equals + 1);
        text_append(s->name.text, sizeof s->name.text, "%.*s", (int)(equals - text), text);
        if (cost_key_is_valid(s->name.text) &&
            number_read_real(value.text, &s->value, NULL) == FO_OK && s->value >= 0)
            return true;
    }
    return false;
}

static bool find_cost(axis a, const result_row *row, parameter *s)
{
    for (const char *text = row->costs; a.kind == AXIS_COST && next_cost(text, s); text = s->end)
        if (names_equal(s->name.text, a.name))
            return true;
    return false;
}

static bool find_parameter(axis a, const result_row *row, parameter *s)
{
    for (const char *text = row->algorithm; next_parameter(text, s); text = s->end)
        if (names_equal(s->name.text, a.name))
            return true;
    return false;
}

fo_status axis_names(const results *r, strings *names, fo_error *error)
{
    if (!strings_split(names, "bytes,pes,root", ','))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < r->count; i++) {
        if (*r->rows[i].skew && !names_add_once(names, "skew"))
            return FAIL_MEMORY(error);
        parameter s;
        for (const char *text = r->rows[i].costs; next_cost(text, &s); text = s.end)
            if (!names_add_once(names, s.name.text))
                return FAIL_MEMORY(error);
        for (const char *text = r->rows[i].algorithm; next_parameter(text, &s); text = s.end)
            if (!names_add_once(names, s.name.text))
                return FAIL_MEMORY(error);
    }
    return FO_OK;
}

axis axis_at(const strings *names, size_t index)
{
    const char *const name = names->items[index];
    return (axis){index <= AXIS_ROOT          ? (axis_kind)index
                  : names_equal(name, "skew") ? AXIS_SKEW
                  : cost_key_is_valid(name)   ? AXIS_COST
                                              : AXIS_PARAMETER,
                  .name = name};
}

bool axis_counts_bytes(axis a)
{
    return a.kind == AXIS_BYTES || names_equal(a.name, "segment");
}

static bool find_longest_delay(const char *text, double *delay_us)
{
    skew s = {0};
    const bool found = !*text || skew_read(text, &s, &(fo_error){0}) == FO_OK;
    *delay_us = s.max_us;
    skew_free(&s);
    return found;
}

bool axis_value(axis a, const result_row *row, double *value)
{
    if (a.kind <= AXIS_ROOT) {
        *value = (double)(a.kind == AXIS_BYTES ? row->bytes
                          : a.kind == AXIS_PES ? row->pes
                                               : row->root);
        return true;
    }
    if (a.kind == AXIS_SKEW)
        return find_longest_delay(row->skew, value);
    parameter s;
    const bool found = find_cost(a, row, &s) || find_parameter(a, row, &s);
    *value = found ? s.value : 0;
    return found;
}

char *axis_curve_name(axis a, const result_row *row)
{
    parameter s;
    if (a.kind < AXIS_COST || !find_parameter(a, row, &s))
        return strdup(row->algorithm);
    return text_format("%.*s%s", (int)(s.start - row->algorithm), row->algorithm, s.end);
}

axis_text axis_other_costs(axis a, const result_row *row)
{
    axis_text others = {""};
    parameter s;
    if (!find_cost(a, row, &s))
        text_append(others.text, sizeof others.text, "%s", row->costs);
    else
        text_append(others.text, sizeof others.text, "%.*s%s",
                    (int)(s.start - row->costs) - (!*s.end && s.start > row->costs), row->costs,
                    s.end);
    return others;
}

axis_text axis_late_pes(const char *text)
{
    axis_text late = {""};
    skew s = {0};
    if (*text && skew_read(text, &s, &(fo_error){0}) != FO_OK)
        text_append(late.text, sizeof late.text, "%s", text);
    else if (s.text && !s.count)
        text_append(late.text, sizeof late.text, "random:%" PRIu64, s.seed);
    else
        for (size_t i = 0; i < s.count; i++)
            text_append(late.text, sizeof late.text, "%s%d", i ? "+" : "", s.late[i].pe);
    skew_free(&s);
    return late;
}
