/* The verifier's checks of a deadlock-free schedule. Each gives FO_WRONG with a counterexample. */
#ifndef CORE_VERIFY_CHECKS_H
#define CORE_VERIFY_CHECKS_H

#include "core/verify/ordering.h"

/* Two accesses to one element, one of them a write, are always ordered. */
fo_status check_races(const ordering *o, fo_error *error);

/* The part of check_races that follows signals through third PEs. `needs` is by step: 0, or for a
 * put, one more than the step of its receiver that must happen before it. Sets `early` to a put for
 * which that is not guaranteed, or to NO_STEP. */
fo_status find_early_put(const ordering *o, const uint32_t *needs, uint32_t *early,
                         fo_error *error);

/* No PE returns before all have entered. */
fo_status check_entries(const ordering *o, fo_error *error);

/* Every result is what `source_of` says. It also finds the verdict's `in_order`. */
fo_status check_contents(const ordering *o, fo_error *error);

#endif
