/* The topology of running processes: what is known of the inside of their hosts, within a topology
 * that joins the hosts. */
#ifndef TOPO_RANKS_H
#define TOPO_RANKS_H

#include "topo/topology.h"

#include <pthread.h>

enum { MAX_DOMAINS = 4 };

typedef struct rank_location {
    int host; /* any number, from 0 to below MAX_PES, that PEs of one host share */
    int cpu;
    int is_oversubscribed; /* its host has more processes than CPUs for them */
    int outer_pe;          /* its place in the outer topology, if there is one */

    /* The packages, NUMA domains and caches that it is bound within, outermost first. Ranks of one
     * host share a domain if they have the same number for it, unless that is 0. */
    uint16_t domains[MAX_DOMAINS];
} rank_location;

/* What is known of the links between hosts. */
typedef enum link_knowledge {
    LINKS_ASSUMED,    /* nothing, so all hosts are taken to be on one switch */
    LINKS_DESCRIBED,  /* which there are; they have the default costs */
    LINKS_WITH_COSTS, /* their costs too */
} link_knowledge;

/* A topology in which the ranks of a job have places. Any number of the ranks' topologies may use
 * it, from any threads. */
typedef struct outer_topology {
    topology topology;    /* zeroed if there is none */
    bool is_by_rank;      /* each rank is a PE of its own, and has that PE's coordinates */
    bool describes_host;  /* the job has one host, so this also gives the levels and links in it */
    pthread_mutex_t lock; /* a graph caches its routes */
} outer_topology;

/* Ranks of one host are joined by a switch, with the costs of shared memory. The route to another
 * host goes to the rank's PE of `outer` at no cost, and follows `outer` from there. If `outer` is
 * NULL or empty, the hosts are on one switch.
 *
 * Level 0 is the host, and the levels of `outer` that group the hosts in a new way follow. The
 * domains that group the ranks in a new way are the `inner_levels`. A PE's coordinates are its
 * host, numbered in order of appearance, and its CPU.
 *
 * It takes time and memory in proportion to `pes`. Close `t` whether or not this succeeds, and
 * before `outer`. */
fo_status ranks_open_in(outer_topology *outer, const rank_location *locations, int pes,
                        const topology_options *options, topology *t, fo_error *error);

static inline fo_status ranks_open(const rank_location *locations, int pes,
                                   const topology_options *options, topology *t, fo_error *error)
{
    return ranks_open_in(NULL, locations, pes, options, t, error);
}

/* For any topology. One that is not of ranks describes its own links. */
link_knowledge topology_link_knowledge(const topology *t);

/* The number of groups at a level, which may be an inner one; 0 without memory. */
int topology_count_groups(const topology *t, int level);

#endif
