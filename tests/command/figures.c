/* Figures for a paper: the options of `fanout plot`, and the config key that has them too. */
#include "base/memory.h"
#include "report/plot/lettering.h"
#include "tests/support/rows.h"
#include "tests/support/sweep.h"

#include <math.h>
#include <stdio.h>

#define PLOT "plot a.csv --format svg --out p"

/* Time is latency + size / bandwidth. Of the 20 built-in ones, `fast` wins small sizes, `wide`
 * large ones, and `twin` equals `fast`. The user's own is slower than all. */
static void add_machine(results *r, const char *topology, uint64_t pes)
{
    static const struct {
        const char *name;
        double latency_us, us_per_byte;
    } KNOWN[] = {{"fast", 1, 0.5},
                 {"twin", 1, 0.5},
                 {"wide", 90, 0.01},
                 {"binomial", 100, 1},
                 {"dir/own.c:k=2", 200, 2}};
    for (uint64_t bytes = 8; bytes <= 8192; bytes *= 4)
        for (size_t i = 0; i < 21; i++) {
            char name[32];
            snprintf(name, sizeof name, "filler%zu", i);
            const double size = (double)bytes;
            result_row row = i < LENGTH(KNOWN)
                                 ? made_up_row(KNOWN[i].name, bytes,
                                               KNOWN[i].latency_us + KNOWN[i].us_per_byte * size)
                                 : made_up_row(name, bytes, (double)i + 0.6 * size);
            row.label = i == 4 ? "mine" : "";
            row.topology = topology;
            row.pes = pes;
            row.set = "";
            row.bound_us = 0.5;
            add_row_to(r, row);
        }
}

static void save_machine(const char *topology)
{
    results r = {0};
    add_machine(&r, topology, 16);
    save_rows("a.csv", &r);
}

static const char *drawn(const char *line, const char *path)
{
    expect_exit(0, run_line(line));
    return text_in(path);
}

static const char *latency_of(const char *line)
{
    return drawn(line, "p/bcast-latency.svg");
}

static void the_own_the_winners_and_a_reference_are_kept(void **state)
{
    (void)state;
    save_machine("parallella");
    const char *svg = latency_of(PLOT " --curves 4");
    const char *const kept[] = {">mine:k=2<", ">fast<", ">wide<", ">binomial<", "4 of 21 curves"};
    for (size_t i = 0; i < LENGTH(kept); i++)
        assert_holds(svg, kept[i]);
    svg = latency_of(PLOT);
    assert_holds(svg, "8 of 21 curves");
    assert_null(strstr(svg, ">twin<"));
    assert_holds(latency_of(PLOT " --label filler20=Theirs"), ">Theirs<");
    assert_int_equal(occurrences(text_in("p/bcast-latency.svg"), "font-weight=\"bold\""), 1);
    svg = drawn(PLOT " --curves 1 --baseline filler19", "p/bcast-speedup.svg");
    assert_true(strstr(svg, ">mine:k=2<") && strstr(svg, ">filler19<") && strstr(svg, "2 of 21"));
}

static void no_two_curves_share_a_dash_or_a_marker(void **state)
{
    (void)state;
    save_machine("parallella");
    const char *script = drawn(PLOT, "p/bcast-latency.gp");
    char dashes[8][32], markers[8][8];
    for (size_t i = 0; i < LENGTH(dashes); i++) {
        script = strstr(script + 1, "dashtype");
        assert_non_null(script);
        assert_int_equal(sscanf(script, "dashtype %31s pointtype %7s", dashes[i], markers[i]), 2);
        for (size_t j = 0; j < i; j++) {
            assert_string_not_equal(dashes[i], dashes[j]);
            assert_string_not_equal(markers[i], markers[j]);
        }
    }
}

static void labels_name_variants_and_files(void **state)
{
    (void)state;
    const char *const names[][2] = {{"ring", ""},
                                    {"ring:segment=8", ""},
                                    {"ring:segment=9", ""},
                                    {"a.c", "same"},
                                    {"b.c", "same"}};
    results r = {0};
    for (size_t i = 0; i < LENGTH(names); i++) {
        result_row row = made_up_row(names[i][0], 8, (double)i + 1);
        row.label = names[i][1];
        add_row_to(&r, row);
    }
    save_rows("a.csv", &r);
    const char *const svg =
        latency_of(PLOT " --x bytes --label ring:segment=9=k=9 --label ring=Ring");
    const char *const shown[] = {">Ring<", ">Ring:segment=8<", ">k=9<", ">a.c<", ">b.c<"};
    for (size_t i = 0; i < LENGTH(shown); i++)
        assert_holds(svg, shown[i]);
}

static void the_axis_gives_the_unit_and_the_kind_of_timing(void **state)
{
    (void)state;
    /* The flags, the label, and the time of `fast` at 8 bytes, which is 5 us. */
    static const char *const CASES[][3] = {
        {"--title none --unit ns", ">Modelled time per call (ns)<", "\n8 5000 "},
        {"--unit cycles", "(cycles)<", "\n8 3000 "},
        {"--unit cycles:2400", "(cycles)<", "\n8 12000 "},
        {"--y-label Latency --unit us", ">Latency (\u00B5s), modelled<", "\n8 5 "},
        {"--y-label Latency[s]", ">Latency[s], modelled<", "\n8 5e-06 "},
        {"--y-label none --title none --unit us", ">modelled<", "\n8 5 "}};
    save_machine("parallella:8x8");
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        char line[200];
        snprintf(line, sizeof line, PLOT " %s", CASES[i][0]);
        assert_holds(latency_of(line), CASES[i][1]);
        assert_holds(text_in("p/bcast-latency.gp"), CASES[i][2]);
        assert_holds(text_in("p/bcast-bandwidth.svg"), ">Modelled bandwidth (GB/s)<");
    }
}

static void speed_ups_of_two_chips_are_panels(void **state)
{
    (void)state;
    results r = {0};
    add_machine(&r, "parallella", 16);
    add_machine(&r, "parallella:8x8", 64);
    save_rows("a.csv", &r);
    const char *const svg = drawn(PLOT " --x bytes --baseline binomial", "p/bcast-speedup.svg");
    assert_holds(svg, ">parallella, 16 PEs<");
    assert_holds(svg, ">parallella:8x8, 64 PEs<");
    assert_int_equal(occurrences(svg, ">mine:k=2<"), 1);
    assert_null(strstr(svg, "upper bound"));
    assert_int_equal(occurrences(text_in("p/bcast-speedup.gp"), "\n8 21.6 21.6 21.6\n"), 2);
    assert_holds(drawn(PLOT " --x bytes --baseline mine:k=2 --bound yes", "p/bcast-speedup.gp"),
                 "\n8 432\n");
    assert_holds(drawn(PLOT " --x bytes", "p/bcast-latency-64pes.svg"), "lower bound");
    assert_null(strstr(latency_of(PLOT " --x bytes --panels pes --bound no"), "lower bound"));
}

typedef struct area {
    double left, right, top, bottom;
} area;

/* Where the next text of an SVG lies, in pixels. Returns NULL after the last. */
static const char *next_text(const char *svg, area *a)
{
    const char *const text = strstr(svg, "<text>"), *tag = text;
    if (!text)
        return NULL;
    if (text[strlen("<text>")] == '<')
        return next_text(text + 1, a);
    while (strncmp(tag, "translate(", strlen("translate(")) != 0)
        tag--;
    caption settings = {""}, words = {""};
    CAPTION_ADD(settings, "%.*s", (int)(text - tag), tag);
    CAPTION_ADD(words, "%.*s", (int)strcspn(text + 1, "<") - 5, text + 6);
    char *end;
    const double x = strtod(tag + strlen("translate("), &end), y = strtod(end + 1, NULL);
    const double font = strtod(strstr(tag, "font-size=\"") + strlen("font-size=\""), NULL);
    const double length = font * text_ems(words.text) * (strstr(settings.text, "bold") ? 1.1 : 1);
    const double before =
        length *
        (strstr(settings.text, "\"middle\"") ? 0.5 : strstr(settings.text, "\"end\"") != NULL);
    *a = strstr(settings.text, "rotate")
             ? (area){x - 0.75 * font, x + 0.2 * font, y - length + before, y + before}
             : (area){x - before, x - before + length, y - 0.75 * font, y + 0.2 * font};
    return text + 1;
}

static void assert_texts_fit(const char *svg, const char *line)
{
    char *end;
    const double width = strtod(strstr(svg, "viewBox=\"0 0 ") + strlen("viewBox=\"0 0 "), &end);
    const double height = strtod(end, NULL);
    area areas[100];
    size_t count = 0;
    for (area *a = areas; count < LENGTH(areas) && (svg = next_text(svg, a)); a++, count++) {
        require(a->left >= 0 && a->right <= width && a->top >= 0 && a->bottom <= height,
                "%s: %.30s is cut", line, svg);
        for (const area *b = areas; b < a; b++)
            require(a->left >= b->right || b->left >= a->right || a->top >= b->bottom ||
                        b->top >= a->bottom,
                    "%s: %.30s overlaps the text at %g, %g", line, svg, b->left, b->top);
    }
    assert_in_range(count, 10, LENGTH(areas) - 1);
}

static void no_text_is_cut_or_overlaps_in_a_column(void **state)
{
    (void)state;
    static const char *const FLAGS[] = {"--legend below",
                                        "--legend above --title none",
                                        "--legend right --font-size 7",
                                        "--legend top-left --panels none --where pes=16",
                                        "--legend bottom-right --where pes=64",
                                        "--legend none --height 2in --title none",
                                        "--font-size 11"};
    results r = {0};
    add_machine(&r, "parallella", 16);
    add_machine(&r, "parallella:8x8", 64);
    save_rows("a.csv", &r);
    for (size_t i = 0; i < LENGTH(FLAGS); i++) {
        char line[300];
        snprintf(line, sizeof line,
                 PLOT
                 " --x bytes --width 1 --label "
                 "wide=double-binary-tree-of-many-words:segment=1024:window=16:order=locality %s",
                 FLAGS[i]);
        assert_texts_fit(latency_of(line), FLAGS[i]);
        assert_texts_fit(text_in("p/bcast-bandwidth.svg"), FLAGS[i]);
    }
}

/* An SVG has 96 pixels to the inch, and a point is 4/3 of one. */
static void sizes_are_true(void **state)
{
    (void)state;
    save_machine("parallella");
    assert_holds(latency_of(PLOT " --width 2 --height 3in --font-size 9"),
                 "viewBox=\"0 0 672 288\"");
    assert_holds(text_in("p/bcast-latency.svg"), "font-size=\"12.00\"");
    assert_holds(latency_of(PLOT " --width 1 --height 10.16cm"), "viewBox=\"0 0 319 384\"");
}

static void a_cost_is_an_axis_with_fractions_and_zero(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --topology cluster:2x2 --algorithms star --sizes 8 --no-plots "
                            "--costs {\"nic.latency_us\":[0,0.25,0.5,1,2,4]} --out r"));
    const char *const svg = drawn("plot r --format svg", "r/bcast-nic_latency_us.svg");
    assert_holds(svg, ">Link latency of nic (\u00B5s)<");
    assert_holds(svg, ">0.25<");
    assert_holds(text_in("r/bcast-nic_latency_us.gp"), "set logscale x");
}

static void bad_options_are_named(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"--width 0", "--width: \"0\" is not from 0.25 to 5"},
        {"--height 3px", "--height"},
        {"--font-size 100", "from 4 to 24"},
        {"--legend top-lft", "did you mean \"top-left\""},
        {"--curves 0", "neither all nor a count"},
        {"--unit cycles", "the clock of mesh:4x4 is not known"},
        {"--unit cycles:0", "is not a clock"},
        {"--unit ms:3", "only cycles take a clock"},
        {"--unit ms --y-label T(us)", "says us, but the unit is ms"},
        {"--baseline binomal", "did you mean \"binomial\""},
        {"--baseline binomial --unit ms", "a unit does not apply"},
        {"--label fast", "ALGORITHM=TEXT"},
        {"--label fst=F", "did you mean \"fast\""},
        {"--label fast=", "is empty"},
        {"--width 0.3", "give a greater width"},
        {"--width 1 --height 0.4", "give a greater height"}};
    save_machine("mesh:4x4");
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        char line[200];
        snprintf(line, sizeof line, PLOT " %s", CASES[i][0]);
        assert_holds(expect_exit(2, run_line(line)).err, CASES[i][1]);
    }
    assert_int_equal(count_paths("p/*"), 0);
}

static void write_config(const char *plot)
{
    char text[300];
    snprintf(text, sizeof text,
             "{\"topology\": \"mesh:2x2\", \"algorithms\": \"star,ring\", \"sizes\": "
             "\"8,16\",\n\"plot\": {\n%s}}",
             plot);
    write_file("c.json", text);
}

static void a_config_draws_and_resumes_with_other_options(void **state)
{
    (void)state;
    write_config("\"title\": \"First\", \"font_size\": 7.5, \"bound\": false, \"format\": "
                 "[\"svg\", \"pdf\"], \"label\": {\"star\": \"Flat\"}");
    const char *svg = drawn("run c.json --out r", "r/bcast-latency.svg");
    assert_true(strstr(svg, ">First<") && strstr(svg, ">Flat<") && !strstr(svg, "bound"));
    assert_true(count_paths("r/*.pdf") == 2 && !count_paths("r/*.png"));
    write_config("\"title\": \"Second\"");
    assert_holds(drawn("run c.json --resume --out r", "r/bcast-latency.svg"), ">Second<");
    assert_holds(drawn("run --resume --out r --plot {\"title\":\"Third\"}", "r/bcast-latency.svg"),
                 ">Third<");
    assert_holds(drawn("run --resume --out r", "r/bcast-latency.svg"), ">First<");
}

static void a_bad_plot_key_stops_a_sweep_before_it_runs(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"\"widht\": 1", "c.json:3: unknown key \"widht\"; did you mean \"width\""},
        {"\"width\": 9", "c.json:3: width: "},
        {"\"title\": []", "title: expected one string"},
        {"\"baseline\": \"rng\"", "c.json:2: plot: unknown baseline \"rng\""},
        {"\"label\": {\"rng\": \"R\"}", "unknown algorithm \"rng\""},
        {"\"x\": \"segment\"", "unknown axis"},
        {"\"unit\": \"cycles\"", "the clock of mesh:2x2"}};
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_config(CASES[i][0]);
        assert_holds(expect_exit(2, run_line("run c.json --out r")).err, CASES[i][1]);
    }
    assert_holds(expect_exit(2, run_line("run --plot width=1 --out r")).err,
                 "--plot: expected a JSON object");
    assert_int_equal(count_paths("r"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_own_the_winners_and_a_reference_are_kept),
        test_in_folder(no_two_curves_share_a_dash_or_a_marker),
        test_in_folder(labels_name_variants_and_files),
        test_in_folder(the_axis_gives_the_unit_and_the_kind_of_timing),
        test_in_folder(speed_ups_of_two_chips_are_panels),
        test_in_folder(no_text_is_cut_or_overlaps_in_a_column),
        test_in_folder(sizes_are_true),
        test_in_folder(a_cost_is_an_axis_with_fractions_and_zero),
        test_in_folder(bad_options_are_named),
        test_in_folder(a_config_draws_and_resumes_with_other_options),
        test_in_folder(a_bad_plot_key_stops_a_sweep_before_it_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
