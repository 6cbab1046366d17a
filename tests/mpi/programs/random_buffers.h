/* Buffers of ints in seeded random datatypes, whose places are found by plain arithmetic. */
#ifndef TESTS_MPI_PROGRAMS_RANDOM_BUFFERS_H
#define TESTS_MPI_PROGRAMS_RANDOM_BUFFERS_H

#include "cases.h"

enum { MAX_RANKS = 16, UNUSED = -77777 };

static inline int draw(uint64_t *state, int below)
{
    uint64_t x = *state += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return (int)((x ^ x >> 31) % (uint64_t)below);
}

/* A datatype of ints. The places of its `length` ints, and its extent, are counted in ints. */
typedef struct int_type {
    MPI_Datatype type;
    int length, extent, *places;
} int_type;

static inline void int_type_free(int_type *t)
{
    if (t->type != MPI_INT)
        MPI_Type_free(&t->type);
    free(t->places);
}

/* Where each of `count` copies of `inner` starts, for a constructor that is drawn at random. */
static inline MPI_Datatype draw_constructor(uint64_t *own, const int_type *inner, int count,
                                            int *starts)
{
    const int bytes = (int)sizeof(int), extent = inner->extent, gap = draw(own, 3);
    int length = 1 + draw(own, count < 20 ? count : 20);
    while (count % length)
        length--;
    const int blocks = count / length, kind = draw(own, 10), step = length + gap;
    int *const lengths = zeroed(blocks + 1, sizeof(int)), *const firsts =
                                                              zeroed(blocks + 1, sizeof(int));
    MPI_Aint *const addresses = zeroed(blocks + 1, sizeof *addresses);
    MPI_Datatype *const types = zeroed(blocks + 1, sizeof(MPI_Datatype)), made;
    const bool is_listed = kind >= 5,
               is_backwards = kind && kind != 3 && kind != 4 && !draw(own, 3);
    for (int b = 0; b <= blocks; b++) {
        const int turn = is_backwards && b < blocks ? blocks - 1 - b : b;
        firsts[b] = kind ? turn * step + (is_listed   ? draw(own, gap + 1)
                                          : kind == 3 ? gap
                                                      : 0)
                         : b * length;
        firsts[b] -= is_backwards && !is_listed ? (blocks - 1) * step : 0;
        firsts[b] += kind == 4 ? blocks * step : 0;
        lengths[b] = b < blocks ? length : 0;
        addresses[b] = (MPI_Aint)firsts[b] * extent * bytes;
        types[b] = b < blocks ? inner->type : MPI_DOUBLE;
        for (int i = 0; b < blocks && i < length; i++)
            starts[b * length + i] = (firsts[b] + i) * extent;
    }
    const int stride = is_backwards ? -step : step;
    if (kind == 0) {
        MPI_Type_contiguous(count, inner->type, &made);
    } else if (kind == 1) {
        MPI_Type_vector(blocks, length, stride, inner->type, &made);
    } else if (kind == 2) {
#if MPI_VERSION >= 4
        MPI_Type_create_hvector_c(blocks, length, (MPI_Count)stride * extent * bytes, inner->type,
                                  &made);
#else
        MPI_Type_create_hvector(blocks, length, (MPI_Aint)stride * extent * bytes, inner->type,
                                &made);
#endif
    } else if (kind == 3) {
        MPI_Type_create_subarray(2, (int[]){blocks, step}, (int[]){blocks, length}, (int[]){0, gap},
                                 MPI_ORDER_C, inner->type, &made);
    } else if (kind == 4) {
#if MPI_VERSION >= 4
        MPI_Type_create_subarray_c(3, (MPI_Count[]){step, blocks, 2},
                                   (MPI_Count[]){length, blocks, 1}, (MPI_Count[]){0, 0, 1},
                                   MPI_ORDER_FORTRAN, inner->type, &made);
#else
        MPI_Type_create_subarray(3, (int[]){step, blocks, 2}, (int[]){length, blocks, 1},
                                 (int[]){0, 0, 1}, MPI_ORDER_FORTRAN, inner->type, &made);
#endif
    } else if (kind == 5) {
        MPI_Type_indexed(blocks + 1, lengths, firsts, inner->type, &made);
    } else if (kind == 6) {
        MPI_Type_create_hindexed(blocks + 1, lengths, addresses, inner->type, &made);
    } else if (kind == 7) {
        MPI_Type_create_indexed_block(blocks, length, firsts, inner->type, &made);
    } else if (kind == 8) {
        MPI_Type_create_hindexed_block(blocks, length, addresses, inner->type, &made);
    } else {
        MPI_Type_create_struct(blocks + 1, lengths, addresses, types, &made);
    }
    free(lengths);
    free(firsts);
    free(addresses);
    free(types);
    return made;
}

/* A type of `length` ints, whose elements do not overlap. Its places may be negative. */
static inline int_type draw_type(uint64_t *own, int length, int depth)
{
    int_type t = {MPI_INT, length, 1, zeroed(length, sizeof(int))};
    if (length == 1 && (!depth || draw(own, 2)))
        return t;
    MPI_Datatype made;
    if (!draw(own, 12)) { /* every other int, by a constructor that fanout leaves to the library */
        MPI_Type_create_darray(2, 1, 1, (int[]){2 * length}, (int[]){MPI_DISTRIBUTE_CYCLIC},
                               (int[]){1}, (int[]){2}, MPI_ORDER_C, MPI_INT, &made);
        for (int i = 0; i < length; i++)
            t.places[i] = 2 * i + 1;
    } else {
        int inner_length = depth > 1 ? 1 + draw(own, length < 12 ? length : 12) : 1;
        while (length % inner_length)
            inner_length--;
        int_type inner = draw_type(own, inner_length, depth - 1);
        int *const starts = zeroed(length / inner_length, sizeof *starts);
        made = draw_constructor(own, &inner, length / inner_length, starts);
        for (int i = 0; i < length; i++)
            t.places[i] = starts[i / inner_length] + inner.places[i % inner_length];
        free(starts);
        int_type_free(&inner);
    }
    int lowest = t.places[0], highest = lowest;
    for (int i = 0; i < length; i++) {
        lowest = t.places[i] < lowest ? t.places[i] : lowest;
        highest = t.places[i] > highest ? t.places[i] : highest;
    }
    t.extent = highest - lowest + 1 + !draw(own, 3);
    MPI_Type_create_resized(made, 0, t.extent * (MPI_Aint)sizeof(int), &t.type);
    MPI_Type_free(&made);
    MPI_Type_commit(&t.type);
    return t;
}

/* What a rank sends or receives: blocks of ints, with UNUSED between and around them. */
typedef struct buffer {
    int blocks, lengths[MAX_RANKS];
    void *start; /* what the call is given, like the four arrays */
    int counts[MAX_RANKS], displacements[MAX_RANKS], byte_displacements[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];

    int_type layouts[MAX_RANKS];
    int layout_count, firsts[MAX_RANKS], room, *memory;
    bool is_absolute;
} buffer;

typedef enum spacing { EVEN, BY_ELEMENTS, BY_BYTES } spacing;

static inline int common_divisor(int a, int b)
{
    return b ? common_divisor(b, a % b) : a;
}

static inline int_type draw_layout(uint64_t *own, int divisor, bool is_plain)
{
    int length = is_plain ? 1 : divisor && draw(own, 2) ? divisor : 1 + draw(own, 8);
    while (divisor % length)
        length--;
    return draw_type(own, length, is_plain ? 0 : 1 + draw(own, length > 9999 ? 2 : 3));
}

/* Set `blocks` and `lengths` first, and zero the rest. */
static inline void buffer_open(buffer *b, uint64_t *own, spacing s, bool is_plain)
{
    int divisor = 0, end = 0, margin = 1;
    for (int i = 0; i < b->blocks; i++)
        divisor = common_divisor(b->lengths[i], divisor);
    b->layout_count = s == BY_BYTES ? b->blocks : 1;
    for (int i = 0; i < b->layout_count; i++) {
        const int_type *const t = &b->layouts[i];
        b->layouts[i] =
            draw_layout(own, s == BY_BYTES ? b->lengths[i] : divisor, is_plain || !draw(own, 3));
        margin = abs(t->places[0]) + t->extent > margin ? abs(t->places[0]) + t->extent : margin;
    }
    const int rotation = s == EVEN ? 0 : draw(own, b->blocks);
    for (int turn = 0; turn < b->blocks; turn++) {
        const int i = (turn + rotation) % b->blocks;
        const int_type *const t = &b->layouts[i % b->layout_count];
        end += s == EVEN ? 0 : s == BY_BYTES ? 2 * margin + draw(own, 3) : draw(own, 3) * t->extent;
        b->firsts[i] = margin + end;
        b->counts[i] = b->lengths[i] / t->length;
        b->types[i] = t->type;
        end += b->counts[i] * t->extent;
    }
    b->room = end + 2 * margin;
    b->memory = zeroed(b->room, sizeof *b->memory);
    for (int i = 0; i < b->room; i++)
        b->memory[i] = UNUSED;
    const int origin = b->firsts[0]; /* so that some displacements are negative */
    b->start = b->memory + origin;
    for (int i = 0; i < b->blocks; i++) {
        b->displacements[i] = (b->firsts[i] - origin) / b->layouts[0].extent;
        b->byte_displacements[i] = (b->firsts[i] - origin) * (int)sizeof(int);
    }
    b->is_absolute = !is_plain && !draw(own, 8);
    for (int i = 0; b->is_absolute && i < b->blocks; i++) {
        MPI_Aint address;
        MPI_Get_address(b->memory + origin, &address);
        MPI_Type_create_hindexed_block(1, 1, &address, b->types[i], &b->types[i]);
        MPI_Type_commit(&b->types[i]);
        b->start = MPI_BOTTOM;
    }
}

static inline int *buffer_at(const buffer *b, int block, int i)
{
    const int_type *const t = &b->layouts[block % b->layout_count];
    return &b->memory[b->firsts[block] + i / t->length * t->extent + t->places[i % t->length]];
}

/* It checks that nothing but the blocks was written. */
static inline void buffer_close(buffer *b, int number)
{
    for (int block = 0; block < b->blocks; block++) {
        for (int i = 0; i < b->lengths[block]; i++)
            *buffer_at(b, block, i) = UNUSED;
        if (b->is_absolute)
            MPI_Type_free(&b->types[block]);
    }
    for (int i = 0; i < b->room; i++)
        CHECK_THAT(b->memory[i] == UNUSED, "at %d in call %d", i, number);
    for (int i = 0; i < b->layout_count; i++)
        int_type_free(&b->layouts[i]);
    free(b->memory);
}

#endif
