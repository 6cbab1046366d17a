#include "compat/mpi/operators.h"

#include "base/memory.h"
#include "compat/mpi/call.h"

#include <pthread.h>
#include <stdlib.h>

/* Operands are copied in chunks, which stay in the first-level cache. */
enum { CHUNK_BYTES = 8 << 10, STAND_IN_BUCKETS = 1021 };

/* Where some elements lie, in bytes from their buffer's address. Both are multiples of a cache
 * line, so that a copy has every member aligned. */
typedef struct span {
    MPI_Count first, bytes;
} span;

/* A function may copy whole structures, so this has the padding as well as the data. */
static span span_of(MPI_Datatype type, size_t *count)
{
    MPI_Count lower, extent, data_lower, data_extent;
    PMPI(Type_get_extent_x)(type, &lower, &extent);
    PMPI(Type_get_true_extent_x)(type, &data_lower, &data_extent);
    *count = MIN(*count, MAX(CHUNK_BYTES / MAX((size_t)llabs(extent), 1), 1));
    const MPI_Count last = (MPI_Count)(*count - 1) * extent;
    const MPI_Count first = (MIN(lower, data_lower) + MIN(last, 0)) & -LINE_BYTES,
                    end = MAX(lower + extent, data_lower + data_extent) + MAX(last, 0);
    return (span){first, (MPI_Count)round_up((size_t)(end - first), LINE_BYTES)};
}

static void *buffer_in(const char *memory, span s)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the lower bound may be an address
    return (void *)((uintptr_t)memory - (uintptr_t)s.first);
}

static void reduce_local(const library_operator *o, void *left, void *right, size_t count)
{
    if (PMPI(Reduce_local)(left, right, (int)count, o->type, o->op) != MPI_SUCCESS)
        call_abort(o->routine, FO_FAILED, "the MPI library cannot apply the operator");
}

bool operator_pack(const library_operator *o, const elements *from, void *packed)
{
    const size_t bytes = (size_t)from->count * o->layout.size;
    if (!o->map || !o->map->is_known)
        return elements_pack(from, packed, bytes);
    const strided array = type_map_array(o->map, (size_t)from->count);
    strided_pack(&array, (uintptr_t)from->buffer, 0, packed, bytes);
    return true;
}

bool operator_unpack(const library_operator *o, const elements *to, const void *packed)
{
    const size_t bytes = (size_t)to->count * o->layout.size;
    if (!o->map || !o->map->is_known)
        return elements_unpack(to, packed, bytes);
    const strided array = type_map_array(o->map, (size_t)to->count);
    strided_unpack(&array, (uintptr_t)to->buffer, 0, packed, bytes);
    return true;
}

static void combine_with_gaps(const library_operator *o, char *to, const char *left,
                              const char *right, size_t count, void *in, void *inout)
{
    const elements first = {in, (MPI_Count)count, o->type},
                   second = {inout, (MPI_Count)count, o->type};
    call_check_copy(o->routine,
                    operator_unpack(o, &first, left) && operator_unpack(o, &second, right));
    reduce_local(o, in, inout, count);
    call_check_copy(o->routine, operator_pack(o, &second, to));
}

/* MPI's functions replace the right operand. The left one is always a copy, since a function may
 * write to it, and it may be the program's input, or shared memory that other ranks read. */
static void combine(void *to, const void *left, const void *right, size_t count, void *context)
{
    const library_operator *const o = context;
    const size_t size = o->layout.size;
    size_t chunk = MIN(count, MAX(CHUNK_BYTES / size, 1));
    const span s = o->layout.is_dense ? (span){0, (MPI_Count)round_up(chunk * size, LINE_BYTES)}
                                      : span_of(o->type, &chunk);
    const size_t needed = (size_t)s.bytes * (o->layout.is_dense ? 1 : 2);
    _Alignas(LINE_BYTES) char on_stack[2 * (CHUNK_BYTES + 2 * LINE_BYTES)];
    char *const memory = needed <= sizeof on_stack
                             ? on_stack
                             : call_memory(o->routine, aligned_alloc(LINE_BYTES, needed));
    for (size_t done = 0; done < count; done += chunk) {
        const size_t n = MIN(chunk, count - done), at = done * size;
        if (!o->layout.is_dense) {
            combine_with_gaps(o, (char *)to + at, (const char *)left + at, (const char *)right + at,
                              n, buffer_in(memory, s), buffer_in(memory + s.bytes, s));
            continue;
        }
        unstage_piece(memory, (const char *)left + at, n * size);
        if (to != right)
            unstage_piece((char *)to + at, (const char *)right + at, n * size);
        reduce_local(o, memory, (char *)to + at, n);
    }
    if (memory != on_stack)
        free(memory);
}

bool operator_is_stand_in(const fo_op *op)
{
    return op->function == combine;
}

typedef struct stand_in {
    fo_op op;
    struct stand_in *next;
} stand_in;

/* Plans are found by their operator's address, so a stand-in lasts as long as the process. Threads
 * that add the same one at once only get plans of their own. */
static const fo_op *stand_in_for(size_t element_size, bool commutative)
{
    static stand_in *_Atomic buckets[STAND_IN_BUCKETS];
    stand_in *_Atomic *const bucket = &buckets[element_size % STAND_IN_BUCKETS];
    stand_in *s = *bucket;
    while (s && (s->op.element_size != element_size || s->op.commutative != commutative))
        s = s->next;
    if (s)
        return &s->op;
    s = call_memory("a reduction", malloc(sizeof *s));
    *s = (stand_in){{combine, NULL, element_size, commutative, "user", "user"}, *bucket};
    while (!atomic_compare_exchange_weak(bucket, &s->next, s))
        continue;
    return &s->op;
}

const fo_op *operator_find(MPI_Op op, MPI_Datatype type, type_layout *layout, const char **why)
{
    const fo_op *kernel = NULL;
    int commutative = true;
    *why = BAD_ARGUMENTS;
    if (op == MPI_OP_NULL || !op || op == MPI_REPLACE || op == MPI_NO_OP ||
        !datatype_layout(type, layout))
        return NULL;
    if (!operator_is_predefined(op))
        PMPI(Op_commutative)(op, &commutative);
    else if (!library_defines(op, type, &kernel))
        return *why = "the predefined operator is not defined on the datatype", NULL;
    /* No message splits an element. */
    if (layout->size > MAX_MESSAGE_BYTES)
        return *why = "an element has more than 1 GiB", NULL;
    return kernel ? kernel : stand_in_for(MAX(layout->size, 1), commutative);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static library_operator *_Atomic held;

/* A function may compare its datatype with the program's handles, so a copy would not do. A type
 * that is made from it keeps the handle itself valid, since the libraries count references. */
void operator_open(library_operator *o, bool is_blocking)
{
    o->map = o->layout.is_dense ? NULL : type_map_of(o->type);
    if (is_blocking)
        return;
    PMPI(Type_contiguous)(1, o->type, &o->holder);
    o->is_held = true;
    pthread_mutex_lock(&lock);
    if ((o->next = held))
        o->next->previous = o;
    held = o;
    pthread_mutex_unlock(&lock);
}

/* Frees the operator, or leaves that to a call that holds it. */
static int free_op(MPI_Op *op)
{
    library_operator *o = NULL;
    if (held && op && !operator_is_predefined(*op)) {
        pthread_mutex_lock(&lock);
        for (o = held; o && o->op != *op;)
            o = o->next;
        if (o)
            o->was_freed = true;
        pthread_mutex_unlock(&lock);
    }
    if (!o)
        return PMPI(Op_free)(op);
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

void operator_close(library_operator *o)
{
    type_map_release(o->map);
    if (!o->is_held)
        return;
    pthread_mutex_lock(&lock);
    if (o->next)
        o->next->previous = o->previous;
    if (o->previous)
        o->previous->next = o->next;
    else
        held = o->next;
    pthread_mutex_unlock(&lock);
    PMPI(Type_free)(&o->holder);
    if (o->was_freed)
        free_op(&o->op);
}

INTERPOSED int MPI_Op_free(MPI_Op *op)
{
    return NEXT_TOOL_OR(free_op, "MPI_Op_free")(op);
}

/* It does the same even without a tool, since the Fortran bindings call this name. */
INTERPOSED int PMPI_Op_free(MPI_Op *op)
{
    return free_op(op);
}
