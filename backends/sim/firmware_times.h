/* The time of each step on the Parallella, counted from the code that its core would run. */
#ifndef BACKENDS_SIM_FIRMWARE_TIMES_H
#define BACKENDS_SIM_FIRMWARE_TIMES_H

#include "backends/epiphany/chip.h"
#include "core/schedule.h"
#include "fanout/ops.h"

typedef struct firmware_step {
    double busy_us; /* unless it is a wait that blocks */

    /* Until the step ends, from its first access or its first reading of a flag. For a put that is
     * fused with an earlier move, this is longer than `busy_us`. */
    double active_us;
} firmware_step;

typedef struct firmware_times {
    firmware_step *steps;      /* by index in the schedule; NULL if the topology's costs apply */
    double poll_us[MAX_CORES]; /* by PE: from one reading of a flag to the next */
} firmware_times;

/* `steps` is NULL if the topology does not ask for these times, or if the firmware cannot run the
 * schedule. A NULL `op` stands for a sum. Free `steps`. */
fo_status firmware_times_find(const schedule *s, const fo_op *op, firmware_times *times,
                              fo_error *error);

/* For the lower bound: costs that no step of the firmware is faster than. */
fo_costs firmware_least_costs(const topology *t);

/* The highest rate of a port, for data that a core receives, or stores again without a load. */
double firmware_repeat_gbs(const topology *t);

#endif
