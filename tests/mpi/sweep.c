/* `fanout run --backend mpi`, when all goes well. */
#include "ops/op.h"
#include "tests/mpi/support/sweeps.h"
#include "topo/host.h"

#include <stdio.h>
#include <unistd.h>

static void the_config_times_native_and_records_the_library(void **state)
{
    (void)state;
    finished run = expect_exit(0, sweep_on(ON_LOOPBACK, "out", "--pes=2", "--sizes=8,4K",
                                           "--no-skips", "--transport=auto,two-sided",
                                           FANOUT_SOURCE "/configs/mpi-allreduce.json"));
    assert_holds(run.out, "\ntransport auto\n");
    assert_holds(run.out, "\ntransport two-sided\n");
    const results *r = rows_in("out");
    assert_int_equal(r->count, 2 * 2 * 5);
    json_t *described = described_in("out/run.json");
    const char *library = json_string_value(json_object_get(described, "library"));
    assert_true(library && strpbrk(library, "0123456789"));
    assert_int_equal(strstr(library, "Open MPI") != NULL, is_open_mpi());
    assert_holds(r->rows[0].resolved, library);
    assert_string_equal(r->rows[1].algorithm, "auto");
    assert_holds(r->rows[1].resolved, "recursive-doubling");
    char node[256];
    gethostname(node, sizeof node);
    assert_string_equal(json_string_value(of_pe(described, 1, "node")), node);
    assert_int_equal(json_equal(of_pe(described, 0, "core"), of_pe(described, 1, "core")),
                     strcmp(r->rows[0].timing, "oversubscribed") == 0);
    json_decref(described);
    assert_int_equal(count_paths("out/.fanout-job*") + count_paths(".fanout-job*"), 0);
    assert_holds(expect_exit(0, run_line("plot out --format text")).out, "ring (two-sided)");
}

/* Other pairs are left out, since the libraries are known to get some of them wrong. */
static void native_knows_every_type(void **state)
{
    (void)state;
    char types[1024] = "";
    size_t all, count = 0;
    const op_name *names = op_types(&all);
    for (size_t i = 0; i < all; i++)
        if (!strstr(names[i].name, "float16")) /* MPI has neither of the two */
            text_append(types, sizeof types, "%s%s", count++ ? "," : "", names[i].name);
    expect_exit(0, sweep_on(ON_LOOPBACK, "out", "--pes=2", "--collective=allreduce", "--sizes=96",
                            "--algorithms=native", "--iterations=1", "--op=prod,lor,bxor,maxloc",
                            "--type", types));
    const results *r = rows_in("out");
    size_t served = 0;
    for (size_t i = 0; i < r->count; i++) {
        require(r->rows[i].status == ROW_OK || !*r->rows[i].resolved, "%s", r->rows[i].note);
        served += r->rows[i].status == ROW_OK;
    }
    assert_true(served >= count);
}

static void files_and_plug_ins_run_and_sim_skips_native(void **state)
{
    (void)state;
    char *here = getcwd(NULL, 0);
    setenv("XDG_CACHE_HOME", here, 1);
    free(here);
    expect_exit(0, fanout("run", "--backend=sim,mpi", "--topology=ring:8", "--set=5+2",
                          "--collective=reduce", "--sizes=64", "--launches=1", "--no-plots",
                          "--out=out", "--launcher", ON_LOOPBACK, "--algorithms",
                          FANOUT_SOURCE "/examples/pair-reduce.json," FANOUT_SOURCE
                                        "/examples/mytree.c,native"));
    const results *r = rows_in("out");
    assert_int_equal(r->count, 6);
    for (size_t i = 0; i < r->count; i++) {
        assert_int_equal(r->rows[i].status, i == 2 ? ROW_SKIPPED : ROW_OK);
        assert_string_equal(r->rows[i].transport, i < 3 ? "" : "auto");
        assert_string_equal(r->rows[i].topology, "ring:8");
    }
    assert_holds(r->rows[2].note, "sim has none");
}

static void a_set_picks_its_ranks_and_a_shared_core_is_oversubscribed(void **state)
{
    (void)state;
    host h;
    assert_ok(host_open(&h, &error));
    char *launcher = text_format("taskset -c %u %s", host_cpu(&h, 0)->os_index, ON_LOOPBACK);
    host_close(&h);
    expect_exit(0, sweep_on(launcher, "out", "--set=2+1", "--algorithms=binomial,auto", "--sizes=8",
                            "--iterations=2", "--no-skips"));
    free(launcher);
    assert_string_equal(rows_in("out")->rows[0].timing, "oversubscribed");
    assert_holds(rows_in("out")->rows[1].resolved, "star");
    json_t *described = described_in("out/run.json");
    assert_int_equal(json_integer_value(of_pe(described, 0, "rank")), 2);
    assert_int_equal(json_integer_value(of_pe(described, 1, "rank")), 1);
    json_decref(described);
}

/* The variables keep the default launcher on loopback. */
static void a_moved_installation_runs_with_its_default_launcher(void **state)
{
    (void)state;
    skip_if(strcmp(MPI_BUILD, FANOUT_BUILD) != 0,
            "the manual and the installation use the first MPI only");
    expect_exit(0,
                finish_fanout(start_program(
                    "/bin/sh",
                    WORDS("-ec",
                          "cmake --install \"$0\" --prefix \"$PWD/here\"; mv here 'over there'\n"
                          "export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo\n"
                          "export OMPI_MCA_pml=ob1 HYDRA_IFACE=lo UCX_TLS=self,sm\n"
                          "export ASAN_OPTIONS=detect_leaks=0\n"
                          "'over there/bin/fanout' run --backend mpi --pes 3 --pes-per-node 3 "
                          "--sizes 8 --algorithms star --launches 1 --iterations 1 --no-plots "
                          "--no-skips --out out",
                          FANOUT_BUILD),
                    NULL)));
    assert_holds(text_in("out/run.json"), "over there/");
    assert_holds(text_in("out/run.json"), is_open_mpi() ? "ppr:3:node" : "-ppn");
}

static void a_row_says_if_direct_copies_were_refused(void **state)
{
    (void)state;
    const char *const backends[] = {"shm", "mpi"}, *const scopes[] = {"YAMA", "YAMA_STRICT"};
    for (size_t i = 0; i < 4; i++) {
        expect_exit(0,
                    shell("rm -rf out; %s=1 LD_LIBRARY_PATH='" MPI_BUILD "/programs' "
                          "LD_PRELOAD=libyama.so ASAN_OPTIONS=verify_asan_link_order=0 "
                          "OMPI_MCA_btl_vader_single_copy_mechanism=none UCX_TLS=self,posix "
                          "\"$FANOUT_UNDER_TEST\" run --backend %s --pes 2 --sizes 8,1M "
                          "--algorithms binomial --launches 1 --iterations 1 --no-plots --out out "
                          "--launcher \"" ON_LOOPBACK "\"",
                          scopes[i % 2], backends[i / 2]));
        assert_int_equal(occurrences(text_in("out/results.csv"), "was refused"), i % 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_config_times_native_and_records_the_library),
        test_in_folder(a_row_says_if_direct_copies_were_refused),
        test_in_folder(native_knows_every_type),
        test_in_folder(files_and_plug_ins_run_and_sim_skips_native),
        test_in_folder(a_set_picks_its_ranks_and_a_shared_core_is_oversubscribed),
        skippable_test(a_moved_installation_runs_with_its_default_launcher),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
