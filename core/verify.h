/* Deciding whether a schedule is valid and correct, for all interleavings and all data.
 * docs/guides/inspecting.md gives the rules and the method. */
#ifndef CORE_VERIFY_H
#define CORE_VERIFY_H

#include "core/schedule.h"
#include "fanout/recording.h"

/* FO_WRONG, with a counterexample, or FO_TOO_LARGE past a limit. `v` may be NULL. */
fo_status schedule_verify(const schedule *s, fo_verdict *v, fo_error *error);

#endif
