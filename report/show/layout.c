#include "report/show/layout.h"

#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static const double SIDE = 560, WIDE = 900, LAYER_HEIGHT = 105, MAX_PITCH = 140;
static const double MIN_PITCH = 46; /* on a grid, where the page can grow */

static int compare_nodes(const void *left, const void *right)
{
    const int a = ((const placed_node *)left)->node, b = ((const placed_node *)right)->node;
    return (a > b) - (a < b);
}

placed_node *layout_node(const layout *l, int node)
{
    return bsearch(&(placed_node){.node = node}, l->nodes, l->count, sizeof *l->nodes,
                   compare_nodes);
}

/* `last_end` holds, for each node, 1 more than the last PE to which it was routed. */
static fo_status add_route(layout *l, const topology *t, int node, int end, int *last_end,
                           fo_error *error)
{
    for (int hops = 0; last_end[node] != end + 1; hops++) {
        if (!RESERVE(l->nodes, l->capacity, l->count + 1))
            return FAIL_MEMORY(error);
        if (!last_end[node])
            l->nodes[l->count++] =
                (placed_node){node, -1, node < t->network.pes ? 0 : INT_MAX - 1, {0, 0}};
        last_end[node] = end + 1;
        if (node == end)
            break;
        const int from = node;
        fo_link link;
        TRY(topology_advance(t, &node, end, hops, &link, error));
        if (!flows_between(&l->links, MIN(from, node), MAX(from, node)))
            return FAIL_MEMORY(error);
    }
    return FO_OK;
}

static fo_status find_nodes(layout *l, const pe_set *set, fo_error *error)
{
    const topology *const t = set->topology;
    const bool is_whole = t->network.pes <= MAX_DRAWN_PES;
    const int ends = is_whole ? t->network.pes : set->size;
    int *const last_end =
        allocate((size_t)t->network.pes + (size_t)t->network.switches, sizeof(int));
    fo_status status = last_end ? FO_OK : FAIL_MEMORY(error);
    for (int to = 0; to < ends; to++)
        for (int from = 0; status == FO_OK && from < ends; from++)
            status = add_route(l, t, is_whole ? from : set->members[from],
                               is_whole ? to : set->members[to], last_end, error);
    free(last_end);
    if (l->nodes)
        qsort(l->nodes, l->count, sizeof *l->nodes, compare_nodes);
    return status;
}

/* The last dimension runs across and the one before it down. Further ones repeat the drawing so
 * far, with a gap, along its shorter side. */
static point2d grid_cell(const topology *t, int node)
{
    double at[2] = {0, 0}, span[2] = {1, 1};
    for (int d = t->network.dimensions - 1, done = 0; d >= 0; d--, done++) {
        const int axis = done < 2 ? done : span[1] < span[0];
        const double stride = span[axis] + (done < 2 ? 0 : 0.5);
        at[axis] += stride * topology_coordinate(t, node, d);
        span[axis] += stride * (t->network.extent[d] - 1);
    }
    return (point2d){at[0], -at[1]};
}

static void place_on_grid(layout *l, const topology *t)
{
    point2d low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (placed_node *n = l->nodes; n < l->nodes + l->count; n++) {
        n->at = grid_cell(t, n->node);
        low = (point2d){MIN(low.x, n->at.x), MIN(low.y, n->at.y)};
        high = (point2d){MAX(high.x, n->at.x), MAX(high.y, n->at.y)};
    }
    const double columns = high.x - low.x + 1, rows = high.y - low.y + 1,
                 longer_side = MAX(columns, rows);
    l->pitch = MIN(MAX(SIDE / longer_side, MIN(MIN_PITCH, WIDE / longer_side)), MAX_PITCH);
    l->width = columns * l->pitch;
    l->height = rows * l->pitch;
    for (placed_node *n = l->nodes; n < l->nodes + l->count; n++)
        n->at = (point2d){(n->at.x - low.x + 0.5) * l->pitch, (n->at.y - low.y + 0.5) * l->pitch};
}

static void place_on_circle(layout *l)
{
    l->width = l->height = l->count > 64 ? WIDE : SIDE;
    const double radius = l->width / 2 - 30, turn = 2 * M_PI / (double)l->count;
    l->pitch = MIN(radius * turn, MAX_PITCH);
    for (size_t i = 0; i < l->count; i++)
        l->nodes[i].at = (point2d){l->width / 2 + radius * sin(turn * (double)i),
                                   l->height / 2 + radius * cos(turn * (double)i)};
}

static void number_layers(layout *l)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < l->links.count; i++) {
            placed_node *const a = layout_node(l, l->links.items[i].from);
            placed_node *const b = layout_node(l, l->links.items[i].to);
            placed_node *const upper = a->layer > b->layer ? a : b;
            const int layer = MIN(a->layer, b->layer) + 1;
            changed |= layer < upper->layer;
            upper->layer = MIN(layer, upper->layer);
        }
    }
}

/* The mean position of a node's neighbours in the layer below, which is placed already. */
static double middle_below(const layout *l, const placed_node *n)
{
    double sum = 0, count = 0;
    for (const flow *f = l->links.items; n->layer && f < l->links.items + l->links.count; f++) {
        if (f->from != n->node && f->to != n->node)
            continue;
        const placed_node *const other = layout_node(l, f->from + f->to - n->node);
        sum += other->layer < n->layer ? other->at.x : 0;
        count += other->layer < n->layer;
    }
    return count > 0 ? round(sum / count) : 0;
}

/* Switches are ordered by what lies below them, so that few links cross. Returns how many nodes the
 * layer has. */
static int place_layer(layout *l, int layer)
{
    placed_node *const end = l->nodes + l->count;
    int count = 0;
    for (placed_node *n = l->nodes; n < end; n++)
        if (n->layer == layer) {
            n->at.y = middle_below(l, n); /* until the order is known */
            count++;
        }
    for (placed_node *n = l->nodes; count && n < end; n++) {
        if (n->layer != layer)
            continue;
        int before = 0;
        for (const placed_node *m = l->nodes; m < end; m++)
            before += m->layer == layer && (m->at.y < n->at.y || (m->at.y == n->at.y && m < n));
        n->at.x = l->width * (before + 0.5) / count;
    }
    for (placed_node *n = l->nodes; n < end; n++)
        n->at.y = n->layer == layer ? 20 + layer * LAYER_HEIGHT : n->at.y;
    return count;
}

static void place_in_layers(layout *l)
{
    number_layers(l);
    l->width = WIDE;
    l->pitch = MAX_PITCH;
    for (int layer = 0, count; (count = place_layer(l, layer)); layer++) {
        l->pitch = MIN(l->pitch, l->width / count);
        l->height = (layer + 1) * LAYER_HEIGHT;
    }
}

fo_status layout_find(const pe_set *set, layout *l, fo_error *error)
{
    const fo_network *const network = &set->topology->network;
    *l = (layout){.arrangement = network->switches         ? IN_LAYERS
                                 : network->dimensions > 1 ? ON_GRID
                                                           : ON_CIRCLE};
    TRY(find_nodes(l, set, error));
    for (int pe = 0; pe < set->size; pe++)
        layout_node(l, set->members[pe])->position = pe;
    if (l->arrangement == ON_GRID)
        place_on_grid(l, set->topology);
    else if (l->arrangement == ON_CIRCLE)
        place_on_circle(l);
    else
        place_in_layers(l);
    return FO_OK;
}

bool layout_is_dense(const layout *l)
{
    enum { MAX_LINKS_PER_NODE = 6 };
    return l->links.count > MAX_LINKS_PER_NODE * l->count;
}

void layout_free(layout *l)
{
    free(l->nodes);
    flows_free(&l->links);
}
