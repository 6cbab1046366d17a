/* Finds the subtrees that hang on one switch: no other traffic slows a transfer between them. */
#ifndef ANALYSIS_PROBE_SIBLINGS_H
#define ANALYSIS_PROBE_SIBLINGS_H

#include "analysis/probe/survey.h"

/* Sets each subtree's entry in `groups` to the first of its siblings. It overwrites `gbs`, the
 * tournament's matrix. */
fo_status siblings_find(survey *s, float *gbs, int *groups, fo_error *error);

#endif
