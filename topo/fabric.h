/* Named hosts, switches and cables, as slurm: and ibnet: read them, made into a graph. */
#ifndef TOPO_FABRIC_H
#define TOPO_FABRIC_H

#include "topo/graph.h"

enum { MAX_FABRIC_CABLES = 1 << 22 };

/* An end is a switch's number, or the fabric_host of a host's. */
typedef struct fabric_cable {
    int ends[2];
    double gbs; /* NaN if it is not known */
} fabric_cable;

/* It starts zeroed. */
typedef struct fabric {
    strings hosts;
    int switches;
    int *heights; /* by switch, from 1 for those next to hosts; or NULL to work them out */
    fabric_cable *cables;
    size_t cable_count, cable_capacity;
} fabric;

/* Turns a host's number into an end, and back. */
static inline int fabric_host(int host)
{
    return -1 - host;
}

fo_status fabric_add_cable(fabric *f, int a, int b, double gbs, fo_error *error);

/* Hosts do not forward, so one connected set of switches must reach them all. Sets `host` to the
 * first that the largest such set does not reach, or to -1. */
fo_status fabric_find_stranded(const fabric *f, int *host, fo_error *error);

typedef fo_status fabric_reader(const char *path, fabric *f, strings *warnings, fo_error *error);

/* The `open` of a kind whose argument names a file. After the PEs, the graph has a node for each
 * host, unless a host has one PE, and then the switches. */
fo_status fabric_open(fo_network *network, const char *argument, fabric_reader *read,
                      fo_error *error);

#endif
