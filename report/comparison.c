#include "report/comparison.h"

#include "analysis/fold.h"
#include "base/memory.h"
#include "base/names.h"
#include "report/conclusions.h"
#include "report/markup.h"
#include "report/plot/winner_map.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The CSV has more only for results with a skew, a swept cost or --by. */
enum { PLAIN_COLUMNS = 21 };

static const char *verdict_of(const family *f, const result_row *base, const result_row *row)
{
    if (!base || base == row)
        return base ? "baseline" : "no baseline";
    if (times_are_equal(row, base))
        return EQUAL_TIMES;
    if (clearly_beats(row, base, f->comparisons))
        return VERDICTS[VERDICT_FASTER];
    return VERDICTS[clearly_beats(base, row, f->comparisons) ? VERDICT_SLOWER : VERDICT_UNCLEAR];
}

static speedup speedup_or_nothing(const result_row *base, const result_row *row)
{
    return base && base != row ? speedup_over(base, row)
                               : (speedup){.factor = base ? 1 : NAN, .low = NAN, .high = NAN};
}

void comparison_add_real(listing *l, int digits, double value)
{
    if (isnan(value))
        listing_add(l, "%s", "");
    else
        listing_add(l, "%.*g", digits, value);
}

void comparison_add_point(listing *l, const result_row *row, uint64_t bytes)
{
    const uint64_t counts[] = {row->pes, row->root, bytes};
    const bool is_lacking[] = {!row->pes, row_lacks_root(row), row_is_folded(row, "bytes")};
    for (size_t i = 0; i < LENGTH(counts); i++)
        if (is_lacking[i])
            listing_add(l, "%s", "");
        else
            listing_add(l, "%" PRIu64, counts[i]);
}

static void add_record(listing *l, const family *f, const caption *name, const result_row *base,
                       const result_row *row, bool wins)
{
    const speedup s = speedup_or_nothing(base, row);
    const char *const texts[] = {row->collective,
                                 row->type,
                                 row->op,
                                 row->mode,
                                 row->set,
                                 row->timing,
                                 row->fixed_algorithm ? row->fixed_algorithm : name->text};
    for (size_t i = 0; i < LENGTH(texts); i++)
        listing_add(l, "%s", texts[i]);
    comparison_add_point(l, row, row->bytes);
    const double reals[] = {row->time.median_us, s.factor, s.low, s.high};
    for (size_t i = 0; i < LENGTH(reals); i++)
        comparison_add_real(l, 9, reals[i]);
    listing_add(l, "%s", s.is_paired ? "yes" : "no");
    listing_add(l, "%s", verdict_of(f, base, row));
    listing_add(l, "%s", wins ? "yes" : "no");
    listing_add(l, "%s", row->backend);
    listing_add(l, "%s", row->topology);
    listing_add(l, "%s", row->shares);
    listing_add(l, "%s", row->in_place ? "yes" : "no");
    const char *const further[] = {row->skew, row->costs, row->fixed_algorithm ? name->text : ""};
    for (size_t i = 0; l->columns > PLAIN_COLUMNS && i < LENGTH(further); i++)
        listing_add(l, "%s", further[i]);
}

static void add_line(listing *l, const family *f, const caption *name, const result_row *base,
                     const result_row *row)
{
    const speedup s = speedup_or_nothing(base, row);
    listing_add(l, "%s", caption_x(SIZE_AXIS, (double)row->bytes).text);
    listing_add(l, "%s", name->text);
    listing_add(l, "%s", caption_figure(row->time.median_us).text);
    comparison_add_real(l, 3, s.factor);
    if (s.low < s.high)
        listing_add(l, "%.3g to %.3g%s", s.low, s.high, s.is_paired ? "" : ", unpaired");
    else
        listing_add(l, "%s", "");
    listing_add(l, "%s", verdict_of(f, base, row));
}

static void add_rows(listing *l, const families *all, const family *f, bool as_csv)
{
    const curve *const baseline = baseline_curve(f);
    caption *const names = allocate(f->count, sizeof *names);
    l->lacks_memory |= !names;
    for (size_t i = 0; names && i < f->count; i++)
        names[i] = as_csv ? caption_curve_as(f->curves[i].name, all, f, &f->curves[i])
                          : caption_curve(all, f, &f->curves[i]);
    for (const double *x = f->xs; names && x < f->xs + f->x_count; x++) {
        const result_row *const base = baseline ? curve_at(baseline, *x) : NULL;
        const curve *const winner = as_csv ? clear_winner(f, *x) : NULL;
        for (size_t i = 0; i < f->count; i++) {
            const result_row *const row = curve_at(&f->curves[i], *x);
            if (row && as_csv)
                add_record(l, f, &names[i], base, row, winner == &f->curves[i]);
            else if (row)
                add_line(l, f, &names[i], base, row);
        }
    }
    free(names);
}

fo_status comparison_print_table(listing *l, comparison_format format, const char *latex_columns,
                                 fo_error *error)
{
    const fo_status status = format == AS_LATEX      ? latex_table(l, latex_columns, error)
                             : format == AS_MARKDOWN ? markdown_table(l, error)
                                                     : listing_print(l, format == AS_CSV, error);
    listing_free(l);
    if (format != AS_CSV)
        putchar('\n');
    return status;
}

void comparison_print_paragraph(const char *start, const char *text, comparison_format format)
{
    printf("%s%s", format == AS_LATEX ? "{\\raggedright\\noindent " : "", start);
    if (format == AS_TEXT)
        fputs(text, stdout);
    else
        markup_text(text, format == AS_LATEX);
    fputs(format == AS_LATEX ? "\\par}\n\n" : "\n\n", stdout);
}

static fo_status print_family(const families *all, const family *f, comparison_style style,
                              fo_error *error)
{
    const comparison_format format = style.format;
    const char *const speedups[] = {"size",     style.compared, "time (us)",
                                    "speed-up", "95% interval", "verdict"};
    static const char *const WINNERS[] = {"size", "winner"};
    comparison_print_paragraph("", caption_heading(all, f).text, format);
    listing l = listing_headed(speedups, LENGTH(speedups));
    add_rows(&l, all, f, false);
    TRY(comparison_print_table(&l, format, "llrrll", error));
    l = listing_headed(WINNERS, LENGTH(WINNERS));
    for (size_t i = 0; i < f->x_count; i++) {
        listing_add(&l, "%s", caption_x(all->axis, f->xs[i]).text);
        listing_add(&l, "%s", conclusion_winner(all, f, f->xs[i]).text);
    }
    TRY(comparison_print_table(&l, format, "lp{0.8\\linewidth}", error));
    comparison_print_paragraph("Fastest: ", conclusion_crossovers(all, f).text, format);
    return FO_OK;
}

static bool needs_further_columns(const families *all)
{
    for (const family *f = all->items; f < all->items + all->count; f++)
        if (*family_row(f)->skew || *family_row(f)->costs || family_row(f)->fixed_algorithm)
            return true;
    return false;
}

fo_status comparison_print(const families *all, comparison_style style, fo_error *error)
{
    static const char *const HEADER[] = {"collective", "type",      "op",      "mode",     "set",
                                         "timing",     "algorithm", "pes",     "root",     "bytes",
                                         "median_us",  "speedup",   "low",     "high",     "paired",
                                         "verdict",    "winner",    "backend", "topology", "shares",
                                         "in_place",   "skew",      "costs",   "compared"};
    const family *const end = all->items + all->count;
    if (style.format != AS_CSV) {
        for (const family *f = all->items; f < end; f++)
            TRY(print_family(all, f, style, error));
        return FO_OK;
    }
    listing l = listing_headed(HEADER, needs_further_columns(all) ? LENGTH(HEADER) : PLAIN_COLUMNS);
    for (const family *f = all->items; f < end; f++)
        add_rows(&l, all, f, true);
    return comparison_print_table(&l, AS_CSV, NULL, error);
}

static const char *baseline_in_titles(const families *all)
{
    for (size_t i = 1; i < all->count; i++)
        if (!names_equal(all->items[i].baseline, all->items->baseline))
            return "each machine's baseline";
    return all->items->baseline;
}

fo_status comparison_draw(const comparison *c, const results *whole, const char *folder,
                          plot_report *report, fo_error *error)
{
    const plot_options options = {
        .folder = folder, .whole = whole, .baseline = baseline_in_titles(&c->families)};
    results relative = {0};
    fo_status status = comparison_relative_times(c, &relative, error);
    if (status == FO_OK)
        status = plot_draw(&relative, &options, report, error);
    results_free(&relative);
    TRY(status);
    return winner_maps_draw(&c->families, &options, report, error);
}
