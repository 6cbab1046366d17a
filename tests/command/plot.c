#include "report/plot/plot.h"

#include "base/file.h"
#include "base/memory.h"
#include "tests/support/command.h"
#include "tests/support/rows.h"

#include <sys/stat.h>
#include <unistd.h>

/* The text lasts until the next call. */
static const char *contents(const char *path)
{
    static char *text;
    free(text);
    text = NULL;
    assert_ok(file_read_text(path, &text, &error));
    return text;
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* It has 0 bytes, and a time of 0 on one PE. */
static const char *save_sweep(const char *path, const char *backend, const char *timing)
{
    results r = {0};
    for (uint64_t pes = 1; pes <= 8; pes++)
        for (uint64_t i = 0; i < 6; i++) {
            const uint64_t bytes = i / 2 ? 1U << 6 * (i / 2) : 0;
            result_row row =
                made_up_row(i % 2 ? "star" : "ring", bytes, (double)((pes - 1) * (bytes + i + 1)));
            row.pes = pes;
            row.set = "";
            row.backend = backend;
            row.timing = timing;
            row.bound_us = row.time.median_us / 2;
            row.time.low_us = row.time.median_us * 0.75;
            row.time.high_us = row.time.median_us * 1.25;
            add_row_to(&r, row);
        }
    return save_rows(path, &r);
}

static void a_sweep_gives_a_few_plots_of_each_kind(void **state)
{
    (void)state;
    mkdir("my run", 0777);
    save_sweep("my run/results.csv", "sim", "modelled");
    const finished done = expect_exit(0, fanout("plot", "my run"));
    assert_holds(done.out, "my run/bcast-bandwidth-8pes.png\n");
    assert_holds(done.err, "drew 4 of the 7 cases of bcast against bytes");
    assert_true(exists("my run/bcast-pes-0B.png") && !exists("my run/bcast-latency-3pes.png"));
    assert_holds(contents("my run/bcast-latency-8pes.gp"), "\n64 0.469 0.35175 0.58625\n");
    const char *const svg = contents("my run/bcast-latency-8pes.svg");
    const char *const words[] = {"8 PEs: modelled time", ">0 B<", ">4 KiB<",
                                 "lower bound",          "95%",   "(ms)"};
    for (size_t i = 0; i < LENGTH(words); i++)
        assert_holds(svg, words[i]);
}

/* The curve of `star` has a bound above one time of `ring`, or else equal to it. */
static void a_bound_that_a_time_beats_is_not_drawn(void **state)
{
    (void)state;
    for (int beaten = 0; beaten < 2; beaten++) {
        results r = {0};
        for (uint64_t bytes = 8; bytes <= 16; bytes += 8) {
            result_row star = made_up_row("star", bytes, 5);
            star.bound_us = beaten && bytes == 16 ? 3.01 : 3;
            add_row_to(&r, star);
            add_row_to(&r, made_up_row("ring", bytes, 3));
        }
        expect_exit(0, fanout("plot", save_rows("a.csv", &r), "--format", "svg"));
        assert_int_equal(occurrences(contents("bcast-latency.svg"), ">lower bound<"), !beaten);
        assert_int_equal(occurrences(contents("bcast-latency.svg"), "a bound is left out"), beaten);
    }
}

static void overlays_say_which_is_which(void **state)
{
    (void)state;
    save_sweep("a.csv", "sim", "modelled");
    save_sweep("b.csv", "shm", "measured");
    expect_exit(0, fanout("plot", "a.csv", "b.csv", "--where", "pes=8", "--format", "svg,pdf"));
    assert_true(exists("plots/bcast-latency.pdf"));
    assert_holds(contents("plots/bcast-latency.svg"), "modelled and measured time");
    assert_holds(contents("plots/bcast-latency.svg"), "star (shm, measured)");
    save_sweep("b.csv", "sim", "modelled");
    assert_holds(expect_exit(0, fanout("plot", "a.csv", "b.csv", "--format", "text")).out,
                 "star (b.csv)");
}

static void a_selection_keeps_the_styles(void **state)
{
    (void)state;
    expect_exit(0, fanout("plot", save_sweep("a.csv", "sim", "modelled"), "--format", "svg", "--x",
                          "pes", "--where", "algorithm=star,bytes=0,4K", "--out", "new/folder"));
    assert_false(exists("new/folder/bcast-pes-64B.svg"));
    const char *const script = contents("new/folder/bcast-pes-4KiB.gp");
    assert_holds(script, gnuplot_colour(1));
    assert_null(strstr(script, "'ring'"));
}

static void parameters_and_single_points_are_drawn(void **state)
{
    (void)state;
    results r = {0};
    add_row_to(&r, made_up_row("ring:segment=64:window=2", 8192, 3));
    add_row_to(&r, made_up_row("ring:segment=1K:window=2", 8192, 2));
    add_row_to(&r, made_up_row("star", 8192, 5));
    expect_exit(0, fanout("plot", save_rows("a.csv", &r), "--format", "svg"));
    assert_holds(contents("bcast-segment.svg"), ">ring:window=2<");
    assert_holds(contents("bcast-segment.svg"), ">star (not swept)<");
    add_row_to(&r, made_up_row("star", 0, 0));
    assert_holds(expect_exit(0, fanout("plot", save_rows("a.csv", &r), "--format", "text")).out,
                 "0 B");
    assert_false(exists("bcast-latency.gp"));
}

static void too_many_curves_keep_the_fastest(void **state)
{
    (void)state;
    results r = {0};
    for (int i = 0; i < 50; i++) {
        char name[16];
        snprintf(name, sizeof name, "tree%d", i);
        add_row_to(&r, made_up_row(name, 8, 100 - i));
    }
    assert_holds(expect_exit(0, fanout("plot", save_rows("a.csv", &r), "--format", "svg")).err,
                 "shows 8 of 50 curves; for more use `fanout plot RESULTS --curves N`");
    assert_holds(contents("bcast-latency.svg"), ">tree49<");
    assert_null(strstr(contents("bcast-latency.svg"), ">tree41<"));
    assert_holds(contents("bcast-latency.svg"), "8 of 50 curves");
    assert_holds(expect_exit(0, fanout("plot", "a.csv", "--format", "svg", "--curves", "all")).err,
                 "40 of 50");
    assert_holds(contents("bcast-latency.svg"), ">tree10<");
    assert_null(strstr(contents("bcast-latency.svg"), ">tree9<"));
}

static void names_show_as_typed_and_run_nothing(void **state)
{
    (void)state;
    const char *const names[][2] = {
        {"`touch ran`", ">`touch ran`<"},
        {"'.system('touch ran').'", ">'.system('touch ran').'<"},
        {"a\n!touch ran", ">a !touch ran<"},
        {"\"$x_y^2 @z {b} 100% #", ">\"$x_y^2 @z {b} 100% #<"},
        {"back\\n\\", ">back\\n\\<"},
        {"a<b&c\xE9", ">a&lt;b&amp;c?<"},
    };
    results r = {0};
    for (size_t i = 0; i < LENGTH(names); i++) {
        result_row row = made_up_row(names[i][0], 8, 1);
        row.topology = names[0][0];
        row.collective = "../`touch ran`";
        add_row_to(&r, row);
    }
    assert_string_equal(
        expect_exit(0, fanout("plot", save_rows("a.csv", &r), "--format", "svg")).out,
        "touchran-latency.svg\n");
    assert_false(exists("ran"));
    for (size_t i = 0; i < LENGTH(names); i++)
        assert_holds(contents("touchran-latency.svg"), names[i][1]);
}

static void bad_input_exits_2_with_the_nearest_name(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"--x", "byts", "\"bytes\""},
        {"--format", "pgn", "\"png\""},
        {"--where", "algoritm=star", "\"algorithm\""},
        {"--where", "algorithm=stra", "\"star\""},
        {"--where", "bytes=7", "the rows have 0, 64, 4096"},
        {"--where", "pes", "KEY=VALUE"},
        {"--where", "median_us=1", "outcome"},
    };
    save_sweep("a.csv", "sim", "modelled");
    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_holds(expect_exit(2, fanout("plot", "a.csv", cases[i][0], cases[i][1])).err,
                     cases[i][2]);
    assert_holds(expect_exit(2, fanout("plot", "nowhere")).err, "nowhere");
    assert_holds(expect_exit(2, fanout("plot", save_rows("b.csv", &(results){0}))).err, "nothing");
    assert_false(exists("plots"));
}

static void without_gnuplot_the_scripts_are_left_to_run_later(void **state)
{
    (void)state;
    results r = {0};
    add_row_to(&r, made_up_row("star", 8, 1));
    char *const path = text_format("%s", getenv("PATH"));
    setenv("PATH", "/nowhere", 1);
    plot_report report = {0};
    const fo_status status = plot_draw(&r, &(plot_options){.folder = "."}, &report, &error);
    const finished as_text = fanout("plot", save_rows("a.csv", &r), "--format", "text");
    setenv("PATH", path, 1);
    free(path);
    assert_holds(expect_exit(1, as_text).err, "nothing was drawn; --out DIR keeps the scripts");
    assert_fails(status, FO_UNSUPPORTED, "gnuplot is not installed");
    assert_int_equal(report.pictures.count, 0);

    strings scripts = {0};
    strings_add(&scripts, "bcast-latency.gp");
    assert_ok(gnuplot_run(".", &scripts, &error));
    assert_true(exists("bcast-latency.svg") && exists("bcast-latency.png"));
    write_file("bcast-latency.gp", "plot nonsense(x)\n");
    assert_fails(gnuplot_run(".", &scripts, &error), FO_FAILED, "nonsense");
    strings_free(&scripts);
    plot_report_free(&report);
    results_free(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(a_sweep_gives_a_few_plots_of_each_kind),
        test_in_folder(a_bound_that_a_time_beats_is_not_drawn),
        test_in_folder(overlays_say_which_is_which),
        test_in_folder(a_selection_keeps_the_styles),
        test_in_folder(parameters_and_single_points_are_drawn),
        test_in_folder(too_many_curves_keep_the_fastest),
        test_in_folder(names_show_as_typed_and_run_nothing),
        test_in_folder(bad_input_exits_2_with_the_nearest_name),
        test_in_folder(without_gnuplot_the_scripts_are_left_to_run_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
