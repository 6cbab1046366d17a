/* The drop-in finds its ranks in FANOUT_TOPOLOGY, in Slurm's variables, and in their hosts. */
#include "tests/mpi/support/dropin.h"

#include <sched.h>

/* Hosts n0 and n3 share a rack, and so do n1 and n2. */
#define FOUR_HOSTS TESTBED "--racks 0,1,1,0 --ranks-per-host 2,1,1,2 " LAUNCH "-n 6 "
#define MULTILEVEL                                                                                 \
    "FANOUT_BCAST=multilevel FANOUT_REDUCE=multilevel FANOUT_ALLREDUCE=multilevel "                \
    "FANOUT_ALLGATHER=multilevel FANOUT_BARRIER=hierarchical FANOUT_REPORT=1 "

/* A PE for each host, in another order than the ranks', and a host that the job does not use. */
static const char GRAPH[] =
    "{\"format\": \"fanout-topology/1\", \"pes\": 5, \"switches\": 2,"
    " \"hosts\": [\"n2\", \"N3.example.org\", \"idle\", \"n0\", \"n1\"],"
    " \"costs\": {\"bandwidth_gbs\": 0.025}, \"levels\": [[0, 1, 0, 1, 0]],"
    " \"links\": [{\"from\": 0, \"to\": 5}, {\"from\": 1, \"to\": 6}, {\"from\": 2, \"to\": 5},"
    " {\"from\": 3, \"to\": 6}, {\"from\": 4, \"to\": 5},"
    " {\"from\": 5, \"to\": 6, \"bandwidth_gbs\": 0.0125}]}";

static finished on_testbed(finished run)
{
    skip_if(run.status == NO_TESTBED, "network namespaces cannot be made");
    return run;
}

/* `script` sets each rank's variables, from its host's name in $h. */
static finished on_four_hosts(const char *script, const char *cases)
{
    char text[1024];
    snprintf(text, sizeof text, "h=$(uname -n); set -a; %s\nexec \"$@\"\n", script);
    write_file("rank.sh", text);
    return on_testbed(shell(FOUR_HOSTS "sh rank.sh " PRELOAD PROGRAMS "%s", cases));
}

static void assert_stops(finished run, const char *words)
{
    assert_true(run.status != 0 && run.status != 124);
    assert_holds(run.err, words);
    assert_int_equal(occurrences(run.err, "fanout: "), 1);
    assert_lacks(run.out, "is done");
}

static void ranks_find_their_hosts_by_name_on_any_communicator(void **state)
{
    (void)state;
    write_file("graph.json", GRAPH);
    const char *const report = expect_exit(0, on_four_hosts(MULTILEVEL "FANOUT_TOPOLOGY=graph.json",
                                                            "communicators kinds"))
                                   .err;
    assert_all_served(report);
    assert_holds(report, "fanout: topology from FANOUT_TOPOLOGY=graph.json: 4 hosts, 2 groups of "
                         "hosts, with its costs\n");
}

static void a_host_that_the_topology_lacks_stops_the_job(void **state)
{
    (void)state;
    write_file("graph.json", GRAPH);
    expect_exit(0, shell("sed s/n1/node1/ graph.json >other.json"));
    assert_stops(on_four_hosts("FANOUT_TOPOLOGY=other.json", "calls once"),
                 "rank 2: the host n1 is not in topology other.json");
    assert_holds(expect_exit(0, on_four_hosts("FANOUT_TOPOLOGY=other.json FANOUT_REPORT=1 "
                                              "SLURMD_NODENAME=node${h#n}",
                                              "calls once"))
                     .err,
                 "4 hosts, 2 groups of hosts");
    assert_stops(on_four_hosts("FANOUT_TOPOLOGY=other.json SLURMD_NODENAME=n0", "calls once"),
                 "its SLURMD_NODENAME, n0, is also another host's");
}

static void slurms_variables_give_the_switches(void **state)
{
    (void)state;
#define SLURM MULTILEVEL "SLURM_TOPOLOGY_ADDR_PATTERN=switch.switch.node SLURM_TOPOLOGY_ADDR="
    const char *report =
        expect_exit(0, on_four_hosts("case $h in n[03]) s=a;; *) s=b;; esac; " SLURM "top.$s.$h",
                                     "communicators kinds"))
            .err;
    assert_all_served(report);
    assert_holds(report,
                 "from SLURM_TOPOLOGY_ADDR: 4 hosts, 2 groups of hosts, with default costs");

    report = expect_exit(0, on_four_hosts(SLURM "top.a.n0", "calls once")).err;
    assert_int_equal(occurrences(report, "ADDR is ignored, since several hosts have the same"), 1);
    assert_holds(report, "from the hosts and bindings: 4 hosts, assumed to be on one switch");
}

static void without_names_each_rank_is_its_pe(void **state)
{
    (void)state;
    const char *const report =
        report_of(4, "FANOUT_TOPOLOGY=cluster:2x2 FANOUT_ALLREDUCE=smp-ring FANOUT_BCAST=snake",
                  "calls once");
    assert_all_served(report);
    assert_holds(report, "FANOUT_TOPOLOGY=cluster:2x2: 1 host, 2 groups within hosts\n");
    assert_stops(launch(3, "FANOUT_TOPOLOGY=ring:2", "calls once"),
                 "FANOUT_TOPOLOGY: topology ring:2 has no host names, so it needs a PE for each of "
                 "the 3 ranks, and has only 2");
    assert_stops(launch(2, "FANOUT_TOPOLOGY=missing.json", "calls once"), "missing.json");
}

static void ranks_must_read_the_same_file(void **state)
{
    (void)state;
    write_file("graph.json", GRAPH);
    expect_exit(0, shell("mkdir other && sed s/0.0125/0.5/ graph.json >other/graph.json"));
#define RANK_IN(folder)                                                                            \
    "-n 1 env -C " folder " " PRELOAD "FANOUT_TOPOLOGY=graph.json " PROGRAMS "calls once"
    assert_stops(shell(LAUNCH RANK_IN(".") " : " RANK_IN("other")),
                 "rank 1: FANOUT_TOPOLOGY, or a file that it names, differs from rank 0's");
}

/* hwloc is told that each of two CPUs is a package. The ranks alternate between them, which
 * smp-ring would refuse if the packages were its groups. */
static void bound_ranks_are_grouped_within_their_host(void **state)
{
    (void)state;
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    skip_if(!CPU_ISSET(0, &allowed) || !CPU_ISSET(1, &allowed), "it needs CPUs 0 and 1");
    write_file("rank.sh", "exec taskset -c $((${OMPI_COMM_WORLD_RANK:-$PMI_RANK} % 2)) \"$@\"\n");
    const char *const report =
        expect_exit(0, shell(LAUNCH
                             "-n 4 sh rank.sh " PRELOAD MULTILEVEL
                             "FANOUT_ALLREDUCE=smp-ring HWLOC_SYNTHETIC='package:2 pu:1' " PROGRAMS
                             "communicators kinds"))
            .err;
    assert_all_served(report);
    assert_holds(report, "from the hosts and bindings: 1 host, 2 groups within hosts\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        skippable_test(ranks_find_their_hosts_by_name_on_any_communicator),
        skippable_test(a_host_that_the_topology_lacks_stops_the_job),
        skippable_test(slurms_variables_give_the_switches),
        cmocka_unit_test(without_names_each_rank_is_its_pe),
        test_in_folder(ranks_must_read_the_same_file),
        skippable_test(bound_ranks_are_grouped_within_their_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
