/* Finding a running process's host in a topology, by name. */
#ifndef TOPO_HOST_NAMES_H
#define TOPO_HOST_NAMES_H

#include "topo/hostlist.h"
#include "topo/topology.h"

typedef struct host_names {
    char host[MAX_HOST_NAME + 1];
    char slurm_node[MAX_HOST_NAME + 1]; /* empty outside Slurm */
} host_names;

/* Those of the calling process. */
host_names host_names_own(void);

typedef struct host_match {
    int first_pe;
    bool is_by_slurm_node;
} host_match;

/* For a topology with host names. Case is ignored. A whole name is preferred to a short name that
 * stands for a qualified one, and then the host name to Slurm's. It is FO_BAD_INPUT if no host
 * matches, or several do equally well. */
fo_status host_names_find(const topology *t, const host_names *names, host_match *found,
                          fo_error *error);

/* The PE of a host's rank number `index`. The ranks take the host's PEs in turn. */
int host_pe(const topology *t, int first_pe, int index);

#endif
