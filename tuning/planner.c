#include "tuning/planner.h"

#include "base/memory.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { PLANS = PLAN_WAYS << PLAN_SET_BITS, MAX_KEPT_ACTIONS = 1 << 13 };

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
    while (a && (status = planner_lower(p, &s, a, made, error)) == FO_UNSUPPORTED) {
        if (p->pe == 0)
            policy->on_fallback(a, error);
        a = a == forced ? tuning_choose(policy->table, &s) : tuning_built_in(policy->table, &s);
    }
    p->kept_actions += made->program ? made->program->length : 0;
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
    if (!p->plans && !(p->plans = allocate(PLANS, sizeof *p->plans)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; p->kept_actions > MAX_KEPT_ACTIONS && i < PLANS; i++)
        evict(p, &p->plans[i]);
    plan *const ways = planner_set_for(p, key);
    size_t way = 0;
    while (way < PLAN_WAYS && ways[way].tag)
        way++;
    *found = &ways[way < PLAN_WAYS ? way : p->evictions++ % PLAN_WAYS];
    evict(p, *found);
    /* An empty call is not autotuned, unless the collective has no data at all. Nor is one with
     * uneven blocks or an operator that is not commutative, which not all candidates can serve. */
    const bool is_undecided = p->adaptive & key->collective && !key->candidate &&
                              !key->block_starts && (!key->op || key->op->commutative) &&
                              (key->count || !collective_has_data(key->collective));
    **found = (plan){plan_key_tag(key), *key, .calls_left = &(*found)->own_calls_left,
                     .own_calls_left = !is_undecided};
    if (key->block_starts) {
        void *const copy = malloc(planner_starts_bytes(p));
        (*found)->key.block_starts = copy;
        if (!copy)
            return evict(p, *found), FAIL_MEMORY(error);
        memcpy(copy, key->block_starts, planner_starts_bytes(p));
    }
    const fo_status status = is_undecided ? FO_OK : make(p, *found, key->candidate, error);
    if (status != FO_OK)
        evict(p, *found);
    return status;
}

fo_status planner_settle(planner *p, plan *undecided, uint32_t winner, uint32_t *calls_left,
                         fo_error *error)
{
    undecided->calls_left = calls_left;
    undecided->call_cost = 1;
    return make(p, undecided, winner, error);
}

void planner_free(planner *p)
{
    for (size_t i = 0; p->plans && i < PLANS; i++)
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
