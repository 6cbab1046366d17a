/* The gathers, scatters, scans and exscans are correct and have their published costs. */
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "core/descriptor.h"
#include "core/verify.h"
#include "tests/support/refusals.h"

#include <math.h>
#include <stdio.h>

/* A message takes 1 us, or a kilobyte does, and all other costs are negligible. */
#define HOPS_ONLY "latency_us=1,bandwidth_gbs=1e6,combine_gbs=1e6,overhead_us=0"
#define BYTES_ONLY "latency_us=0,bandwidth_gbs=1,injection_gbs=1,combine_gbs=1e6,overhead_us=0"

enum { MOST_PES = 20 };

static void verify_all(const strings *specs, request r)
{
    for (size_t i = 0; i < specs->count; i++) {
        schedule s;
        fo_verdict v;
        if (!record_unless_refused(specs->items[i], r, &s))
            continue;
        const fo_status status = schedule_verify(&s, &v, &error);
        require(status == FO_OK && v.in_order, "%s %s on %s, root %d, %zu elements: %s",
                specs->items[i], collective_name(r.collective), r.set->name, r.root, r.count,
                status == FO_OK ? "operands are out of order" : error.text);
        schedule_free(&s);
    }
}

static void open_first(test_machine *m, int pes)
{
    char set[20];
    snprintf(set, sizeof set, "0:1:%d", pes);
    test_machine_open(m, "torus:4x5", NULL, set);
}

static void gathers_and_scatters_are_correct(void **state)
{
    (void)state;
    static const size_t SHARES[] = {2, 0, 1, 0, 0, 3, 1};
    for (fo_collective c = FO_GATHER; c <= FO_SCATTER; c *= 2) {
        strings specs = every_variant(c);
        for (int pes = 1; pes <= MOST_PES; pes++) {
            test_machine m;
            size_t starts[MOST_PES + 1] = {0};
            open_first(&m, pes);
            for (int pe = 0; pe < pes; pe++)
                starts[pe + 1] = starts[pe] + SHARES[(size_t)(pe + pes) % LENGTH(SHARES)];
            verify_all(&specs, request_for(&m, c, pes / 2, 0));
            for (int root = 0; root < pes; root++) {
                request r = request_for(&m, c, root, 19);
                verify_all(&specs, r);
                r.block_starts = starts;
                verify_all(&specs, r);
            }
            test_machine_close(&m);
        }
        strings_free(&specs);
    }
}

static void scans_are_correct_and_in_order(void **state)
{
    (void)state;
    static const size_t COUNTS[] = {0, 1, 57};
    for (fo_collective c = FO_SCAN; c <= FO_EXSCAN; c *= 2) {
        strings specs = every_variant(c);
        for (int pes = 1; pes <= MOST_PES; pes++) {
            test_machine m;
            open_first(&m, pes);
            for (size_t i = 0; i < LENGTH(COUNTS); i++)
                verify_all(&specs, request_for(&m, c, 0, COUNTS[i]));
            test_machine_close(&m);
        }
        strings_free(&specs);
    }
}

typedef struct cost {
    double time_us;
    int messages, max_combines;
    size_t root_tmp, all_tmp; /* elements */
} cost;

static cost cost_of(int pes, const char *costs, const char *spec, fo_collective c, size_t count)
{
    char full[20];
    test_machine m;
    schedule s;
    cost total = {0};
    snprintf(full, sizeof full, "full:%d", pes);
    test_machine_open(&m, full, costs, NULL);
    assert_ok(record_spec(spec, request_for(&m, c, 0, count), &s));
    assert_ok(sim_run(&s, NULL, 1, &total.time_us, &error));
    for (int pe = 0; pe < pes; pe++) {
        int combines = 0;
        for (uint32_t i = s.start[pe]; i < s.start[pe + 1]; i++) {
            total.messages += s.steps[i].kind == STEP_PUT;
            combines += s.steps[i].kind == STEP_COMBINE;
        }
        total.max_combines = MAX(total.max_combines, combines);
        total.all_tmp += s.scratch[pe];
    }
    total.root_tmp = s.scratch[0];
    schedule_free(&s);
    test_machine_close(&m);
    return total;
}

static long hops(int pes, const char *spec, fo_collective c)
{
    return lround(cost_of(pes, HOPS_ONLY, spec, c, 1).time_us);
}

/* The time, in transfers of one block. */
static double transfers(int pes, const char *spec, fo_collective c)
{
    return cost_of(pes, BYTES_ONLY, spec, c, collective_reduces(c) ? 16384 : 65536).time_us /
           65.536;
}

static void trees_have_their_costs(void **state)
{
    (void)state;
    for (fo_collective c = FO_GATHER; c <= FO_SCATTER; c *= 2) {
        assert_int_equal(hops(16, "binomial", c), 4);
        assert_int_equal(hops(16, "star", c), 1);
        assert_int_equal(lround(transfers(16, "binomial", c)), 15);
        assert_int_equal(lround(transfers(16, "star", c)), 15);
        assert_int_equal(lround(transfers(16, "ring:segment=0", c)), 15 * 16 / 2);
        assert_int_equal(lround(transfers(16, "ring:segment=4K", c)), 15);

        /* Only the PEs between the root and the leaves hold a subtree: 8, twice 4, and 4 times 2.
         */
        assert_int_equal(cost_of(16, NULL, "binomial", c, 1).all_tmp, 24);
        assert_int_equal(cost_of(16, NULL, "in-order-binary:segment=0", c, 1).root_tmp, 0);

        /* Its subtrees are not contiguous, so the root reorders all but its one leaf. */
        const cost strided = cost_of(16, NULL, "recursive-doubling", c, 1);
        assert_int_equal(strided.messages, 15);
        assert_int_equal(strided.root_tmp, 14);
        assert_int_equal(cost_of(16, NULL, "double-binary-tree:segment=0", c, 64).messages, 30);
        assert_int_equal(cost_of(16, NULL, "star:segment=40", c, 100).messages, 3 * 15);
    }
}

static void linear_forms_keep_their_windows(void **state)
{
    (void)state;
    assert_int_equal(hops(13, "linear-sync", FO_GATHER), 2 * 12);
    assert_int_equal(hops(13, "linear-sync:requests=4", FO_GATHER), 2 * 3);
    assert_int_equal(cost_of(13, NULL, "linear-sync", FO_GATHER, 1025).messages, 2 * 12);
    assert_int_equal(hops(13, "linear-nb:requests=4", FO_SCATTER), 2 * 3 - 1);
    assert_int_equal(hops(13, "linear-nb:requests=12", FO_SCATTER), 1);
}

static void scans_have_their_costs(void **state)
{
    (void)state;
    for (fo_collective c = FO_SCAN; c <= FO_EXSCAN; c *= 2) {
        assert_int_equal(hops(16, "ring", c), 15);
        assert_int_equal(hops(16, "recursive-doubling", c), 4);
        assert_int_equal(hops(16, "all-to-all", c), 1);
        assert_in_range(hops(16, "binomial", c), 4, 2 * 4 - 1);
        assert_in_range(hops(15, "in-order-binary", c), 3, 2 * 3);
        assert_int_equal(hops(16, "smp-doubling:group=4", c), 2 + 1 + 2 + 2);
        assert_int_equal(cost_of(16, NULL, "binomial", c, 1).messages, 2 * 16 - 2 - 4);
        assert_int_equal(cost_of(16, NULL, "all-to-all", c, 1).messages, 16 * 15 / 2);
        assert_true(transfers(16, "ring:segment=256", c) < 1.15);
        /* An inner PE sends and receives three vectors, and its ports are not always busy. */
        assert_int_equal((int)transfers(63, "in-order-binary:segment=256", c), 3);
    }
}

/* At these PE counts the last round's message depends on a message of every earlier round. */
static void shifts_have_their_rounds_and_combines(void **state)
{
    (void)state;
    for (int q = 2; q <= 6; q++) {
        const int pes = 1 << q, most_for_123 = 3 * pes / 4 + 1;
        assert_int_equal(hops(pes, "hillis-steele", FO_SCAN), q);
        assert_int_equal(hops(pes + 1, "hillis-steele", FO_EXSCAN), q + 1);
        assert_int_equal(hops(pes, "two-op-doubling", FO_EXSCAN), q);
        assert_int_equal(hops(most_for_123, "123-doubling", FO_EXSCAN), q);
        assert_int_equal(cost_of(pes, NULL, "hillis-steele", FO_SCAN, 1).max_combines, q);
        assert_in_range(cost_of(most_for_123, NULL, "123-doubling", FO_EXSCAN, 1).max_combines,
                        q - 1, q);
    }
}

static fo_call seen_by_tree;

static void watched_star(fo_tree *t, const fo_call *c)
{
    seen_by_tree = *c;
    for (int rank = 1; rank < c->pes; rank++)
        fo_edge(t, c->root, fo_from_root(c, rank));
}

static void a_tree_sees_only_collectives_that_it_knows(void **state)
{
    (void)state;
    static const struct {
        unsigned declared;
        fo_collective called, seen;
    } CASES[] = {
        {0, FO_GATHER, FO_REDUCE},
        {0, FO_SCATTER, FO_BCAST},
        {FO_BCAST, FO_GATHER, FO_BCAST},
        {FO_REDUCE, FO_SCATTER, FO_REDUCE},
        {FO_BCAST | FO_GATHER, FO_GATHER, FO_GATHER},
    };
    test_machine m;
    open_first(&m, 5);
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const fo_algorithm d = {
            .name = "watched", .collectives = CASES[i].declared, .tree = watched_star};
        const request r = request_for(&m, CASES[i].called, 3, 8);
        fo_error fault = {0};
        context x = {.request = &r,
                     .name = d.name,
                     .parameters = descriptor_parameters(&d, r.collective),
                     .fault = &fault};
        schedule s = {0};
        assert_true(descriptor_collectives(&d) & r.collective);
        assert_int_equal(descriptor_record(&d, &x, &s), FO_OK);
        assert_ok(schedule_verify(&s, NULL, &error));
        assert_int_equal(seen_by_tree.collective, CASES[i].seen);
        assert_int_equal(seen_by_tree.dst.count, CASES[i].seen == FO_GATHER ? 5 * 8 : 8);
        schedule_free(&s);
    }
    test_machine_close(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gathers_and_scatters_are_correct),
        cmocka_unit_test(scans_are_correct_and_in_order),
        cmocka_unit_test(trees_have_their_costs),
        cmocka_unit_test(linear_forms_keep_their_windows),
        cmocka_unit_test(scans_have_their_costs),
        cmocka_unit_test(shifts_have_their_rounds_and_combines),
        cmocka_unit_test(a_tree_sees_only_collectives_that_it_knows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
