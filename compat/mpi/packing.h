/* Moving the data of a program's buffers, and none of the gaps in them. */
#ifndef COMPAT_MPI_PACKING_H
#define COMPAT_MPI_PACKING_H

#include "engine/mpi/pmpi.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct elements {
    void *buffer;
    MPI_Count count;
    MPI_Datatype type;
} elements;

/* Between elements and `bytes` dense ones. They return whether the MPI library could. */
bool elements_pack(const elements *from, void *packed, size_t bytes);
bool elements_unpack(const elements *to, const void *packed, size_t bytes);

/* For a reduction's operands that the engine cannot use where they are: any predefined type in a
 * GPU's memory, or the padded pairs of a value and an int, such as MPI_DOUBLE_INT. */
bool elements_copy(void *to, const void *from, size_t count, MPI_Datatype type);

#endif
