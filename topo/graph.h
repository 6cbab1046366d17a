/* Any connected graph, with shortest routes that are computed on demand and cached. */
#ifndef TOPO_GRAPH_H
#define TOPO_GRAPH_H

#include "topo/topology.h"

#include <pthread.h>

enum { MAX_CABLES = 256, MAX_LEVELS = 16 };

/* One direction of one cable of a link. */
typedef struct arc {
    int from, to;
    int link_index;  /* in the list of links */
    fo_link link;    /* NaN where the network's cost applies */
    int class_index; /* in the topology's `classes`, or -1 */
    float width;     /* its bandwidth when the topology was opened, by which routes are chosen */
    uint8_t cable;   /* among the arcs with the same ends */
    bool is_one_way;
} arc;

typedef enum routing { ROUTING_UNSTATED, ROUTING_LOWEST, ROUTING_BALANCED } routing;

/* Where a PE comes when the PEs are sorted by their groups. Routes are spread by it. */
typedef struct pe_place {
    int host;    /* in that order; without host names, each PE counts as a host */
    int in_host; /* among the PEs of its host */
} pe_place;

typedef struct graph {
    int nodes;
    arc *arcs;
    size_t arc_count, arc_capacity;
    bool has_one_way, has_cables;
    routing routing;
    int first_forwarder; /* balanced routes pass through no lower node but the hosts at their ends
                          */
    strings host_names;
    int *host_of;     /* by PE: an index into `host_names`; or NULL */
    int *groups;      /* by level, then PE */
    pe_place *places; /* by PE; NULL if no routes are spread */
    int *coordinates; /* by PE, then dimension; or NULL */
    size_t *first;    /* by node: its first arc */
    arc *reversed;    /* the arcs with their ends swapped; `arcs` itself without one-way links */
    size_t *first_reversed;
    pthread_mutex_t lock; /* of all below, which finding a route may change */
    int *queue;
    struct balanced_routes *balanced; /* or NULL; the cache below is for the other routings */
    int rows;                         /* how many destinations are cached at once */
    int *distances; /* by row, then node: one more than the hops, or 0 if it was not reached */
    struct graph_search *searches; /* by row */
    int last_source;               /* the node for which the latest searches ran */
    int last_source_work;          /* the nodes that those searches visited */
    int cached_source;             /* a node whose first hops are all known, or -1 */
    int *first_hops;               /* by destination: which arc of `cached_source`, from 1 */
} graph;

/* These three return false without memory. */

/* Makes an empty graph the state of a topology that is being opened. */
bool graph_open(fo_network *network);

/* Adds one cable: the arc and, unless it is one-way, its opposite. */
bool graph_add_cable(graph *g, arc a);

/* Sorts the arcs by their ends, and indexes them by node. */
bool graph_index(graph *g);

/* Frees the graph with all that it holds. Accepts NULL. */
void graph_free(graph *g);

/* The first arc from one node to another, or NULL. */
const arc *graph_find_arc(const graph *g, int from, int to);

/* Sets `node` to the lowest that has no path to node 0, or none from it, or else to -1. Returns
 * false without memory. */
bool graph_find_unconnected(const graph *g, bool towards_first, int *node);

/* The fo_topology functions of a network whose state is a graph. */
int graph_next(const fo_network *network, int node, int destination, fo_link *link);
int graph_coordinate(const fo_network *network, int pe, int dimension);
int graph_group(const fo_network *network, int pe, int level);
void graph_close(fo_network *network);

/* The topology whose argument is the path of a fanout-topology/1 file. */
extern const fo_topology graph_file;

#endif
