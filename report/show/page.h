/* The page that plays schedules. Its scripts, style and markup are in page/. */
#ifndef REPORT_SHOW_PAGE_H
#define REPORT_SHOW_PAGE_H

#include "report/show/schedule_view.h"

/* Of all the schedules on a page together. */
enum { MAX_PAGE_STEPS = 1 << 20 };

/* FO_TOO_LARGE for more steps than that. */
fo_status page_check_steps(double steps, bool is_estimate, fo_error *error);

/* Writes the page of `count` schedules of one call, whose traffic has been found. They may be
 * wrong. The path goes to stderr. */
fo_status page_write(schedule_view *views, size_t count, const char *path, fo_error *error);

#endif
