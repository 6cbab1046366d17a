/* Tables as parts of a page, which report.css styles. */
#include "report/html.h"
#include "report/table/writer.h"

/* These keep a page small, and quick to open. */
enum { MAX_TABLES = 32, MAX_CELLS = 20000 };

static const page PAGE = {TABLE_HTML,   .width = 125,     .min_gap = 2,
                          .max_gap = 2, count_characters, .bold_factor = 1};

static void print_head(FILE *out, const table_grid *g)
{
    fputs("<thead>\n", out);
    if (g->columns.items->machine) {
        fputs("<tr><td>", out);
        for (span s = {0}; s.end < g->columns.count;) {
            s = machine_span(&g->columns, s.end);
            fprintf(out, "<th class=\"machine\" colspan=\"%zu\">", s.end - s.first);
            html_text(out, g->columns.items[s.first].machine);
        }
        fputc('\n', out);
    }
    fputs("<tr><th>", out);
    html_text(out, g->corner);
    for (size_t i = 0; i < g->columns.count; i++) {
        fputs("<th scope=\"col\">", out);
        html_text(out, g->columns.items[i].name);
    }
    fputs("\n<tbody>\n", out);
}

static void print_row(FILE *out, const table_grid *g, size_t row)
{
    static const char *const CLASSES[] = {[CELL_ABSENT] = "",
                                          [CELL_SKIPPED] = "",
                                          [CELL_FAILED] = " class=\"failed\"",
                                          [CELL_PLAIN] = "",
                                          [CELL_CLOSE] = " class=\"close\"",
                                          [CELL_FASTEST] = " class=\"fastest\""};
    const heading *const h = &g->rows.items[row];
    if (h->machine && (!row || h->machine != h[-1].machine)) {
        fprintf(out, "<tr><th class=\"machine\" colspan=\"%zu\">", g->columns.count + 1);
        html_text(out, h->machine);
        fputc('\n', out);
    }
    fputs("<tr><th scope=\"row\">", out);
    html_text(out, h->name);
    for (size_t i = 0; i < g->columns.count; i++) {
        const table_cell *const cell = grid_cell(g, row, i);
        fprintf(out, "<td%s>%s", CLASSES[cell->kind], cell_text(cell, TABLE_HTML));
    }
    fputc('\n', out);
}

static void print_grid(FILE *out, const table_grid *g)
{
    fputs("<figure>\n<figcaption>", out);
    html_text(out, table_describe(g->table, "Italics mark").text);
    fputs("</figcaption>\n<div class=\"scrolls\" tabindex=\"0\">\n<table class=\"times\">\n", out);
    print_head(out, g);
    for (size_t row = 0; row < g->rows.count; row++)
        print_row(out, g, row);
    fputs("</table>\n</div>\n</figure>\n", out);
}

static fo_status write_html(table_output *o, const table *t, fo_error *error)
{
    const size_t cells = table_index(t, t->machines.count, 0, 0);
    if (o->tables - o->left_out == MAX_TABLES || o->cells + cells > MAX_CELLS) {
        o->left_out++;
        return FO_OK;
    }
    o->cells += cells;
    return table_write_whole(o->out, t, &PAGE, print_grid, error);
}

static void finish_html(const table_output *o, const strings *notes)
{
    (void)notes;
    if (o->left_out)
        fprintf(o->out,
                "<p class=\"aside\">This page has no room for %zu of the %zu tables. <code>fanout "
                "table</code> prints them all, or those that <code>--where</code> chooses.</p>\n",
                o->left_out, o->tables);
}

const table_writer html_writer = {write_html, finish_html};
