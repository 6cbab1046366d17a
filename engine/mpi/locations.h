/* Where the ranks are. */
#ifndef ENGINE_MPI_LOCATIONS_H
#define ENGINE_MPI_LOCATIONS_H

#include "engine/mpi/agree.h"
#include "topo/ranks.h"

/* Collective. Sets `locations` to a new array, by rank. A host's number is its lowest rank, and a
 * rank's CPU is the one that it is running on. `outer_pe` is left at 0. */
fo_status mpi_find_locations(MPI_Comm comm, rank_location **locations, fo_error *error);

#endif
