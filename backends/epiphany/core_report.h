/* Describes cores that are stuck, for an error's message. */
#ifndef BACKENDS_EPIPHANY_CORE_REPORT_H
#define BACKENDS_EPIPHANY_CORE_REPORT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct core_report {
    int core;
    uint32_t phase; /* a core_phase, unless the core's memory is faulty */
    uint32_t pc, status;
} core_report;

/* Sorts the reports by phase, since the core that is furthest behind is likely the cause. Cores in
 * the same state share an item, so that a whole chip fits the message. */
void core_reports_append(core_report *reports, size_t count, fo_error *error);

#endif
