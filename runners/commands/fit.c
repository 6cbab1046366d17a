/* fanout fit: the costs with which sim comes nearest to some results. */
#include "report/fit/fit_report.h"
#include "runners/results_arguments.h"

#include <stdio.h>

static fo_status fit_and_report(const arguments *given, results_input *g, calibration *c,
                                fo_error *error)
{
    const char *const known = argument(given, "costs"), *const out = argument(given, "out");
    const char *const plots = argument(given, "plots");
    if ((out && !*out) || (plots && !*plots))
        return FAIL(error, FO_BAD_INPUT, "--%s needs a name", out && !*out ? "out" : "plots");
    if (known && costs_read(known, NULL, &c->known, &c->replay.known_links, error) != FO_OK) {
        error_locate(error, "--costs");
        return FO_BAD_INPUT;
    }
    TRY(read_input(given, false, g, error));
    const fo_status fitted = calibrate(c, &g->picked, error);
    flush_warnings(&c->warnings);
    TRY(fitted);
    TRY(calibration_print(c, error));
    fflush(stdout);
    if (out) {
        TRY(calibration_write(c, out, error));
        fprintf(stderr, "Costs:   %s, for --costs on topologies like %s\n", out,
                c->samples[0].model);
    }
    if (!plots)
        return FO_OK;
    plot_report report = {0};
    const fo_status drawn = calibration_draw(c, plots, &report, error);
    flush_warnings(&c->warnings);
    return plot_report_close(&report, drawn);
}

static fo_status fit(const arguments *given, fo_error *error)
{
    results_input g = {0};
    calibration c = {.replay.model = argument(given, "topology"),
                     .known = costs_none(),
                     .finds_bounds = argument(given, "plots")};
    const fo_status status = fit_and_report(given, &g, &c, error);
    calibration_free(&c);
    results_input_free(&g);
    return status;
}

static const flag FLAGS[] = {
    {"out", "FILE", .help = "the costs file to write, for --costs"},
    {"topology", "TOPOLOGY", .help = "the topology whose costs are fitted",
     .default_value = "the rows' own; full for host and cluster"},
    {"costs", "KEY=VALUE,...", .help = "costs that are known, and stay as they are"},
    {"plots", "DIR", .help = "draw the times, their predictions and the lower bound there"},
    WHERE_FLAG,
    {0},
};

const command fit_command = {
    .name = "fit",
    .operands = "RESULTS...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Fit a topology's costs to results, so that sim predicts that machine.",
    .flags = FLAGS,
    .run = fit,
};
