/* The state of an inference, and its rounds of flows between subtrees. The tree grows from the
 * hosts upwards, and a subtree is a node that has no parent yet, with the hosts below it. */
#ifndef ANALYSIS_PROBE_SURVEY_H
#define ANALYSIS_PROBE_SURVEY_H

#include "analysis/probe/switches.h"

#include <stdint.h>

/* Whether a rate is below another by more than noise explains. Two flows on a link that is as fast
 * as a host's get half of it each, and three quarters on one that is 1.5 times as fast. */
static inline bool is_slower(double gbs, double other_gbs)
{
    return gbs < 0.8 * other_gbs;
}

typedef struct subtree {
    int node;
    int size, *hosts;
} subtree;

typedef struct survey {
    const flow_meter *meter;
    switch_tree *tree;
    const char *stage;
    uint64_t random;
    subtree *subtrees;
    int count;
    int *hosts; /* what the subtrees point into */

    /* The latest round. */
    host_flow *flows;
    double *flow_gbs;
    size_t flow_count;
    double *below_gbs; /* by node: the most that the links below it let its busy hosts move */
} survey;

/* Starts the tree with its hosts. Close `s` whether or not this succeeds. */
fo_status survey_open(survey *s, int hosts, const flow_meter *meter, switch_tree *tree,
                      fo_error *error);
void survey_close(survey *s);

/* Call after the tree has changed. */
void survey_list_subtrees(survey *s);

static inline tree_node *survey_node(const survey *s, int index)
{
    return &s->tree->nodes[s->subtrees[index].node];
}

void survey_shuffle(survey *s, int *items, int count);

typedef struct transfer {
    double gbs;
    double limit_gbs; /* what the links inside the subtrees allow; infinite for two hosts */
} transfer;

/* Subtree ends[2i] sends to subtree ends[2i + 1], for all pairs at once. Each gets its better rate
 * of two rounds, since a stall or congestion control often slows a flow that shares no link. */
fo_status survey_pairs(survey *s, const int *ends, int pairs, transfer *results, fo_error *error);

/* One round, in which a subtree's hosts send to all the other subtrees. `others_gbs` is what those
 * can take in, as far as their links are known. */
fo_status survey_outflow(survey *s, int index, transfer *result, double *others_gbs,
                         fo_error *error);

enum { REPEATED_ROUNDS = 4 };

/* The second best rate of a repeated measurement. It marks the tree as noisy unless the best
 * agrees. */
double survey_rate(const survey *s, const double gbs[REPEATED_ROUNDS]);

#endif
