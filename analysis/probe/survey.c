#include "analysis/probe/survey.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

fo_status survey_open(survey *s, int hosts, const flow_meter *meter, switch_tree *tree,
                      fo_error *error)
{
    /* A host may get a rack of its own, and every other switch has at least two children. */
    const size_t count = (size_t)hosts, max_nodes = 3 * count;
    *tree = (switch_tree){hosts, hosts, .nodes = allocate(max_nodes, sizeof *tree->nodes)};
    *s = (survey){.meter = meter,
                  .tree = tree,
                  .subtrees = allocate(count, sizeof *s->subtrees),
                  .hosts = allocate(count, sizeof *s->hosts),
                  .flows = allocate(count, sizeof *s->flows),
                  .flow_gbs = allocate(count, sizeof *s->flow_gbs),
                  .below_gbs = allocate(max_nodes, sizeof *s->below_gbs)};
    if (!tree->nodes || !s->subtrees || !s->hosts || !s->flows || !s->flow_gbs || !s->below_gbs)
        return FAIL_MEMORY(error);
    for (int host = 0; host < hosts; host++)
        tree->nodes[host] = (tree_node){.parent = -1};
    survey_list_subtrees(s);
    return FO_OK;
}

void survey_close(survey *s)
{
    free(s->subtrees);
    free(s->hosts);
    free(s->flows);
    free(s->flow_gbs);
    free(s->below_gbs);
}

void survey_list_subtrees(survey *s)
{
    const switch_tree *const t = s->tree;
    int *next = s->hosts;
    s->count = 0;
    for (int node = 0; node < t->count; node++) {
        if (t->nodes[node].parent >= 0)
            continue;
        int *const first = next;
        for (int host = 0; host < t->hosts; host++)
            if (switches_ancestor(t, host, t->nodes[node].level) == node)
                *next++ = host;
        s->subtrees[s->count++] = (subtree){node, (int)(next - first), first};
    }
}

void survey_shuffle(survey *s, int *items, int count)
{
    for (int i = count - 1; i > 0; i--) {
        const size_t j = (size_t)random_below(&s->random, (uint64_t)i + 1);
        const int moved = items[i];
        items[i] = items[j];
        items[j] = moved;
    }
}

static double through_gbs(const survey *s, int node)
{
    return MIN(s->below_gbs[node], s->tree->nodes[node].gbs);
}

static fo_status run_flows(survey *s, bool is_summed, fo_error *error)
{
    const switch_tree *const t = s->tree;
    for (int node = 0; node < t->count; node++)
        s->below_gbs[node] = 0;
    for (const host_flow *f = s->flows; f < s->flows + s->flow_count; f++)
        s->below_gbs[f->from] = s->below_gbs[f->to] = INFINITY;
    for (int node = 0; node < t->count; node++)
        if (t->nodes[node].parent >= 0)
            s->below_gbs[t->nodes[node].parent] += through_gbs(s, node);
    s->tree->rounds++;
    return s->meter->run(s->meter->context,
                         (flow_round){s->stage, s->flows, s->flow_count, is_summed}, s->flow_gbs,
                         error);
}

/* Just enough flows to fill the slower uplink. A link is shared by flow, so with more of them a
 * large subtree would hardly be slowed by a small one. */
static int flows_between(const survey *s, const subtree *a, const subtree *b)
{
    const tree_node *const nodes = s->tree->nodes;
    const int most = MIN(a->size, b->size);
    if (most == 1)
        return 1;
    const double wanted = 0.9 * MIN(nodes[a->node].gbs, nodes[b->node].gbs) /
                          MIN(nodes[a->hosts[0]].gbs, nodes[b->hosts[0]].gbs);
    return (int)MIN(ceil(wanted), most);
}

/* Keeps the better of each result and the new one. */
static void add_results(const survey *s, const int *ends, int pairs, transfer *results)
{
    const double *flow_gbs = s->flow_gbs;
    for (const int *end = ends; end < ends + 2 * (size_t)pairs; end += 2, results++) {
        const subtree *const from = &s->subtrees[end[0]], *const to = &s->subtrees[end[1]];
        double gbs = 0;
        for (int i = 0; i < flows_between(s, from, to); i++)
            gbs += *flow_gbs++;
        *results = (transfer){MAX(results->gbs, gbs),
                              MIN(s->below_gbs[from->node], s->below_gbs[to->node])};
    }
}

fo_status survey_pairs(survey *s, const int *ends, int pairs, transfer *results, fo_error *error)
{
    s->flow_count = 0;
    for (const int *end = ends; end < ends + 2 * (size_t)pairs; end += 2) {
        const subtree *const from = &s->subtrees[end[0]], *const to = &s->subtrees[end[1]];
        survey_shuffle(s, from->hosts, from->size);
        survey_shuffle(s, to->hosts, to->size);
        for (int i = 0; i < flows_between(s, from, to); i++)
            s->flows[s->flow_count++] = (host_flow){from->hosts[i], to->hosts[i]};
    }
    for (int i = 0; i < pairs; i++)
        results[i].gbs = 0;
    for (int round = 0; round < 2; round++) {
        TRY(run_flows(s, s->flow_count > (size_t)pairs, error));
        add_results(s, ends, pairs, results);
    }
    return FO_OK;
}

/* The other subtrees give a receiver each in turn, so that their links limit the least. */
static void deal_receivers(survey *s, int index)
{
    const subtree *const from = &s->subtrees[index];
    const size_t wanted = (size_t)MIN(from->size, s->tree->hosts - from->size);
    const int first = (int)random_below(&s->random, (uint64_t)s->count);
    survey_shuffle(s, from->hosts, from->size);
    s->flow_count = 0;
    for (int turn = 0; s->flow_count < wanted; turn++)
        for (int i = 0; i < s->count && s->flow_count < wanted; i++) {
            const subtree *const to = &s->subtrees[(first + i) % s->count];
            if (to != from && turn < to->size) {
                s->flows[s->flow_count] = (host_flow){from->hosts[s->flow_count], to->hosts[turn]};
                s->flow_count++;
            }
        }
}

fo_status survey_outflow(survey *s, int index, transfer *result, double *others_gbs,
                         fo_error *error)
{
    deal_receivers(s, index);
    TRY(run_flows(s, true, error));
    *result = (transfer){0, s->below_gbs[s->subtrees[index].node]};
    for (size_t i = 0; i < s->flow_count; i++)
        result->gbs += s->flow_gbs[i];
    *others_gbs = 0;
    for (int i = 0; i < s->count; i++)
        *others_gbs += i == index ? 0 : through_gbs(s, s->subtrees[i].node);
    return FO_OK;
}

double survey_rate(const survey *s, const double gbs[REPEATED_ROUNDS])
{
    double best = 0, second = 0;
    for (size_t i = 0; i < REPEATED_ROUNDS; i++) {
        second = MAX(second, MIN(best, gbs[i]));
        best = MAX(best, gbs[i]);
    }
    s->tree->is_noisy |= is_slower(second, best);
    return second;
}
