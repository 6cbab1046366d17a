#include "core/dimensions.h"

#include "base/memory.h"
#include "core/context.h"

#include <math.h>

enum { MAX_ORIGINS = 8 };

/* Measured rates within this factor may be those of equal links. */
static const double SIMILAR_RATES = 1.25;

/* The route by which a dimension is judged. */
typedef struct sample {
    int from, to;
    int differences; /* the coordinates in which its ends differ; 0 if there is no route */
    int switches;
    fo_link worst; /* the highest latency and the lowest rate of its links */
} sample;

/* Takes the pair for each dimension in which it differs, if it differs in fewer others than the
 * pair so far. Returns how many dimensions thus get a pair that differs in no other. */
static int offer_pair(const topology *t, int from, int to, sample *samples)
{
    int differing[FO_MAX_DIMENSIONS], count = 0, taken = 0;
    for (int d = 0; d < t->network.dimensions; d++)
        if (topology_coordinate(t, from, d) != topology_coordinate(t, to, d))
            differing[count++] = d;
    for (int i = 0; i < count; i++) {
        sample *const s = &samples[differing[i]];
        if (!s->differences || count < s->differences) {
            *s = (sample){from, to, count, 0, {0, INFINITY}};
            taken++;
        }
    }
    return count == 1 ? taken : 0;
}

/* In a box, one origin has a neighbour in every dimension. Elsewhere it may be alone in its line.
 */
static void choose_pairs(const pe_set *set, sample *samples)
{
    const topology *const t = set->topology;
    const int origins = MIN(set->size, MAX_ORIGINS);
    int missing = t->network.dimensions;
    for (int i = 0; i < origins; i++)
        for (int pe = 0; missing && pe < set->size; pe++)
            missing -=
                offer_pair(t, set->members[i * set->size / origins], set->members[pe], samples);
}

static fo_status follow_route(const topology *t, sample *s, fo_error *error)
{
    for (int node = s->from, hops = 0; node != s->to; hops++) {
        fo_link link;
        TRY(topology_advance(t, &node, s->to, hops, &link, error));
        s->switches += node >= t->network.pes;
        s->worst.latency_us = MAX(s->worst.latency_us, link.latency_us);
        s->worst.bandwidth_gbs = MIN(s->worst.bandwidth_gbs, link.bandwidth_gbs);
    }
    return FO_OK;
}

/* At similar rates, a route through more switches costs more, since more PEs share its links. */
static bool costs_more(const sample *a, const sample *b)
{
    const double x = a->worst.bandwidth_gbs, y = b->worst.bandwidth_gbs;
    if (a->switches != b->switches && MAX(x, y) <= SIMILAR_RATES * MIN(x, y))
        return a->switches > b->switches;
    return x != y ? x < y : a->worst.latency_us > b->worst.latency_us;
}

static bool costs_less(const sample *a, const sample *b)
{
    return costs_more(b, a);
}

/* A stable insertion sort that steps over the dimensions without a route. */
static void sort_dimensions(const sample *samples, bool (*precedes)(const sample *, const sample *),
                            int *order)
{
    for (int d = 0; d < FO_MAX_DIMENSIONS; d++) {
        int at = d;
        for (int before = d - 1; samples[d].differences && before >= 0; before--) {
            if (!samples[before].differences)
                continue;
            if (!precedes(&samples[d], &samples[order[before]]))
                break;
            order[at] = order[before];
            at = before;
        }
        order[at] = d;
    }
}

fo_status dimensions_rank(const pe_set *set, dimension_ranking *ranking, fo_error *error)
{
    sample samples[FO_MAX_DIMENSIONS] = {0};
    fo_status status = FO_OK;
    if (set->topology->network.dimensions > 1)
        choose_pairs(set, samples);
    for (int d = 0; status == FO_OK && d < FO_MAX_DIMENSIONS; d++)
        status = follow_route(set->topology, &samples[d], error);
    sort_dimensions(samples, costs_more, ranking->costliest_first);
    sort_dimensions(samples, costs_less, ranking->cheapest_first);
    return status;
}

const dimension_ranking *dimensions_of(const fo_call *c)
{
    const context *const x = c->context;
    fo_error error;
    if (!x->grid->is_ranked && dimensions_rank(x->request->set, &x->grid->ranking, &error) != FO_OK)
        CONTEXT_FAIL(x, error.status, "%s", error.text);
    x->grid->is_ranked = true;
    return &x->grid->ranking;
}
