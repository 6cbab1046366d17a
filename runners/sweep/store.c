#include "runners/sweep/store.h"

#include "analysis/columns.h"
#include "base/csv.h"
#include "base/file.h"
#include "base/names.h"
#include "runners/sweep/manifest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLES_HEADER "point,race,launch,turn,time_us,format\n"
#define SAMPLES_FORMAT "fanout-samples/1"

static fo_status open_rows(store *st, fo_error *error)
{
    journal_close(&st->rows_file);
    char *const header = results_header(st->swept_costs);
    const fo_status status =
        header ? journal_open(st->folder.path, RESULTS_FILE, header, &st->rows_file, error)
               : FAIL_MEMORY(error);
    free(header);
    return status;
}

static fo_status open_samples(store *st, fo_error *error)
{
    journal_close(&st->samples_file);
    return journal_open(st->folder.path, SAMPLES_FILE, SAMPLES_HEADER, &st->samples_file, error);
}

fo_status store_create(const sweep *s, store *st, fo_error *error)
{
    *st = (store){.swept_costs = s->machines->costs.swept};
    TRY(folder_create(s->config, &st->folder, error));
    TRY(manifest_write(s, &st->folder, error));
    TRY(open_rows(st, error));
    return open_samples(st, error);
}

static bool same_point(const result_row *a, const result_row *b)
{
    return a->pes == b->pes && a->root == b->root && a->bytes == b->bytes &&
           names_equal(a->backend, b->backend) && names_equal(a->topology, b->topology) &&
           names_equal(a->collective, b->collective) && names_equal(a->set, b->set) &&
           names_equal(a->type, b->type) && names_equal(a->op, b->op) &&
           names_equal(a->mode, b->mode) && names_equal(a->transport, b->transport) &&
           names_equal(a->algorithm, b->algorithm) && names_equal(a->shares, b->shares) &&
           a->in_place == b->in_place && names_equal(a->skew, b->skew) &&
           names_equal(a->costs, b->costs);
}

static fo_status fail_at_row(const store *st, size_t point, fo_error *error)
{
    return FAIL(error, FO_BAD_INPUT,
                "cannot resume: row %zu of %s is not point %zu of the sweep; rows were moved or "
                "edited, or `all` has other algorithms now",
                point + 1, st->rows_file.path, point + 1);
}

static fo_status check_rows(void *context, const task *t, fo_error *error)
{
    const store *const st = context;
    for (size_t i = 0; i < t->algorithm_list->count && t->first_point + i < st->results.count;
         i++) {
        const result_row wanted = point_row(t, i);
        if (!same_point(&wanted, &st->results.rows[t->first_point + i]))
            return fail_at_row(st, t->first_point + i, error);
    }
    return FO_OK;
}

/* A row records the cause only in its note, so this matches the backends' messages. An MPI launcher
 * ends early when one of its ranks is killed. */
static bool lost_a_process(const result_row *row)
{
    return row->status == ROW_FAILED &&
           (strstr(row->note, " died of signal ") || strstr(row->note, " crashed with signal 9 ") ||
            strstr(row->note, " ended early, with status "));
}

bool store_has_finished(const store *st, size_t point)
{
    return point < st->results.count && !lost_a_process(&st->results.rows[point]);
}

size_t store_finished_count(const store *st)
{
    return st->results.count - st->retries;
}

/* A case (the `race` column) has the number of its first point. If that point is retried, the case
 * takes the next one's, or its samples would be paired with those of the retry. */
static void copy_sample(const store *st, const char *line, FILE *out)
{
    char *rest;
    const size_t point = (size_t)strtoull(line, &rest, 10);
    if (!point || *rest != ',') { /* the header */
        fputs(line, out);
    } else if (store_has_finished(st, point - 1)) {
        size_t first = (size_t)strtoull(rest + 1, &rest, 10);
        while (first < point && !store_has_finished(st, first - 1))
            first++;
        fprintf(out, "%zu,%zu%s", point, first, rest);
    }
}

static fo_status copy_finished_samples(FILE *out, const void *content, fo_error *error)
{
    const store *const st = content;
    FILE *const old = fopen(st->samples_file.path, "re");
    char *line = NULL;
    size_t capacity = 0;
    while (old && getline(&line, &capacity, old) >= 0)
        copy_sample(st, line, out);
    const fo_status status = old && feof(old) ? FO_OK
                                              : FAIL(error, FO_FAILED, "cannot read %s: %s",
                                                     st->samples_file.path, strerror(errno));
    free(line);
    if (old)
        fclose(old);
    return status;
}

static void count_retries(store *st)
{
    for (size_t i = 0; i < st->results.count; i++)
        if (!store_has_finished(st, i)) {
            st->retries++;
            warn_user("retrying point %zu, with %s: %s", i + 1, st->results.rows[i].algorithm,
                      st->results.rows[i].note);
        }
}

/* Copies each whole line, and adds the columns that follow the format, with their defaults. */
static fo_status write_widened_rows(FILE *out, const void *content, fo_error *error)
{
    (void)error;
    for (const char *line = content, *end; (end = strchr(line, '\n')); line = end + 1) {
        fwrite(line, 1, (size_t)(end - line), out);
        for (const column *c = COLUMNS + FORMAT_COLUMN + 1;
             end > line && c < COLUMNS + COLUMN_COUNT; c++)
            fprintf(out, ",%s", line == content ? c->name : column_text(c, &(result_row){0}));
        fputc('\n', out);
    }
    return FO_OK;
}

static bool has_header_of_0_1(const char *text)
{
    for (size_t i = 0; i <= FORMAT_COLUMN; i++) {
        if (!text_starts_with(text, COLUMNS[i].name))
            return false;
        text += strlen(COLUMNS[i].name);
        if (*text++ != (i < FORMAT_COLUMN ? ',' : '\n'))
            return false;
    }
    return true;
}

/* New rows can be added only to a file with today's columns. A file that is missing or cannot be
 * read is left to open_rows and results_read. */
static fo_status widen_old_rows(const store *st, fo_error *error)
{
    char *const path = file_path_in(st->folder.path, RESULTS_FILE), *text = NULL;
    fo_status status = path ? FO_OK : FAIL_MEMORY(error);
    if (path && file_read_text(path, &text, &(fo_error){0}) == FO_OK) {
        if (has_header_of_0_1(text))
            status = file_replace_with(path, write_widened_rows, text, error);
        free(text);
    }
    free(path);
    return status;
}

fo_status store_resume(const sweep *s, store *st, fo_error *error)
{
    *st = (store){.swept_costs = s->machines->costs.swept};
    TRY(folder_reopen(s->config, &st->folder, error));
    TRY(widen_old_rows(st, error));
    TRY(open_rows(st, error));
    TRY(results_read(st->rows_file.path, &st->results, error));
    TRY(points_visit(s, &(task_visitor){.visit = check_rows, .context = st}, error));
    if (st->results.count > s->point_count)
        return fail_at_row(st, s->point_count, error);
    TRY(open_samples(st, error));
    TRY(file_replace_with(st->samples_file.path, copy_finished_samples, st, error));
    count_retries(st);
    return open_samples(st, error);
}

fo_status store_samples(store *st, size_t point, size_t first_in_case, int launch_number,
                        const outcome *o, fo_error *error)
{
    for (size_t turn = 0; turn < o->sample_count; turn++)
        fprintf(st->samples_file.pending, "%zu,%zu,%d,%zu,%.9g," SAMPLES_FORMAT "\n", point + 1,
                first_in_case + 1, launch_number + 1, turn + 1, o->samples_us[turn]);
    return journal_commit(&st->samples_file, error);
}

typedef struct row_change {
    const char *old_text; /* of the whole file */
    size_t point;
    const char *line;
} row_change;

/* The other rows are copied as text, so that no digit of them changes. */
static fo_status write_changed_rows(FILE *out, const void *content, fo_error *error)
{
    const row_change *const change = content;
    csv_reader csv = {.next = change->old_text, .separator = ','};
    const char *start = csv.next;
    fo_status status = FO_OK;
    for (size_t records = 0; status == FO_OK && *csv.next && records < change->point + 2;) {
        start = csv.next;
        status = csv_read(&csv, error);
        records += status == FO_OK && csv.fields.items[0][0]; /* a blank row is no point */
    }
    strings_free(&csv.fields);
    fwrite(change->old_text, 1, (size_t)(start - change->old_text), out);
    fputs(change->line, out);
    fputs(csv.next, out);
    return status;
}

/* The point's new row is the last of `results`, and `line` is its text. */
static fo_status replace_row(store *st, size_t point, const char *line, fo_error *error)
{
    st->results.rows[point] = st->results.rows[--st->results.count];
    st->retries--;
    char *text;
    TRY(file_read_text(st->rows_file.path, &text, error));
    const fo_status status = file_replace_with(st->rows_file.path, write_changed_rows,
                                               &(row_change){text, point, line}, error);
    free(text);
    return status == FO_OK ? open_rows(st, error) : status;
}

fo_status store_row(store *st, size_t point, const result_row *row, fo_error *error)
{
    const bool is_retry = point < st->results.count;
    char *const line = results_line(row);
    fo_status status = line ? results_add(&st->results, row, error) : FAIL_MEMORY(error);
    if (status == FO_OK && is_retry)
        status = replace_row(st, point, line, error);
    else if (status == FO_OK)
        fputs(line, st->rows_file.pending);
    free(line);
    return status;
}

void store_close(store *st)
{
    journal_close(&st->rows_file);
    journal_close(&st->samples_file);
    results_free(&st->results);
    folder_close(&st->folder);
}
