/* Chooses the charts that results support, names their files, and has them drawn. */
#include "report/plot/plot.h"

#include "analysis/selection.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "report/plot/chart.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The most families that are drawn for one collective along one axis. */
enum { MAX_CASES_BY_DEFAULT = 4, MAX_CASES_WITH_X = 64 };

typedef struct drawing {
    plot_options options;
    plot_report *report;
    strings algorithms; /* in the order of all rows, so that --where changes no style */
    strings axes;
    figure_set figure_set;
} drawing;

/* Adds "-WORD", keeping only what is safe in any file name. */
static void add_word(caption *stem, const char *word)
{
    enum { LONGEST_WORD = 20 };
    const char *gap = stem->text[0] ? "-" : "";
    for (size_t i = 0; word[i] && i < LONGEST_WORD; i++) {
        const char letter = word[i], small = (char)(letter | 0x20);
        if ((small >= 'a' && small <= 'z') || (letter >= '0' && letter <= '9')) {
            CAPTION_ADD(*stem, "%s%c", gap, letter);
            gap = "";
        } else if (letter != ' ' && stem->text[0]) {
            gap = "_";
        }
    }
}

enum { FIXED_COUNT = 11 };

/* One of the things that a family holds fixed, as a word of a file name. */
static caption fixed_word(const families *all, const family *f, size_t which)
{
    const result_row *const row = family_row(f);
    const axis_kind along = all->axis.kind;
    const char *const texts[] = {row->type, row->op, row->mode};
    caption word = {""};
    if (which < LENGTH(texts))
        CAPTION_ADD(word, "%s", texts[which]);
    else if (which == 3 && along != AXIS_PES)
        CAPTION_ADD(word, "%" PRIu64 "pes", row->pes);
    else if (which == 4 && strncmp(row->set, "0:1:", 4) != 0 && row->set[0])
        CAPTION_ADD(word, "set%s", row->set);
    else if (which == 5 && along != AXIS_ROOT)
        CAPTION_ADD(word, "root%" PRIu64, row->root);
    else if (which == 6 && along != AXIS_BYTES)
        CAPTION_ADD(word, "%s", number_size(row->bytes).text);
    else if (which == 7 && row->shares[0])
        CAPTION_ADD(word, "shares%.40s", row->shares);
    else if (which == 8 && row->in_place)
        CAPTION_ADD(word, "in-place");
    else if (which == 9 && along != AXIS_SKEW && row->skew[0])
        CAPTION_ADD(word, "skew%.40s", row->skew);
    else if (which == 10)
        CAPTION_ADD(word, "%s", axis_other_costs(all->axis, row).text);
    return word;
}

/* "COLLECTIVE-latency", and then whatever tells the family from the others. */
static caption stem_of(const drawing *d, const chart *c)
{
    const families *const all = c->families;
    caption stem = {""};
    if (d->options.prefix)
        add_word(&stem, d->options.prefix);
    add_word(&stem, family_row(c->family)->collective);
    if (c->baseline)
        add_word(&stem, "speedup");
    if (!c->baseline || all->axis.kind != AXIS_BYTES)
        add_word(&stem, c->quantity == QUANTITY_BANDWIDTH ? "bandwidth"
                        : all->axis.kind == AXIS_BYTES    ? "latency"
                                                          : all->axis.name);
    for (size_t which = 0; which < FIXED_COUNT; which++) {
        const caption word = fixed_word(all, c->family, which);
        size_t same = 0;
        while (same < all->count &&
               !strcmp(fixed_word(all, &all->items[same], which).text, word.text))
            same++;
        if (same < all->count)
            add_word(&stem, word.text);
    }
    if (names_index(&d->figure_set.stems, stem.text) < d->figure_set.stems.count)
        CAPTION_ADD(stem, "-%zu", d->figure_set.stems.count + 1);
    return stem;
}

static fo_status add_chart(drawing *d, const families *all, const family *f, quantity shown,
                           fo_error *error)
{
    chart c = {.families = all, .family = f, .quantity = shown, .baseline = d->options.baseline};
    chart_arrange(&c, &d->algorithms);
    const caption stem = stem_of(d, &c);
    if (c.count < f->count)
        TRY(ADD_MESSAGE(&d->report->notes, error,
                        "%s shows the best %zu of %zu curves; choose others with `fanout plot "
                        "RESULTS --where algorithm=NAME,NAME`",
                        stem.text, c.count, f->count));
    return figure_set_add(&d->figure_set, stem.text, chart_write, &c, error);
}

static bool has_bandwidth(const family *f)
{
    for (const curve *c = f->curves; c < f->curves + f->count; c++)
        if (row_algbw(c->points[c->count - 1].row) > 0)
            return true;
    return false;
}

/* One PE alone sends nothing, so it is drawn only if there is nothing else. */
static bool is_worth_drawing(const families *all, const family *f, size_t min_xs)
{
    const bool alone = all->axis.kind != AXIS_PES && family_row(f)->pes == 1;
    return f->x_count >= min_xs && !(alone && min_xs > 1);
}

/* Draws the families that have `min_xs` or more. If there are too many, it samples them evenly. */
static fo_status add_families(drawing *d, const families *all, size_t min_xs, fo_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        count += is_worth_drawing(all, &all->items[i], min_xs);
    const size_t taken =
        MIN(count, (size_t)(d->options.x ? MAX_CASES_WITH_X : MAX_CASES_BY_DEFAULT));
    for (size_t i = 0, seen = 0, drawn = 0; drawn < taken; i++) {
        const family *const f = &all->items[i];
        if (!is_worth_drawing(all, f, min_xs) ||
            seen++ != (drawn ? drawn * (count - 1) / (taken - 1) : 0))
            continue;
        drawn++;
        TRY(add_chart(d, all, f, d->options.baseline ? QUANTITY_SPEEDUP : QUANTITY_TIME, error));
        if (!d->options.baseline && all->axis.kind == AXIS_BYTES && f->x_count > 1 &&
            has_bandwidth(f))
            TRY(add_chart(d, all, f, QUANTITY_BANDWIDTH, error));
    }
    if (taken < count)
        TRY(ADD_MESSAGE(&d->report->notes, error,
                        "drew %zu of the %zu cases of %s against %s; for others use `fanout plot "
                        "RESULTS --x %s --where KEY=VALUE`",
                        taken, count, family_row(all->items)->collective, all->axis.name,
                        all->axis.name));
    return FO_OK;
}

static fo_status add_axis(drawing *d, const results *r, size_t index, size_t min_xs,
                          fo_error *error)
{
    families all;
    fo_status status = families_group(r, axis_at(&d->axes, index), true, &all, error);
    if (status == FO_OK)
        status = add_families(d, &all, min_xs, error);
    families_free(&all);
    return status;
}

static fo_status add_collective(const results *r, void *context, fo_error *error)
{
    drawing *const d = context;
    const size_t before = d->figure_set.stems.count;
    size_t fallback = row_has_data(r->rows) ? AXIS_BYTES : AXIS_PES;
    for (size_t i = 0; i < d->axes.count; i++) {
        if (d->options.x && !names_equal(d->options.x, d->axes.items[i]))
            continue;
        TRY(add_axis(d, r, i, 2, error));
        if (d->options.x)
            fallback = i;
    }
    /* Where nothing varies, single points are still worth a picture. */
    return d->figure_set.stems.count > before ? FO_OK : add_axis(d, r, fallback, 1, error);
}

static fo_status list_styles_and_axes(drawing *d, const results *r, fo_error *error)
{
    TRY(results_list_algorithms(r, &d->algorithms, error));
    TRY(axis_names(r, &d->axes, error));
    size_t index;
    return d->options.x ? names_find("axis", d->options.x, (const char *const *)d->axes.items,
                                     d->axes.count, &index, error)
                        : FO_OK;
}

fo_status plot_draw(const results *r, const plot_options *options, plot_report *report,
                    fo_error *error)
{
    drawing d = {.options = *options,
                 .report = report,
                 .figure_set = {options->folder,
                                options->formats ? options->formats : DEFAULT_FORMATS,
                                .pictures = &report->pictures}};
    results timed = {0};
    fo_status status = list_styles_and_axes(&d, options->whole ? options->whole : r, error);
    if (status == FO_OK)
        status = select_ok(r, &timed, error);
    if (status == FO_OK)
        status = select_each_collective(&timed, add_collective, &d, error);
    if (status == FO_OK)
        status = figure_set_draw(&d.figure_set, error);
    if (status != FO_OK)
        strings_free(&report->pictures);
    results_free(&timed);
    figure_set_free(&d.figure_set);
    strings_free(&d.axes);
    strings_free(&d.algorithms);
    return status;
}

static fo_status print_picture(const char *path, fo_error *error)
{
    if (!text_ends_with(path, ".txt")) {
        puts(path);
        return FO_OK;
    }
    char *text;
    TRY(file_read_text(path, &text, error));
    for (const char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        int length = (int)strlen(line);
        while (length && line[length - 1] == ' ')
            length--;
        printf("%.*s\n", length, line);
    }
    free(text);
    return FO_OK;
}

static fo_status draw_and_print(const results *r, const plot_options *options, plot_report *report,
                                fo_error *error)
{
    TRY(plot_draw(r, options, report, error));
    if (!report->pictures.count)
        return FAIL(error, FO_BAD_INPUT, "there is nothing to draw: no such row is ok");
    for (size_t i = 0; i < report->pictures.count; i++)
        TRY(print_picture(report->pictures.items[i], error));
    return FO_OK;
}

fo_status plot_print(const results *r, plot_options options, plot_report *report, fo_error *error)
{
    if (options.folder)
        return draw_and_print(r, &options, report, error);
    const char *const base = env_get(ENV_TMPDIR);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/fanout-plot-XXXXXX", base && *base ? base : "/tmp");
    if (!(options.folder = mkdtemp(folder)))
        return FAIL(error, FO_FAILED, "cannot make %s: %s", folder, strerror(errno));
    const fo_status status = draw_and_print(r, &options, report, error);
    file_remove_folder(folder);
    if (status == FO_UNSUPPORTED)
        fo_fail(error, status, GNUPLOT_MISSING "; --out DIR keeps the scripts");
    return status;
}

void plot_report_free(plot_report *report)
{
    strings_free(&report->pictures);
    strings_free(&report->notes);
}

fo_status plot_report_close(plot_report *report, fo_status status)
{
    if (status == FO_OK)
        print_paths("Plots:", &report->pictures);
    plot_report_free(report);
    return drawing_status(status);
}
