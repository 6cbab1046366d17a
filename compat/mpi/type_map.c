/* Sizes and extents cannot show the order of a type's bytes, so this follows its constructors. */
#include "compat/mpi/type_map.h"

#include "base/memory.h"
#include "compat/mpi/library.h"

#include <pthread.h>
#include <stdlib.h>

/* A type can name another many times over, so the work is bounded. Past these the library packs. */
enum { MAX_DEPTH = 32, MAX_NUMBERS = 1 << 22 };

typedef struct decoding {
    type_map *map;
    size_t numbers;
} decoding;

/* The arguments of a constructor: its integers, then its addresses, then its large counts. */
typedef struct constructor {
    int combiner;
    MPI_Count integers, addresses, large_counts, type_count;
    MPI_Count *numbers;
    MPI_Datatype *types;
} constructor;

/* From MPI 4 on, the older queries fail on types made with large counts. */
static constructor envelope_of_type(MPI_Datatype type)
{
    constructor c = {0};
#if MPI_VERSION >= 4
    PMPI(Type_get_envelope_c)
    (type, &c.integers, &c.addresses, &c.large_counts, &c.type_count, &c.combiner);
#else
    int lengths[3];
    PMPI(Type_get_envelope)(type, &lengths[0], &lengths[1], &lengths[2], &c.combiner);
    c.integers = lengths[0];
    c.addresses = lengths[1];
    c.type_count = lengths[2];
#endif
    return c;
}

int type_combiner(MPI_Datatype type)
{
    return envelope_of_type(type).combiner;
}

bool combiner_is_predefined(int combiner)
{
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
           combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
}

static void constructor_free(constructor *c)
{
    for (MPI_Count i = 0; i < c->type_count; i++)
        if (!combiner_is_predefined(type_combiner(c->types[i])))
            PMPI(Type_free)(&c->types[i]);
    free(c->numbers);
}

/* If it succeeds, free the constructor. */
static bool read_arguments(decoding *d, MPI_Datatype type, constructor *c)
{
    const size_t count = (size_t)(c->integers + c->addresses + c->large_counts),
                 types = (size_t)c->type_count;
    d->numbers += count + types;
    if (d->numbers > MAX_NUMBERS || !(c->numbers = allocate(2 * count + types, sizeof(MPI_Count))))
        return false;
    c->types = (MPI_Datatype *)(c->numbers + count);
    MPI_Aint *const addresses = (MPI_Aint *)(c->numbers + count + types);
    int *const integers = (int *)(addresses + c->addresses);
#if MPI_VERSION >= 4
    PMPI(Type_get_contents_c)
    (type, c->integers, c->addresses, c->large_counts, c->type_count, integers, addresses,
     c->numbers + c->integers + c->addresses, c->types);
#else
    PMPI(Type_get_contents)
    (type, (int)c->integers, (int)c->addresses, (int)types, integers, addresses, c->types);
#endif
    for (MPI_Count i = 0; i < c->integers + c->addresses; i++)
        c->numbers[i] = i < c->integers ? integers[i] : addresses[i - c->integers];
    return true;
}

static strided dense(ptrdiff_t offset, size_t bytes)
{
    return (strided){offset, .count = 1, .size = bytes};
}

static size_t bytes_in(const strided *s)
{
    return s->count * s->size;
}

static bool repeats_evenly(const strided *s, ptrdiff_t stride)
{
    return s->count == 1 || stride == (ptrdiff_t)s->count * s->stride;
}

/* It must repeat evenly, unless `count` is 0 or 1. */
static strided repeated(strided s, size_t count, ptrdiff_t stride)
{
    s.stride = s.count == 1 ? stride : s.stride;
    s.count *= count;
    return !bytes_in(&s) || (!s.item && s.stride == (ptrdiff_t)s.size)
               ? dense(s.offset, bytes_in(&s))
               : s;
}

static strided_list *add_list(decoding *d, size_t parts)
{
    strided_list *const list = malloc(sizeof *list + parts * sizeof *list->parts);
    if (list) {
        *list = (strided_list){.next = d->map->lists};
        d->map->lists = list;
    }
    return list;
}

/* It extends the last part if it can, so a regular list becomes one part. */
static void append(strided_list *list, strided s)
{
    if (!bytes_in(&s))
        return;
    strided_part *const last = list->count ? &list->parts[list->count - 1] : NULL;
    strided *const before = last ? &last->data : NULL;
    const ptrdiff_t distance = before ? s.offset - before->offset : 0;
    if (before && strided_is_dense(before) && strided_is_dense(&s) &&
        distance == (ptrdiff_t)before->size) {
        before->size += s.size;
    } else if (before && s.count == 1 && before->item == s.item && before->size == s.size &&
               repeats_evenly(before, distance)) {
        before->stride = before->count == 1 ? distance : before->stride;
        before->count++;
    } else {
        list->parts[list->count++] = (strided_part){s, last ? last->first + bytes_in(before) : 0};
    }
}

static strided as_one_item(const strided_list *list)
{
    const strided_part *const last = &list->parts[list->count - 1];
    return (strided){.count = 1, .size = last->first + bytes_in(&last->data), .item = list};
}

static strided whole_of(const strided_list *list)
{
    return list->count > 1 ? as_one_item(list) : list->count ? list->parts->data : dense(0, 0);
}

static bool make_repeatable(decoding *d, strided *s, ptrdiff_t stride)
{
    if (repeats_evenly(s, stride))
        return true;
    strided_list *const list = add_list(d, 1);
    if (!list)
        return false;
    list->parts[list->count++] = (strided_part){*s, 0};
    *s = as_one_item(list);
    return true;
}

static bool repeat(decoding *d, strided *s, MPI_Count count, ptrdiff_t stride)
{
    if (count > 1 && !make_repeatable(d, s, stride))
        return false;
    *s = repeated(*s, (size_t)count, stride);
    return true;
}

ptrdiff_t type_extent(MPI_Datatype type)
{
    MPI_Count lower, extent;
    PMPI(Type_get_extent_x)(type, &lower, &extent);
    return (ptrdiff_t)extent;
}

static bool decode(decoding *d, MPI_Datatype type, int depth, strided *s);

/* The indexed types and structures: a count, then one length or many, then the displacements. */
static bool decode_blocks(decoding *d, const constructor *c, int depth, strided *s)
{
    const bool has_one_length = c->combiner == MPI_COMBINER_INDEXED_BLOCK ||
                                c->combiner == MPI_COMBINER_HINDEXED_BLOCK,
               counts_elements =
                   c->combiner == MPI_COMBINER_INDEXED || c->combiner == MPI_COMBINER_INDEXED_BLOCK;
    const MPI_Count count = c->numbers[0], *const lengths = c->numbers + 1,
                    *const displacements = lengths + (has_one_length ? 1 : count);
    strided_list *const list = add_list(d, (size_t)count);
    strided element = {0};
    ptrdiff_t extent = 0;
    for (MPI_Count i = 0; list && i < count; i++) {
        const MPI_Count length = lengths[has_one_length ? 0 : i];
        if (!i || (i < c->type_count && c->types[i] != c->types[i - 1])) {
            extent = type_extent(c->types[i]);
            if (!decode(d, c->types[i], depth, &element))
                return false;
        }
        if (length > 1 && !make_repeatable(d, &element, extent))
            return false;
        strided block = repeated(element, (size_t)length, extent);
        block.offset += (ptrdiff_t)displacements[i] * (counts_elements ? extent : 1);
        append(list, block);
    }
    if (list)
        *s = whole_of(list);
    return list;
}

/* `s` starts as one element. With large counts the order comes before the arrays. */
static bool decode_subarray(decoding *d, const constructor *c, ptrdiff_t stride, strided *s)
{
    const MPI_Count dimensions = c->numbers[0], order = c->numbers[c->integers - 1],
                    *const sizes = c->numbers + (c->large_counts ? c->integers : 1),
                    *const lengths = sizes + dimensions, *const starts = lengths + dimensions;
    for (MPI_Count i = 0; i < dimensions; i++) {
        const MPI_Count dimension = order == MPI_ORDER_C ? dimensions - 1 - i : i;
        if (!repeat(d, s, lengths[dimension], stride))
            return false;
        s->offset += (ptrdiff_t)starts[dimension] * stride;
        stride *= (ptrdiff_t)sizes[dimension];
    }
    return true;
}

static bool decode_derived(decoding *d, const constructor *c, int depth, strided *s)
{
    const MPI_Count *const n = c->numbers;
    const ptrdiff_t extent = type_extent(c->types[0]);
    switch (c->combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED:
        return decode(d, c->types[0], depth, s);
    case MPI_COMBINER_CONTIGUOUS:
        return decode(d, c->types[0], depth, s) && repeat(d, s, n[0], extent);
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        return decode(d, c->types[0], depth, s) && repeat(d, s, n[1], extent) &&
               repeat(d, s, n[0],
                      (ptrdiff_t)n[2] * (c->combiner == MPI_COMBINER_VECTOR ? extent : 1));
    case MPI_COMBINER_INDEXED:
    case MPI_COMBINER_HINDEXED:
    case MPI_COMBINER_INDEXED_BLOCK:
    case MPI_COMBINER_HINDEXED_BLOCK:
    case MPI_COMBINER_STRUCT:
        return decode_blocks(d, c, depth, s);
    case MPI_COMBINER_SUBARRAY:
        return decode(d, c->types[0], depth, s) && decode_subarray(d, c, extent, s);
    default:
        return false;
    }
}

/* Only the pairs of a value and an int, such as MPI_SHORT_INT, have a gap. */
static bool decode_predefined(decoding *d, MPI_Datatype type, size_t size, strided *s)
{
    MPI_Count lower, end;
    PMPI(Type_get_true_extent_x)(type, &lower, &end);
    *s = dense(0, size);
    if ((size_t)end == size)
        return true;
    strided_list *const list = type == MPI_SHORT_INT ? add_list(d, 2) : NULL;
    if (!list)
        return false;
    append(list, dense(0, sizeof(short)));
    append(list, dense((ptrdiff_t)end - (ptrdiff_t)sizeof(int), sizeof(int)));
    *s = whole_of(list);
    return true;
}

static bool decode(decoding *d, MPI_Datatype type, int depth, strided *s)
{
    MPI_Count size;
    PMPI(Type_size_x)(type, &size);
    *s = dense(0, 0);
    if (!size)
        return true;
    constructor c = envelope_of_type(type);
    if (combiner_is_predefined(c.combiner))
        return decode_predefined(d, type, (size_t)size, s);
    if (depth == MAX_DEPTH || !c.type_count || !read_arguments(d, type, &c))
        return false;
    const bool is_known = decode_derived(d, &c, depth + 1, s) && bytes_in(s) == (size_t)size;
    constructor_free(&c);
    return is_known;
}

static void free_lists(type_map *map)
{
    for (strided_list *list; (list = map->lists); free(list))
        map->lists = list->next;
}

void type_map_release(type_map *map)
{
    if (!map || --map->references)
        return;
    free_lists(map);
    free(map);
}

/* MPI has no query for whether a type is committed, but will not pack one that is not. */
static type_map *create(MPI_Datatype type)
{
    MPI_Count size;
    char from = 0, to;
    if (PMPI(Pack)(&from, 0, type, &to, 1, &(int){0}, library.alone) != MPI_SUCCESS ||
        PMPI(Type_size_x)(type, &size) != MPI_SUCCESS || size < 0)
        return NULL;
    decoding d = {.map = allocate(1, sizeof *d.map)};
    type_map *const map = d.map;
    if (!map)
        library_abort("a collective call",
                      &(fo_error){FO_TOO_LARGE, "out of memory for a datatype"});
    map->references = 1;
    map->size = (size_t)size;
    map->extent = type_extent(type);
    map->is_known =
        decode(&d, type, 0, &map->element) && make_repeatable(&d, &map->element, map->extent);
    if (!map->is_known)
        free_lists(map);
    return map;
}

static int delete_attribute(MPI_Datatype type, int key, void *map, void *extra)
{
    (void)type, (void)key, (void)extra;
    type_map_release(map);
    return MPI_SUCCESS;
}

static int skip_attribute(MPI_Datatype type, int key, void *extra, void *map, void *copy,
                          int *copies)
{
    (void)type, (void)key, (void)extra, (void)map, (void)copy;
    *copies = false;
    return MPI_SUCCESS;
}

static int keyval = MPI_KEYVAL_INVALID;

static void make_keyval(void)
{
    PMPI(Type_create_keyval)(skip_attribute, delete_attribute, &keyval, NULL);
}

static type_map *kept_by(MPI_Datatype type)
{
    type_map *map;
    int is_kept = false;
    return PMPI(Type_get_attr)(type, keyval, &map, &is_kept) == MPI_SUCCESS && is_kept ? map : NULL;
}

type_map *type_map_of(MPI_Datatype type)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (type == MPI_DATATYPE_NULL || !type)
        return NULL;
    pthread_once(&once, make_keyval);
    type_map *map = kept_by(type);
    if (map) {
        map->references++;
        return map;
    }
    map = create(type);
    if (!map || combiner_is_predefined(type_combiner(type)))
        return map;
    /* Replacing another thread's attribute would free a map that a third is about to use. */
    pthread_mutex_lock(&lock);
    if (!kept_by(type) && PMPI(Type_set_attr)(type, keyval, map) == MPI_SUCCESS)
        map->references++;
    pthread_mutex_unlock(&lock);
    return map;
}

strided type_map_array(const type_map *map, size_t count)
{
    return repeated(map->element, count, map->extent);
}
