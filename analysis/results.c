#include "analysis/results.h"

#include "analysis/columns.h"
#include "base/csv.h"
#include "base/memory.h"
#include "base/names.h"
#include "core/collective.h"

#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Most texts equal those of the row before, and then share its copy. */
static const char *store_text(results *r, const char *text, const char *before)
{
    if (before && strcmp(text, before) == 0)
        return before;
    return strings_add(&r->texts, "%s", text) ? r->texts.items[r->texts.count - 1] : NULL;
}

fo_status results_add(results *r, const result_row *row, fo_error *error)
{
    if (r->count == MAX_RESULT_ROWS)
        return FAIL(error, FO_TOO_LARGE, "the results have more than the limit of %d rows",
                    MAX_RESULT_ROWS);
    result_row copy = *row;
    const result_row *const before = r->count ? &r->rows[r->count - 1] : NULL;
    for (const column *c = COLUMNS; c < COLUMNS + COLUMN_COUNT; c++) {
        if (c->kind != COLUMN_TEXT)
            continue;
        const char **const text = column_place(c, &copy);
        *text = store_text(r, column_text(c, row), before ? column_text(c, before) : NULL);
        if (!*text)
            return FAIL_MEMORY(error);
    }
    copy.source = store_text(r, row->source ? row->source : "", before ? before->source : NULL);
    if (!copy.source || !RESERVE(r->rows, r->capacity, r->count + 1))
        return FAIL_MEMORY(error);
    r->rows[r->count++] = copy;
    return FO_OK;
}

void results_free(results *r)
{
    free(r->rows);
    strings_free(&r->texts);
    strings_free(&r->warnings);
    *r = (results){0};
}

fo_status results_list_algorithms(const results *r, strings *algorithms, fo_error *error)
{
    json_t *const seen = json_object(); /* a search of the list would take quadratic time */
    bool done = seen;
    for (const result_row *row = r->rows; done && row < r->rows + r->count; row++)
        if (!json_object_get(seen, row->algorithm))
            done = json_object_set_new_nocheck(seen, row->algorithm, json_null()) == 0 &&
                   strings_add(algorithms, "%s", row->algorithm);
    json_decref(seen);
    return done ? FO_OK : FAIL_MEMORY(error);
}

bool row_is(const result_row *row, const char *collective)
{
    return row->collective && names_equal(row->collective, collective);
}

fo_status rows_check_alike(const result_row *a, const result_row *b, fo_error *error)
{
    const char *const columns[][3] = {{"backend", a->backend, b->backend},
                                      {"topology", a->topology, b->topology},
                                      {"transport", a->transport, b->transport},
                                      {"mode", a->mode, b->mode}};
    for (size_t i = 0; i < LENGTH(columns); i++)
        if (!names_equal(columns[i][1], columns[i][2]))
            return FAIL(error, FO_BAD_INPUT,
                        "the results mix the %s %s with %s; choose one, as with --where %s=%s",
                        columns[i][0], columns[i][1], columns[i][2], columns[i][0], columns[i][1]);
    if (!names_equal(a->costs, b->costs))
        return FAIL(error, FO_BAD_INPUT,
                    "the results mix several values of a cost; choose one, as with --where %s",
                    *a->costs ? a->costs : b->costs);
    return FO_OK;
}

static bool find_collective(const result_row *row, fo_collective *c)
{
    return row->collective && collective_find(row->collective, c, NULL) == FO_OK;
}

bool row_has_data(const result_row *row)
{
    fo_collective c;
    return !find_collective(row, &c) || collective_has_data(c);
}

bool row_has_root(const result_row *row)
{
    fo_collective c;
    return find_collective(row, &c) && collective_has_root(c);
}

bool row_reduces(const result_row *row)
{
    fo_collective c;
    return find_collective(row, &c) && collective_reduces(c);
}

static int pes_of(const result_row *row)
{
    return (int)MIN(row->pes, (uint64_t)INT_MAX);
}

size_t row_blocks(const result_row *row)
{
    fo_collective c;
    size_t sum = 0;
    for (const char *share = row->shares; share && *share; share += *share == '+') {
        sum += strtoul(share, NULL, 10);
        share = strchrnul(share, '+');
    }
    return sum ? sum : find_collective(row, &c) ? collective_blocks(c, pes_of(row)) : 1;
}

double row_algbw_at(const result_row *row, double time_us)
{
    if (!row_has_data(row) || !(time_us > 0))
        return NAN;
    return (double)row->bytes * (double)row_blocks(row) / time_us / 1e3;
}

double row_algbw(const result_row *row)
{
    return row->status == ROW_OK ? row_algbw_at(row, row->time.median_us) : NAN;
}

double row_busbw(const result_row *row)
{
    fo_collective c;
    const bool has_factor = find_collective(row, &c) && collective_of(c)->bus_factor;
    return row_algbw(row) * (has_factor ? collective_of(c)->bus_factor(pes_of(row)) : 1);
}

static void write_real(FILE *out, double value)
{
    if (!isfinite(value))
        return;
    char text[32] = "";
    text_append(text, sizeof text, "%.9g", value);
    fputs(text, out);
}

static void write_one_line(FILE *out, const char *text)
{
    char line[sizeof(fo_error) * 2];
    snprintf(line, sizeof line, "%s", text);
    for (char *end = line; (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    csv_write_field(out, line);
}

static void write_cell(FILE *out, const column *c, const result_row *row)
{
    if (c->traits & COLUMN_OUTCOME && row->status != ROW_OK)
        return;
    if (c->kind == COLUMN_WHOLE)
        fprintf(out, "%" PRIu64, column_whole(c, row));
    else if (c->kind == COLUMN_REAL || c->kind == COLUMN_DERIVED)
        write_real(out, column_real(c, row));
    else if (c->traits & COLUMN_ONE_LINE)
        write_one_line(out, column_text(c, row));
    else
        csv_write_field(out, column_text(c, row));
}

/* Writes the key, or else the value, of each "key=value" as a field. */
static void write_costs(FILE *out, const char *costs, bool as_keys)
{
    for (const char *equals; costs && (equals = strchr(costs, '='));) {
        const char *const end = strchrnul(equals, ','), *const start = as_keys ? costs : equals + 1;
        fprintf(out, "%.*s,", (int)((as_keys ? equals : end) - start), start);
        costs = end + (*end == ',');
    }
}

/* A new line of CSV: the row, or the header if `row` is NULL. */
static char *new_line(const result_row *row, const char *costs)
{
    char *line = NULL;
    size_t length;
    FILE *const out = open_memstream(&line, &length);
    if (!out)
        return NULL;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (i == COLUMN_COUNT - 1)
            write_costs(out, costs, !row);
        if (row)
            write_cell(out, &COLUMNS[i], row);
        else
            fputs(COLUMNS[i].name, out);
        fputc(i + 1 < COLUMN_COUNT ? ',' : '\n', out);
    }
    const bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return line;
    free(line);
    return NULL;
}

char *results_header(const char *costs)
{
    return new_line(NULL, costs);
}

char *results_line(const result_row *row)
{
    return new_line(row, row->costs);
}
