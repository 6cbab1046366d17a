/* What a drop-in library prints: warnings, and the report at the end. Any thread may warn. */
#ifndef COMPAT_COMMON_REPORT_H
#define COMPAT_COMMON_REPORT_H

#include "compat/common/settings.h"
#include "engine/endpoint.h"
#include "tuning/call_counts.h"

/* Adds a note, once, if the kernel refused a direct copy to or from any of the `pes` peers. */
void report_note_refusals(const endpoint *e, int pes);

/* Whether there is anything to do at the end, for which all counts and results must be gathered. */
static inline bool report_is_wanted(const dropin_settings *s)
{
    return s->prints_report || s->save_path;
}

/* On the one process that has the counts and results of all `size`: prints the report to stderr,
 * and saves the tuning table, if those were asked for. */
void report_finish(const dropin_settings *s, int size);

/* The report's first line, if a report was asked for. `all` is the topology of the job's ranks. */
void report_topology(const dropin_settings *s, const topology *all);

/* Prints "fanout: warning: ..." to stderr, unless the same `key` has been warned of. */
void warn_once(const void *key, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
