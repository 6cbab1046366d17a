/* The allgathers and alltoalls are correct for even, uneven and empty blocks, and have their
 * textbook costs. */
#include "algos/powers.h"
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "core/verify.h"
#include "tests/support/schedules.h"

#include <stdio.h>

/* A message takes 1 us a hop, and all other costs are negligible. */
#define HOPS_ONLY "latency_us=1,bandwidth_gbs=1e6,combine_gbs=1e6,overhead_us=0"

enum { LARGEST_CASE = 64, BOTH = FO_ALLGATHER | FO_ALLTOALL };

typedef enum need { NOTHING, EVEN_PES, MULTIPLE_OF_3, A_BOX, A_LEVEL } need;

static const struct {
    unsigned collectives;
    need needs;
    const char *spec;
} SPECS[] = {
    {BOTH, NOTHING, "bruck"},
    {BOTH, NOTHING, "bruck:radix=3"},
    {BOTH, NOTHING, "bruck:radix=1024"},
    {BOTH, NOTHING, "linear"},
    {BOTH, NOTHING, "linear:window=3"},
    {BOTH, NOTHING, "pairwise"},
    {BOTH, NOTHING, "pairwise:shift=1:ready=1"},
    {BOTH, NOTHING, "pairwise:ready=1:barrier=2"},
    {BOTH, NOTHING, "recursive-multiplying"},
    {BOTH, NOTHING, "recursive-multiplying:radix=2"},
    {BOTH, A_BOX, "dimension-linear"},
    {BOTH, MULTIPLE_OF_3, "dimension-linear:group=3"},
    {BOTH, A_LEVEL, "hierarchical"},
    {BOTH, NOTHING, "hierarchical:group=3"},
    {FO_ALLGATHER, A_LEVEL, "hierarchical:ring=1"},
    {FO_ALLGATHER, NOTHING, "hierarchical:group=2:ring=1"},
    {FO_ALLGATHER, EVEN_PES, "neighbour-exchange"},
    {FO_ALLGATHER, EVEN_PES, "bine"},
    {FO_ALLGATHER, NOTHING, "distance-halving"},
    {FO_ALLGATHER, NOTHING, "distance-halving:radix=4"},
    {FO_ALLGATHER, NOTHING, "sparbit"},
    {FO_ALLGATHER, NOTHING, "pat"},
    {FO_ALLGATHER, NOTHING, "pat:trees=1"},
    {FO_ALLGATHER, NOTHING, "pat:trees=3"},
    {FO_ALLGATHER, NOTHING, "gather-bcast"},
    {FO_ALLGATHER, NOTHING, "gather-bcast:radix=3"},
    {FO_ALLTOALL, NOTHING, "recursive-doubling"},
    {FO_ALLTOALL, NOTHING, "ring"},
    {FO_ALLTOALL, NOTHING, "pairwise-in-order"},
};

typedef struct shape {
    bool is_box, has_levels;
} shape;

static bool is_met(need n, int pes, shape machine)
{
    const bool met[] = {[NOTHING] = true,
                        [EVEN_PES] = pes == 1 || pes % 2 == 0,
                        [MULTIPLE_OF_3] = pes % 3 == 0,
                        [A_BOX] = machine.is_box,
                        [A_LEVEL] = machine.has_levels};
    return met[n];
}

static size_t sent_by(const schedule *s, int pe)
{
    size_t sent = 0;
    for (uint32_t i = s->start[pe]; i < s->start[pe + 1]; i++)
        sent += s->steps[i].kind == STEP_PUT ? s->steps[i].count : 0;
    return sent;
}

static void check_request(const char *spec, request r, bool is_served)
{
    schedule s;
    const int pes = r.set->size;
    fo_status status = record_spec(spec, r, &s);
    if (status == FO_OK)
        status = schedule_verify(&s, NULL, &error);
    require(status == (is_served ? FO_OK : FO_UNSUPPORTED), "%s %s on %d PEs of %s, %s: %s", spec,
            collective_name(r.collective), pes, r.set->name, r.block_starts ? "uneven" : "even",
            status == FO_OK ? "it was served" : error.text);
    if (!is_served)
        return;
    size_t sent = 0;
    for (int pe = 0; pe < pes; pe++)
        sent += sent_by(&s, pe);
    require(r.collective != FO_ALLGATHER ||
                sent == (size_t)(pes - 1) * request_block_start(&r, pes),
            "%s on %d PEs delivers a block twice", spec, pes);
    schedule_free(&s);
}

static void check_machine(const char *network, const char *set, shape machine)
{
    static const size_t SHARES[][5] = {{1, 3, 2, 8, 1}, {2, 0, 0, 1, 5}, {0, 0, 0, 4, 0}};
    test_machine st;
    test_machine_open(&st, network, NULL, set);
    const int pes = st.set.size;
    size_t starts[LENGTH(SHARES)][LARGEST_CASE + 1] = {{0}};
    for (size_t k = 0; k < LENGTH(SHARES); k++)
        for (int pe = 0; pe < pes; pe++)
            starts[k][pe + 1] = starts[k][pe] + SHARES[k][pe % 5];
    for (size_t i = 0; i < LENGTH(SPECS); i++)
        for_each_collective (collective)
            for (size_t k = 0; (SPECS[i].collectives & collective) && k <= LENGTH(SHARES); k++) {
                request r = request_for(&st, collective, 0, 3);
                r.block_starts = k < LENGTH(SHARES) ? starts[k] : NULL;
                check_request(SPECS[i].spec, r, is_met(SPECS[i].needs, pes, machine));
            }
    test_machine_close(&st);
}

static const char *full(int pes)
{
    static char spec[20];
    snprintf(spec, sizeof spec, "full:%d", pes);
    return spec;
}

static void every_pe_count_is_served_or_refused(void **state)
{
    (void)state;
    for (int pes = 1; pes <= 20; pes++)
        check_machine(full(pes), NULL, (shape){.is_box = true});
}

static void meshes_are_served(void **state)
{
    (void)state;
    check_machine("mesh:3x4", NULL, (shape){.is_box = true});
    check_machine("torus:2x3x4", NULL, (shape){.is_box = true});
    check_machine("mesh:4x4", "9+0+2+8+1+10", (shape){.is_box = true});
    check_machine("mesh:4x4", "0+1+2+3+4+9", (shape){.is_box = false});
}

static void uneven_and_interleaved_groups_are_served(void **state)
{
    (void)state;
    const shape levels = {.is_box = true, .has_levels = true};
    check_machine("fattree:4", NULL, levels);
    check_machine("dragonfly:2x3x4", NULL, levels);
    check_machine("fattree:4", "0+1+2+5+8+9+10+11+15", levels);
    check_machine("fattree:4", "9+0+4+1+8+15+2+5+3+10", levels);
    check_machine("fattree:4", "0+1+2", levels);
    check_machine("fattree:4", "0+1", levels);
}

typedef struct cost {
    int hops;        /* in sequence */
    int messages;    /* from PE 0 */
    int blocks_sent; /* by PE 0 */
} cost;

static void assert_cost(const char *network, fo_collective collective, const char *spec,
                        cost expected)
{
    test_machine st;
    schedule s;
    double time_us = 0;
    test_machine_open(&st, network, HOPS_ONLY, NULL);
    assert_ok(record_spec(spec, request_for(&st, collective, 0, 1), &s));
    assert_ok(sim_run(&s, NULL, 1, &time_us, &error));
    cost found = {(int)(time_us + 0.5), 0, (int)sent_by(&s, 0)};
    for (uint32_t i = s.start[0]; i < s.start[1]; i++)
        found.messages += s.steps[i].kind == STEP_SIGNAL;
    require(found.hops == expected.hops && found.messages == expected.messages &&
                found.blocks_sent == expected.blocks_sent,
            "%s %s on %s takes %d hops, %d messages and %d blocks", spec,
            collective_name(collective), network, found.hops, found.messages, found.blocks_sent);
    schedule_free(&s);
    test_machine_close(&st);
}

static void allgathers_have_their_textbook_costs(void **state)
{
    (void)state;
    const fo_collective c = FO_ALLGATHER;
    for (int pes = 2; pes <= 20; pes++) {
        const int lg = ceiling_log2(pes), others = pes - 1;
        assert_cost(full(pes), c, "bruck", (cost){lg, lg, others});
        assert_cost(full(pes), c, "sparbit", (cost){lg, lg, others});
        assert_cost(full(pes), c, "pat:trees=16", (cost){lg, lg, others});
        assert_cost(full(pes), c, "pat:trees=1", (cost){others, others, others});
        assert_cost(full(pes), c, "linear", (cost){1, others, others});
        assert_cost(full(pes), c, "pairwise", (cost){others, others, others});
        if (pes % 2)
            continue;
        assert_cost(full(pes), c, "bine", (cost){lg, lg, others});
        assert_cost(full(pes), c, "neighbour-exchange", (cost){pes / 2, pes / 2, others});
    }
    assert_cost("full:27", c, "bruck:radix=3", (cost){3, 6, 26});
    assert_cost("full:32", c, "pat:trees=4", (cost){2 + 7, 2 + 7, 31});
    assert_cost("full:16", c, "distance-halving", (cost){4, 4, 15});
    assert_cost("full:16", c, "recursive-multiplying", (cost){2, 6, 15});
    assert_cost("full:16", c, "gather-bcast", (cost){8, 4, 8 + 12 + 14 + 15});
    assert_cost("full:16", c, "hierarchical:group=4", (cost){3, 6, 3 * 4 + 3 * 15});
    assert_cost("full:16", c, "hierarchical:group=4:ring=1", (cost){5, 6, 3 * 4 + 3 * 15});
    assert_cost("mesh:3x4", c, "dimension-linear", (cost){2 + 3, 2 + 3, 11});
    assert_cost("ring:16", c, "bine", (cost){1 + 1 + 3 + 5, 4, 15});
}

static void alltoalls_have_their_textbook_costs(void **state)
{
    (void)state;
    const fo_collective c = FO_ALLTOALL;
    for (int pes = 2; pes <= 20; pes++) {
        const int lg = ceiling_log2(pes), others = pes - 1;
        int bits = 0;
        for (int distance = 1; distance < pes; distance++)
            bits += __builtin_popcount((unsigned)distance);
        assert_cost(full(pes), c, "bruck", (cost){lg, lg, bits});
        assert_cost(full(pes), c, "linear", (cost){1, others, others});
        assert_cost(full(pes), c, "linear:window=4", (cost){(others + 3) / 4, others, others});
        assert_cost(full(pes), c, "pairwise", (cost){others, others, others});
    }
    assert_cost("full:8", c, "pairwise:ready=1", (cost){7 + 6, 7 + 6, 7});
    assert_cost("full:8", c, "pairwise:barrier=1", (cost){7 * 4, 7 * 4, 7});
    assert_cost("full:8", c, "pairwise-in-order", (cost){2 * 8 - 3, 7, 7});
    assert_cost("full:8", c, "ring", (cost){7, 7 + 5, 7 * 8});
    assert_cost("full:27", c, "bruck:radix=3", (cost){3, 6, 3 * 18});
    assert_cost("full:16", c, "recursive-doubling", (cost){4, 4, 15 * 16});
    assert_cost("full:16", c, "recursive-multiplying:radix=2", (cost){4, 4, 4 * 8});
    assert_cost("full:16", c, "hierarchical:group=4", (cost){3, 6, 6 * 16});
    assert_cost("mesh:3x4", c, "dimension-linear", (cost){2 + 3, 2 + 3, 2 * 4 + 3 * 3});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pe_count_is_served_or_refused),
        cmocka_unit_test(meshes_are_served),
        cmocka_unit_test(uneven_and_interleaved_groups_are_served),
        cmocka_unit_test(allgathers_have_their_textbook_costs),
        cmocka_unit_test(alltoalls_have_their_textbook_costs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
