/* Staging for the calls that move data. Data that is not dense is packed in pieces as it is sent.
 * It is packed into a whole copy only for other hosts, a GPU, or a type whose map is not known. */
#ifndef COMPAT_MPI_STAGING_H
#define COMPAT_MPI_STAGING_H

#include "compat/mpi/call.h"
#include "compat/mpi/packing.h"
#include "engine/program_builder.h"

typedef struct staged_blocks staged_blocks;

/* Gives the call a staging with room for `blocks`. These functions end the job if memory runs out.
 */
staged_blocks *staged_blocks_create(prepared_call *call, call_form form, size_t blocks);

/* How a call uses a block, joined by |. IS_COPIED asks for a whole copy. */
enum { IS_INPUT = 1, IS_RESULT = 2, IS_COPIED = 4 };

/* Where the engine finds the `bytes` of valid data, which are not 0: at the address `offset`, or
 * else through a packer. */
data_place staged_blocks_add(staged_blocks *s, elements data, size_t bytes, unsigned use);

/* The staging takes over one reference to the program. */
void staged_blocks_keep(staged_blocks *s, program *p);

#endif
