#include "report/table/table.h"

#include "tests/support/rows.h"

/* Frees the rows. The text lasts until the next call. */
static const char *printed_with(results *r, table_options options)
{
    static char text[1 << 17];
    FILE *const out = fmemopen(text, sizeof text, "w");
    assert_ok(table_print(out, r, &options, &error));
    fclose(out);
    results_free(r);
    return text;
}

static const char *printed(results *r)
{
    const char *const text = printed_with(r, (table_options){0});
    for (const char *line = text; *line; line = strchr(line, '\n') + 1)
        require(strcspn(line, "\n") <= 100, "a line is too wide in:\n%s", text);
    return text;
}

static const char *as_latex(results *r)
{
    return printed_with(r, (table_options){.format = TABLE_LATEX});
}

/* Algorithm i takes 100 + i us at each size. */
static results many_rows(int algorithms, int sizes)
{
    results r = {0};
    for (int i = 0; i < algorithms * sizes; i++) {
        char name[32];
        snprintf(name, sizeof name, "tree-%02d", i % algorithms);
        add_row_to(&r, made_up_row(name, 1 + (uint64_t)(i / algorithms), 100 + i % algorithms));
    }
    return r;
}

static void few_algorithms_stand_side_by_side(void **state)
{
    (void)state;
    results r = {0};
    add_row_to(&r, made_up_row("binomial", 8, 0.25));
    add_row_to(&r, made_up_row("ring", 8, 1.5));
    add_row_to(&r, made_up_row("binomial", 8192, 1234.56));
    add_row_to(&r, made_up_row("ring", 8192, 9.99999));
    assert_string_equal(printed(&r),
                        "bcast on 16 PEs; sim, parallella, root 0: modelled time in us\n"
                        "bytes  binomial    ring\n"
                        "  8 B    0.2500*  1.500\n"
                        "8 KiB      1235   10.00*\n"
                        "\n* fastest\n");
}

static void many_algorithms_wrap_and_lose_nothing(void **state)
{
    (void)state;
    results r = {0};
    for (int i = 0; i < 30 * 25; i++) {
        char name[80];
        snprintf(name, sizeof name, "tree-%0*d", i % 30 == 7 ? 60 : 2, i % 30);
        add_row_to(&r, made_up_row(name, UINT64_C(1) << i / 30, 100 + i));
    }
    const char *const text = printed(&r);
    for (int i = 0; i < 30 * 25; i++) {
        char cell[16];
        snprintf(cell, sizeof cell, " %d.0%s", 100 + i, i % 30 ? "" : "*");
        assert_holds(text, cell);
    }
}

static void a_single_point_shows_intervals(void **state)
{
    (void)state;
    results r = {0};
    const char *const names[] = {"star", "ring", "binomial"};
    for (int i = 0; i < 3; i++) {
        result_row row = made_up_row(names[i], 1024, 2 + i);
        row.time.low_us = 1.2 + i;
        row.time.high_us = 2.8 + i;
        row.timing = "oversubscribed";
        add_row_to(&r, row);
    }
    assert_string_equal(
        printed(&r),
        "bcast of 1 KiB on 16 PEs; sim, parallella, root 0: oversubscribed time in us\n"
        "algorithm  median     95% interval     GB/s   / fastest\n"
        "star        2.000*  1.200 to 2.800   0.5120        1.00\n"
        "ring        3.000~  2.200 to 3.800   0.3413        1.50\n"
        "binomial    4.000   3.200 to 4.800   0.2560        2.00\n"
        "\n* fastest   ~ not clearly beaten\n");
}

static void the_axis_is_what_varies(void **state)
{
    (void)state;
    results r = {0};
    add_row_to(&r, made_up_row("ring:segment=64", 8192, 3));
    add_row_to(&r, made_up_row("ring:segment=1K", 8192, 2));
    assert_holds(printed(&r), "segment   ring\n   64 B  3.000\n  1 KiB  2.000\n");

    const char *const meshes[] = {"mesh:2x2", "mesh:4x4"}, *const sets[] = {"0:1:4", "0:1:16"};
    for (int i = 0; i < 2; i++) {
        result_row row = made_up_row("star", 0, 1 + i);
        row.collective = "barrier";
        row.pes = i ? 16 : 4;
        row.topology = meshes[i];
        row.set = sets[i];
        add_row_to(&r, row);
    }
    assert_holds(printed(&r), "barrier; sim, mesh: modelled time in us\npes   star\n  4  1.000\n");
}

static void sets_of_one_size_stay_apart(void **state)
{
    (void)state;
    results r = {0};
    result_row row = made_up_row("star", 8, 1);
    add_row_to(&r, row);
    row.set = "0:2:16";
    row.time.median_us = 7;
    add_row_to(&r, row);
    const char *const text = printed(&r);
    assert_holds(text, "set 0:2:16");
    assert_holds(text, "1.000");
    assert_holds(text, "7.000");
}

static void equal_notes_are_folded(void **state)
{
    (void)state;
    results r = {0};
    const char *const names[] = {"star", "ring", "tree"};
    const char *const notes[] = {"past the memory", "needs a power of two", "element 3 is wrong"};
    for (int i = 0; i < 6; i++) {
        result_row row = made_up_row(names[i % 3], 8U << i / 3, 1);
        row.status = (row_status)(i % 3);
        row.note = notes[i % 3];
        add_row_to(&r, row);
    }
    const char *const text = printed(&r);
    assert_holds(text, "1.000*  skipped   FAILED\n");
    assert_holds(text, "warning: star (2 points, first bcast of 8 B on 16 PEs): past the memory\n"
                       "skipped: ring (2 points, first bcast of 8 B on 16 PEs): needs a power of "
                       "two\nFAILED: tree (2 points, first bcast of 8 B on 16 PEs): element 3");
}

static void times_scale_together_or_size_by_size(void **state)
{
    (void)state;
    results r = {0};
    add_row_to(&r, made_up_row("ring", 8, 250));
    add_row_to(&r, made_up_row("ring", 16, 25000));
    assert_holds(printed(&r), "time in ms\nbytes    ring\n  8 B  0.2500\n 16 B   25.00\n");
    add_row_to(&r, made_up_row("ring", 8, 0.25));
    add_row_to(&r, made_up_row("ring", 16, 2500));
    add_row_to(&r, made_up_row("ring", 32, 25e6));
    assert_holds(printed(&r), "modelled time\n    bytes    ring\n 8 B (us)  0.2500\n"
                              "16 B (ms)   2.500\n 32 B (s)   25.00\n");
}

static void a_wide_table_is_split_evenly(void **state)
{
    (void)state;
    results r = many_rows(40, 14); /* 13 sizes fit in a line */
    const char *const text = printed(&r);
    assert_int_equal(occurrences(text, "bytes"), 2);
    assert_holds(text, " 7 B\n");
}

static void machines_share_a_table_and_have_their_own_winners(void **state)
{
    (void)state;
    results r = {0};
    for (int i = 0; i < 8; i++) {
        const bool is_large = i >= 4;
        result_row row =
            made_up_row(i % 2 ? "ring" : "star", i % 4 < 2 ? 8 : 16, is_large ? 20 - i : 1 + i);
        if (is_large) {
            row.topology = "parallella:8x8";
            row.pes = 64;
            row.set = "0:1:64";
            row.timing = "emulated";
        }
        add_row_to(&r, row);
    }
    const char *const text = printed_with(&r, (table_options){.format = TABLE_MARKDOWN});
    assert_holds(text, "for bcast (sim, root 0). Times are modelled and emulated.");
    assert_holds(text, "| size | star | ring |\n|---:|---:|---:|\n"
                       "| *parallella, 16 PEs, modelled* | | |\n"
                       "| 8 B | **1.000** | 2.000 |\n| 16 B | **3.000** | 4.000 |\n"
                       "| *parallella:8x8, 64 PEs, emulated* | | |\n"
                       "| 8 B | 16.00 | **15.00** |\n");
}

static void latex_has_no_empty_column_and_says_what_is_missing(void **state)
{
    (void)state;
    results r = {0};
    const char *const names[] = {"star", "never", "[ring]"};
    for (int i = 0; i < 6; i++) {
        result_row row = made_up_row(names[i % 3], i < 3 ? 8 : 16, 6 - i);
        row.status = i % 3 == 1 || i == 5 ? ROW_SKIPPED : ROW_OK;
        row.note = row.status == ROW_OK ? "" : "two\nlines";
        add_row_to(&r, row);
    }
    const char *const text = as_latex(&r);
    assert_holds(text, "\\begin{table}");
    assert_holds(text, "Times are modelled.");
    assert_holds(text, "\\toprule\nsize & star & {[}ring] \\\\\n\\midrule\n"
                       "8 B & 6.000 & \\textbf{4.000} \\\\\n16 B & \\textbf{3.000} & -- \\\\\n"
                       "\\bottomrule\n");
    assert_holds(
        text, "\n% skipped: never, [ring] (3 points, first bcast of 8 B on 16 PEs): two lines\n");
}

static void latex_spans_the_page_and_then_splits(void **state)
{
    (void)state;
    results r = many_rows(8, 10);
    const char *text = as_latex(&r);
    assert_holds(text, "\\begin{table*}");
    assert_int_equal(occurrences(text, "\\toprule"), 1);

    r = many_rows(50, 60);
    text = as_latex(&r);
    assert_int_equal(occurrences(text, " & 149.0"), 60);
    assert_int_equal(occurrences(text, "\\textbf{100.0}"), 60);
    int rows = 0, cells = 0;
    for (const char *at = text; *at; at++) {
        rows = text_starts_with(at, "\\caption") ? 0 : rows + text_starts_with(at, "\\\\\n");
        cells = *at == '\n' ? 0 : cells + (*at == '&');
        require(rows <= 36 && cells <= 12, "a float has %d rows or %d columns", rows, cells);
    }
}

static void latex_keeps_few_floats_waiting(void **state)
{
    (void)state;
    results r = many_rows(2, 600);
    const char *const text = as_latex(&r);
    assert_in_range(occurrences(text, "\\caption"), 17, 32);
    assert_int_equal(occurrences(text, "\\clearpage"), 1);
}

static void latex_can_set_any_character(void **state)
{
    (void)state;
    results r = {0};
    add_row_to(&r, made_up_row("\u03B1\u00E9\u4E2D\x80*", 8, 1));
    assert_holds(as_latex(&r),
                 "$\\alpha$\u00E9\\ifdefined\\Umathchar \u4E2D\\else U+4E2D\\fi{}?{*} & 1.000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_algorithms_stand_side_by_side),
        cmocka_unit_test(many_algorithms_wrap_and_lose_nothing),
        cmocka_unit_test(a_single_point_shows_intervals),
        cmocka_unit_test(the_axis_is_what_varies),
        cmocka_unit_test(sets_of_one_size_stay_apart),
        cmocka_unit_test(equal_notes_are_folded),
        cmocka_unit_test(times_scale_together_or_size_by_size),
        cmocka_unit_test(a_wide_table_is_split_evenly),
        cmocka_unit_test(machines_share_a_table_and_have_their_own_winners),
        cmocka_unit_test(latex_has_no_empty_column_and_says_what_is_missing),
        cmocka_unit_test(latex_spans_the_page_and_then_splits),
        cmocka_unit_test(latex_keeps_few_floats_waiting),
        cmocka_unit_test(latex_can_set_any_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
