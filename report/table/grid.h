/* A table arranged in rows and columns to fit a page. */
#ifndef REPORT_TABLE_GRID_H
#define REPORT_TABLE_GRID_H

#include "report/table/model.h"

/* Widths are in the width of a digit. */
typedef struct page {
    table_format format;
    double width;
    double min_gap, max_gap; /* between columns */
    double (*measure)(const char *text, size_t length);
    double mark_width; /* after a number */
    double bold_factor;
    bool is_bounded; /* names are wrapped, and columns are split into parts, to fit the width */
} page;

typedef struct heading {
    char *name;
    const char *machine; /* NULL unless the machines go this way */
    size_t offset;       /* a cell's index is that of its row plus that of its column */
    double width;        /* of a column */
} heading;

typedef struct headings {
    heading *items;
    size_t count, capacity;
} headings;

typedef struct table_grid {
    const table *table;
    const page *page;
    bool has_algorithm_rows;
    const char *corner;
    headings rows, columns;
    double first_width; /* of the column of the rows' names */
    double gap;
    double margin; /* after each column, for the marks; 0 if they stand under its head */
    size_t parts;  /* of the columns; machines are side by side only if it is 1 */
} table_grid;

/* Chooses the arrangement that needs the fewest parts. Outside text it leaves out rows and columns
 * without a time, so the grid may be empty. Free it whether or not this succeeds. */
fo_status table_arrange(const table *t, const page *p, table_grid *g, fo_error *error);

/* Whether the grid is in one part, which fits the page. */
bool grid_fits(const table_grid *g);

void table_grid_free(table_grid *g);

/* From `first` to before `end`. */
typedef struct span {
    size_t first, end;
} span;

/* One of `parts` spans of `count` items, whose lengths differ by at most 1. */
span even_part(size_t count, size_t parts, size_t which);

/* The headings from `first` on that have its machine. */
span machine_span(const headings *all, size_t first);

/* The width of those columns with the gaps between them. */
double grid_span_width(const table_grid *g, span columns);

const table_cell *grid_cell(const table_grid *g, size_t row, size_t column);

/* Its number, or the word for a cell that has none. */
const char *cell_text(const table_cell *cell, table_format format);

/* A line of a text that is wrapped at a width. The best place to break is after ", "; next after a
 * blank or one of :-/_+ and then after '='. A '\n' always breaks. */
typedef struct wrapped_line {
    const char *text;
    size_t length;
} wrapped_line;

/* Takes the next line from `rest`, which must not be empty. */
wrapped_line wrap_next(const page *p, const char **rest, double width);

size_t wrap_count(const page *p, const char *text, double width);

/* A `measure` for a fixed-width font. */
double count_characters(const char *text, size_t length);

#endif
