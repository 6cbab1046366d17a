/* A profile, and the gain to expect from tuning, as text. */
#ifndef REPORT_PROFILE_REPORT_H
#define REPORT_PROFILE_REPORT_H

#include "analysis/gain.h"

/* Prints to stdout, with at most `max_rows` of the profile's rows. `gain` is NULL without results.
 */
fo_status profile_report(const profile *p, const expected_gain *gain, size_t max_rows,
                         fo_error *error);

/* Prints every row to stdout. */
fo_status profile_report_csv(const profile *p, const expected_gain *gain, fo_error *error);

/* `p` is the profile that `gain` was weighted by, or NULL. */
void gain_report(const expected_gain *gain, const profile *p, FILE *out);

#endif
