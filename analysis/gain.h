/* The gain to expect from following the winners of a sweep. */
#ifndef ANALYSIS_GAIN_H
#define ANALYSIS_GAIN_H

#include "analysis/winners.h"
#include "tuning/profile.h"

/* The geometric mean of the winners' speed-ups, at the sizes where the baseline ran too. */
typedef struct mean_speedup {
    double ratio;
    size_t sizes;
} mean_speedup;

typedef struct row_gain {
    const char *winner; /* NULL if the results say nothing of the row */
    double saved_s;
} row_gain;

/* It starts zeroed; free `rows`. The texts are those of the results. */
typedef struct expected_gain {
    const char *timing; /* of the results: "measured", "modelled" and so on */
    size_t sizes;       /* of all collectives and PE counts */
    mean_speedup over_native, over_auto;

    row_gain *rows;            /* by the profile's rows; NULL without one */
    double covered_s, saved_s; /* the time of the rows that have a winner, and their savings */
} expected_gain;

typedef struct gain_question {
    const results *results;
    const size_ranges *winners;
    bool ran_on_one_host;
    bool is_for_library;    /* the winners go to the MPI library's own file, and not to a drop-in */
    const profile *profile; /* or NULL */
} gain_question;

/* A row of the profile takes the times of its own algorithm and of the winner at the nearest size
 * that was swept, within a factor of 2. It saves that share of its time that was not waiting, but
 * no more for each call than the difference of the two times. */
fo_status gain_estimate(const gain_question *q, expected_gain *gain, fo_error *error);

#endif
