/* Sweeps and the drop-in under real slurmctld and slurmd, on the testbed. */
#include "base/text.h"
#include "tests/mpi/support/dropin.h"
#include "tests/mpi/support/sweeps.h"

#define UNDER_SLURM "timeout 200 " TESTBED "--slurm "

#define SANITIZED "'" MPI_LAUNCHER "' --run "

static void assert_nodes(const char *manifest, const char *expected)
{
    json_t *const described = described_in(manifest);
    char nodes[64] = "";
    for (size_t pe = 0; pe < json_array_size(json_object_get(described, "placement")); pe++)
        text_append(nodes, sizeof nodes, "%s%s", pe ? " " : "",
                    json_string_value(of_pe(described, pe, "node")));
    json_decref(described);
    assert_string_equal(nodes, expected);
}

static void a_sweep_gets_the_nodes_that_it_asks_for(void **state)
{
    (void)state;
    write_file("job", "sweep() {\n"
                      "    \"$FANOUT_UNDER_TEST\" run --backend mpi --launches 1 --iterations 2 "
                      "--no-plots --no-skips --collective allreduce --sizes 4K --algorithms ring "
                      "--out $1 --pes $2 --pes-per-node $3 --launcher \"$4\" 2>$1.err ||\n"
                      "        { cat $1.err >&2; exit 1; }\n"
                      "}\n"
                      "sweep packed 4 4 'env A=1 srun'\n"
                      "sweep uneven 5 4 'nice -n 5 srun'\n"
                      "sweep spread 2 2 'srun -N 2'\n"
                      "sweep cyclic 4 2 'srun -m cyclic'\n");
    const finished run =
        shell(UNDER_SLURM "--ranks-per-host 4 salloc -N 4 -n 16 " SANITIZED "sh job");
    skip_without_testbed(run);
    expect_exit(0, run);
    assert_nodes("packed/run.json", "n0 n0 n0 n0");
    assert_nodes("uneven/run.json", "n0 n0 n0 n0 n1");
    assert_int_equal(occurrences(text_in("packed.err"), "pes_per_node"), 0);
    assert_int_equal(occurrences(text_in("uneven.err"), "pes_per_node"), 0);
    assert_holds(text_in("spread.err"), "spread 2 ranks over 2 nodes, not 1");
    assert_holds(text_in("cyclic.err"), "ranks 0 and 1 are on different nodes");
}

/* Nothing but Slurm's own variables tells the drop-in about the racks. */
static void auto_serves_large_calls_across_slurms_racks(void **state)
{
    (void)state;
    const finished run = shell(UNDER_SLURM "--racks 0,1,1,0 " SANITIZED "srun -n 4 " PRELOAD
                                           "FANOUT_REPORT=1 " PROGRAMS "calls sizes");
    skip_without_testbed(run);
    const char *const report = expect_exit(0, run).err;
    assert_holds(report, "from SLURM_TOPOLOGY_ADDR: 4 hosts, 2 groups of hosts");
    require(calls_in(report, "MPI_Bcast", "served by multilevel") > 0,
            "multilevel served no broadcast in:\n%s", report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        skippable_test(a_sweep_gets_the_nodes_that_it_asks_for),
        skippable_test(auto_serves_large_calls_across_slurms_racks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
