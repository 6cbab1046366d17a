/* Where the ranks of MPI_COMM_WORLD are in the topology that joins their hosts. */
#ifndef COMPAT_MPI_PLACEMENT_H
#define COMPAT_MPI_PLACEMENT_H

#include "topo/ranks.h"

/* Collective, and all ranks get the same status. Sets `outer_pe` in each rank's location. Without
 * FANOUT_TOPOLOGY, it first opens the outer topology from Slurm's variables, if they give one. */
fo_status place_ranks(outer_topology *outer, rank_location *locations, fo_error *error);

#endif
