/* Links that share their bandwidth max-min fairly, for `sharing=fair`. The messages from one PE to
 * another form a flow, which moves them in order at one rate over its whole route. */
#ifndef BACKENDS_SIM_FAIR_LINKS_H
#define BACKENDS_SIM_FAIR_LINKS_H

#include "backends/sim/event_queue.h"
#include "topo/topology.h"

typedef struct fair_links fair_links;

/* It adds MESSAGE_LANDS to `queue`, and the two events that fair_links_handle takes. Returns NULL
 * without memory. */
fair_links *fair_links_open(const topology *t, event_queue *queue);

/* Accepts NULL. */
void fair_links_close(fair_links *f);

typedef struct fair_message {
    uint32_t id; /* the subject of its MESSAGE_LANDS; ids are small, and reused only after that */
    int from, to;
    double bytes;
    double tail_us; /* when its last byte leaves the sender, at the earliest */
} fair_message;

/* FO_FAILED for an invalid route. */
fo_status fair_links_send(fair_links *f, const fair_message *m, double now_us, fo_error *error);

/* Takes a MESSAGE_LEAVES or a RATES_CHANGE. Returns false without memory. */
bool fair_links_handle(fair_links *f, event e);

#endif
