/* The switches above a node, from Slurm's SLURM_TOPOLOGY_ADDR and SLURM_TOPOLOGY_ADDR_PATTERN. */
#ifndef TOPO_SLURM_ADDRESS_H
#define TOPO_SLURM_ADDRESS_H

#include "topo/host_names.h"

enum { MAX_SWITCH_LEVELS = 7 };

/* Hashes stand for the names, so that all hosts' addresses are small and have one size. */
typedef struct slurm_address {
    uint64_t node; /* 0 if the address names no switch or block */

    /* From the node's own switch upwards. A hash covers the switches above it too. Where a level
     * has no switch, the one below is repeated. */
    uint64_t switches[MAX_SWITCH_LEVELS];
} slurm_address;

/* Either text may be NULL. A hostlist of several switches counts as one switch. Switches above the
 * lowest MAX_SWITCH_LEVELS are left out. */
slurm_address slurm_address_read(const char *address, const char *pattern, const host_names *own);

/* The tree that has a PE for each address, with the default costs of `cluster:`. Several top
 * switches are joined by one more. Close `t` whether or not this succeeds. */
fo_status slurm_addresses_open(const slurm_address *addresses, int count, topology *t,
                               fo_error *error);

#endif
