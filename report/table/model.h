/* What a table says, in whichever format and arrangement. */
#ifndef REPORT_TABLE_MODEL_H
#define REPORT_TABLE_MODEL_H

#include "report/caption.h"
#include "report/table/table.h"

typedef enum cell_kind {
    CELL_ABSENT,
    CELL_SKIPPED,
    CELL_FAILED,
    CELL_PLAIN,
    CELL_CLOSE, /* no other algorithm clearly beats it */
    CELL_FASTEST
} cell_kind;

typedef struct table_cell {
    cell_kind kind;
    size_text number; /* from CELL_PLAIN on; it may be "" */
} table_cell;

/* A value of the axis. In a table of a single point it is a statistic, such as the median. */
typedef struct table_point {
    size_text name;
    time_unit unit;
} table_point;

/* It has a cell for each machine, algorithm and point. */
typedef struct table {
    const char *collective;
    caption subject, setting; /* what all its machines share */
    caption timing;           /* "modelled", or "modelled and emulated" */
    caption baseline;         /* "" in a table of times */
    axis axis;
    const char *compared; /* the head of the names: "algorithm", or "" after --by */
    bool is_single_point;
    bool has_one_unit;
    strings machines; /* what tells each from the others; "" if there is only one */
    strings algorithms;
    table_point *points;
    size_t point_count;
    table_cell *cells;
    unsigned kinds; /* bit k is set if a cell is of kind k */
} table;

static inline size_t table_index(const table *t, size_t machine, size_t algorithm, size_t point)
{
    return (machine * t->algorithms.count + algorithm) * t->point_count + point;
}

typedef fo_status table_visitor(const table *t, void *context, fo_error *error);

/* Makes each table in turn. Machines that ran the same algorithms at the same points share one. */
fo_status tables_visit(const results *r, const table_options *options, table_visitor *visit,
                       void *context, fo_error *error);

#endif
