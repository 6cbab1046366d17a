/* The operators that fanout has no kernel for, above all the program's own. The MPI library applies
 * them, in MPI_Reduce_local, since it knows how each language's functions are called.
 *
 * Their operands travel packed, so ranks may lay them out differently. A program may make a new
 * operator for each call, so a plan holds a stand-in, which has only an element size and says
 * whether it commutes. The task gives it the call's `library_operator` as its context. */
#ifndef COMPAT_MPI_OPERATORS_H
#define COMPAT_MPI_OPERATORS_H

#include "compat/mpi/datatypes.h"
#include "compat/mpi/packing.h"
#include "compat/mpi/type_map.h"

typedef struct library_operator {
    const char *routine; /* for messages */
    MPI_Op op;
    MPI_Datatype type;
    type_layout layout;
    type_map *map; /* NULL if the type is dense */

    /* The rest is for a call that is not blocking. */
    bool is_held, was_freed;
    MPI_Datatype holder;
    struct library_operator *previous, *next;
} library_operator;

/* For a call that operator_for does not know. Returns a kernel after all, or a stand-in, or NULL
 * and the reason. */
const fo_op *operator_find(MPI_Op op, MPI_Datatype type, type_layout *layout, const char **why);

bool operator_is_stand_in(const fo_op *op);

/* `o` has its first four members. Unless the call `is_blocking`, both handles then stay valid until
 * operator_close, even if the program frees them. */
void operator_open(library_operator *o, bool is_blocking);

/* Accepts one that was not opened. */
void operator_close(library_operator *o);

/* Between elements of the operator's type, in host memory, and their packed form. They return
 * whether they could. */
bool operator_pack(const library_operator *o, const elements *from, void *packed);
bool operator_unpack(const library_operator *o, const elements *to, const void *packed);

#endif
