/* `multilevel` sends no more than it must on any placement, and `auto` picks it where it pays. */
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "base/random.h"
#include "core/verify.h"
#include "tests/support/schedules.h"
#include "tuning/network.h"

#include <math.h>
#include <stdio.h>

/* A rack has 16 PEs, and a node has 4. */
#define CLUSTER "cluster:4x4x4"
#define SLOW_UPLINKS                                                                               \
    "nic.bandwidth_gbs=0.025,uplink.bandwidth_gbs=0.0125,overhead_us=20,latency_us=10,"            \
    "injection_gbs=10"

enum { CLUSTER_PES = 64, NODE_PES = 4, RACK_PES = 16 };

static const fo_collective SERVED[] = {FO_BCAST,     FO_REDUCE,         FO_ALLREDUCE,
                                       FO_ALLGATHER, FO_REDUCE_SCATTER, FO_ALLTOALL};

static void open_scattered(test_machine *m, uint64_t *seed, int pes)
{
    int all[CLUSTER_PES];
    for (int i = 0; i < CLUSTER_PES; i++) {
        const int other = (int)random_below(seed, (uint64_t)i + 1);
        all[i] = i;
        all[i] = all[other];
        all[other] = i;
    }
    char *const set = set_join(all, (size_t)pes);
    test_machine_open(m, CLUSTER, SLOW_UPLINKS, set);
    free(set);
}

/* One PE on each of 8 nodes, in the racks that the digits name. */
static void open_racks(test_machine *m, const char *racks)
{
    int pes[8], used[4] = {0};
    for (int i = 0; i < 8; i++)
        pes[i] = (racks[i] - '0') * 8 + used[racks[i] - '0']++;
    char *const set = set_join(pes, 8);
    test_machine_open(m, "cluster:4x8x1", SLOW_UPLINKS, set);
    free(set);
}

/* The elements that enter or leave a group of `size` PEs of the topology. */
static size_t crossing(const schedule *s, int group, int size, bool enters)
{
    const int *const members = s->request.set->members;
    size_t count = 0;
    for (int pe = 0; pe < schedule_pes(s); pe++)
        for (const step *st = s->steps + s->start[pe]; st < s->steps + s->start[pe + 1]; st++)
            if (st->kind == STEP_PUT && (members[pe] / size == group) != enters &&
                (members[st->peer] / size == group) == enters)
                count += st->count;
    return count;
}

static size_t members_in(const pe_set *set, int group, int size)
{
    size_t count = 0;
    for (int pe = 0; pe < set->size; pe++)
        count += set->members[pe] / size == group;
    return count;
}

static double simulated_us(const test_machine *m, const char *spec, fo_collective c, size_t bytes)
{
    schedule s;
    double us = INFINITY;
    if (record_spec(spec, request_for(m, c, 0, collective_reduces(c) ? bytes / 4 : bytes), &s) ==
        FO_OK)
        assert_ok(sim_run(&s, NULL, 1, &us, &error));
    schedule_free(&s);
    return us;
}

/* Short segments and lags make it use each slot of tmp many times. */
static void it_is_correct_on_scattered_sets(void **state)
{
    (void)state;
    uint64_t seed = test_seed();
    for (int trial = 0; trial < (testing_in_full() ? 2000 : 150); trial++) {
        test_machine m;
        schedule s;
        char spec[64];
        const fo_collective c = SERVED[random_below(&seed, LENGTH(SERVED))];
        open_scattered(&m, &seed, 1 + (int)random_below(&seed, 14));
        const int lag = 1 + (int)random_below(&seed, 2), radix = 2 + (int)random_below(&seed, 3);
        if (c == FO_ALLTOALL)
            snprintf(spec, sizeof spec, "multilevel:segment=8:window=%d", lag);
        else
            snprintf(spec, sizeof spec, "multilevel:segment=8:lag=%d:radix=%d", lag, radix);
        const int root = (int)random_below(&seed, (uint64_t)m.set.size);
        request r = request_for(&m, c, root, random_below(&seed, 300));
        size_t starts[CLUSTER_PES + 1] = {0};
        for (int pe = 0; pe < m.set.size; pe++)
            starts[pe + 1] = starts[pe] + random_below(&seed, 3);
        r.block_starts = collective_has_block_per_pe(c) && trial % 2 ? starts : NULL;
        assert_ok(record_spec(spec, r, &s));
        require(schedule_verify(&s, NULL, &error) == FO_OK, "%s %s on %s: %s", collective_name(c),
                spec, m.set.name, error.text);
        schedule_free(&s);
        test_machine_close(&m);
    }
}

static void expect_least_traffic(const test_machine *m, fo_collective c, int size)
{
    enum { COUNT = 4000 };
    schedule s;
    const int root = m->set.size / 2;
    const bool goes_up = collective_reduces(c);
    assert_ok(record_spec("multilevel:segment=16", request_for(m, c, root, COUNT), &s));
    for (int group = 0; group < CLUSTER_PES / size; group++) {
        const size_t inside = members_in(&m->set, group, size), all = (size_t)m->set.size;
        const size_t lacking = !inside ? 0
                               : collective_has_block_per_pe(c)
                                   ? all - inside
                                   : m->set.members[root] / size != group;
        assert_int_equal(crossing(&s, group, size, !goes_up), lacking * COUNT);
        /* The other direction carries about one copy of the data at most. */
        const size_t most = collective_has_block_per_pe(c) ? all : 1;
        assert_in_range(crossing(&s, group, size, goes_up), 0, most * COUNT * 11 / 10);
    }
    schedule_free(&s);
}

static void a_group_takes_in_only_what_it_lacks(void **state)
{
    (void)state;
    const fo_collective collectives[] = {FO_BCAST, FO_REDUCE, FO_ALLGATHER, FO_REDUCE_SCATTER};
    uint64_t seed = test_seed();
    for (int trial = 0; trial < 6; trial++) {
        test_machine m;
        open_scattered(&m, &seed, 2 + (int)random_below(&seed, 12));
        for (size_t i = 0; i < LENGTH(collectives); i++)
            for (int size = 1; size <= RACK_PES; size *= NODE_PES)
                expect_least_traffic(&m, collectives[i], size);
        test_machine_close(&m);
    }
}

/* 1 MiB crosses an uplink in 83,886 us. */
static void it_is_near_the_time_of_the_busiest_link(void **state)
{
    (void)state;
    const struct {
        const char *racks;
        double allreduce, allgather; /* what the busiest uplink must carry, in MiB */
    } layouts[] = {{"01101001", 1, 4 / 8.0},
                   {"01202101", 4 / 3.0, 6 / 8.0},
                   {"01020100", 4 / 3.0, 7 / 8.0},
                   {"01230123", 6 / 4.0, 6 / 8.0}};
    for (size_t i = 0; i < LENGTH(layouts); i++) {
        test_machine m;
        open_racks(&m, layouts[i].racks);
        const double ratios[] = {
            simulated_us(&m, "multilevel", FO_BCAST, 1 << 20),
            simulated_us(&m, "multilevel", FO_REDUCE, 1 << 20),
            simulated_us(&m, "multilevel", FO_ALLREDUCE, 1 << 20) / layouts[i].allreduce,
            simulated_us(&m, "multilevel", FO_ALLGATHER, 1 << 17) / layouts[i].allgather,
            simulated_us(&m, "multilevel", FO_REDUCE_SCATTER, 1 << 17) / layouts[i].allgather};
        for (size_t k = 0; k < LENGTH(ratios); k++)
            assert_in_range(ratios[k], 83886, 1.2 * 83886);
        test_machine_close(&m);
    }
}

static void scratch_does_not_grow_with_the_size(void **state)
{
    (void)state;
    test_machine m;
    open_racks(&m, "01202101");
    const fo_collective reductions[] = {FO_REDUCE, FO_ALLREDUCE, FO_REDUCE_SCATTER};
    for (size_t i = 0; i < LENGTH(reductions); i++) {
        schedule s;
        const request r = request_for(&m, reductions[i], 0, 1 << 20);
        assert_ok(record_spec("multilevel:segment=1K:lag=2", r, &s));
        for (int pe = 0; pe < m.set.size; pe++)
            assert_in_range(s.scratch[pe], 0, request_extent(&r, pe, FO_SRC) / 16);
        schedule_free(&s);
    }
    test_machine_close(&m);
}

static network_choice choice_on(const test_machine *m, fo_collective c, uint64_t bytes)
{
    network_choice choice;
    assert_ok(network_choose(&m->set, &(network_summary){0}, c, bytes, &choice, &error));
    return choice;
}

static void auto_serves_large_calls_across_racks(void **state)
{
    (void)state;
    const char *const layouts[] = {"01101001", "01202101", "01010101", "00001111", "00000112"};
    for (size_t i = 0; i < LENGTH(layouts); i++) {
        test_machine m;
        open_racks(&m, layouts[i]);
        for (size_t k = 0; k < LENGTH(SERVED); k++)
            require(choice_on(&m, SERVED[k], 1 << 20) ==
                        (SERVED[k] == FO_ALLTOALL ? CHOOSE_NEITHER : CHOOSE_MULTILEVEL),
                    "%s on %s", collective_name(SERVED[k]), layouts[i]);
        assert_int_equal(choice_on(&m, FO_ALLREDUCE, 8), CHOOSE_NEITHER);
        assert_int_equal(choice_on(&m, FO_BARRIER, 0), CHOOSE_NEITHER);
        test_machine_close(&m);
    }
}

static void under_one_switch_a_ring_cannot_be_beaten(void **state)
{
    (void)state;
    test_machine m;
    open_racks(&m, "00000000");
    for (uint64_t bytes = 8; bytes < 1 << 30; bytes *= 2) {
        assert_int_equal(choice_on(&m, FO_ALLREDUCE, bytes), CHOOSE_NEITHER);
        assert_int_equal(choice_on(&m, FO_ALLGATHER, bytes), CHOOSE_NEITHER);
    }
    test_machine_close(&m);
}

static void what_auto_picks_is_near_the_best_in_the_simulator(void **state)
{
    (void)state;
    const char *const in_rank_order[] = {"binomial",      "scatter-ring",       "scatter-doubling",
                                         "bruck",         "recursive-doubling", "rabenseifner",
                                         "ring:segment=0"};
    const fo_collective collectives[] = {FO_BCAST, FO_REDUCE, FO_ALLREDUCE, FO_ALLGATHER};
    uint64_t seed = test_seed();
    int picked[NETWORK_CHOICES] = {0};
    for (int trial = 0; trial < (testing_in_full() ? 3000 : 150); trial++) {
        test_machine m;
        open_scattered(&m, &seed, 3 + (int)random_below(&seed, 22));
        const fo_collective c = collectives[random_below(&seed, LENGTH(collectives))];
        const size_t bytes = (size_t)8 << random_below(&seed, 15);
        const network_choice choice = choice_on(&m, c, bytes);
        const char *const spec = choice == CHOOSE_MULTILEVEL ? "multilevel" : "hierarchical";
        const double us = choice == CHOOSE_NEITHER ? 0 : simulated_us(&m, spec, c, bytes);
        for (size_t i = 0; us > 0 && i < LENGTH(in_rank_order); i++) {
            const double other_us = simulated_us(&m, in_rank_order[i], c, bytes);
            require(us < 1.3 * other_us, "%s of %zu B on %s: %s takes %g us, and %s %g",
                    collective_name(c), bytes, m.set.name, spec, us, in_rank_order[i], other_us);
        }
        picked[choice]++;
        test_machine_close(&m);
    }
    assert_true(picked[CHOOSE_HIERARCHICAL] > 0 && picked[CHOOSE_MULTILEVEL] > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_correct_on_scattered_sets),
        cmocka_unit_test(a_group_takes_in_only_what_it_lacks),
        cmocka_unit_test(it_is_near_the_time_of_the_busiest_link),
        cmocka_unit_test(scratch_does_not_grow_with_the_size),
        cmocka_unit_test(auto_serves_large_calls_across_racks),
        cmocka_unit_test(under_one_switch_a_ring_cannot_be_beaten),
        cmocka_unit_test(what_auto_picks_is_near_the_best_in_the_simulator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
