#include "backends/epiphany/emulator/delays.h"

#include "base/memory.h"
#include "base/random.h"

#include <string.h>

void delays_reset(delays *d)
{
    memset(d->last_due, 0, sizeof d->last_due);
    memset(d->targets, 0, sizeof d->targets);
}

/* A data race shows only if one path is slow while another is fast. So half the bursts are not
 * delayed at all, and few writes within a burst are, since each delays all that follow it. */
static uint64_t draw_delay(delays *d, bool within_burst)
{
    if (random_below(&d->random, within_burst ? 64 : 2))
        return 0;
    const uint64_t bound = (uint64_t)DELAY_HORIZON >> 2 * random_below(&d->random, 3);
    return random_below(&d->random, bound);
}

/* A target's latest due time advances by at most one per cycle, so it stays within the horizon. */
void delays_hold(delays *d, const packet *p, uint64_t now)
{
    uint64_t *const last = &d->last_due[p->source][p->target];
    const uint64_t drawn = now + draw_delay(d, *last + 4 >= now);
    uint64_t due = MAX(drawn, *last + 1);
    while (d->targets[due % DELAY_HORIZON] >> p->target & 1)
        due++;
    d->targets[due % DELAY_HORIZON] |= core_bit(p->target);
    d->held[due % DELAY_HORIZON][p->target] = *p;
    *last = due;
}

void delays_release(delays *d, uint64_t now, mesh_receiver *receive, void *context)
{
    const size_t slot = now % DELAY_HORIZON;
    for (uint64_t left = d->targets[slot]; left; left &= left - 1)
        receive(context, &d->held[slot][__builtin_ctzll(left)]);
    d->targets[slot] = 0;
}
