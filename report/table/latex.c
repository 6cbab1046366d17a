/* Tables as LaTeX floats, which need only the package booktabs. */
#include "base/memory.h"
#include "report/markup.h"
#include "report/table/writer.h"

#include <ctype.h>
#include <string.h>

/* The standard classes are narrowest, for their font, at 11 and 12 points: in digits of
 * \footnotesize, a page has 77 and one of two columns 45. A page has 45 such lines, some of which
 * the caption needs. */
enum { PAGE_WIDTH = 76, COLUMN_WIDTH = 45, MAX_LINES = 36 };

/* LaTeX fails if it must hold back more than 18 floats, or 52 since 2015. */
enum { MAX_WAITING_FLOATS = 16 };

/* The widths of Computer Modern, rounded up. Times and most other text fonts are narrower. */
static double measure(const char *text, size_t length)
{
    static const struct {
        const char *letters;
        double width;
    } WIDTHS[] = {{"il.,:;!'`[]", 0.56}, {"fjrstI -()", 0.8}, {"cez", 0.9}, {"0123456789ago/", 1},
                  {"bdhknpquvxy", 1.12}, {"m%#&", 1.68},      {"MW", 2.06}};
    double width = 0;
    for (size_t i = 0; i < length; i++) {
        size_t kind = 0;
        while (kind < LENGTH(WIDTHS) && !strchr(WIDTHS[kind].letters, text[i]))
            kind++;
        /* markup_write may spell out a character of several bytes, as in U+4E2D. */
        width += kind < LENGTH(WIDTHS)               ? WIDTHS[kind].width
                 : (unsigned char)text[i] < 0x80     ? 1.58
                 : (unsigned char)text[i] < 0xC0     ? 0
                 : markup_latex_has_letter(text + i) ? 1.58
                                                     : 10;
    }
    return width;
}

static const page ONE_COLUMN = {TABLE_LATEX, COLUMN_WIDTH,        .min_gap = 1.2,    .max_gap = 2.4,
                                measure,     .bold_factor = 1.16, .is_bounded = true};

static void put(FILE *out, const char *text)
{
    markup_write(out, text, strlen(text), true);
}

static void put_wrapped(FILE *out, const table_grid *g, const char *text, double width,
                        char alignment)
{
    const bool is_stacked = wrap_count(g->page, text, width) > 1;
    if (is_stacked)
        fprintf(out, "\\begin{tabular}[b]{@{}%c@{}}", alignment);
    while (*text) {
        const wrapped_line line = wrap_next(g->page, &text, width);
        markup_write(out, line.text, line.length, true);
        fputs(*text ? "\\\\" : "", out);
    }
    fputs(is_stacked ? "\\end{tabular}" : "", out);
}

static void print_machine_heads(FILE *out, const table_grid *g)
{
    for (span s = {0}; s.end < g->columns.count;) {
        s = machine_span(&g->columns, s.end);
        fprintf(out, " & \\multicolumn{%zu}{c%s}{", s.end - s.first,
                s.end == g->columns.count ? "@{}" : "");
        put_wrapped(out, g, g->columns.items[s.first].machine, grid_span_width(g, s), 'c');
        fputc('}', out);
    }
    fputs(" \\\\\n", out);
    for (span s = {0}; s.end < g->columns.count;) {
        s = machine_span(&g->columns, s.end);
        fprintf(out, "\\cmidrule(%s){%zu-%zu}", s.end == g->columns.count ? "l" : "lr", s.first + 2,
                s.end + 1);
    }
    fputc('\n', out);
}

/* The rows and the columns of one tabular. */
typedef struct piece {
    span rows, columns;
} piece;

static bool starts_machine(const table_grid *g, span rows, size_t row)
{
    const heading *const h = &g->rows.items[row];
    return h->machine && (row == rows.first || h->machine != h[-1].machine);
}

/* Italics are up to a tenth wider. */
static double machine_width(const table_grid *g)
{
    return g->page->width / 1.1;
}

static void print_row(FILE *out, const table_grid *g, piece p, size_t row)
{
    if (starts_machine(g, p.rows, row)) {
        fprintf(out, "%s\\multicolumn{%zu}{@{}l@{}}{\\itshape ",
                row == p.rows.first ? "" : "\\midrule\n", p.columns.end - p.columns.first + 1);
        put_wrapped(out, g, g->rows.items[row].machine, machine_width(g), 'l');
        fputs("} \\\\\n", out);
    }
    put_wrapped(out, g, g->rows.items[row].name, g->first_width, 'l');
    for (size_t i = p.columns.first; i < p.columns.end; i++) {
        const table_cell *const cell = grid_cell(g, row, i);
        fputs(cell->kind == CELL_FASTEST ? " & \\textbf{"
              : cell->kind == CELL_CLOSE ? " & \\textit{"
                                         : " & ",
              out);
        put(out, cell_text(cell, TABLE_LATEX));
        fputs(cell->kind >= CELL_CLOSE ? "}" : "", out);
    }
    fputs(" \\\\\n", out);
}

static void print_tabular(FILE *out, const table_grid *g, piece p)
{
    fprintf(out, "\\begin{tabular}{@{}%c", g->has_algorithm_rows ? 'l' : 'r');
    for (size_t i = p.columns.first; i < p.columns.end; i++)
        fputc('r', out);
    fputs("@{}}\n\\toprule\n", out);
    if (g->columns.items->machine)
        print_machine_heads(out, g);
    put_wrapped(out, g, g->corner, g->first_width, 'l');
    for (size_t i = p.columns.first; i < p.columns.end; i++) {
        fputs(" & ", out);
        put_wrapped(out, g, g->columns.items[i].name, g->columns.items[i].width, 'r');
    }
    fputs(" \\\\\n\\midrule\n", out);
    for (size_t row = p.rows.first; row < p.rows.end; row++)
        print_row(out, g, p, row);
    fputs("\\bottomrule\n\\end{tabular}\n", out);
}

/* The height of a tabular with these rows, in lines. Its rules take two. */
static size_t count_lines(const table_grid *g, span rows, size_t head_lines)
{
    size_t lines = head_lines + 2;
    for (size_t row = rows.first; row < rows.end; row++) {
        const heading *const h = &g->rows.items[row];
        lines += wrap_count(g->page, h->name, g->first_width);
        if (starts_machine(g, rows, row))
            lines += wrap_count(g->page, h->machine, machine_width(g)) + 1;
    }
    return lines;
}

/* How the tabulars of a grid are shared among floats. */
typedef struct pagination {
    size_t row_parts;
    size_t per_float;
} pagination;

static pagination paginate(const table_grid *g, size_t max_lines)
{
    size_t head_lines = 1;
    for (const heading *h = g->columns.items; h < g->columns.items + g->columns.count; h++)
        head_lines = MAX(head_lines, wrap_count(g->page, h->name, h->width) + (h->machine ? 3 : 0));
    for (size_t parts = 1;; parts = MIN(g->rows.count, parts + 1 + parts / 16)) {
        size_t tallest = 1;
        for (size_t i = 0; i < parts; i++)
            tallest = MAX(tallest, count_lines(g, even_part(g->rows.count, parts, i), head_lines));
        if (tallest <= max_lines || parts == g->rows.count)
            return (pagination){parts, MAX(1, max_lines / tallest)};
    }
}

static void print_label(const table_output *o, const table *t)
{
    fputs("\\label{tab:", o->out);
    for (const char *letter = o->options->reference ? o->options->reference : t->collective;
         *letter; letter++)
        fputc(isalnum((unsigned char)*letter) ? *letter : '-', o->out);
    if (o->floats)
        fprintf(o->out, "-%zu", o->floats + 1);
    fputs("}\n", o->out);
}

static void print_floats(table_output *o, const table_grid *g)
{
    enum { USUAL_CAPTION = 240, LETTERS_IN_A_LINE = 30 };
    FILE *const out = o->out;
    const table_caption text = table_describe(g->table, "Italics mark");
    const size_t long_caption =
        (MAX(strlen(text.text), USUAL_CAPTION) - USUAL_CAPTION) / LETTERS_IN_A_LINE;
    const pagination pages = paginate(g, MAX_LINES - MIN(long_caption, MAX_LINES / 2));
    const size_t tabulars = pages.row_parts * g->parts,
                 floats = divide_up(tabulars, pages.per_float);
    const char *const name = g->page->width > COLUMN_WIDTH ? "table*" : "table";
    for (size_t i = 0; i < floats; i++, o->floats++) {
        fprintf(out, "%s\\begin{%s}[tp]\n\\centering\n\\caption{",
                !o->floats                       ? "% This needs \\usepackage{booktabs}.\n"
                : o->floats % MAX_WAITING_FLOATS ? "\n"
                                                 : "\n\\clearpage\n",
                name);
        put(out, text.text);
        if (floats > 1)
            fprintf(out, " Part %zu of %zu.", i + 1, floats);
        fputs("}\n", out);
        print_label(o, g->table);
        fprintf(out, "\\medskip\\footnotesize\\setlength{\\tabcolsep}{%.2fem}\n", g->gap / 4);
        const span own = even_part(tabulars, floats, i);
        for (size_t j = own.first; j < own.end; j++) {
            fputs(j > own.first ? "\\par\\medskip\n" : "", out);
            print_tabular(out, g,
                          (piece){even_part(g->rows.count, pages.row_parts, j % pages.row_parts),
                                  even_part(g->columns.count, g->parts, j / pages.row_parts)});
        }
        fprintf(out, "\\end{%s}\n", name);
    }
}

static bool has_machines_beside(const table_grid *g)
{
    return g->columns.count && g->columns.items->machine;
}

/* A table takes the page's width if one of two columns is too narrow for it, or for its machines to
 * stand side by side. It is then a table*, which in a document of one column is a plain table. */
static fo_status write_latex(table_output *o, const table *t, fo_error *error)
{
    page whole = ONE_COLUMN;
    whole.width = PAGE_WIDTH;
    table_grid narrow, wide = {0};
    fo_status status = table_arrange(t, &ONE_COLUMN, &narrow, error);
    if (status == FO_OK)
        status = table_arrange(t, &whole, &wide, error);
    if (status == FO_OK && narrow.rows.count)
        print_floats(o, grid_fits(&narrow) &&
                                has_machines_beside(&narrow) == has_machines_beside(&wide)
                            ? &narrow
                            : &wide);
    table_grid_free(&narrow);
    table_grid_free(&wide);
    return status;
}

static void finish_latex(const table_output *o, const strings *notes)
{
    for (size_t i = 0; i < notes->count; i++) {
        fputs("% ", o->out);
        for (const char *letter = notes->items[i]; *letter; letter++)
            fputc((unsigned char)*letter < ' ' ? ' ' : *letter, o->out);
        fputc('\n', o->out);
    }
}

const table_writer latex_writer = {write_latex, finish_latex};
