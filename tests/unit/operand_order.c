/* The choice of algorithms for an operator that is not commutative. */
#include "base/memory.h"
#include "core/verify.h"
#include "tests/support/command.h"
#include "topo/ranks.h"
#include "tuning/table.h"

enum { MOST_PES = 1024 };

static tuning *table;
static topology machine;
static pe_set set;

static int set_up(void **state)
{
    (void)state;
    static const rank_location locations[MOST_PES];
    return tuning_open(NULL, NULL, &table, &error) ||
           ranks_open(locations, MOST_PES, &(topology_options){0}, &machine, &error);
}

static int tear_down(void **state)
{
    (void)state;
    tuning_close(table);
    topology_close(&machine);
    return 0;
}

static void check_built_in(const request *r, bool oversubscribed)
{
    const selection_key s = {r->collective, set.size, r->count * r->element_size,
                             .oversubscribed = oversubscribed, .keeps_order = true};
    const algorithm *const a = tuning_built_in(table, &s);
    schedule whole;
    fo_verdict v;
    assert_ok(algorithm_record(a, r, &whole, &error));
    assert_ok(schedule_verify(&whole, &v, &error));
    schedule_free(&whole);
    require(v.in_order, "%s of %zu elements by %s, on %d PEs with root %d",
            collective_name(r->collective), r->count, algorithm_label(a, r->collective), set.size,
            r->root);
}

/* No call verifies the built-in choice, so this does. */
static void the_built_in_choice_keeps_the_order(void **state)
{
    (void)state;
    static const int PES[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 17, 65};
    static const size_t COUNTS[] = {1, 7, 3000, 70001};
    for (size_t p = 0; p < LENGTH(PES); p++) {
        assert_ok(set_open_first(PES[p], &machine, &set, &error));
        for_each_collective (c)
            for (size_t n = 0; collective_reduces(c) && n < LENGTH(COUNTS); n++)
                for (int root = 0; root < (collective_has_root(c) ? set.size : 1);
                     root += 1 + set.size / 10) {
                    const request r = {c, &set, root, COUNTS[n], .element_size = 8};
                    check_built_in(&r, false);
                    check_built_in(&r, true);
                }
        set_close(&set);
    }
}

static void between_hosts_it_is_the_librarys_or_that_within_a_host(void **state)
{
    (void)state;
    selection_key s = {FO_REDUCE, 8, 1 << 20, true, .network = CHOOSE_MULTILEVEL};
    assert_string_equal(algorithm_label(tuning_built_in(table, &s), FO_REDUCE), "multilevel");
    s.keeps_order = true;
    assert_string_equal(algorithm_label(tuning_built_in(table, &s), FO_REDUCE), "in-order-binary");
    s.has_native = true;
    assert_null(tuning_built_in(table, &s));
}

static fo_status check(const char *spec, fo_collective collective, int pes, int root)
{
    algorithm *a;
    assert_ok(algorithm_open(spec, NULL, &a, &error));
    assert_ok(set_open_first(pes, &machine, &set, &error));
    const fo_status status =
        tuning_check_order(table, &(selection_key){collective, pes, 1 << 13, .keeps_order = true},
                           a, &(request){collective, &set, root, 1024, .element_size = 8}, &error);
    set_close(&set);
    algorithm_close(a);
    return status;
}

static void any_other_algorithm_is_verified(void **state)
{
    (void)state;
    assert_ok(check("binomial", FO_REDUCE, 5, 0));
    assert_int_equal(check("binomial", FO_REDUCE, 5, 2), FO_UNSUPPORTED);
    assert_holds(error.text, "binomial takes the operands out of rank order");
    assert_int_equal(check("allgather-reduce", FO_ALLREDUCE, MOST_PES, 0), FO_UNSUPPORTED);
    assert_holds(error.text, "too many steps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_choice_keeps_the_order),
        cmocka_unit_test(between_hosts_it_is_the_librarys_or_that_within_a_host),
        cmocka_unit_test(any_other_algorithm_is_verified),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
