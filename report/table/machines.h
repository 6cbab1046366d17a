/* Which families share a table because only their machines differ, and what they are called. */
#ifndef REPORT_TABLE_MACHINES_H
#define REPORT_TABLE_MACHINES_H

#include "report/table/model.h"

/* Its families have the same xs, and the same curves in the same order. */
typedef struct machine_group {
    const families *all;
    const family **families;
    size_t count, capacity;
} machine_group;

typedef fo_status machine_group_visitor(const machine_group *g, void *context, fo_error *error);

/* Each family is in one group. They come in the order of their first families. */
fo_status machine_groups_visit(const families *all, machine_group_visitor *visit, void *context,
                               fo_error *error);

/* Sets the table's subject, setting, timing and machines. */
fo_status machine_group_describe(const machine_group *g, table *t, fo_error *error);

#endif
