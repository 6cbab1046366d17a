/* Messages added up by the pair of PEs that they pass between, or by the links that they cross. */
#ifndef ANALYSIS_FLOWS_H
#define ANALYSIS_FLOWS_H

#include "analysis/traffic.h"
#include "base/map.h"

typedef struct flow {
    int from, to; /* for a pair, positions in the set; for a link, nodes of the topology */
    uint32_t messages;
    uint32_t first_message;
    uint64_t bytes;
    double busy_us; /* of a link */
} flow;

/* A list of flows starts zeroed. */
typedef struct flows {
    flow *items; /* in the order of their first messages */
    size_t count, capacity;
    numbering numbers;
} flows;

/* The flow between two ends, which starts empty if it is new. NULL without memory. */
flow *flows_between(flows *f, int from, int to);

fo_status flows_by_pair(const traffic *t, flows *f, fo_error *error);

/* Parallel cables count apart. The routes must be valid, which simulating the schedule checks. */
fo_status flows_by_link(const traffic *t, const pe_set *set, flows *f, fo_error *error);

/* The link that is busy longest, or else has the most messages. NULL if there is none. */
const flow *flows_busiest(const flows *f);

void flows_free(flows *f);

#endif
