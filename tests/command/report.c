#include "tests/support/browser.h"
#include "tests/support/sweep.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_CONFIG FANOUT_SOURCE "/configs/parallella-bcast.json"
#define ODD "<img src=x onerror=alert(1)>&amp;\"'<!--"

#define TEXT_OF(selector)                                                                          \
    "return [...document.querySelectorAll('" selector "')].map(e => e.textContent).join('|')"

static void the_page_has_it_all_and_loads_nothing(void **state)
{
    (void)state;
    const char *const config = FIRST_CONFIG;
    assert_holds(expect_exit(0, fanout("run", config, "--out=r")).err, "Report:  r/report.html\n");
    assert_null(strstr(text_in("r/report.html"), "<script"));
    assert_int_equal(rename("r/report.html", "alone.html"), 0);
    const char *const seen =
        browse("alone.html",
               "const all = s => [...document.querySelectorAll(s)];"
               "const row = all('.times tbody tr').pop();"
               "return [all('h2').map(e => e.id).join(),"
               "  all('img').filter(e => e.naturalWidth > 0).length + ' plots',"
               "  'bold: ' + [...row.cells].filter(e => getComputedStyle(e).fontWeight > 500)"
               "    .map(e => all('.times thead th')[e.cellIndex].innerText + '.').join(),"
               "  document.body.innerText].join('\\n')");
    assert_holds(seen, "conclusion,tables,plots,provenance\n2 plots\nbold: ring.\n");
    const char *const parts[] = {"parallella-bcast",
                                 "77 points: 77 timed",
                                 "Times that are modelled",
                                 "Fastest: recursive-doubling, then ring from",
                                 "snake.json is ",
                                 "bandwidth_gbs=4.8",
                                 "8..8K",
                                 fo_version()};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_holds(seen, parts[i]);
}

static void the_command_on_the_page_repeats_the_sweep(void **state)
{
    (void)state;
    const char *const config = FIRST_CONFIG;
    expect_exit(0, fanout("run", config, "--costs=latency_us=1..2", "--no-plots", "--out=r"));
    assert_holds(text_in("r/report.html"), "<pre>fanout run run.json --out repeated</pre>");
    expect_exit(0,
                shell("cd r && " FANOUT_BUILD "/bin/fanout run run.json --out repeated --no-plots"
                      " && cmp results.csv repeated/results.csv"));
    expect_exit(0, run_line("run r/run.json --algorithms star --sizes 8 --no-plots --out less"));
    assert_int_equal(rows_in("less")->count, 2);
}

static void it_needs_no_plots_and_resuming_adds_them(void **state)
{
    (void)state;
    expect_exit(0, shell("PATH=/nowhere " FANOUT_BUILD "/bin/fanout run --pes 4 --sizes 8,16 "
                         "--algorithms star,ring --out r"));
    assert_holds(text_in("r/report.html"), "No plot was drawn");
    assert_int_equal(unlink("r/report.html"), 0);
    expect_exit(0, run_line("run --resume --out r"));
    assert_int_equal(occurrences(text_in("r/report.html"), "<img "), 2);
    expect_exit(0, run_line("run --resume --out r --no-plots"));
    assert_int_equal(occurrences(text_in("r/report.html"), "<img "), 2);
}

static void names_stay_text_and_skips_are_listed(void **state)
{
    (void)state;
    write_file(ODD ".json",
               "{\"format\": \"fanout-tree/1\", \"pes\": 2, \"children\": {\"0\": [1]}}");
    expect_exit(0, fanout("run", "--algorithms=star," ODD ".json", "--name=</title>" ODD,
                          "--pes=2,3", "--sizes=8..32", "--no-plots", "--out=r"));
    const char *const seen =
        browse("r/report.html", "return document.images.length + ' images|' + (() => {" TEXT_OF(
                                    "title, h1, .finding p, th, li, dd") "})()");
    assert_holds(seen, "0 images|</title>" ODD "|</title>" ODD "|");
    assert_holds(seen, "|" ODD ".json is ");
    assert_holds(seen, "|star|" ODD ".json");
    assert_holds(seen, "|skipped: " ODD ".json (3 points");
    assert_holds(seen, "|star, " ODD ".json");
}

static void many_cases_give_a_small_page_of_means(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --topology parallella --set rect:all --root all --sizes 8,1K,8K "
                            "--algorithms binomial,ring --no-plots --out r"));
    assert_true(rows_in("r")->count > 2000);
    const char *const page = text_in("r/report.html");
    assert_true(strlen(page) < 30000);
    assert_holds(page, "Fastest on average");
    assert_int_equal(occurrences(page, "<table"), 2);
    assert_holds(page, "geometric mean over 100 sets and all roots");
    assert_holds(page, ">losses<");
}

static void a_table_too_large_for_the_page_is_named(void **state)
{
    (void)state;
    expect_exit(
        0,
        run_line("run --pes 2 --sizes 1..10001+1 --algorithms star,binomial --no-plots --out r"));
    assert_holds(text_in("r/report.html"), "no room for 1 of the 1 tables");
}

static void a_page_that_cannot_be_written_fails_the_run(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --pes 2 --sizes 8 --algorithms star --no-plots --out r"));
    assert_true(unlink("r/report.html") == 0 && mkdir("r/report.html", 0777) == 0);
    const finished again = expect_exit(1, run_line("run --resume --no-plots --out r"));
    assert_holds(again.err, "cannot write r/report.html");
    assert_holds(again.out, "star");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_page_has_it_all_and_loads_nothing),
        test_in_folder(the_command_on_the_page_repeats_the_sweep),
        test_in_folder(it_needs_no_plots_and_resuming_adds_them),
        test_in_folder(names_stay_text_and_skips_are_listed),
        test_in_folder(many_cases_give_a_small_page_of_means),
        test_in_folder(a_table_too_large_for_the_page_is_named),
        test_in_folder(a_page_that_cannot_be_written_fails_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
