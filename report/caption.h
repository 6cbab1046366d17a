/* The text on tables and plots: what a family holds fixed, and what tells its curves apart. */
#ifndef REPORT_CAPTION_H
#define REPORT_CAPTION_H

#include "analysis/families.h"
#include "base/number.h"

/* Returned by value, so that a call can stand among printf's arguments. */
typedef struct caption {
    char text[400];
} caption;

#define CAPTION_ADD(c, ...) text_append((c).text, sizeof(c).text, __VA_ARGS__)

/* "COLLECTIVE of 8 KiB (float sum) on 16 PEs" */
caption caption_subject(const families *all, const family *f);

/* "modelled", or "measured and modelled" */
caption caption_timing(const family *f);
caption caption_timings(const family *first, size_t count);

/* "sim, parallella, root 0" */
caption caption_setting(const families *all, const family *f);

/* "shm, host, measured": how the curve's machine differs from others in the family, or "". */
caption caption_machine(const families *all, const family *f, const curve *c);

/* The curve's name or label, with its machine if the family has several. */
caption caption_curve(const families *all, const family *f, const curve *c);

/* The same under another name. CSV is for scripts, so it keeps the curve's own. */
caption caption_curve_as(const char *algorithm, const families *all, const family *f,
                         const curve *c);

/* "COLLECTIVE on 16 PEs (sim, parallella, root 0), modelled" */
caption caption_heading(const families *all, const family *f);

/* "8 KiB" or "16" */
size_text caption_x(axis a, double x);

/* Four significant digits, without an exponent; "" if it is not finite. */
size_text caption_figure(double value);

/* The characters of UTF-8 text. */
int text_columns(const char *text);

#endif
