/* A sequential test for every two groups, which start as one subtree each. A transfer at full rate
 * is weak evidence that they are siblings, since its uplinks may have been idle by chance. A slow
 * one is strong evidence against, since only noise can slow siblings. Groups that merge add up
 * their evidence, so large groups need few further rounds. */
#include "analysis/probe/siblings.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

enum {
    FULL_RATE = 1,
    SLIGHTLY_SLOWED = -1, /* as TCP often is on a busy host */
    SLOWED = -6,
    MERGE_AT = 16,
    APART_AT = 3 * SLOWED,
    /* Undecided pairs take up one in this many subtrees. The rest pair at random, as load. */
    SUBTREES_PER_TEST = 8,
    /* Only noise keeps a test undecided for so long. */
    MAX_ROUNDS_PER_SUBTREE = 12,
    MAX_FURTHER_ROUNDS = 200,
};

typedef struct sibling_tests {
    survey *survey;
    int count;
    float *scores; /* by group, then group */
    int *groups;
    bool *is_decided; /* by group: it is known to be apart from all others */
    bool *is_busy;    /* by subtree, in the round that is being planned */
    int *order, *ends;
    transfer *results;
} sibling_tests;

static float *score(const sibling_tests *t, int a, int b)
{
    return &t->scores[a * t->count + b];
}

static float evidence(const survey *s, int a, int b, transfer seen)
{
    const double links_gbs = MIN(survey_node(s, a)->gbs, survey_node(s, b)->gbs);
    const double full_gbs = MIN(links_gbs, seen.limit_gbs);
    if (!is_slower(seen.gbs, full_gbs))
        return FULL_RATE;
    return seen.gbs > 0.6 * full_gbs ? SLIGHTLY_SLOWED : SLOWED;
}

/* Nothing may ever slow a slow host, which would then seem to be in every rack. */
static bool are_unlike_hosts(const survey *s, int a, int b)
{
    const double first = survey_node(s, a)->gbs, second = survey_node(s, b)->gbs;
    return s->count == s->tree->hosts && is_slower(MIN(first, second), MAX(first, second));
}

static void score_tournament(const sibling_tests *t)
{
    for (int a = 0; a < t->count; a++) {
        t->groups[a] = t->order[a] = a;
        for (int b = 0; b < t->count; b++)
            *score(t, a, b) =
                a == b || are_unlike_hosts(t->survey, a, b)
                    ? -INFINITY
                    : evidence(t->survey, a, b, (transfer){*score(t, a, b), INFINITY});
    }
}

static void merge(const sibling_tests *t, int kept, int gone)
{
    for (int i = 0; i < t->count; i++) {
        *score(t, i, kept) = *score(t, kept, i) += *score(t, gone, i);
        *score(t, i, gone) = *score(t, gone, i) = -INFINITY;
        t->groups[i] = t->groups[i] == gone ? kept : t->groups[i];
        t->is_decided[i] &= *score(t, i, kept) <= APART_AT;
    }
    t->is_decided[kept] = false;
}

static void add_evidence(const sibling_tests *t, int from, int to, transfer seen)
{
    const int a = MIN(t->groups[from], t->groups[to]), b = MAX(t->groups[from], t->groups[to]);
    *score(t, b, a) = *score(t, a, b) += evidence(t->survey, from, to, seen);
    if (*score(t, a, b) >= MERGE_AT)
        merge(t, a, b);
    else if (*score(t, a, b) > APART_AT)
        t->is_decided[a] = t->is_decided[b] = false;
}

/* The idle subtree whose group is the likeliest sibling of `group` among the undecided, or -1. */
static int choose_partner(const sibling_tests *t, int group)
{
    int partner = -1;
    float best = APART_AT;
    bool is_decided = true;
    for (const int *other = t->order; other < t->order + t->count; other++) {
        const float value = *score(t, group, t->groups[*other]);
        is_decided &= value <= APART_AT;
        if (value > best && !t->is_busy[*other]) {
            best = value;
            partner = *other;
        }
    }
    t->is_decided[group] = is_decided;
    return partner;
}

/* Returns false if every test is decided. */
static bool plan_round(const sibling_tests *t)
{
    const int max_ends = 2 * MAX(t->count / SUBTREES_PER_TEST, 1);
    int ends = 0;
    survey_shuffle(t->survey, t->order, t->count);
    for (int i = 0; i < t->count; i++)
        t->is_busy[i] = false;
    for (const int *own = t->order; own < t->order + t->count && ends < max_ends; own++) {
        const int group = t->groups[*own];
        const int partner =
            t->is_busy[*own] || t->is_decided[group] ? -1 : choose_partner(t, group);
        if (partner < 0)
            continue;
        t->ends[ends++] = *own;
        t->ends[ends++] = partner;
        t->is_busy[*own] = t->is_busy[partner] = true;
    }
    const int tested = ends;
    for (int i = 0; i < t->count; i++)
        if (!t->is_busy[i])
            t->ends[ends++] = i;
    survey_shuffle(t->survey, t->ends + tested, t->count - tested);
    return tested > 0;
}

static fo_status run_tests(const sibling_tests *t, fo_error *error)
{
    score_tournament(t);
    for (int round = 0; plan_round(t); round++) {
        if (round == MAX_ROUNDS_PER_SUBTREE * t->count + MAX_FURTHER_ROUNDS) {
            t->survey->tree->is_noisy = true;
            break;
        }
        TRY(survey_pairs(t->survey, t->ends, t->count / 2, t->results, error));
        for (int i = 0; i + 1 < t->count; i += 2)
            add_evidence(t, t->ends[i], t->ends[i + 1], t->results[i / 2]);
    }
    return FO_OK;
}

fo_status siblings_find(survey *s, float *gbs, int *groups, fo_error *error)
{
    const size_t count = (size_t)s->count;
    sibling_tests t = {.survey = s,
                       .count = s->count,
                       .is_decided = allocate(count, sizeof *t.is_decided),
                       .is_busy = allocate(count, sizeof *t.is_busy),
                       .order = allocate(count, sizeof *t.order),
                       .ends = allocate(count, sizeof *t.ends),
                       .results = allocate(count, sizeof *t.results)};
    t.scores = gbs;
    t.groups = groups;
    const fo_status status = t.is_decided && t.is_busy && t.order && t.ends && t.results
                                 ? run_tests(&t, error)
                                 : FAIL_MEMORY(error);
    free(t.is_decided);
    free(t.is_busy);
    free(t.order);
    free(t.ends);
    free(t.results);
    return status;
}
