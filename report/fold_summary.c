#include "report/fold_summary.h"

#include "analysis/columns.h"
#include "base/memory.h"
#include "report/conclusions.h"
#include "report/fold_answer.h"
#include "report/fold_caption.h"

#include <math.h>

/* In LaTeX, the means and the extremes are two tables, so that each fits the page. */
#define MEANS_COLUMNS "lp{0.26\\linewidth}rrrrr"
#define EXTREMES_COLUMNS "lp{0.2\\linewidth}rp{0.235\\linewidth}rp{0.235\\linewidth}"

/* One algorithm at one size, against the baseline. */
typedef struct summary_line {
    const fold_comparison *comparison;
    const family *family;
    const curve *curve, *baseline;
    double x;
    fold_speedup cases;
    speedup mean; /* NAN without cases */
} summary_line;

typedef void line_writer(listing *l, const summary_line *line);

static void add_lines(listing *l, const fold_comparison *c, const family *f, line_writer *add)
{
    summary_line line = {c, f, .baseline = baseline_curve(f)};
    for (const double *x = f->xs; line.baseline && x < f->xs + f->x_count; x++)
        for (line.curve = f->curves; line.curve < f->curves + f->count; line.curve++) {
            const result_row *const base = curve_at(line.baseline, *x);
            const result_row *const row = curve_at(line.curve, *x);
            if (line.curve == line.baseline)
                continue;
            line.x = *x;
            line.cases = (fold_speedup){0};
            if (base || row)
                fold_speedup_add(&line.cases, c->fold, base, row);
            else
                line.cases.possible = family_fastest(f, *x)->folded->point->cases;
            line.mean = fold_speedup_cases(&line.cases)
                            ? speedup_sum_mean(&line.cases.sum)
                            : (speedup){.factor = NAN, .low = NAN, .high = NAN};
            add(l, &line);
        }
}

static void add_counts(listing *l, const fold_speedup *s)
{
    listing_add(l, "%zu", s->wins);
    listing_add(l, "%zu", s->ties);
    listing_add(l, "%zu", s->losses);
}

static void add_extremes(listing *l, const summary_line *line, bool as_csv)
{
    const extreme_case both[] = {line->cases.worst, line->cases.best};
    for (size_t i = 0; i < LENGTH(both); i++) {
        const double factor = both[i].row ? both[i].factor : NAN;
        if (as_csv)
            comparison_add_real(l, 9, factor);
        else
            listing_add(l, "%s", conclusion_factor(factor).text);
        /* Where all cases are alike, naming one would mislead. */
        const bool is_named = both[i].row && (as_csv || both[0].factor < both[1].factor);
        listing_add(l, "%s",
                    is_named ? caption_case(&line->comparison->fold->axes, both[i].row).text : "");
    }
}

static const char *const CSV_HEADER[] = {
    "backend",  "topology", "timing",  "collective", "set",      "type",    "op",     "mode",
    "shares",   "skew",     "costs",   "in_place",   "pes",      "root",    "bytes",  "algorithm",
    "compared", "baseline", "speedup", "low",        "high",     "verdict", "cases",  "all_cases",
    "wins",     "ties",     "losses",  "worst",      "worst_at", "best",    "best_at"};

static void add_record(listing *l, const summary_line *line)
{
    const families *const all = &line->comparison->ran.families;
    const result_row *const row = line->curve->points->row;
    const char *const texts[] = {row->backend, row->topology, row->timing, row->collective,
                                 row->set,     row->type,     row->op,     row->mode,
                                 row->shares,  row->skew,     row->costs};
    for (size_t i = 0; i < LENGTH(texts); i++)
        listing_add(l, "%s", texts[i]);
    listing_add(l, "%s", row_is_folded(row, "in_place") ? "" : yes_or_no(row->in_place));
    comparison_add_point(l, row, (uint64_t)line->x);
    const caption name = caption_curve_as(line->curve->name, all, line->family, line->curve);
    listing_add(l, "%s", row->fixed_algorithm ? row->fixed_algorithm : name.text);
    listing_add(l, "%s", row->fixed_algorithm ? name.text : "");
    listing_add(l, "%s",
                caption_curve_as(line->baseline->name, all, line->family, line->baseline).text);
    const double reals[] = {line->mean.factor, line->mean.low, line->mean.high};
    for (size_t i = 0; i < LENGTH(reals); i++)
        comparison_add_real(l, 9, reals[i]);
    const size_t cases = fold_speedup_cases(&line->cases);
    listing_add(l, "%s",
                cases ? VERDICTS[speedup_sum_verdict(&line->cases.sum, line->family->comparisons)]
                      : "");
    listing_add(l, "%zu", cases);
    listing_add(l, "%zu", line->cases.possible);
    add_counts(l, &line->cases);
    add_extremes(l, line, true);
}

static void add_names(listing *l, const summary_line *line)
{
    const families *const all = &line->comparison->ran.families;
    listing_add(l, "%s", caption_x(all->axis, line->x).text);
    listing_add(l, "%s", caption_curve(all, line->family, line->curve).text);
}

static void add_line_of_means(listing *l, const summary_line *line)
{
    const size_t cases = fold_speedup_cases(&line->cases);
    add_names(l, line);
    caption mean = {""};
    CAPTION_ADD(mean, "%s", conclusion_factor(line->mean.factor).text);
    if (line->mean.low < line->mean.high)
        CAPTION_ADD(mean, " (%s to %s)", conclusion_factor(line->mean.low).text,
                    conclusion_factor(line->mean.high).text);
    listing_add(l, "%s", mean.text);
    if (cases < line->cases.possible)
        listing_add(l, "%zu of %zu", cases, line->cases.possible);
    else
        listing_add(l, "%zu", cases);
    add_counts(l, &line->cases);
}

static void add_line_of_extremes(listing *l, const summary_line *line)
{
    add_names(l, line);
    add_extremes(l, line, false);
}

static void add_line(listing *l, const summary_line *line)
{
    add_line_of_means(l, line);
    add_extremes(l, line, false);
}

caption fold_summary_heading(const fold_comparison *c, const family *f)
{
    const families *const all = &c->ran.families;
    const curve *const baseline = baseline_curve(f);
    caption heading = caption_heading(all, f);
    if (baseline && f->count > 1)
        CAPTION_ADD(heading, ": speed-ups over %s", caption_curve(all, f, baseline).text);
    return heading;
}

#define MEANS_HEADER "speed-up", "cases", "wins", "ties", "losses"
#define EXTREMES_HEADER "worst", "at", "best", "at"

listing fold_summary_listing(const fold_comparison *c, const family *f, const char *compared)
{
    const char *const header[] = {"size", compared, MEANS_HEADER, EXTREMES_HEADER};
    listing l = listing_headed(header, LENGTH(header));
    add_lines(&l, c, f, add_line);
    return l;
}

static fo_status print_tables(const fold_comparison *c, const family *f, comparison_style style,
                              fo_error *error)
{
    if (style.format != AS_LATEX) {
        listing whole = fold_summary_listing(c, f, style.compared);
        return comparison_print_table(&whole, style.format, NULL, error);
    }
    const char *const means[] = {"size", style.compared, MEANS_HEADER};
    const char *const extremes[] = {"size", style.compared, EXTREMES_HEADER};
    listing l = listing_headed(means, LENGTH(means));
    add_lines(&l, c, f, add_line_of_means);
    TRY(comparison_print_table(&l, AS_LATEX, MEANS_COLUMNS, error));
    l = listing_headed(extremes, LENGTH(extremes));
    add_lines(&l, c, f, add_line_of_extremes);
    return comparison_print_table(&l, AS_LATEX, EXTREMES_COLUMNS, error);
}

static fo_status print_family(const fold_comparison *c, const family *f, comparison_style style,
                              fo_error *error)
{
    const family *const means = fold_means_of(c, f);
    comparison_print_paragraph("", fold_summary_heading(c, f).text, style.format);
    if (f->count == 1) {
        comparison_print_paragraph("Nothing to compare; this ran alone: ",
                                   caption_curve(&c->ran.families, f, f->curves).text,
                                   style.format);
        return FO_OK;
    }
    if (baseline_curve(f))
        TRY(print_tables(c, f, style, error));
    if (means) {
        caption start = {""};
        CAPTION_ADD(start, "Fastest on average%s: ", caption_shared_cases(means).text);
        comparison_print_paragraph(
            start.text, conclusion_crossovers(&c->means.families, means).text, style.format);
    }
    return FO_OK;
}

static fo_status print_answers(const fold_comparison *c, comparison_format format, fo_error *error)
{
    strings lines = {0};
    const fo_status status = fold_answers(c, &lines, error);
    for (size_t i = 0; status == FO_OK && i < lines.count; i++)
        if (format == AS_TEXT)
            puts(lines.items[i]);
        else
            comparison_print_paragraph("", lines.items[i], format);
    strings_free(&lines);
    return status;
}

fo_status fold_summary_print(const fold_comparison *c, comparison_style style, fo_error *error)
{
    const families *const all = &c->ran.families;
    if (style.format != AS_CSV) {
        for (size_t i = 0; i < all->count; i++)
            TRY(print_family(c, &all->items[i], style, error));
        return print_answers(c, style.format, error);
    }
    listing l = listing_headed(CSV_HEADER, LENGTH(CSV_HEADER));
    for (size_t i = 0; i < all->count; i++)
        add_lines(&l, c, &all->items[i], add_record);
    return comparison_print_table(&l, style.format, NULL, error);
}
