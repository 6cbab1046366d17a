/* Sweeps across two hosts that are made of namespaces, where the machine allows them. */
#include "tests/mpi/support/sweeps.h"

#include <unistd.h>

#define OFFSET_HOSTS TWO_HOSTS("1") "--clock-offsets 0,1000 "

static void an_offset_clock_is_found_and_every_transport_works(void **state)
{
    (void)state;
    skip_without_testbed(shell(OFFSET_HOSTS "true"));
    const char *launcher = "env OMPI_MCA_osc=pt2pt " OFFSET_HOSTS ON_LOOPBACK;
    expect_exit(0, sweep_on(launcher, "out", "--pes=2", EVERY_TRANSPORT, "--no-skips",
                            "--collective=bcast,allreduce,barrier", "--algorithms=binomial,auto",
                            "--sizes=8,128K", "--iterations=5"));
    json_t *described = described_in("out/run.json");
    assert_string_equal(json_string_value(of_pe(described, 0, "node")), "n0");
    assert_string_equal(json_string_value(of_pe(described, 1, "node")), "n1");
    const json_int_t bound = json_integer_value(json_object_get(described, "clock_uncertainty_ns"));
    const json_int_t off =
        json_integer_value(of_pe(described, 1, "clock_offset_ns")) + 1000000000000;
    require(llabs(off) <= bound && bound < 1000000000, "%lld ns off, with a bound of %lld", off,
            bound);
    json_decref(described);
    const results *r = rows_in("out");
    for (size_t i = 0; i < r->count; i++) {
        assert_holds(r->rows[i].resolved, i % 2 ? "native" : "binomial");
        require(r->rows[i].time.median_us > 0 && r->rows[i].time.median_us < 1e8,
                "row %zu includes the clocks' offset", i);
    }
}

/* The plug-in serves only if it sees that the last rank alone is on the second host. */
static void algorithms_see_which_ranks_share_a_host(void **state)
{
    (void)state;
    skip_without_testbed(shell(TWO_HOSTS("1") "true"));
    char *here = getcwd(NULL, 0);
    setenv("XDG_CACHE_HOME", here, 1);
    free(here);
    write_file("split.c",
               "#include <fanout.h>\n"
               "static void split(fo_tree *t, const fo_call *c) {\n"
               "    fo_edge(t, 0, 1), fo_edge(t, 0, 2), fo_edge(t, 0, 3); }\n"
               "static bool others(const fo_call *c) {\n"
               "    return fo_group(c, 0, 0) != fo_group(c, 2, 0) ||\n"
               "           fo_group(c, 1, 0) == fo_group(c, 3, 0); }\n"
               "FO_ALGORITHM = {.abi = FO_ABI, .name = \"split\", .summary = \"s\",\n"
               "    .tree = split, .restriction = \"needs 3 and 1\", .refuses = others};\n");
    expect_exit(0, sweep_on(TWO_HOSTS("3,1") ON_LOOPBACK, "out", "--pes=4", "--no-skips",
                            "--iterations=2", "--collective=allreduce,barrier",
                            "--algorithms=split.c,recursive-doubling", "--sizes=8,128K"));
}

static void ranks_take_the_pes_of_their_hosts_by_name(void **state)
{
    (void)state;
    skip_if(shell(TWO_HOSTS("1") "true").status == NO_TESTBED, "network namespaces cannot be made");
    write_file(
        "hosts.json",
        "{\"format\": \"fanout-topology/1\", \"pes\": 3, \"hosts\": [\"n1\", \"n0\", \"n0\"],"
        " \"links\": [{\"from\": 0, \"to\": 1}, {\"from\": 1, \"to\": 2}]}");
#define BY_NAME "--topology=hosts.json", "--iterations=2", "--algorithms=chain", "--sizes=8"
    expect_exit(0, sweep_on(TWO_HOSTS("2,1") ON_LOOPBACK, "out", BY_NAME));
    json_t *described = described_in("out/run.json");
    for (int pe = 0; pe < 3; pe++) {
        assert_string_equal(json_string_value(of_pe(described, pe, "node")), pe ? "n0" : "n1");
        assert_int_equal(json_integer_value(of_pe(described, pe, "rank")), (pe + 2) % 3);
    }
    json_decref(described);
    assert_holds(expect_exit(2, sweep_on(TWO_HOSTS("1,2") ON_LOOPBACK, "other", BY_NAME)).err,
                 "more ranks on n1 than the 1 that the set 0:1:3 of topology hosts.json has");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        skippable_test(an_offset_clock_is_found_and_every_transport_works),
        skippable_test(algorithms_see_which_ranks_share_a_host),
        skippable_test(ranks_take_the_pes_of_their_hosts_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
