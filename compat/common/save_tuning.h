/* FANOUT_SAVE_TUNING: from adaptive's results to a tuning table. One process of the job does this.
 */
#ifndef COMPAT_COMMON_SAVE_TUNING_H
#define COMPAT_COMMON_SAVE_TUNING_H

#include "compat/common/settings.h"
#include "tuning/results.h"

/* The results are in order, and each has a winner. It warns if there are none, or if it fails. */
void save_tuning(const dropin_settings *p, const tuning_result *results, size_t count);

#endif
