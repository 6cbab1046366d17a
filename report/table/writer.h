/* The formats of a table. Each file in this folder that is named after one defines its writer. */
#ifndef REPORT_TABLE_WRITER_H
#define REPORT_TABLE_WRITER_H

#include "report/table/grid.h"

/* The state of one table_print. */
typedef struct table_output {
    FILE *out;
    const table_options *options;
    unsigned kinds;  /* of the cells so far, as in a table */
    size_t tables;   /* so far */
    size_t floats;   /* LaTeX's so far */
    size_t cells;    /* those that HTML has shown */
    size_t left_out; /* the tables that HTML had no room for */
} table_output;

typedef struct table_writer {
    fo_status (*write)(table_output *o, const table *t, fo_error *error);

    /* Follows the last table. `notes` are the warnings, skips and failures. */
    void (*finish)(const table_output *o, const strings *notes);
} table_writer;

extern const table_writer text_writer, markdown_writer, latex_writer, html_writer;

/* Arranges the table for a page that is not bounded, and prints it unless it is empty. */
fo_status table_write_whole(FILE *out, const table *t, const page *p,
                            void (*print)(FILE *out, const table_grid *g), fo_error *error);

/* A caption has room for the subject, the setting and the baseline. */
typedef struct table_caption {
    char text[3 * sizeof(caption) + 400];
} table_caption;

/* The sentences that stand above a table in a document: what it shows, and what its marks mean.
 * `close_mark` is the look of a CELL_CLOSE, as in "Italics mark". */
table_caption table_describe(const table *t, const char *close_mark);

#endif
