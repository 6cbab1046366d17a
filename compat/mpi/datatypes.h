/* MPI's datatypes and operators, in fanout's terms. */
#ifndef COMPAT_MPI_DATATYPES_H
#define COMPAT_MPI_DATATYPES_H

#include "base/error.h"
#include "engine/mpi/pmpi.h"
#include "fanout/ops.h"

void datatypes_start(void);

typedef struct type_layout {
    size_t size;   /* the bytes of data in one element */
    bool is_dense; /* in an array of them, those bytes are all there is, in order */
} type_layout;

/* NULL unless both are predefined, the MPI library takes the operator on the type, and fanout has a
 * kernel for them. */
const fo_op *operator_for(MPI_Op op, MPI_Datatype type, type_layout *layout);

bool operator_is_predefined(MPI_Op op);

/* Whether the MPI library takes a predefined operator on a committed type that is not derived. If
 * so, `kernel` is fanout's, or NULL. */
bool library_defines(MPI_Op op, MPI_Datatype type, const fo_op **kernel);

/* False for a handle that is no committed datatype. */
bool datatype_layout(MPI_Datatype type, type_layout *layout);

#endif
