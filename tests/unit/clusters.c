/* cluster:, and the costs of classes and of single links. */
#include "analysis/bound.h"
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "tests/support/schedules.h"
#include "tests/support/topologies.h"

static void a_cluster_is_a_tree_without_useless_levels(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"cluster:2x3", "aaabbb", "0 6 8 7 5"},
        {"cluster:2x2x2", "aabbccdd aaaabbbb", "0 8 12 14 13 11 7"},
        {"cluster:4x1", "", "0 4 3"},
        {"cluster:1x4", "", "0 4 3"},
        {"cluster:2x2x1", "aabb", "0 4 6 5 3"},
        {"cluster:2x1x2", "aabb", "0 4 6 8 7 5 3"},
        {"cluster:1x2x2", "aabb", "0 4 6 5 3"},
        {"cluster:1x1", "", "0"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        topology t = opened(CASES[i][0], NULL, 0);
        assert_string_equal(levels_text(&t), CASES[i][1]);
        assert_string_equal(route_text(&t, 0, t.network.pes - 1), CASES[i][2]);
        assert_null(topology_host(&t, 0));
        topology_close(&t);
    }
    topology t;
    assert_ok(open_with("cluster:256x256x256", NULL, 0, &t));
    assert_int_equal(topology_hops(&t, MAX_PES - 1, 0), 6);
    topology_close(&t);
    assert_topology_refused("cluster", NULL, "as in cluster:4x8");
    assert_topology_refused("cluster:2x2x2x2", NULL, "as in cluster:4x8");
    assert_topology_refused("cluster:9999x9999x9999", NULL, "limit of");
}

static void a_class_default_yields_to_any_given_cost(void **state)
{
    (void)state;
    static const struct {
        const char *costs;
        double inner, nic, uplink, port;
    } CASES[] = {
        {NULL, 20, 10, 20, 20},
        {"latency_us=3", 20, 10, 20, 20},
        {"bandwidth_gbs=3", 3, 3, 3, 3},
        {"NIC.bandwidth-gbs=4", 20, 4, 20, 20},
        {"inner.bandwidth_gbs=50,bandwidth_gbs=3", 50, 3, 3, 50},
        {"14-12.bandwidth_gbs=1,uplink.bandwidth_gbs=7,injection_gbs=2", 20, 10, 1, 2},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        topology t = opened("cluster:2x2x2", CASES[i].costs, 0);
        assert_close(hop_from(&t, 0, 7).bandwidth_gbs, CASES[i].inner);
        assert_close(hop_from(&t, 8, 7).bandwidth_gbs, CASES[i].nic);
        assert_close(hop_from(&t, 12, 7).bandwidth_gbs, CASES[i].uplink);
        assert_close(hop_from(&t, 14, 0).bandwidth_gbs, CASES[i].uplink);
        assert_close(t.network.costs.injection_gbs, CASES[i].port);
        topology_close(&t);
    }
    topology t = opened("cluster:8x1", "nic.bandwidth_gbs=25", 0);
    assert_close(hop_from(&t, 0, 7).bandwidth_gbs, 25);
    assert_close(t.network.costs.injection_gbs, 25);
    topology_close(&t);
}

static void a_link_wins_over_its_class_and_its_own_value(void **state)
{
    (void)state;
    write_file("line.json",
               "{\"format\": \"fanout-topology/1\", \"pes\": 5, \"costs\": {\"a.latency_us\": 6, "
               "\"1-0.latency_us\": 7}, \"links\": ["
               "{\"from\": 0, \"to\": 1, \"class\": \"a\", \"latency_us\": 2},"
               "{\"from\": 1, \"to\": 2, \"class\": \"a\", \"latency_us\": 2},"
               "{\"from\": 2, \"to\": 3, \"latency_us\": 2}, {\"from\": 3, \"to\": 4}]}");
    static const struct {
        const char *costs;
        double latency_us[4];
    } CASES[] = {{"latency_us=3", {7, 6, 2, 3}},
                 {"a.latency_us=4", {7, 4, 2, 1}},
                 {"0-1.latency_us=5,3-2.latency_us=0", {5, 6, 0, 1}}};
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        topology t = opened("line.json", CASES[i].costs, 0);
        for (int node = 0; node < 4; node++) {
            assert_close(hop_from(&t, node, 4).latency_us, CASES[i].latency_us[node]);
            assert_close(hop_from(&t, node + 1, 0).latency_us, CASES[i].latency_us[node]);
        }
        topology_close(&t);
    }
}

static void a_cost_must_address_something(void **state)
{
    (void)state;
    write_file("costs.json", "{\"latency_us\": 1,\n\"nic.latency_us\": 1,\n\"nix.latency_us\": 2}");
    static const char *const CASES[][3] = {
        {"cluster:2x2", "costs.json", "costs.json:3: nix.latency_us: unknown link class \"nix\""},
        {"mesh:4x4", "nic.latency_us=1", "its links have no classes"},
        {"mesh:4x4", "3-4.latency_us=1", "no link runs from node 3 to node 4"},
        {"mesh:4x4", "3-3.latency_us=1", "no link runs"},
        {"mesh:4x4", "15-16.latency_us=1", "of its 16 nodes"},
        {"cluster:2x2", "0-6.latency_us=1", "no link runs"},
        {"mesh:4x4", "0-1.latency_us=1,1-0.latency_us=2", "given twice"},
        {"cluster:2x2", "nic.latency_us=1,NIC.latency_us=2", "given twice"},
        {"cluster:2x2", "nic.overhead_us=1", "a link has only latency_us and bandwidth_gbs"},
        {"cluster:2x2", "nic.bandwidth_gbs=0", "a rate must be above 0"},
        {"cluster:2x2", "nic.bandwidth_gbs=inf", "only injection_gbs may be inf"},
        {"cluster:2x2", "3.latency_us=1", "give its two nodes"},
        {"cluster:2x2", "1-99999999999.latency_us=1", "give its two nodes"},
        {"cluster:2x2", ".latency_us=1", "cannot name a class"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_topology_refused(CASES[i][0], CASES[i][1], CASES[i][2]);
}

/* Checks the lower bound too. */
static double time_of(const char *spec, const char *costs, const char *algorithm_spec,
                      fo_collective collective)
{
    test_machine m;
    schedule s;
    bound lower;
    double time_us;
    test_machine_open(&m, spec, costs, NULL);
    const request r = request_for(&m, collective, 0, 1000000);
    assert_ok(record_spec(algorithm_spec, r, &s));
    assert_ok(sim_run(&s, NULL, 1, &time_us, &error));
    assert_ok(bound_find(&r, &lower, &error));
    require(lower.time_us > 0 && lower.time_us <= time_us, "%s on %s: bound %g, time %g",
            algorithm_spec, spec, lower.time_us, time_us);
    schedule_free(&s);
    test_machine_close(&m);
    return time_us;
}

#define BYTES_ONLY "latency_us=0,overhead_us=0,bandwidth_gbs=1"

static void times_follow_the_costs(void **state)
{
    (void)state;
    assert_close(time_of("full:4", BYTES_ONLY, "star", FO_BCAST), 3000);
    assert_close(time_of("full:4", BYTES_ONLY ",injection_gbs=inf", "star", FO_BCAST), 1000);
    assert_close(
        time_of("full:4", BYTES_ONLY ",injection_gbs=inf,2-0.bandwidth_gbs=0.1", "star", FO_BCAST),
        10000);
    assert_close(
        time_of("fattree:2", "latency_us=1000,overhead_us=0,0-2.latency_us=0", "star", FO_BCAST),
        5100);
    assert_close(time_of("cluster:2x2", BYTES_ONLY ",inner.bandwidth_gbs=1e9", "star", FO_BCAST),
                 2000);
    for (size_t i = 0; i < 3; i++)
        time_of("cluster:2x2x2", "injection_gbs=inf",
                (const char *[]){"ring", "logp", "hierarchical"}[i], FO_ALLREDUCE);
}

static void a_message_takes_one_cable(void **state)
{
    (void)state;
    write_file("cables.json",
               "{\"format\": \"fanout-topology/1\", \"pes\": 3, \"switches\": 1, \"links\": "
               "[{\"from\": 0, \"to\": 3, "
               "\"cables\": 2}, {\"from\": 1, \"to\": 3}, {\"from\": 2, \"to\": 3}]}");
    write_file("pair.json", "{\"format\": \"fanout-topology/1\", \"pes\": 2, \"links\": "
                            "[{\"from\": 0, \"to\": 1, \"cables\": 2}]}");
    assert_close(time_of("cables.json", BYTES_ONLY ",injection_gbs=inf", "star", FO_BCAST), 1000);
    assert_close(time_of("pair.json", BYTES_ONLY ",injection_gbs=inf", "star", FO_BCAST), 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cluster_is_a_tree_without_useless_levels),
        cmocka_unit_test(a_class_default_yields_to_any_given_cost),
        test_in_folder(a_link_wins_over_its_class_and_its_own_value),
        test_in_folder(a_cost_must_address_something),
        cmocka_unit_test(times_follow_the_costs),
        test_in_folder(a_message_takes_one_cable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
