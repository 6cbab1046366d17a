/* Tables for a terminal. */
#include "base/memory.h"
#include "report/table/writer.h"

#include <string.h>

enum { DEFAULT_COLUMNS = 100, MIN_COLUMNS = 40, INDENT = 4 };

static int columns_of(const table_output *o)
{
    return o->options->columns ? MAX(o->options->columns, MIN_COLUMNS) : DEFAULT_COLUMNS;
}

/* Breaks at blanks, and indents all lines but the first. */
static void print_paragraph(const table_output *o, const char *text)
{
    size_t used = 0;
    while (*(text = text_skip_blanks(text))) {
        const size_t length = strcspn(text, " \t\r\n");
        if (used && used + 1 + length > (size_t)columns_of(o)) {
            fprintf(o->out, "\n%*s", INDENT, "");
            used = INDENT;
        } else if (used) {
            fputc(' ', o->out);
            used++;
        }
        used += fwrite(text, 1, length, o->out);
        text += length;
    }
    fputc('\n', o->out);
}

/* Blanks are written only before text, so that no line ends in them. */
typedef struct line {
    FILE *out;
    int blanks;
} line;

static void put(line *l, wrapped_line text, double width, bool aligns_left)
{
    const int spare = (int)(width - count_characters(text.text, text.length));
    l->blanks += aligns_left ? 0 : spare;
    if (text.length) {
        fprintf(l->out, "%*s%.*s", l->blanks, "", (int)text.length, text.text);
        l->blanks = 0;
    }
    l->blanks += aligns_left ? spare : 0;
}

static wrapped_line whole(const char *text)
{
    return (wrapped_line){text, strlen(text)};
}

/* The line of a wrapped head that stands `height` lines above its last. */
static wrapped_line head_line(const table_grid *g, const char *text, double width, size_t height)
{
    wrapped_line found = whole("");
    for (size_t left = wrap_count(g->page, text, width); left > height; left--)
        found = wrap_next(g->page, &text, width);
    return found;
}

/* The head of a column, or that of a machine over its columns. */
typedef struct head {
    const char *text;
    double width;
    size_t end;
} head;

static head head_at(const table_grid *g, size_t column, bool of_machines)
{
    const heading *const h = &g->columns.items[column];
    if (!of_machines)
        return (head){h->name, h->width, column + 1};
    const span columns = machine_span(&g->columns, column);
    return (head){h->machine, grid_span_width(g, columns) - g->margin, columns.end};
}

static void print_heads(FILE *out, const table_grid *g, span columns, bool of_machines)
{
    const char *const corner = of_machines ? "" : g->corner;
    size_t height = wrap_count(g->page, corner, g->first_width);
    for (size_t i = columns.first; i < columns.end;) {
        const head h = head_at(g, i, of_machines);
        height = MAX(height, wrap_count(g->page, h.text, h.width));
        i = h.end;
    }
    while (height--) {
        line l = {out, 0};
        put(&l, head_line(g, corner, g->first_width, height), g->first_width,
            g->table->is_single_point);
        for (size_t i = columns.first; i < columns.end; l.blanks += (int)g->margin) {
            const head h = head_at(g, i, of_machines);
            l.blanks += (int)g->gap;
            put(&l, head_line(g, h.text, h.width, height), h.width, false);
            i = h.end;
        }
        fputc('\n', out);
    }
}

static void print_row(FILE *out, const table_grid *g, size_t row, span columns)
{
    line l = {out, 0};
    const char *name = g->rows.items[row].name;
    if (text_columns(name) > g->first_width) { /* on a line of its own, it can still be copied */
        fprintf(out, "%s\n", name);
        name = "";
    }
    put(&l, whole(name), g->first_width, g->has_algorithm_rows);
    for (size_t i = columns.first; i < columns.end; i++) {
        const table_cell *const cell = grid_cell(g, row, i);
        l.blanks += (int)g->gap;
        put(&l, whole(cell_text(cell, TABLE_TEXT)), g->columns.items[i].width + g->margin - 1,
            false);
        put(&l,
            whole(cell->kind == CELL_FASTEST ? "*"
                  : cell->kind == CELL_CLOSE ? "~"
                                             : ""),
            1, true);
    }
    fputc('\n', out);
}

static void print_part(const table_output *o, const table_grid *g, span columns)
{
    if (g->columns.items->machine)
        print_heads(o->out, g, columns, true);
    print_heads(o->out, g, columns, false);
    const char *machine = NULL;
    for (size_t row = 0; row < g->rows.count; row++) {
        if (g->rows.items[row].machine != machine)
            print_paragraph(o, machine = g->rows.items[row].machine);
        print_row(o->out, g, row, columns);
    }
    fputc('\n', o->out);
}

static void print_title(const table_output *o, const table *t)
{
    const bool has_baseline = *t->baseline.text;
    table_caption title = {""};
    CAPTION_ADD(title, "%s%s%s: %s", t->subject.text, *t->setting.text ? "; " : "", t->setting.text,
                t->timing.text);
    if (!has_baseline || t->is_single_point)
        CAPTION_ADD(title, " time%s%s%s", t->has_one_unit ? " in " : "",
                    t->has_one_unit ? unit_name(t->points->unit) : "", has_baseline ? ", and" : "");
    if (has_baseline)
        CAPTION_ADD(title, " speed-up over %s", t->baseline.text);
    print_paragraph(o, title.text);
}

static fo_status write_text(table_output *o, const table *t, fo_error *error)
{
    const page terminal = {TABLE_TEXT,       columns_of(o),   .min_gap = 1,     .max_gap = 2,
                           count_characters, .mark_width = 1, .bold_factor = 1, .is_bounded = true};
    table_grid g;
    const fo_status status = table_arrange(t, &terminal, &g, error);
    if (status == FO_OK)
        print_title(o, t);
    for (size_t i = 0; status == FO_OK && i < g.parts; i++)
        print_part(o, &g, even_part(g.columns.count, g.parts, i));
    table_grid_free(&g);
    return status;
}

static void finish_text(const table_output *o, const strings *notes)
{
    if (o->kinds & 1U << CELL_FASTEST)
        fprintf(o->out, "* fastest%s\n",
                o->kinds & 1U << CELL_CLOSE ? "   ~ not clearly beaten" : "");
    for (size_t i = 0; i < notes->count; i++)
        print_paragraph(o, notes->items[i]);
}

const table_writer text_writer = {write_text, finish_text};
