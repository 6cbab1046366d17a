#include "backends/epiphany/calibration_file.h"

#include "base/file.h"

#include <stdlib.h>

fo_status calibration_file_write(const self_test *test, const char *backend_name, const char *path,
                                 fo_error *error)
{
    const chip_timing *const t = &test->timing;
    char *const text = text_format(
        "{\n  \"format\": \"" CALIBRATION_FORMAT "\",\n  \"backend\": \"%s\",\n"
        "  \"topology\": \"parallella:%dx%d\",\n  \"hardware_loops\": %s,\n"
        "  \"%s\": %g,\n  \"%s\": %g,\n  \"%s\": %g\n}\n",
        backend_name, test->shape.rows, test->shape.columns,
        test->faulty_loop_core < 0 ? "true" : "false", timing_name(FIGURE_STORE), t->store_cycles,
        timing_name(FIGURE_HOP), t->hop_cycles, timing_name(FIGURE_CONFLICT), t->conflict_cycles);
    const fo_status status = text ? file_replace(path, text, error) : FAIL_MEMORY(error);
    free(text);
    return status;
}

static fo_status read_figure(const document *doc, const json_t *value, timing_figure which,
                             chip_timing *timing, fo_error *error)
{
    size_text buffer;
    const char *const text = json_scalar(value, &buffer);
    if (!text)
        return DOCUMENT_FAIL(doc, value, error, "%s must be a number, such as 1.5",
                             timing_name(which));
    const fo_status status = timing_read(which, text, timing, error);
    if (status != FO_OK)
        error_locate(error, "%s", timing_name(which));
    return document_locate(doc, value, status, error);
}

fo_status calibration_read_object(const document *doc, const json_t *object, chip_timing *timing,
                                  fo_error *error)
{
    /* The keys after the format only tell a file's reader what was tested. */
    const char *keys[] = {[FIGURES] = "format", "backend", "topology", "hardware_loops"};
    const bool is_file = object == doc->root;
    const json_t *values[LENGTH(keys)];
    for (timing_figure which = 0; which < FIGURES; which++)
        keys[which] = timing_name(which);
    const json_t *const format = json_member(object, "format");
    if (format || is_file)
        TRY(document_check_format(doc, format, CALIBRATION_FORMAT, error));
    TRY(document_members(doc, object, keys, is_file ? LENGTH(keys) : FIGURES + 1, values, error));
    for (timing_figure which = 0; which < FIGURES; which++) {
        if (!values[which])
            return DOCUMENT_FAIL(doc, object, error, "the key \"%s\" is missing", keys[which]);
        TRY(read_figure(doc, values[which], which, timing, error));
    }
    return FO_OK;
}

fo_status calibration_file_read(const char *path, chip_timing *timing, fo_error *error)
{
    document doc;
    fo_status status = document_read(path, &doc, error);
    if (status == FO_OK)
        status = calibration_read_object(&doc, doc.root, timing, error);
    document_free(&doc);
    return status;
}

json_t *calibration_to_json(const chip_timing *timing)
{
    return json_pack("{s:f, s:f, s:f}", timing_name(FIGURE_STORE), timing->store_cycles,
                     timing_name(FIGURE_HOP), timing->hop_cycles, timing_name(FIGURE_CONFLICT),
                     timing->conflict_cycles);
}
