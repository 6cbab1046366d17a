/* Whether a schedule fits the PEs' memory, on a topology that limits it. */
#ifndef BACKENDS_SIM_MEMORY_LIMIT_H
#define BACKENDS_SIM_MEMORY_LIMIT_H

#include "core/schedule.h"
#include "fanout/ops.h"

/* Whether the topology is an Epiphany of a shape that the firmware serves, so its limits apply. */
bool topology_is_parallella(const topology *t);

/* FO_TOO_LARGE, saying "needs X bytes, has Y". On the Parallella, code and steps count too, and an
 * operator that the firmware lacks is FO_UNSUPPORTED. */
fo_status memory_limit_check(const schedule *s, const fo_op *op, unsigned calls, fo_error *error);

/* A faster check of the buffers alone. */
fo_status memory_limit_check_buffers(const schedule *s, fo_error *error);

#endif
