#include "analysis/probe/tournament.h"

#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>

/* Best rates that differ by less than this factor are taken to come from the same kind of link. */
static const double SAME_RATE = 1.12;

typedef struct best_pair {
    double gbs;
    int ends[2]; /* the subtree, and its partner */
} best_pair;

typedef struct tournament {
    survey *survey;
    int *seats; /* a random order, so that regular placements do not meet in regular patterns */
    int *ends;
    transfer *results;
    best_pair *best;
} tournament;

/* The circle method. With an odd count, the subtree whose partner would be the fixed seat rests. */
static int pair_up(const tournament *t, int round)
{
    const int count = t->survey->count, circle = count - 1 + count % 2;
    int *end = t->ends;
    for (int i = count % 2; i <= circle / 2; i++, end += 2) {
        const size_t sender = random_next(&t->survey->random) % 2;
        end[sender] = t->seats[(round + i) % circle];
        end[1 - sender] = t->seats[i ? (round + circle - i) % circle : circle];
    }
    return count / 2;
}

static fo_status play(const tournament *t, float *gbs, fo_error *error)
{
    survey *const s = t->survey;
    for (int i = 0; i < s->count; i++)
        t->seats[i] = i;
    survey_shuffle(s, t->seats, s->count);
    for (int round = 0; round < s->count - 1 + s->count % 2; round++) {
        const int pairs = pair_up(t, round);
        TRY(survey_pairs(s, t->ends, pairs, t->results, error));
        for (int i = 0; i < 2 * pairs; i++) {
            const transfer *const r = &t->results[i / 2];
            const int own = t->ends[i], other = t->ends[i ^ 1];
            gbs[own * s->count + other] =
                is_slower(r->gbs, r->limit_gbs) ? (float)r->gbs : INFINITY;
            if (r->gbs > t->best[own].gbs)
                t->best[own] = (best_pair){r->gbs, {own, other}};
        }
    }
    return FO_OK;
}

/* The best of many rates is too high by the noise, so the pair is measured again, alone. */
static fo_status measure_alone(survey *s, const best_pair *pair, double *gbs, fo_error *error)
{
    double rates[REPEATED_ROUNDS];
    for (size_t i = 0; i < REPEATED_ROUNDS; i++) {
        transfer result;
        TRY(survey_pairs(s, pair->ends, 1, &result, error));
        rates[i] = result.gbs;
    }
    *gbs = survey_rate(s, rates);
    return FO_OK;
}

static int compare_rates(const void *a, const void *b)
{
    const best_pair *const first = a, *const second = b;
    return first->gbs != second->gbs ? (first->gbs > second->gbs) - (first->gbs < second->gbs)
                                     : first->ends[0] - second->ends[0];
}

static bool is_same_rate(double a, double b)
{
    return a < SAME_RATE * b && b < SAME_RATE * a;
}

/* Hosts that are like the median one share its rate, and only the others are measured. */
static fo_status rate_hosts(const tournament *t, fo_error *error)
{
    survey *const s = t->survey;
    qsort(t->best, (size_t)s->count, sizeof *t->best, compare_rates);
    const best_pair *const median = &t->best[s->count / 2];
    double usual_gbs;
    TRY(measure_alone(s, median, &usual_gbs, error));
    for (const best_pair *b = t->best; b < t->best + s->count; b++) {
        double gbs = usual_gbs;
        if (!is_same_rate(b->gbs, median->gbs))
            TRY(measure_alone(s, b, &gbs, error));
        /* Noise lowers a rate far more often than it raises one. */
        const bool is_usual = is_same_rate(gbs, usual_gbs) ||
                              (gbs < usual_gbs && !is_slower(MAX(gbs, b->gbs), usual_gbs));
        survey_node(s, b->ends[0])->gbs = is_usual ? usual_gbs : gbs;
    }
    return FO_OK;
}

static fo_status raise_uplinks(const tournament *t, fo_error *error)
{
    for (int i = 0; i < t->survey->count; i++) {
        tree_node *const node = survey_node(t->survey, i);
        double gbs = 0;
        if (t->best[i].gbs > SAME_RATE * node->gbs)
            TRY(measure_alone(t->survey, &t->best[i], &gbs, error));
        node->gbs = MAX(node->gbs, gbs);
    }
    return FO_OK;
}

fo_status tournament_run(survey *s, float *gbs, fo_error *error)
{
    const size_t count = (size_t)s->count;
    const tournament t = {s, allocate(count, sizeof *t.seats), allocate(count, sizeof *t.ends),
                          allocate(count, sizeof *t.results), allocate(count, sizeof *t.best)};
    fo_status status =
        t.seats && t.ends && t.results && t.best ? play(&t, gbs, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = s->count == s->tree->hosts ? rate_hosts(&t, error) : raise_uplinks(&t, error);
    free(t.seats);
    free(t.ends);
    free(t.results);
    free(t.best);
    return status;
}
