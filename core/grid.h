/* The PE set as a grid, computed on first use. */
#ifndef CORE_GRID_H
#define CORE_GRID_H

#include "core/dimensions.h"

/* Cells are numbered by row: the last dimension varies fastest. */
typedef struct grid {
    fo_grid shape; /* has no dimensions until it is computed */
    int stride[FO_MAX_DIMENSIONS];
    int *cell_of; /* by PE */
    int *pe_in;   /* by cell */
    bool is_ranked;
    dimension_ranking ranking; /* computed apart from the rest, by dimensions_of */
} grid;

/* Accepts a zeroed grid. */
void grid_free(grid *g);

#endif
