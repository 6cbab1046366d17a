/* Tables in GitHub's Markdown. */
#include "report/markup.h"
#include "report/table/writer.h"

#include <string.h>

static const page PAGE = {TABLE_MARKDOWN, .width = 110,     .min_gap = 3,
                          .max_gap = 3,   count_characters, .bold_factor = 1};

static void put(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    markup_write(out, text, strlen(text), false);
    fputs(after, out);
}

static void print_row(FILE *out, const table_grid *g, size_t row)
{
    const heading *const h = &g->rows.items[row];
    if (h->machine && (!row || h->machine != h[-1].machine)) {
        put(out, "| *", h->machine, "* |");
        for (size_t i = 0; i < g->columns.count; i++)
            fputs(" |", out);
        fputc('\n', out);
    }
    put(out, "| ", h->name, " |");
    for (size_t i = 0; i < g->columns.count; i++) {
        const table_cell *const cell = grid_cell(g, row, i);
        const char *const mark = cell->kind == CELL_FASTEST ? "**"
                                 : cell->kind == CELL_CLOSE ? "*"
                                                            : "";
        fprintf(out, " %s%s%s |", mark, cell_text(cell, TABLE_MARKDOWN), mark);
    }
    fputc('\n', out);
}

static void print_grid(FILE *out, const table_grid *g)
{
    put(out, "", table_describe(g->table, "Italics mark").text, "\n\n");
    put(out, "| ", g->corner, " |");
    for (size_t i = 0; i < g->columns.count; i++)
        put(out, " ", g->columns.items[i].name, " |");
    fputs(g->has_algorithm_rows ? "\n|:---|" : "\n|---:|", out);
    for (size_t i = 0; i < g->columns.count; i++)
        fputs("---:|", out);
    fputc('\n', out);
    for (size_t row = 0; row < g->rows.count; row++)
        print_row(out, g, row);
    fputc('\n', out);
}

static fo_status write_markdown(table_output *o, const table *t, fo_error *error)
{
    return table_write_whole(o->out, t, &PAGE, print_grid, error);
}

static void finish_markdown(const table_output *o, const strings *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        put(o->out, "- ", notes->items[i], "\n");
}

const table_writer markdown_writer = {write_markdown, finish_markdown};
