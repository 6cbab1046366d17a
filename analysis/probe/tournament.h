/* A round-robin tournament: every two subtrees meet once, while all the others are busy too. */
#ifndef ANALYSIS_PROBE_TOURNAMENT_H
#define ANALYSIS_PROBE_TOURNAMENT_H

#include "analysis/probe/survey.h"

/* Fills in the symmetric matrix `gbs`, by subtree. A rate that the links inside the two subtrees
 * limited is given as infinite. It also sets the rate of each host's link, or raises that of an
 * uplink which proves faster than was known. */
fo_status tournament_run(survey *s, float *gbs, fo_error *error);

#endif
