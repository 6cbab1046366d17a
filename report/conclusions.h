/* The conclusions of a family of curves along the size, in words. Its rows are all ROW_OK. */
#ifndef REPORT_CONCLUSIONS_H
#define REPORT_CONCLUSIONS_H

#include "analysis/speedup.h"
#include "report/caption.h"

#include <stdio.h>

#define NO_CLEAR_DIFFERENCE "no clear difference"
#define EQUAL_TIMES "equal"

extern const char *const VERDICTS[VERDICT_COUNT];

/* A speed-up with three significant digits, or "" for NAN. */
size_text conclusion_factor(double factor);

/* What a shared lead at `x` is called: EQUAL_TIMES if those times are exact, or else
 * NO_CLEAR_DIFFERENCE. */
const char *conclusion_tie(const family *f, double x);

/* "ring", "equal: ring, chain", or "no clear difference: ring, chain" */
caption conclusion_winner(const families *all, const family *f, double x);

/* "binomial, then ring or chain from 3 KiB" */
caption conclusion_crossovers(const families *all, const family *f);

/* A few lines with the winners, where more than one algorithm ran. */
fo_status conclusions_summarise(FILE *out, const results *r, fo_error *error);

#endif
