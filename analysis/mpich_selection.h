/* MPICH's selection file, for MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE. It replaces the whole of
 * the tree that is built into the library, so the rules are put into a copy of that tree. */
#ifndef ANALYSIS_MPICH_SELECTION_H
#define ANALYSIS_MPICH_SELECTION_H

#include "analysis/winners.h"

#include <jansson.h>
#include <stdio.h>

/* Reads the tree from MPICH's shared library, or from a selection file. If `path` is NULL, it takes
 * the library of the first MPICH in PATH, and says which in `notes`. */
fo_status mpich_read_tree(const char *path, json_t **tree, strings *notes, fo_error *error);

/* As winners_find, among `native` and the algorithms that `tree` also has. The ranges point into
 * `permitted`, which starts zeroed and shares the texts of `r`. */
fo_status mpich_find_winners(const results *r, const json_t *tree, results *permitted,
                             size_ranges *found, strings *warnings, fo_error *error);

/* Puts those ranges into the tree, and writes it. */
fo_status mpich_write(const size_ranges *all, json_t *tree, FILE *out, fo_error *error);

#endif
