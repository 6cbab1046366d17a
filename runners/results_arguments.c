#include "runners/results_arguments.h"

#include "analysis/labels.h"
#include "analysis/selection.h"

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

/* All the rows that were read change too, since their order gives each curve its style. */
static fo_status apply_by(const char *name, results_input *in, fo_error *error)
{
    fo_status status = name ? rows_compare_by(&in->picked, name, error) : FO_OK;
    if (name && status == FO_OK)
        status = rows_compare_by(&in->read, name, error);
    if (status == FO_BAD_INPUT)
        error_locate(error, "--by");
    return status;
}

static fo_status read_fold_axes(const arguments *given, const results *r, fold_axes *axes,
                                fo_error *error)
{
    TRY(fold_axes_read(r, argument(given, "over"), axes, error));
    const char *const x = argument(given, "x");
    if (x && fold_axes_have(axes, x))
        return FAIL(error, FO_BAD_INPUT, "it folds %s, which --x needs", x);
    if (!axes->count && r->count)
        warn_user("--over: the rows do not vary in %s, so each mean is of one case",
                  argument(given, "over"));
    return FO_OK;
}

/* The axis of --by no longer varies by the time that the fold is made, so it would pass unseen. */
static fo_status check_by_is_not_folded(const arguments *given, fo_error *error)
{
    const char *const by = argument(given, "by");
    strings names = {0};
    const bool is_split = strings_split(&names, argument(given, "over"), ',');
    const bool is_folded = by && names_index(&names, by) < names.count;
    strings_free(&names);
    return !is_split   ? FAIL_MEMORY(error)
           : is_folded ? FAIL(error, FO_BAD_INPUT, "--by and --over both name %s", by)
                       : FO_OK;
}

static fo_status apply_over(const arguments *given, results_input *in, fo_error *error)
{
    TRY(check_by_is_not_folded(given, error));
    fold_axes axes;
    fo_status status = read_fold_axes(given, &in->picked, &axes, error);
    if (status != FO_OK) {
        error_locate(error, "--over");
        return status;
    }
    in->cases = in->picked;
    in->picked = (results){0};
    status = fold_open(&in->cases, &axes, &in->fold, &in->read.warnings, error);
    flush_warnings(&in->read.warnings);
    return status;
}

fo_status read_cases(const arguments *given, bool with_launches, results_input *in, fo_error *error)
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
    TRY(status);
    TRY(apply_labels(given, in, error));
    TRY(apply_by(argument(given, "by"), in, error));
    return argument(given, "over") ? apply_over(given, in, error) : FO_OK;
}

fo_status read_input(const arguments *given, bool with_launches, results_input *in, fo_error *error)
{
    TRY(read_cases(given, with_launches, in, error));
    flush_warnings(&in->fold.means.warnings);
    return select_all(&in->fold.means, &in->picked, error);
}
