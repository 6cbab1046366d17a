#include "report/page/report.h"

#include "base/file.h"
#include "base/memory.h"
#include "report/conclusions.h"
#include "report/fold_answer.h"
#include "report/fold_caption.h"
#include "report/fold_summary.h"
#include "report/html.h"
#include "report/page/sections.h"
#include "report/table/notes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

extern const embedded report_css;

/* These keep the page short, whatever the sweep. */
enum { MAX_FINDINGS = 12, MAX_ANSWERS = 8, MAX_SPEEDUP_ROWS = 2000, MAX_OPEN_ROWS = 50 };

static void put(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    html_text(out, text);
    fputs(after, out);
}

static void print_timings(FILE *out, const results *r)
{
    static const char *const MEANINGS[][2] = {
        {"modelled", "computed by the simulator from the topology's costs, and not measured"},
        {"emulated", "counted by the Epiphany's emulator, and not measured on a board"},
        {"measured", "taken with a clock on real calls"},
        {"oversubscribed", "measured with more PEs than cores, and so include waiting for one"}};
    for (size_t i = 0; i < LENGTH(MEANINGS); i++) {
        size_t row = 0;
        while (row < r->count && strcmp(r->rows[row].timing, MEANINGS[i][0]) != 0)
            row++;
        if (row < r->count)
            fprintf(out, "<p>Times that are <b>%s</b> were %s.</p>\n", MEANINGS[i][0],
                    MEANINGS[i][1]);
    }
}

static void print_header(FILE *out, const char *title, const results *r, bool has_notes)
{
    size_t counts[ROW_FAILED + 1] = {0};
    for (size_t i = 0; i < r->count; i++)
        counts[r->rows[i].status]++;
    put(out, "<header>\n<h1>", title, "</h1>\n");
    fprintf(out, "<p>%zu point%s: %zu timed, %zu skipped, <span%s>%zu failed</span>.</p>\n",
            r->count, r->count == 1 ? "" : "s", counts[ROW_OK], counts[ROW_SKIPPED],
            counts[ROW_FAILED] ? " class=\"failed\"" : "", counts[ROW_FAILED]);
    print_timings(out, r);
    fprintf(out,
            "<nav><a href=\"#conclusion\">Conclusion</a> <a href=\"#tables\">Tables</a> "
            "<a href=\"#plots\">Plots</a> %s<a href=\"#provenance\">Provenance</a></nav>\n"
            "</header>\n",
            has_notes ? "<a href=\"#notes\">Skips and failures</a> " : "");
}

static fo_status print_finding(FILE *out, const sweep_summary *s, const family *f, fo_error *error)
{
    const fold_comparison *const c = &s->comparison;
    const family *const means = fold_means_of(c, f);
    put(out, "<div class=\"finding\">\n<h3>", caption_heading(&c->ran.families, f).text, "</h3>\n");
    if (means) {
        fprintf(out, "<p><b>Fastest%s%s:</b> ", s->is_folded ? " on average" : "",
                caption_shared_cases(means).text);
        put(out, "", conclusion_crossovers(&c->means.families, means).text, "</p>\n");
    } else {
        fputs("<p>There is no case that all the algorithms ran.</p>\n", out);
    }
    strings answers = {0};
    const fo_status status = fold_family_answers(c, f, false, &answers, error);
    for (size_t i = 0; i < answers.count && i < MAX_ANSWERS; i++)
        put(out, "<p>", answers.items[i], "</p>\n");
    if (answers.count > MAX_ANSWERS)
        fputs("<p class=\"aside\"><code>fanout compare</code> gives your other algorithms.</p>\n",
              out);
    strings_free(&answers);
    fputs("</div>\n", out);
    return status;
}

static fo_status print_conclusion(FILE *out, const sweep_summary *s, fo_error *error)
{
    const families *const all = &s->comparison.ran.families;
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].count > 1 && count++ < MAX_FINDINGS)
            TRY(print_finding(out, s, &all->items[i], error));
    if (!count)
        fputs("<p>No two algorithms were timed on the same call, so there is no winner.</p>\n",
              out);
    if (count > MAX_FINDINGS)
        fprintf(out, "<p class=\"aside\"><code>fanout compare</code> gives %zu more cases.</p>\n",
                count - MAX_FINDINGS);
    return FO_OK;
}

/* A column with a cell that starts with no digit holds words, and is aligned left. */
static void print_listing(FILE *out, const listing *l)
{
    const uint32_t filled = listing_filled_columns(l);
    uint32_t words = 0;
    const char *cell = l->cells;
    for (size_t i = 0; i < l->count; i++, cell += strlen(cell) + 1)
        words |= (uint32_t)(i / l->columns && *cell && !isdigit((unsigned char)*cell))
                 << i % l->columns;
    fputs("<div class=\"scrolls\" tabindex=\"0\">\n<table>\n<thead>", out);
    cell = l->cells;
    for (size_t i = 0; i < l->count; i++, cell += strlen(cell) + 1) {
        const size_t place = i % l->columns;
        fputs(i == l->columns ? "\n<tbody>\n<tr>" : place ? "" : "\n<tr>", out);
        if (filled >> place & 1) {
            fprintf(out, "<t%c%s>", i < l->columns ? 'h' : 'd',
                    words >> place & 1 ? " class=\"words\"" : "");
            html_text(out, cell);
        }
    }
    fputs("\n</table>\n</div>\n", out);
}

/* A long list is closed at first, so that the plots stay near. */
static fo_status print_speedups(FILE *out, const fold_comparison *c, fo_error *error)
{
    const families *const all = &c->ran.families;
    size_t room = MAX_SPEEDUP_ROWS, left_out = 0;
    for (const family *f = all->items; f < all->items + all->count; f++) {
        const size_t rows = baseline_curve(f) ? (f->count - 1) * f->x_count : 0;
        left_out += rows > room;
        if (!rows || rows > room)
            continue;
        room -= rows;
        listing l = fold_summary_listing(c, f, "algorithm");
        const bool lacks_memory = l.lacks_memory;
        if (!lacks_memory) {
            fprintf(out, "<details%s>\n", MAX_SPEEDUP_ROWS - room <= MAX_OPEN_ROWS ? " open" : "");
            put(out, "<summary>", fold_summary_heading(c, f).text, "</summary>\n");
            print_listing(out, &l);
            fputs("</details>\n", out);
        }
        listing_free(&l);
        if (lacks_memory)
            return FAIL_MEMORY(error);
    }
    put(out, "<p class=\"aside\"><code>fanout compare --over ",
        caption_axis_list(&c->fold->axes).text, "</code> gives ");
    fprintf(out, "%s speed-ups, and <code>fanout table</code> the times of each case.</p>\n",
            left_out ? "all the" : "these");
    return FO_OK;
}

static void print_note_list(FILE *out, const strings *notes)
{
    fputs("<h2 id=\"notes\">Skips, failures and warnings</h2>\n<ul>\n", out);
    for (size_t i = 0; i < notes->count; i++) {
        const bool is_failure = text_starts_with(notes->items[i], FAILURE_LABEL);
        put(out, is_failure ? "<li class=\"failed\">" : "<li>", notes->items[i], "\n");
    }
    fputs("</ul>\n", out);
}

static fo_status print_page(FILE *out, const report_content *content, const json_t *manifest,
                            const strings *notes, fo_error *error)
{
    const sweep_summary *const s = content->summary;
    const char *const name =
        json_string_value(json_member(json_member(manifest, "config"), "name"));
    const char *const title = name ? name : content->folder;
    html_begin(out, title, &report_css);
    print_header(out, title, s->rows, notes->count);
    fputs("<main>\n<h2 id=\"conclusion\">Conclusion</h2>\n", out);
    TRY(print_conclusion(out, s, error));
    fputs("<h2 id=\"tables\">Tables</h2>\n", out);
    TRY(table_print(out, s->is_folded ? &s->fold.means : s->rows,
                    &(table_options){.format = TABLE_HTML}, error));
    if (s->is_folded)
        TRY(print_speedups(out, &s->comparison, error));
    fputs("<h2 id=\"plots\">Plots</h2>\n", out);
    TRY(page_plots(out, content->folder, content->pictures, error));
    if (notes->count)
        print_note_list(out, notes);
    fputs("<h2 id=\"provenance\">Provenance</h2>\n", out);
    page_provenance(out, manifest);
    fputs("</main>\n", out);
    html_end(out, NULL);
    return FO_OK;
}

fo_status report_write(FILE *out, const void *content, fo_error *error)
{
    const report_content *const report = content;
    char *const path = file_path_in(report->folder, MANIFEST_FILE);
    document manifest = {0};
    strings notes = {0};
    fo_status status = path ? document_read(path, &manifest, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = notes_list(report->summary->rows, &notes, error);
    if (status == FO_OK)
        status = print_page(out, report, manifest.root, &notes, error);
    strings_free(&notes);
    document_free(&manifest);
    free(path);
    return status;
}
