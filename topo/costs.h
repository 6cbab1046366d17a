/* Costs as users write them. In a set of overrides, NaN marks a cost that was not given. */
#ifndef TOPO_COSTS_H
#define TOPO_COSTS_H

#include "base/json.h"
#include "fanout/topology.h"
#include "topo/link_costs.h"

#define COSTS_FORMAT "fanout-costs/1"

/* In the order of fo_costs. */
typedef enum cost {
    COST_LATENCY,
    COST_BANDWIDTH,
    COST_INJECTION,
    COST_OVERHEAD,
    COST_COPY,
    COST_COMBINE,
    COST_WAIT,
    COST_STEP,
    COST_COUNT
} cost;

const char *cost_name(size_t which);
bool cost_is_rate(size_t which);
double cost_of(const fo_costs *costs, size_t which);
void cost_set(fo_costs *costs, size_t which, double value);

/* Overrides that change nothing. */
fo_costs costs_none(void);

/* Sets a cost that `given` lacks. `text` is NULL for a JSON value of the wrong type. */
fo_status costs_read_one(const char *name, const char *text, fo_costs *given, fo_error *error);

/* The same for any key that costs_read takes. */
fo_status costs_read_pair(const char *key, const char *text, fo_costs *given, link_costs *links,
                          fo_error *error);

/* Whether the key has the form of a cost's, a class's or a link's, or is an option of the model. */
bool cost_key_is_valid(const char *key);

bool costs_spec_is_file(const char *spec);

/* Adds to `overrides` and `links` from "key=value,...", or from a costs file relative to `folder`.
 * If `links` is NULL, the costs of classes and of single links are refused. */
fo_status costs_read(const char *spec, const char *folder, fo_costs *overrides, link_costs *links,
                     fo_error *error);

/* The same from an object within `doc`. */
fo_status costs_read_object(const document *doc, const json_t *object, fo_costs *overrides,
                            link_costs *links, fo_error *error);

void costs_override(fo_costs *costs, const fo_costs *overrides);

/* A new object with the costs that are given, or NULL without memory. `links` may be NULL. */
json_t *costs_to_json(const fo_costs *costs, const link_costs *links);

#endif
