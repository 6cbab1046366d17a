/* fanout table: the table of a sweep again, for a terminal or for a paper. */
#include "report/table/table.h"

#include "analysis/fold_choice.h"
#include "base/memory.h"
#include "report/fold_caption.h"
#include "runners/results_arguments.h"

#include <stdlib.h>
#include <string.h>

typedef struct request {
    const results *rows;
    table_options options;
} request;

static fo_status write_tables(FILE *out, const void *content, fo_error *error)
{
    const request *const r = content;
    table_options options = r->options;
    options.columns = terminal_columns(out);
    return table_print(out, r->rows, &options, error);
}

/* Without --format, the ending of --out decides. */
static fo_status read_format(const arguments *given, table_format *format, fo_error *error)
{
    static const char *const NAMES[] = {
        [TABLE_TEXT] = "text", [TABLE_MARKDOWN] = "markdown", [TABLE_LATEX] = "latex"};
    static const char *const ENDINGS[] = {
        [TABLE_TEXT] = ".txt", [TABLE_MARKDOWN] = ".md", [TABLE_LATEX] = ".tex"};
    const char *const out = argument(given, "out");
    size_t index = 0;
    if (argument(given, "format") || !out || !strchr(basename(out), '.'))
        TRY(argument_choice(given, "format", NAMES, LENGTH(NAMES), &index, error));
    else
        while (!text_ends_with(out, ENDINGS[index]))
            if (++index == LENGTH(ENDINGS))
                return FAIL(error, FO_BAD_INPUT,
                            "--out: %.200s does not end in .tex, .md or .txt, so give --format "
                            "latex, markdown or text",
                            out);
    *format = (table_format)index;
    return FO_OK;
}

static fo_status check_rows(const results *r, time_unit unit, fo_error *error)
{
    size_t first_ok = 0;
    while (first_ok < r->count && r->rows[first_ok].status != ROW_OK)
        first_ok++;
    if (first_ok == r->count)
        return FAIL(error, FO_BAD_INPUT, "there is nothing to tabulate: no such row is ok");
    return unit_check(unit, r, error);
}

/* A document seldom wants a table for each of many cases. */
static fo_status suggest_over(const results *r, fo_error *error)
{
    fold_axes axes;
    TRY(fold_choose_axes(r, &axes, error));
    if (axes.count)
        warn_user("these are many tables; --over %s gives their means",
                  caption_axis_list(&axes).text);
    return FO_OK;
}

static fo_status tabulate(const arguments *given, fo_error *error)
{
    const char *const out = argument(given, "out");
    request r = {.options = {.baseline = argument(given, "baseline"), .x = argument(given, "x")}};
    TRY(read_format(given, &r.options.format, error));
    TRY(unit_read(argument(given, "unit"), &r.options.unit, error));
    char *const stem = out ? strndup(basename(out), strcspn(basename(out), ".")) : NULL;
    r.options.reference = stem;
    results_input in;
    r.rows = &in.picked;
    fo_status status = read_input(given, true, &in, error);
    if (status == FO_OK)
        status = check_rows(r.rows, r.options.unit, error);
    if (status == FO_OK && r.options.format != TABLE_TEXT && !argument(given, "over") &&
        !argument(given, "x"))
        status = suggest_over(r.rows, error);
    if (status == FO_OK)
        status = write_output(write_tables, &r, out, error);
    results_input_free(&in);
    free(stem);
    return status;
}

static const flag FLAGS[] = {
    {"format", "text|markdown|latex", "what to print; latex needs the package booktabs",
     .default_value = "text, or by the ending of --out"},
    {"baseline", "ALGORITHM", .help = "give speed-ups over this algorithm in place of times"},
    {"unit", UNIT_NAMES, UNIT_HELP, .default_value = "auto"},
    {"x", "AXIS", "bytes, pes, root, skew, a cost, or a parameter such as segment",
     .default_value = "the one that gives the fewest tables"},
    WHERE_FLAG,
    OVER_FLAG,
    BY_FLAG,
    LABEL_FLAG,
    {"out", "FILE", "the file to write", .default_value = "stdout"},
    {0},
};

const command table_command = {
    .name = "table",
    .operands = "RESULTS...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Print the table of algorithms by size, as text, Markdown or LaTeX.",
    .flags = FLAGS,
    .run = tabulate,
};
