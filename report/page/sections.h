/* The sections of report.html that have a file of their own. */
#ifndef REPORT_PAGE_SECTIONS_H
#define REPORT_PAGE_SECTIONS_H

#include "base/json.h"

#include <stdio.h>

/* Embeds the first few of the pictures, or else of those in the folder. If some show means, it
 * takes only those. */
fo_status page_plots(FILE *out, const char *folder, const strings *pictures, fo_error *error);

/* `manifest` is the content of a run.json. */
void page_provenance(FILE *out, const json_t *manifest);

#endif
