/* The inside of an fo_machine. */
#ifndef API_MACHINE_H
#define API_MACHINE_H

#include "fanout/recording.h"
#include "topo/topology.h"

struct fo_machine {
    topology topology;
};

#endif
