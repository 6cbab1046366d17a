#include "report/table/grid.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BREAKS " :-/_+"

enum { MAX_HEAD_LINES = 3, WIDEST_NAME = 44 };

typedef enum arrangement {
    MACHINES_BESIDE, /* a row for each point, and a column for each machine and algorithm */
    POINTS_DOWN,     /* a row for each machine and point, and a column for each algorithm */
    POINTS_ACROSS    /* a row for each machine and algorithm, and a column for each point */
} arrangement;

typedef struct choice {
    double head_width; /* wider heads are wrapped */
    arrangement how;
    bool is_tight; /* the marks stand under the heads */
} choice;

/* The best comes first. */
static const choice CHOICES[] = {{INFINITY, MACHINES_BESIDE, false},
                                 {12, MACHINES_BESIDE, false},
                                 {INFINITY, POINTS_DOWN, false},
                                 {INFINITY, POINTS_ACROSS, false},
                                 {INFINITY, POINTS_DOWN, true},
                                 {12, POINTS_DOWN, false},
                                 {12, POINTS_DOWN, true},
                                 {8, POINTS_DOWN, true}};

double count_characters(const char *text, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += (text[i] & 0xC0) != 0x80;
    return (double)count;
}

wrapped_line wrap_next(const page *p, const char **rest, double width)
{
    const char *const text = *rest;
    size_t length = 0, last_break = 0, last_comma = 0;
    for (double used = 0; text[length] && text[length] != '\n';) {
        size_t letter = 1;
        while ((text[length + letter] & 0xC0) == 0x80)
            letter++;
        used += p->measure(text + length, letter);
        if (used > width + 1e-6 && length) {
            length = last_comma                          ? last_comma
                     : last_break && text[length] != ' ' ? last_break
                                                         : length;
            break;
        }
        length += letter;
        if (strncmp(text + length - 1, ", ", 2) == 0)
            last_comma = length;
        if (strchr(BREAKS, text[length - 1]) || (text[length - 1] == '=' && !last_break))
            last_break = length;
    }
    *rest = text_skip_blanks(text + length);
    while (length && text[length - 1] == ' ')
        length--;
    return (wrapped_line){text, length};
}

size_t wrap_count(const page *p, const char *text, double width)
{
    size_t count = 0;
    for (; *text; count++)
        wrap_next(p, &text, width);
    return count;
}

static double widest_line(const page *p, const char *text, double width)
{
    double widest = 0;
    while (*text) {
        const wrapped_line line = wrap_next(p, &text, width);
        widest = fmax(widest, p->measure(line.text, line.length));
    }
    return widest;
}

static double widest_word(const page *p, const char *text)
{
    double widest = 0;
    for (size_t length; *text; text += length) {
        length = strcspn(text, BREAKS "=\n");
        length += text[length] != '\0';
        widest = fmax(widest, p->measure(text, length));
    }
    return widest;
}

span even_part(size_t count, size_t parts, size_t which)
{
    const size_t first = which * (count / parts) + MIN(which, count % parts);
    return (span){first, first + count / parts + (which < count % parts)};
}

span machine_span(const headings *all, size_t first)
{
    span s = {first, first};
    while (s.end < all->count && all->items[s.end].machine == all->items[first].machine)
        s.end++;
    return s;
}

double grid_span_width(const table_grid *g, span columns)
{
    double width = -g->gap;
    for (size_t i = columns.first; i < columns.end; i++)
        width += g->gap + g->columns.items[i].width + g->margin;
    return width;
}

const table_cell *grid_cell(const table_grid *g, size_t row, size_t column)
{
    return &g->table->cells[g->rows.items[row].offset + g->columns.items[column].offset];
}

const char *cell_text(const table_cell *cell, table_format format)
{
    if (cell->kind >= CELL_PLAIN)
        return cell->number.text;
    if (cell->kind == CELL_FAILED)
        return format == TABLE_TEXT ? "FAILED" : "failed";
    if (format == TABLE_TEXT)
        return cell->kind == CELL_SKIPPED ? "skipped" : "-";
    return "\u2013";
}

/* Takes over `name`, which is NULL without memory. */
static bool add_heading(headings *all, char *name, const char *machine, size_t offset)
{
    if (!name || !RESERVE(all->items, all->capacity, all->count + 1)) {
        free(name);
        return false;
    }
    all->items[all->count++] = (heading){name, machine, offset, 0};
    return true;
}

static char *point_name(const table_grid *g, const table_point *point)
{
    if (g->table->has_one_unit)
        return strdup(point->name.text);
    return text_format("%s%c(%s)", point->name.text, g->has_algorithm_rows ? '\n' : ' ',
                       (g->page->format == TABLE_TEXT ? unit_name : unit_symbol)(point->unit));
}

static char *one_line(const char *text)
{
    char *const copy = strdup(text);
    for (char *letter = copy; letter && *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    return copy;
}

static bool list_headings(const table_grid *g, bool of_points, bool by_machine, headings *all)
{
    const table *const t = g->table;
    for (size_t m = 0; m < (by_machine ? t->machines.count : 1); m++) {
        const char *const machine =
            by_machine && t->machines.count > 1 ? t->machines.items[m] : NULL;
        for (size_t i = 0; i < (of_points ? t->point_count : t->algorithms.count); i++)
            if (!add_heading(
                    all,
                    of_points ? point_name(g, &t->points[i]) : one_line(t->algorithms.items[i]),
                    machine, of_points ? table_index(t, m, 0, i) : table_index(t, m, i, 0)))
                return false;
    }
    return true;
}

static bool is_worth_showing(const table_grid *g, const table_cell *cell)
{
    return *cell->number.text || cell->kind == CELL_FAILED ||
           (g->page->format == TABLE_TEXT && cell->kind < CELL_PLAIN);
}

static void drop_empty(const table_grid *g, headings *these, const headings *others)
{
    size_t kept = 0;
    for (const heading *h = these->items; h < these->items + these->count; h++) {
        bool is_kept = false;
        for (size_t i = 0; i < others->count && !is_kept; i++)
            is_kept = is_worth_showing(g, &g->table->cells[h->offset + others->items[i].offset]);
        if (is_kept)
            these->items[kept++] = *h;
        else
            free(h->name);
    }
    these->count = kept;
}

/* No word of a head is broken unless it fills half a page. */
static void measure_columns(table_grid *g, double head_width)
{
    const page *const p = g->page;
    const double widest = p->is_bounded ? fmin(WIDEST_NAME, floor(p->width / 2)) : INFINITY;
    g->first_width = widest_line(p, g->corner, widest);
    for (size_t row = 0; row < g->rows.count; row++)
        g->first_width = fmax(g->first_width, widest_line(p, g->rows.items[row].name, widest));
    for (size_t column = 0; column < g->columns.count; column++) {
        heading *const h = &g->columns.items[column];
        h->width = widest_line(p, h->name, fmin(widest, fmax(head_width, widest_word(p, h->name))));
        for (size_t row = 0; row < g->rows.count; row++) {
            const table_cell *const cell = grid_cell(g, row, column);
            const char *const text = cell_text(cell, p->format);
            h->width = fmax(h->width, p->measure(text, strlen(text)) *
                                              (cell->kind == CELL_FASTEST ? p->bold_factor : 1) +
                                          p->mark_width - g->margin);
        }
    }
}

static bool parts_fit(const table_grid *g, size_t parts)
{
    for (size_t i = 0; i < parts; i++)
        if (g->first_width + g->gap + grid_span_width(g, even_part(g->columns.count, parts, i)) >
            g->page->width)
            return false;
    return true;
}

bool grid_fits(const table_grid *g)
{
    return parts_fit(g, 1);
}

/* The steps grow, so that a very wide table takes few trials. */
static void split_columns(table_grid *g)
{
    g->gap = g->page->min_gap;
    for (g->parts = 1; g->parts < g->columns.count && !parts_fit(g, g->parts);)
        g->parts = MIN(g->columns.count, g->parts + 1 + g->parts / 16);
    const double step = g->page->format == TABLE_LATEX ? 0.2 : 1;
    for (g->gap = g->page->max_gap; g->gap > g->page->min_gap && !parts_fit(g, g->parts);)
        g->gap = fmax(g->page->min_gap, g->gap - step);
}

static bool has_legible_head(const table_grid *g)
{
    for (size_t i = 0; i < g->columns.count; i++) {
        const heading *const h = &g->columns.items[i];
        if (wrap_count(g->page, h->name, h->width) > MAX_HEAD_LINES)
            return false;
        if (!h->machine || (i && h->machine == h[-1].machine))
            continue;
        const double width = grid_span_width(g, machine_span(&g->columns, i)) - g->margin;
        if (g->parts > 1 || widest_word(g->page, h->machine) > width ||
            wrap_count(g->page, h->machine, width) > MAX_HEAD_LINES)
            return false;
    }
    return true;
}

static const char *corner_of(const table *t, table_format format, arrangement how)
{
    if (t->is_single_point)
        return t->compared;
    if (format == TABLE_TEXT)
        return t->axis.name;
    if (t->axis.kind == AXIS_BYTES)
        return how == POINTS_ACROSS ? t->compared : "size";
    return t->axis.kind == AXIS_PES ? "PEs" : t->axis.name;
}

static fo_status arrange(const table *t, const page *p, choice c, table_grid *g, fo_error *error)
{
    const arrangement how = c.how;
    const bool across = how == POINTS_ACROSS;
    *g = (table_grid){t, p, across, .corner = corner_of(t, p->format, how),
                      .margin = c.is_tight ? 0 : p->mark_width};
    if (!list_headings(g, !across, how != MACHINES_BESIDE, &g->rows) ||
        !list_headings(g, across, how == MACHINES_BESIDE, &g->columns))
        return FAIL_MEMORY(error);
    drop_empty(g, &g->rows, &g->columns);
    drop_empty(g, &g->columns, &g->rows);
    measure_columns(g, c.head_width);
    split_columns(g);
    return FO_OK;
}

/* Markdown has no cells that span columns. */
static bool is_possible(const table *t, const page *p, choice c)
{
    return (c.how == POINTS_ACROSS || !t->is_single_point) &&
           (p->is_bounded || isinf(c.head_width)) &&
           (c.how != MACHINES_BESIDE || (t->machines.count > 1 && p->format != TABLE_MARKDOWN));
}

fo_status table_arrange(const table *t, const page *p, table_grid *g, fo_error *error)
{
    *g = (table_grid){0};
    for (size_t i = 0; i < LENGTH(CHOICES) && g->parts != 1; i++) {
        if (!is_possible(t, p, CHOICES[i]))
            continue;
        table_grid option;
        const fo_status status = arrange(t, p, CHOICES[i], &option, error);
        /* Of two that are split alike, the better keeps the times at one point together. */
        if (status == FO_OK &&
            (option.has_algorithm_rows
                 ? !g->parts || option.parts <= g->parts
                 : has_legible_head(&option) && (!g->parts || option.parts < g->parts))) {
            const table_grid worse = *g;
            *g = option;
            option = worse;
        }
        table_grid_free(&option);
        TRY(status);
    }
    return FO_OK;
}

static void free_headings(headings *all)
{
    for (size_t i = 0; i < all->count; i++)
        free(all->items[i].name);
    free(all->items);
}

void table_grid_free(table_grid *g)
{
    free_headings(&g->rows);
    free_headings(&g->columns);
    *g = (table_grid){0};
}
