/* Defaults that a sweep takes from its profile, or from its tree and schedule files. */
#ifndef RUNNERS_SWEEP_FILE_DEFAULTS_H
#define RUNNERS_SWEEP_FILE_DEFAULTS_H

#include "runners/sweep/config.h"

/* Reads the algorithms that are files. Each of `collective`, `pes`, `root`, `type` and `sizes` that
 * the user did not give gets the values that those files were written for, or with a
 * profile those of its calls. */
fo_status config_apply_file_defaults(config *c, fo_error *error);

#endif
