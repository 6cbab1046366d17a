/* Turkish has a decimal comma, and there the small form of I is not i. */
#include "analysis/launches.h"
#include "tests/support/sweep.h"
#include "topo/costs.h"
#include "topo/topology.h"

#include <locale.h>

static int speak_turkish(void **state)
{
    assert_int_equal(enter_scratch_folder(state), 0);
    expect_exit(0, shell("localedef -i tr_TR -f ISO-8859-9 ./tr_TR"));
    setenv("LOCPATH", *state, 1);
    setenv("LC_ALL", "tr_TR", 1);
    assert_non_null(setlocale(LC_ALL, ""));
    assert_string_equal(localeconv()->decimal_point, ",");
    return 0;
}

static void the_library_ignores_its_programs_locale(void **state)
{
    (void)state;
    fo_costs costs = costs_none();
    assert_ok(costs_read(write_file("c.json", "{\"WAIT_US\": 0.25, \"step_us\": \"1.5\"}"), NULL,
                         &costs, NULL, &error));
    assert_true(costs.wait_us == 0.25 && costs.step_us == 1.5);
    assert_true(text_contains("BINOMIAL", "mial"));
    assert_fails(fo_fail(&error, FO_FAILED, "%g s", 0.5), FO_FAILED, "0.5 s");

    results r = {0};
    assert_ok(results_read(write_file("results.csv",
                                      "collective,algorithm,pes,bytes,MEDIAN_US,launches,TIMING\n"
                                      "BARRIER,a,2,0,1.75,2,measured\n"),
                           &r, &error));
    write_file("samples.csv", "point,race,launch,turn,time_us\n1,1,1,1,1.25\n1,1,2,1,2.25\n");
    assert_ok(launches_attach(r.rows, r.count, ".", &r.warnings, &error));
    assert_int_equal(r.warnings.count, 0);
    char *const line = results_line(r.rows);
    assert_holds(line, ",barrier,");
    assert_holds(line, ",1.75,");
    free(line);
    launches_detach(&r);
    results_free(&r);
    assert_string_equal(localeconv()->decimal_point, ",");
}

static void the_library_leaves_the_environment_alone(void **state)
{
    (void)state;
    topology t;
    unsetenv("HWLOC_HIDE_ERRORS");
    assert_ok(topology_open("hwloc:DIE:2 core:2 pu:1", &(topology_options){0}, &t, &error));
    assert_int_equal(t.network.pes, 4);
    topology_close(&t);
    assert_null(getenv("HWLOC_HIDE_ERRORS"));
}

static void gnuplot_and_the_compiler_give_the_same(void **state)
{
    const char *const locales[] = {"tr_TR", "C"};
    const char *const algorithms = "BINOMIAL," FANOUT_SOURCE "/examples/mytree.c";
    setenv("XDG_CACHE_HOME", *state, 1);
    for (int i = 0; i < 2; i++) {
        setenv("LC_ALL", locales[i], 1);
        expect_exit(0, fanout("run", "--algorithms", algorithms, "--sizes", "8,64,512", "--costs",
                              "latency_us=0.01", "--out", "out"));
        assert_int_equal(rename("out", i ? "plain" : "turkish"), 0);
    }
    assert_true(count_paths("plain/*.svg") > 0);
    expect_exit(0, shell("diff -r -x run.json -x report.html plain turkish >&2"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_ignores_its_programs_locale),
        cmocka_unit_test(the_library_leaves_the_environment_alone),
        cmocka_unit_test(gnuplot_and_the_compiler_give_the_same),
    };
    return cmocka_run_group_tests(tests, speak_turkish, leave_scratch_folder);
}
