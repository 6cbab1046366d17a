/* Matching the launcher's ranks with the PEs of a topology that names its hosts. */
#ifndef BACKENDS_MPI_BY_NAME_H
#define BACKENDS_MPI_BY_NAME_H

#include "backends/backend.h"
#include "backends/mpi/job_format.h"

/* Does nothing without host names. Otherwise it sets `ranks_by_name` so that each PE of the set is
 * a rank on that PE's host, and reorders `infos` from rank order to match. It is FO_BAD_INPUT if
 * the launcher put the ranks on other hosts, or other numbers of them. */
fo_status place_by_name(const pe_set *set, rank_info *infos, placement *p, fo_error *error);

#endif
