/* A profile as JSON, with one line for each row. */
#include "tuning/profile.h"

#include "base/json.h"
#include "base/memory.h"
#include "base/names.h"

#include <math.h>
#include <string.h>

#define MAX_WHOLE (UINT64_C(1) << 62)

static const char *const LIBRARIES[] = {"openshmem", "mpi"};

/* A file's name need not be UTF-8, and a long one may have been cut within a letter. */
static json_t *string_of(const char *text)
{
    json_t *const string = json_string(text);
    return string ? string : json_string("(a name that is not UTF-8)");
}

static json_t *row_to_json(const profile_row *row)
{
    const call_kind *const k = &row->kind;
    return json_pack(
        "{s:s, s:s?, s:b, s:i, s:i, s:o, s:s, s:I, s:I, s:I, s:I, s:f, s:o, s:o}", "routine",
        k->routine, "collective", k->collective ? collective_name(k->collective) : NULL, "blocking",
        k->is_blocking, "ranks", k->ranks, "hosts", k->hosts, "type", string_of(k->type), "op",
        k->op, "bytes", (json_int_t)profile_row_bytes(row), "min_bytes", (json_int_t)row->min_bytes,
        "max_bytes", (json_int_t)row->max_bytes, "calls", (json_int_t)row->calls, "time_s",
        row->time_s, "waiting_s", isnan(row->waiting_s) ? json_null() : json_real(row->waiting_s),
        k->is_served ? "served_by" : "passed_on", string_of(k->outcome));
}

fo_status profile_write(FILE *out, const void *content, fo_error *error)
{
    const profile *const p = content;
    fprintf(out,
            "{\"format\": \"" PROFILE_FORMAT "\", \"library\": \"%s\", \"ranks\": %d, "
            "\"hosts\": %d, \"elapsed_s\": %s,\n \"calls\": [",
            LIBRARIES[p->is_mpi], p->ranks, p->hosts, number_real(p->elapsed_s).text);
    for (size_t i = 0; i < p->count; i++) {
        json_t *const row = row_to_json(&p->rows[i]);
        if (!row)
            return FAIL_MEMORY(error);
        fputs(i ? ",\n  " : "\n  ", out);
        json_dumpf(row, out, JSON_REAL_PRECISION(9));
        json_decref(row);
    }
    fputs("]}\n", out);
    return FO_OK;
}

/* An object of the file. After the first fault, the functions that read its members do nothing. */
typedef struct reader {
    const document *doc;
    const json_t *object;
    fo_status status;
    fo_error *error;
} reader;

static void open_object(reader *r, const json_t *object, const char *const *keys, size_t count)
{
    const json_t *values[16];
    r->object = object;
    if (r->status == FO_OK)
        r->status = json_is_object(object)
                        ? document_members(r->doc, object, keys, count, values, r->error)
                        : DOCUMENT_FAIL(r->doc, object, r->error, "expected an object");
}

static bool has(const reader *r, const char *key)
{
    const json_t *const value = r->status == FO_OK ? json_member(r->object, key) : NULL;
    return value && !json_is_null(value);
}

/* Takes the status of reading the member `key`. */
static void check(reader *r, const char *key, fo_status status)
{
    if (status == FO_OK)
        return;
    const json_t *const value = json_member(r->object, key);
    error_locate(r->error, "%s", key);
    r->status = document_locate(r->doc, value ? value : r->object, status, r->error);
}

static void require(reader *r, const char *key, bool holds, const char *otherwise)
{
    if (r->status == FO_OK && !holds)
        check(r, key, FAIL(r->error, FO_BAD_INPUT, "%s", otherwise));
}

/* NULL after a fault. */
static const char *scalar(reader *r, const char *key, size_text *buffer)
{
    require(r, key, has(r, key), "it is missing");
    const char *const text = has(r, key) ? json_scalar(json_member(r->object, key), buffer) : NULL;
    require(r, key, text, "expected one string or number");
    return text;
}

static uint64_t read_whole(reader *r, const char *key, uint64_t min, uint64_t max)
{
    size_text buffer;
    uint64_t value = min;
    const char *const text = scalar(r, key, &buffer);
    if (text)
        check(r, key, number_read(text, min, max, &value, r->error));
    return value;
}

static double read_seconds(reader *r, const char *key)
{
    size_text buffer;
    double value = 0;
    const char *const text = scalar(r, key, &buffer);
    if (text)
        check(r, key, number_read_real(text, &value, r->error));
    require(r, key, value >= 0 && value < 1e18, "expected seconds, from 0 to below 1e18");
    return value;
}

/* Control codes become blanks, since the text will be printed. */
static void read_text(reader *r, const char *key, char *to, size_t size)
{
    size_text buffer;
    const char *const text = scalar(r, key, &buffer);
    require(r, key, !text || strlen(text) < size, "it is too long");
    snprintf(to, size, "%s", text ? text : "");
    for (; *to; to++)
        if ((unsigned char)*to < ' ')
            *to = ' ';
}

static void read_kind(reader *r, call_kind *k)
{
    char collective[32];
    read_text(r, "routine", k->routine, sizeof k->routine);
    if (has(r, "collective"))
        read_text(r, "collective", collective, sizeof collective);
    if (has(r, "collective"))
        check(r, "collective", collective_find(collective, &k->collective, r->error));
    const json_t *const blocking = has(r, "blocking") ? json_member(r->object, "blocking") : NULL;
    require(r, "blocking", !blocking || json_is_boolean(blocking), "expected true or false");
    k->is_blocking = !json_is_false(blocking);
    k->ranks = (int)read_whole(r, "ranks", 0, INT32_MAX);
    k->hosts = (int)read_whole(r, "hosts", 0, (uint64_t)k->ranks);
    if (has(r, "type"))
        read_text(r, "type", k->type, sizeof k->type);
    if (has(r, "op"))
        read_text(r, "op", k->op, sizeof k->op);
    k->is_served = has(r, "served_by");
    require(r, "served_by", k->is_served != has(r, "passed_on"), "give either this or passed_on");
    read_text(r, k->is_served ? "served_by" : "passed_on", k->outcome, sizeof k->outcome);
}

static profile_row read_row(reader *r, const json_t *object)
{
    static const char *const KEYS[] = {"routine",   "collective", "blocking", "ranks",
                                       "hosts",     "type",       "op",       "bytes",
                                       "min_bytes", "max_bytes",  "calls",    "time_s",
                                       "waiting_s", "served_by",  "passed_on"};
    profile_row row = {0};
    open_object(r, object, KEYS, LENGTH(KEYS));
    read_kind(r, &row.kind);
    const uint64_t bytes = read_whole(r, "bytes", 0, MAX_WHOLE);
    row.kind.size_class = row.kind.ranks ? profile_size_class(bytes) : 0;
    row.min_bytes = has(r, "min_bytes") ? read_whole(r, "min_bytes", 0, bytes) : bytes;
    row.max_bytes = has(r, "max_bytes") ? read_whole(r, "max_bytes", bytes, MAX_WHOLE) : bytes;
    row.calls = read_whole(r, "calls", 1, MAX_WHOLE);
    row.total_bytes = (double)bytes * (double)row.calls;
    row.time_s = read_seconds(r, "time_s");
    row.waiting_s = has(r, "waiting_s") ? read_seconds(r, "waiting_s") : (double)NAN;
    require(r, "waiting_s", !(row.waiting_s > row.time_s), "it is more than time_s");
    return row;
}

static fo_status read_document(const document *doc, profile *p, fo_error *error)
{
    static const char *const KEYS[] = {"format", "library", "ranks", "hosts", "elapsed_s", "calls"};
    TRY(document_check_format(doc, json_member(doc->root, "format"), PROFILE_FORMAT, error));
    reader r = {doc, .error = error};
    char name[32];
    size_t library = 0;
    open_object(&r, doc->root, KEYS, LENGTH(KEYS));
    read_text(&r, "library", name, sizeof name);
    if (r.status == FO_OK)
        check(&r, "library",
              names_find("library", name, LIBRARIES, LENGTH(LIBRARIES), &library, error));
    p->is_mpi = library;
    p->ranks = (int)read_whole(&r, "ranks", 1, INT32_MAX);
    p->hosts = (int)read_whole(&r, "hosts", 1, (uint64_t)p->ranks);
    p->elapsed_s = read_seconds(&r, "elapsed_s");
    const json_t *const calls = json_member(doc->root, "calls");
    require(&r, "calls", json_is_array(calls), "expected a list");
    TRY(r.status);
    if (!RESERVE(p->rows, p->capacity, json_array_size(calls)))
        return FAIL_MEMORY(error);
    for (; r.status == FO_OK && p->count < json_array_size(calls); p->count++)
        p->rows[p->count] = read_row(&r, json_array_get(calls, p->count));
    TRY(r.status);
    return profile_merge(p, NULL, 0) ? FO_OK : FAIL_MEMORY(error);
}

fo_status profile_read(const char *path, profile *p, fo_error *error)
{
    document doc = {0};
    *p = (profile){0};
    fo_status status = document_read(path, &doc, error);
    if (status == FO_OK)
        status = read_document(&doc, p, error);
    document_free(&doc);
    return status;
}
