/* n bytes in segments of s take (stages - 1 + n / s)(a + s / B), where a is the cost of a message
 * and B the bandwidth. That is least at s = sqrt(n a B / (stages - 1)). */
#include "core/segment.h"

#include "core/context.h"
#include "topo/cost_model.h"

#include <math.h>

/* Keeps the schedules of large machines well within the limit on steps. */
static const double MAX_MESSAGES = 1 << 21;

/* The narrowest link on one route out of each of the root's groups. Unless the topology has classes
 * of links or the algorithm has asked for the groups, bandwidth_gbs stands for all links, so that
 * stored configs keep their times. */
static double narrowest_gbs(const fo_call *c)
{
    const pe_set *const set = c->context->request->set;
    const bool follows_routes = set->topology->classes.count || c->context->memory->locality.groups;
    const locality *const l = follows_routes && c->pes > 1 ? locality_of(c) : NULL;
    if (!l)
        return c->network->costs.bandwidth_gbs;
    double gbs = INFINITY;
    for (int g = l->group_of[c->root]; g; g = l->groups[g].parent) {
        fo_link route;
        const int other = l->order[locality_next_sibling(l, g)->first];
        if (topology_route(set->topology, set->members[c->root], set->members[other], &route,
                           NULL) == FO_OK &&
            l->groups[l->groups[g].parent].children > 1)
            gbs = fmin(gbs, route.bandwidth_gbs);
    }
    return gbs;
}

int segment_derive(const fo_call *c, int stages, int pipelines, bool lockstep)
{
    if (stages <= 1)
        return 0;
    const fo_costs *const costs = &c->network->costs;
    const double bytes = (double)c->count * (double)c->element_size, share = bytes / pipelines;
    const double busy_us = message_overhead_us(costs);
    /* A pipeline that runs one way hides the latency, as long as its window covers it. */
    const double message_us =
        lockstep ? busy_us + costs->latency_us : fmax(busy_us, costs->latency_us / 4);
    const double rate = bytes_per_us(end_to_end_gbs(costs, narrowest_gbs(c)));
    const double best = sqrt(share * message_us * rate / (stages - 1));
    const double buffer_bytes = (double)MAX(c->src.count, c->dst.count) * (double)c->element_size;
    const double min_bytes = fmax(8, buffer_bytes * c->pes / MAX_MESSAGES);
    const double segment = fmin(exp2(round(log2(fmax(best, min_bytes)))), 1 << 30);
    return segment < share ? (int)segment : 0;
}
