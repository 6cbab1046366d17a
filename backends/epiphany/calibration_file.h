/* The file in which a self-test's figures are kept, for the emulator and for sim. */
#ifndef BACKENDS_EPIPHANY_CALIBRATION_FILE_H
#define BACKENDS_EPIPHANY_CALIBRATION_FILE_H

#include "backends/epiphany/self_test.h"
#include "base/json.h"

#define CALIBRATION_FORMAT "fanout-calibration/1"

/* The test must be timed. `backend_name` is saved to tell a board's figures from an emulator's. */
fo_status calibration_file_write(const self_test *test, const char *backend_name, const char *path,
                                 fo_error *error);

fo_status calibration_file_read(const char *path, chip_timing *timing, fo_error *error);

/* The same from an object within `doc`, which needs no "format". */
fo_status calibration_read_object(const document *doc, const json_t *object, chip_timing *timing,
                                  fo_error *error);

/* A new object with the three figures, or NULL without memory. */
json_t *calibration_to_json(const chip_timing *timing);

#endif
