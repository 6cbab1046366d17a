#include "backends/epiphany/core_report.h"

#include "backends/epiphany/firmware/protocol.h"

#include <stdlib.h>

static const char *const PHASE_TEXTS[PHASES] = {
    [PHASE_NOT_STARTED] = "never ran the firmware",
    [PHASE_AWAITS_GO] = "waiting for the host",
    [PHASE_STARTS_TIMER] = "waiting for the timer to count",
    [PHASE_READS_CLOCK] = "reading another core's timer",
    [PHASE_AWAITS_TOKEN] = "waiting for the previous PE",
    [PHASE_AWAITS_START] = "waiting for the start time",
    [PHASE_RUNS] = "running the schedule",
};

static int compare_states(const core_report *a, const core_report *b)
{
    if (a->phase != b->phase)
        return a->phase < b->phase ? -1 : 1;
    if (a->pc != b->pc)
        return a->pc < b->pc ? -1 : 1;
    return (a->status > b->status) - (a->status < b->status);
}

static int compare_reports(const void *left, const void *right)
{
    const core_report *const a = left, *const b = right;
    const int order = compare_states(a, b);
    return order ? order : a->core - b->core;
}

void core_reports_append(core_report *reports, size_t count, fo_error *error)
{
    qsort(reports, count, sizeof *reports, compare_reports);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const core_report *const r = &reports[first];
        while (end < count && compare_states(r, &reports[end]) == 0)
            end++;
        error_append(error, "%s core%s", first ? ";" : ":", end - first > 1 ? "s" : "");
        for (size_t i = first; i < end; i++)
            error_append(error, "%s %d", i > first ? "," : "", reports[i].core);
        error_append(error, " (%s, PC 0x%04x, STATUS 0x%x)",
                     r->phase < PHASES ? PHASE_TEXTS[r->phase] : "control block overwritten", r->pc,
                     r->status);
    }
}
