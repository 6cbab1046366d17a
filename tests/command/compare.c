#include "base/memory.h"
#include "base/text.h"
#include "report/plot/gnuplot.h"
#include "tests/support/rows.h"
#include "tests/support/sweep.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER "collective,algorithm,pes,bytes,median_us,low_us,high_us,launches,timing\n"

static void lines_cross_where_they_should(void **state)
{
    (void)state;
    write_file("results.csv",
               HEADER "bcast,a_1,4,100,1,,,1,modelled\nbcast,b,4,100,2,,,1,modelled\n"
                      "bcast,a_1,4,400,8,,,1,modelled\nbcast,b,4,400,4,,,1,modelled\n"
                      "bcast,a_1,4,800,9,,,1,modelled\nbcast,b,4,800,9,,,1,modelled\n");
    const char *out = expect_exit(0, run_line("compare results.csv --format markdown")).out;
    assert_holds(out, "| 100 B | b | 2.000 | 0.5 | slower |");
    assert_holds(out, "| 400 B | b | 4.000 | 2 | faster |");
    assert_holds(out, "| 800 B | b | 9.000 | 1 | equal |");
    assert_holds(out, "| 800 B | equal: a\\_1, b |");
    assert_holds(out, "Fastest: a\\_1, then b from 200 B\n");
    out = expect_exit(0, run_line("compare results.csv --format latex --baseline b")).out;
    assert_holds(out, "100 B & a\\_1 & 1.000 & 2 & faster \\\\\n");
    assert_holds(expect_exit(0, run_line("compare results.csv --format csv")).out,
                 "modelled,b,4,0,400,4,2,2,2,no,faster,yes,,,,no\n");
    assert_holds(expect_exit(0, run_line("tune results.csv")).out,
                 "\"bytes\": 200, \"algorithm\": \"b\"");
}

static void a_tie_is_no_change_of_winner(void **state)
{
    (void)state;
#define ROW(algorithm, bytes, us) "bcast," #algorithm ",4," #bytes "," #us ",,,1,modelled\n"
    write_file("results.csv",
               HEADER ROW(a, 8, 1) ROW(b, 8, 1) ROW(c, 8, 1) ROW(a, 16, 3) ROW(b, 16, 2)
                   ROW(c, 16, 4) ROW(a, 64, 4) ROW(b, 64, 6) ROW(c, 64, 4));
    assert_holds(expect_exit(0, run_line("compare . --where bytes=8,16")).out, "Fastest: b\n");
    assert_holds(expect_exit(0, run_line("compare . --where bytes=8")).out, "Fastest: equal\n");
    assert_holds(expect_exit(0, run_line("compare .")).out, "Fastest: b, then a or c from 32 B\n");
}

static void a_row_that_any_other_clearly_beats_does_not_lead(void **state)
{
    (void)state;
    write_file("results.csv",
               HEADER "bcast,native,2,8,10,9,11,5,measured\n"
                      "bcast,noisy,2,8,6,1,11,5,measured\nbcast,steady,2,8,7,6,8,5,measured\n");
    assert_holds(expect_exit(0, run_line("compare .")).out, "no clear difference: noisy, steady\n");
    assert_holds(expect_exit(0, run_line("tune .")).out, "\"steady\"");
}

static void a_long_latex_table_is_split_and_loses_no_row(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --pes 2 --sizes 1..4K --algorithms star,ring --no-plots --out r"));
    const char *const out = expect_exit(0, run_line("compare r --format latex")).out;
    const char *const second = strstr(strstr(out, "\n4 KiB & star"), "\\end{tabular}");
    assert_holds(second, "verdict \\\\\n\\hline\n4 KiB & ring");
}

static void latex_gets_its_special_letters_escaped(void **state)
{
    (void)state;
    write_file("results.csv", HEADER ROW(a, 8, 1) "bcast,_$%&#{}~^\\--,4,8,2,,,1,modelled\n");
    assert_holds(expect_exit(0, run_line("compare . --format latex")).out,
                 "\\_\\$\\%\\&\\#\\{\\}\\texttt{\\char126}\\texttt{\\char94}\\texttt{\\char92}-{}- "
                 "& 2.000 &");
}

/* The launches differ fourfold, and in each the second algorithm takes 0.8 of the first's time. */
static void write_drifting_samples(int second_case)
{
    char samples[2000] = "point,race,launch,turn,time_us,format\n";
    static const double DRIFT[] = {10, 5, 20, 7, 14};
    for (size_t i = 0; i < LENGTH(DRIFT); i++)
        text_append(samples, sizeof samples, "1,1,%zu,1,%g,x\n2,%d,%zu,1,%g,x\n", i + 1, DRIFT[i],
                    second_case, i + 1, 0.8 * DRIFT[i]);
    write_file("samples.csv", samples);
}

static void pairing_cancels_drift_but_only_within_a_case(void **state)
{
    (void)state;
#define SLOW "bcast,native,2,8,10,5,20,5,measured\n"
#define FAST "bcast,fast,2,8,8,4,16,5,measured\n"
    write_file("results.csv", HEADER SLOW FAST);
    write_drifting_samples(1);
    assert_holds(expect_exit(0, run_line("compare . --format csv")).out,
                 ",1.25,1.25,1.25,yes,faster,yes");
    assert_holds(expect_exit(0, run_line("tune .")).out, "\"fast\"");
    write_drifting_samples(2);
    assert_holds(expect_exit(0, run_line("compare . --format csv")).out,
                 ",no,no clear difference,no");
    assert_holds(expect_exit(0, run_line("tune .")).out, "\"native\"");
    write_drifting_samples(1);
    write_file("results.csv", HEADER FAST SLOW);
    const finished sorted = expect_exit(0, run_line("compare ."));
    assert_holds(sorted.err, "does not match the results, so 2 rows");
    assert_holds(sorted.out, "unpaired");
}

static void samples_from_a_spreadsheet_still_pair(void **state)
{
    (void)state;
    write_file("results.csv",
               HEADER "bcast,a,2,8,7.5,1,50,2,measured\nbcast,b,2,8,3.75,1,50,2,measured\n");
    write_file("samples.csv", "My samples\r\n\"Time_us\";point;race;launch;turn\r\n"
                              "\"5\";1;1;1;1\r\n2,5;2;1;1;1\r10;1;1;2;1\r\n5;2;1;2;1\r\n");
    assert_holds(expect_exit(0, run_line("compare . --format csv")).out, ",2,2,2,yes,faster,yes");
}

/* The times of a finished run are replaced by some that only pairing can tell apart. */
static void a_run_pairs_its_launches_too(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --pes 2 --sizes 8 --algorithms star,ring --no-plots --out r"));
    results r = {0};
    const results *const swept = rows_in("r");
    for (size_t i = 0; i < 2; i++) {
        result_row row = swept->rows[i];
        const double us = i ? 8 : 10;
        row.time = (summary){us, us / 2, us * 2, .samples = 5, .launches = 5};
        row.timing = "measured";
        add_row_to(&r, row);
    }
    assert_int_equal(chdir("r"), 0);
    save_rows("results.csv", &r);
    write_drifting_samples(1);
    finished f = expect_exit(0, run_line("run --resume --no-plots --out ."));
    assert_holds(f.err, "measured: ring\n");
    assert_null(strchr(f.out, '~'));
    write_drifting_samples(2);
    f = expect_exit(0, run_line("run --resume --no-plots --out ."));
    assert_holds(f.err, "measured: no clear difference\n");
    assert_holds(f.out, "10.00~");
}

static void write_run(const char *folder, const char *timing, const char *manifest)
{
    assert_true(mkdir(folder, 0700) == 0 && chdir(folder) == 0);
    char rows[200];
    snprintf(rows, sizeof rows, HEADER "bcast,star,2,8,1,,,1,%s\n", timing);
    write_file("results.csv", rows);
    write_file("run.json", manifest);
    assert_int_equal(chdir(".."), 0);
}

static void other_hosts_get_a_warning(void **state)
{
    (void)state;
    write_run("a", "measured", "{\"host\": {\"name\": \"login\"}}");
    write_run("b", "measured", "{\"host\": {\"name\": \"login\"}}");
    write_run("model", "modelled", "{\"host\": {\"name\": \"laptop\"}}");
    write_run("ranks", "measured",
              "{\"host\": {\"name\": \"login\"}, \"machines\": [{\"sets\": [{\"backend\": "
              "{\"placement\": [{\"node\": \"n1\"}, {\"node\": \"n2\"}]}}]}]}");
    assert_null(strstr(expect_exit(0, run_line("compare a b model")).err, "was measured on"));
    const char *const warning = "a was measured on login, and ranks on n1+n2";
    assert_holds(expect_exit(0, run_line("compare a b ranks")).err, warning);
    assert_holds(expect_exit(0, run_line("tune a ranks")).err, warning);
}

static void what_cannot_be_compared_is_named(void **state)
{
    (void)state;
    write_file("a.csv", HEADER "bcast,ring,4,8,1,,,1,modelled\n");
    write_file("b.csv", HEADER "bcast,star,4,16,1,,,1,modelled\n");
    write_file("c.csv", HEADER "bcast,star,4,8,2,,,1,measured\n");
    assert_holds(expect_exit(2, run_line("compare a.csv b.csv")).err,
                 "star of b.csv has bytes 16 against 8");
    assert_holds(expect_exit(2, run_line("compare a.csv")).err, "only ring has rows");
    assert_holds(expect_exit(2, run_line("compare a.csv c.csv --baseline rin")).err,
                 "unknown baseline \"rin\"");
    const finished mixed = expect_exit(0, run_line("compare a.csv c.csv"));
    assert_holds(mixed.err, "kinds of timing differ");
    assert_holds(mixed.err, "single launch");
    assert_holds(mixed.out, "no clear difference");
    assert_holds(expect_exit(0, run_line("compare a.csv b.csv c.csv --across-machines")).err,
                 "did not run there; star of b.csv has bytes 16 against 8");
}

static void a_run_ends_with_its_winners_and_compare_draws_them(void **state)
{
    (void)state;
    assert_holds(expect_exit(0, run_line("run --topology mesh:4x4 --pes 8,16 --sizes 8,1M "
                                         "--algorithms binomial,circulant --no-plots --out r"))
                     .err,
                 "modelled: binomial, then circulant from ");
    expect_exit(0, run_line("compare r --out p"));
    assert_holds(text_in("p/bcast-speedup-16pes.svg"), "modelled speed-up over binomial");
    assert_holds(text_in("p/bcast-winners.gp"), "8 0 0\n1048576 0 1\n8 1 0\n1048576 1 1\n");
    expect_exit(0, run_line("compare r --where bytes=1M --out q"));
    char colour[100];
    snprintf(colour, sizeof colour, "'%s' title 'circulant'", gnuplot_colour(1));
    assert_holds(text_in("q/bcast-winners.gp"), colour);
    assert_int_equal(access("p/bcast-winners.png", R_OK), 0);
}

static void a_difference_must_allow_for_the_other_sizes(void **state)
{
    (void)state;
    char rows[4000] =
        HEADER "bcast,a,2,1,10,9.5,10.5,5,measured\nbcast,b,2,1,9,8.5,9.5,5,measured\n";
    for (int bytes = 2; bytes <= 18; bytes++)
        text_append(rows, sizeof rows,
                    "bcast,a,2,%d,10,9,11,5,measured\nbcast,b,2,%d,10.5,9,11,5,measured\n", bytes,
                    bytes);
    write_file("results.csv", rows);
    assert_holds(expect_exit(0, run_line("compare . --where bytes=1")).out, "Fastest: b\n");
    const char *const out = expect_exit(0, run_line("compare .")).out;
    assert_holds(out, "Fastest: no clear difference\n");
    assert_null(strstr(out, "faster"));
    assert_int_equal(count_lines(expect_exit(0, run_line("tune .")).out), 4);
}

static void each_machine_has_its_own_baseline(void **state)
{
    (void)state;
    write_file("results.csv", "backend,timing,collective,algorithm,pes,bytes,median_us\n"
                              "sim,modelled,bcast,a,4,8,2\nsim,modelled,bcast,b,4,8,1\n"
                              "emu,emulated,bcast,b,4,8,4\nemu,emulated,bcast,a,4,8,20\n"
                              "other,modelled,bcast,c,4,8,8\nother,modelled,bcast,d,4,8,16\n");
    finished f = expect_exit(0, run_line("compare . --format csv --out p"));
    assert_holds(f.out, "modelled,b,4,0,8,1,2,2,2,no,faster,yes,sim,");
    assert_holds(f.out, "emulated,b,4,0,8,4,5,5,5,no,faster,yes,emu,");
    assert_holds(f.out, "modelled,d,4,0,8,16,0.5,0.5,0.5,no,slower,no,other,");
    assert_null(strstr(f.err, "warning"));
    assert_holds(text_in("p/bcast-speedup.svg"), "over each machine");
    f = expect_exit(0, run_line("compare . --format csv --baseline b"));
    assert_holds(f.out, "emulated,a,4,0,8,20,0.2,");
    assert_holds(f.out, "modelled,d,4,0,8,16,,,,no,no baseline");
    assert_holds(f.err, "--across-machines");
    f = expect_exit(0, run_line("compare . --format csv --across-machines"));
    assert_holds(f.out, ",4,0,8,4,0.5,0.5,0.5,no,slower,no,emu,");
    assert_holds(f.err, "kinds of timing differ");
}

static void a_benchmark_joins_the_measured_machine(void **state)
{
    (void)state;
    write_file("r.csv", "backend,timing,collective,algorithm,pes,set,mode,bytes,median_us\n"
                        "sim,modelled,bcast,a,2,0:1:2,latency,8,1\n"
                        "sim,modelled,bcast,b,2,0:1:2,latency,8,2\n"
                        "mpi,measured,bcast,a,2,0:1:2,latency,8,12\n");
    write_file("osu.txt",
               "# OSU MPI Broadcast Latency Test v7.4\n# Size Avg Latency(us)\n8 3.00\n");
    assert_holds(expect_exit(0, run_line("compare r.csv osu.txt:pes=2 --format csv")).out,
                 ",2,0,8,3,4,");
}

static void a_map_of_many_cases_shows_a_spread_of_them(void **state)
{
    (void)state;
    static char rows[100000] = HEADER;
    for (int pes = 2; pes <= 1024; pes++)
        text_append(rows, sizeof rows, "bcast,a,%d,8,2,,,1,modelled\nbcast,b,%d,8,1,,,1,modelled\n",
                    pes, pes);
    write_file("results.csv", rows);
    assert_holds(expect_exit(0, run_line("compare . --out p")).err, "too many cases");
    const char *const map = text_in("p/bcast-winners.svg");
    assert_holds(map, "in 48 of 1023 cases");
    assert_holds(map, ">2 PEs<");
    assert_holds(map, ">1024 PEs<");
    struct stat facts;
    assert_true(stat("p/bcast-winners.png", &facts) == 0 && facts.st_size > 0);
}

static void the_output_of_osu_and_imb_is_read(void **state)
{
    (void)state;
    write_file("osu.txt", "2 warnings\n# OSU MPI Allreduce Latency Test v7.4\n"
                          "# Datatype: MPI_FLOAT.\n"
                          "# Size  Avg Latency(us)  Min Latency(us)  Max Latency(us)  Iterations\n"
                          "[host] a warning\n4  1.25  1.10  1.50  1000\n");
    write_file("imb.txt", "# Benchmarking PingPong\n# #processes = 2\n 4 1000 9.0 1.0\n"
                          "# Benchmarking Allreduce \n# #processes = 2 \n"
                          " #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n"
                          " 4 1000 0.5 0.75 0.6\n 8 time-out.; Time limit\n"
                          "# Benchmarking Barrier\n# #processes = 2\n"
                          " #repetitions t_min[usec] t_max[usec] t_avg[usec]\n 1000 0.1 0.3 0.2\n");
    const char *const out =
        expect_exit(0, run_line("compare osu.txt:pes=2 imb.txt --format csv")).out;
    assert_int_equal(count_lines(out), 4);
    assert_holds(out, "allreduce,float,sum,latency,0:1:2,measured,imb.txt (imb),2,0,4,0.75,2,");
    assert_holds(out, "imb.txt,2,0,0,0.3,");
    assert_holds(expect_exit(2, run_line("plot osu.txt")).err,
                 "osu.txt:6: it does not say how many");
    assert_holds(expect_exit(2, run_line("tune imb.txt")).err, "names no algorithm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(lines_cross_where_they_should),
        test_in_folder(pairing_cancels_drift_but_only_within_a_case),
        test_in_folder(a_tie_is_no_change_of_winner),
        test_in_folder(a_row_that_any_other_clearly_beats_does_not_lead),
        test_in_folder(a_long_latex_table_is_split_and_loses_no_row),
        test_in_folder(latex_gets_its_special_letters_escaped),
        test_in_folder(samples_from_a_spreadsheet_still_pair),
        test_in_folder(a_run_pairs_its_launches_too),
        test_in_folder(other_hosts_get_a_warning),
        test_in_folder(what_cannot_be_compared_is_named),
        test_in_folder(a_run_ends_with_its_winners_and_compare_draws_them),
        test_in_folder(a_difference_must_allow_for_the_other_sizes),
        test_in_folder(each_machine_has_its_own_baseline),
        test_in_folder(a_benchmark_joins_the_measured_machine),
        test_in_folder(a_map_of_many_cases_shows_a_spread_of_them),
        test_in_folder(the_output_of_osu_and_imb_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
