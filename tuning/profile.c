#include "tuning/profile.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int profile_size_class(uint64_t bytes)
{
    const int shift = bytes < 16 ? 0 : 60 - __builtin_clzll(bytes);
    return 8 * shift + (int)(bytes >> shift);
}

uint64_t profile_row_bytes(const profile_row *row)
{
    const double mean = round(row->total_bytes / (double)row->calls);
    return mean >= (double)row->max_bytes ? row->max_bytes : MAX((uint64_t)mean, row->min_bytes);
}

double profile_row_busy_s(const profile_row *row)
{
    return isnan(row->waiting_s) ? row->time_s : row->time_s - row->waiting_s;
}

void profile_row_add(profile_row *to, const profile_row *from)
{
    to->min_bytes = to->calls ? MIN(to->min_bytes, from->min_bytes) : from->min_bytes;
    to->max_bytes = MAX(to->max_bytes, from->max_bytes);
    if (!to->calls || isnan(to->waiting_s))
        to->waiting_s = from->waiting_s;
    else if (!isnan(from->waiting_s))
        to->waiting_s += from->waiting_s;
    to->calls += from->calls;
    to->total_bytes += from->total_bytes;
    to->time_s += from->time_s;
}

void call_kind_generalize(call_kind *kind)
{
    kind->type[0] = kind->op[0] = '\0';
    kind->ranks = kind->hosts = kind->size_class = 0;
}

static int by_kind(const void *first, const void *second)
{
    const call_kind *const a = &((const profile_row *)first)->kind;
    const call_kind *const b = &((const profile_row *)second)->kind;
    int order = strcmp(a->routine, b->routine);
    order = order ? order : a->ranks - b->ranks;
    order = order ? order : a->hosts - b->hosts;
    order = order ? order : a->size_class - b->size_class;
    order = order ? order : strcmp(a->type, b->type);
    order = order ? order : strcmp(a->op, b->op);
    order = order ? order : a->is_served - b->is_served;
    return order ? order : strcmp(a->outcome, b->outcome);
}

static int by_time(const void *first, const void *second)
{
    const double a = ((const profile_row *)first)->time_s;
    const double b = ((const profile_row *)second)->time_s;
    return a == b ? by_kind(first, second) : a < b ? 1 : -1;
}

static void join_equal_kinds(profile *p)
{
    size_t kept = 0;
    qsort(p->rows, p->count, sizeof *p->rows, by_kind);
    for (size_t i = 0; i < p->count; i++)
        if (kept && by_kind(&p->rows[kept - 1], &p->rows[i]) == 0)
            profile_row_add(&p->rows[kept - 1], &p->rows[i]);
        else
            p->rows[kept++] = p->rows[i];
    p->count = kept;
    qsort(p->rows, p->count, sizeof *p->rows, by_time);
}

bool profile_merge(profile *p, const profile_row *rows, size_t count)
{
    if (!RESERVE(p->rows, p->capacity, p->count + count + 1))
        return false;
    for (size_t i = 0; i < count; i++)
        p->rows[p->count++] = rows[i];
    join_equal_kinds(p);
    if (p->count <= MAX_PROFILE_ROWS)
        return true;
    for (size_t i = MAX_PROFILE_ROWS; i < p->count; i++)
        call_kind_generalize(&p->rows[i].kind);
    join_equal_kinds(p);
    return true;
}
