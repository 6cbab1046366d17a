/* --over and --by, on times whose means can be worked out by hand. */
#include "base/text.h"
#include "tests/support/sweep.h"

#include <stdio.h>
#include <unistd.h>

#define HEADER "collective,timing,topology,algorithm,label,set,pes,root,bytes,median_us,status\n"
#define ROW(algorithm, rest) "bcast,modelled,mesh:2x2," algorithm "," rest "\n"
#define MINE(rest) ROW("t.c,mine", rest)
#define STAR(rest) ROW("star,", rest)
#define RING(rest) ROW("ring,", rest)

/* Over star, mine has the speed-ups 8, 1, 0.5 and 4, whose geometric mean is 2. */
#define BOTH(set, root, mine_us, star_us)                                                          \
    MINE(set ",2," #root ",8," #mine_us ",ok") STAR(set ",2," #root ",8," #star_us ",ok")
#define TOP_ROW BOTH("rect:1x2+0+0", 0, 1, 8) BOTH("rect:1x2+0+0", 1, 2, 2)
#define RIGHT_COLUMN BOTH("rect:2x1+0+1", 0, 8, 4) BOTH("rect:2x1+0+1", 1, 1, 4)
#define TWO_SETS TOP_ROW RIGHT_COLUMN

static const char *output_of(const char *line)
{
    return expect_exit(0, run_line(line)).out;
}

static void a_summary_has_the_mean_the_counts_and_the_extremes(void **state)
{
    (void)state;
    write_file("results.csv", HEADER TWO_SETS);
    const char *out = output_of("compare . --over root,set --format markdown");
    assert_holds(out, "geometric mean over 2 sets and all roots), modelled: speed-ups over star");
    assert_holds(out, "| 8 B | mine | 2.00 | 4 | 2 | 1 | 1 | 0.500 | rect:2x1+0+1 root 0 | 8.00 | "
                      "rect:1x2+0+0 root 0 |");
    out = output_of("compare . --over root,pes");
    assert_true(text_ends_with(out, "\nmine is on average faster than star: modelled speed-up "
                                    "2.00, with 2 wins, 1 tie and 1 loss.\n"));
    assert_holds(output_of("compare . --over root,set --format csv"),
                 ",no,2,,8,t.c,,star,2,2,2,faster,4,4,2,1,1,0.5,rect:2x1+0+1 root 0,8,");
    assert_holds(output_of("compare . --over root,set --format latex"),
                 "8 B & mine & 2.00 & 4 & 2 & 1 & 1 \\\\\n");
    out = output_of("compare . --over root --baseline mine --format csv");
    assert_int_equal(count_lines(out), 3);
    assert_holds(out, ",star,,t.c,0.353553391,");
    assert_holds(output_of("compare . --over set,root --where root=0 --format csv"), ",2,0,8,t.c,");
}

static void times_of_0_are_ties_and_in_no_mean(void **state)
{
    (void)state;
    write_file("results.csv", HEADER TWO_SETS MINE("0:1:1,1,0,8,0,ok") STAR("0:1:1,1,0,8,0,ok"));
    assert_holds(output_of("compare . --over root,set"),
                 "speed-up 2.00, with 2 wins, 2 ties and 1 loss");
    assert_holds(output_of("compare . --over root,set --where pes=1"),
                 "as fast as star: modelled speed-up 1.00, with 0 wins, 1 tie and 0 losses");
    const char *const table = output_of("table . --over root,set");
    assert_holds(table, "2.000");
    assert_holds(table, "4.000");
    assert_null(strstr(table, "PEs"));
}

static void means_are_over_shared_cases_and_say_so(void **state)
{
    (void)state;
    write_file("results.csv", HEADER TWO_SETS RING("rect:1x2+0+0,2,0,8,,skipped")
                                  RING("rect:1x2+0+0,2,1,8,,failed") RING("rect:2x1+0+1,2,0,8,1,ok")
                                      RING("rect:2x1+0+1,2,1,8,1,ok"));
    finished f = expect_exit(0, run_line("compare . --over root,set --format markdown"));
    assert_holds(f.out, "| mine | 2.00 | 4 |");
    assert_holds(f.out, "| ring | 4.00 | 2 of 4 |");
    assert_holds(f.out, "Fastest on average, in the 2 of 4 cases that all ran: ring");
    assert_holds(f.out, "slower than the best built-in algorithm (ring): modelled speed-up 0.354, "
                        "with 0 wins, 1 tie and 1 loss in only 2 of 4 cases");
    assert_holds(f.err, "1 row failed");
    f = expect_exit(0, run_line("table . --over root,set --format markdown"));
    assert_holds(f.out, "2.828");
    assert_holds(f.out, "in the 2 of 4 cases that all ran");
    assert_holds(f.err, "ring ran in as few as 2 of 4");
}

static void algorithms_that_share_no_case_are_not_compared(void **state)
{
    (void)state;
    write_file("results.csv",
               HEADER STAR("0:1:2,2,0,8,4,ok") STAR("0:1:2,2,1,8,4,ok") RING("0:1:2,2,0,8,2,ok")
                   MINE("0:1:2,2,1,8,1,ok") ROW("u.c,other", "0:1:2,2,1,8,,skipped"));
    const char *out = output_of("compare . --over root --out p");
    assert_holds(out, "speed-up 4.00, with 1 win, 0 ties and 0 losses in only 1 of 2 cases");
    assert_holds(out, "other ran in no case");
    assert_null(strstr(out, "Fastest"));
    assert_holds(output_of("compare . --over root --baseline ring"),
                 "mine shares no case with ring.");
    assert_holds(expect_exit(2, run_line("table . --over root")).err, "ran in as few as 1 of 2");
}

static void machines_with_different_cases_have_no_fastest(void **state)
{
    (void)state;
#define OTHER(algorithm, rest) "bcast,modelled,ring:2," algorithm ",,0:1:2,2," rest ",ok\n"
#define ROOT_0 STAR("0:1:2,2,0,8,4,ok") RING("0:1:2,2,0,8,4,ok") OTHER("star", "0,8,2")
    write_file("results.csv", HEADER ROOT_0 OTHER("star", "1,8,100"));
    const finished f =
        expect_exit(0, run_line("compare . --over root --across-machines --format markdown"));
    assert_holds(f.out, "| star (ring:2) | 2.00 | 1 of 2 |");
    assert_null(strstr(f.out, "Fastest"));
    assert_holds(f.err, "over different cases");
    assert_holds(output_of("compare . --over root --across-machines --where root=0"),
                 "Fastest on average: star (ring:2)");
}

static void measured_cases_need_a_clear_difference(void **state)
{
    (void)state;
    write_file("results.csv",
               "collective,timing,algorithm,pes,root,bytes,launches,median_us,low_us,high_us\n"
               "bcast,measured,a,3,0,8,10,10,9.9,10.1\n"
               "bcast,measured,b,3,0,8,10,5,4.9,5.1\n"
               "bcast,measured,a,3,1,8,10,10,5,20\n"
               "bcast,measured,b,3,1,8,10,9,4,18\n"
               "bcast,measured,a,3,2,8,10,10,9.9,10.1\n"
               "bcast,measured,b,3,2,8,10,20,19,21\n");
    assert_holds(output_of("compare . --over root --format csv"), "no clear difference,3,3,1,1,1,");
    assert_holds(output_of("compare . --over root --where root=0,1"), "over 2 roots");
}

static void the_answer_names_the_sizes(void **state)
{
    (void)state;
#define SIZE(bytes, us) MINE("0:1:2,2,0," #bytes "," #us ",ok") STAR("0:1:2,2,0," #bytes ",2,ok")
    write_file("results.csv", HEADER SIZE(1, 1) SIZE(2, 1) SIZE(4, 2) SIZE(8, 4) SIZE(16, 1));
    const finished f = expect_exit(0, run_line("compare . --over root --where bytes=1..8"));
    assert_holds(f.out, "faster than star from 1 B to 2 B, as fast at 4 B, and slower at 8 B: ");
    assert_holds(f.err, "do not vary in root");
    assert_holds(output_of("compare . --over root"),
                 "faster than star at 3 sizes, slower at 1 size, and as fast at 1 size: ");
    output_of("compare . --over bytes --out p");
    assert_holds(text_in("p/bcast-winners.svg"), ">all<");
    assert_holds(output_of("compare . --over bytes --format markdown"),
                 "| all | mine | 1.32 | 5 | 3 | 1 | 1 | 0.500 | 8 B | 2.00 | 1 B |");
}

static void files_are_joined_unless_they_overlap(void **state)
{
    (void)state;
    write_file("a.csv", HEADER STAR("0:1:2,2,0,8,8,ok") RING("0:1:2,2,0,8,1,ok"));
    write_file("b.csv", HEADER STAR("0:1:2,2,1,8,2,ok") RING("0:1:2,2,1,8,1,ok"));
    assert_holds(output_of("compare a.csv b.csv --over root --format markdown"),
                 "| ring | 4.00 | 2 |");
    write_file("before.csv", HEADER STAR("0:1:2,2,0,8,8,ok") STAR("0:1:2,2,1,8,2,ok"));
    write_file("after.csv", HEADER STAR("0:1:2,2,0,8,1,ok") STAR("0:1:2,2,1,8,1,ok"));
    assert_holds(output_of("compare before.csv after.csv --over root --format markdown"),
                 "| star (after.csv) | 4.00 | 2 |");
}

static void a_map_puts_each_root_at_its_place(void **state)
{
    (void)state;
    write_file("results.csv", HEADER TWO_SETS);
    output_of("compare . --over root,set --out p");
    const char *const script = text_in("p/bcast-roots-mine.gp");
    assert_holds(script, " 8 8 0 0\n");
    assert_holds(script, " 0.707107 8 0 1\n");
    assert_holds(script, " 0 8 1 0\n");
    assert_holds(script, " 4 8 1 1\n");
    assert_holds(text_in("p/bcast-roots-mine.svg"), ">0.71<");
}

static void a_map_opens_no_plug_in(void **state)
{
    (void)state;
    write_file("parallella.c", "#error it was compiled\n");
    write_file("results.csv", HEADER "bcast,modelled,parallella.c,a,,0:1:2,2,0,8,1,ok\n"
                                     "bcast,modelled,parallella.c,b,,0:1:2,2,0,8,1,ok\n"
                                     "bcast,modelled,parallella.c,a,,0:1:2,2,1,8,1,ok\n");
    write_file("cc.sh", "touch compiled; exit 1\n");
    assert_int_equal(setenv("CC", "sh cc.sh", 1), 0);
    assert_holds(expect_exit(0, run_line("compare . --over root --out p")).err,
                 "no map by root: parallella.c is not a mesh");
    assert_int_not_equal(access("compiled", F_OK), 0);
    expect_exit(2, run_line("run --topology parallella.c --out r"));
    assert_int_equal(access("compiled", F_OK), 0);
    assert_int_equal(unsetenv("CC"), 0);
}

static void placements_are_compared_with_each_other(void **state)
{
    (void)state;
    write_file("results.csv", HEADER TWO_SETS);
    const char *out = output_of("compare . --by set --where root=0 --format markdown");
    assert_holds(out, "bcast by star on 2 PEs");
    assert_holds(out, "| size | set |");
    assert_holds(out, "| rect:2x1+0+1 | 4.000 | 2 |");
    out = output_of(
        "compare . --by set --baseline rect:2x1+0+1 --over root,algorithm --format markdown");
    assert_holds(out, "| rect:1x2+0+0 | 1.41 | 4 | 2 | 0 | 2 | 0.500 |");
    assert_holds(output_of("compare . --by root --baseline 1 --over set --format csv"),
                 ",star,root=0,root=1,0.5,");
}

static void every_axis_of_a_sweep_folds(void **state)
{
    (void)state;
    output_of(
        "run --collective reduce-scatter --topology mesh:2x2,ring:4 --sizes 8 --type float,double "
        "--op sum,max --shares even,1+2+1+0 --in-place no,yes --skew none,1:5 --costs "
        "bandwidth_gbs=1..2,latency_us=1..2 --algorithms ring,pairwise --no-plots --out r");
    const char *const out = output_of(
        "compare r --over topology,type,op,shares,in_place,skew,bandwidth_gbs --format csv");
    assert_int_equal(count_lines(out), 3);
    assert_int_equal(occurrences(out, ",faster,64,64,"), 2);
    assert_holds(out, ",latency_us=2,");
    assert_holds(output_of("compare r --by latency_us --baseline 2 --over "
                           "algorithm,topology,type,op,shares,in_place,skew,bandwidth_gbs"),
                 "Fastest on average: latency_us=1\n");
}

static void a_sweep_with_many_cases_prints_the_summary(void **state)
{
    (void)state;
#define SWEEP                                                                                      \
    "run --topology parallella --sizes 8,8K --no-plots --algorithms " FANOUT_SOURCE                \
    "/examples/mytree.c,binomial,snake "
    const finished f = expect_exit(0, run_line(SWEEP "--set rect:all --root all --out r"));
    assert_in_range(count_lines(f.out), 8, 14);
    assert_holds(f.out, "100 sets and all roots), modelled: speed-ups over binomial");
    assert_holds(f.out, "\nmytree is on average ");
    assert_holds(f.err, "fanout compare r --over set,root");
    assert_holds(expect_exit(0, run_line("compare r")).err, "add --over set,root");
    assert_holds(output_of("plot r --over root,set --format text"), "100 sets and all roots");
    assert_null(strstr(output_of(SWEEP "--root 0..3 --out few"), "geometric mean"));
    assert_null(strstr(expect_exit(0, run_line("compare few")).err, "--over"));
}

static void bad_axes_are_refused(void **state)
{
    (void)state;
    write_file("results.csv", HEADER TWO_SETS);
    static const char *const CASES[][2] = {
        {"compare . --over rot", "--over: unknown axis \"rot\"; did you mean \"root\"?"},
        {"compare . --over algorithm", "--over: unknown axis \"algorithm\""},
        {"compare . --over root,", "--over: unknown axis \"\""},
        {"plot . --over root --x root", "it folds root, which --x needs"},
        {"compare . --by skew", "--by: all the rows have the same skew"},
        {"compare . --by bytes", "--by: sizes cannot be compared"},
        {"compare . --by set --over set", "--by and --over both name set"},
        {"compare . --by set --baseline star", "unknown baseline \"star\""}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_holds(expect_exit(2, run_line(CASES[i][0])).err, CASES[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(a_summary_has_the_mean_the_counts_and_the_extremes),
        test_in_folder(times_of_0_are_ties_and_in_no_mean),
        test_in_folder(means_are_over_shared_cases_and_say_so),
        test_in_folder(algorithms_that_share_no_case_are_not_compared),
        test_in_folder(machines_with_different_cases_have_no_fastest),
        test_in_folder(measured_cases_need_a_clear_difference),
        test_in_folder(the_answer_names_the_sizes),
        test_in_folder(files_are_joined_unless_they_overlap),
        test_in_folder(a_map_puts_each_root_at_its_place),
        test_in_folder(a_map_opens_no_plug_in),
        test_in_folder(placements_are_compared_with_each_other),
        test_in_folder(every_axis_of_a_sweep_folds),
        test_in_folder(a_sweep_with_many_cases_prints_the_summary),
        test_in_folder(bad_axes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
