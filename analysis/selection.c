#include "analysis/selection.h"

#include "analysis/axis.h"
#include "analysis/columns.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "core/shares.h"
#include "core/skew.h"

#include <stdlib.h>
#include <string.h>

fo_status select_row(results *picked, const result_row *row, fo_error *error)
{
    if (!RESERVE(picked->rows, picked->capacity, picked->count + 1))
        return FAIL_MEMORY(error);
    picked->rows[picked->count++] = *row;
    return FO_OK;
}

fo_status select_all(const results *r, results *picked, fo_error *error)
{
    for (size_t i = 0; i < r->count; i++)
        TRY(select_row(picked, &r->rows[i], error));
    return FO_OK;
}

fo_status select_ok(const results *r, results *picked, fo_error *error)
{
    for (size_t i = 0; i < r->count; i++)
        if (r->rows[i].status == ROW_OK)
            TRY(select_row(picked, &r->rows[i], error));
    return FO_OK;
}

fo_status select_each_collective(const results *r, results_visitor *visit, void *context,
                                 fo_error *error)
{
    strings seen = {0};
    fo_status status = FO_OK;
    for (size_t first = 0; first < r->count && status == FO_OK; first++) {
        const char *const collective = r->rows[first].collective;
        if (names_index(&seen, collective) < seen.count)
            continue;
        results part = {0};
        status = strings_add(&seen, "%s", collective) ? FO_OK : FAIL_MEMORY(error);
        for (size_t i = first; i < r->count && status == FO_OK; i++)
            if (row_is(&r->rows[i], collective))
                status = select_row(&part, &r->rows[i], error);
        if (status == FO_OK)
            status = visit(&part, context, error);
        results_free(&part);
    }
    strings_free(&seen);
    return status;
}

typedef struct condition {
    size_t key;           /* its place among the keys */
    const column *column; /* NULL for a cost or a parameter */
    bool is_whole_text;   /* the value does not also stand for its variants with a colon */
    bool repeats_key;     /* of an earlier condition */
    axis parameter;
    const char *value;
    numbers wanted; /* if the key is a whole number */
    strings reals;  /* if it is a cost */
} condition;

typedef struct query {
    strings keys; /* the columns, then the costs and parameters */
    strings pieces;
    condition *conditions; /* one for each piece */
} query;

static bool is_numeric(const condition *c)
{
    return !c->column || c->column->kind == COLUMN_WHOLE;
}

static bool number_in(const condition *c, const result_row *row, double *value)
{
    if (!c->column)
        return axis_value(c->parameter, row, value);
    *value = (double)column_whole(c->column, row);
    return true;
}

static bool holds(const condition *c, const result_row *row)
{
    if (!is_numeric(c)) {
        const char *const text = column_text(c->column, row);
        char stem[256] = "";
        text_append(stem, sizeof stem, "%.*s", (int)strcspn(text, ":"), text);
        return names_equal(text, c->value) || (!c->is_whole_text && names_equal(stem, c->value));
    }
    double value;
    return !number_in(c, row, &value) ||
           (value < 0x1p64 && numbers_contain(&c->wanted, (uint64_t)value)) ||
           names_index(&c->reals, number_real(value).text) < c->reals.count;
}

/* Reports that no row meets the condition, and lists the values that the rows have. */
static fo_status explain_miss(const results *r, const condition *c, const char *key,
                              fo_error *error)
{
    enum { MAX_OFFERED = 200, MAX_NUMBERS_SHOWN = 30 };
    strings values = {0};
    for (size_t i = 0; i < r->count && values.count < MAX_OFFERED; i++) {
        size_text digits = {""};
        double number;
        if (is_numeric(c) && number_in(c, &r->rows[i], &number))
            digits = number_real(number);
        const char *const value = is_numeric(c) ? digits.text : column_text(c->column, &r->rows[i]);
        if (*value && !names_add_once(&values, value))
            break;
    }
    size_t index;
    if (!is_numeric(c)) {
        names_find(key, c->value, (const char *const *)values.items, values.count, &index, error);
    } else {
        fo_fail(error, FO_BAD_INPUT, "no row has %s=%.80s", key, c->value);
        for (size_t i = 0; i < MIN(values.count, (size_t)MAX_NUMBERS_SHOWN); i++)
            error_append(error, "%s%s", i ? ", " : "; the rows have ", values.items[i]);
        error_append(error, "%s", values.count > MAX_NUMBERS_SHOWN ? " and more" : "");
    }
    strings_free(&values);
    return FO_BAD_INPUT;
}

static fo_status check_met(const results *r, const condition *c, const char *key, fo_error *error)
{
    double value;
    for (size_t i = 0; i < r->count; i++)
        if (holds(c, &r->rows[i]) && (!is_numeric(c) || number_in(c, &r->rows[i], &value)))
            return FO_OK;
    return explain_miss(r, c, key, error);
}

/* A piece without a key is a further value for the key before it. */
static fo_status read_condition(const results *r, query *q, size_t index, fo_error *error)
{
    condition *const c = &q->conditions[index];
    char *const piece = q->pieces.items[index], *const mark = strpbrk(piece, "=:");
    if (mark && *mark == '=') {
        *mark = '\0';
        c->value = text_skip_blanks(mark + 1);
        TRY(names_find("key", piece, (const char *const *)q->keys.items, q->keys.count, &c->key,
                       error));
    } else if (index && *piece) {
        *c = (condition){.key = c[-1].key, .value = piece};
    } else {
        return FAIL(error, FO_BAD_INPUT, "\"%.80s\" is not KEY=VALUE, such as pes=16", piece);
    }
    for (size_t i = index; i-- > 0 && !c->repeats_key;)
        c->repeats_key = q->conditions[i].key == c->key;
    const char *const key = q->keys.items[c->key];
    c->column = c->key < COLUMN_COUNT ? &COLUMNS[c->key] : NULL;
    if (!c->column)
        c->parameter = axis_at(&q->keys, c->key);
    if ((names_equal(key, "shares") && names_equal(c->value, EVEN_SHARES)) ||
        (names_equal(key, "skew") && names_equal(c->value, NO_SKEW)))
        c->value = "";
    if (c->column && c->column->traits & COLUMN_OUTCOME)
        return FAIL(error, FO_BAD_INPUT, "%s is an outcome; select by the point, as in pes=16",
                    key);
    /* Or nothing could select parallella without parallella:8x8. */
    for (size_t i = 0; names_equal(key, "topology") && i < r->count && !c->is_whole_text; i++)
        c->is_whole_text = names_equal(r->rows[i].topology, c->value);
    const range_step step =
        names_equal(key, "bytes") || names_equal(key, "segment") ? RANGE_DOUBLES : RANGE_COUNTS;
    if (c->parameter.kind == AXIS_COST)
        TRY(number_expand_reals(c->value, &c->reals, error));
    else if (is_numeric(c))
        TRY(number_read_range(c->value, step, 0, INT64_MAX, &c->wanted, error));
    return check_met(r, c, key, error);
}

static bool list_keys(const results *r, strings *keys)
{
    strings axes = {0};
    bool done = axis_names(r, &axes, NULL) == FO_OK;
    for (size_t i = 0; done && i < COLUMN_COUNT; i++)
        done = strings_add(keys, "%s", COLUMNS[i].name);
    for (size_t i = 0; done && i < axes.count; i++)
        done = axis_at(&axes, i).kind < AXIS_COST || strings_add(keys, "%s", axes.items[i]);
    strings_free(&axes);
    return done;
}

static bool meets(const query *q, const result_row *row)
{
    const condition *const end = q->conditions + q->pieces.count;
    for (const condition *c = q->conditions; c < end; c++) {
        bool met = c->repeats_key;
        for (const condition *other = c; other < end && !met; other++)
            met = other->key == c->key && holds(other, row);
        if (!met)
            return false;
    }
    return true;
}

static fo_status run_query(const results *r, query *q, results *picked, fo_error *error)
{
    for (size_t i = 0; i < q->pieces.count; i++)
        TRY(read_condition(r, q, i, error));
    for (size_t i = 0; i < r->count; i++)
        if (meets(q, &r->rows[i]))
            TRY(select_row(picked, &r->rows[i], error));
    return picked->count ? FO_OK : FAIL(error, FO_BAD_INPUT, "no row meets all the conditions");
}

fo_status select_where(const results *r, const char *conditions, results *picked, fo_error *error)
{
    query q = {0};
    if (list_keys(r, &q.keys) && strings_split(&q.pieces, conditions, ','))
        q.conditions = allocate(q.pieces.count, sizeof *q.conditions);
    const fo_status status = q.conditions ? run_query(r, &q, picked, error) : FAIL_MEMORY(error);
    for (size_t i = 0; q.conditions && i < q.pieces.count; i++) {
        free(q.conditions[i].wanted.items);
        strings_free(&q.conditions[i].reals);
    }
    free(q.conditions);
    strings_free(&q.pieces);
    strings_free(&q.keys);
    return status;
}
