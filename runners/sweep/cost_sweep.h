/* The costs of a config, of which any may have several values: a range, or a list. */
#ifndef RUNNERS_SWEEP_COST_SWEEP_H
#define RUNNERS_SWEEP_COST_SWEEP_H

#include "topo/costs.h"

enum { MAX_COST_CASES = 4096 };

/* Overrides of a topology's costs. */
typedef struct cost_case {
    fo_costs costs;
    link_costs links; /* of classes and of single links */
    char *swept;      /* as a row's `costs`; NULL if no cost is swept */
} cost_case;

/* Zeroed but for `first.costs`, which starts as costs_none(). */
typedef struct cost_sweep {
    cost_case first; /* with the first value of each swept cost, and no `swept` */
    json_t *values;  /* an array of texts for each swept cost's key, or NULL */
} cost_sweep;

/* As costs_read. In "key=value,...", a piece without a key is a further value of the one before. */
fo_status cost_sweep_read(const char *spec, const char *folder, cost_sweep *s, fo_error *error);

/* As costs_read_object. A value may be an array. */
fo_status cost_sweep_read_object(const document *doc, const json_t *object, cost_sweep *s,
                                 fo_error *error);

/* A new object that cost_sweep_read_object reads, or NULL without memory. */
json_t *cost_sweep_to_json(const cost_sweep *s);

/* The combinations of the values. There is at least one. */
size_t cost_sweep_count(const cost_sweep *s);

/* The cost whose key sorts last varies fastest. Free `c` whether or not this succeeds. */
fo_status cost_sweep_case(const cost_sweep *s, size_t index, cost_case *c, fo_error *error);

void cost_case_free(cost_case *c);
void cost_sweep_free(cost_sweep *s);

#endif
