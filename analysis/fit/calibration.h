/* A fit of costs to rows of results: which rows it uses, and what it predicts for all of them. */
#ifndef ANALYSIS_FIT_CALIBRATION_H
#define ANALYSIS_FIT_CALIBRATION_H

#include "analysis/fit.h"
#include "analysis/fit/replay.h"
#include "base/text.h"

typedef enum role { ROLE_UNUSED, ROLE_FITTED, ROLE_HELD_OUT } role;

typedef struct fit_sample {
    const result_row *row;
    const char *model;
    role role;
    uint64_t work; /* the steps that one simulation takes */
    double predicted_us, bound_us;
} fit_sample;

/* Set the first three fields, and zero the rest. */
typedef struct calibration {
    replay replay;  /* only its `model` */
    fo_costs known; /* overrides */
    bool finds_bounds;

    fit_sample *samples;
    size_t count;
    fo_costs initial;      /* the model's, before the fit */
    link_costs link_costs; /* the model's, which the fit leaves as they are; not owned */
    fit_result fit;
    strings warnings; /* for the user, even if the fit fails */
} calibration;

/* The rows must outlast `c`. Free it whether or not this succeeds. */
fo_status calibrate(calibration *c, const results *rows, fo_error *error);

void calibration_free(calibration *c);

#endif
