/* Of the shortest paths the widest, with destinations dealt in turn to equal ones, as in D-mod-k
 * routing. Trees that hang from the rest of the graph need no search, so searches cover only that
 * rest, the core, and all PEs under one node of the core share theirs. */
#include "topo/routing.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TREE_HEIGHT = 8,     /* each hop walks up the destination's tree */
    CACHE_BYTES = 256 << 20, /* only the rows in use are touched */
    MAX_KNOWN_HOPS = 1 << 20,
    IN_CORE = -1,
};

/* What a search found for one node of the core. */
typedef struct entry {
    int distance; /* one more than the hops, or 0 if there is no path */
    int divisor;  /* the product of the choices that routes have had before this node */
    float width;  /* of the widest shortest path */
} entry;

typedef struct known_hop {
    int destination;
    const arc *arc; /* NULL in an unused slot */
} known_hop;

typedef struct balanced_routes {
    int *parents;     /* by node: the next node towards the core, or IN_CORE */
    int *core_number; /* by node of the core */
    graph *core;      /* each arc's link_index is that of the whole graph's arc */
    int hosts;
    int rows;
    int *targets;    /* by row: the node that it leads to, plus 1 */
    entry *entries;  /* by row, then node */
    known_hop *hops; /* by hash */
    size_t hop_slots;
} balanced_routes;

/* The arcs that leave one node, and what makes some of them as good as the best. */
typedef struct choice {
    const arc *first, *end;
    float width;
    const entry *row; /* NULL within a tree, where all the arcs lead to one node */
    int target, first_forwarder;
} choice;

static bool is_equal(const choice *c, const arc *a)
{
    if (a->width < c->width)
        return false;
    return !c->row ||
           (c->row[a->to].distance == c->row[a->from].distance - 1 &&
            c->row[a->to].width >= c->width && (a->to >= c->first_forwarder || a->to == c->target));
}

static choice choice_in_core(const graph *core, const entry *row, int node, int target, float limit)
{
    return (choice){core->arcs + core->first[node],
                    core->arcs + core->first[node + 1],
                    MIN(row[node].width, limit),
                    row,
                    target,
                    core->first_forwarder};
}

static choice choice_of_cable(const graph *g, int from, int to)
{
    choice c = {.first = graph_find_arc(g, from, to)};
    for (c.end = c.first; c.end < g->arcs + g->first[from + 1] && c.end->to == to; c.end++)
        c.width = MAX(c.width, c.end->width);
    return c;
}

/* Turns go to each neighbour's first cable, then to each one's second, and so on. */
static const arc *choose(const choice *c, uint64_t turn)
{
    uint64_t equals = 0;
    for (const arc *a = c->first; a < c->end; a++)
        equals += is_equal(c, a);
    turn %= MAX(equals, 1);
    for (int cable = 0; equals; cable++)
        for (const arc *a = c->first; a < c->end; a++)
            if (a->cable == cable && is_equal(c, a) && !turn--)
                return a;
    return NULL;
}

/* A node sees only the destinations that earlier choices sent its way, so it must choose by another
 * digit of their numbers. */
static void pass_on_divisor(const graph *core, entry *row, int node, int target)
{
    const choice c = choice_in_core(core, row, node, target, INFINITY);
    int neighbours = 0, last = -1;
    for (const arc *a = c.first; a < c.end; a++)
        if (a->to != last && is_equal(&c, a)) {
            neighbours++;
            last = a->to;
        }
    for (const arc *a = c.first; a < c.end; a++)
        if (is_equal(&c, a))
            row[a->to].divisor =
                MAX(row[a->to].divisor, pe_count_product(row[node].divisor, MAX(neighbours, 1)));
}

static void search(const graph *core, int target, entry *row)
{
    memset(row, 0, (size_t)core->nodes * sizeof *row);
    row[target] = (entry){1, 1, INFINITY};
    core->queue[0] = target;
    int tail = 1;
    for (int head = 0; head < tail; head++) {
        const int node = core->queue[head];
        if (head && node < core->first_forwarder)
            continue;
        for (size_t i = core->first_reversed[node]; i < core->first_reversed[node + 1]; i++) {
            const arc *const a = &core->reversed[i];
            if (!row[a->to].distance) {
                row[a->to] = (entry){row[node].distance + 1, 1, 0};
                core->queue[tail++] = a->to;
            }
            if (row[a->to].distance == row[node].distance + 1)
                row[a->to].width = MAX(row[a->to].width, MIN(a->width, row[node].width));
        }
    }
    while (--tail)
        pass_on_divisor(core, row, core->queue[tail], target);
}

static const entry *row_to(balanced_routes *b, int target)
{
    entry *const row = b->entries + (size_t)(target % b->rows) * (size_t)b->core->nodes;
    if (b->targets[target % b->rows] != target + 1)
        search(b->core, target, row);
    b->targets[target % b->rows] = target + 1;
    return row;
}

static known_hop *slot_of(const balanced_routes *b, int node, int destination)
{
    return &b->hops[hash_mix(pair_key((uint32_t)node, (uint32_t)destination)) % b->hop_slots];
}

/* Returns the first hop, and keeps those that follow in the core, since other messages may have
 * displaced the search by the time that they are asked for. */
static const arc *find_route(const graph *g, int from, int destination)
{
    balanced_routes *const b = g->balanced;
    float limit = INFINITY;
    int top = destination;
    for (; b->parents[top] != IN_CORE; top = b->parents[top])
        limit = fminf(limit, choice_of_cable(g, b->parents[top], top).width);
    const int target = b->core_number[top];
    const entry *const row = row_to(b, target);
    const pe_place place = g->places[destination];
    const arc *first = NULL;
    for (int node = from; row[b->core_number[node]].distance > 1;) {
        const int here = b->core_number[node];
        const choice c = choice_in_core(b->core, row, here, target, limit);
        /* On a long path the digits run out, and a hash takes their place. */
        const uint64_t digits = row[here].divisor < b->hosts
                                    ? (uint64_t)(place.host / row[here].divisor)
                                    : hash_mix(pair_key((uint32_t)node, (uint32_t)place.host)) >> 1;
        const arc *const a = &g->arcs[choose(&c, digits + (uint64_t)place.in_host)->link_index];
        known_hop *const slot = slot_of(b, node, destination);
        first = first ? first : a;
        if (slot->arc == a && slot->destination == destination)
            break;
        *slot = (known_hop){destination, a};
        node = a->to;
    }
    return first;
}

static const arc *next_in_core(const graph *g, int node, int destination)
{
    const known_hop *const slot = slot_of(g->balanced, node, destination);
    return slot->arc && slot->arc->from == node && slot->destination == destination
               ? slot->arc
               : find_route(g, node, destination);
}

const arc *balanced_next(const graph *g, int node, int destination)
{
    const int *const parents = g->balanced->parents;
    int child = destination;
    while (child != IN_CORE && parents[child] != node)
        child = parents[child];
    if (child == IN_CORE && parents[node] == IN_CORE)
        return next_in_core(g, node, destination);
    const choice c = choice_of_cable(g, node, child == IN_CORE ? parents[node] : child);
    const pe_place place = g->places[destination];
    return choose(&c, (uint64_t)place.host + (uint64_t)place.in_host);
}

/* The node's one neighbour in the core, if it is linked both ways, and otherwise IN_CORE. */
static int only_neighbour(const graph *g, const int *parents, int node)
{
    int found = IN_CORE;
    for (int way = 0; way <= g->has_one_way; way++) {
        const arc *const arcs = way ? g->reversed : g->arcs;
        const size_t *const first = way ? g->first_reversed : g->first;
        for (const arc *a = arcs + first[node]; a < arcs + first[node + 1]; a++) {
            if (parents[a->to] != IN_CORE)
                continue;
            if (found != IN_CORE && found != a->to)
                return IN_CORE;
            found = a->to;
        }
    }
    return found;
}

/* Each round takes the leaves off the core. Only its own PEs may hang from a host. */
static void find_trees(const graph *g, int pes, int *parents, int *candidates)
{
    for (int node = 0; node < g->nodes; node++)
        parents[node] = IN_CORE;
    for (int round = 0; round < MAX_TREE_HEIGHT; round++) {
        for (int node = 0; node < g->nodes; node++)
            candidates[node] =
                parents[node] == IN_CORE ? only_neighbour(g, parents, node) : IN_CORE;
        for (int node = 0; node < g->nodes; node++) {
            const int parent = candidates[node];
            if (parent != IN_CORE && parents[parent] == IN_CORE &&
                (parent >= g->first_forwarder || (node < pes && parent >= pes)))
                parents[node] = parent;
        }
    }
}

static bool copy_core(const graph *g, balanced_routes *b)
{
    graph *const core = b->core;
    for (int node = 0; node < g->nodes; node++)
        if (b->parents[node] == IN_CORE) {
            b->core_number[node] = core->nodes++;
            core->first_forwarder += node < g->first_forwarder;
        }
    for (size_t i = 0; i < g->arc_count; i++) {
        arc a = g->arcs[i];
        if (b->parents[a.from] != IN_CORE || b->parents[a.to] != IN_CORE)
            continue;
        /* The two directions of a link are copied apart, since each has its own index. */
        a = (arc){b->core_number[a.from], b->core_number[a.to], (int)i, .width = a.width,
                  .is_one_way = true};
        if (!graph_add_cable(core, a))
            return false;
    }
    return graph_index(core);
}

bool balanced_prepare(graph *g, int pes)
{
    balanced_routes *const b = g->balanced = allocate(1, sizeof *b);
    if (!b)
        return false;
    b->parents = allocate((size_t)g->nodes, sizeof *b->parents);
    b->core_number = allocate((size_t)g->nodes, sizeof *b->core_number);
    b->core = allocate(1, sizeof *b->core);
    if (!b->parents || !b->core_number || !b->core)
        return false;
    find_trees(g, pes, b->parents, g->queue);
    if (!copy_core(g, b))
        return false;
    const int nodes = MAX(b->core->nodes, 1);
    b->hosts = g->host_of ? (int)g->host_names.count : pes;
    b->rows = MAX(MIN(nodes, CACHE_BYTES / (int)sizeof(entry) / nodes), 1);
    b->targets = allocate((size_t)b->rows, sizeof *b->targets);
    b->entries = allocate((size_t)b->rows * (size_t)nodes, sizeof *b->entries);
    b->hop_slots = (size_t)MIN(4 * (int64_t)nodes * pes, MAX_KNOWN_HOPS);
    b->hops = allocate(b->hop_slots, sizeof *b->hops);
    return b->targets && b->entries && b->hops;
}

void balanced_free(balanced_routes *b)
{
    if (!b)
        return;
    graph_free(b->core);
    free(b->parents);
    free(b->core_number);
    free(b->targets);
    free(b->entries);
    free(b->hops);
    free(b);
}
