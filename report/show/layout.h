/* Where a topology's nodes go on the page. */
#ifndef REPORT_SHOW_LAYOUT_H
#define REPORT_SHOW_LAYOUT_H

#include "analysis/flows.h"

/* The most PEs in a picture. Of a larger topology, only the set and its routes are drawn. */
enum { MAX_DRAWN_PES = 1024 };

/* In pixels, from the lower left of the drawing. */
typedef struct point2d {
    double x, y;
} point2d;

typedef struct placed_node {
    int node;
    int position; /* in the set, or -1 */
    int layer;    /* the hops to the nearest PE */
    point2d at;
} placed_node;

typedef enum arrangement { ON_GRID, ON_CIRCLE, IN_LAYERS } arrangement;

typedef struct layout {
    arrangement arrangement;
    placed_node *nodes; /* sorted by node */
    size_t count, capacity;
    flows links; /* those that routes use, in one direction each */
    double width, height;
    double pitch; /* between neighbours */
} layout;

/* Free `l` whether or not this succeeds. */
fo_status layout_find(const pe_set *set, layout *l, fo_error *error);

void layout_free(layout *l);

/* Whether the links are too many to draw, as those of `full` are. */
bool layout_is_dense(const layout *l);

/* The node must be a member of the set, or on a route between two. */
placed_node *layout_node(const layout *l, int node);

#endif
