#include "runners/sweep/profile_points.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EXACT_POINTS = 16, MAX_PROFILE_POINTS = 1024 };

/* A sum stands for an operator that a sweep cannot run. */
static profile_point point_of(const profile_row *row)
{
    const call_kind *const k = &row->kind;
    profile_point p = {k->collective, k->ranks, NULL, profile_row_bytes(row)};
    if (collective_reduces(p.collective) && fo_op_find(k->op, k->type, &p.op, NULL) != FO_OK)
        fo_op_find("sum", p.bytes % sizeof(double) ? "uint8" : "double", &p.op, NULL);
    if (p.op)
        p.bytes -= p.bytes % p.op->element_size;
    return p;
}

static bool can_be_swept(const profile_row *row)
{
    return row->kind.collective && row->kind.ranks > 1 &&
           (profile_row_bytes(row) || !collective_has_data(row->kind.collective));
}

static bool is_same_octave(uint64_t a, uint64_t b)
{
    return (a ^ b) <= (a & b);
}

/* The rows come with the longest time first. */
static void add_point(profile_points *points, profile_point added)
{
    size_t in_group = 0;
    bool has_neighbour = false;
    for (const profile_point *p = points->items; p < points->items + points->count; p++) {
        if (p->collective != added.collective || p->pes != added.pes)
            continue;
        if (p->op == added.op && p->bytes == added.bytes)
            return;
        in_group++;
        has_neighbour |= is_same_octave(p->bytes, added.bytes);
    }
    if (in_group < MAX_EXACT_POINTS || !has_neighbour)
        points->items[points->count++] = added;
}

static fo_status find_points(const char *path, const profile *p, profile_points *points,
                             fo_error *error)
{
    if (!(points->items = allocate(p->count, sizeof *points->items)))
        return FAIL_MEMORY(error);
    points->is_mpi = p->is_mpi;
    for (const profile_row *row = p->rows; row < p->rows + p->count; row++)
        if (can_be_swept(row) && points->count < MAX_PROFILE_POINTS) {
            add_point(points, point_of(row));
            points->spans_hosts |= row->kind.hosts > 1;
        }
    return points->count ? FO_OK
                         : FAIL(error, FO_BAD_INPUT,
                                "%s has no call among several ranks that a sweep could time", path);
}

fo_status profile_points_read(const char *path, profile_points *points, fo_error *error)
{
    profile p;
    fo_status status = profile_read(path, &p, error);
    if (status == FO_OK)
        status = find_points(path, &p, points, error);
    free(p.rows);
    return status;
}

enum { SAME_COLLECTIVE = 1, SAME_PES = 2, SAME_TYPE = 4, SAME_OPERATION = 8, SAME_BYTES = 16 };

static unsigned shared_values(const profile_point *a, const profile_point *b)
{
    const bool both_reduce = a->op && b->op;
    return (a->collective == b->collective ? SAME_COLLECTIVE : 0U) |
           (a->pes == b->pes ? SAME_PES : 0U) |
           (both_reduce && strcmp(a->op->type, b->op->type) == 0 ? SAME_TYPE : 0U) |
           (both_reduce && strcmp(a->op->operation, b->op->operation) == 0 ? SAME_OPERATION : 0U) |
           (a->bytes == b->bytes && collective_has_data(a->collective) ? SAME_BYTES : 0U);
}

bool profile_points_include(const profile_points *points, profile_point p)
{
    unsigned known = 0;
    for (size_t i = 0; i < points->count; i++)
        known |= shared_values(&points->items[i], &p);
    for (size_t i = 0; i < points->count; i++)
        if (shared_values(&points->items[i], &p) == known)
            return p.op || !collective_reduces(p.collective);
    return !points->count;
}
