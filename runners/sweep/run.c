#include "runners/sweep/run.h"

#include "analysis/labels.h"
#include "analysis/launches.h"
#include "analysis/selection.h"
#include "base/memory.h"
#include "report/conclusions.h"
#include "report/listing.h"
#include "report/page/report.h"
#include "report/plot/plot.h"
#include "runners/sweep/batch.h"
#include "runners/sweep/calibration.h"
#include "runners/sweep/estimate.h"
#include "runners/sweep/interrupt.h"
#include "runners/sweep/manifest.h"
#include "runners/sweep/plots.h"
#include "runners/sweep/status_counts.h"
#include "runners/sweep/unused_keys.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct run {
    const run_options *options;
    sweep sweep;
    store store;
    self_test board_test;
    plot_settings plot;
    size_t jobs;
} run;

/* Whether a flag for this key leaves the stored sweep as it is. */
static bool is_beside_sweep(const config *c, config_key key)
{
    return key == KEY_OUT || (key == KEY_PLOT && c->settings[key].origin == FROM_FLAG);
}

static bool describes_sweep(const config *c)
{
    for (config_key key = 0; key < KEY_COUNT; key++)
        if (!is_beside_sweep(c, key) && c->settings[key].origin != FROM_DEFAULT)
            return true;
    return false;
}

static fo_status load_stored_config(config *c, fo_error *error)
{
    if (!config_text(c, KEY_OUT))
        return FAIL(error, FO_BAD_INPUT, "--resume needs --out, the folder to finish");
    config stored;
    fo_status status = manifest_read(config_text(c, KEY_OUT), &stored, error);
    if (status == FO_OK && describes_sweep(c)) {
        status = config_match(c, &stored, error);
        if (status == FO_BAD_INPUT)
            error_append(error, "; to finish that sweep, give only --resume and --out");
    } else if (status == FO_OK) {
        config bare = *c;
        *c = stored;
        for (config_key key = 0; key < KEY_COUNT; key++)
            if (is_beside_sweep(&bare, key)) {
                c->settings[key] = bare.settings[key];
                bare.settings[key] = stored.settings[key];
            }
        stored = bare;
    }
    config_free(&stored);
    return status;
}

/* Appends `word`, quoted if a shell needs that. */
static void append_shell_word(fo_error *error, const char *word)
{
    bool is_plain = true;
    for (const char *letter = word; *letter; letter++)
        is_plain &= isalnum((unsigned char)*letter) || strchr("/._-+", *letter);
    error_append(error, "%s", is_plain ? "" : "'");
    for (; *word; word++)
        error_append(error, *word == '\'' ? "'\\%c'" : "%c", *word);
    error_append(error, "%s", is_plain ? "" : "'");
}

static void append_resume_hint(const run *r, const char *state, fo_error *error)
{
    error_append(error, "\n%s To go on: fanout run --resume --out ", state);
    append_shell_word(error, r->store.folder.path);
}

static fo_status measure(run *r, fo_error *error)
{
    const bool resumes = r->options->resume;
    fo_status status = (resumes ? store_resume : store_create)(&r->sweep, &r->store, error);
    fo_error hint = {0};
    const bool has_manifest = r->store.rows_file.path;
    if (has_manifest)
        append_resume_hint(r, "The finished points are kept.", &hint);
    if (status == FO_OK)
        status = save_self_test(&r->board_test, r->store.folder.path, error);
    if (status == FO_OK && resumes)
        status = estimate_warn(&r->sweep, &r->store, &r->jobs, error);
    if (status == FO_OK) {
        status = run_in_batches(&r->sweep, r->jobs, &r->store,
                                interrupt_catch(&r->store, r->sweep.point_count, hint.text), error);
        interrupt_release();
    }
    if (status == FO_FAILED)
        error_append(error, "%s", hint.text);
    return status;
}

static fo_status print_line(char *line, fo_error *error)
{
    if (!line)
        return FAIL_MEMORY(error);
    fputs(line, stdout);
    free(line);
    return FO_OK;
}

static fo_status print_rows(const run *r, const sweep_summary *s, fo_error *error)
{
    if (!r->options->as_csv)
        return sweep_summary_print(s, r->options->format, r->store.folder.path, error);
    const results *const all = &r->store.results;
    TRY(print_line(results_header(all->rows->costs), error));
    for (size_t i = 0; i < all->count; i++)
        TRY(print_line(results_line(&all->rows[i]), error));
    fflush(stdout);
    return conclusions_summarise(stderr, s->rows, error);
}

static fo_status draw_plots(const run *r, const sweep_summary *s, plot_report *report,
                            fo_error *error)
{
    if (r->options->no_plots)
        return FO_OK;
    plot_options options = r->plot.options;
    options.folder = r->store.folder.path;
    plot_options of_means = options;
    of_means.prefix = MEANS_PREFIX;
    const bool has_means = s->is_folded && !(options.x && fold_axes_have(&s->fold.axes, options.x));
    fo_status status = has_means ? plot_draw(&s->fold.means, &of_means, report, error) : FO_OK;
    if (status == FO_OK || status == FO_UNSUPPORTED)
        status = plot_draw(s->rows, &options, report, error);
    if (status == FO_UNSUPPORTED)
        warn_user("%s", error->text);
    if (status == FO_OK || status == FO_UNSUPPORTED)
        return FO_OK;
    append_resume_hint(r, "Only plots are missing.", error);
    return FO_FAILED;
}

/* On success, `path` is a new string. */
static fo_status write_report(const run *r, const report_content *content, char **path,
                              fo_error *error)
{
    *path = file_path_in(content->folder, REPORT_FILE);
    if (*path && file_replace_with(*path, report_write, content, error) == FO_OK)
        return FO_OK;
    if (!*path)
        return FAIL_MEMORY(error);
    free(*path);
    *path = NULL;
    append_resume_hint(r, "Only the report is missing.", error);
    return FO_FAILED;
}

static void print_output_paths(const run *r, const char *page, const plot_report *report)
{
    for (size_t i = 0; i < report->notes.count; i++)
        fprintf(stderr, "%s\n", report->notes.items[i]);
    fprintf(stderr, "Results: %s\n", r->store.rows_file.path);
    if (page)
        fprintf(stderr, "Report:  %s\n", page);
    print_paths("Plots:", &report->pictures);
}

/* Reads the launches back from the files, as compare and tune do, so that all three agree. */
static fo_status load_launches(store *st, fo_error *error)
{
    results *const all = &st->results;
    for (size_t i = 0; i < all->count; i++)
        all->rows[i].source = st->rows_file.path;
    const size_t known = all->warnings.count;
    TRY(launches_attach(all->rows, all->count, st->folder.path, &all->warnings, error));
    for (size_t i = known; i < all->warnings.count; i++)
        warn_user("%s", all->warnings.items[i]);
    return FO_OK;
}

/* The files come first, so that a reader who closes the pipe early still gets them. If one cannot
 * be written, the rest are still made, and the first error is returned. */
static fo_status present(const run *r, const sweep_summary *s, fo_error *error)
{
    plot_report plots = {0};
    char *page;
    const fo_status drawn = draw_plots(r, s, &plots, error);
    fo_error page_error = {0}, print_error = {0};
    const fo_status written = write_report(
        r, &(report_content){s, r->store.folder.path, &plots.pictures}, &page, &page_error);
    const fo_status printed = print_rows(r, s, &print_error);
    print_output_paths(r, page, &plots);
    plot_report_free(&plots);
    free(page);
    if (drawn != FO_OK)
        return drawn;
    *error = written != FO_OK ? page_error : print_error;
    return written != FO_OK ? written : printed;
}

/* The rows are copied, because the labels that they are shown under are not those of the file. */
static fo_status report_results(const run *r, fo_error *error)
{
    results shown = {0};
    sweep_summary s = {0};
    fo_status status = select_all(&r->store.results, &shown, error);
    if (status == FO_OK)
        status = labels_apply(&r->plot.labels, &r->store.results, &shown, error);
    if (status == FO_OK)
        status = sweep_summary_open(&shown, &s, error);
    if (status == FO_OK)
        status = present(r, &s, error);
    sweep_summary_free(&s);
    results_free(&shown);
    return status;
}

static fo_status check_statuses(const run *r, fo_error *error)
{
    const results *const all = &r->store.results;
    status_counts counts = {0};
    for (const result_row *row = all->rows; row < all->rows + all->count; row++)
        status_counts_add(&counts, row->status, row->algorithm, row->note);
    return status_counts_check(&counts, r->options->no_skips, error);
}

static const char *const HEADER[] = {
    "point", "backend", "topology",  "collective", "pes",  "set",    "root",     "type", "op",
    "bytes", "mode",    "transport", "algorithm",  "note", "shares", "in_place", "skew", "costs"};

static fo_status list_task(void *context, const task *t, fo_error *error)
{
    listing *const l = context;
    const bool is_skipped = task_check(t, error) != FO_OK;
    for (size_t i = 0; i < t->algorithm_list->count; i++) {
        const result_row row = point_row(t, i);
        listing_add(l, "%zu", t->first_point + i + 1);
        listing_add(l, "%s", row.backend);
        listing_add(l, "%s", row.topology);
        listing_add(l, "%s", row.collective);
        listing_add(l, "%" PRIu64, row.pes);
        listing_add(l, "%s", row.set);
        listing_add(l, "%" PRIu64, row.root);
        listing_add(l, "%s", row.type);
        listing_add(l, "%s", row.op);
        listing_add(l, "%" PRIu64, row.bytes);
        listing_add(l, "%s", row.mode);
        listing_add(l, "%s", row.transport);
        listing_add(l, "%s", row.algorithm);
        listing_add(l, "%s", is_skipped ? error->text : "");
        listing_add(l, "%s", row.shares);
        listing_add(l, "%s", row.in_place ? "yes" : "no");
        listing_add(l, "%s", row.skew);
        listing_add(l, "%s", row.costs);
    }
    return FO_OK;
}

static fo_status list_points(const sweep *s, bool as_csv, fo_error *error)
{
    listing l = listing_headed(HEADER, LENGTH(HEADER));
    fo_status status = points_visit(s, &(task_visitor){.visit = list_task, .context = &l}, error);
    if (status == FO_OK)
        status = listing_print(&l, as_csv, error);
    listing_free(&l);
    return status;
}

static fo_status open_and_run(const config *c, run *r, fo_error *error)
{
    const run_options *const options = r->options;
    TRY(sweep_open(c, &r->sweep, error));
    TRY(sweep_read_plot(&r->sweep, &r->plot, error));
    warn_of_unused_keys(&r->sweep, false);
    TRY(sweep_check_limits(&r->sweep, error));
    if (options->dry_run || !options->resume) /* a resumed run estimates only the points left */
        TRY(estimate_warn(&r->sweep, &r->store, &r->jobs, error));
    if (options->dry_run)
        return list_points(&r->sweep, options->as_csv, error);
    TRY(sweep_place(&r->sweep, error));
    TRY(sweep_test_board(&r->sweep, &r->board_test, error));
    TRY(measure(r, error));
    TRY(load_launches(&r->store, error));
    TRY(report_results(r, error));
    return check_statuses(r, error);
}

fo_status sweep_run(config *c, const run_options *options, fo_error *error)
{
    if (options->resume)
        TRY(load_stored_config(c, error));
    run r = {.options = options, .jobs = (size_t)options->jobs};
    const fo_status status = open_and_run(c, &r, error);
    launches_detach(&r.store.results);
    store_close(&r.store);
    sweep_close(&r.sweep);
    plot_settings_free(&r.plot);
    return status;
}
