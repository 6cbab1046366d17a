/* Infers the tree of switches above some hosts from the rates of simultaneous flows. It measures
 * nothing itself. docs/guides/probing.md describes the method. */
#ifndef ANALYSIS_PROBE_SWITCHES_H
#define ANALYSIS_PROBE_SWITCHES_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* The inference keeps a number for every two hosts. */
enum { MAX_PROBED_HOSTS = 8192 };

typedef struct host_flow {
    int from, to;
} host_flow;

/* Flows that run at once. No host is in two of them. */
typedef struct flow_round {
    const char *stage; /* what they are for, in words for the user */
    const host_flow *flows;
    size_t count;
    bool is_summed; /* the rates must be means over one span of time, even if it has a stall */
} flow_round;

typedef struct flow_meter {
    /* Gives the rate of each flow. */
    fo_status (*run)(void *context, flow_round round, double *gbs, fo_error *error);
    void *context;
} flow_meter;

/* A host or a switch, and its link to the switch above. */
typedef struct tree_node {
    int parent; /* -1 for the root */
    int level;  /* 0 for a host, 1 for a rack's switch, and so on; a parent's is higher */
    double gbs;
    bool may_be_faster; /* other links limited every flow over this one */
} tree_node;

typedef struct switch_tree {
    int hosts, count, root; /* a single host is the root */
    tree_node *nodes;       /* the hosts come first */
    size_t rounds;
    bool is_noisy; /* repeated measurements disagreed */
} switch_tree;

/* Free `tree->nodes` whether or not this succeeds. */
fo_status switches_infer(int hosts, const flow_meter *meter, switch_tree *tree, fo_error *error);

static inline int switches_root_level(const switch_tree *tree)
{
    return tree->nodes[tree->root].level;
}

/* The highest node of at most this level that is `node` or above it. */
static inline int switches_ancestor(const switch_tree *tree, int node, int level)
{
    for (int above; (above = tree->nodes[node].parent) >= 0 && tree->nodes[above].level <= level;)
        node = above;
    return node;
}

#endif
