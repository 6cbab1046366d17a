/* `fanout probe` on real ranks. Nothing here depends on speed; tests/unit/probe.c has the racks. */
#include "tests/mpi/support/sweeps.h"
#include "tests/mpi/support/testbed.h"
#include "topo/topology.h"

#include <signal.h>
#include <unistd.h>

#define start_probe(launcher, ...)                                                                 \
    start_fanout(WORDS("probe", "--launcher", (launcher), __VA_ARGS__), NULL)

static topology open_and_simulate(void)
{
    expect_exit(0,
                fanout("run", "--topology=g.json", "--collective=bcast,allreduce", "--sizes=1M",
                       "--algorithms=binomial,multilevel", "--no-plots", "--no-skips", "--out=r"));
    topology t;
    assert_ok(topology_open("g.json", &(topology_options){0}, &t, &error));
    return t;
}

static void one_host_is_probed_from_a_config(void **state)
{
    (void)state;
    write_file("sweep.json", "{\"launcher\": \"" ON_LOOPBACK "\", \"pes\": [2, 3], \"sizes\": 8}");
    const finished done = expect_exit(0, fanout("probe", "sweep.json", "--out=g.json"));
    assert_holds(done.out, "3 PEs on 1 host");
    assert_holds(done.out, "The network was not measured");
    assert_holds(done.err, "round 1: ");
    assert_string_equal(shell("ls -A").out, "g.json\nsweep.json\n");
    topology t = open_and_simulate();
    assert_int_equal(t.network.pes, 3);
    assert_string_equal(topology_host(&t, 0), topology_host(&t, 2));
    assert_int_equal(t.sharing.rule, SHARING_NOT_GIVEN);
    topology_close(&t);
}

static void hosts_and_their_ranks_are_found(void **state)
{
    (void)state;
    skip_if(shell(TWO_HOSTS("1") "true").status == NO_TESTBED, "network namespaces cannot be made");
    const finished done = expect_exit(
        0, finish_fanout(start_probe(TWO_HOSTS("2,1") ON_LOOPBACK, "--pes=3", "--out=g.json")));
    assert_holds(done.out, "3 PEs on 2 hosts");
    topology t = open_and_simulate();
    assert_string_equal(topology_host(&t, 1), "n0");
    assert_string_equal(topology_host(&t, 2), "n1");
    assert_int_equal(t.network.levels, 1);
    assert_int_equal(topology_hops(&t, 0, 1), 2);
    assert_int_equal(topology_hops(&t, 0, 2), 4);
    assert_int_equal(t.sharing.rule, SHARING_FAIR);
    assert_in_range(t.sharing.eager_bytes, 1, 512 << 10);
    topology_close(&t);
}

static void an_interrupt_leaves_nothing(void **state)
{
    (void)state;
    const started running =
        start_probe("sh -c 'echo $$ >p; mv p pid; exec sleep 60' {pes}", "--pes=2", "--out=g.json");
    for (int tries = 0; access("pid", F_OK) != 0 && tries < 3000; tries++)
        usleep(10000);
    kill(running.pid, SIGINT);
    assert_holds(expect_exit(1, finish_fanout(running)).err, "interrupted; g.json was not written");
    assert_string_equal(shell("ls -A").out, "pid\n");
    expect_exit(1, shell("test -d /proc/$(cat pid)"));
}

static void bad_input_is_refused(void **state)
{
    (void)state;
    write_file("set.json", "{\n\"set\": \"0+2\"}");
    assert_holds(expect_exit(2, fanout("probe")).err, "needs --out FILE.json");
    assert_holds(expect_exit(2, fanout("probe", "--out=no/g.json")).err, "cannot write no/g.json");
    assert_holds(expect_exit(2, fanout("probe", "set.json", "--out=set.json")).err,
                 "is the config file");
    assert_holds(expect_exit(2, fanout("probe", "set.json", "--out=g.json")).err,
                 "set.json:2: set: probe measures every rank");
    assert_holds(expect_exit(1, finish_fanout(start_probe("false", "--out=g.json"))).err,
                 "false ended early");
    assert_string_equal(shell("ls -A").out, "set.json\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(one_host_is_probed_from_a_config),
        skippable_test(hosts_and_their_ranks_are_found),
        test_in_folder(an_interrupt_leaves_nothing),
        test_in_folder(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
