/* `fanout run --backend mpi`, when launchers, ranks or the runner itself go wrong. */
#include "base/memory.h"
#include "tests/mpi/support/sweeps.h"
#include "tests/support/stops.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ONE_POINT "--pes=2", "--algorithms=binomial", "--sizes=8", "--iterations=2"

static void assert_nothing_is_left(void)
{
    assert_no_process_is_left(false);
    assert_int_equal(count_paths(".fanout-job*") + count_paths("*/.fanout-job*"), 0);
}

static const char *write_script(const char *body)
{
    assert_int_equal(chmod(write_file("./launch", body), S_IRWXU), 0);
    return "./launch";
}

#define FAULTY_LIBRARY "LD_LIBRARY_PATH='" FANOUT_BUILD "/tests/mpi' LD_PRELOAD=libfaulty_reduce.so"
#define SHORT "1.5"
#define LONG "600"

/* Only `native` of the reduce is faulty. The points before, beside and after it must be sound,
 * except that on a busy machine any call may outlast a short timeout. */
static const char *note_after_fault(int signal_number, const char *through, const char *timeout)
{
    char *launcher =
        text_format("env FAULT_SIGNAL=%d %s %s", signal_number, FAULTY_LIBRARY, through);
    expect_exit(1, sweep_on(launcher, "out", "--pes=2", "--collective=bcast,reduce,allreduce",
                            "--algorithms=binomial,native,ring", "--sizes=64", "--iterations=3",
                            "--timeout", timeout));
    free(launcher);
    assert_nothing_is_left();
    const results *r = rows_in("out");
    assert_int_equal(r->count, 9);
    for (size_t i = 0; i < r->count; i++)
        require(r->rows[i].status == (i == 4 ? ROW_FAILED : ROW_OK) ||
                    find_text(r->rows[i].note, "timeout of " SHORT),
                "row %zu: %s", i, r->rows[i].note);
    return r->rows[4].note;
}

static void a_wrong_native_result_fails_only_its_point(void **state)
{
    (void)state;
    assert_holds(note_after_fault(0, ON_LOOPBACK, LONG), "wrong result on PE 0");
}

static void a_killed_rank_fails_its_point_with_the_launchers_message(void **state)
{
    (void)state;
    assert_holds(note_after_fault(SIGKILL, ON_LOOPBACK, LONG), "signal 9");
}

static void a_stopped_rank_fails_its_point_at_the_timeout(void **state)
{
    (void)state;
    assert_holds(note_after_fault(SIGSTOP, ON_LOOPBACK, SHORT), "timeout of " SHORT " s");
}

/* This launcher is slow to end, and lets the rank continue meanwhile. */
static void an_answer_after_the_timeout_does_not_count(void **state)
{
    (void)state;
    const char *launcher =
        write_script("#!/bin/sh\nrm -f woken\ntrap '[ -e out ] && touch woken' TERM\n"
                     "FAULT_AWAITS=$PWD/woken setsid " ON_LOOPBACK " \"$@\" &\n"
                     "wait; wait\n");
    assert_holds(note_after_fault(0, launcher, SHORT), "timeout of " SHORT " s");
}

/* `out` has shell metacharacters, since the job's folder in it is passed to the launcher. */
#define OUT "o 'u`t$"
#define SWEEP                                                                                      \
    "--pes=2", "--collective=bcast,reduce,allreduce", "--algorithms=binomial,native",              \
        "--sizes=64", "--iterations=3", "--timeout=" LONG

/* The first launch only finds the ranks' places, and the second has no room for its answers. */
static void fill_the_disk(void)
{
    write_script("#!/bin/sh\nfor job; do :; done\n"
                 "[ -e placed ] && ln -sf /dev/full \"$job/answers\"\n"
                 "touch placed; exec " ON_LOOPBACK " \"$@\"\n");
    assert_holds(expect_exit(1, sweep_on("./launch", OUT, SWEEP)).err,
                 "No space left on device\nThe finished points are kept");
    assert_int_equal(rows_in(OUT)->count, 0);
    assert_nothing_is_left();
}

static held_run resume_until_held(void)
{
    const char *const other = getenv("FANOUT_UNDER_TEST");
    return start_held(other ? other : FANOUT_BUILD "/bin/fanout",
                      WORDS("run", "--resume", "--no-plots", "--out", OUT));
}

/* One sweep meets each kind of stop in turn. It is held in the native reduce, after both
 * broadcasts. */
static void a_sweep_outlives_every_kind_of_stop(void **state)
{
    (void)state;
    fill_the_disk();
    write_script("#!/bin/sh\nexec env FAULT_AWAITS=never " FAULTY_LIBRARY " " ON_LOOPBACK
                 " \"$@\"\n");
    const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    char *before = NULL;
    for (size_t i = 0; i < LENGTH(signals); i++) {
        held_run run = resume_until_held();
        while (count_lines(text_in(OUT "/results.csv")) < 3)
            usleep(2000);
        before = before ? before : strdup(text_in(OUT "/results.csv"));
        stop_held(&run, signals[i]);
        expect_exit(signals[i] == SIGKILL ? 128 + SIGKILL : 1, finish_held(&run));
        assert_nothing_is_left();
        assert_each_point_once(OUT, 2, before);
    }
    held_run run = resume_until_held();
    assert_int_equal(kill(run.others[run.other_count - 1], SIGKILL), 0); /* a rank */
    const char *const said = expect_exit(1, finish_held(&run)).err;
    assert_holds(said, "1 of 6 points failed");
    assert_holds(said, "signal 9");
    assert_each_point_once(OUT, 6, before);
    write_script("#!/bin/sh\nexec " ON_LOOPBACK " \"$@\"\n");
    assert_holds(expect_exit(0, fanout("run", "--resume", "--no-plots", "--out", OUT)).err,
                 "retrying point");
    assert_each_point_once(OUT, 6, before);
    free(before);
}

static void a_stall_after_the_results_is_no_failure(void **state)
{
    (void)state;
    const char *launcher = write_script("#!/bin/sh\n" ON_LOOPBACK " \"$@\"\n"
                                        "if [ -e out ]; then sleep 600; fi\n");
    expect_exit(0, sweep_on(launcher, "out", ONE_POINT, "--no-skips"));
    assert_nothing_is_left();
}

static void a_launcher_that_stops_working_stops_the_sweep(void **state)
{
    (void)state;
    const char *launcher = write_script("#!/bin/sh\n[ -e out ] || exec " ON_LOOPBACK " \"$@\"\n"
                                        "setsid sleep 600 &\necho the allocation ended; exit 7\n");
    assert_holds(expect_exit(1, sweep_on(launcher, "out", "--pes=1", "--algorithms=star")).err,
                 "launch ended early, with status 7: the allocation ended");
    assert_int_equal(rows_in("out")->count, 1);
    assert_nothing_is_left();
}

/* A launcher of another MPI starts each rank as a world of its own. */
static void other_ranks_than_those_asked_for_are_named(void **state)
{
    (void)state;
    assert_holds(expect_exit(2, sweep_on(ON_LOOPBACK " -n 1", "out", ONE_POINT)).err,
                 "among 1. The launcher may belong to another MPI");
    const char *other = "env OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl=self OMPI_MCA_pml=ob1 "
                        "UCX_TLS=self,sm '" OTHER_MPI_BUILD "/mpi-launch'";
    if (*OTHER_MPI_BUILD)
        assert_holds(expect_exit(2, sweep_on(other, "out", ONE_POINT)).err, "another MPI");
    assert_int_equal(count_paths("out"), 0);
    assert_nothing_is_left();
}

static void a_users_line_gets_its_counts(void **state)
{
    (void)state;
    write_script("#!/bin/sh\nprintf '<%s>' \"$@\"; exit 1\n");
    assert_int_equal(link("launch", "srun"), 0);
    assert_int_equal(link("launch", "mpirun.any"), 0);
    const char *cases[][2] = {
        {"./srun -N 2", ": <--ntasks-per-node=3><-n><2><-N><2></"},
        {"./srun --ntasks=2 -x{pes_per_node}", ": <--nodes=1><--ntasks=2><-x3></"},
        {"env A=/bin/mpirun ./srun", ": <--nodes=1><--ntasks-per-node=3><-n><2></"},
        {"nice -n 5 ./srun nice", ": <--nodes=1><--ntasks-per-node=3><-n><2><nice></"},
        {"./srun -wn1 --ntasks-per-node 2 -n2", ": <-wn1><--ntasks-per-node><2><-n2></"},
        {"nice -n 5 ./mpirun.any -N 1 -ppn 1", ": <-N><1><-ppn><1><-n><2></"},
        {"./mpirun.any -npernode 1 -perhost 1", ": <-npernode><1><-perhost><1><-n><2></"},
        {"./mpirun.any --map-by=core -ppn 1 -np 2", ": <--map-by=core><-ppn><1><-np><2></"},
        {"./launch 'a b' c\\ \"d\" $HOME {pes}x{pes_per_node}", ": <a b><c d><$HOME><2x3></"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_holds(
            expect_exit(1, sweep_on(cases[i][0], "out", ONE_POINT, "--pes-per-node=3")).err,
            cases[i][1]);
}

static void a_missing_launcher_is_named(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"no-such-mpirun -x", "the launcher \"no-such-mpirun\" is not on the PATH"},
        {"./absent", "the launcher \"./absent\" is not a program"},
        {"true {pes_per_node}", "give pes_per_node"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_holds(expect_exit(2, sweep_on(cases[i][0], "out", ONE_POINT)).err, cases[i][1]);
    assert_int_equal(count_paths("out"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(a_wrong_native_result_fails_only_its_point),
        test_in_folder(a_killed_rank_fails_its_point_with_the_launchers_message),
        test_in_folder(a_stopped_rank_fails_its_point_at_the_timeout),
        test_in_folder(an_answer_after_the_timeout_does_not_count),
        test_in_folder(a_sweep_outlives_every_kind_of_stop),
        test_in_folder(a_stall_after_the_results_is_no_failure),
        test_in_folder(a_launcher_that_stops_working_stops_the_sweep),
        test_in_folder(other_ranks_than_those_asked_for_are_named),
        test_in_folder(a_users_line_gets_its_counts),
        test_in_folder(a_missing_launcher_is_named),
    };
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
