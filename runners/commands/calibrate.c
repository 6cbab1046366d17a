/* fanout calibrate: runs an Epiphany's self-test, and saves its figures. */
#include "backends/epiphany/calibration_file.h"
#include "runners/sweep/calibration.h"

static fo_status test_and_save(const backend *b, const topology *t, const char *out,
                               fo_error *error)
{
    TRY(chip_check_topology(t, error));
    *error->text = '\0';
    if (b->find_hardware)
        TRY(b->find_hardware(t, error));
    if (*error->text)
        warn_user("%s", error->text);
    self_test result;
    TRY(run_self_test(b, t, stdout, &result, error));
    if (!result.is_timed)
        return FAIL(error, FO_UNSUPPORTED,
                    "%s was not written, since there are no figures; unset EHAL_TARGET", out);
    TRY(calibration_file_write(&result, b->name, out, error));
    fprintf(stderr, "Figures: %s, for --calibration on epiphany-emu and sim\n", out);
    return FO_OK;
}

static fo_status calibrate(const arguments *given, fo_error *error)
{
    static const char *const BACKENDS[] = {"epiphany", "epiphany-emu"};
    size_t choice;
    const backend *b;
    TRY(argument_choice(given, "backend", BACKENDS, LENGTH(BACKENDS), &choice, error));
    TRY(backend_find(BACKENDS[choice], &b, error));
    const char *const out = argument(given, "out"), *const spec = argument(given, "topology");
    if (!out || !text_ends_with(out, ".json"))
        return FAIL(error, FO_BAD_INPUT,
                    "calibrate needs --out FILE.json, for the figures that it measures");
    TRY(check_output(out, error));
    topology t;
    fo_status status = topology_open(spec ? spec : b->topology, &(topology_options){0}, &t, error);
    if (status == FO_OK)
        status = test_and_save(b, &t, out, error);
    topology_close(&t);
    return status;
}

static const flag FLAGS[] = {
    {"out", "FILE.json", .help = "the figures to write, for --calibration"},
    {"backend", "epiphany|epiphany-emu", .help = "the chip to test", .default_value = "epiphany"},
    {"topology", "TOPOLOGY", .help = "the chip's shape, as in parallella:8x8",
     .default_value = "parallella"},
    {0},
};

const command calibrate_command = {
    .name = "calibrate",
    .operands = "",
    .summary = "Test a Parallella's chip, and save its timing for the emulator and for sim.",
    .flags = FLAGS,
    .run = calibrate,
};
