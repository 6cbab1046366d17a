/* The classes of links that cluster:, slurm: and ibnet: share. */
#ifndef TOPO_LINK_CLASSES_H
#define TOPO_LINK_CLASSES_H

#include "topo/topology.h"

enum {
    CLASS_INNER,  /* between a PE and its host */
    CLASS_NIC,    /* between a host and a switch */
    CLASS_UPLINK, /* between two switches */
};

/* Twice the rate of a node's link, so a rack of more than two nodes is oversubscribed. */
static const fo_link UPLINK_DEFAULTS = {.latency_us = 2, .bandwidth_gbs = 20};

/* Names the classes, and gives `inner` its default costs. */
fo_status link_classes_open(topology *t, fo_error *error);

/* Gives a class default costs. They yield to any cost that the user gave, a bare one too. */
fo_status link_class_set_defaults(topology *t, int class_index, fo_link defaults, fo_error *error);

#endif
