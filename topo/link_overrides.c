#include "topo/link_overrides.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/names.h"

#include <math.h>
#include <stdlib.h>

/* For a class, or for one direction of a link. The arrays are indexed by `is_bandwidth`. */
typedef struct override {
    double values[2]; /* NaN if not given */
    int lists[2];     /* which list gave the value, from 1 */
} override;

typedef struct link_overrides {
    numbering keys; /* a pair of nodes, or CLASS and a class */
    override *items;
    size_t capacity;
    int lists;
    link_costs given; /* of all lists, in order */
} link_overrides;

#define CLASS UINT32_MAX

static fo_status set(link_overrides *o, uint64_t key, const link_cost *item, fo_error *error)
{
    const uint32_t known = o->keys.count;
    uint32_t index;
    if (!RESERVE(o->items, o->capacity, (size_t)known + 1) || !numbering_get(&o->keys, key, &index))
        return FAIL_MEMORY(error);
    override *const entry = &o->items[index];
    if (index == known)
        *entry = (override){.values = {NAN, NAN}};
    if (entry->lists[item->is_bandwidth] == o->lists)
        return FAIL(error, FO_BAD_INPUT, "this cost is given twice");
    entry->lists[item->is_bandwidth] = o->lists;
    entry->values[item->is_bandwidth] = item->value;
    return FO_OK;
}

static bool routes_over(const topology *t, int from, int to, int destination)
{
    fo_link link;
    return destination < t->network.pes && destination != from &&
           topology_next(t, from, destination, &link) == to;
}

/* Most kinds give only their routes, so a link is a hop towards some PE. */
static link_ways find_link(const topology *t, int a, int b)
{
    if (a == b || MAX(a, b) >= t->network.pes + t->network.switches)
        return NO_LINK;
    if (t->details && t->details->find_link)
        return t->details->find_link(&t->network, a, b);
    bool is_hop = routes_over(t, a, b, b) || routes_over(t, b, a, a);
    for (int pe = 0; !is_hop && pe < t->network.pes; pe++)
        is_hop = routes_over(t, a, b, pe) || routes_over(t, b, a, pe);
    return is_hop ? TWO_WAY : NO_LINK;
}

/* It puts the lower node of a two-way link first, so that the link has one name in run.json. */
static fo_status add_link(topology *t, link_cost *item, fo_error *error)
{
    const link_ways ways = find_link(t, item->from, item->to);
    if (ways == NO_LINK)
        return FAIL(error, FO_BAD_INPUT,
                    "no link runs from node %d to node %d; of its %d nodes, the first %d are PEs",
                    item->from, item->to, t->network.pes + t->network.switches, t->network.pes);
    const uint32_t from = (uint32_t)item->from, to = (uint32_t)item->to;
    TRY(set(t->overrides, pair_key(from, to), item, error));
    if (ways == ONE_WAY)
        return FO_OK;
    item->from = (int)MIN(from, to);
    item->to = (int)MAX(from, to);
    return set(t->overrides, pair_key(to, from), item, error);
}

static fo_status add_item(topology *t, link_cost item, fo_error *error)
{
    if (!*item.class_name) {
        TRY(add_link(t, &item, error));
    } else if (!t->classes.count) {
        return FAIL(error, FO_BAD_INPUT, "its links have no classes");
    } else {
        size_t index;
        TRY(names_find("link class", item.class_name, (const char *const *)t->classes.items,
                       t->classes.count, &index, error));
        TRY(set(t->overrides, pair_key(CLASS, (uint32_t)index), &item, error));
        *item.class_name = '\0';
        text_append(item.class_name, sizeof item.class_name, "%s", t->classes.items[index]);
    }
    if (!item.is_bandwidth)
        t->network.least_hops = 0;
    return link_costs_add(&t->overrides->given, item, error);
}

fo_status link_overrides_add(topology *t, const link_costs *list, fo_error *error)
{
    if (list)
        sharing_override(&t->sharing, &list->sharing);
    if (!list || !list->count)
        return FO_OK;
    if (!t->overrides && !(t->overrides = allocate(1, sizeof *t->overrides)))
        return FAIL_MEMORY(error);
    t->overrides->lists++;
    for (const link_cost *item = list->items; item < list->items + list->count; item++)
        TRY(link_cost_locate(list, item, add_item(t, *item, error), error));
    return FO_OK;
}

static void apply(const link_overrides *o, uint64_t key, fo_link *link)
{
    uint32_t index;
    if (!numbering_find(&o->keys, key, &index))
        return;
    const double *const values = o->items[index].values;
    link->latency_us = isnan(values[false]) ? link->latency_us : values[false];
    link->bandwidth_gbs = isnan(values[true]) ? link->bandwidth_gbs : values[true];
}

void link_overrides_apply(const topology *t, int from, int to, fo_link *link)
{
    const int class_index = t->classes.count ? t->details->link_class(&t->network, from, to) : -1;
    if (class_index >= 0)
        apply(t->overrides, pair_key(CLASS, (uint32_t)class_index), link);
    apply(t->overrides, pair_key((uint32_t)from, (uint32_t)to), link);
}

link_costs link_overrides_list(const topology *t)
{
    link_costs list = t->overrides ? t->overrides->given : (link_costs){0};
    list.sharing = t->sharing;
    return list;
}

void link_overrides_free(link_overrides *o)
{
    if (!o)
        return;
    numbering_free(&o->keys);
    link_costs_free(&o->given);
    free(o->items);
    free(o);
}
