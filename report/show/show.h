/* The work of `fanout show`: choosing a format and pictures, and producing them. */
#ifndef REPORT_SHOW_SHOW_H
#define REPORT_SHOW_SHOW_H

#include "report/show/pictures.h"

typedef enum show_format {
    SHOW_SUMMARY,
    SHOW_SUMMARY_JSON,
    SHOW_TEXT,
    SHOW_JSON,
    SHOW_DOT,
    SHOW_GOAL,
    SHOW_FORMAT_COUNT
} show_format;

extern const char *const SHOW_FORMAT_NAMES[SHOW_FORMAT_COUNT];

typedef struct show_options {
    show_format format;
    const char *file;     /* for the format; NULL for stdout */
    const char *pictures; /* their folder or file, or NULL */
    picture picture;
} show_options;

/* With SHOW_FORMAT_COUNT the format follows from the ending of `out`, which may be NULL. If the
 * ending is that of no format, `out` is for pictures. */
fo_status show_choose(show_format format, picture which, const char *out, show_options *o,
                      fo_error *error);

/* Whether the format can print a wrong schedule, to help in debugging it. */
bool show_accepts_wrong(show_format format);

/* Analyses the view's schedule, draws any pictures, and writes the format. */
fo_status show_schedule(const show_options *o, schedule_view *view, fo_error *error);

#endif
