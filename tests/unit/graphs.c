/* The hosts, levels and routing of graph files. */
#include "base/memory.h"
#include "base/random.h"
#include "tests/support/topologies.h"
#include "topo/ties.h"

#include <math.h>
#include <stdio.h>

#define BALANCED "\"routing\": \"balanced\","

static char text[1 << 15];

static void start_graph(int pes, int switches, const char *keys)
{
    snprintf(text, sizeof text,
             "{\"format\": \"fanout-topology/1\", \"pes\": %d, \"switches\": %d, %s \"links\": [",
             pes, switches, keys);
}

static void add_link(int from, int to, const char *keys)
{
    text_append(text, sizeof text, "{\"from\": %d, \"to\": %d, %s},", from, to, keys);
}

/* `pairs` is as "0-4 1-4". */
static void add_links(const char *pairs)
{
    for (char *end; *pairs; pairs = end) {
        const int from = (int)strtol(pairs, &end, 10);
        add_link(from, (int)strtol(end + 1, &end, 10), "");
    }
}

static const char *end_graph(void)
{
    text_append(text, sizeof text, "]}");
    return write_file("graph.json", text);
}

static void levels_follow_hosts_and_switches(void **state)
{
    (void)state;
    static const struct {
        int pes, switches;
        const char *keys, *links, *levels;
    } CASES[] = {
        {4, 0, "", "0-1 1-2 2-3", ""},
        {4, 1, "", "0-4 1-4 2-4 3-4", ""},
        {4, 2, "", "0-4 2-4 1-5 3-5 4-5", "abab"},
        {4, 2, "", "0-4 1-4 2-5 3-5 1-2", "aabb"},
        {4, 2, "\"levels\": [],", "0-4 2-4 1-5 3-5 4-5", ""},
        {4, 1, "\"levels\": [[7, 7, 3, 0], [1, 1, 1, 9]],", "0-4 1-4 2-4 3-4", "aabc aaab"},
        {4, 0, "\"hosts\": [\"a\", \"b\", \"b\", \"c\"],", "0-1 1-2 2-3", "abbc"},
        {4, 7, "", "0-4 1-5 2-6 3-7 4-8 5-8 6-9 7-9 8-10 9-10", "aabb"},
        {5, 3, "", "0-5 1-5 2-6 3-6 5-7 6-7 4-7", "aabbc"},
        /* Each rack has a host with a switch of its own, and one without. */
        {6, 5, "\"hosts\": [\"a\", \"a\", \"b\", \"c\", \"c\", \"d\"],",
         "0-6 1-6 6-8 2-8 3-7 4-7 7-9 5-9 8-10 9-10", "aabccd aaabbb"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        start_graph(CASES[i].pes, CASES[i].switches, CASES[i].keys);
        add_links(CASES[i].links);
        topology t = opened(end_graph(), NULL, 0);
        assert_string_equal(levels_text(&t), CASES[i].levels);
        if (strstr(CASES[i].keys, "hosts"))
            assert_string_equal(topology_host(&t, 3), "c");
        else
            assert_null(topology_host(&t, 3));
        topology_close(&t);
    }
}

/* The leaves, aggregation and core switches of fattree:6. */
static void balanced_routes_carry_any_shift_of_a_fat_tree(void **state)
{
    (void)state;
    enum { HALF = 3, EDGES = 2 * HALF * HALF, PES = EDGES * HALF, AGGREGATES = PES + EDGES };
    start_graph(PES, 2 * EDGES + HALF * HALF, BALANCED);
    for (int i = 0; i < PES; i++) {
        const int edge = i / HALF, port = i % HALF;
        add_link(i, PES + edge, "");
        add_link(PES + edge, AGGREGATES + edge / HALF * HALF + port, "");
        add_link(AGGREGATES + edge, AGGREGATES + EDGES + edge % HALF * HALF + port, "");
    }
    topology t = opened(end_graph(), NULL, 0);
    assert_int_equal(t.network.levels, 2);
    for (int shift = 1; shift < PES; shift++)
        assert_int_equal(most_on_a_cable(&t, shift), 1);
    topology_close(&t);
}

/* Even PEs are on one leaf and odd ones on the other, and each leaf has two cables to each spine.
 */
static void scattered_pes_use_every_spine_and_cable(void **state)
{
    (void)state;
    for (int balanced = 0; balanced < 2; balanced++) {
        start_graph(8, 4, balanced ? BALANCED : "");
        for (int pe = 0; pe < 8; pe++)
            add_link(pe, 8 + pe % 2, "");
        for (int i = 0; i < 4; i++)
            add_link(8 + i % 2, 10 + i / 2, "\"cables\": 2");
        topology t = opened(end_graph(), NULL, 0);
        assert_int_equal(most_on_a_cable(&t, 1), balanced ? 1 : 2);
        topology_close(&t);
    }
}

enum { NODES = 14, FAR = 99 };

typedef struct path {
    int hops;
    double gbs;
} path;

/* A one-way cycle or a tree connects the nodes, and further links are random. */
static void write_random_graph(uint64_t *seed, const char *keys, path best[NODES][NODES])
{
    const bool has_cycle = random_below(seed, 2);
    const int links = NODES + (int)random_below(seed, NODES);
    for (int i = 0; i < NODES * NODES; i++)
        best[i / NODES][i % NODES] = (path){i / NODES == i % NODES ? 0 : FAR, INFINITY};
    start_graph(NODES - 4, 4, keys);
    for (int i = 0; i < links; i++) {
        const int a = i % NODES, gbs = 1 + (int)random_below(seed, 3);
        const int b = has_cycle && i < NODES
                          ? (a + 1) % NODES
                          : (int)random_below(seed, (uint64_t)MAX(MIN(i, NODES), 1));
        const bool is_one_way = i < NODES ? has_cycle : random_below(seed, 2);
        if (best[a][b].hops != FAR || (!is_one_way && best[b][a].hops != FAR))
            continue;
        char link[80];
        snprintf(link, sizeof link, "\"bandwidth_gbs\": %d, \"one_way\": %s, \"cables\": %d", gbs,
                 is_one_way ? "true" : "false", 1 + i % 2);
        add_link(a, b, link);
        best[a][b] = (path){1, gbs};
        best[b][a] = is_one_way ? best[b][a] : best[a][b];
    }
    for (int via = 0; via < NODES; via++)
        for (int i = 0; i < NODES * NODES; i++) {
            const path first = best[i / NODES][via], second = best[via][i % NODES];
            const path both = {first.hops + second.hops, fmin(first.gbs, second.gbs)};
            path *const known = &best[i / NODES][i % NODES];
            if (both.hops < known->hops || (both.hops == known->hops && both.gbs > known->gbs))
                *known = both;
        }
}

static void routes_are_shortest_and_a_narrow_one_is_warned_of(void **state)
{
    (void)state;
    uint64_t seed = test_seed();
    for (int trial = 0; trial < 200; trial++) {
        const bool is_balanced = trial % 2;
        path best[NODES][NODES];
        write_random_graph(&seed, is_balanced ? BALANCED : "", best);
        topology t = opened(end_graph(), NULL, 0);
        bool has_narrow = false;
        for (int i = 0; i < t.network.pes * t.network.pes; i++) {
            const int from = i / t.network.pes, to = i % t.network.pes;
            fo_link route;
            assert_ok(topology_route(&t, from, to, &route, &error));
            assert_int_equal(topology_hops(&t, from, to), best[from][to].hops);
            has_narrow |= route.bandwidth_gbs < best[from][to].gbs;
        }
        assert_false(is_balanced && has_narrow);
        assert_true(ties_warn(&t, &t.warnings));
        assert_int_equal(t.warnings.count && strstr(t.warnings.items[0], "ignore bandwidth"),
                         has_narrow);
        topology_close(&t);
    }
}

static void two_spines_are_used_or_warned_of(void **state)
{
    (void)state;
    static const char *const CASES[][4] = {
        {"", NULL, "0 4 6 5 3", "no route goes from node 4 to node 7"},
        {"", "4-6.bandwidth_gbs=2", "0 4 6 5 3",
         "from PE 2 to PE 0 has 2 GB/s, and one as short has 10"},
        {"", "4-7.bandwidth_gbs=2", "0 4 6 5 3", NULL},
        {"\"routing\": \"lowest\",", NULL, "0 4 6 5 3", NULL},
        {BALANCED, NULL, "0 4 7 5 3", NULL},
        {BALANCED, "5-7.bandwidth_gbs=2", "0 4 6 5 3", NULL},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        start_graph(4, 4, CASES[i][0]);
        add_links("0-4 1-4 2-5 3-5 4-6 4-7 5-6 5-7");
        topology t = opened(end_graph(), CASES[i][1], 0);
        assert_string_equal(route_text(&t, 0, 3), CASES[i][2]);
        assert_true(ties_warn(&t, &t.warnings));
        assert_int_equal(t.warnings.count, CASES[i][3] != NULL);
        if (CASES[i][3])
            assert_holds(t.warnings.items[0], CASES[i][3]);
        topology_close(&t);
    }
}

static void a_one_way_link_has_its_own_costs(void **state)
{
    (void)state;
    start_graph(2, 0, "");
    add_link(0, 1, "\"one_way\": true");
    add_link(1, 0, "\"one_way\": true");
    topology t = opened(end_graph(), "1-0.latency_us=5", 0);
    assert_close(hop_from(&t, 0, 1).latency_us, 1);
    assert_close(hop_from(&t, 1, 0).latency_us, 5);
    topology_close(&t);
}

static void faults_are_named_with_their_line(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"\n\"hosts\": [\"a\"],", "", ":2: hosts must list a name for each of the 2 PEs"},
        {"\"hosts\": [\"a\",\n\"\"],", "", ":2: the host of PE 1 must be a name"},
        {"\n\"levels\": [0, 1],", "", ":2: levels must be a list of lists"},
        {"\"levels\": [[0, 1],\n[0]],", "", ":2: level 1 must list a group"},
        {"\"levels\": [[0, 0],\n[0, 1]],", "", ":2: PEs 0 and 1 share a group"},
        {"\n\"routing\": \"balance\",", "", ":2: unknown routing \"balance\"; did you mean"},
        {"\"costs\": {\n\"b.latency_us\": 1},", "\"class\": \"a\"",
         ":2: b.latency_us: unknown link class"},
        {"", "\n\"class\": \"3-4\"", ":2: \"3-4\" cannot name a class"},
        {"", "\n\"cables\": 0", ":2: cables"},
        {"", "\n\"one_way\": 1", ":2: one_way must be true or false"},
        {"\n", "\"one_way\": true",
         ":2: the graph is disconnected: node 0 is unreachable from node 1"},
        {"", "},\n{\"from\": 1, \"to\": 0, \"one_way\": true",
         ":2: nodes 1 and 0 are linked twice"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        start_graph(2, 0, CASES[i][0]);
        add_link(0, 1, CASES[i][1]);
        assert_topology_refused(end_graph(), NULL, CASES[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(levels_follow_hosts_and_switches),
        test_in_folder(balanced_routes_carry_any_shift_of_a_fat_tree),
        test_in_folder(scattered_pes_use_every_spine_and_cable),
        test_in_folder(routes_are_shortest_and_a_narrow_one_is_warned_of),
        test_in_folder(two_spines_are_used_or_warned_of),
        test_in_folder(a_one_way_link_has_its_own_costs),
        test_in_folder(faults_are_named_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
