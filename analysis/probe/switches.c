#include "analysis/probe/switches.h"

#include "analysis/probe/siblings.h"
#include "analysis/probe/tournament.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* With fewer subtrees, no two transfers can run at once. */
enum { MIN_SUBTREES = 4 };

static int add_switch(switch_tree *t, int level, double gbs)
{
    t->nodes[t->count] = (tree_node){.parent = -1, .level = level, .gbs = gbs};
    return t->count++;
}

/* Gives each group of two or more subtrees a switch, unless there is only one group. */
static void join_siblings(survey *s, const int *groups, int level)
{
    bool is_one_group = true;
    for (int i = 0; i < s->count; i++)
        is_one_group &= groups[i] == 0;
    for (int i = 0; i < s->count && !is_one_group; i++) {
        if (groups[i] == i)
            continue;
        tree_node *const first = survey_node(s, groups[i]);
        if (first->parent < 0)
            first->parent = add_switch(s->tree, level, INFINITY);
        survey_node(s, i)->parent = first->parent;
    }
    survey_list_subtrees(s);
}

static fo_status add_switches(survey *s, int level, fo_error *error)
{
    const size_t count = (size_t)s->count;
    float *const gbs = allocate(count * count, sizeof *gbs);
    int *const groups = allocate(count, sizeof *groups);
    s->stage = level == 1 ? "flows between all hosts" : "flows between all racks";
    fo_status status = gbs && groups ? tournament_run(s, gbs, error) : FAIL_MEMORY(error);
    s->stage = level == 1 ? "grouping the hosts" : "grouping the racks";
    if (status == FO_OK && count > 2)
        status = siblings_find(s, gbs, groups, error);
    if (status == FO_OK)
        join_siblings(s, groups, level);
    free(gbs);
    free(groups);
    return status;
}

typedef struct uplink {
    double gbs[REPEATED_ROUNDS];
    double below_gbs, others_gbs; /* the other limits on those rates */
} uplink;

/* The subtrees from `first` on are the new switches. The uplinks take turns, so that each one's
 * last round knows the others' rates. */
static fo_status measure_uplinks(survey *s, int first, uplink *uplinks, fo_error *error)
{
    s->stage = "filling each uplink";
    for (size_t round = 0; round < REPEATED_ROUNDS; round++)
        for (int i = first; i < s->count; i++) {
            uplink *const u = &uplinks[i - first];
            transfer result;
            TRY(survey_outflow(s, i, &result, &u->others_gbs, error));
            u->below_gbs = result.limit_gbs;
            survey_node(s, i)->gbs = u->gbs[round] = result.gbs;
        }
    for (int i = first; i < s->count; i++) {
        const uplink *const u = &uplinks[i - first];
        tree_node *const node = survey_node(s, i);
        node->gbs = survey_rate(s, u->gbs);
        node->may_be_faster = !is_slower(node->gbs, u->others_gbs);
    }
    return FO_OK;
}

static double fastest_host_gbs(const switch_tree *t)
{
    double gbs = 0;
    for (int host = 0; host < t->hosts; host++)
        gbs = MAX(gbs, t->nodes[host].gbs);
    return gbs;
}

/* Siblings may also be what hangs directly on the switch above all the other groups, as racks of
 * one host do. A group keeps its switch only if its uplink limits it. Where the others' links hide
 * that, a rack of fast hosts is still likelier than none, and so are two halves. */
static bool has_uplink(const survey *s, int index, const uplink *u, bool are_halves)
{
    const tree_node *const node = survey_node(s, index);
    if (node->gbs > 0.7 * u->below_gbs)
        return false;
    if (!node->may_be_faster)
        return true;
    const double host_gbs = s->tree->nodes[s->subtrees[index].hosts[0]].gbs;
    return node->level == 1 ? !is_slower(host_gbs, fastest_host_gbs(s->tree)) : are_halves;
}

/* The last node takes the removed one's number. */
static void remove_switch(switch_tree *t, int node)
{
    t->nodes[node] = t->nodes[--t->count];
    for (tree_node *n = t->nodes; n < t->nodes + t->count; n++)
        n->parent = n->parent == node ? -1 : n->parent == t->count ? node : n->parent;
}

static fo_status keep_bottlenecks(survey *s, int added, fo_error *error)
{
    const int first = s->count - added;
    uplink *const uplinks = allocate((size_t)added, sizeof *uplinks);
    const fo_status status =
        uplinks ? measure_uplinks(s, first, uplinks, error) : FAIL_MEMORY(error);
    for (int i = s->count - 1; status == FO_OK && i >= first; i--)
        if (!has_uplink(s, i, &uplinks[i - first], first == 0 && added == 2))
            remove_switch(s->tree, s->subtrees[i].node);
    survey_list_subtrees(s);
    free(uplinks);
    return status;
}

/* Beside racks, a host outside them is a rack of its own. Only the slower of its two links shows,
 * so its own link is taken to be like the others'. */
static void rack_lone_hosts(switch_tree *t)
{
    const double usual_gbs = fastest_host_gbs(t);
    for (tree_node *host = t->nodes; host < t->nodes + t->hosts; host++) {
        if (t->nodes[host->parent].level == 1)
            continue;
        const int rack = add_switch(t, 1, host->gbs);
        t->nodes[rack].parent = host->parent;
        t->nodes[rack].may_be_faster = !is_slower(host->gbs, usual_gbs);
        *host = (tree_node){.parent = rack, .gbs = usual_gbs};
    }
}

/* Adds the root, and puts each switch just above its highest child. Hosts that were found to be
 * siblings only beside racks are then a rack too. */
static void add_root(switch_tree *t)
{
    const int root = t->root = add_switch(t, 1, INFINITY);
    for (tree_node *n = t->nodes + t->hosts; n < t->nodes + root; n++)
        n->level = 1;
    for (tree_node *n = t->nodes; n < t->nodes + root; n++) {
        n->parent = n->parent < 0 ? root : n->parent;
        t->nodes[n->parent].level = MAX(t->nodes[n->parent].level, n->level + 1);
    }
}

static fo_status grow(survey *s, fo_error *error)
{
    switch_tree *const t = s->tree;
    for (int level = 1; level == 1 || s->count >= MIN_SUBTREES; level++) {
        const int known = t->count;
        TRY(add_switches(s, level, error));
        TRY(keep_bottlenecks(s, t->count - known, error));
        if (t->count == known)
            break;
    }
    add_root(t);
    rack_lone_hosts(t);
    return FO_OK;
}

fo_status switches_infer(int hosts, const flow_meter *meter, switch_tree *tree, fo_error *error)
{
    *tree = (switch_tree){0};
    if (hosts > MAX_PROBED_HOSTS)
        return FAIL(error, FO_TOO_LARGE, "%d hosts are more than the limit of %d for a probe",
                    hosts, MAX_PROBED_HOSTS);
    survey s;
    fo_status status = survey_open(&s, hosts, meter, tree, error);
    if (status == FO_OK && hosts > 1)
        status = grow(&s, error);
    survey_close(&s);
    return status;
}
