#include "core/set.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/random.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char RECTANGLE[] = "rect:";

/* A parsed set that is not yet bound to a topology. */
typedef struct set_spec {
    enum { STRIDED, RECTANGULAR, LISTED, RANDOM, CYCLIC } form;
    int start, stride, size;  /* STRIDED; `size` serves all but RECTANGULAR */
    int extent[2], corner[2]; /* RECTANGULAR */
    int *listed;
    int seed;
} set_spec;

static fo_status read_field(const char *text, const char *name, int min, int *value,
                            fo_error *error)
{
    const fo_status status = number_read_int(text, min, MAX_PES, value, error);
    if (status != FO_OK)
        error_locate(error, "%s", name);
    return status;
}

static fo_status read_placement(const strings *fields, set_spec *s, fo_error *error)
{
    s->form = names_equal(fields->items[0], "random") ? RANDOM : CYCLIC;
    if (fields->count != (s->form == RANDOM ? 3 : 2))
        return FAIL(error, FO_BAD_INPUT, "write %s",
                    s->form == RANDOM ? "random:SIZE:SEED, as in random:16:1" : "cyclic:SIZE");
    TRY(read_field(fields->items[1], "size", 1, &s->size, error));
    if (s->form == RANDOM &&
        number_read_int(fields->items[2], 0, INT32_MAX, &s->seed, error) != FO_OK) {
        error_locate(error, "seed");
        return FO_BAD_INPUT;
    }
    return FO_OK;
}

static fo_status read_strided(const strings *fields, set_spec *s, fo_error *error)
{
    if (names_equal(fields->items[0], "random") || names_equal(fields->items[0], "cyclic"))
        return read_placement(fields, s, error);
    if (fields->count != 3)
        return FAIL(error, FO_BAD_INPUT,
                    "write START:STRIDE:SIZE, rect:2x4+1+0, rect:all, random:SIZE:SEED, "
                    "cyclic:SIZE or 0+1+4+5");
    TRY(read_field(fields->items[0], "start", 0, &s->start, error));
    TRY(read_field(fields->items[1], "stride", 1, &s->stride, error));
    TRY(read_field(fields->items[2], "size", 1, &s->size, error));
    if (s->start + (int64_t)s->stride * (s->size - 1) >= MAX_PES)
        return FAIL(error, FO_BAD_INPUT, "it reaches past the limit of %d PEs", MAX_PES);
    return FO_OK;
}

static fo_status read_rectangle(const strings *fields, set_spec *s, fo_error *error)
{
    if (fields->count == 2 || fields->count > 3 ||
        fo_read_extents(fields->items[0], s->extent, 2) != 2)
        return FAIL(error, FO_BAD_INPUT, "write rect:ROWSxCOLUMNS+ROW+COLUMN, as in rect:2x4+1+0");
    if (fields->count == 1)
        return FO_OK;
    TRY(read_field(fields->items[1], "row", 0, &s->corner[0], error));
    return read_field(fields->items[2], "column", 0, &s->corner[1], error);
}

static fo_status read_list(const strings *fields, set_spec *s, fo_error *error)
{
    s->size = (int)fields->count;
    s->listed = allocate(fields->count, sizeof *s->listed);
    if (!s->listed)
        return FAIL_MEMORY(error);
    for (int i = 0; i < s->size; i++)
        TRY(number_read_int(fields->items[i], 0, MAX_PES - 1, &s->listed[i], error));
    return FO_OK;
}

/* Free s->listed whether or not this succeeds. */
static fo_status read_set_spec(const char *spec, set_spec *s, fo_error *error)
{
    const char *text = text_skip_blanks(spec);
    *s = (set_spec){.form = strchr(text, ':') ? STRIDED : LISTED};
    if (text_starts_with(text, RECTANGLE)) {
        s->form = RECTANGULAR;
        text += strlen(RECTANGLE);
    }
    strings fields = {0};
    const fo_status status = !strings_split(&fields, text, s->form == STRIDED ? ':' : '+')
                                 ? FAIL_MEMORY(error)
                             : s->form == STRIDED ? read_strided(&fields, s, error)
                             : s->form == LISTED  ? read_list(&fields, s, error)
                                                  : read_rectangle(&fields, s, error);
    strings_free(&fields);
    if (status != FO_OK)
        error_locate(error, "set %.80s", spec);
    return status;
}

/* The fewest PEs that a topology must have; 0 for a rectangle. */
static int reach_of(const set_spec *s)
{
    if (s->form == RANDOM || s->form == CYCLIC)
        return s->size;
    int reach = s->form == STRIDED ? s->start + s->stride * (s->size - 1) + 1 : 0;
    for (int i = 0; s->listed && i < s->size; i++)
        reach = MAX(reach, s->listed[i] + 1);
    return reach;
}

fo_status set_min_pes(const char *spec, int *pes, fo_error *error)
{
    set_spec s;
    const fo_status status = read_set_spec(spec, &s, error);
    *pes = status == FO_OK ? reach_of(&s) : 0;
    free(s.listed);
    return status;
}

fo_status set_check_has_rectangles(const topology *t, fo_error *error)
{
    if (t->network.dimensions == 2)
        return FO_OK;
    return FAIL(error, FO_BAD_INPUT,
                "a rectangle needs a mesh or torus of rows and columns, or two coordinates a "
                "PE, which %s lacks",
                t->name);
}

static fo_status check_count(int pes, const topology *t, fo_error *error)
{
    if (pes >= 1 && pes <= t->network.pes)
        return FO_OK;
    return FAIL(error, FO_BAD_INPUT, "%d PEs do not fit the topology %s, which has %d", pes,
                t->name, t->network.pes);
}

static fo_status check_fit(const set_spec *s, const topology *t, fo_error *error)
{
    const fo_network *const n = &t->network;
    if (s->form == RANDOM || s->form == CYCLIC)
        TRY(check_count(s->size, t, error));
    if (reach_of(s) > n->pes)
        return FAIL(error, FO_BAD_INPUT, "PE %d is outside the topology %s, whose PEs are 0 to %d",
                    reach_of(s) - 1, t->name, n->pes - 1);
    if (s->form != RECTANGULAR)
        return FO_OK;
    TRY(set_check_has_rectangles(t, error));
    if (s->extent[0] > n->extent[0] - s->corner[0] || s->extent[1] > n->extent[1] - s->corner[1])
        return FAIL(error, FO_BAD_INPUT,
                    "it reaches outside the topology %s, which has %d rows and %d columns", t->name,
                    n->extent[0], n->extent[1]);
    if (pe_count_product(s->extent[0], s->extent[1]) > n->pes)
        return FAIL(error, FO_BAD_INPUT, "it has more places than %s has PEs", t->name);
    return FO_OK;
}

static fo_status check_distinct(const pe_set *set, fo_error *error)
{
    bool *const seen = allocate((size_t)set->topology->network.pes, sizeof *seen);
    if (!seen)
        return FAIL_MEMORY(error);
    int i = 0;
    for (; i < set->size && !seen[set->members[i]]; i++)
        seen[set->members[i]] = true;
    free(seen);
    return i < set->size ? FAIL(error, FO_BAD_INPUT, "PE %d is in it twice", set->members[i])
                         : FO_OK;
}

char *set_join(const int *pes, size_t count)
{
    char *const text = allocate(count, sizeof "+16777216");
    char *end = text;
    for (size_t i = 0; text && i < count; i++)
        end += sprintf(end, "%s%d", i ? "+" : "", pes[i]);
    return text;
}

static char *name_of(const set_spec *s)
{
    if (s->form == STRIDED)
        return text_format("%d:%d:%d", s->start, s->stride, s->size);
    if (s->form == RANDOM)
        return text_format("random:%d:%d", s->size, s->seed);
    if (s->form == CYCLIC)
        return text_format("cyclic:%d", s->size);
    if (s->form == LISTED)
        return set_join(s->listed, (size_t)s->size);
    return text_format("%s%dx%d+%d+%d", RECTANGLE, s->extent[0], s->extent[1], s->corner[0],
                       s->corner[1]);
}

static int member_at(const set_spec *s, const topology *t, int position)
{
    if (s->form == STRIDED)
        return s->start + s->stride * position;
    if (s->form == LISTED)
        return s->listed[position];
    return (s->corner[0] + position / s->extent[1]) * t->network.extent[1] + s->corner[1] +
           position % s->extent[1];
}

/* Fills a rectangle on a topology that defines its own coordinates. */
static fo_status find_by_coordinates(const set_spec *s, const topology *t, pe_set *set,
                                     fo_error *error)
{
    int found = 0;
    memset(set->members, -1, (size_t)set->size * sizeof *set->members);
    for (int pe = 0; pe < t->network.pes; pe++) {
        const int row = topology_coordinate(t, pe, 0) - s->corner[0];
        const int column = topology_coordinate(t, pe, 1) - s->corner[1];
        if (row < 0 || row >= s->extent[0] || column < 0 || column >= s->extent[1])
            continue;
        int *const member = &set->members[row * s->extent[1] + column];
        if (*member >= 0)
            return FAIL(error, FO_BAD_INPUT, "PEs %d and %d share a place in it", *member, pe);
        *member = pe;
        found++;
    }
    return found == set->size
               ? FO_OK
               : FAIL(error, FO_BAD_INPUT, "%s has no PE at some of its places", t->name);
}

/* The first steps of a Fisher-Yates shuffle, so the PEs are in the order drawn. */
static fo_status draw_at_random(int seed, pe_set *set, fo_error *error)
{
    const int pes = set->topology->network.pes;
    int *const left = allocate((size_t)pes, sizeof *left);
    if (!left)
        return FAIL_MEMORY(error);
    for (int pe = 0; pe < pes; pe++)
        left[pe] = pe;
    uint64_t state = hash_mix((uint64_t)seed);
    for (int position = 0; position < set->size && position < pes; position++) {
        const int drawn = position + (int)random_below(&state, (uint64_t)(pes - position));
        set->members[position] = left[drawn];
        left[drawn] = left[position];
    }
    free(left);
    return FO_OK;
}

/* Takes the first PE of every group of level 0, then the second of each that has one, and so on. */
static fo_status deal_to_groups(pe_set *set, fo_error *error)
{
    const topology *const t = set->topology;
    if (!t->network.levels)
        return FAIL(error, FO_BAD_INPUT,
                    "it deals PEs to the nodes or other groups of a topology, and %s has none",
                    t->name);
    const size_t pes = (size_t)t->network.pes;
    numbering groups = {0};
    uint32_t *const taken = allocate(pes, sizeof *taken), group = 0;
    numbers order = {allocate(pes, sizeof(uint64_t)), pes, pes};
    bool done = taken && order.items;
    for (uint32_t pe = 0; done && pe < pes; pe++) {
        done = numbering_get(&groups, (uint64_t)t->kind->group(&t->network, (int)pe, 0), &group);
        order.items[pe] = pair_key(taken[group]++, pe);
    }
    if (done)
        numbers_sort(&order);
    for (int position = 0; done && position < set->size; position++)
        set->members[position] = (int)(uint32_t)order.items[position];
    numbering_free(&groups);
    free(taken);
    free(order.items);
    return done ? FO_OK : FAIL_MEMORY(error);
}

static fo_status place(const set_spec *s, const topology *t, pe_set *set, fo_error *error)
{
    TRY(check_fit(s, t, error));
    set->size = s->form == RECTANGULAR ? s->extent[0] * s->extent[1] : s->size;
    set->members = allocate((size_t)set->size, sizeof *set->members);
    set->name = name_of(s);
    if (!set->members || !set->name)
        return FAIL_MEMORY(error);
    if (s->form == RANDOM)
        return draw_at_random(s->seed, set, error);
    if (s->form == CYCLIC)
        return deal_to_groups(set, error);
    if (s->form == RECTANGULAR && t->kind->coordinate)
        return find_by_coordinates(s, t, set, error);
    for (int position = 0; position < set->size; position++)
        set->members[position] = member_at(s, t, position);
    return s->form == LISTED ? check_distinct(set, error) : FO_OK;
}

fo_status set_open(const char *spec, const topology *t, pe_set *set, fo_error *error)
{
    *set = (pe_set){.topology = t};
    set_spec s;
    fo_status status = read_set_spec(spec, &s, error);
    if (status == FO_OK) {
        status = place(&s, t, set, error);
        if (status != FO_OK)
            error_locate(error, "set %.80s", spec);
    }
    free(s.listed);
    return status;
}

fo_status set_open_first(int pes, const topology *t, pe_set *set, fo_error *error)
{
    *set = (pe_set){.topology = t};
    TRY(check_count(pes, t, error));
    return place(&(set_spec){.form = STRIDED, .stride = 1, .size = pes}, t, set, error);
}

void set_close(pe_set *set)
{
    free(set->members);
    free(set->name);
    *set = (pe_set){0};
}
