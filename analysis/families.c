#include "analysis/families.h"

#include "analysis/fold.h"
#include "base/memory.h"
#include "base/names.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The set and the topology may grow with the PE count, and two files may hold parts of one curve.
 * So each tells curves apart only if a curve would otherwise have two points at one x. */
enum { BY_TOPOLOGY = 1, BY_SET_SHAPE = 2, BY_SET = 4, BY_SOURCE = 8, EVERY_DETAIL = 15 };

typedef struct grouping {
    const results *rows;
    const size_t *parts; /* by row, or NULL */
    families *families;
    bool overlay;
    unsigned details;
    const char *only_skew; /* one of the skews, if all have the same late PEs; or NULL */
    json_t *places;        /* a hash table from the key of a family or curve to its index */
} grouping;

/* How much of the row's topology tells curves apart. */
static int topology_length(const families *f, const result_row *row)
{
    return (int)strcspn(row->topology, f->by_topology ? "" : ":");
}

static int set_length(unsigned details, const char *set)
{
    if (details & BY_SET)
        return (int)strlen(set);
    const char *const colon = strrchr(set, ':');
    return details & BY_SET_SHAPE && colon ? (int)(colon - set) : 0;
}

static char *machine_key(const grouping *g, const result_row *row)
{
    return text_format("%s\1%s\1%.*s\1%s\1%s", row->backend, row->transport,
                       topology_length(g->families, row), row->topology, row->timing,
                       g->families->by_source ? row->source : "");
}

/* Along the skew, rows without any skew join the others if those all have the same late PEs. */
static axis_text late_pes_key(const grouping *g, const result_row *row)
{
    return axis_late_pes(*row->skew || !g->only_skew ? row->skew : g->only_skew);
}

static char *family_key(const grouping *g, const result_row *row, const char *machine)
{
    const axis_kind along = g->families->axis.kind;
    return text_format("F%zu\1%s\1%s\1%s\1%s\1%.*s\1%" PRIu64 "\1%" PRIu64 "\1%" PRIu64
                       "\1%s\1%s\1%d\1%s\1%s\1%s",
                       g->parts ? g->parts[row - g->rows->rows] : 0, row->collective, row->type,
                       row->op, row->mode, set_length(g->details, row->set), row->set,
                       along == AXIS_PES ? 0 : row->pes, along == AXIS_ROOT ? 0 : row->root,
                       along == AXIS_BYTES ? 0 : row->bytes, g->overlay ? "" : machine, row->shares,
                       row->in_place, along == AXIS_SKEW ? late_pes_key(g, row).text : row->skew,
                       axis_other_costs(g->families->axis, row).text,
                       row->fixed_algorithm ? row->fixed_algorithm : "");
}

/* Frees `key`. A key not seen before gets `new_index`. Returns false without memory. */
static bool index_of(grouping *g, char *key, size_t new_index, size_t *index)
{
    const json_t *const known = key ? json_object_get(g->places, key) : NULL;
    *index = known ? (size_t)json_integer_value(known) : new_index;
    const bool found =
        known || (key && json_object_set_new_nocheck(g->places, key,
                                                     json_integer((json_int_t)new_index)) == 0);
    free(key);
    return found;
}

static curve *curve_for(grouping *g, const result_row *row, const char *machine, curve wanted)
{
    families *const all = g->families;
    size_t i, j;
    if (!index_of(g, family_key(g, row, machine), all->count, &i) ||
        !RESERVE(all->items, all->capacity, all->count + 1))
        return NULL;
    if (i == all->count)
        all->items[all->count++] = (family){0};
    family *const f = &all->items[i];
    char *const key = text_format("C%zu\1%d%s\1%s", i, wanted.flat, machine, wanted.name);
    if (!index_of(g, key, f->count, &j) || !RESERVE(f->curves, f->capacity, f->count + 1))
        return NULL;
    if (j == f->count) {
        wanted.name = strdup(wanted.name);
        if (!wanted.name)
            return NULL;
        f->curves[f->count++] = wanted;
    }
    return &f->curves[j];
}

static bool place_row(grouping *g, const result_row *row)
{
    const axis along = g->families->axis;
    curve_point point = {.row = row};
    const curve wanted = {.name = axis_curve_name(along, row),
                          .flat = !axis_value(along, row, &point.x)};
    char *const machine = machine_key(g, row);
    curve *const c = wanted.name && machine ? curve_for(g, row, machine, wanted) : NULL;
    free(machine);
    free(wanted.name);
    if (!c || !RESERVE(c->points, c->capacity, c->count + 1))
        return false;
    c->points[c->count++] = point;
    return true;
}

/* Compares xs, or curve_points, whose first member is their x. */
static int compare_xs(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

size_t xs_sort(double *xs, size_t count)
{
    qsort(xs, count, sizeof *xs, compare_xs);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!kept || xs[i] != xs[kept - 1])
            xs[kept++] = xs[i];
    return kept;
}

static const result_row *find_fastest(const family *f, double x)
{
    const result_row *best = NULL;
    for (size_t i = 0; i < f->count; i++) {
        const result_row *const row = curve_at(&f->curves[i], x);
        if (row && row->status == ROW_OK && (!best || row->time.median_us < best->time.median_us))
            best = row;
    }
    return best;
}

static void find_top_candidates(family *f, size_t which_x, comparisons *total)
{
    size_t count = 0, exact = 0;
    for (const curve *c = f->curves; c < f->curves + f->count; c++) {
        const result_row *const row = curve_at(c, f->xs[which_x]);
        if (!row || row->status != ROW_OK)
            continue;
        count++;
        exact += row_is_exact(row);
        top_candidates_add(&f->top_candidates[which_x], row, row_upper_us(row));
    }
    comparisons_add(total, count, exact);
}

static void find_differences(const families *all, family *f)
{
    const result_row *const first = family_row(f);
    const int length = topology_length(all, first);
    for (const curve *c = f->curves; c < f->curves + f->count; c++) {
        const result_row *const row = c->points->row;
        f->differs.backend |= strcmp(row->backend, first->backend) != 0;
        f->differs.transport |= strcmp(row->transport, first->transport) != 0;
        f->differs.timing |= strcmp(row->timing, first->timing) != 0;
        f->differs.source |= strcmp(row->source, first->source) != 0;
        f->differs.topology |= topology_length(all, row) != length ||
                               strncmp(row->topology, first->topology, (size_t)length) != 0;
    }
}

/* Caches the fastest rows, the top candidates and the differences, which every curve needs. */
static bool summarise_families(families *all)
{
    comparisons total = {0};
    for (family *f = all->items; f < all->items + all->count; f++) {
        f->fastest = allocate(f->x_count, sizeof(const result_row *));
        f->top_candidates = allocate(f->x_count, sizeof *f->top_candidates);
        if (!f->fastest || !f->top_candidates)
            return false;
        for (size_t i = 0; i < f->x_count; i++) {
            f->fastest[i] = find_fastest(f, f->xs[i]);
            find_top_candidates(f, i, &total);
        }
        find_differences(all, f);
    }
    for (size_t i = 0; i < all->count; i++)
        all->items[i].comparisons = total;
    return true;
}

/* Sorts the points, lists the xs, and counts the points that share their x with another. */
static bool sort_points(family *f, size_t *repeats)
{
    size_t total = 0;
    for (size_t i = 0; i < f->count; i++)
        total += f->curves[i].count;
    f->xs = allocate(total, sizeof *f->xs);
    if (!f->xs)
        return false;
    total = 0;
    for (curve *c = f->curves; c < f->curves + f->count; c++) {
        qsort(c->points, c->count, sizeof *c->points, compare_xs);
        for (size_t i = 0; i < c->count; i++) {
            *repeats += i && c->points[i].x == c->points[i - 1].x;
            if (!c->flat)
                f->xs[total++] = c->points[i].x;
        }
    }
    f->x_count = xs_sort(f->xs, total);
    return true;
}

static bool group_by(grouping g, unsigned details, families *f, size_t *repeats)
{
    f->by_topology = details & BY_TOPOLOGY;
    f->by_source = details & BY_SOURCE;
    g.families = f;
    g.details = details;
    g.places = json_object();
    bool done = g.places;
    for (size_t i = 0; done && i < g.rows->count; i++)
        done = place_row(&g, &g.rows->rows[i]);
    for (size_t i = 0; done && i < f->count; i++)
        done = sort_points(&f->items[i], repeats);
    json_decref(g.places);
    return done && summarise_families(f);
}

static const char *find_only_skew(const results *r)
{
    const char *only = NULL;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++) {
        if (!*row->skew)
            continue;
        if (only && strcmp(axis_late_pes(only).text, axis_late_pes(row->skew).text) != 0)
            return NULL;
        only = row->skew;
    }
    return only;
}

static fo_status group(grouping g, axis a, families *f, fo_error *error)
{
    a.is_folded = g.rows->count && row_is_folded(g.rows->rows, a.name);
    *f = (families){.axis = a};
    const unsigned always = a.kind == AXIS_PES ? 0 : BY_TOPOLOGY | BY_SET_SHAPE | BY_SET;
    g.only_skew = a.kind == AXIS_SKEW ? find_only_skew(g.rows) : NULL;
    size_t min_repeats = SIZE_MAX;
    for (unsigned details = always; details <= EVERY_DETAIL && min_repeats; details++) {
        if ((details & always) != always)
            continue;
        families tried = {.axis = a};
        size_t repeats = 0;
        const bool done = group_by(g, details, &tried, &repeats);
        if (done && repeats < min_repeats) {
            families_free(f);
            *f = tried;
            min_repeats = repeats;
        } else {
            families_free(&tried);
        }
        if (!done)
            return FAIL_MEMORY(error);
    }
    return FO_OK;
}

fo_status families_group(const results *r, axis a, bool overlay, families *f, fo_error *error)
{
    return group((grouping){.rows = r, .overlay = overlay}, a, f, error);
}

fo_status families_group_parts(const results *r, const size_t *parts, families *f, fo_error *error)
{
    return group((grouping){.rows = r, .parts = parts, .overlay = true}, SIZE_AXIS, f, error);
}

void families_free(families *f)
{
    for (size_t i = 0; i < f->count; i++) {
        family *const item = &f->items[i];
        for (size_t j = 0; j < item->count; j++) {
            free(item->curves[j].name);
            free(item->curves[j].points);
        }
        free(item->curves);
        free(item->xs);
        free(item->fastest);
        free(item->top_candidates);
    }
    free(f->items);
    *f = (families){0};
}

const result_row *curve_at(const curve *c, double x)
{
    const curve_point *const point =
        c->flat ? c->points : bsearch(&x, c->points, c->count, sizeof *c->points, compare_xs);
    return point ? point->row : NULL;
}

const curve *baseline_curve(const family *f)
{
    for (const curve *c = f->curves; c < f->curves + f->count; c++)
        if (names_equal(c->name, f->baseline))
            return c;
    return NULL;
}

const result_row *family_fastest(const family *f, double x)
{
    const double *const place = bsearch(&x, f->xs, f->x_count, sizeof *f->xs, compare_xs);
    return place ? f->fastest[place - f->xs] : find_fastest(f, x);
}

const top_candidates *family_top_candidates(const family *f, double x)
{
    const double *const place = bsearch(&x, f->xs, f->x_count, sizeof *f->xs, compare_xs);
    return &f->top_candidates[place - f->xs];
}
