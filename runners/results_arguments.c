#include "runners/results_arguments.h"

#include "analysis/labels.h"

#include <stdlib.h>

void flush_warnings(strings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        warn_user("%s", warnings->items[i]);
    strings_free(warnings);
}

static fo_status apply_labels(const arguments *given, results_input *in, fo_error *error)
{
    strings labels = {0};
    fo_status status = FO_OK;
    for (size_t i = 0; status == FO_OK && argument_at(given, "label", i); i++)
        status = ADD_MESSAGE(&labels, error, "%s", argument_at(given, "label", i));
    if (status == FO_OK)
        status = labels_apply(&labels, &in->read, &in->picked, error);
    if (status == FO_BAD_INPUT)
        error_locate(error, "--label");
    strings_free(&labels);
    return status;
}

fo_status read_input(const arguments *given, bool with_launches, results_input *in, fo_error *error)
{
    *in = (results_input){0};
    TRY(input_check_output(&given->operands, argument(given, "out"), error));
    char *conditions = NULL;
    for (size_t i = 0; argument_at(given, "where", i); i++) {
        char *const before = conditions;
        conditions =
            text_format("%s%s%s", i ? before : "", i ? "," : "", argument_at(given, "where", i));
        free(before);
        if (!conditions)
            return FAIL_MEMORY(error);
    }
    const fo_status status = input_read(&given->operands, conditions, with_launches, in, error);
    flush_warnings(&in->read.warnings);
    free(conditions);
    return status == FO_OK ? apply_labels(given, in, error) : status;
}
