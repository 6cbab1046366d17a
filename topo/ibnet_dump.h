/* The records of what ibnetdiscover prints, and of ibsim's files. */
#ifndef TOPO_IBNET_DUMP_H
#define TOPO_IBNET_DUMP_H

#include "base/error.h"

#include <stddef.h>

typedef enum ibnet_type { IBNET_SWITCH, IBNET_ADAPTER, IBNET_ROUTER } ibnet_type;

typedef struct ibnet_node {
    ibnet_type type;
    const char *id, *description; /* the description may be "" */
    int ports;
    int line;
} ibnet_node;

/* One end's account of a cable. */
typedef struct ibnet_port {
    int node, port;
    const char *peer_id, *peer_description;
    int peer_port;
    double gbs; /* NaN if it is not known */
    int line;
} ibnet_port;

/* It starts zeroed. */
typedef struct ibnet_dump {
    ibnet_node *nodes;
    size_t node_count, node_capacity;
    ibnet_port *ports;
    size_t port_count, port_capacity;
    char *text; /* which the strings point into */
} ibnet_dump;

/* Checks each line by itself. Free `dump` whether or not this succeeds. */
fo_status ibnet_dump_read(const char *path, ibnet_dump *dump, fo_error *error);

void ibnet_dump_free(ibnet_dump *dump);

#endif
