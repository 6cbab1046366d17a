/* Delays writes at random at their targets. Only writes from one source to one target keep their
 * order. */
#ifndef BACKENDS_EPIPHANY_EMULATOR_DELAYS_H
#define BACKENDS_EPIPHANY_EMULATOR_DELAYS_H

#include "backends/epiphany/emulator/mesh.h"

enum { DELAY_HORIZON = 2048 };

typedef struct delays {
    uint64_t random;
    uint64_t last_due[MAX_CORES][MAX_CORES]; /* by source and target */
    uint64_t targets[DELAY_HORIZON];         /* a bit for each with a write due in that cycle */
    packet held[DELAY_HORIZON][MAX_CORES];
} delays;

/* Drops all held writes. The random state is kept, so each run has different delays. */
void delays_reset(delays *d);

/* Call this at most once per cycle for each target. */
void delays_hold(delays *d, const packet *p, uint64_t now);

/* Call this in every cycle, after any holding. `receive` must not refuse. */
void delays_release(delays *d, uint64_t now, mesh_receiver *receive, void *context);

#endif
