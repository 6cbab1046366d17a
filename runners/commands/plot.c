/* `fanout plot`: draws results again, or several over each other. */
#include "report/plot/plot.h"

#include "analysis/operand.h"
#include "runners/results_arguments.h"

#include <stdlib.h>
#include <string.h>

static const flag FLAGS[] = {
    {"x", "AXIS", "bytes, pes, root, or a parameter such as segment",
     .default_value = "all that vary"},
    WHERE_FLAG,
    OVER_FLAG,
    BY_FLAG,
    LABEL_FLAG,
    {"format", "svg|png|pdf|text,...", "what to draw; text goes to stdout",
     .default_value = "svg,png"},
    {"out", "DIR", "the folder to draw in",
     .default_value = "beside the results; ./plots for an overlay or with --where, --over or --by"},
    {0},
};

/* An overlay or a selection must not replace the pictures of a whole run. */
static char *choose_folder(const arguments *given)
{
    if (argument(given, "out"))
        return strdup(argument(given, "out"));
    if (given->operands.count > 1 || argument(given, "where") || argument(given, "over") ||
        argument(given, "by"))
        return strdup("plots");
    return operand_folder(given->operands.items[0]);
}

static fo_status plot(const arguments *given, fo_error *error)
{
    plot_options options = {.x = argument(given, "x")};
    if (argument(given, "format"))
        TRY(picture_formats_read(argument(given, "format"), &options.formats, error));
    char *const folder = choose_folder(given);
    if (!folder)
        return FAIL_MEMORY(error);
    /* Text plots leave no files unless --out asks for them. */
    if (options.formats != PLOT_TEXT || argument(given, "out"))
        options.folder = folder;
    results_input in;
    plot_report report = {0};
    options.whole = &in.read;
    fo_status status = read_input(given, false, &in, error);
    if (status == FO_OK)
        status = plot_print(&in.picked, options, &report, error);
    if (status == FO_OK)
        flush_warnings(&report.notes);
    plot_report_free(&report);
    results_input_free(&in);
    free(folder);
    return drawing_status(status);
}

const command plot_command = {
    .name = "plot",
    .operands = "RESULTS...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Draw results again, or overlay several.",
    .flags = FLAGS,
    .run = plot,
};
