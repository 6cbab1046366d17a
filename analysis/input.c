#include "analysis/input.h"

#include "analysis/benchmark_text.h"
#include "analysis/launches.h"
#include "analysis/selection.h"
#include "base/file.h"
#include "base/memory.h"

#include <stdlib.h>

fo_status input_check_output(const strings *operands, const char *out, fo_error *error)
{
    /* NULL stands for the operand itself. */
    static const char *const FILES[] = {NULL, RESULTS_FILE, SAMPLES_FILE, MANIFEST_FILE};
    for (size_t i = 0; i < operands->count; i++)
        for (size_t j = 0; j < LENGTH(FILES); j++) {
            const char *const text = operands->items[i];
            char *const path = FILES[j] ? operand_sibling(text, FILES[j]) : operand_path(text);
            const bool is_input = file_is_same(path, out);
            free(path);
            if (is_input)
                return FAIL(error, FO_BAD_INPUT,
                            "--out: %s is part of the results; name another file", out);
        }
    return FO_OK;
}

static fo_status read_operand(const char *text, bool with_launches, results *r, fo_error *error)
{
    const size_t before = r->count;
    TRY(results_read(text, r, error));
    if (!with_launches || r->count == before || row_is_of_benchmark(&r->rows[before]))
        return FO_OK;
    char *const folder = operand_folder(text);
    const fo_status status =
        folder ? launches_attach(r->rows + before, r->count - before, folder, &r->warnings, error)
               : FAIL_MEMORY(error);
    free(folder);
    return status;
}

fo_status input_read(const strings *operands, const char *conditions, bool with_launches,
                     results_input *in, fo_error *error)
{
    for (size_t i = 0; i < operands->count; i++)
        TRY(read_operand(operands->items[i], with_launches, &in->read, error));
    return conditions ? select_where(&in->read, conditions, &in->picked, error)
                      : select_all(&in->read, &in->picked, error);
}

void results_input_free(results_input *in)
{
    fold_free(&in->fold);
    results_free(&in->cases);
    results_free(&in->picked);
    launches_detach(&in->read);
    results_free(&in->read);
}
