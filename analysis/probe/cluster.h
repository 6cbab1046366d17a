/* Measures the cluster that a launch of the MPI workers runs on. */
#ifndef ANALYSIS_PROBE_CLUSTER_H
#define ANALYSIS_PROBE_CLUSTER_H

#include "analysis/probe/switches.h"
#include "backends/mpi/probe.h"

typedef struct probed_host {
    const char *name; /* within the launch */
    int size, *ranks;
} probed_host;

typedef struct probed_cluster {
    int pes, host_count;
    probed_host *hosts; /* in the order of their first ranks */
    int *ranks;         /* what the hosts point into */
    int *host_of;       /* by rank */
    switch_tree tree;

    /* Its latency and bandwidth are those of the link from a PE to its host. */
    fo_costs costs;
    double idle_overhead_us; /* when only one pair sends */
    link_sharing sharing;    /* given only if there are several hosts */
    double *latency_us;      /* by level: of the link from a node of that level to its parent */
    size_t rounds;
} probed_cluster;

/* Called before each round, which counts from 1. */
typedef void probe_progress(const char *stage, size_t round);

/* Free `c` whether or not this succeeds. */
fo_status cluster_probe(mpi_launch *m, probe_progress *progress, probed_cluster *c,
                        fo_error *error);

/* Accepts a zeroed cluster. */
void cluster_free(probed_cluster *c);

/* A file_writer of a probed_cluster, as a fanout-topology/1 graph. */
fo_status cluster_write(FILE *out, const void *cluster, fo_error *error);

#endif
