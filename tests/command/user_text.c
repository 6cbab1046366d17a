/* A name runs nothing, shows as typed, and is no formula, wherever it goes. */
#include "base/csv.h"
#include "base/memory.h"
#include "tests/support/rows.h"
#include "tests/support/sweep.h"

#include <stdio.h>
#include <unistd.h>

#define ODD "`touch ran`$(touch ran)'\"a_b^c@d\\n%s%d&amp;&#x41;<b>{e}]]>\u00E9"
#define ALGORITHM "=" ODD ".c"
#define TOPOLOGY "-" ODD ".json"
#define FOLDER "+" ODD
#define POINT "--algorithms=" ALGORITHM, "--topology=" TOPOLOGY

static const char PLUG_IN[] =
    "#include <fanout.h>\n"
    "static void fan(fo_tree *t, const fo_call *c) {\n"
    "    for (int i = 1; i < c->pes; i++) fo_edge(t, c->root, fo_from_root(c, i)); }\n"
    "static bool pairs(const fo_call *c) { return c->pes == 2; }\n"
    "FO_ALGORITHM = {.abi = FO_ABI, .name = \"@SUM(1)\", .summary = \"s\", .tree = fan,\n"
    "    .restriction = \"=1+1\\n`touch ran`\", .refuses = pairs};\n";

static int set_up(void **state)
{
    if (enter_scratch_folder(state))
        return -1;
    char *const here = getcwd(NULL, 0);
    setenv("XDG_CACHE_HOME", here, 1);
    free(here);
    write_file(ALGORITHM, PLUG_IN);
    write_file(TOPOLOGY, "{\"format\": \"fanout-topology/1\", \"pes\": 3, \"links\": "
                         "[{\"from\": 0, \"to\": 1}, {\"from\": 1, \"to\": 2}]}");
    return fanout("run", "--algorithms=" ALGORITHM ",star", "--topology=" TOPOLOGY, "--pes=2,3",
                  "--sizes=8..32", "--name=" ODD, "--out=" FOLDER, "--no-plots")
        .status;
}

static const char *succeed(finished result)
{
    expect_exit(0, result);
    assert_int_equal(count_paths("ran") + count_paths("*/ran"), 0);
    return result.out;
}

/* As a viewer reads it. */
static void assert_svg_shows(const char *path, const char *name)
{
    static const char *const ESCAPES[][2] = {{"&amp;", "&"}, {"&lt;", "<"}, {"\u200B", ""}};
    const char *svg = text_in(path);
    assert_true(!strstr(svg, "&#x41") && !strstr(svg, "}]]>") && !strstr(svg, "<b>"));
    char *const shown = allocate(strlen(svg) + 1, 1), *end = shown;
    require(shown, "out of memory");
    while (*svg) {
        size_t i = 0;
        while (i < LENGTH(ESCAPES) && strncmp(svg, ESCAPES[i][0], strlen(ESCAPES[i][0])) != 0)
            i++;
        if (i == LENGTH(ESCAPES)) {
            *end++ = *svg++;
        } else {
            end = stpcpy(end, ESCAPES[i][1]);
            svg += strlen(ESCAPES[i][0]);
        }
    }
    require(strstr(shown, name), "%s does not show %s", path, name);
    free(shown);
}

/* No cell starts as a formula, and one holds `name` when it is read back. */
static void assert_is_plain_csv(const char *csv, const char *name)
{
    bool is_quoted = false;
    for (const char *at = csv; *at; at++) {
        is_quoted ^= *at == '"';
        const char *const cell = at + 1 + (at[1] == '"');
        require(is_quoted || !strchr(",\n", *at) || !*cell || !strchr("=+-@\t", *cell),
                "a formula: %s", cell);
    }
    bool is_found = false;
    csv_reader reader = {.next = csv, .separator = ','};
    while (*reader.next && csv_read(&reader, &error) == FO_OK)
        for (size_t i = 0; i < reader.fields.count; i++)
            is_found |= strcmp(reader.fields.items[i], name) == 0;
    strings_free(&reader.fields);
    require(is_found, "no cell is %s in:\n%s", name, csv);
}

static void in_every_csv(void **state)
{
    (void)state;
    assert_is_plain_csv(text_in(FOLDER "/results.csv"), ALGORITHM);
    assert_string_equal(rows_in(FOLDER)->rows->topology, TOPOLOGY);
    assert_holds(rows_in(FOLDER)->rows->note, "=1+1 `touch ran`");
    assert_is_plain_csv(
        succeed(fanout("run", "--resume", "--out", FOLDER, "--no-plots", "--format=csv")),
        TOPOLOGY);
    assert_is_plain_csv(succeed(fanout("run", POINT, "--dry-run", "--format=csv")), ALGORITHM);
    assert_is_plain_csv(succeed(fanout("verify", POINT, "--pes=2,3", "--sizes=8", "--format=csv")),
                        TOPOLOGY);
    assert_is_plain_csv(succeed(fanout("compare", FOLDER, "--format=csv")), ALGORITHM);
}

static void in_plots(void **state)
{
    (void)state;
    const char *const text =
        succeed(fanout("plot", FOLDER, "--where=pes=3", "--format=svg,png,pdf,text", "--out=@" ODD,
                       "--label=star=" ALGORITHM));
    assert_holds(text, "bcast on 3 PEs: modelled time");
    assert_holds(text, "sim, -`touch ran`$(touch ran)'\"a_b^c@d\\n%s%d&amp;");
    assert_holds(text, " =`touch ran`$(touch ran)'\"a_b^c@d\\n%s%d&amp;");
    assert_holds(text, " @SUM(1)");
    assert_svg_shows("@" ODD "/bcast-latency.svg", ">" ALGORITHM "<");
    assert_svg_shows("@" ODD "/bcast-latency.svg", TOPOLOGY);
    succeed(fanout("fit", FOLDER, "--where=pes=3", "--plots=fit"));
    assert_svg_shows("fit/fit-bcast-latency.svg", "@SUM(1) (fitted sim");
}

/* Two roots make the map name each row in full. */
static void in_comparisons(void **state)
{
    (void)state;
    results r = {0};
    for (uint64_t i = 0; i < 4; i++) {
        result_row row = made_up_row(i % 2 ? "star" : "=two\nlines" ODD, 8, (double)(1 + i));
        row.topology = TOPOLOGY;
        row.root = i / 2;
        add_row_to(&r, row);
    }
    save_rows("made.csv", &r);
    assert_is_plain_csv(succeed(fanout("compare", "made.csv", "--format=csv", "--out=compared")),
                        "=two\nlines" ODD);
    assert_svg_shows("compared/bcast-speedup-root.svg", "speed-up over =two lines" ODD);
    assert_svg_shows("compared/bcast-winners.svg", ">=two lines" ODD "<");
    assert_svg_shows("compared/bcast-winners.svg", TOPOLOGY ", root 1");
    assert_holds(succeed(fanout("compare", "made.csv", "--format=markdown")),
                 "\\`touch ran\\`\\$(touch ran)'\"a\\_b^c@d\\\\n%s%d\\&amp;");
}

static void in_pictures_of_a_schedule(void **state)
{
    (void)state;
    succeed(fanout("show", POINT, "--out=" ODD));
    assert_svg_shows(ODD "/tree.svg", ALGORITHM ": bcast");
    assert_svg_shows(ODD "/timeline.svg", TOPOLOGY);
    assert_svg_shows(ODD "/links.svg", TOPOLOGY);
    assert_holds(succeed(fanout("show", POINT, "--format=dot")),
                 "label=\"=`touch ran`$(touch ran)'\\\"a_b^c@d\\\\n%s%d&amp;amp;&amp;#x41;<b>");
}

/* The disk is full, so that the run says how to go on. A shell then reads that line. */
static void in_the_advice_to_resume(void **state)
{
    (void)state;
    const finished stopped = finish_fanout(start_with_room(3000, "run --out ./'$HOME`id`\"\\"));
    const char *const word = strstr(expect_exit(1, stopped).err, "--resume --out ");
    require(word, "no advice in: %s", stopped.err);
    assert_string_equal(succeed(shell("printf %%s %s", word + strlen("--resume --out "))),
                        "./'$HOME`id`\"\\");
}

static void a_line_break_in_a_config_is_refused(void **state)
{
    (void)state;
    const char *const flags[] = {"--name", "--out", "--algorithms", "--topology"};
    for (size_t i = 0; i < LENGTH(flags); i++)
        assert_holds(expect_exit(2, fanout("run", flags[i], "a\n!touch ran")).err, "a line break");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_every_csv),
        cmocka_unit_test(in_plots),
        cmocka_unit_test(in_comparisons),
        cmocka_unit_test(in_pictures_of_a_schedule),
        cmocka_unit_test(in_the_advice_to_resume),
        cmocka_unit_test(a_line_break_in_a_config_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
