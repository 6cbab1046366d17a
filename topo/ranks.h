/* The topology of running processes, from the host and CPU of each. */
#ifndef TOPO_RANKS_H
#define TOPO_RANKS_H

#include "topo/topology.h"

typedef struct rank_location {
    int host; /* any number, from 0 to below MAX_PES, that PEs of one host share */
    int cpu;
    int is_oversubscribed; /* its host has more processes than CPUs for them */
} rank_location;

/* A switch for each host, and one above them. A PE's coordinates are its host, numbered in order of
 * appearance, and its CPU; its one level is its host. Close `t` whether or not this succeeds. */
fo_status ranks_open(const rank_location *locations, int pes, const topology_options *options,
                     topology *t, fo_error *error);

#endif
