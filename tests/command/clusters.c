/* Clusters and the costs of their links, through a sweep, its run.json, resuming and fitting. */
#include "base/file.h"
#include "base/memory.h"
#include "tests/support/sweep.h"

#include <stdio.h>

#define SWEEP                                                                                      \
    " --collective bcast,reduce --algorithms star,binomial,ring --sizes 8..512K*16 --no-plots"

static void assert_same_times(const char *first, const char *second, double tolerance)
{
    double times[64];
    const results *r = rows_in(first);
    const size_t count = r->count;
    require(count > 0 && count <= LENGTH(times), "%zu rows", count);
    for (size_t i = 0; i < count; i++)
        times[i] = r->rows[i].time.median_us;
    r = rows_in(second);
    assert_int_equal(r->count, count);
    for (size_t i = 0; i < count; i++) {
        const double ratio = r->rows[i].time.median_us / times[i];
        require(ratio >= 1 - tolerance && ratio <= 1 + tolerance, "row %zu: %g times", i, ratio);
    }
}

static void link_costs_are_stored_resumed_and_fitted(void **state)
{
    (void)state;
    assert_ok(file_make_folder("site", &error));
    write_file("site/topology.conf",
               "SwitchName=a Nodes=n[1-2]\nSwitchName=b Nodes=n3\nSwitchName=top Switches=a,b\n");
    write_file("site/config.json",
               "{\"topology\": \"slurm:topology.conf\", \"pes_per_node\": 2, \"costs\": {"
               "\"uplink.bandwidth_gbs\": 1, \"9-6.latency_us\": 7, \"injection_gbs\": \"inf\"}}");
    const char *err = expect_exit(0, run_line("run site/config.json --out first" SWEEP)).err;
    assert_null(strstr(err, "warning"));
    assert_int_equal(rows_in("first")->rows[0].pes, 6);
    assert_holds(text_in("first/run.json"), "\"6-9.latency_us\": 7.0");
    assert_holds(text_in("first/run.json"), "\"injection_gbs\": \"inf\"");

    expect_exit(
        0,
        run_line("run --topology slurm:site/topology.conf --pes-per-node 2 --costs "
                 "uplink.bandwidth_gbs=1,6-9.latency_us=7,injection_gbs=inf --out second" SWEEP));
    assert_same_times("first", "second", 0);
    expect_exit(0, shell("sed -i '3,$d' second/results.csv"));
    expect_exit(0, run_line("run --resume --out second --no-plots"));
    assert_same_times("first", "second", 0);
    err = expect_exit(
              2,
              run_line(
                  "run site/config.json --costs uplink.bandwidth_gbs=2 --resume --out first" SWEEP))
              .err;
    assert_holds(err, "\"uplink.bandwidth_gbs\": 1.0");

    expect_exit(0, run_line("fit first --out fitted.json"));
    expect_exit(0, run_line("run site/config.json --costs fitted.json --out third" SWEEP));
    assert_same_times("first", "third", 0.01);
    expect_exit(0,
                run_line("fit first --costs nic.latency_us=3,injection_gbs=inf --out known.json"));
    assert_holds(text_in("known.json"), "\"nic.latency_us\": 3.0");
    assert_holds(text_in("known.json"), "\"injection_gbs\": \"inf\"");
}

static void what_has_no_effect_is_said(void **state)
{
    (void)state;
    write_file("apart.conf", "SwitchName=a Nodes=n1\nSwitchName=b Nodes=n2\n");
    write_file("spines.json", "{\"format\": \"fanout-topology/1\", \"pes\": 2, \"switches\": 2, "
                              "\"links\": [{\"from\": 0, \"to\": 2}, {\"from\": 0, "
                              "\"to\": 3}, {\"from\": 1, \"to\": 2}, {\"from\": 1, \"to\": 3}]}");
    static const char *const CASES[][2] = {
        {"slurm:apart.conf", "topology slurm:apart.conf: no tree of switches has all the hosts"},
        {"spines.json", "topology spines.json: ties between routes leave an equal path unused"},
        {"cluster:4x1 --costs inner.latency_us=1", "inner.latency_us is not used on cluster:4x1"},
        {"cluster:2x2 --pes 2 --costs nic.latency_us=1",
         "nic.latency_us is not used on cluster:2x2"},
        {"cluster:2x2 --pes-per-node 2", "pes-per-node is not used"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        char line[200];
        snprintf(line, sizeof line, "run --dry-run --algorithms star --topology %s", CASES[i][0]);
        assert_holds(expect_exit(0, run_line(line)).err, CASES[i][1]);
    }
}

static void an_algorithm_that_runs_flat_says_so(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --topology cluster:4x1,cluster:2x2 --collective allreduce --sizes "
                            "1M --no-plots --out out "
                            "--algorithms hierarchical,hierarchical-kary,multilevel,ring"));
    const results *const r = rows_in("out");
    assert_int_equal(r->count, 8);
    for (const result_row *row = r->rows; row < r->rows + r->count; row++) {
        assert_int_equal(row->status, ROW_OK);
        assert_int_equal(strstr(row->note, "has no levels") != NULL,
                         strstr(row->topology, "4x1") && strcmp(row->algorithm, "ring") != 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(link_costs_are_stored_resumed_and_fitted),
        test_in_folder(what_has_no_effect_is_said),
        test_in_folder(an_algorithm_that_runs_flat_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
