/* The report.html of a results folder. */
#ifndef REPORT_PAGE_REPORT_H
#define REPORT_PAGE_REPORT_H

#include "report/sweep_summary.h"

#define REPORT_FILE "report.html"

/* The first word in the names of the plots of a folded sweep's means. */
#define MEANS_PREFIX "mean"

typedef struct report_content {
    const sweep_summary *summary;
    const char *folder;      /* which has the run.json */
    const strings *pictures; /* the paths of the plots; if there are none, those in the folder */
} report_content;

/* A file_writer, whose content is a report_content. */
fo_status report_write(FILE *out, const void *content, fo_error *error);

#endif
