#include "base/memory.h"
#include "tests/support/schedules.h"
#include "topo/costs.h"
#include "topo/host.h"

#include <sched.h>

static void assert_route(const char *spec, int from, int to, const char *wanted)
{
    test_machine st;
    char route[200] = "";
    test_machine_open(&st, spec, NULL, NULL);
    for (fo_link link; from != to;) {
        from = topology_next(&st.topology, from, to, &link);
        text_append(route, sizeof route, "%s%d", *route ? " " : "", from);
    }
    test_machine_close(&st);
    assert_string_equal(route, wanted);
}

static void routes_go_along_the_row_first(void **state)
{
    (void)state;
    assert_route("parallella", 0, 15, "1 2 3 7 11 15");
    assert_route("parallella", 13, 4, "12 8 4");
    assert_route("mesh:2x3", 0, 5, "1 2 5");
    assert_route("torus:4x4", 0, 15, "3 15");
    assert_route("torus:2x2x2", 0, 7, "1 3 7");
    assert_route("ring:6", 5, 2, "0 1 2");
    assert_route("ring:6", 1, 5, "0 5");
    assert_route("full:9", 3, 8, "8");
}

static void bad_topologies_are_named(void **state)
{
    (void)state;
    const char *cases[][2] = {{"mush:4x4", "did you mean \"mesh\""},
                              {"mesh", "as in mesh:4x4"},
                              {"mesh:4x0", "as in mesh:4x4"},
                              {"torus:4x", "as in torus"},
                              {"ring:4x4", "as in ring:16"},
                              {"full:-1", "as in full:16"},
                              {"torus:65536x65536x65536", "limit of 16777216 PEs"},
                              {"parallella:64", "as in parallella:8x8"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        topology t;
        assert_fails(topology_open(cases[i][0], &(topology_options){0}, &t, &error), FO_BAD_INPUT,
                     cases[i][1]);
        topology_close(&t);
    }
}

static void a_port_is_as_fast_as_a_link_unless_given(void **state)
{
    (void)state;
    test_machine st;
    test_machine_open(&st, "full", "bandwidth_gbs=3", NULL);
    assert_close(st.topology.network.costs.injection_gbs, 3);
    test_machine_close(&st);
    test_machine_open(&st, "full", write_file("c.json", "{\"Injection_GBS\": \"7\"}"), NULL);
    assert_close(st.topology.network.costs.injection_gbs, 7);
    assert_close(st.topology.network.costs.bandwidth_gbs, 10);
    test_machine_close(&st);
}

static void bad_costs_are_named(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"latency=1", "did you mean \"latency_us\""},
        {"bandwidth_gbs=0", "above 0"},
        {"latency_us=-1", "from 0"},
        {"latency_us=fast", "must be a number"},
        {"latency_us=1,latency_us=2", "twice"},
        {"latency_us=1,5", "key=value"},
        {write_file("c.json", "{\n\"format\": \"fanout-costs/9\"}"), "c.json:2: the format is"}};
    fo_costs costs = costs_none();
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_fails(costs_read(cases[i][0], NULL, &costs, NULL, &error), FO_BAD_INPUT,
                     cases[i][1]);
}

static void the_host_grows_and_every_pe_is_reached(void **state)
{
    (void)state;
    topology t;
    assert_ok(topology_open("host", &(topology_options){.grow_to = 300}, &t, &error));
    assert_true(t.network.pes >= 300);
    for (int pe = 1; pe < t.network.pes; pe++)
        assert_in_range(topology_hops(&t, 0, pe), 2, 2 * t.network.levels + 2);
    topology_close(&t);
}

static void binding_stays_within_the_allowed_cpus(void **state)
{
    (void)state;
    cpu_set_t before, only_last;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    int last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &before))
        last--;
    CPU_ZERO(&only_last);
    CPU_SET(last, &only_last);
    assert_int_equal(sched_setaffinity(0, sizeof only_last, &only_last), 0);
    host h;
    assert_ok(host_open(&h, &error));
    assert_int_equal(h.cores, 1);
    for (int rank_location = 0; rank_location < 3; rank_location++) {
        assert_ok(host_bind(&h, rank_location, &error));
        assert_int_equal(sched_getcpu(), last);
    }
    host_close(&h);
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);
}

static void assert_members(const char *spec, const char *wanted)
{
    test_machine st;
    char members[200] = "";
    test_machine_open(&st, "mesh:4x4", NULL, spec);
    for (int i = 0; i < st.set.size; i++)
        text_append(members, sizeof members, "%s%d", i ? " " : "", st.set.members[i]);
    test_machine_close(&st);
    assert_string_equal(members, wanted);
}

static void sets_have_five_spellings(void **state)
{
    (void)state;
    assert_members("1:3:4", "1 4 7 10");
    assert_members("rect:2x3+1+1", "5 6 7 9 10 11");
    assert_members("5+0+4", "5 0 4");
    const char *cases[][2] = {{"{\"s\": {\"start\":2,\"log_stride\":1,\"size\":4}}", "2 4 6 8"},
                              {"{\"s\": [0,1,\"4\",5]}", "0 1 4 5"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        document doc;
        char *spec;
        assert_ok(document_read(write_file("s.json", cases[i][0]), &doc, &error));
        assert_ok(set_spec_from_json(&doc, json_member(doc.root, "s"), &spec, &error));
        assert_members(spec, cases[i][1]);
        free(spec);
        document_free(&doc);
    }
}

static void bad_sets_are_named(void **state)
{
    (void)state;
    const char *cases[][2] = {{"1:1:16", "PE 16 is outside the topology mesh:4x4"},
                              {"0:0:4", "stride: 0 is too small"},
                              {"0:1:0", "size: 0 is too small"},
                              {"0:16M:16M", "limit"},
                              {"0:1", "START:STRIDE:SIZE"},
                              {"rect:2x4+0+1", "4 rows and 4 columns"},
                              {"rect:2+0+1", "ROWSxCOLUMNS"},
                              {"3+1+3", "PE 3 is in it twice"},
                              {"3++1", "not a whole number"}};
    test_machine st;
    test_machine_open(&st, "mesh:4x4", NULL, NULL);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        pe_set set;
        assert_fails(set_open(cases[i][0], &st.topology, &set, &error), FO_BAD_INPUT, cases[i][1]);
        set_close(&set);
    }
    test_machine_close(&st);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_go_along_the_row_first),
        cmocka_unit_test(bad_topologies_are_named),
        test_in_folder(a_port_is_as_fast_as_a_link_unless_given),
        test_in_folder(bad_costs_are_named),
        cmocka_unit_test(the_host_grows_and_every_pe_is_reached),
        cmocka_unit_test(binding_stays_within_the_allowed_cpus),
        test_in_folder(sets_have_five_spellings),
        cmocka_unit_test(bad_sets_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
