#include "analysis/flows.h"

#include "base/memory.h"
#include "topo/cost_model.h"

#include <stdlib.h>

static flow *flow_with_key(flows *f, uint64_t key, int from, int to)
{
    uint32_t number;
    if (!RESERVE(f->items, f->capacity, f->count + 1) || !numbering_get(&f->numbers, key, &number))
        return NULL;
    if (number == f->count)
        f->items[f->count++] = (flow){.from = from, .to = to};
    return &f->items[number];
}

flow *flows_between(flows *f, int from, int to)
{
    return flow_with_key(f, pair_key((uint32_t)from, (uint32_t)to), from, to);
}

/* Passes on a NULL `total`. */
static flow *add_message(flow *total, const traffic *t, uint32_t index)
{
    if (!total)
        return NULL;
    if (!total->messages++)
        total->first_message = index;
    total->bytes += t->messages[index].bytes;
    return total;
}

fo_status flows_by_pair(const traffic *t, flows *f, fo_error *error)
{
    for (uint32_t i = 0; i < t->count; i++)
        if (!add_message(flows_between(f, t->messages[i].from, t->messages[i].to), t, i))
            return FAIL_MEMORY(error);
    return FO_OK;
}

fo_status flows_by_link(const traffic *t, const pe_set *set, flows *f, fo_error *error)
{
    for (uint32_t i = 0; i < t->count; i++) {
        const message *const m = &t->messages[i];
        const int end = set->members[m->to];
        for (int node = set->members[m->from], next; node != end; node = next) {
            fo_link link;
            next = topology_next(set->topology, node, end, &link);
            const uint64_t cable = topology_cable_key(set->topology, node, next, end);
            flow *const total = add_message(flow_with_key(f, cable, node, next), t, i);
            if (!total)
                return FAIL_MEMORY(error);
            total->busy_us += transfer_us((double)m->bytes, link.bandwidth_gbs);
        }
    }
    return FO_OK;
}

const flow *flows_busiest(const flows *f)
{
    const flow *best = NULL;
    for (size_t i = 0; i < f->count; i++) {
        const flow *const each = &f->items[i];
        if (!best || each->busy_us > best->busy_us ||
            (each->busy_us == best->busy_us && each->messages > best->messages))
            best = each;
    }
    return best;
}

void flows_free(flows *f)
{
    free(f->items);
    numbering_free(&f->numbers);
    *f = (flows){0};
}
