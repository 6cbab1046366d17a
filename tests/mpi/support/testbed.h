/* The start of a command line that runs on scripts/testbed. MPI_LAUNCHER uses its hosts. */
#ifndef TESTS_MPI_SUPPORT_TESTBED_H
#define TESTS_MPI_SUPPORT_TESTBED_H

#include "tests/support/command.h"

/* Links have no limit unless later options give one. */
#define TESTBED                                                                                    \
    "'" FANOUT_SOURCE "/scripts/testbed' --mpi " MPI_LIBRARY " --host-mbit 0 --uplink-mbit 0 "
#define TWO_HOSTS(ranks_per_host) TESTBED "--racks 0,0 --ranks-per-host " ranks_per_host " "

/* The script's status where the machine cannot make the hosts. */
enum { NO_TESTBED = 77 };

static inline void skip_without_testbed(finished run)
{
    skip_if(run.status == NO_TESTBED, run.err);
}

#endif
