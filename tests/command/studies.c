/* The axes of a study: families of PE sets, ranges of costs, skew, and several jobs. */
#include "base/memory.h"
#include "core/set.h"
#include "tests/support/stops.h"

#include <math.h>
#include <signal.h>

#define RUN "run --no-plots --out out "

static void assert_members(const char *machine, const char *spec, const char *wanted)
{
    topology t;
    pe_set set;
    assert_ok(topology_open(machine, &(topology_options){0}, &t, &error));
    assert_ok(set_open(spec, &t, &set, &error));
    char *const members = set_join(set.members, (size_t)set.size);
    assert_string_equal(members, wanted);
    free(members);
    set_close(&set);
    topology_close(&t);
}

static void sets_expand_on_each_topology(void **state)
{
    (void)state;
    expect_exit(0, run_line(RUN "--topology parallella,mesh:2x3 --set rect:all,rect:1..2x2 "
                                "--root all --sizes 8 --algorithms star"));
    const results *const r = rows_in("out");
    /* A side of n has (n + 2) (n + 1) n / 6 places in all its intervals. */
    assert_int_equal(r->count, 20 * 20 + 4 * 10);
    assert_string_equal(r->rows[399].set, "rect:4x4+0+0");
    const char *const table = expect_exit(0, run_line("table out --where topology=mesh,pes=6")).out;
    assert_holds(table, "mesh:2x3");
    const char *const listed =
        expect_exit(0, run_line("run --dry-run --topology parallella --sizes 8 --algorithms star "
                                "--set rect:2..3x1+1+2..3,random:4:5..6"))
            .out;
    assert_int_equal(count_lines(listed), 1 + 4 + 2);
    assert_holds(listed, "rect:3x1+1+3");
    assert_holds(listed, "random:4:6");
}

static void a_topology_is_selected_without_its_other_sizes(void **state)
{
    (void)state;
    expect_exit(0,
                run_line(RUN "--topology parallella,parallella:2x3 --sizes 8 --algorithms star"));
    const char *const table = expect_exit(0, run_line("table out --where topology=parallella")).out;
    assert_holds(table, "16 PEs");
    assert_null(strstr(table, "2x3"));
}

static void cyclic_sets_deal_to_the_innermost_groups(void **state)
{
    (void)state;
    assert_members("cluster:3x2", "cyclic:5", "0+2+4+1+3");
    assert_members("cluster:2x2x2", "cyclic:6", "0+2+4+6+1+3");
}

static void random_sets_are_uniform_and_distinct(void **state)
{
    (void)state;
    enum { PES = 6, SIZE = 3, SEEDS = 3000 };
    topology t;
    assert_ok(topology_open("full:6", &(topology_options){0}, &t, &error));
    int counts[SIZE][PES] = {{0}};
    for (int seed = 0; seed < SEEDS; seed++) {
        char spec[32];
        snprintf(spec, sizeof spec, "random:%d:%d", SIZE, seed);
        pe_set set;
        assert_ok(set_open(spec, &t, &set, &error));
        for (int i = 0; i < SIZE; i++) {
            assert_int_not_equal(set.members[i], set.members[(i + 1) % SIZE]);
            counts[i][set.members[i]]++;
        }
        set_close(&set);
    }
    for (int i = 0; i < SIZE * PES; i++)
        assert_in_range(counts[i / PES][i % PES], 420, 580);
    topology_close(&t);
    /* Stored results name a set only by its seed, so the draw must never change. */
    assert_members("full:16", "random:5:1", "2+1+7+14+15");
}

static double time_with(const char *costs)
{
    expect_exit(0, shell("rm -rf one"));
    expect_exit(0, fanout("run", "--no-plots", "--out", "one", "--topology", "cluster:2x2",
                          "--algorithms", "ring", "--sizes", "64K", "--costs", costs));
    return rows_in("one")->rows->time.median_us;
}

static void each_value_of_a_cost_gives_that_costs_time(void **state)
{
    (void)state;
    write_file("c.json", "{\"costs\": {\"overhead_us\": \"0..0.3+0.1\", \"inner.latency_us\": 2,"
                         " \"NIC.bandwidth-gbs\": [1, \"2.5..5\"], \"0-4.latency_us\": \"1..2\"}}");
    expect_exit(0, run_line(RUN "c.json --topology cluster:2x2 --algorithms ring --sizes 64K"));
    results r = {0};
    assert_ok(results_read("out", &r, &error));
    assert_int_equal(r.count, 4 * 3 * 2);
    assert_string_equal(r.rows[23].costs, "0-4.latency_us=2,NIC.bandwidth_gbs=5,overhead_us=0.3");
    for (size_t i = 0; i < r.count; i += 7) {
        char *const costs = text_format("%s,inner.latency_us=2", r.rows[i].costs);
        assert_close(r.rows[i].time.median_us, time_with(costs));
        free(costs);
    }
    assert_true(r.rows[0].time.median_us > 2 * r.rows[8].time.median_us);
    results_free(&r);
    assert_holds(text_in("out/results.csv"), ",0-4.latency_us,NIC.bandwidth_gbs,overhead_us,");
    assert_holds(text_in("out/results.csv"), ",2,5,0.3,no\n");

    expect_exit(0, shell("cp out/results.csv whole && head -n 6 whole > out/results.csv"));
    expect_exit(0, run_line(RUN "--resume"));
    expect_exit(0, shell("cmp whole out/results.csv"));
    expect_exit(0, run_line("plot out --x overhead_us --out p --format svg --where "
                            "nic.bandwidth_gbs=2.5,0-4.latency_us=2"));
    assert_int_equal(count_paths("p/*.svg"), 1);
    assert_holds(expect_exit(2, run_line("fit out")).err, "several values of a cost");
}

static void skew_delays_only_what_depends_on_the_late_pe(void **state)
{
    (void)state;
    expect_exit(0, run_line(RUN "--backend sim,epiphany-emu --topology parallella --pes 4 "
                                "--collective bcast --algorithms star --sizes 1K "
                                "--skew none,0:10,3:0.1,3:10+1:20,random:10:1"));
    const results *const r = rows_in("out");
    assert_int_equal(r->count, 2 * 5);
    for (const result_row *row = r->rows; row < r->rows + r->count; row += 5) {
        const double plain_us = row->time.median_us;
        assert_true(fabs(row[1].time.median_us - (plain_us + 10)) < 0.02);
        assert_true(fabs(row[2].time.median_us - plain_us) < 0.02);
        assert_true(row != r->rows || row[3].bound_us == 20);
        assert_string_equal(row[3].skew, "1:20+3:10");
        assert_in_range(row[3].time.median_us * 1000, 20000, 20100);
        assert_in_range(row[4].time.median_us * 1000, plain_us * 1000 + 1000,
                        plain_us * 1000 + 10000);
    }
    assert_true(fabs(r->rows[4].time.median_us - r->rows[9].time.median_us) < 0.1);
}

/* A measured time can only be longer than the delay, however busy the machine is. */
static void measured_times_include_the_skew(void **state)
{
    (void)state;
    keep_to_one_cpu();
    expect_exit(0, run_line(RUN "--backend shm --pes 2 --algorithms star --sizes 8 --launches 1 "
                                "--iterations 2 --skew 1:30000 --mode latency,throughput"));
    const results *const r = rows_in("out");
    assert_true(r->rows[0].time.min_us >= 30000);
    assert_holds(r->rows[1].note, "needs the mode latency");
}

static void jobs_change_no_byte_of_the_results(void **state)
{
    (void)state;
    for (int jobs = 1; jobs <= 5; jobs += 4)
        expect_exit(0,
                    fanout("run", "--no-plots", "--backend", "sim,epiphany-emu", "--topology",
                           "parallella", "--pes", "1,3,8", "--root", "0,2", "--sizes", "8,1K,64K",
                           "--algorithms", "star,ring," FANOUT_SOURCE "/examples/mytree.c",
                           "--jobs", jobs == 1 ? "1" : "5", "--out", jobs == 1 ? "a" : "b"));
    assert_int_equal(rows_in("b")->count, 2 * 3 * 2 * 3 * 3);
    expect_exit(0, shell("cmp a/results.csv b/results.csv && cmp a/samples.csv b/samples.csv"));
    expect_exit(0, shell("head -n 20 a/results.csv > b/results.csv"));
    expect_exit(0, run_line("run --no-plots --resume --jobs 3 --out b"));
    expect_exit(0, shell("cmp a/results.csv b/results.csv && cmp a/samples.csv b/samples.csv"));
}

static void a_killed_worker_stops_the_sweep_with_the_cause(void **state)
{
    (void)state;
    const started sweep =
        start_line(RUN "--jobs 2 --pes 2000..4000 --root 0..99 --sizes 8 --algorithms star");
    assert_int_equal(kill(await_child_of(sweep.pid), SIGKILL), 0);
    const finished result = expect_exit(1, finish_fanout(sweep));
    assert_holds(result.err, "a worker died of signal 9");
    assert_holds(result.err, "--resume");
}

static void bad_axes_name_their_cause(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"--costs latency_us=0,5", "decimal comma"},
        {"--costs latency_us=8..1", "must rise"},
        {"--costs latency_us=0..0.5", "give a step"},
        {"--costs bandwidth_gbs=0..4", "a rate must be above 0"},
        {"--costs latency_us=1..2,latency_us=4", "given twice"},
        {"--topology cluster:2x2 --costs nic.latency_us=1..2,nic.latency_us=4", "given twice"},
        {"--costs latency_us=1..100+1,wait_us=1..100+1", "4096 combinations"},
        {"--skew 500", "POSITION:MICROSECONDS"},
        {"--skew 16:5", "the late PE 16 is outside the set"},
        {"--skew 1:5+1:6", "twice"},
        {"--skew 1:-5", "from 0 to 1e9 us"},
        {"--skew 1:1..2+2:1..2", "only one delay"},
        {"--skew random:5", "random:MICROSECONDS:SEED"},
        {"--set rect:all", "rows and columns"},
        {"--set rect:all --topology mesh:1024x1024", "limit of 1000000 sets"},
        {"--set random:1..1000:1..100000", "limit of 1000000 sets"},
        {"--set random:20:1 --topology parallella", "20 PEs do not fit"},
        {"--set cyclic:4", "full has none"},
        {"--jobs 0", "--jobs: 0 is too small"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        char *const line = text_format(RUN "%s", CASES[i][0]);
        assert_holds(expect_exit(2, run_line(line)).err, CASES[i][1]);
        free(line);
    }
    write_file("c.json", "{\"costs\": {\n\"latency_us\": 1,\n\"wait_us\": [1, \"x\"]}}");
    assert_holds(expect_exit(2, run_line(RUN "c.json")).err, "c.json:3: wait_us must be a number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(sets_expand_on_each_topology),
        test_in_folder(a_topology_is_selected_without_its_other_sizes),
        cmocka_unit_test(cyclic_sets_deal_to_the_innermost_groups),
        cmocka_unit_test(random_sets_are_uniform_and_distinct),
        test_in_folder(each_value_of_a_cost_gives_that_costs_time),
        test_in_folder(skew_delays_only_what_depends_on_the_late_pe),
        test_in_folder(jobs_change_no_byte_of_the_results),
        test_in_folder(a_killed_worker_stops_the_sweep_with_the_cause),
        test_in_folder(bad_axes_name_their_cause),
        test_in_folder(measured_times_include_the_skew), /* last, since it keeps to one CPU */
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
