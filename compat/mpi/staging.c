#include "compat/mpi/staging.h"

#include "compat/mpi/type_map.h"

#include <stdlib.h>

typedef struct staged_block {
    packer packer; /* first, so that its address is the block's */
    type_map *map; /* NULL if the MPI library packs it */
    strided array;
    elements data;
    size_t bytes;
    char *copy; /* or NULL */
    unsigned use;
} staged_block;

struct staged_blocks {
    call_staging base;
    const char *name;
    bool keeps_types; /* the program may free its own before the call ends */
    bool has_gpu, spans_hosts;
    program *program;
    size_t count;
    staged_block blocks[];
};

static void pack(const packer *p, size_t offset, void *to, size_t bytes)
{
    const staged_block *const b = (const staged_block *)p;
    strided_pack(&b->array, (uintptr_t)b->data.buffer, offset, to, bytes);
}

static void unpack(const packer *p, size_t offset, const void *from, size_t bytes)
{
    const staged_block *const b = (const staged_block *)p;
    strided_unpack(&b->array, (uintptr_t)b->data.buffer, offset, from, bytes);
}

static bool pack_inputs(call_staging *base)
{
    const staged_blocks *const s = (staged_blocks *)base;
    for (const staged_block *b = s->blocks; b < s->blocks + s->count; b++) {
        if (!b->copy || !(b->use & IS_INPUT))
            continue;
        if (b->map)
            pack(&b->packer, 0, b->copy, b->bytes);
        else if (!elements_pack(&b->data, b->copy, b->bytes))
            return false;
    }
    return true;
}

static bool unpack_results(call_staging *base)
{
    const staged_blocks *const s = (staged_blocks *)base;
    for (const staged_block *b = s->blocks; b < s->blocks + s->count; b++) {
        if (!b->copy || !(b->use & IS_RESULT))
            continue;
        if (b->map)
            unpack(&b->packer, 0, b->copy, b->bytes);
        else if (!elements_unpack(&b->data, b->copy, b->bytes))
            return false;
    }
    return true;
}

static void release(call_staging *base)
{
    staged_blocks *const s = (staged_blocks *)base;
    for (staged_block *b = s->blocks; b < s->blocks + s->count; b++) {
        if (!b->map && s->keeps_types)
            PMPI(Type_free)(&b->data.type);
        type_map_release(b->map);
        free(b->copy);
    }
    program_release(s->program);
    free(s);
}

staged_blocks *staged_blocks_create(prepared_call *call, call_form form, size_t blocks)
{
    staged_blocks *const s =
        call_memory(call->name, malloc(sizeof *s + blocks * sizeof *s->blocks));
    *s = (staged_blocks){{pack_inputs, unpack_results, release, NULL},
                         call->name,
                         form != BLOCKING,
                         gpu_runtime(),
                         .spans_hosts = call->communicator->members.spans_hosts};
    call->staging = &s->base;
    return s;
}

data_place staged_blocks_add(staged_blocks *s, elements data, size_t bytes, unsigned use)
{
    staged_block *const b = &s->blocks[s->count++];
    *b = (staged_block){{pack, unpack},
                        s->has_gpu ? NULL : type_map_of(data.type),
                        .data = data,
                        .bytes = bytes,
                        .use = use};
    if (b->map && b->map->is_known) {
        b->array = type_map_array(b->map, (size_t)data.count);
        if (!(use & IS_COPIED) && strided_is_dense(&b->array))
            return (data_place){(uintptr_t)data.buffer + (uintptr_t)b->array.offset,
                                .packer = NULL};
        if (!(use & IS_COPIED) && !s->spans_hosts)
            return (data_place){.packer = &b->packer};
    } else {
        type_map_release(b->map);
        b->map = NULL;
    }
    /* MPI_Type_dup would run the copy callbacks of the program's attributes. */
    if (!b->map && s->keeps_types) {
        PMPI(Type_contiguous)(1, data.type, &b->data.type);
        PMPI(Type_commit)(&b->data.type);
    }
    b->copy = call_memory(s->name, malloc(bytes));
    return (data_place){(uintptr_t)b->copy, .packer = NULL};
}

void staged_blocks_keep(staged_blocks *s, program *p)
{
    s->program = p;
}
