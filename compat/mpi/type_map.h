/* Where the bytes of a datatype lie, so that any part of its packed form can be made on its own.
 * MPI_Pack can only pack whole elements, and a buffer may be one huge element. */
#ifndef COMPAT_MPI_TYPE_MAP_H
#define COMPAT_MPI_TYPE_MAP_H

#include "compat/mpi/strided.h"
#include "engine/mpi/pmpi.h"

ptrdiff_t type_extent(MPI_Datatype type);

/* How a type was made. */
int type_combiner(MPI_Datatype type);
bool combiner_is_predefined(int combiner);

typedef struct type_map {
    _Atomic unsigned references;
    size_t size;
    ptrdiff_t extent;
    bool is_known; /* false if only the MPI library can pack it */
    strided element;
    struct strided_list *lists;
} type_map;

/* A reference, which outlasts the type; NULL if that is not a committed datatype.
 * A derived type keeps its map in an attribute. Any thread may call these. */
type_map *type_map_of(MPI_Datatype type);

/* Accepts NULL. */
void type_map_release(type_map *map);

/* `count` elements of a known map. */
strided type_map_array(const type_map *map, size_t count);

#endif
