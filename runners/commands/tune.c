/* fanout tune: from results to the table that `auto` follows, or to an MPI library's rules. */
#include "analysis/tune.h"

#include "analysis/openmpi_rules.h"
#include "base/memory.h"
#include "base/names.h"
#include "report/profile_report.h"
#include "runners/results_arguments.h"

#include <stdlib.h>

static fo_status read_assumptions(const char *list, unsigned *assumed, fo_error *error)
{
    strings names = {0};
    fo_status status = strings_split(&names, list, ',') ? FO_OK : FAIL_MEMORY(error);
    for (size_t i = 0, index; i < names.count && status == FO_OK; i++) {
        status = names_find("assumption", names.items[i], OPENMPI_ASSUMPTIONS,
                            OPENMPI_ASSUMPTION_COUNT, &index, error);
        *assumed |= 1U << index;
    }
    strings_free(&names);
    if (status != FO_OK)
        error_locate(error, "--assume");
    return status;
}

static fo_status read_options(const arguments *given, tune_options *options, fo_error *error)
{
    static const char *const FORMATS[] = {
        [TUNE_FANOUT] = "fanout", [TUNE_OPENMPI] = "openmpi", [TUNE_MPICH] = "mpich"};
    static const char *const HOSTS[] = {"any", "one", "many"};
    static const host_span SPANS[] = {ANY_HOSTS, ONE_HOST, MANY_HOSTS};
    size_t format, hosts;
    TRY(argument_choice(given, "format", FORMATS, LENGTH(FORMATS), &format, error));
    TRY(argument_choice(given, "hosts", HOSTS, LENGTH(HOSTS), &hosts, error));
    *options = (tune_options){.format = (tune_format)format, .mpich = argument(given, "mpich")};
    if (argument(given, "hosts"))
        options->hosts = SPANS[hosts];
    if (format != TUNE_FANOUT && options->hosts)
        return FAIL(error, FO_BAD_INPUT, "--hosts: %s's rules cannot depend on the hosts",
                    format == TUNE_OPENMPI ? "Open MPI" : "MPICH");
    if (format != TUNE_MPICH && options->mpich)
        return FAIL(error, FO_BAD_INPUT, "--mpich is only for --format mpich");
    if (file_is_same(argument(given, "out"), argument(given, "profile")) ||
        file_is_same(argument(given, "out"), options->mpich))
        return FAIL(error, FO_BAD_INPUT, "--out: %s is one of the inputs", argument(given, "out"));
    if (argument(given, "assume"))
        TRY(read_assumptions(argument(given, "assume"), &options->assumed, error));
    if (format != TUNE_OPENMPI && options->assumed)
        return FAIL(error, FO_BAD_INPUT, "--assume is only for --format openmpi");
    return FO_OK;
}

static fo_status tune(const arguments *given, fo_error *error)
{
    tune_options options;
    TRY(read_options(given, &options, error));
    results_input in;
    profile p = {0};
    tune_output made = {0};
    fo_status status = read_input(given, true, &in, error);
    if (status == FO_OK && argument(given, "profile")) {
        status = profile_read(argument(given, "profile"), &p, error);
        options.profile = &p;
    }
    if (status == FO_OK)
        status = tune_make_table(&in.picked, &options, &made, error);
    flush_warnings(&made.warnings);
    if (status == FO_OK)
        status = write_output_text(made.table, argument(given, "out"), error);
    if (status == FO_OK) {
        fflush(stdout);
        gain_report(&made.gain, options.profile, stderr);
        for (size_t i = 0; i < made.notes.count; i++)
            fprintf(stderr, "%s\n", made.notes.items[i]);
    }
    tune_output_free(&made);
    free(p.rows);
    results_input_free(&in);
    return status;
}

static const flag FLAGS[] = {
    {"out", "FILE", .help = "the table to write", .default_value = "stdout"},
    {"format", "fanout|openmpi|mpich",
     .help = "for --tuning and FANOUT_TUNING, or an MPI library's own rules",
     .default_value = "fanout"},
    {"assume", "LIST",
     .help = "permit Open MPI rules that need these of a program: commutative, same-datatype, "
             "same-arguments",
     .default_value = "nothing"},
    {"mpich", "FILE", .help = "MPICH's library or selection file, whose choices other calls keep",
     .default_value = "the library of the MPICH in PATH"},
    {"profile", "FILE",
     .help = "weigh the expected gain by the calls that FANOUT_PROFILE recorded"},
    {"hosts", "one|many|any", .help = "the calls that the rules are for",
     .default_value = "one if the sweep had one, else any"},
    WHERE_FLAG,
    {0},
};

const command tune_command = {
    .name = "tune",
    .operands = "RESULTS...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Turn results into the table that the algorithm auto follows.",
    .flags = FLAGS,
    .run = tune,
};
