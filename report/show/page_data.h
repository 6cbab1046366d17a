/* The JSON that the page plays. page/data.js describes it. */
#ifndef REPORT_SHOW_PAGE_DATA_H
#define REPORT_SHOW_PAGE_DATA_H

#include "report/show/layout.h"
#include "report/show/schedule_view.h"

void page_data_call(const schedule_view *view, const layout *l, FILE *out);

/* Simulates the schedule, and a wrong one as far as it runs. FO_TOO_LARGE if its routes are too
 * long. */
fo_status page_data_run(schedule_view *view, const layout *l, FILE *out, fo_error *error);

#endif
