/* Staging for the calls that move data: a dense copy of what the engine cannot use in place. */
#ifndef COMPAT_MPI_STAGING_H
#define COMPAT_MPI_STAGING_H

#include "compat/mpi/call.h"
#include "compat/mpi/packing.h"

typedef struct staged_block {
    elements data;
    char *packed;
    size_t bytes;
    bool is_result; /* it is unpacked after the call, and not packed before it */
    bool is_dense, owns_type;
} staged_block;

typedef struct staged_blocks {
    call_staging base;
    bool keeps_types; /* the program may free its own before the call ends */
    char *memory;
    size_t count;
    staged_block blocks[];
} staged_blocks;

/* With `bytes` of memory, and room for `blocks`. It ends the job if memory runs out. */
staged_blocks *staged_blocks_create(const char *name, call_form form, size_t bytes, size_t blocks);

void staged_blocks_add(staged_blocks *s, staged_block block);

#endif
