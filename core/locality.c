#include "core/locality.h"

#include "base/map.h"
#include "base/memory.h"
#include "core/context.h"
#include "core/dimensions.h"

#include <stdlib.h>
#include <string.h>

/* Numbers the groups of a level in order of appearance, into `indices`, which is parallel to
 * l->order. Below the last inner level, each PE is a group. Returns their count, or 0 without
 * memory. */
static int number_groups(const pe_set *set, const locality *l, int level, int *indices)
{
    const topology *const t = set->topology;
    numbering seen = {0};
    bool has_memory = true;
    for (int i = 0; has_memory && i < set->size; i++) {
        const int pe = l->order[i];
        uint32_t number = (uint32_t)i;
        if (level >= -t->inner_levels) {
            const int id = t->kind->group(&t->network, set->members[pe], level);
            has_memory =
                numbering_get(&seen, pair_key((uint32_t)l->group_of[pe], (uint32_t)id), &number);
        }
        indices[i] = (int)number;
    }
    const int count = level < -t->inner_levels ? set->size : (int)seen.count;
    numbering_free(&seen);
    return has_memory ? count : 0;
}

/* Adds `count` groups below the deepest ones, and sorts the PEs by them. */
static void split(locality *l, int pes, const int *indices, int count, int *sorted)
{
    pe_group *const added = l->groups + l->group_count;
    memset(added, 0, (size_t)count * sizeof *added);
    for (int i = 0; i < pes; i++) {
        added[indices[i]].parent = l->group_of[l->order[i]];
        added[indices[i]].size++;
    }
    for (int g = 0, first = 0; g < count; g++) {
        pe_group *const parent = &l->groups[added[g].parent];
        if (!parent->children++)
            parent->first_child = l->group_count + g;
        l->widest[l->depth] = MAX(l->widest[l->depth], parent->children);
        added[g].first = first;
        first += added[g].size;
        added[g].size = 0;
    }
    for (int i = 0; i < pes; i++) {
        pe_group *const g = &added[indices[i]];
        sorted[g->first + g->size++] = l->order[i];
        l->group_of[l->order[i]] = l->group_count + indices[i];
    }
    memcpy(l->order, sorted, (size_t)pes * sizeof *sorted);
    l->group_count += count;
    l->depth++;
}

/* `work` has room for twice the PEs. Returns false without memory. */
static bool split_by_levels(const pe_set *set, locality *l, int *work)
{
    size_t capacity = 1;
    l->groups[l->group_count++] = (pe_group){.parent = -1, .size = set->size};
    for (int pe = 0; pe < set->size; pe++)
        l->order[pe] = pe;
    const int last = -set->topology->inner_levels - 1;
    for (int level = set->topology->network.levels - 1, deepest = 1; level >= last; level--) {
        const int count = number_groups(set, l, level, work);
        if (!count || !RESERVE(l->groups, capacity, (size_t)l->group_count + (size_t)count))
            return false;
        if (level == last || (count > deepest && count < set->size)) {
            split(l, set->size, work, count, work + set->size);
            deepest = count;
        }
    }
    return true;
}

fo_status locality_find(const pe_set *set, locality *l, fo_error *error)
{
    const size_t pes = (size_t)set->size;
    const int levels = set->topology->network.levels + set->topology->inner_levels;
    *l = (locality){.groups = allocate(1, sizeof *l->groups),
                    .widest = allocate((size_t)levels + 1, sizeof *l->widest),
                    .order = allocate(pes, sizeof *l->order),
                    .group_of = allocate(pes, sizeof *l->group_of)};
    int *const work = allocate(2 * pes, sizeof *work);
    const bool has_memory =
        l->groups && l->widest && l->order && l->group_of && work && split_by_levels(set, l, work);
    free(work);
    return has_memory ? FO_OK : FAIL_MEMORY(error);
}

void locality_free(locality *l)
{
    free(l->groups);
    free(l->widest);
    free(l->order);
    free(l->group_of);
    *l = (locality){0};
}

typedef struct set_position {
    const pe_set *set;
    const int *dimensions; /* in the order in which they are compared */
    int position;
} set_position;

static int by_coordinates(const void *left, const void *right)
{
    const set_position *const a = left, *const b = right;
    const topology *const t = a->set->topology;
    for (int i = 0; i < t->network.dimensions; i++) {
        const int d = a->dimensions[i];
        const int difference = topology_coordinate(t, a->set->members[a->position], d) -
                               topology_coordinate(t, b->set->members[b->position], d);
        if (difference)
            return difference;
    }
    return a->position - b->position;
}

static fo_status sort_by_coordinates(const pe_set *set, int *order, fo_error *error)
{
    dimension_ranking ranking;
    TRY(dimensions_rank(set, &ranking, error));
    set_position *const pes = allocate((size_t)set->size, sizeof *pes);
    if (!pes)
        return FAIL_MEMORY(error);
    for (int i = 0; i < set->size; i++)
        pes[i] = (set_position){set, ranking.costliest_first, i};
    qsort(pes, (size_t)set->size, sizeof *pes, by_coordinates);
    for (int i = 0; i < set->size; i++)
        order[i] = pes[i].position;
    free(pes);
    return FO_OK;
}

fo_status locality_order(const pe_set *set, int *order, fo_error *error)
{
    const topology *const t = set->topology;
    if (!t->network.levels)
        return t->network.dimensions
                   ? sort_by_coordinates(set, order, error)
                   : FAIL(error, FO_UNSUPPORTED,
                          "the topology %s has no levels or coordinates to order the PEs by",
                          t->name);
    locality l;
    const fo_status status = locality_find(set, &l, error);
    if (status == FO_OK)
        memcpy(order, l.order, (size_t)set->size * sizeof *order);
    locality_free(&l);
    return status;
}

const locality *locality_of(const fo_call *c)
{
    const context *const x = c->context;
    locality *const l = &x->memory->locality;
    x->memory->follows_levels = true;
    if (!l->groups && !context_failed(x))
        locality_find(x->request->set, l, x->fault);
    return context_failed(x) ? NULL : l;
}
