/* Reading a config that must describe one point. */
#ifndef RUNNERS_SWEEP_ONE_POINT_H
#define RUNNERS_SWEEP_ONE_POINT_H

#include "runners/sweep/sweep.h"

/* For the command's `shared_flag`: the config keys, with the help that fits one point. */
const flag *point_flag(size_t index);

/* Opens a sweep of one point for each algorithm. More are FO_BAD_INPUT, naming the keys to narrow.
 * `c` and `s` start zeroed; free them whether or not this succeeds. */
fo_status point_open(const arguments *given, bool is_search, config *c, sweep *s, fo_error *error);

#endif
