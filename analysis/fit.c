#include "analysis/fit.h"

#include "analysis/fit/gauss_newton.h"
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>

/* Small inputs get more starting points: they have more local minima, and are quick to fit. */
enum { DEFAULT_STARTS = 6, MAX_STARTS = 40, ROWS_FOR_ALL_STARTS = 1500 };

/* By what factor the RMS error may grow so that undetermined costs keep their known values. It is
 * wider than the 95% interval, since most of the error is the model's and not independent noise. */
static const double MAX_ERROR_GROWTH = 1.5;

typedef struct fitting {
    objective objective;
    coefficients initial, best;
    double loss;
    unsigned variables;             /* a bit for each cost that the fit may change */
    coefficients found[MAX_STARTS]; /* where each descent ended */
    size_t found_count;
} fitting;

fo_status observation_predict(const observation *o, const fo_costs *costs, double *time_us,
                              fo_error *error)
{
    schedule s = o->schedule;
    set_with_costs copy;
    s.request = request_with_costs(s.request, costs, &copy);
    TRY(sim_run(&s, NULL, o->calls, time_us, error));
    *time_us /= o->calls;
    return FO_OK;
}

static void try_from(fitting *f, coefficients p)
{
    for (size_t i = 0; i < COST_COUNT; i++)
        p.of[i] = f->variables >> i & 1 ? p.of[i] : f->initial.of[i];
    double loss = descend(&f->objective, &p, f->variables);
    if (isfinite(loss) && loss < 2 * f->loss)
        loss = descend_reweighted(&f->objective, &p, loss, f->variables);
    f->found[f->found_count++] = p;
    if (loss < f->loss) {
        f->best = p;
        f->loss = loss;
    }
}

/* The slower of a port and a link hides the other, so the starts vary which is slower. */
static void find_best(fitting *f)
{
    static const struct {
        cost faster;
        double ratio; /* of its coefficient to the slower one's */
    } STARTS[DEFAULT_STARTS - 1] = {{COST_BANDWIDTH, 0.2},
                                    {COST_INJECTION, 0.5},
                                    {COST_BANDWIDTH, 0.8},
                                    {COST_INJECTION, 0.8},
                                    {COST_INJECTION, 0.2}};
    f->loss = INFINITY;
    for (size_t i = 0; i < COST_COUNT; i++)
        f->best.of[i] = f->objective.scale.of[i] / 4;
    for (size_t i = 0; i < LENGTH(STARTS) && f->loss > rounding_loss(&f->objective); i++) {
        coefficients p = f->best;
        p.of[COST_BANDWIDTH] = p.of[COST_INJECTION] =
            fmax(p.of[COST_BANDWIDTH], p.of[COST_INJECTION]);
        p.of[STARTS[i].faster] *= STARTS[i].ratio;
        try_from(f, p);
    }
}

/* A pipeline takes as long whichever of its stages is the slow one, so the fit may have swapped
 * the transfer and combine rates. */
static void try_swapped_rates(fitting *f)
{
    coefficients p = f->best;
    p.of[COST_COMBINE] = fmax(p.of[COST_BANDWIDTH], p.of[COST_INJECTION]);
    p.of[COST_BANDWIDTH] = p.of[COST_INJECTION] = f->best.of[COST_COMBINE];
    if (linearise(&f->objective, &f->best).hessian[COST_COMBINE][COST_COMBINE] > 0)
        try_from(f, p);
}

static void try_at_random(fitting *f)
{
    uint64_t random = 1;
    while (f->found_count < MIN(MAX_STARTS, ROWS_FOR_ALL_STARTS / f->objective.count)) {
        coefficients p = f->objective.scale;
        for (size_t i = 0; i < COST_COUNT; i++)
            p.of[i] /= exp2(1 + (double)random_below(&random, 600) / 100);
        try_from(f, p);
    }
}

static bool is_exact(const fitting *f)
{
    return f->loss < 1e-6 * (double)f->objective.count;
}

/* By what factor a cost must be free to move, to count as not determined. */
static double uncertainty_factor(const fitting *f)
{
    return is_exact(f) ? 1.015 : 1.25;
}

static bool take_if_tied(fitting *f, const coefficients *p)
{
    const bool is_tied =
        loss_at(&f->objective, p) <= 1.0001 * f->loss + rounding_loss(&f->objective);
    if (is_tied)
        f->best = *p;
    return is_tied;
}

/* Of equally good fits, prefers the simplest: minor costs at their initial values, times that have
 * no effect at 0, and ports as fast as links. */
static void break_ties(fitting *f)
{
    static const cost MINOR_COSTS[] = {COST_STEP, COST_WAIT, COST_COPY, COST_COMBINE,
                                       COST_OVERHEAD};
    const normal_equations q = linearise(&f->objective, &f->best);
    unsigned variables = f->variables;
    for (size_t i = 0; i < LENGTH(MINOR_COSTS); i++) {
        const unsigned others = variables & ~(1U << MINOR_COSTS[i]);
        coefficients held = f->best;
        held.of[MINOR_COSTS[i]] = f->initial.of[MINOR_COSTS[i]];
        const coefficients p = normal_equations_solve(&q, &held, others);
        if (take_if_tied(f, &held) || take_if_tied(f, &p))
            variables = others;
    }
    for (size_t i = 0; i < COST_COUNT; i++) {
        coefficients without = f->best;
        without.of[i] = 0;
        if (variables >> i & 1 && !cost_is_rate(i))
            take_if_tied(f, &without);
    }
    const cost faster =
        f->best.of[COST_BANDWIDTH] < f->best.of[COST_INJECTION] ? COST_BANDWIDTH : COST_INJECTION;
    coefficients equal_rates = f->best;
    equal_rates.of[faster] = fmax(equal_rates.of[COST_BANDWIDTH], equal_rates.of[COST_INJECTION]);
    if (f->variables >> faster & 1)
        take_if_tied(f, &equal_rates);
}

/* The highest loss within the 95% interval of the profile likelihood. */
static double max_equivalent_loss(const fitting *f)
{
    const double degrees = fmax((double)f->objective.count - __builtin_popcount(f->variables), 1);
    return f->loss * (1 + 4 / degrees);
}

static bool fits_as_well(fitting *f, const coefficients *p)
{
    return loss_at(&f->objective, p) <= max_equivalent_loss(f) + rounding_loss(&f->objective);
}

/* The linearisation proposes how other costs could compensate, and a simulation confirms it. */
static bool value_fits_as_well(fitting *f, const normal_equations *q, size_t which, double value,
                               cost_uncertainty *u)
{
    coefficients held = f->best;
    held.of[which] = value;
    if (fits_as_well(f, &held))
        return true;
    const coefficients p = normal_equations_solve(q, &held, f->variables & ~(1U << which));
    if (!fits_as_well(f, &p))
        return false;
    const double effect = fabs(value - f->best.of[which]) * sqrt(q->hessian[which][which]);
    for (size_t i = 0; i < COST_COUNT; i++)
        if (fabs(p.of[i] - held.of[i]) * sqrt(q->hessian[i][i]) > effect / 5)
            u->compensated_by |= 1U << i;
    return true;
}

static cost_uncertainty uncertainty_of(fitting *f, const normal_equations *q, size_t which)
{
    const double value = f->best.of[which], hessian = q->hessian[which][which];
    /* A cost near 0 must rise by enough to show in the times. */
    const double visible = hessian > 0 ? pow(uncertainty_factor(f) - 1, 2) / 3 *
                                             sqrt((double)f->objective.count / hessian)
                                       : 0;
    cost_uncertainty d = {0};
    d.may_be_slower =
        value_fits_as_well(f, q, which, fmax(value * uncertainty_factor(f), value + visible), &d);
    d.may_be_faster =
        value > 0 && value_fits_as_well(f, q, which, value / uncertainty_factor(f), &d);
    d.is_unused = hessian == 0 && value == f->initial.of[which];
    d.is_at_bound = value == 0 && f->initial.of[which] > 0 && !is_exact(f);
    return d;
}

/* A separate local minimum may fit as well, which varying one cost at a time does not find. */
static void add_uncertainty_from(fitting *f, const coefficients *other,
                                 cost_uncertainty *uncertainty)
{
    if (!fits_as_well(f, other))
        return;
    for (size_t i = 0; i < COST_COUNT; i++) {
        const double value = f->best.of[i];
        uncertainty[i].may_be_slower |=
            other->of[i] >
            fmax(value * uncertainty_factor(f), value + 1e-3 * f->objective.scale.of[i]);
        uncertainty[i].may_be_faster |= other->of[i] < value / uncertainty_factor(f);
    }
}

bool cost_is_undetermined(const cost_uncertainty *d)
{
    return d->may_be_faster || d->may_be_slower || d->is_unused || d->is_at_bound;
}

/* A topology whose ports follow its links says only that the two are equal, and break_ties has
 * made them so. */
static bool follows_other_rate(const fitting *f, cost which)
{
    return (which == COST_BANDWIDTH || which == COST_INJECTION) &&
           f->initial.of[COST_BANDWIDTH] == f->initial.of[COST_INJECTION] &&
           f->best.of[COST_BANDWIDTH] == f->best.of[COST_INJECTION] &&
           f->best.of[which] != f->initial.of[which];
}

/* Puts an undetermined cost back to its initial value and fits the others again, unless the loss
 * would then exceed `max_loss`. */
static void restore(fitting *f, cost which, double max_loss, cost_uncertainty *u)
{
    if (!cost_is_undetermined(u) || u->is_kept)
        return;
    u->follows_other_rate = follows_other_rate(f, which);
    if (u->follows_other_rate)
        return;
    const unsigned others = f->variables & ~(1U << which);
    coefficients p = f->best;
    p.of[which] = f->initial.of[which];
    if (!take_if_tied(f, &p)) {
        const double loss = descend(&f->objective, &p, others);
        if (loss > max_loss + rounding_loss(&f->objective))
            return;
        f->best = p;
        f->loss = loss;
    }
    f->variables = others;
    u->is_kept = true;
}

/* A known latency is restored first, since it decides how times grow with the machine. The default
 * costs describe no machine, so one is restored only if it fits as well, or the fitted time is 0.
 */
static void restore_undetermined(fitting *f, cost_uncertainty *uncertainty)
{
    static const cost ORDER[COST_COUNT] = {COST_COPY,      COST_STEP,     COST_WAIT,
                                           COST_COMBINE,   COST_OVERHEAD, COST_LATENCY,
                                           COST_BANDWIDTH, COST_INJECTION};
    const fo_costs default_costs = topology_default_costs();
    const coefficients defaults = coefficients_of(&default_costs);
    const double equal = max_equivalent_loss(f);
    const double worse = fmax(equal, MAX_ERROR_GROWTH * MAX_ERROR_GROWTH * f->loss);
    if (f->initial.of[COST_LATENCY] != defaults.of[COST_LATENCY])
        restore(f, COST_LATENCY, worse, &uncertainty[COST_LATENCY]);
    for (const cost *c = ORDER; c < ORDER + COST_COUNT; c++) {
        const bool is_default = f->initial.of[*c] == defaults.of[*c];
        restore(f, *c, is_default && f->best.of[*c] > 0 ? equal : worse, &uncertainty[*c]);
    }
}

fo_status fit_costs(const observation *observations, size_t count, const fo_costs *initial,
                    const fo_costs *known, fit_result *found, fo_error *error)
{
    *found = (fit_result){.costs = *initial};
    costs_override(&found->costs, known);
    fitting f = {objective_of(observations, count, error),
                 .initial = coefficients_of(&found->costs)};
    for (size_t i = 0; i < COST_COUNT; i++)
        f.variables |= isnan(cost_of(known, i)) ? 1U << i : 0;
    find_best(&f);
    try_swapped_rates(&f);
    try_at_random(&f);
    TRY(f.objective.status);
    if (!isfinite(f.loss))
        return FAIL(error, FO_BAD_INPUT, "with the costs given, some call takes no time at all");
    break_ties(&f);
    const normal_equations q = linearise(&f.objective, &f.best);
    for (size_t i = 0; i < COST_COUNT; i++)
        if (f.variables >> i & 1)
            found->uncertainty[i] = uncertainty_of(&f, &q, i);
    for (size_t i = 0; i < f.found_count; i++)
        add_uncertainty_from(&f, &f.found[i], found->uncertainty);
    restore_undetermined(&f, found->uncertainty);
    const fo_costs best = coefficients_as_costs(&f.best);
    for (size_t i = 0; i < COST_COUNT; i++)
        if (f.variables >> i & 1)
            cost_set(&found->costs, i, cost_of(&best, i));
    return f.objective.status;
}
