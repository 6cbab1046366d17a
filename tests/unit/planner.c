/* The cache of plans, and the programs that it scales instead of lowering them. */
#include "tuning/planner.h"

#include "base/memory.h"
#include "tests/support/support.h"
#include "topo/ranks.h"

enum { MOST_PES = 70 };

static tuning_policy policy;
static tuning *table;
static topology machine;

static int set_up(void **state)
{
    (void)state;
    static const rank_location locations[MOST_PES];
    const int failed = tuning_open(NULL, NULL, &table, &error) ||
                       ranks_open(locations, MOST_PES, &(topology_options){0}, &machine, &error);
    policy.table = table;
    return failed;
}

static int tear_down(void **state)
{
    (void)state;
    tuning_close(table);
    topology_close(&machine);
    return 0;
}

static bool actions_equal(const action *a, const action *b)
{
    return a->kind == b->kind && a->peer == b->peer && a->bytes == b->bytes &&
           addresses_equal(a->to, b->to) && addresses_equal(a->left, b->left) &&
           addresses_equal(a->right, b->right) && addresses_equal(a->unexpected, b->unexpected) &&
           a->envelope_length == b->envelope_length && a->piece_bytes == b->piece_bytes &&
           a->slots == b->slots && a->is_direct == b->is_direct &&
           a->is_repeated == b->is_repeated && a->follows_send == b->follows_send &&
           a->channel == b->channel && a->next_receive == b->next_receive &&
           a->earliest == b->earliest && a->postable == b->postable;
}

static bool programs_equal(const program *a, const program *b)
{
    bool is_equal = a->length == b->length && a->channel_count == b->channel_count &&
                    a->op == b->op && a->shadow_offset == b->shadow_offset &&
                    a->scratch_bytes == b->scratch_bytes && a->task_bytes == b->task_bytes;
    for (uint32_t i = 0; is_equal && i < a->length; i++)
        is_equal = actions_equal(&a->actions[i], &b->actions[i]);
    for (uint32_t i = 0; is_equal && i < a->channel_count; i++)
        is_equal = memcmp(&a->channels[i], &b->channels[i], sizeof(channel)) == 0;
    return is_equal;
}

/* Returns the rule by which the plan was scaled, or -1. */
static int check_plan(planner *p, const plan_key *key)
{
    plan *found, lowered = {.key = *key};
    selection_key s;
    assert_ok(planner_find(p, key, &found, &error));
    assert_ok(planner_selection_key(p, key, &s, &error));
    const algorithm *const a = tuning_choose(table, &s);
    assert_ok(planner_lower(p, &s, a, &lowered, &error));
    require(programs_equal(found->program, lowered.program) && plan_take_call(found),
            "%s of %zu elements by %s, on PE %d of %d with root %d, in place %d",
            collective_name(key->collective), key->count, algorithm_label(a, key->collective),
            p->pe, p->set->size, key->root, key->in_place);
    program_release(lowered.program);
    return found->program->is_one_allocation ? tuning_scaling_rule(table, key->collective, a) : -1;
}

/* Sets a bit in `seen` for each rule that was scaled. */
static void check_collective(planner *p, fo_collective c, unsigned *seen)
{
    static const size_t COUNTS[] = {1, 2, 7, 15, 57, 113, 300, 2047, 4096, 8000, 20001, 65536};
    fo_op ops[2];
    const fo_op *sum;
    assert_ok(fo_op_find("sum", "double", &sum, &error));
    ops[0] = ops[1] = *sum;
    ops[1].commutative = false;
    for (size_t i = 0; i < 2 * LENGTH(COUNTS); i++)
        for (int op = 0; op <= collective_reduces(c); op++) {
            const plan_key key = {c, collective_has_root(c) ? (int)i % p->set->size : 0, i % 2,
                                  .count = COUNTS[i / 2],
                                  .op = collective_reduces(c) ? &ops[op] : NULL};
            const int rule = check_plan(p, &key);
            *seen |= rule < 0 ? 0 : 1U << rule;
        }
    planner_free(p);
}

static void a_scaled_program_is_the_one_that_lowering_gives(void **state)
{
    (void)state;
    static const int PES[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 32, MOST_PES};
    unsigned seen[COLLECTIVE_COUNT] = {0};
    for (size_t i = 0; i < 2 * LENGTH(PES); i++) {
        pe_set set;
        assert_ok(set_open_first(PES[i / 2], &machine, &set, &error));
        for (int pe = 0; pe < set.size; pe += 1 + set.size / 10)
            for_each_collective (c)
                if (collective_has_data(c))
                    check_collective(&(planner){&policy, &set, pe, .oversubscribed = i % 2}, c,
                                     &seen[collective_index(c)]);
        set_close(&set);
    }
    for_each_collective (c)
        for (size_t i = 0; collective_of(c)->defaults[i].spec; i++)
            require(collective_of(c)->defaults[i].scales == (seen[collective_index(c)] >> i & 1),
                    "rule %zu of %s was not tried", i, collective_name(c));
}

static void the_cache_grows_to_hold_hundreds_of_counts_and_no_further(void **state)
{
    (void)state;
    pe_set set;
    assert_ok(set_open_first(2, &machine, &set, &error));
    planner p = {&policy, &set, .pe = 1};
    for (size_t count = 1; count <= 500; count++)
        check_plan(&p, &(plan_key){FO_BCAST, .count = count});
    for (size_t count = 1; count <= 500; count++) {
        const plan *const kept = planner_look_up(&p, &(plan_key){FO_BCAST, .count = count});
        assert_true(kept && kept->calls_left == &kept->own_calls_left);
    }
    for (size_t count = 1; count <= 5000; count++)
        check_plan(&p, &(plan_key){FO_BCAST, .count = count});
    assert_in_range(p.kept_actions, 500, 1024);
    planner_free(&p);
    assert_int_equal(p.kept_actions, 0);
    set_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scaled_program_is_the_one_that_lowering_gives),
        cmocka_unit_test(the_cache_grows_to_hold_hundreds_of_counts_and_no_further),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
