#include "compat/mpi/packing.h"

#include "compat/mpi/gpu.h"
#include "compat/mpi/library.h"
#include "compat/mpi/type_map.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>

/* One element that is `count` of `type`, for counts past an int. */
static MPI_Datatype repeated(MPI_Count count, MPI_Datatype type)
{
    enum { BLOCK = 1 << 30 };
    MPI_Datatype block, whole;
    const MPI_Count extent = type_extent(type);
    PMPI(Type_contiguous)(count < BLOCK ? 1 : BLOCK, type, &block);
    PMPI(Type_create_struct)
    (2, (int[]){(int)(count / BLOCK), (int)(count % BLOCK)},
     (MPI_Aint[]){0, (MPI_Aint)((count - count % BLOCK) * extent)}, (MPI_Datatype[]){block, type},
     &whole);
    PMPI(Type_commit)(&whole);
    PMPI(Type_free)(&block);
    return whole;
}

static bool send_to_self(const elements *from, const elements *to)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    MPI_Datatype sent = repeated(from->count, from->type), received = repeated(to->count, to->type);
    pthread_mutex_lock(&lock);
    const int result = PMPI(Sendrecv)(from->buffer, 1, sent, 0, 0, to->buffer, 1, received, 0, 0,
                                      library.alone, MPI_STATUS_IGNORE);
    pthread_mutex_unlock(&lock);
    PMPI(Type_free)(&sent);
    PMPI(Type_free)(&received);
    return result == MPI_SUCCESS;
}

/* MPI_Pack counts in ints, and MPICH's refuses MPI_BOTTOM. Some libraries reach a GPU's memory
 * only in messages. */
static bool needs_message(const elements *e, size_t bytes)
{
    return bytes > INT_MAX || e->buffer == MPI_BOTTOM || gpu_runtime();
}

bool elements_pack(const elements *from, void *packed, size_t bytes)
{
    if (needs_message(from, bytes))
        return send_to_self(from, &(elements){packed, (MPI_Count)bytes, MPI_PACKED});
    return PMPI(Pack)(from->buffer, (int)from->count, from->type, packed, (int)bytes, &(int){0},
                      library.alone) == MPI_SUCCESS;
}

bool elements_unpack(const elements *to, const void *packed, size_t bytes)
{
    if (needs_message(to, bytes))
        return send_to_self(&(elements){(void *)packed, (MPI_Count)bytes, MPI_PACKED}, to);
    return PMPI(Unpack)(packed, (int)bytes, &(int){0}, to->buffer, (int)to->count, to->type,
                        library.alone) == MPI_SUCCESS;
}

static void copy_pairs(void *to, const void *from, size_t count, MPI_Datatype type)
{
    int size;
    MPI_Aint lower, extent, end;
    PMPI(Type_size)(type, &size);
    PMPI(Type_get_extent)(type, &lower, &extent);
    PMPI(Type_get_true_extent)(type, &lower, &end);
    const size_t value_bytes = (size_t)size - sizeof(int), index_at = (size_t)end - sizeof(int);
    for (size_t at = 0; at < count * (size_t)extent; at += (size_t)extent) {
        memcpy((char *)to + at, (const char *)from + at, value_bytes);
        memcpy((char *)to + at + index_at, (const char *)from + at + index_at, sizeof(int));
    }
}

bool elements_copy(void *to, const void *from, size_t count, MPI_Datatype type)
{
    if (gpu_runtime())
        return send_to_self(&(elements){(void *)from, (MPI_Count)count, type},
                            &(elements){to, (MPI_Count)count, type});
    copy_pairs(to, from, count, type);
    return true;
}
