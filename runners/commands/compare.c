/* fanout compare: speed-ups over a baseline, the winner at each size, and the crossovers. */
#include "analysis/fold_choice.h"
#include "base/memory.h"
#include "report/fold_caption.h"
#include "report/fold_summary.h"
#include "report/plot/root_map.h"
#include "runners/results_arguments.h"

static fo_status draw(const comparison *c, const results *whole, const char *folder,
                      plot_report *report, fo_error *error)
{
    fflush(stdout);
    TRY(comparison_draw(c, whole, folder, report, error));
    if (report->notes.count)
        warn_user("there are too many cases or curves to draw them all; choose some with --where");
    return FO_OK;
}

static fo_status suggest_fold(const results *r, fo_error *error)
{
    fold_axes axes;
    TRY(fold_choose_axes(r, &axes, error));
    fflush(stdout);
    if (axes.count)
        fprintf(stderr, "For one summary of these cases, add --over %s.\n",
                caption_axis_list(&axes).text);
    return FO_OK;
}

static fo_status compare_each_case(const arguments *given, const results_input *in,
                                   comparison_style style, fo_error *error)
{
    comparison c = {0};
    strings warnings = {0};
    fo_status status = comparison_open(&in->picked, argument(given, "baseline"),
                                       argument(given, "across-machines"), &c, &warnings, error);
    flush_warnings(&warnings);
    if (status == FO_OK)
        status = comparison_print(&c.families, style, error);
    if (status == FO_OK && style.format != AS_CSV)
        status = suggest_fold(&in->picked, error);
    if (status == FO_OK && argument(given, "out")) {
        plot_report report = {0};
        status =
            plot_report_close(&report, draw(&c, &in->read, argument(given, "out"), &report, error));
    }
    comparison_free(&c);
    return status;
}

static fo_status draw_fold(const fold_comparison *c, results_input *in, const char *folder,
                           plot_report *report, fo_error *error)
{
    fflush(stdout);
    flush_warnings(&in->fold.means.warnings);
    if (c->means.families.count)
        TRY(draw(&c->means, &in->read, folder, report, error));
    strings warnings = {0};
    const fo_status status = root_maps_draw(c, folder, report, &warnings, error);
    flush_warnings(&warnings);
    return status;
}

static fo_status compare_fold(const arguments *given, results_input *in, comparison_style style,
                              fo_error *error)
{
    fold_comparison c = {0};
    strings warnings = {0};
    fo_status status =
        fold_comparison_open(&in->fold, argument(given, "baseline"),
                             argument(given, "across-machines"), &c, &warnings, error);
    flush_warnings(&warnings);
    if (status == FO_OK)
        status = fold_summary_print(&c, style, error);
    if (status == FO_OK && argument(given, "out")) {
        plot_report report = {0};
        status =
            plot_report_close(&report, draw_fold(&c, in, argument(given, "out"), &report, error));
    }
    fold_comparison_free(&c);
    return status;
}

static fo_status compare(const arguments *given, fo_error *error)
{
    static const char *const FORMATS[] = {
        [AS_TEXT] = "text", [AS_CSV] = "csv", [AS_MARKDOWN] = "markdown", [AS_LATEX] = "latex"};
    size_t format;
    TRY(argument_choice(given, "format", FORMATS, LENGTH(FORMATS), &format, error));
    const comparison_style style = {(comparison_format)format,
                                    argument(given, "by") ? argument(given, "by") : "algorithm"};
    results_input in;
    fo_status status = read_cases(given, true, &in, error);
    if (status == FO_OK)
        status = argument(given, "over") ? compare_fold(given, &in, style, error)
                                         : compare_each_case(given, &in, style, error);
    results_input_free(&in);
    return status;
}

static const flag FLAGS[] = {
    OVER_FLAG,
    BY_FLAG,
    {"baseline", "ALGORITHM", .help = "what the speed-ups are over; with --by, a value",
     .default_value = "native, or else the first built-in one"},
    {"across-machines", .help = "use one baseline and one winner for all machines"},
    {"format", "text|csv|markdown|latex",
     .help = "what to print; `fanout table` makes a compact table for a paper",
     .default_value = "text"},
    {"out", "DIR", .help = "also draw the speed-ups, the winners, and maps by root there"},
    WHERE_FLAG,
    LABEL_FLAG,
    {0},
};

const command compare_command = {
    .name = "compare",
    .operands = "RESULTS...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Give speed-ups over a baseline, the winners, and the crossover sizes.",
    .flags = FLAGS,
    .run = compare,
};
