#include "report/sweep_summary.h"

#include "analysis/fold_choice.h"
#include "report/conclusions.h"
#include "report/fold_caption.h"
#include "report/fold_summary.h"

fo_status sweep_summary_open(const results *r, sweep_summary *s, fo_error *error)
{
    *s = (sweep_summary){.rows = r};
    fold_axes axes;
    TRY(fold_choose_axes(r, &axes, error));
    strings warnings = {0}; /* the notes and the counts of cases say the same */
    fo_status status = fold_open(r, &axes, &s->fold, &warnings, error);
    if (status == FO_OK)
        status = fold_comparison_open(&s->fold, NULL, false, &s->comparison, &warnings, error);
    strings_free(&warnings);
    s->is_folded = status == FO_OK && axes.count;
    if (status != FO_BAD_INPUT)
        return status;
    fold_comparison_free(&s->comparison);
    s->comparison = (fold_comparison){0};
    return FO_OK;
}

void sweep_summary_free(sweep_summary *s)
{
    fold_comparison_free(&s->comparison);
    fold_free(&s->fold);
}

fo_status sweep_summary_print(const sweep_summary *s, table_format format, const char *folder,
                              fo_error *error)
{
    const table_options options = {.format = format, .columns = terminal_columns(stdout)};
    if (!s->is_folded) {
        TRY(table_print(stdout, s->rows, &options, error));
        fflush(stdout);
        return conclusions_summarise(stderr, s->rows, error);
    }
    const bool is_text = format == TABLE_TEXT;
    TRY(print_notes(is_text ? stdout : stderr, s->rows, error));
    TRY(is_text
            ? fold_summary_print(&s->comparison, (comparison_style){AS_TEXT, "algorithm"}, error)
            : table_print(stdout, &s->fold.means, &options, error));
    fflush(stdout);
    fprintf(stderr, "This is `fanout %s %s --over %s`. For every case, run `fanout table %s`.\n",
            is_text ? "compare" : "table", folder, caption_axis_list(&s->fold.axes).text, folder);
    return FO_OK;
}
