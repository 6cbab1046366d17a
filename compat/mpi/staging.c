#include "compat/mpi/staging.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static bool pack_inputs(call_staging *base)
{
    const staged_blocks *const s = (staged_blocks *)base;
    for (const staged_block *b = s->blocks; b < s->blocks + s->count; b++)
        if (!b->is_result && b->is_dense)
            memmove(b->packed, b->data.buffer, b->bytes);
        else if (!b->is_result && !elements_pack(&b->data, b->packed, b->bytes))
            return false;
    return true;
}

static bool unpack_results(call_staging *base)
{
    const staged_blocks *const s = (staged_blocks *)base;
    for (const staged_block *b = s->blocks; b < s->blocks + s->count; b++)
        if (b->is_result && b->is_dense)
            memcpy(b->data.buffer, b->packed, b->bytes);
        else if (b->is_result && !elements_unpack(&b->data, b->packed, b->bytes))
            return false;
    return true;
}

static void release(call_staging *base)
{
    staged_blocks *const s = (staged_blocks *)base;
    for (staged_block *b = s->blocks; b < s->blocks + s->count; b++)
        if (b->owns_type)
            PMPI(Type_free)(&b->data.type);
    free(s->memory);
    free(s);
}

staged_blocks *staged_blocks_create(const char *name, call_form form, size_t bytes, size_t blocks)
{
    staged_blocks *const s = call_memory(name, malloc(sizeof *s + blocks * sizeof *s->blocks));
    *s = (staged_blocks){{pack_inputs, unpack_results, release},
                         form != BLOCKING,
                         .memory = call_memory(name, malloc(MAX(bytes, 1)))};
    return s;
}

void staged_blocks_add(staged_blocks *s, staged_block block)
{
    if (!block.bytes)
        return;
    /* MPI_Type_dup would run the copy callbacks of the program's attributes. */
    block.owns_type = s->keeps_types && !block.is_dense;
    if (block.owns_type) {
        PMPI(Type_contiguous)(1, block.data.type, &block.data.type);
        PMPI(Type_commit)(&block.data.type);
    }
    s->blocks[s->count++] = block;
}
