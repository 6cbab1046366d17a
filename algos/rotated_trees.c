#include "algos/rotated_trees.h"

#include "algos/powers.h"
#include "base/memory.h"

/* How one tree ranks the subgroups of a group. */
typedef struct ranking {
    const rotated_tree *tree;
    const pe_group *group;
    const pe_group *source; /* the subgroup that holds the root, or NULL */
    int count;              /* of the ranks */
    int first;              /* the subgroup that has rank 0 before the rotation */
    int rotation;           /* below `count` */
    int period;             /* after how many trees it repeats together with the outer rankings */
} ranking;

static const pe_group *group_of(const rotated_tree *t, int pe)
{
    return &t->locality->groups[t->locality->group_of[pe]];
}

/* NULL if the PE is outside the group, or is the group. */
static const pe_group *subgroup_of(const rotated_tree *t, const pe_group *g, int pe)
{
    const pe_group *const groups = t->locality->groups, *inner = group_of(t, pe);
    while (inner->parent >= 0 && &groups[inner->parent] != g)
        inner = &groups[inner->parent];
    return inner->parent >= 0 ? inner : NULL;
}

static int index_of(const ranking *r, const pe_group *subgroup)
{
    return (int)(subgroup - r->tree->locality->groups) - r->group->first_child;
}

/* The ranks rotate by one from tree to tree, and from root to root. They rotate by one more
 * whenever they would repeat together with the outer ones, so that the work at the outer levels is
 * shared by all PEs too. */
static ranking rank_subgroups(const rotated_tree *t, const pe_group *g, int outer_period)
{
    const pe_group *const source = t->root == ANY_ROOT ? NULL : subgroup_of(t, g, t->root);
    ranking r = {t, g, source, .count = g->children - (source != NULL), .period = outer_period};
    if (r.count < 1)
        return r;
    size_t rotation = t->rotation;
    if (t->root != ANY_ROOT)
        rotation += (size_t)(group_of(t, t->root)->first - (source ? source->first : 0));
    if (outer_period > 1)
        rotation += rotation / (size_t)outer_period /
                    (size_t)(r.count / greatest_common_divisor(outer_period, r.count));
    r.first = source ? index_of(&r, source) + 1 : 0;
    r.rotation = (int)(rotation % (size_t)r.count);
    r.period = pe_count_product(outer_period, r.count);
    return r;
}

/* If the source is the only subgroup, it stands for rank 0. */
static const pe_group *subgroup_at(const ranking *r, int rank)
{
    const int index = r->count ? r->first + (r->rotation + rank) % r->count : 0;
    return &r->tree->locality->groups[r->group->first_child + index % r->group->children];
}

static int rank_of(const ranking *r, const pe_group *subgroup)
{
    return fo_mod(fo_mod(index_of(r, subgroup) - r->first, r->group->children) - r->rotation,
                  r->count);
}

/* The children of a rank in a k-nomial tree, the nearest first, are these distances ahead of it:
 * 1 to radix - 1, then the same multiples of the radix, and so on. */
static int next_distance(int distance, int radix)
{
    int unit = 1;
    while (distance / unit >= radix)
        unit *= radix;
    return distance + unit;
}

static int distances_below(int end, int radix)
{
    int count = 0;
    for (int distance = 1; distance < end; distance = next_distance(distance, radix))
        count++;
    return count;
}

/* The place value of a rank's lowest non-zero digit. The rank must not be 0. */
static int lowest_unit(int rank, int radix)
{
    int unit = 1;
    while (rank / unit % radix == 0)
        unit *= radix;
    return unit;
}

/* The PE through which the data enters a subgroup or, if that is the source, leaves it. The slot is
 * the first that the PE's children within the subgroup leave free. */
static rotated_edge leader_of(const ranking *outer, const pe_group *g)
{
    const rotated_tree *const t = outer->tree;
    int slot = 0;
    for (ranking r = *outer; g->children; g = subgroup_at(&r, 0)) {
        r = rank_subgroups(t, g, r.period);
        slot += distances_below(r.count, t->radix);
    }
    return (rotated_edge){t->locality->order[g->first], slot};
}

static void add_child(const ranking *r, int rank, rotated_node *node)
{
    node->children[node->child_count++] = (size_t)leader_of(r, subgroup_at(r, rank)).peer;
}

/* The edges from the root to the subgroup of rank 0: one at each level that has other subgroups. */
static int depth_of_rank_0(const ranking *r)
{
    int depth = 0;
    for (const pe_group *g = r->source ? group_of(r->tree, r->tree->root) : r->group;
         g != r->group;) {
        g = &r->tree->locality->groups[g->parent];
        depth += g->children > 1;
    }
    return depth;
}

/* Adds the edges of `pe` within the group, and returns whether it is the group's leader. */
static bool add_edges(const ranking *r, int pe, rotated_node *node)
{
    const pe_group *const own = subgroup_of(r->tree, r->group, pe);
    if (!own)
        return true;
    const int radix = r->tree->radix;
    const ranking inner = rank_subgroups(r->tree, own, r->period);
    const bool leads_own = add_edges(&inner, pe, node);
    if (own == r->source) {
        if (leads_own && r->count)
            add_child(r, 0, node);
        return leads_own && !r->count;
    }
    const int rank = rank_of(r, own), unit = rank ? lowest_unit(rank, radix) : r->count;
    node->depth += depth_of_rank_0(r);
    for (int digits = rank; digits; digits /= radix)
        node->depth += digits % radix != 0;
    if (!leads_own)
        return false;
    for (int ahead = 1; ahead < MIN(unit, r->count - rank); ahead = next_distance(ahead, radix))
        add_child(r, rank + ahead, node);
    if (rank) {
        const int behind = rank / unit % radix * unit;
        node->parent = leader_of(r, subgroup_at(r, rank - behind));
        node->parent.slot += distances_below(behind, radix);
    } else if (r->source) {
        node->parent = leader_of(r, r->source);
    }
    return rank == 0;
}

void rotated_node_of(const rotated_tree *t, int pe, rotated_node *node)
{
    const ranking top = rank_subgroups(t, t->locality->groups, 1);
    node->depth = node->child_count = 0;
    add_edges(&top, pe, node);
}

/* The most non-zero digits that a rank below `count` has: 1, 11, 111... are the first with each. */
static int knomial_height(int count, int radix)
{
    int height = 0;
    for (int64_t rank = 1; rank < count; rank = rank * radix + 1)
        height++;
    return height;
}

int rotated_height(const rotated_tree *t)
{
    int height = 0;
    for (int depth = 0; depth < t->locality->depth; depth++)
        height += knomial_height(t->locality->widest[depth], t->radix) + (t->root != ANY_ROOT);
    return height;
}
