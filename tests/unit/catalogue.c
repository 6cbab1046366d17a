/* The algorithms that are not trees have their published costs, and the specs in
 * docs/reference/catalogue.md work. */
#include "algos/powers.h"
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "core/collective.h"
#include "tests/support/schedules.h"

#include <stdio.h>

/* A message takes 1 us a hop, and all other costs are negligible. */
#define HOPS_ONLY "latency_us=1,bandwidth_gbs=1e6,combine_gbs=1e6,overhead_us=0"

enum { LARGEST_CASE = 256 };

/* The first step of that kind from `index` on, or the end of the PE's list. */
static uint32_t next_of(const schedule *s, int pe, uint32_t index, step_kind kind)
{
    while (index < s->start[pe + 1] && s->steps[index].kind != kind)
        index++;
    return index;
}

/* The papers' model: in a round a PE sends one message and receives one, each in its list's order.
 * The simulator differs, since there an early message may take a port ahead of its turn. */
static int one_port_rounds(const schedule *s)
{
    uint32_t signal[LARGEST_CASE] = {0}, wait[LARGEST_CASE] = {0};
    for (int pe = 0; pe < schedule_pes(s); pe++) {
        signal[pe] = next_of(s, pe, s->start[pe], STEP_SIGNAL);
        wait[pe] = next_of(s, pe, s->start[pe], STEP_WAIT);
    }
    for (int rounds = 0;; rounds++) {
        int senders[LARGEST_CASE], count = 0;
        for (int pe = 0; pe < schedule_pes(s); pe++) {
            if (signal[pe] >= wait[pe])
                continue;
            const int peer = s->steps[signal[pe]].peer;
            if (wait[peer] < s->start[peer + 1] && s->steps[wait[peer]].peer == pe)
                senders[count++] = pe;
        }
        if (!count)
            return rounds;
        for (int i = 0; i < count; i++) {
            const int pe = senders[i], peer = s->steps[signal[pe]].peer;
            signal[pe] = next_of(s, pe, signal[pe] + 1, STEP_SIGNAL);
            wait[peer] = next_of(s, peer, wait[peer] + 1, STEP_WAIT);
        }
    }
}

typedef struct cost {
    double time_us;
    int rounds;
    size_t max_sent, all_sent, max_tmp; /* elements */
} cost;

static cost cost_on(const char *network, const char *costs, const char *spec,
                    fo_collective collective, size_t count)
{
    test_machine st;
    schedule s;
    cost total = {0};
    test_machine_open(&st, network, costs, NULL);
    assert_ok(record_spec(spec, request_for(&st, collective, 0, count), &s));
    assert_ok(sim_run(&s, NULL, 1, &total.time_us, &error));
    total.rounds = one_port_rounds(&s);
    for (int pe = 0; pe < st.set.size; pe++) {
        size_t sent = 0;
        for (uint32_t i = s.start[pe]; i < s.start[pe + 1]; i++)
            sent += s.steps[i].kind == STEP_PUT ? s.steps[i].count : 0;
        total.all_sent += sent;
        total.max_sent = MAX(total.max_sent, sent);
        total.max_tmp = MAX(total.max_tmp, s.scratch[pe]);
    }
    schedule_free(&s);
    test_machine_close(&st);
    return total;
}

static cost cost_of(int pes, const char *costs, const char *spec, fo_collective collective,
                    size_t count)
{
    char full[20];
    snprintf(full, sizeof full, "full:%d", pes);
    return cost_on(full, costs, spec, collective, count);
}

static int rounded(cost c)
{
    return (int)(c.time_us + 0.5);
}

static void the_circulant_bcast_is_round_optimal(void **state)
{
    (void)state;
    for (int pes = 2; pes <= 130; pes++)
        for (int blocks = 1; blocks <= 17; blocks += 2) {
            const size_t bytes = (size_t)blocks * 1000;
            const cost c = cost_of(pes, HOPS_ONLY, "circulant:segment=1000", FO_BCAST, bytes);
            assert_int_equal(c.rounds, blocks - 1 + ceiling_log2(pes));
            assert_int_equal(c.all_sent, bytes * (size_t)(pes - 1));
        }
}

static void no_bcast_sends_a_byte_twice(void **state)
{
    (void)state;
    const char *const specs[] = {"scatter-ring", "scatter-doubling", "split-binary"};
    for (size_t i = 0; i < LENGTH(specs); i++)
        for (int pes = 2; pes <= 33; pes++)
            assert_int_equal(cost_of(pes, HOPS_ONLY, specs[i], FO_BCAST, 999).all_sent,
                             999 * (pes - 1));
}

static void reduce_scatters_send_the_least_in_their_rounds(void **state)
{
    (void)state;
    const struct {
        const char *network, *spec;
        int pes, hops;
        size_t tmp_blocks;
    } cases[] = {
        {"full:16", "rabenseifner", 16, 8, 7},
        {"full:16", "rabenseifner:radix=4", 16, 4, 11},
        {"full:13", "circulant", 13, 8, 6},
        {"full:13", "pairwise", 13, 2, 11},
        {"full:13", "bidirectional-ring", 13, 24, 0},
        {"torus:4x4", "dimension-rings", 16, 2 * (3 + 3), 4},
        {"torus:16x16", "swing", 256, 2 * 2 * (1 + 1 + 3 + 5), 127},
        {"torus:16x16", "rabenseifner", 256, 2 * 2 * (1 + 2 + 4 + 8), 127},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const size_t pes = (size_t)cases[i].pes;
        const cost c = cost_on(cases[i].network, HOPS_ONLY, cases[i].spec, FO_ALLREDUCE, 8 * pes);
        assert_int_equal(rounded(c), cases[i].hops);
        assert_int_equal(c.max_sent, 2 * (pes - 1) * 8);
        assert_int_equal(c.max_tmp, cases[i].tmp_blocks * 8);
    }
}

static void exchanges_take_a_round_for_each_digit(void **state)
{
    (void)state;
    assert_int_equal(
        rounded(cost_of(27, HOPS_ONLY, "recursive-multiplying:radix=3", FO_ALLREDUCE, 1)), 3);
    assert_int_equal(rounded(cost_of(27, HOPS_ONLY, "allgather-reduce", FO_ALLREDUCE, 1)), 1);
}

/* A row is "| collective | their names | `our spec` | notes |". */
static void every_spec_for_a_library_serves_its_collective(void **state)
{
    (void)state;
    FILE *const page = fopen(FANOUT_SOURCE "/docs/reference/catalogue.md", "r");
    require(page, "cannot open docs/reference/catalogue.md");
    test_machine st;
    test_machine_open(&st, "full:12", NULL, NULL);
    int rows = 0;
    for (char line[1000], name[20], spec[100]; fgets(line, sizeof line, page);) {
        if (sscanf(line, "| %19s |%*[^|]| `%99[^`]", name, spec) != 2)
            continue;
        for_each_collective (collective) {
            if (strcmp(name, collective_name(collective)) != 0)
                continue;
            schedule s;
            require(record_spec(spec, request_for(&st, collective, 0, 100), &s) == FO_OK, "%s%s",
                    line, error.text);
            schedule_free(&s);
            rows++;
        }
    }
    fclose(page);
    test_machine_close(&st);
    assert_true(rows > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_circulant_bcast_is_round_optimal),
        cmocka_unit_test(no_bcast_sends_a_byte_twice),
        cmocka_unit_test(reduce_scatters_send_the_least_in_their_rounds),
        cmocka_unit_test(exchanges_take_a_round_for_each_digit),
        cmocka_unit_test(every_spec_for_a_library_serves_its_collective),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
