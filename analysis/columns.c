#include "analysis/columns.h"

#include "base/memory.h"
#include "base/names.h"

#include <math.h>

#define AT(member) offsetof(result_row, member)

const column COLUMNS[] = {
    {"backend", COLUMN_TEXT, COLUMN_KEYWORD, .offset = AT(backend)},
    {"topology", COLUMN_TEXT, .offset = AT(topology)},
    {"collective", COLUMN_TEXT, COLUMN_KEYWORD | COLUMN_NEEDED, .offset = AT(collective)},
    {"pes", COLUMN_WHOLE, COLUMN_NEEDED, .offset = AT(pes)},
    {"set", COLUMN_TEXT, .offset = AT(set)},
    {"root", COLUMN_WHOLE, .offset = AT(root)},
    {"type", COLUMN_TEXT, COLUMN_KEYWORD, .offset = AT(type)},
    {"op", COLUMN_TEXT, COLUMN_KEYWORD, .offset = AT(op)},
    {"bytes", COLUMN_WHOLE, COLUMN_NEEDED, .offset = AT(bytes)},
    {"mode", COLUMN_TEXT, COLUMN_KEYWORD, .offset = AT(mode)},
    {"transport", COLUMN_TEXT, COLUMN_KEYWORD, .offset = AT(transport)},
    {"algorithm", COLUMN_TEXT, COLUMN_NEEDED, .offset = AT(algorithm)},
    {"resolved", COLUMN_TEXT, .offset = AT(resolved)},
    {"median_us", COLUMN_REAL, COLUMN_OUTCOME | COLUMN_NEEDED, .offset = AT(time.median_us)},
    {"low_us", COLUMN_REAL, COLUMN_OUTCOME, .offset = AT(time.low_us)},
    {"high_us", COLUMN_REAL, COLUMN_OUTCOME, .offset = AT(time.high_us)},
    {"min_us", COLUMN_REAL, COLUMN_OUTCOME, .offset = AT(time.min_us)},
    {"p25_us", COLUMN_REAL, COLUMN_OUTCOME, .offset = AT(time.p25_us)},
    {"p75_us", COLUMN_REAL, COLUMN_OUTCOME, .offset = AT(time.p75_us)},
    {"p90_us", COLUMN_REAL, COLUMN_OUTCOME, .offset = AT(time.p90_us)},
    {"p99_us", COLUMN_REAL, COLUMN_OUTCOME, .offset = AT(time.p99_us)},
    {"bound_us", COLUMN_REAL, COLUMN_OUTCOME | COLUMN_ZERO_EMPTY, .offset = AT(bound_us)},
    {"samples", COLUMN_WHOLE, COLUMN_OUTCOME, .offset = AT(time.samples)},
    {"launches", COLUMN_WHOLE, COLUMN_OUTCOME, .offset = AT(time.launches)},
    {"voided", COLUMN_WHOLE, COLUMN_OUTCOME, .offset = AT(voided)},
    {"algbw_gbs", COLUMN_DERIVED, COLUMN_OUTCOME, .derive = row_algbw},
    {"busbw_gbs", COLUMN_DERIVED, COLUMN_OUTCOME, .derive = row_busbw},
    {"timing", COLUMN_TEXT, COLUMN_KEYWORD | COLUMN_NEEDED, .offset = AT(timing)},
    {"status", COLUMN_STATUS, .offset = AT(status)},
    {"note", COLUMN_TEXT, COLUMN_ONE_LINE, .offset = AT(note)},
    [FORMAT_COLUMN] = {"format", COLUMN_FORMAT, .offset = 0},
    {"shares", COLUMN_TEXT, .offset = AT(shares)},
    {"label", COLUMN_TEXT, COLUMN_ONE_LINE, .offset = AT(label)},
    {"skew", COLUMN_TEXT, .offset = AT(skew)},
    {"costs", COLUMN_TEXT, .offset = AT(costs)},
    /* The last column has fixed words, so that a truncated line can be detected. */
    {"in_place", COLUMN_BOOL, .offset = AT(in_place)},
};

const char *const STATUS_NAMES[] = {
    [ROW_OK] = "ok", [ROW_SKIPPED] = "skipped", [ROW_FAILED] = "failed"};

static const void *place_in(const column *c, const result_row *row)
{
    return (const char *)row + c->offset;
}

fo_status read_yes_or_no(const char *text, bool *value, fo_error *error)
{
    static const char *const WORDS[] = {"no", "yes", "false", "true"};
    size_t index;
    TRY(names_find("value", text, WORDS, LENGTH(WORDS), &index, error));
    *value = index % 2;
    return FO_OK;
}

const char *column_text(const column *c, const result_row *row)
{
    if (c->kind == COLUMN_STATUS)
        return STATUS_NAMES[row->status];
    if (c->kind == COLUMN_BOOL)
        return yes_or_no(*(const bool *)place_in(c, row));
    if (c->kind == COLUMN_FORMAT)
        return RESULTS_FORMAT;
    const char *const text = *(const char *const *)place_in(c, row);
    return text ? text : "";
}

uint64_t column_whole(const column *c, const result_row *row)
{
    return *(const uint64_t *)place_in(c, row);
}

double column_real(const column *c, const result_row *row)
{
    const double value = c->derive ? c->derive(row) : *(const double *)place_in(c, row);
    return c->traits & COLUMN_ZERO_EMPTY && value == 0 ? NAN : value;
}
