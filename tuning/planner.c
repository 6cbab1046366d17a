#include "tuning/planner.h"

#include "base/memory.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { FIRST_SET_BITS = 1, MAX_SET_BITS = 8, MAX_KEPT_ACTIONS = 1 << 13 };

/* Planning a longer call afresh adds little to its time. */
enum { MAX_SCALED_BYTES = 64 << 10 };

/* In a key's `candidate`, plus the number of the table's algorithm: the plan only serves to be
 * scaled. */
enum { FIRST_UNSCALED = 1 << 20 };

static size_t capacity_of(const planner *p)
{
    return p->plans ? (size_t)PLAN_WAYS << (64 - p->set_shift) : 0;
}

static void evict(planner *p, plan *old)
{
    p->kept_actions -= old->program ? old->program->length : 0;
    program_release(old->program);
    old->program = NULL;
    old->tag = 0;
    free((void *)old->key.block_starts);
    old->key.block_starts = NULL;
}

fo_status planner_selection_key(planner *p, const plan_key *key, selection_key *s, fo_error *error)
{
    *s = (selection_key){key->collective,
                         p->set->size,
                         plan_key_bytes(key),
                         p->spans_hosts,
                         p->oversubscribed,
                         .has_native = p->has_native,
                         .keeps_order = key->op && !key->op->commutative};
    return p->spans_hosts
               ? network_choose(p->set, &p->network, s->collective, s->bytes, &s->network, error)
               : FO_OK;
}

fo_status planner_lower(const planner *p, const selection_key *selection, const algorithm *a,
                        plan *made, fo_error *error)
{
    const plan_key *const key = &made->key;
    const request r = {key->collective,
                       p->set,
                       key->root,
                       key->block_starts ? 1 : key->count,
                       .block_starts = key->block_starts,
                       .element_size = key->op ? key->op->element_size : 1};
    TRY(tuning_check_order(p->policy->table, selection, a, &r, error));
    schedule s;
    TRY(algorithm_record_for(a, &r, p->pe, &s, error));
    const fo_status status =
        program_lower(&s, p->pe, (lowering_options){key->op, key->in_place, p->set->members},
                      &made->program, error);
    schedule_free(&s);
    return status;
}

static plan *free_way(const planner *p, const plan_key *key)
{
    plan *const ways = planner_set_for(p, key);
    for (plan *way = ways; way < ways + PLAN_WAYS; way++)
        if (!way->tag)
            return way;
    return NULL;
}

static plan *move(plan *to, const plan *from)
{
    *to = *from;
    if (from->calls_left == &from->own_calls_left)
        to->calls_left = &to->own_calls_left;
    return to;
}

/* Each set becomes two, so every plan finds a way. */
static bool grow(planner *p)
{
    plan *const old = p->plans;
    const size_t old_capacity = capacity_of(p);
    const unsigned bits = old ? 64 - p->set_shift + 1 : FIRST_SET_BITS;
    plan *const plans =
        bits <= MAX_SET_BITS ? allocate((size_t)PLAN_WAYS << bits, sizeof *plans) : NULL;
    if (!plans)
        return false;
    p->plans = plans;
    p->set_shift = 64 - bits;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].tag)
            move(free_way(p, &old[i].key), &old[i]);
    free(old);
    return true;
}

/* The cache takes over the plan's program and blocks. It may move or drop any other plan. */
static plan *keep(planner *p, const plan *made)
{
    for (size_t i = 0; p->kept_actions > MAX_KEPT_ACTIONS && i < capacity_of(p); i++)
        evict(p, &p->plans[i]);
    plan *way = free_way(p, &made->key);
    while (!way && grow(p))
        way = free_way(p, &made->key);
    if (!way)
        evict(p, way = planner_set_for(p, &made->key) + p->evictions++ % PLAN_WAYS);
    p->kept_actions += made->program ? made->program->length : 0;
    return move(way, made);
}

/* Where it can, it scales the algorithm's program for UNSCALED_COUNT. That gives the same program
 * as lowering would, so the PEs need not agree on which they do. */
static fo_status scale_or_lower(planner *p, const selection_key *s, const algorithm *a, plan *made,
                                fo_error *error)
{
    const tuning *const table = p->policy->table;
    const plan_key *const key = &made->key;
    const bool is_short =
        s->bytes && s->bytes <= MAX_SCALED_BYTES &&
        MAX(s->bytes, s->bytes / key->count * UNSCALED_COUNT) * (uint64_t)s->pes <=
            MAX_MESSAGE_BYTES / 2;
    const int rule =
        is_short && !key->block_starts ? tuning_scaling_rule(table, key->collective, a) : -1;
    if (rule < 0)
        return planner_lower(p, s, a, made, error);
    plan_key unscaled_key = *key;
    unscaled_key.count = UNSCALED_COUNT;
    unscaled_key.candidate = FIRST_UNSCALED + (uint32_t)rule;
    const plan *unscaled = planner_look_up(p, &unscaled_key);
    if (!unscaled) {
        plan lowered = {.tag = plan_key_tag(&unscaled_key), .key = unscaled_key};
        TRY(planner_lower(p, s, a, &lowered, error));
        unscaled = keep(p, &lowered);
    }
    made->program = program_scale(unscaled->program, key->count);
    return made->program ? FO_OK : FAIL_MEMORY(error);
}

/* Tries the candidate or the forced algorithm, then the table's, then the built-in choice. */
static fo_status make(planner *p, plan *made, uint32_t candidate, fo_error *error)
{
    const plan_key *const key = &made->key;
    const tuning_policy *const policy = p->policy;
    const algorithm *const forced = policy->forced[collective_index(key->collective)];
    const bool asks_native = policy->native & key->collective;
    selection_key s;
    TRY(planner_selection_key(p, key, &s, error));
    const algorithm *a = candidate ? candidate_algorithm(policy->candidates, candidate)
                         : forced || asks_native ? forced
                                                 : tuning_choose(policy->table, &s);
    fo_status status = FO_OK;
    while (a && (status = candidate ? planner_lower(p, &s, a, made, error)
                                    : scale_or_lower(p, &s, a, made, error)) == FO_UNSUPPORTED) {
        if (p->pe == 0)
            policy->on_fallback(a, error);
        a = a == forced ? tuning_choose(policy->table, &s) : tuning_built_in(policy->table, &s);
    }
    const tuning_rule *const rule =
        policy->counts_calls ? tuning_rule_for(policy->table, &s) : NULL;
    if (policy->counts_calls)
        made->count =
            call_count_for(key->collective, a,
                           a                        ? algorithm_label(a, key->collective)
                           : candidate              ? "adaptive tried or chose native"
                           : asks_native            ? "native was asked for"
                           : !rule || rule->is_auto ? "auto keeps the library's own between hosts"
                                                    : "the tuning table chose native");
    return a ? status : FO_OK;
}

fo_status planner_add(planner *p, const plan_key *key, plan **found, fo_error *error)
{
    if (!p->plans && !grow(p))
        return FAIL_MEMORY(error);
    /* An empty call is not autotuned, unless the collective has no data at all. Nor is one with
     * uneven blocks or an operator that is not commutative, which not all candidates can serve. */
    const bool is_undecided = p->adaptive & key->collective && !key->candidate &&
                              !key->block_starts && (!key->op || key->op->commutative) &&
                              (key->count || !collective_has_data(key->collective));
    plan made = {plan_key_tag(key), *key, .calls_left = &made.own_calls_left,
                 .own_calls_left = !is_undecided};
    if (!is_undecided)
        TRY(make(p, &made, key->candidate, error));
    if (key->block_starts) {
        void *const copy = malloc(planner_starts_bytes(p));
        if (!copy)
            return program_release(made.program), FAIL_MEMORY(error);
        made.key.block_starts = memcpy(copy, key->block_starts, planner_starts_bytes(p));
    }
    *found = keep(p, &made);
    return FO_OK;
}

fo_status planner_settle(planner *p, plan *undecided, uint32_t winner, uint32_t *calls_left,
                         fo_error *error)
{
    undecided->calls_left = calls_left;
    undecided->call_cost = 1;
    const fo_status status = make(p, undecided, winner, error);
    p->kept_actions += undecided->program ? undecided->program->length : 0;
    return status;
}

void planner_free(planner *p)
{
    for (size_t i = 0; i < capacity_of(p); i++)
        evict(p, &p->plans[i]);
    free(p->plans);
    p->plans = NULL;
}

_Thread_local coll_task *thread_task;
static pthread_key_t task_key;

static void free_task(void *task)
{
    coll_free(task);
    free(task);
    thread_task = NULL;
}

static void make_task_key(void)
{
    pthread_key_create(&task_key, free_task);
}

fo_status thread_task_reserve(const program *p, fo_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_task_key);
    if (!thread_task && !(thread_task = allocate(1, sizeof *thread_task)))
        return FAIL_MEMORY(error);
    pthread_setspecific(task_key, thread_task);
    return coll_reserve(thread_task, p, error);
}

fo_status thread_task_fail(mismatch *found, fo_error *error)
{
    const mismatch *const m = &thread_task->mismatch;
    const envelope own = thread_task->envelope, other = m->envelope;
    if (found)
        *found = *m;
    if (other.call != own.call || (other.length | own.length) & INEXACT_LENGTH)
        return FAIL(error, FO_BAD_INPUT,
                    "process %d of the group made different calls than this one; all must make "
                    "the same collectives, in the same order and with the same lengths",
                    m->peer);
    return FAIL(error, FO_BAD_INPUT,
                "the lengths differ: this process passed %" PRIu32 " bytes, and process %d of the "
                "group passed %" PRIu32,
                own.length, m->peer, other.length);
}
