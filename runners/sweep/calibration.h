/* A board's self-test within a sweep, and what the key `calibration` changes on sim. */
#ifndef RUNNERS_SWEEP_CALIBRATION_H
#define RUNNERS_SWEEP_CALIBRATION_H

#include "runners/sweep/sweep.h"

#define CALIBRATION_FILE "calibration.json"

/* Runs the backend's self-test, prints its result to `out`, and warns of what is amiss. */
fo_status run_self_test(const backend *b, const topology *t, FILE *out, self_test *result,
                        fo_error *error);

/* Tests the sweep's board once, and turns to software loops if it needs them. `result` stays zeroed
 * if the sweep has no board. */
fo_status sweep_test_board(sweep *s, self_test *result, fo_error *error);

/* Saves the figures of that test in the results folder, if it measured any. */
fo_status save_self_test(const self_test *result, const char *folder, fo_error *error);

/* Whether a calibration, if there is one, sets costs of this backend on this topology. */
bool takes_calibrated_costs(const backend *b, const topology *t);

/* The overrides of the config's calibration, under those of its `costs`. */
fo_costs calibrated_costs(const config *c, const fo_costs *given);

#endif
