#include "compat/mpi/datatypes.h"

#include "base/memory.h"
#include "compat/mpi/library.h"
#include "compat/mpi/type_map.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { OPERATIONS = 12, SLOT_BITS = 8, SLOTS = 1 << SLOT_BITS };

typedef struct predefined {
    MPI_Datatype type;
    bool is_used;
    uint16_t taken; /* a bit for each operation that the library takes */
    type_layout layout;
    const fo_op *ops[OPERATIONS];
} predefined;

static predefined table[SLOTS];
static MPI_Op operations[OPERATIONS];

/* A handle is an integer in some libraries, and a pointer in others. */
static predefined *slot_for(MPI_Datatype type)
{
    size_t i =
        (size_t)((uint64_t)(uintptr_t)type * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SLOT_BITS));
    while (table[i].is_used && table[i].type != type)
        i = (i + 1) % SLOTS;
    return &table[i];
}

/* Libraries differ in what they allow beyond the standard, and their errors are to stay errors. */
static bool library_takes(MPI_Op op, MPI_Datatype type)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    long double element[4] = {0};
    pthread_mutex_lock(&lock);
    const int result = PMPI(Allreduce)(MPI_IN_PLACE, element, 1, type, op, library.alone);
    pthread_mutex_unlock(&lock);
    return result == MPI_SUCCESS;
}

/* The kernels' true is 1, and some Fortran compilers' is -1. */
static const char *name_of_logicals(void)
{
    int64_t left = -1, right = 0;
    return MPI_LOGICAL != MPI_DATATYPE_NULL && library_takes(MPI_LOR, MPI_LOGICAL) &&
                   PMPI(Reduce_local)(&left, &right, 1, MPI_LOGICAL, MPI_LOR) == MPI_SUCCESS &&
                   __builtin_popcountll((uint64_t)right) == 1
               ? "int"
               : NULL;
}

/* `name` is fanout's, or "int" or "uint" for an integer of the type's size, or NULL for a type
 * without kernels. Fortran's sizes depend on its compiler, so all sizes are checked. */
static void add(MPI_Datatype type, const char *name)
{
    static const char *const NAMES[OPERATIONS] = {"sum",  "max",  "min",    "prod",
                                                  "land", "lor",  "lxor",   "band",
                                                  "bor",  "bxor", "maxloc", "minloc"};
    int size = 0;
    if (type == MPI_DATATYPE_NULL || PMPI(Type_size)(type, &size) != MPI_SUCCESS || !size)
        return;
    predefined *const p = slot_for(type);
    *p =
        (predefined){type, true, 0, {(size_t)size, (size_t)type_extent(type) == (size_t)size}, {0}};
    char sized[32];
    const bool is_integer = name && (strcmp(name, "int") == 0 || strcmp(name, "uint") == 0);
    snprintf(sized, sizeof sized, is_integer ? "%s%d" : "%s", name ? name : "none", 8 * size);
    for (size_t i = 0; i < OPERATIONS; i++) {
        if (!library_takes(operations[i], type))
            continue;
        p->taken |= (uint16_t)(1U << i);
        if (!name || fo_op_find(NAMES[i], sized, &p->ops[i], NULL) != FO_OK ||
            fo_op_element_size(p->ops[i]) != (size_t)type_extent(type))
            p->ops[i] = NULL;
    }
}

void datatypes_start(void)
{
    const MPI_Op ops[OPERATIONS] = {MPI_SUM,  MPI_MAX,  MPI_MIN, MPI_PROD, MPI_LAND,   MPI_LOR,
                                    MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};
    const char *const logical = name_of_logicals();
    const struct {
        MPI_Datatype type;
        const char *name;
    } types[] = {
        {MPI_DOUBLE, "double"},
        {MPI_FLOAT, "float"},
        {MPI_INT, "int"},
        {MPI_BYTE, "byte"},
        {MPI_CHAR, CHAR_MIN < 0 ? "int" : "uint"},
        {MPI_SIGNED_CHAR, "int"},
        {MPI_SHORT, "int"},
        {MPI_LONG, "int"},
        {MPI_LONG_LONG, "int"},
        {MPI_INT8_T, "int"},
        {MPI_INT16_T, "int"},
        {MPI_INT32_T, "int"},
        {MPI_INT64_T, "int"},
        {MPI_AINT, "int"},
        {MPI_OFFSET, "int"},
        {MPI_COUNT, "int"},
        {MPI_UNSIGNED_CHAR, "uint"},
        {MPI_UNSIGNED_SHORT, "uint"},
        {MPI_UNSIGNED, "uint"},
        {MPI_UNSIGNED_LONG, "uint"},
        {MPI_UNSIGNED_LONG_LONG, "uint"},
        {MPI_UINT8_T, "uint"},
        {MPI_UINT16_T, "uint"},
        {MPI_UINT32_T, "uint"},
        {MPI_UINT64_T, "uint"},
        {MPI_LONG_DOUBLE, "long-double"},
        {MPI_C_BOOL, "bool"},
        {MPI_CXX_BOOL, "bool"},
        {MPI_C_FLOAT_COMPLEX, "float-complex"},
        {MPI_C_DOUBLE_COMPLEX, "double-complex"},
        {MPI_C_LONG_DOUBLE_COMPLEX, "long-double-complex"},
        {MPI_CXX_FLOAT_COMPLEX, "float-complex"},
        {MPI_CXX_DOUBLE_COMPLEX, "double-complex"},
        {MPI_CXX_LONG_DOUBLE_COMPLEX, "long-double-complex"},
        {MPI_FLOAT_INT, "float-int"},
        {MPI_DOUBLE_INT, "double-int"},
        {MPI_LONG_INT, "long-int"},
        {MPI_2INT, "2int"},
        {MPI_SHORT_INT, "short-int"},
        {MPI_LONG_DOUBLE_INT, "long-double-int"},
        {MPI_INTEGER, "int"},
        {MPI_REAL, "float"},
        {MPI_DOUBLE_PRECISION, "double"},
        {MPI_COMPLEX, "float-complex"},
        {MPI_DOUBLE_COMPLEX, "double-complex"},
        {MPI_2INTEGER, "2int"},
        {MPI_2REAL, "2float"},
        {MPI_2DOUBLE_PRECISION, "2double"},
#ifdef MPI_INTEGER1
        {MPI_INTEGER1, "int"},
#endif
#ifdef MPI_INTEGER2
        {MPI_INTEGER2, "int"},
#endif
#ifdef MPI_INTEGER4
        {MPI_INTEGER4, "int"},
#endif
#ifdef MPI_INTEGER8
        {MPI_INTEGER8, "int"},
#endif
#ifdef MPI_REAL4
        {MPI_REAL4, "float"},
#endif
#ifdef MPI_REAL8
        {MPI_REAL8, "double"},
#endif
#ifdef MPI_COMPLEX8
        {MPI_COMPLEX8, "float-complex"},
#endif
#ifdef MPI_COMPLEX16
        {MPI_COMPLEX16, "double-complex"},
#endif
        {MPI_PACKED, NULL},
        {MPI_WCHAR, NULL},
        {MPI_CHARACTER, NULL},
        {MPI_LOGICAL, logical},
    };
    for (size_t i = 0; i < OPERATIONS; i++)
        operations[i] = ops[i];
    for (size_t i = 0; i < LENGTH(types); i++)
        add(types[i].type, types[i].name);
}

/* OPERATIONS if it is not predefined. */
static size_t index_of(MPI_Op op)
{
    size_t i = 0;
    while (i < OPERATIONS && operations[i] != op)
        i++;
    return i;
}

const fo_op *operator_for(MPI_Op op, MPI_Datatype type, type_layout *layout)
{
    const predefined *const p = slot_for(type);
    const size_t i = index_of(op);
    *layout = p->layout;
    return i < OPERATIONS ? p->ops[i] : NULL;
}

bool operator_is_predefined(MPI_Op op)
{
    return index_of(op) < OPERATIONS;
}

/* The C type with the values of one from MPI_Type_create_f90_*. A real of 16 bytes may be x87's or
 * IEEE's, so it has none. */
static MPI_Datatype like_f90(int combiner, size_t size)
{
    const struct {
        int combiner;
        unsigned size;
        MPI_Datatype type;
    } types[] = {{MPI_COMBINER_F90_INTEGER, 1, MPI_INT8_T},
                 {MPI_COMBINER_F90_INTEGER, 2, MPI_INT16_T},
                 {MPI_COMBINER_F90_INTEGER, 4, MPI_INT32_T},
                 {MPI_COMBINER_F90_INTEGER, 8, MPI_INT64_T},
                 {MPI_COMBINER_F90_REAL, 4, MPI_FLOAT},
                 {MPI_COMBINER_F90_REAL, 8, MPI_DOUBLE},
                 {MPI_COMBINER_F90_COMPLEX, 8, MPI_C_FLOAT_COMPLEX},
                 {MPI_COMBINER_F90_COMPLEX, 16, MPI_C_DOUBLE_COMPLEX}};
    for (size_t i = 0; i < LENGTH(types); i++)
        if (types[i].combiner == combiner && types[i].size == size)
            return types[i].type;
    return MPI_DATATYPE_NULL;
}

bool library_defines(MPI_Op op, MPI_Datatype type, const fo_op **kernel)
{
    const predefined *const p = slot_for(type);
    const size_t i = index_of(op);
    *kernel = p->ops[i];
    if (p->is_used)
        return p->taken >> i & 1;
    const int combiner = type_combiner(type);
    if (!combiner_is_predefined(combiner) || !library_takes(op, type))
        return false;
    *kernel = slot_for(like_f90(combiner, (size_t)type_extent(type)))->ops[i];
    return true;
}

static __attribute__((noinline)) bool layout_from_map(MPI_Datatype type, type_layout *layout)
{
    type_map *const map = type_map_of(type);
    if (!map)
        return false;
    *layout =
        (type_layout){map->size, map->is_known && strided_is_dense(&map->element) &&
                                     !map->element.offset && (size_t)map->extent == map->size};
    type_map_release(map);
    return true;
}

bool datatype_layout(MPI_Datatype type, type_layout *layout)
{
    const predefined *const p = slot_for(type);
    if (!p->is_used)
        return layout_from_map(type, layout);
    *layout = p->layout;
    return true;
}
