/* The summary that `fanout probe` prints. */
#ifndef REPORT_PROBE_REPORT_H
#define REPORT_PROBE_REPORT_H

#include "analysis/probe/cluster.h"

/* Prints the racks, their hosts and the costs, and what the measurements cannot tell apart. */
void probe_report(const probed_cluster *c);

#endif
