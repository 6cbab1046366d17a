/* The topology of running ranks, and the ways in which they find their places. */
#include "topo/ranks.h"
#include "base/memory.h"
#include "core/locality.h"
#include "tests/support/support.h"
#include "topo/domains.h"
#include "topo/hierarchy.h"
#include "topo/slurm_address.h"

#include <stdio.h>

static const topology_options NO_OPTIONS;

/* Two racks, of which one has a host with two PEs. */
static const char GRAPH[] =
    "{\"format\": \"fanout-topology/1\", \"pes\": 5, \"switches\": 2,"
    " \"hosts\": [\"a\", \"b.x.org\", \"a\", \"c.x\", \"c.y\"], \"levels\": [[0, 0, 0, 1, 1]],"
    " \"costs\": {\"bandwidth_gbs\": 50, \"latency_us\": 3, \"overhead_us\": 7},"
    " \"links\": [{\"from\": 0, \"to\": 5}, {\"from\": 1, \"to\": 5}, {\"from\": 2, \"to\": 5},"
    " {\"from\": 3, \"to\": 6}, {\"from\": 4, \"to\": 6},"
    " {\"from\": 5, \"to\": 6, \"bandwidth_gbs\": 2}]}";

static void open_graph(topology *t)
{
    write_file("graph.json", GRAPH);
    assert_ok(topology_open("graph.json", &NO_OPTIONS, t, &error));
}

static void assert_route(const topology *t, int from, int to, double latency_us, double rate_gbs)
{
    fo_link whole;
    assert_ok(topology_route(t, from, to, &whole, &error));
    require(whole.latency_us == latency_us && whole.bandwidth_gbs == rate_gbs,
            "from %d to %d: %g us, %g GB/s", from, to, whole.latency_us, whole.bandwidth_gbs);
}

/* A letter for each PE's group, in order of appearance. */
static void assert_groups(const topology *t, int level, const char *wanted)
{
    char found[16] = "", next = 'a';
    for (int pe = 0; pe < t->network.pes; pe++) {
        int first = 0;
        while (t->kind->group(&t->network, first, level) != t->kind->group(&t->network, pe, level))
            first++;
        found[pe] = (char)(first == pe ? next++ : found[first]);
    }
    assert_string_equal(found, wanted);
}

static void ranks_have_the_outer_topologys_routes_levels_and_costs(void **state)
{
    (void)state;
    outer_topology outer = {.lock = PTHREAD_MUTEX_INITIALIZER};
    const rank_location all[] = {{7, .outer_pe = 3},
                                 {2, .outer_pe = 1},
                                 {7, .outer_pe = 3},
                                 {4, .outer_pe = 0},
                                 {4, .outer_pe = 2}};
    topology t;
    open_graph(&outer.topology);
    assert_ok(ranks_open_in(&outer, all, 5, &NO_OPTIONS, &t, &error));
    assert_int_equal(t.network.levels, 2);
    assert_groups(&t, 0, "abacc");
    assert_groups(&t, 1, "ababb");
    assert_route(&t, 2, 4, 9, 2);
    assert_route(&t, 1, 3, 6, 50);
    assert_route(&t, 3, 4, 2 * SHARED_MEMORY_COSTS.latency_us, SHARED_MEMORY_COSTS.bandwidth_gbs);
    assert_true(t.network.costs.overhead_us == 7 && t.network.costs.injection_gbs == 50);
    assert_int_equal(topology_link_knowledge(&t), LINKS_WITH_COSTS);
    topology_close(&t);

    assert_ok(ranks_open_in(&outer, all, 3, &NO_OPTIONS, &t, &error));
    assert_int_equal(t.network.levels, 1); /* each rack has one of these hosts */
    topology_close(&t);
    assert_ok(ranks_open_in(&outer, all + 3, 2, &NO_OPTIONS, &t, &error));
    assert_true(t.network.costs.overhead_us == SHARED_MEMORY_COSTS.overhead_us);
    topology_close(&t);
    topology_close(&outer.topology);

    assert_ok(ranks_open_in(&outer, all, 5, &NO_OPTIONS, &t, &error));
    assert_int_equal(topology_link_knowledge(&t), LINKS_ASSUMED);
    assert_int_equal(topology_hops(&t, 0, 1), 4);
    topology_close(&t);
}

static void hosts_are_found_by_whole_short_and_slurm_names(void **state)
{
    (void)state;
    static const struct {
        host_names names;
        int pe;
    } FOUND[] = {{{"A", ""}, 0},  {{"a.x.org", ""}, 0}, {{"b", ""}, 1},   {{"c.y", ""}, 4},
                 {{"z", "b"}, 1}, {{"a", "c.x"}, 0},    {{"c", "c.y"}, 4}};
    topology t;
    host_match match;
    open_graph(&t);
    for (size_t i = 0; i < LENGTH(FOUND); i++) {
        assert_ok(host_names_find(&t, &FOUND[i].names, &match, &error));
        assert_int_equal(match.first_pe, FOUND[i].pe);
    }
    assert_fails(host_names_find(&t, &(host_names){"c", ""}, &match, &error), FO_BAD_INPUT,
                 "the host c may be either c.x or c.y of topology graph.json");
    assert_fails(host_names_find(&t, &(host_names){"b.y.org", "ab"}, &match, &error), FO_BAD_INPUT,
                 "the host b.y.org (Slurm's node ab) is not in topology graph.json");
    for (int index = 0; index < 5; index++) {
        assert_int_equal(host_pe(&t, 0, index), index % 2 * 2);
        assert_int_equal(host_pe(&t, 3, index), 3);
    }
    topology_close(&t);
}

static void slurm_addresses_become_a_tree(void **state)
{
    (void)state;
    enum { HOSTS = 4 };
#define THREE "switch.switch.switch.node"
    /* The nodes are n0.x to n3.x. The hops are from the first to the last, without the two that
     * join ranks to their hosts. */
    static const struct {
        const char *pattern, *switches[HOSTS], *levels[3];
        int hops;
    } CASES[] = {
        {THREE, {"t.m.a", "t.m.b", "t.m.a", "t.n.c"}, {"abac", "aaab"}, 6},
        {"block.node", {"b1", "b2", "b1", "b2"}, {"abab"}, 4},
        {"switch.switch.node", {"s[0-1].a", "s[0-1].a", "s[0-1].b", "s[0-1].b"}, {"aabb"}, 4},
        {THREE, {"t..a", "t..a", "t..b", "t..c"}, {"aabc"}, 4},
        {THREE, {"..a", ".m.b", ".m.c", ".m.c"}, {"abcc", "abbb"}, 5},
        {"switch.switch.node",
         {"s.2.1.s.1.1", "s.2.1.s.1.1", "s.2.1.s.1.2", "s.2.1.s.1.2"},
         {"aabb"},
         4},
        {"switch.switch.node", {"t.r.1", "t.r.2", "t.r.2", "t.q.1"}, {"abbc"}, 4},
        {NULL, {"t.a", "t.a", "t.a", "t.a"}, {NULL}, 2},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        outer_topology outer = {.lock = PTHREAD_MUTEX_INITIALIZER};
        slurm_address addresses[HOSTS];
        rank_location locations[HOSTS];
        topology t;
        for (int h = 0; h < HOSTS; h++) {
            host_names names = {"other", ""};
            char text[64];
            snprintf(names.slurm_node, sizeof names.slurm_node, "n%d.x", h);
            snprintf(text, sizeof text, "%s.n%d.x", CASES[i].switches[h], h);
            addresses[h] = slurm_address_read(text, CASES[i].pattern, &names);
            locations[h] = (rank_location){h, .outer_pe = h};
        }
        assert_ok(slurm_addresses_open(addresses, HOSTS, &outer.topology, &error));
        assert_ok(ranks_open_in(&outer, locations, HOSTS, &NO_OPTIONS, &t, &error));
        int level = 1;
        for (; CASES[i].levels[level - 1]; level++)
            assert_groups(&t, level, CASES[i].levels[level - 1]);
        assert_int_equal(t.network.levels, level);
        assert_int_equal(topology_hops(&t, 0, HOSTS - 1), CASES[i].hops + 2);
        assert_route(&t, HOSTS - 1, 0, 2 * CASES[i].hops - 2, 10);
        assert_int_equal(topology_link_knowledge(&t), LINKS_DESCRIBED);
        topology_close(&t);
        topology_close(&outer.topology);
    }
    assert_true(slurm_address_read("n0.x", "node", &(host_names){"n0", ""}).node == 0);
    assert_true(slurm_address_read(NULL, NULL, &(host_names){"n0", ""}).node == 0);
}

static void only_ranks_that_are_bound_within_a_domain_share_it(void **state)
{
    (void)state;
    enum { RANKS = 7 };
    /* Packages have CPUs 0-7 and 8-15, and caches four each. */
    static const int CPUS[RANKS][2] = {{0, 0}, {8, 8}, {1, 3}, {4, 4}, {0, 7}, {7, 8}, {9, 9}};
    cpu_set_t allowed[RANKS];
    rank_location locations[RANKS] = {0};
    for (int rank = 0; rank < RANKS; rank++) {
        CPU_ZERO(&allowed[rank]);
        for (int cpu = CPUS[rank][0]; cpu <= CPUS[rank][1]; cpu++)
            CPU_SET(cpu, &allowed[rank]);
    }
    setenv("HWLOC_SYNTHETIC", "package:2 l3:2 core:4 pu:1", 1);
    assert_ok(domains_find(allowed, RANKS, locations, &error));
    unsetenv("HWLOC_SYNTHETIC");
    topology t;
    pe_set set;
    locality l;
    assert_ok(ranks_open(locations, RANKS, &NO_OPTIONS, &t, &error));
    assert_int_equal(t.network.levels, 1);
    assert_int_equal(t.inner_levels, 2);
    assert_groups(&t, 0, "aaaaaaa");
    assert_groups(&t, -1, "abaaacb");
    assert_groups(&t, -2, "abacdeb");
    assert_ok(set_open_first(RANKS, &t, &set, &error));
    assert_ok(locality_find(&set, &l, &error));
    assert_memory_equal(l.order, ((int[]){0, 2, 3, 4, 1, 6, 5}), RANKS * sizeof *l.order);
    locality_free(&l);
    set_close(&set);
    topology_close(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(ranks_have_the_outer_topologys_routes_levels_and_costs),
        test_in_folder(hosts_are_found_by_whole_short_and_slurm_names),
        cmocka_unit_test(slurm_addresses_become_a_tree),
        cmocka_unit_test(only_ranks_that_are_bound_within_a_domain_share_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
