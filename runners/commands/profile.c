/* fanout profile: where a program's time in collectives goes, and what tuning would save. */
#include "analysis/tune.h"
#include "report/profile_report.h"
#include "runners/results_arguments.h"

#include <stdlib.h>

/* The gain is that of the table which `fanout tune` makes of the operands after the first. */
static fo_status find_gain(const arguments *given, const profile *p, results_input *in,
                           tune_output *tuned, fo_error *error)
{
    arguments rest = *given;
    rest.operands.items++;
    rest.operands.count--;
    TRY(read_input(&rest, true, in, error));
    const fo_status status =
        tune_make_table(&in->picked, &(tune_options){.profile = p}, tuned, error);
    flush_warnings(&tuned->warnings);
    return status;
}

static fo_status print_profile(const arguments *given, fo_error *error)
{
    bool as_csv;
    int max_rows = 20;
    TRY(argument_as_csv(given, "table", &as_csv, error));
    const char *const rows = argument(given, "rows");
    if (rows && number_read_int(rows, 1, INT32_MAX, &max_rows, error) != FO_OK) {
        error_locate(error, "--rows");
        return FO_BAD_INPUT;
    }
    const bool has_results = given->operands.count > 1;
    if (!has_results && argument(given, "where"))
        return FAIL(error, FO_BAD_INPUT, "--where selects among results, and none are given");
    profile p;
    results_input in = {0};
    tune_output tuned = {0};
    fo_status status = profile_read(given->operands.items[0], &p, error);
    if (status == FO_OK && has_results)
        status = find_gain(given, &p, &in, &tuned, error);
    const expected_gain *const gain = has_results ? &tuned.gain : NULL;
    if (status == FO_OK)
        status = as_csv ? profile_report_csv(&p, gain, error)
                        : profile_report(&p, gain, (size_t)max_rows, error);
    tune_output_free(&tuned);
    results_input_free(&in);
    free(p.rows);
    return status;
}

static const flag FLAGS[] = {
    {"format", "table|csv",
     .help = "what to print; csv has every row, with times summed over ranks",
     .default_value = "table"},
    {"rows", "N", .help = "how many kinds of call the table shows", .default_value = "20"},
    WHERE_FLAG,
    {0},
};

const command profile_command = {
    .name = "profile",
    .operands = "FILE [RESULTS...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Show the calls that FANOUT_PROFILE recorded, and the gain to expect from tuning.",
    .flags = FLAGS,
    .run = print_profile,
};
