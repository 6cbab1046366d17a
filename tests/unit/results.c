#include "base/memory.h"
#include "core/collective.h"
#include "tests/support/rows.h"

#include <math.h>

#define HEADER "collective,algorithm,pes,bytes,median_us,timing\n"

static void assert_line_holds(result_row row, const char *part)
{
    char *const line = results_line(&row);
    assert_holds(line, part);
    free(line);
}

static void bandwidths_follow_nccl_tests(void **state)
{
    (void)state;
    result_row row = made_up_row("ring", 1 << 20, 500);
    assert_close(row_busbw(&row), 2.097152);
    row.collective = "allreduce";
    assert_line_holds(row, ",2.097152,3.93216,modelled,ok,,fanout-results/1,,,,,no\n");
    row.collective = "barrier";
    assert_line_holds(row, ",1,1,0,,,modelled,");
    row.status = ROW_SKIPPED;
    row.note = "no\nroom";
    assert_line_holds(row, ",ring,,,,,,,,,,,,,,,,modelled,skipped,no room,");
}

static void bandwidths_follow_each_descriptor(void **state)
{
    (void)state;
    result_row row = made_up_row("ring", 1000, 1);
    for_each_collective (c) {
        const collective_descriptor *const d = collective_of(c);
        const double algbw = d->src == BLOCK_PER_PE || d->dst == BLOCK_PER_PE ? 16 : 1;
        row.collective = d->name;
        assert_int_equal(isnan(row_algbw(&row)) != 0, d->dst == NO_BLOCK);
        if (d->dst == NO_BLOCK)
            continue;
        assert_close(row_algbw(&row), algbw);
        assert_close(row_busbw(&row), algbw * (d->bus_factor ? d->bus_factor(16) : 1));
    }
    row.collective = "from-elsewhere";
    assert_close(row_busbw(&row), 1);
}

static void rows_come_back_as_written(void **state)
{
    (void)state;
    const char *const names[] = {"=1+1", "'=1", "'tis", "-a", "@b", "a,\"b\";c", " x ", "a\nb"};
    assert_line_holds(made_up_row("=1+1", 8, 1), ",'=1+1,");
    results r = {0};
    for (size_t i = 0; i < LENGTH(names); i++) {
        result_row row = made_up_row(names[i], (UINT64_C(1) << 40) + i, 1234.56789);
        row.bound_us = (double)i;
        add_row_to(&r, row);
    }
    save_rows(RESULTS_FILE, &r);
    assert_ok(results_read(".", &r, &error));
    assert_int_equal(r.count, LENGTH(names));
    for (size_t i = 0; i < LENGTH(names); i++) {
        assert_string_equal(r.rows[i].algorithm, names[i]);
        assert_int_equal(r.rows[i].bytes, (UINT64_C(1) << 40) + i);
        assert_close(r.rows[i].time.median_us, 1234.56789);
        assert_true(isnan(r.rows[i].time.low_us) && r.rows[i].bound_us == (double)i);
    }
    results_free(&r);
}

static void spreadsheets_change_nothing(void **state)
{
    (void)state;
    const char *const files[] = {
        "\xEF\xBB\xBF" HEADER "bcast,ring,16,8192,1234.5,measured\r\n",
        "My \"runs\n\n;;\nTiming;Median us;mine;bytes;PEs;algorithm;collective\n;;;\n"
        "measured;1234,5;x;8192;16;ring;bcast",
        "collective\talgorithm\tpes\tbytes\tmedian_us\ttiming\nbcast\tring\t16,0\t8.192\t1.234,5\t"
        "measured\t\t\n",
        HEADER HEADER " bcast , \"ring\" ,16,\"8,192\",\"1,234.50\",measured\n",
    };
    for (size_t i = 0; i < LENGTH(files); i++) {
        results r = {0};
        assert_ok(results_read(write_file("r.csv", files[i]), &r, &error));
        assert_int_equal(r.count, 1);
        assert_string_equal(r.rows[0].algorithm, "ring");
        assert_string_equal(r.rows[0].timing, "measured");
        assert_true(r.rows[0].pes == 16 && r.rows[0].bytes == 8192);
        assert_close(r.rows[0].time.median_us, 1234.5);
        results_free(&r);
    }
}

static void cells_read_in_each_form(void **state)
{
    (void)state;
    const struct {
        const char *set, *bytes, *wanted_set;
        uint64_t wanted_bytes;
    } cases[] = {{"00:01:16", "1.048.576", "0:1:16", 1 << 20},
                 {"12:01:16 AM", "1,048,576", "0:1:16", 1 << 20},
                 {"1:02:04 PM", "1,125K", "13:2:4", 1152},
                 {"0:1:128", "16,0", "0:1:128", 16}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char *const text = text_format("set,bytes,collective,algorithm,pes,median_us,timing\n"
                                       "%s,\"%s\",Bcast,ring,16,1,measured\n",
                                       cases[i].set, cases[i].bytes);
        results r = {0};
        assert_ok(results_read(write_file("r.csv", text), &r, &error));
        assert_string_equal(r.rows[0].set, cases[i].wanted_set);
        assert_int_equal(r.rows[0].bytes, cases[i].wanted_bytes);
        assert_string_equal(r.rows[0].collective, "bcast");
        assert_int_equal(r.warnings.count, 0);
        results_free(&r);
        free(text);
    }
}

static void faults_are_named_with_their_line(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"a,b\n1,2\n", "r.csv:1: there is no header"},
        {"collective,algorithm,pes,bytes,timing\n", "r.csv:1: the column median_us is missing"},
        {"PES," HEADER, "two columns are called pes"},
        {HEADER "\nbcast,ring,16,8,fast,measured\n", "r.csv:3: column median_us: \"fast\""},
        {HEADER "bcast,ring,16,8,-1,measured\n", "negative"},
        {HEADER "bcast,ring,16,8,,measured\n", "has no median_us"},
        {HEADER "bcast,ring,16,8,1,5,measured\n", "7 fields"},
        {HEADER "bcast,ring,16,8.000,1,measured\n", "could be 8 or 8000"},
        {HEADER "bcast,ring,16,8 192,1,measured\n", "r.csv:2: column bytes"},
        {HEADER "bcast,ring,16,1.05E+06,1,measured\n", "lost digits"},
        {HEADER "bcast,a,1,8,1.5,measured\nbcast,a,1,9,\"1,234\",measured\n", "decimal mark"},
        {HEADER "bcast,\"ring,16,8,1,measured\nbcast,a,1,8,1,measured\n", "r.csv:2: a quote"},
        {"format," HEADER "fanout-results/2,bcast,a,1,8,1,measured\n", "reads fanout-results/1"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        results r = {0};
        assert_fails(results_read(write_file("r.csv", cases[i][0]), &r, &error), FO_BAD_INPUT,
                     cases[i][1]);
        results_free(&r);
    }
}

static void a_line_cut_anywhere_is_named_and_left_out(void **state)
{
    (void)state;
    result_row row = made_up_row("ring", 8192, 1234.5);
    row.note = "a \"note\", quoted";
    char *const header = results_header(NULL), *const line = results_line(&row);
    const int whole = (int)strlen(line) - 1;
    for (int length = 1; length <= whole; length++) {
        char *const text = text_format("%s%s%.*s", header, line, length, line);
        results r = {0};
        assert_ok(results_read(write_file("r.csv", text), &r, &error));
        assert_int_equal(r.count, length == whole ? 2 : 1);
        assert_int_equal(r.warnings.count, length < whole);
        if (r.warnings.count)
            assert_holds(r.warnings.items[0], "r.csv:3: the last line is cut short");
        results_free(&r);
        free(text);
    }
    free(header);
    free(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bandwidths_follow_nccl_tests),
        cmocka_unit_test(bandwidths_follow_each_descriptor),
        test_in_folder(rows_come_back_as_written),
        test_in_folder(spreadsheets_change_nothing),
        test_in_folder(cells_read_in_each_form),
        test_in_folder(faults_are_named_with_their_line),
        test_in_folder(a_line_cut_anywhere_is_named_and_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
