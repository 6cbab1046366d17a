/* fanout: a workbench for collective algorithms. This is the one header that programs and
 * plug-ins include. */
#ifndef FANOUT_H
#define FANOUT_H

#include "fanout/algorithm.h"
#include "fanout/error.h"
#include "fanout/ops.h"
#include "fanout/recording.h"
#include "fanout/topology.h"

#endif
