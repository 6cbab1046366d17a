/* fanout run: times a sweep. */
#include "runners/sweep/run.h"
#include "base/memory.h"
#include "runners/sweep/jobs.h"
#include "runners/sweep/keys.h"
#include "runners/sweep/status_counts.h"

static fo_status run(const arguments *given, fo_error *error)
{
    run_options options = {.dry_run = argument(given, "dry-run"),
                           .no_plots = argument(given, "no-plots"),
                           .no_skips = argument(given, "no-skips"),
                           .resume = argument(given, "resume")};
    const char *const job_count = argument(given, "jobs");
    if (job_count && number_read_int(job_count, 1, MAX_JOBS, &options.jobs, error) != FO_OK) {
        error_locate(error, "--jobs");
        return FO_BAD_INPUT;
    }
    static const char *const FORMATS[] = {
        [TABLE_TEXT] = "table", [TABLE_MARKDOWN] = "markdown", [TABLE_LATEX] = "latex", "csv"};
    size_t format;
    TRY(argument_choice(given, "format", FORMATS, LENGTH(FORMATS), &format, error));
    options.as_csv = format > TABLE_LATEX;
    options.format = options.as_csv ? TABLE_TEXT : (table_format)format;
    if (options.dry_run && options.format != TABLE_TEXT)
        return FAIL(error, FO_BAD_INPUT, "--dry-run lists the points only as a table or as csv");
    config c;
    fo_status status = config_read(given, &c, error);
    if (status == FO_OK)
        status = sweep_run(&c, &options, error);
    config_free(&c);
    return status;
}

static const flag FLAGS[] = {
    {"format", "table|csv|markdown|latex", .help = "what to print", .default_value = "table"},
    {"dry-run", .help = "list the points, and run nothing"},
    {"jobs", "N", .help = "how many modelled or emulated points run at once",
     .default_value = "one for each CPU, if memory allows"},
    {"no-plots", .help = "draw nothing"},
    NO_SKIPS_FLAG,
    {"resume", .help = "finish the interrupted sweep in the folder that --out names"},
    {0},
};

const command run_command = {
    .name = "run",
    .operands = "[CONFIG.json]",
    .max_operands = 1,
    .summary = "Time a sweep. Every config key is also a flag, which overrides the file.",
    .flags = FLAGS,
    .shared_flag = key_flag,
    .run = run,
};
