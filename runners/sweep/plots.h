/* The config key `plot`, checked against a sweep before it runs. */
#ifndef RUNNERS_SWEEP_PLOTS_H
#define RUNNERS_SWEEP_PLOTS_H

#include "runners/plot_keys.h"
#include "runners/sweep/sweep.h"

/* FO_BAD_INPUT for an algorithm, an axis or a clock that the sweep lacks. Free the settings whether
 * or not this succeeds. */
fo_status sweep_read_plot(const sweep *s, plot_settings *settings, fo_error *error);

#endif
