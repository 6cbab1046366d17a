/* Rates change only when a flow starts or runs out of messages. They are then found again for the
 * flows that are connected to it through contended links, and for no others. */
#include "backends/sim/fair_links.h"

#include "base/map.h"
#include "topo/cost_model.h"

#include <math.h>
#include <stdlib.h>

#define NONE UINT32_MAX

/* Rates that differ by less than this factor differ only by rounding. */
static const double ROUNDING = 1 + 1e-9;

/* A flow's use of a link. While the flow is active, it is in the link's list. */
typedef struct link_use {
    uint32_t link, flow, previous, next;
    double weight; /* 1, or ack_ratio on the route back */
} link_use;

/* One direction of a cable or of a PE's port. Rates are in bytes per microsecond. */
typedef struct shared_link {
    double capacity;
    double demand;       /* if each of its active flows were alone */
    double left, weight; /* the capacity and the uses that are still to be given a rate */
    uint32_t first_use;
    bool is_affected;
} shared_link;

typedef struct flow {
    uint32_t first_use, first_ack_use, end_ack_use;
    uint32_t end_use;     /* of those that its first message has */
    uint32_t first, last; /* its messages; it is active unless `first` is NONE */
    double latency_us, max_rate;
    double rate, new_rate;
    double left_bytes, since_us; /* of the first message, at that time */
    double due_us;               /* an event for another time is out of date */
    bool is_affected;
} flow;

typedef struct queued_message {
    double bytes, tail_us;
    uint32_t next;
} queued_message;

typedef struct index_list {
    uint32_t *items;
    size_t count, capacity;
} index_list;

struct fair_links {
    const topology *topology;
    event_queue *queue;
    numbering flow_numbers, link_numbers;
    flow *flows;
    shared_link *links;
    link_use *uses;
    queued_message *messages; /* by id */
    size_t flow_capacity, link_capacity, use_capacity, message_capacity;
    uint32_t use_count;
    index_list affected_flows, affected_links; /* with room for all */
    bool is_change_queued;
};

fair_links *fair_links_open(const topology *t, event_queue *queue)
{
    fair_links *const f = allocate(1, sizeof *f);
    if (f)
        *f = (fair_links){.topology = t, .queue = queue};
    return f;
}

void fair_links_close(fair_links *f)
{
    if (!f)
        return;
    numbering_free(&f->flow_numbers);
    numbering_free(&f->link_numbers);
    free(f->flows);
    free(f->links);
    free(f->uses);
    free(f->messages);
    free(f->affected_flows.items);
    free(f->affected_links.items);
    free(f);
}

/* Adds to the newest flow. */
static fo_status add_use(fair_links *f, uint64_t key, double gbs, double weight, fo_error *error)
{
    const uint32_t known = f->link_numbers.count, index = f->flow_numbers.count - 1;
    uint32_t link;
    if (f->use_count == NONE || !RESERVE(f->uses, f->use_capacity, (size_t)f->use_count + 1) ||
        !RESERVE(f->links, f->link_capacity, (size_t)known + 1) ||
        !RESERVE(f->affected_links.items, f->affected_links.capacity, (size_t)known + 1) ||
        !numbering_get(&f->link_numbers, key, &link))
        return FAIL_MEMORY(error);
    if (link == known)
        f->links[link] = (shared_link){.capacity = bytes_per_us(gbs), .first_use = NONE};
    f->uses[f->use_count++] = (link_use){.link = link, .flow = index, .weight = weight};
    return FO_OK;
}

static fo_status add_route(fair_links *f, int node, int to, double weight, double *latency_us,
                           fo_error *error)
{
    for (int hops = 0; node != to; hops++) {
        const int from = node;
        fo_link link;
        TRY(topology_advance(f->topology, &node, to, hops, &link, error));
        TRY(add_use(f, topology_cable_key(f->topology, from, node, to), link.bandwidth_gbs, weight,
                    error));
        *latency_us += link.latency_us;
    }
    return FO_OK;
}

/* No cable joins a node to itself, so such keys are free for the ports. */
static uint64_t port_key(int pe, bool is_incoming)
{
    return (uint64_t)is_incoming << 63 | topology_cable_key(&(topology){0}, pe, pe, pe);
}

static fo_status find_flow(fair_links *f, int from, int to, uint32_t *index, fo_error *error)
{
    const uint32_t known = f->flow_numbers.count;
    if (!RESERVE(f->flows, f->flow_capacity, (size_t)known + 1) ||
        !RESERVE(f->affected_flows.items, f->affected_flows.capacity, (size_t)known + 1) ||
        !numbering_get(&f->flow_numbers, pair_key((uint32_t)from, (uint32_t)to), index))
        return FAIL_MEMORY(error);
    if (*index < known)
        return FO_OK;
    flow *const added = &f->flows[known];
    *added = (flow){.first_use = f->use_count, .first = NONE, .max_rate = INFINITY};
    const double port_gbs = f->topology->network.costs.injection_gbs;
    for (int is_incoming = 0; is_incoming < 2 && isfinite(port_gbs); is_incoming++)
        TRY(add_use(f, port_key(is_incoming ? to : from, is_incoming), port_gbs, 1, error));
    TRY(add_route(f, from, to, 1, &added->latency_us, error));
    for (uint32_t i = added->first_use; i < f->use_count; i++)
        added->max_rate = MIN(added->max_rate, f->links[f->uses[i].link].capacity);
    added->first_ack_use = f->use_count;
    if (f->topology->sharing.ack_ratio > 0)
        TRY(add_route(f, to, from, f->topology->sharing.ack_ratio, &(double){0}, error));
    added->end_ack_use = f->use_count;
    return FO_OK;
}

static void affect_flow(fair_links *f, uint32_t index)
{
    if (!f->flows[index].is_affected)
        f->affected_flows.items[f->affected_flows.count++] = index;
    f->flows[index].is_affected = true;
}

static void affect_contended_links(fair_links *f, const flow *fl)
{
    for (const link_use *u = f->uses + fl->first_use; u < f->uses + fl->end_use; u++) {
        shared_link *const l = &f->links[u->link];
        if (l->is_affected || l->demand <= l->capacity * ROUNDING)
            continue;
        l->is_affected = true;
        f->affected_links.items[f->affected_links.count++] = u->link;
    }
}

/* The change waits behind the other events of this instant, so that it serves them all. */
static bool queue_change(fair_links *f, double now_us)
{
    if (f->is_change_queued || !(f->affected_flows.count + f->affected_links.count))
        return true;
    f->is_change_queued = true;
    return event_queue_add(f->queue, now_us, RATES_CHANGE, 0);
}

static uint32_t end_of_uses(const fair_links *f, const flow *fl)
{
    return f->messages[fl->first].bytes > (double)f->topology->sharing.eager_bytes
               ? fl->end_ack_use
               : fl->first_ack_use;
}

/* Puts the flow on the links of its first message, which starts once it has a rate. */
static void activate(fair_links *f, uint32_t index)
{
    flow *const fl = &f->flows[index];
    fl->end_use = end_of_uses(f, fl);
    fl->left_bytes = f->messages[fl->first].bytes;
    fl->rate = 0;
    fl->due_us = INFINITY;
    for (uint32_t i = fl->first_use; i < fl->end_use; i++) {
        link_use *const u = &f->uses[i];
        shared_link *const l = &f->links[u->link];
        u->previous = NONE;
        u->next = l->first_use;
        if (u->next != NONE)
            f->uses[u->next].previous = i;
        l->first_use = i;
        l->demand += u->weight * fl->max_rate;
    }
    affect_flow(f, index);
}

static void deactivate(fair_links *f, const flow *fl)
{
    affect_contended_links(f, fl);
    for (const link_use *u = f->uses + fl->first_use; u < f->uses + fl->end_use; u++) {
        shared_link *const l = &f->links[u->link];
        *(u->previous == NONE ? &l->first_use : &f->uses[u->previous].next) = u->next;
        if (u->next != NONE)
            f->uses[u->next].previous = u->previous;
        l->demand = l->first_use == NONE ? 0 : l->demand - u->weight * fl->max_rate;
    }
}

static bool land(const fair_links *f, const flow *fl, uint32_t id, double now_us)
{
    return event_queue_add(f->queue, MAX(now_us, f->messages[id].tail_us) + fl->latency_us,
                           MESSAGE_LANDS, id);
}

fo_status fair_links_send(fair_links *f, const fair_message *m, double now_us, fo_error *error)
{
    uint32_t index;
    TRY(find_flow(f, m->from, m->to, &index, error));
    if (!RESERVE(f->messages, f->message_capacity, (size_t)m->id + 1))
        return FAIL_MEMORY(error);
    flow *const fl = &f->flows[index];
    f->messages[m->id] = (queued_message){m->bytes, m->tail_us, NONE};
    if (fl->first != NONE) {
        fl->last = f->messages[fl->last].next = m->id;
        return FO_OK;
    }
    if (m->bytes == 0 || isinf(fl->max_rate))
        return land(f, fl, m->id, now_us) ? FO_OK : FAIL_MEMORY(error);
    fl->first = fl->last = m->id;
    activate(f, index);
    return queue_change(f, now_us) ? FO_OK : FAIL_MEMORY(error);
}

static bool set_due(const fair_links *f, uint32_t index, double now_us)
{
    flow *const fl = &f->flows[index];
    fl->since_us = now_us;
    fl->due_us = now_us + fl->left_bytes / fl->rate;
    return event_queue_add(f->queue, fl->due_us, MESSAGE_LEAVES, index);
}

static bool finish_message(fair_links *f, uint32_t index, double now_us)
{
    flow *const fl = &f->flows[index];
    const uint32_t id = fl->first;
    if (id == NONE || now_us != fl->due_us)
        return true;
    fl->first = f->messages[id].next;
    if (!land(f, fl, id, now_us))
        return false;
    if (fl->first != NONE && end_of_uses(f, fl) == fl->end_use) {
        fl->left_bytes = f->messages[fl->first].bytes;
        return set_due(f, index, now_us);
    }
    deactivate(f, fl);
    if (fl->first != NONE)
        activate(f, index);
    return queue_change(f, now_us);
}

/* Extends the affected flows and links until no contended link joins them to another flow. */
static void find_affected(fair_links *f)
{
    const index_list *const flows = &f->affected_flows, *const links = &f->affected_links;
    for (size_t flows_done = 0, links_done = 0;
         flows_done < flows->count || links_done < links->count;) {
        if (flows_done < flows->count) {
            affect_contended_links(f, &f->flows[flows->items[flows_done++]]);
            continue;
        }
        shared_link *const l = &f->links[links->items[links_done++]];
        l->left = l->capacity;
        l->weight = 0;
        for (uint32_t i = l->first_use; i != NONE; i = f->uses[i].next) {
            l->weight += f->uses[i].weight;
            affect_flow(f, f->uses[i].flow);
        }
    }
}

/* The flow's rate if each of its links were divided evenly among those that have none yet. */
static double even_share(const fair_links *f, const flow *fl)
{
    double rate = fl->max_rate;
    for (const link_use *u = f->uses + fl->first_use; u < f->uses + fl->end_use; u++) {
        const shared_link *const l = &f->links[u->link];
        if (l->is_affected)
            rate = MIN(rate, l->left / l->weight);
    }
    return rate;
}

/* Gives the flow its `new_rate`, and takes that from its links. */
static bool fix_rate(fair_links *f, uint32_t index, double now_us)
{
    flow *const fl = &f->flows[index];
    for (const link_use *u = f->uses + fl->first_use; u < f->uses + fl->end_use; u++) {
        f->links[u->link].left -= u->weight * fl->new_rate;
        f->links[u->link].weight -= u->weight;
    }
    fl->is_affected = false;
    if (fl->new_rate < fl->rate * ROUNDING && fl->rate < fl->new_rate * ROUNDING)
        return true;
    fl->left_bytes = MAX(fl->left_bytes - fl->rate * (now_us - fl->since_us), 0);
    fl->rate = fl->new_rate;
    return set_due(f, index, now_us);
}

/* Progressive filling: the flows with the smallest share get it, and the rest share what is left.
 */
static bool change_rates(fair_links *f, double now_us)
{
    find_affected(f);
    index_list *const open = &f->affected_flows;
    while (open->count) {
        double least = INFINITY;
        for (size_t i = 0; i < open->count; i++) {
            flow *const fl = &f->flows[open->items[i]];
            fl->new_rate = even_share(f, fl);
            least = MIN(least, fl->new_rate);
        }
        size_t kept = 0;
        for (size_t i = 0; i < open->count; i++)
            if (f->flows[open->items[i]].new_rate > least * ROUNDING)
                open->items[kept++] = open->items[i];
            else if (!fix_rate(f, open->items[i], now_us))
                return false;
        open->count = kept;
    }
    while (f->affected_links.count)
        f->links[f->affected_links.items[--f->affected_links.count]].is_affected = false;
    f->is_change_queued = false;
    return true;
}

bool fair_links_handle(fair_links *f, event e)
{
    return e.kind == RATES_CHANGE ? change_rates(f, e.time_us)
                                  : finish_message(f, e.subject, e.time_us);
}
