/* Simulated annealing in several chains. Each stage drops the slower half of them. */
#include "synth/search.h"

#include "backends/all.h"
#include "backends/sim/memory_limit.h"
#include "base/memory.h"
#include "base/random.h"
#include "core/verify.h"
#include "synth/starts.h"

#include <stdlib.h>

enum { CHAINS = 8, MAX_PERMUTED_CHAINS = 2, STAGES = 4, MAX_FINALIST_STARTS = 12 };
enum { EMULATOR_TIMEOUT_S = 30 };

/* A change for the worse by this fraction of the score is taken about one time in three. */
static const double START_TEMPERATURE = 0.012, END_TEMPERATURE = 0.0003;

/* The model errs by up to about this factor between two segment sizes. */
static const double MODEL_TOLERANCE = 1.4;

typedef struct search {
    budget budget;
    uint64_t random;
    start *starts;
    candidate chains[CHAINS]; /* the best candidate of each */
    size_t chain_count;
} search;

/* A candidate that does not fit in memory gets an infinite score. */
static fo_status try_candidate(search *s, candidate *c, candidate *best, fo_error *error)
{
    schedule recorded;
    s->budget.trials++;
    c->score = c->time_us = INFINITY;
    fo_status status = candidate_record(c, &recorded, error);
    if (status == FO_OK && memory_limit_check_buffers(&recorded, NULL) == FO_OK)
        status = candidate_score(c, &recorded, s->budget.options->op, error);
    const bool is_best =
        c->time_us < best->time_us || (c->time_us == best->time_us && c->score < best->score);
    if (status == FO_OK && is_best && search_fits(s->budget.options, &recorded, NULL) == FO_OK)
        candidate_assign(best, c);
    else if (status != FO_OK || is_best)
        c->score = INFINITY;
    schedule_free(&recorded);
    return status == FO_TOO_LARGE ? FO_OK : status;
}

static fo_status anneal(search *s, candidate *best, double until, fo_error *error)
{
    candidate current = {0}, next = {0};
    fo_status status = candidate_clone(best, &current) && candidate_clone(best, &next)
                           ? FO_OK
                           : FAIL_MEMORY(error);
    const double from = budget_spent(&s->budget);
    for (double now = from; status == FO_OK && now < until; now = budget_spent(&s->budget)) {
        const double temperature = START_TEMPERATURE * pow(END_TEMPERATURE / START_TEMPERATURE,
                                                           (now - from) / (until - from));
        const double threshold =
            -log(((double)random_below(&s->random, 1U << 30) + 1) / (1U << 30));
        candidate_assign(&next, &current);
        candidate_mutate(&next, &s->random);
        status = try_candidate(s, &next, best, error);
        if (next.score <= current.score * (1 + temperature * threshold))
            candidate_assign(&current, &next);
    }
    free(current.indices);
    free(next.indices);
    return status;
}

/* Many algorithms give the same tree, and one chain for it is enough. */
static fo_status start_chains(search *s, fo_error *error)
{
    size_t permuted = 0, distinct = 0;
    for (const start *from = s->starts; from < s->starts + s->budget.options->start_count &&
                                        isfinite(from->time_us) && s->chain_count < CHAINS;
         from++) {
        if ((from > s->starts && from->time_us == from[-1].time_us) ||
            (!from->parts.trees.count && permuted++ >= MAX_PERMUTED_CHAINS))
            continue;
        candidate *const chain = &s->chains[s->chain_count++];
        if (!candidate_from(&from->schedule, &from->parts, chain))
            return FAIL_MEMORY(error);
        TRY(candidate_score(chain, &from->schedule, s->budget.options->op, error));
        distinct++;
    }
    for (; distinct && s->chain_count < CHAINS / 2; s->chain_count++)
        if (!candidate_clone(&s->chains[s->chain_count - distinct], &s->chains[s->chain_count]))
            return FAIL_MEMORY(error);
    return FO_OK;
}

static void sort_chains(search *s, size_t count)
{
    for (size_t i = 1; i < count; i++)
        for (size_t j = i; j > 0 && s->chains[j].time_us < s->chains[j - 1].time_us; j--) {
            const candidate faster = s->chains[j];
            s->chains[j] = s->chains[j - 1];
            s->chains[j - 1] = faster;
        }
}

static fo_status run_stages(search *s, fo_error *error)
{
    size_t running = s->chain_count;
    for (int stage = 0; stage < STAGES && s->budget.options->request->set->size > 1; stage++) {
        const double from = budget_spent(&s->budget), share = (1 - from) / (STAGES - stage);
        for (size_t i = 0; i < running && from < 1; i++)
            TRY(anneal(s, &s->chains[i], from + share * (double)(i + 1) / (double)running, error));
        sort_chains(s, running);
        running = (running + 1) / 2;
    }
    return FO_OK;
}

/* Takes ownership of the schedule, and inserts it after all that are as fast. */
static fo_status add_finalist(search_result *result, finalist f, fo_error *error)
{
    const fo_status status =
        f.schedule.resolved && RESERVE(result->finalists, result->capacity, result->count + 1)
            ? schedule_verify(&f.schedule, NULL, error)
            : FAIL_MEMORY(error);
    if (status != FO_OK) {
        schedule_free(&f.schedule);
        return status;
    }
    size_t i = result->count++;
    for (; i > 0 && result->finalists[i - 1].time_us > f.time_us; i--)
        result->finalists[i] = result->finalists[i - 1];
    result->finalists[i] = f;
    return FO_OK;
}

static char *describe_origin(const candidate *c)
{
    if (!c->trees)
        return text_format("%s, with its PEs moved", c->origin);
    if (!collective_has_data(c->request->collective))
        return text_format("a new tree, grown from %s", c->origin);
    return text_format("%d new tree%s with segment=%d and window=%d, grown from %s", c->trees,
                       c->trees > 1 ? "s" : "", c->segment, c->window, c->origin);
}

/* The emulator may prefer another segment size than the model does. */
static fo_status add_other_segments(const search_options *o, const start *from,
                                    search_result *result, fo_error *error)
{
    const size_t bytes = o->request->count * o->request->element_size;
    for (int segment = MAX_SEGMENT; from->parts.segment != SEGMENT_AS_GIVEN && segment >= 8;
         segment = next_segment(segment)) {
        start variant = {from->algorithm, .time_us = MODEL_TOLERANCE * from->time_us};
        const int asked = segment == MAX_SEGMENT ? 0 : segment;
        double time_us = 0;
        fo_error unused;
        if ((size_t)asked < bytes && asked != from->parts.segment)
            start_try(o, &variant, asked, &time_us, &unused);
        forest_free(&variant.parts.trees);
        if (variant.schedule.start)
            TRY(add_finalist(result, (finalist){variant.schedule, time_us, .is_start = true},
                             error));
    }
    return FO_OK;
}

/* Finalists other than the fastest are needed only where the emulator will rank them. */
static fo_status choose_finalists(search *s, search_result *result, fo_error *error)
{
    const search_options *const o = s->budget.options;
    const bool wants_many = topology_is_parallella(o->request->set->topology);
    for (size_t i = 0;
         i < (wants_many ? s->chain_count : 1) && s->chains[i].time_us < s->starts->time_us; i++) {
        finalist f = {.time_us = s->chains[i].time_us};
        if (candidate_record(&s->chains[i], &f.schedule, error) == FO_OK)
            f.schedule.resolved = describe_origin(&s->chains[i]);
        TRY(add_finalist(result, f, error));
    }
    for (size_t i = 0; i < MIN(wants_many ? MAX_FINALIST_STARTS : 1, o->start_count) &&
                       isfinite(s->starts[i].time_us);
         i++) {
        const finalist f = {s->starts[i].schedule, s->starts[i].time_us, .is_start = true};
        s->starts[i].schedule = (schedule){0};
        TRY(add_finalist(result, f, error));
        if (wants_many)
            TRY(add_other_segments(o, &s->starts[i], result, error));
    }
    return FO_OK;
}

static fo_status note_emulated(void *listener, case_algorithm *a, const outcome *o, fo_error *error)
{
    if (o->status != FO_OK)
        return FAIL(error, o->status, "%s failed on the emulator: %s", a->schedule.resolved,
                    o->note);
    ((finalist *)listener)->emulated_us = o->samples_us[0];
    return FO_OK;
}

static fo_status emulate_finalists(const search_options *o, search_result *result, fo_error *error)
{
    if (memory_limit_check(&result->finalists->schedule, o->op, 1, error) != FO_OK)
        return strings_add(&result->warnings, "the finalists are not ranked on the emulator: %s",
                           error->text)
                   ? FO_OK
                   : FAIL_MEMORY(error);
    result->is_emulated = true;
    for (finalist *f = result->finalists; f < result->finalists + result->count; f++) {
        const benchmark_case c = {.request = *o->request,
                                  .op = o->op,
                                  .algorithms = &(case_algorithm){.schedule = f->schedule},
                                  .algorithm_count = 1,
                                  .settings = o->settings};
        const launch l = {.cases = &c,
                          .case_count = 1,
                          .timeout_s = EMULATOR_TIMEOUT_S,
                          .report = note_emulated,
                          .listener = f};
        TRY(epiphany_emulator_backend.launch(&l, error));
    }
    return FO_OK;
}

/* Moves exchange the roles of PEs, which keeps a schedule correct only if no PE has a block of its
 * own in a buffer, and every result depends on every input. */
static bool pes_are_interchangeable(const request *r)
{
    const collective_descriptor *const d = collective_of(r->collective);
    if (d->src == BLOCK_PER_PE || d->dst == BLOCK_PER_PE)
        return false;
    for (int pe = 0; r->count && pe < r->set->size; pe++)
        if (request_has_result(r, pe)) {
            const element_source source = d->source_of(r, pe, 0);
            if (d->has_input == EVERY_PE && source.end_pe - source.first_pe < r->set->size)
                return false;
        }
    return true;
}

static fo_status explore(search *s, search_result *result, fo_error *error)
{
    const request *const r = s->budget.options->request;
    if (!pes_are_interchangeable(r))
        return FAIL(error, FO_UNSUPPORTED,
                    "search cannot serve %s, whose PEs cannot exchange roles",
                    collective_name(r->collective));
    TRY(starts_find(&s->budget, s->starts, error));
    TRY(start_chains(s, error));
    TRY(run_stages(s, error));
    TRY(choose_finalists(s, result, error));
    return topology_is_parallella(r->set->topology)
               ? emulate_finalists(s->budget.options, result, error)
               : FO_OK;
}

const finalist *search_best(const search_result *result, bool only_starts)
{
    const finalist *best = NULL;
    for (const finalist *f = result->finalists; f < result->finalists + result->count; f++)
        if ((!only_starts || f->is_start) && (!best || f->emulated_us < best->emulated_us))
            best = f;
    return best;
}

fo_status search_run(const search_options *options, search_result *result, fo_error *error)
{
    *result = (search_result){0};
    search s = {.budget = {options, clock_ns(), 0},
                .random = options->seed,
                .starts = allocate(options->start_count, sizeof(start))};
    const fo_status status = s.starts ? explore(&s, result, error) : FAIL_MEMORY(error);
    result->trials = s.budget.trials;
    for (size_t i = 0; i < s.chain_count; i++)
        free(s.chains[i].indices);
    for (size_t i = 0; s.starts && i < options->start_count; i++)
        start_free(&s.starts[i]);
    free(s.starts);
    return status;
}

void search_result_free(search_result *result)
{
    for (size_t i = 0; i < result->count; i++)
        schedule_free(&result->finalists[i].schedule);
    free(result->finalists);
    strings_free(&result->warnings);
}
