/* Costs that address a class of links, as nic.bandwidth_gbs does, or one link, as
 * 3-12.bandwidth_gbs does. */
#ifndef TOPO_LINK_COSTS_H
#define TOPO_LINK_COSTS_H

#include "base/error.h"
#include "fanout/topology.h"
#include "topo/sharing.h"

enum { MAX_CLASS_NAME = 63 };

typedef struct link_cost {
    char class_name[MAX_CLASS_NAME + 1]; /* "" for one link */
    int from, to;                        /* that link's nodes */
    bool is_bandwidth;                   /* or else a latency */
    double value;
    int line; /* in the list's file, or 0 */
} link_cost;

/* It starts zeroed. Of two items for one cost, the later wins. */
typedef struct link_costs {
    link_cost *items;
    size_t count, capacity;
    char *path;           /* of the file that the items were read from, or NULL */
    link_sharing sharing; /* of all links */
} link_costs;

/* Whether a class may have this name: a letter, and then letters, digits, '_' and '-'. */
fo_status link_class_check_name(const char *name, fo_error *error);

fo_status link_costs_add(link_costs *list, link_cost item, fo_error *error);

/* Adds from a key that has a dot. `text` is NULL for a JSON value of the wrong type. */
fo_status link_costs_read_one(const char *key, const char *text, link_costs *list, fo_error *error);

typedef struct link_cost_key {
    char text[MAX_CLASS_NAME + sizeof ".bandwidth_gbs"];
} link_cost_key;

link_cost_key link_cost_key_of(const link_cost *item);

/* Puts the item's file, line and key before an error's message. Returns `status`. */
fo_status link_cost_locate(const link_costs *list, const link_cost *item, fo_status status,
                           fo_error *error);

void link_costs_free(link_costs *list);

#endif
