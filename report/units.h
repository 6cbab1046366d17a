/* The unit in which tables and plots give times. */
#ifndef REPORT_UNITS_H
#define REPORT_UNITS_H

#include "analysis/results.h"

/* The placeholder and the help of a flag that names a unit. */
#define UNIT_NAMES "auto|ns|us|ms|s|cycles[:MHZ]"
#define UNIT_HELP "the unit of times; cycles need a clock, except on the Parallella"

typedef enum unit_kind { UNIT_AUTO, UNIT_NS, UNIT_US, UNIT_MS, UNIT_S, UNIT_CYCLES } unit_kind;

/* Zeroed, it is auto. */
typedef struct time_unit {
    unit_kind kind;
    double clock_mhz; /* of cycles; 0 for the clock of the row's machine */
} time_unit;

/* Reads one of UNIT_NAMES. NULL is auto. */
fo_status unit_read(const char *text, time_unit *unit, fo_error *error);

/* FO_BAD_INPUT if the unit is cycles, and the clock of some ROW_OK row is not known. */
fo_status unit_check(time_unit unit, const results *r, fo_error *error);

/* Returns `asked`, unless that is auto. Auto is us, ms or s, whichever suits times above 0 that
 * range from `min_us` to `max_us`. */
time_unit unit_choose(time_unit asked, double min_us, double max_us);

/* A time of this row in the unit. Auto counts as us. NAN where unit_check would fail. */
double unit_convert(time_unit unit, const result_row *row, double time_us);

/* "us", for a terminal or a file. */
const char *unit_name(time_unit unit);

/* The same with a Greek mu in UTF-8, for a picture or a page. */
const char *unit_symbol(time_unit unit);

#endif
