/* Chooses the charts that results support, names their files, and has them drawn. */
#include "report/plot/plot.h"

#include "analysis/comparison.h"
#include "analysis/labels.h"
#include "analysis/selection.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "report/plot/chart_text.h"
#include "report/plot/curve_choice.h"
#include "report/plot/panels.h"
#include "report/plot/style.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The most charts that are drawn for one collective along one axis. */
enum { MAX_CASES_BY_DEFAULT = 4, MAX_CASES_WITH_X = 64 };

typedef struct drawing {
    plot_options options;
    plot_report *report;
    strings algorithms; /* by style; of all rows if they are few, so that --where changes none */
    shown_name baseline;
    strings axes;
    const char *labelled_axis; /* the first that is drawn, which takes the user's label */
    figure_set figure_set;
    caption first_omission; /* "STEM shows 8 of 40 curves" */
    size_t omissions;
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

/* "COLLECTIVE-latency", and then whatever tells the chart from the others. */
static caption stem_of(const drawing *d, const panel_groups *groups, const chart *c)
{
    const families *const all = c->families;
    caption stem = {""};
    if (d->options.prefix)
        add_word(&stem, d->options.prefix);
    add_word(&stem, family_row(c->panels[0])->collective);
    if (c->quantity == QUANTITY_SPEEDUP)
        add_word(&stem, "speedup");
    if (c->quantity != QUANTITY_SPEEDUP || all->axis.kind != AXIS_BYTES)
        add_word(&stem, c->quantity == QUANTITY_BANDWIDTH ? "bandwidth"
                        : all->axis.kind == AXIS_BYTES    ? "latency"
                                                          : all->axis.name);
    for (size_t which = 0; which < FIXED_WORD_COUNT; which++) {
        const caption word = panels_fixed_word(groups, c->panels[0], which);
        size_t same = 0;
        while (same < all->count &&
               !strcmp(panels_fixed_word(groups, &all->items[same], which).text, word.text))
            same++;
        if (same < all->count)
            add_word(&stem, word.text);
    }
    if (names_index(&d->figure_set.stems, stem.text) < d->figure_set.stems.count)
        CAPTION_ADD(stem, "-%zu", d->figure_set.stems.count + 1);
    return stem;
}

static fo_status arrange_and_add(drawing *d, const panel_groups *groups, chart *c, fo_error *error)
{
    TRY(chart_arrange(c, &d->algorithms, error));
    const caption stem = stem_of(d, groups, c);
    if (c->count < c->available && !d->omissions++)
        CAPTION_ADD(d->first_omission, "%s shows %zu of %zu curves", stem.text, c->count,
                    c->available);
    return figure_set_add(&d->figure_set, stem.text, chart_write, c, error);
}

/* The user's labels are meant for one pair of axes, and would be wrong on the others. */
static fo_status add_chart(drawing *d, const panel_groups *groups, const panel_group *g,
                           quantity shown, fo_error *error)
{
    plot_options options = d->options;
    if (!d->labelled_axis)
        d->labelled_axis = groups->families.axis.name;
    if (d->labelled_axis != groups->families.axis.name)
        options.x_label = NULL;
    if ((shown == QUANTITY_BANDWIDTH) != (options.y == Y_BANDWIDTH))
        options.y_label = NULL;
    chart c = {&options, &groups->families, .panel_count = g->count, .quantity = shown};
    memcpy(c.panels, g->panels, sizeof c.panels);
    const fo_status status = arrange_and_add(d, groups, &c, error);
    chart_free(&c);
    return status;
}

static bool has_bandwidth(const family *f)
{
    for (const curve *c = f->curves; c < f->curves + f->count; c++)
        if (row_algbw(c->points[c->count - 1].row) > 0)
            return true;
    return false;
}

static fo_status add_charts(drawing *d, const panel_groups *groups, const panel_group *g,
                            fo_error *error)
{
    if (d->options.baseline)
        return add_chart(d, groups, g, QUANTITY_SPEEDUP, error);
    const family *const f = g->panels[0];
    const y_choice y = d->options.y;
    const bool is_along_size = groups->families.axis.kind == AXIS_BYTES && f->x_count > 1;
    const bool with_bandwidth = has_bandwidth(f) && (y ? y == Y_BANDWIDTH : is_along_size);
    if (y != Y_BANDWIDTH || !with_bandwidth)
        TRY(add_chart(d, groups, g, QUANTITY_TIME, error));
    return with_bandwidth ? add_chart(d, groups, g, QUANTITY_BANDWIDTH, error) : FO_OK;
}

/* If there are too many groups, it samples them evenly. */
static fo_status add_groups(drawing *d, const panel_groups *groups, fo_error *error)
{
    const size_t count = groups->count;
    const size_t taken =
        MIN(count, (size_t)(d->options.x ? MAX_CASES_WITH_X : MAX_CASES_BY_DEFAULT));
    for (size_t i = 0; i < taken; i++)
        TRY(add_charts(d, groups, &groups->items[i ? i * (count - 1) / (taken - 1) : 0], error));
    const families *const all = &groups->families;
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
    panel_groups groups;
    fo_status status =
        panels_group(r, axis_at(&d->axes, index), &d->options, min_xs, &groups, error);
    if (status == FO_OK)
        status = add_groups(d, &groups, error);
    panel_groups_free(&groups);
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

/* The baseline may be given by its label, unless that is also some algorithm's own name. */
static fo_status find_baseline(const results *r, const char *name, const result_row **found,
                               fo_error *error)
{
    *found = NULL;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (names_equal(row->algorithm, name) || (!*found && row_is_called(row, name)))
            *found = row;
    if (*found)
        return FO_OK;
    strings names = {0};
    size_t index;
    if (results_list_algorithms(r, &names, error) == FO_OK)
        names_find("baseline", name, (const char *const *)names.items, names.count, &index, error);
    strings_free(&names);
    return FO_BAD_INPUT;
}

static fo_status check_axis(const results *r, const char *name, fo_error *error)
{
    strings axes = {0};
    size_t index;
    fo_status status = axis_names(r, &axes, error);
    if (status == FO_OK)
        status =
            names_find("axis", name, (const char *const *)axes.items, axes.count, &index, error);
    strings_free(&axes);
    return status;
}

fo_status plot_check(const results *r, plot_options *options, fo_error *error)
{
    if (options->x)
        TRY(check_axis(options->whole ? options->whole : r, options->x, error));
    if (options->speedup_over && (options->y || options->unit.kind))
        return FAIL(error, FO_BAD_INPUT, "a baseline gives speed-ups, so %s does not apply",
                    options->y ? "a choice of y" : "a unit");
    const result_row *baseline;
    if (options->speedup_over)
        return find_baseline(r, options->speedup_over, &baseline, error);
    if (options->y != Y_BANDWIDTH)
        TRY(unit_from_label(options, error));
    return unit_check(options->unit, r, error);
}

static fo_status list_styles_and_axes(drawing *d, const results *r, fo_error *error)
{
    const results *const whole = d->options.whole ? d->options.whole : r;
    TRY(style_list_algorithms(whole, &d->algorithms, error));
    /* Of many, the few that are drawn take the first styles. */
    if (d->algorithms.count > MAX_DRAWN_BY_DEFAULT)
        strings_free(&d->algorithms);
    return axis_names(whole, &d->axes, error);
}

static fo_status draw_rows(drawing *d, const results *timed, fo_error *error)
{
    TRY(select_each_collective(timed, add_collective, d, error));
    if (d->omissions)
        TRY(ADD_MESSAGE(&d->report->notes, error,
                        "%s%s; for more use `fanout plot RESULTS --curves N`, or name them with "
                        "--where algorithm=NAME,NAME",
                        d->first_omission.text,
                        d->omissions > 1 ? ", and other plots leave some out too" : ""));
    return figure_set_draw(&d->figure_set, error);
}

static fo_status draw_speedups(drawing *d, const results *timed, fo_error *error)
{
    const result_row *row;
    if (find_baseline(timed, d->options.speedup_over, &row, error) != FO_OK)
        return FAIL(error, FO_BAD_INPUT, "the baseline %.200s has no row that is ok",
                    d->options.speedup_over);
    d->baseline = row_shown_name(row, row->algorithm);
    d->options.baseline = d->baseline.text;
    comparison c = {0};
    results relative = {0};
    fo_status status = comparison_open(timed, row->algorithm, false, &c, &d->report->notes, error);
    if (status == FO_OK)
        status = comparison_relative_times(&c, &relative, error);
    if (status == FO_OK)
        status = draw_rows(d, &relative, error);
    results_free(&relative);
    comparison_free(&c);
    return status;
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
    fo_status status = plot_check(r, &d.options, error);
    if (status == FO_OK)
        status = list_styles_and_axes(&d, r, error);
    if (status == FO_OK)
        status = select_ok(r, &timed, error);
    if (status == FO_OK && timed.count)
        status = (options->speedup_over ? draw_speedups : draw_rows)(&d, &timed, error);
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
