/* Adds up, link by link, what the steps of typical algorithms send. */
#include "tuning/network.h"

#include "base/map.h"
#include "core/locality.h"
#include "topo/cost_model.h"
#include "topo/ranks.h"

#include <stdlib.h>

/* One step. */
typedef struct traffic {
    const pe_set *set;
    numbering links;
    double *us_per_byte; /* by link */
    size_t capacity;
    step_cost cost;
    double narrowest_us_per_byte;
} traffic;

/* `share` is the message's length, as a multiple of the step's. */
static fo_status add_message(traffic *t, int from, int to, double share, fo_error *error)
{
    const topology *const topo = t->set->topology;
    const int destination = t->set->members[to];
    double latency_us = message_overhead_us(&topo->network.costs);
    for (int node = t->set->members[from], hops = 0; node != destination; hops++) {
        const int previous = node;
        const uint32_t known = t->links.count;
        uint32_t number;
        fo_link link;
        TRY(topology_advance(topo, &node, destination, hops, &link, error));
        if (!numbering_get(&t->links, topology_cable_key(topo, previous, node, destination),
                           &number) ||
            !RESERVE(t->us_per_byte, t->capacity, (size_t)number + 1))
            return FAIL_MEMORY(error);
        const double us_per_byte = transfer_us(1, link.bandwidth_gbs);
        t->us_per_byte[number] =
            (number < known ? t->us_per_byte[number] : 0) + share * us_per_byte;
        t->cost.us_per_byte = MAX(t->cost.us_per_byte, t->us_per_byte[number]);
        t->narrowest_us_per_byte = MAX(t->narrowest_us_per_byte, us_per_byte);
        latency_us += link.latency_us;
    }
    t->cost.latency_us = MAX(t->cost.latency_us, latency_us);
    return FO_OK;
}

static step_cost end_step(traffic *t)
{
    const step_cost cost = t->cost;
    numbering_free(&t->links);
    t->links = (numbering){0};
    t->cost = (step_cost){0};
    return cost;
}

/* The libraries pair PEs by a bit of their rank if P is a power of two, and otherwise shift. */
static fo_status summarize_set_order(traffic *t, network_summary *n, fo_error *error)
{
    const int pes = n->pes;
    for (int pe = 0; pe < pes; pe++)
        TRY(add_message(t, pe, (pe + 1) % pes, 1, error));
    n->ring = end_step(t);
    for (int hop = 1; hop < pes; hop *= 2, n->doublings++) {
        for (int pe = 0; pe < pes; pe++)
            TRY(add_message(t, pe, pes & (pes - 1) ? (pe + hop) % pes : pe ^ hop, 1, error));
        n->exchanges[n->doublings] = end_step(t);
        for (int pe = 0; pe + hop < pes; pe += 2 * hop)
            TRY(add_message(t, pe, pe + hop, 1, error));
        n->binomial[n->doublings] = end_step(t);
    }
    return FO_OK;
}

/* One step of the binomial trees within the groups from `first` to below `end`. */
static fo_status add_binomial_step(traffic *t, const locality *l, const pe_group *first,
                                   const pe_group *end, int hop, fo_error *error)
{
    for (const pe_group *g = first; g < end; g++) {
        const pe_group *const subgroups = &l->groups[g->first_child];
        for (int i = 0; i + hop < g->children; i += 2 * hop)
            TRY(add_message(t, l->order[subgroups[i].first], l->order[subgroups[i + hop].first], 1,
                            error));
    }
    return FO_OK;
}

static fo_status summarize_hierarchical(traffic *t, const locality *l, network_summary *n,
                                        fo_error *error)
{
    const pe_group *first = l->groups;
    for (int depth = 0; depth < l->depth; depth++) {
        const pe_group *const end = &l->groups[first->first_child];
        for (int hop = 1; hop < l->widest[depth]; hop *= 2) {
            TRY(add_binomial_step(t, l, first, end, hop, error));
            const step_cost step = end_step(t);
            n->hierarchical.latency_us += step.latency_us;
            n->hierarchical.us_per_byte += step.us_per_byte;
        }
        n->widest_group = MAX(n->widest_group, l->widest[depth]);
        first = end;
    }
    return FO_OK;
}

/* Of k siblings, each takes in (k - 1) / k of the data, through all its PEs alike. */
static fo_status summarize_spreading(traffic *t, const locality *l, network_summary *n,
                                     fo_error *error)
{
    t->narrowest_us_per_byte = 0;
    for (int index = 1; index < l->group_count; index++) {
        const pe_group *const g = &l->groups[index], *const sibling =
                                                         locality_next_sibling(l, index);
        const int k = l->groups[g->parent].children;
        const int messages = MAX(g->size, sibling->size);
        for (int i = 0; k > 1 && i < messages; i++)
            TRY(add_message(t, l->order[sibling->first + i % sibling->size],
                            l->order[g->first + i % g->size], (k - 1.0) / k / messages, error));
    }
    n->narrowest_us_per_byte = t->narrowest_us_per_byte;
    n->spread_us_per_byte = end_step(t).us_per_byte;
    return FO_OK;
}

fo_status network_summarize(const pe_set *set, network_summary *summary, fo_error *error)
{
    locality l;
    traffic t = {.set = set};
    fo_status status = locality_find(set, &l, error);
    const fo_costs *const costs = &set->topology->network.costs;
    *summary =
        (network_summary){.pes = set->size,
                          .has_groups = l.depth > 1,
                          .is_assumed = topology_link_knowledge(set->topology) == LINKS_ASSUMED,
                          .overhead_us = message_overhead_us(costs),
                          .combine_us_per_byte = transfer_us(1, costs->combine_gbs)};
    if (status == FO_OK)
        status = summarize_set_order(&t, summary, error);
    if (status == FO_OK)
        status = summarize_hierarchical(&t, &l, summary, error);
    if (status == FO_OK)
        status = summarize_spreading(&t, &l, summary, error);
    summary->pes = status == FO_OK ? set->size : 0;
    locality_free(&l);
    numbering_free(&t.links);
    free(t.us_per_byte);
    return status;
}
