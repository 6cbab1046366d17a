/* The failures, skips and warnings under the tables. */
#ifndef REPORT_TABLE_NOTES_H
#define REPORT_TABLE_NOTES_H

#include "analysis/results.h"

#define FAILURE_LABEL "FAILED"

/* Adds each different note once, with the rows that have it. A text starts with "warning: ",
 * "skipped: ", or FAILURE_LABEL and ": ". */
fo_status notes_list(const results *r, strings *notes, fo_error *error);

#endif
