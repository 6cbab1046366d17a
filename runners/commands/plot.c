/* `fanout plot`: draws results again, or several over each other. */
#include "report/plot/plot.h"

#include "analysis/operand.h"
#include "runners/plot_keys.h"
#include "runners/results_arguments.h"

#include <stdlib.h>
#include <string.h>

static const flag FLAGS[] = {
    WHERE_FLAG,
    OVER_FLAG,
    BY_FLAG,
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

static bool names_algorithms(const arguments *given)
{
    for (size_t i = 0; argument_at(given, "where", i); i++)
        if (text_contains(argument_at(given, "where", i), "algorithm="))
            return true;
    return false;
}

static fo_status draw(const arguments *given, plot_options options, fo_error *error)
{
    if (!options.curves && names_algorithms(given))
        options.curves = PLOT_MAX_CURVES;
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

/* read_input applies the labels. */
static fo_status plot(const arguments *given, fo_error *error)
{
    plot_settings settings = {0};
    fo_status status = plot_settings_from_flags(given, &settings, error);
    if (status == FO_OK)
        status = draw(given, settings.options, error);
    plot_settings_free(&settings);
    return status;
}

const command plot_command = {
    .name = "plot",
    .operands = "RESULTS...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Draw results again, or overlay several.",
    .flags = FLAGS,
    .shared_flag = plot_flag,
    .run = plot,
};
