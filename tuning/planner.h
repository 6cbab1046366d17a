/* For one group of PEs: chooses the algorithm for each call, and keeps the lowered programs of
 * recent ones. The choice never depends on what is kept. One thread uses it at a time. */
#ifndef TUNING_PLANNER_H
#define TUNING_PLANNER_H

#include "engine/task.h"
#include "ops/op.h"
#include "tuning/call_counts.h"
#include "tuning/policy.h"

#include <string.h>

typedef struct plan_key {
    fo_collective collective;
    int root;
    bool in_place;
    uint32_t candidate; /* NO_CANDIDATE unless `adaptive` is timing the call */
    size_t count;
    const fo_op *op; /* it must outlast the planner; NULL unless it reduces */

    /* NULL for even blocks. Otherwise it is as in a request, in elements, and `count` is the mean.
     * A plan has its own copy. */
    const size_t *block_starts;
} plan_key;

static inline uint64_t plan_key_bytes(const plan_key *key)
{
    return (uint64_t)key->count * (key->op ? key->op->element_size : 1);
}

typedef struct plan {
    uint64_t tag; /* the key's small fields in one word; 0 if the plan's place is free */
    plan_key key;

    /* It serves while this is above 0, and each call takes `call_cost` from it. For `adaptive` that
     * is its size class's count, so a settled call takes the same branches as any other. */
    uint32_t *calls_left;
    uint32_t call_cost, own_calls_left;

    program *program;  /* NULL for `native` */
    call_count *count; /* NULL unless calls are counted */
} plan;

/* Set the first fields, and zero the rest. */
typedef struct planner {
    const tuning_policy *policy;
    const pe_set *set;
    int pe; /* a position in the set */
    bool spans_hosts, oversubscribed, has_native;
    unsigned adaptive; /* the collectives that go to an autotuner, joined by | */

    network_summary network; /* zeroed until a call between hosts needs it */
    plan *plans;             /* NULL until the first call */
    unsigned set_shift;      /* 64 less the bits of a set's number */
    uint32_t evictions;
    size_t kept_actions;
} planner;

/* The cache is set-associative, and grows when a set is full. The look-up is in line, since a small
 * call takes few instructions.
 */
enum { PLAN_WAYS = 4 };

static inline uint64_t plan_key_tag(const plan_key *key)
{
    return (uint64_t)key->root << 32 | key->candidate << 8 | (uint64_t)key->in_place << 7 |
           (uint64_t)(key->block_starts != NULL) << 6 | (collective_index(key->collective) + 1);
}

static inline __attribute__((always_inline)) plan *planner_set_for(const planner *p,
                                                                   const plan_key *key)
{
    uint64_t mixed = key->count + (plan_key_tag(key) << 20) + (uintptr_t)key->op;
    for (int pe = 1; key->block_starts && pe <= p->set->size; pe++)
        mixed = mixed * 31 + key->block_starts[pe];
    return &p->plans[(mixed * UINT64_C(0x9E3779B97F4A7C15) >> p->set_shift) * PLAN_WAYS];
}

static inline size_t planner_starts_bytes(const planner *p)
{
    return ((size_t)p->set->size + 1) * sizeof(size_t);
}

/* Makes a plan that is not in the cache. */
fo_status planner_add(planner *p, const plan_key *key, plan **found, fo_error *error);

/* NULL if it is not in the cache. */
static inline __attribute__((always_inline)) plan *planner_look_up(const planner *p,
                                                                   const plan_key *key)
{
    if (!p->plans)
        return NULL;
    plan *const ways = planner_set_for(p, key);
    for (plan *kept = ways; kept < ways + PLAN_WAYS; kept++)
        if (kept->tag == plan_key_tag(key) && kept->key.count == key->count &&
            kept->key.op == key->op &&
            (!key->block_starts ||
             !memcmp(kept->key.block_starts, key->block_starts, planner_starts_bytes(p))))
            return kept;
    return NULL;
}

/* The plan lasts until the next call. A failure is a wrong schedule, or a lack of memory. */
static inline __attribute__((always_inline)) fo_status planner_find(planner *p, const plan_key *key,
                                                                    plan **found, fo_error *error)
{
    if (__builtin_expect((*found = planner_look_up(p, key)) != NULL, true))
        return FO_OK;
    /* With copies, the caller's own can stay in registers. */
    const plan_key copy = {key->collective, key->root, key->in_place,    key->candidate,
                           key->count,      key->op,   key->block_starts};
    plan *added = NULL;
    const fo_status status = planner_add(p, &copy, &added, error);
    *found = added;
    return status;
}

/* Counts a call. False if it is one for the group's autotuner, which then says what serves it. */
static inline bool plan_take_call(plan *p)
{
    if (__builtin_expect(!*p->calls_left, false))
        return false;
    *p->calls_left -= p->call_cost;
    return true;
}

/* The plan for an adaptive call has no program until this gives it the winner, and its class's
 * count. */
fo_status planner_settle(planner *p, plan *undecided, uint32_t winner, uint32_t *calls_left,
                         fo_error *error);

fo_status planner_selection_key(planner *p, const plan_key *key, selection_key *s, fo_error *error);

/* Makes the program for the plan's key, outside the cache. */
fo_status planner_lower(const planner *p, const selection_key *selection, const algorithm *a,
                        plan *made, fo_error *error);

/* It can be used again. */
void planner_free(planner *p);

/* Blocking calls share one task for each thread, so many groups need only one scratch. */
extern _Thread_local coll_task *thread_task __attribute__((tls_model("initial-exec")));

__attribute__((cold)) fo_status thread_task_reserve(const program *p, fo_error *error);
__attribute__((cold)) fo_status thread_task_fail(mismatch *found, fo_error *error);

/* Makes a blocking call, unless there is no program. The endpoint's peers are the
 * PEs of the set's topology. FO_BAD_INPUT means that another PE made a different call; `found`, if
 * not NULL, then says how. The only other failure is a lack of memory for the task. */
static inline __attribute__((always_inline)) fo_status
plan_run(const plan *p, endpoint *e, const void *src, void *dst, mismatch *found, fo_error *error)
{
    if (!p->program)
        return FO_OK;
    if (!thread_task || thread_task->capacity < p->program->task_bytes)
        TRY(thread_task_reserve(p->program, error));
    return coll_run(thread_task, p->program, e, src, dst) ? FO_OK : thread_task_fail(found, error);
}

#endif
