/* libfanout as programs get it, and its agreement with the commands. */
#include "base/json.h"
#include "tests/support/sweep.h"

#define EXAMPLE(name) "'" FANOUT_SOURCE "/examples/" name "'"

/* The caller frees the object. */
static json_t *summary_of(const char *line)
{
    json_error_t fault;
    json_t *const summary = json_loads(expect_exit(0, run_line(line)).out, 0, &fault);
    require(summary, "%s", fault.text);
    return summary;
}

static double number_in(const json_t *object, const char *key)
{
    require(json_is_number(json_object_get(object, key)), "no number \"%s\"", key);
    return json_number_value(json_object_get(object, key));
}

static double shown_us(const char *line)
{
    json_t *const summary = summary_of(line);
    const double time_us = number_in(summary, "time_us");
    json_decref(summary);
    return time_us;
}

static void the_json_summary_has_the_textbook_figures(void **state)
{
    (void)state;
    json_t *s = summary_of("show --format summary-json --algorithm binomial --size 8000 --costs "
                           "latency_us=2,bandwidth_gbs=1,overhead_us=0");
    assert_string_equal(json_string_value(json_object_get(s, "timing")), "modelled");
    assert_close(number_in(s, "rounds"), 4);
    assert_close(number_in(s, "messages"), 15);
    assert_close(number_in(s, "bytes_sent"), 120000);
    assert_close(number_in(s, "time_us"), 40);
    assert_close(number_in(s, "gap"), 40 / number_in(s, "bound_us"));
    assert_close(number_in(json_object_get(s, "parts_us"), "transfer"), 32);
    assert_close(number_in(json_object_get(s, "busiest_link"), "busy_us"), 8);
    assert_int_equal(json_array_size(json_object_get(s, "critical_path")), 4);
    json_decref(s);

    expect_exit(0, shell("cp " EXAMPLE("mytree.c") " 'a\"b.c'"));
    s = summary_of("show --format summary-json --algorithm a\"b.c --pes 1 --collective barrier");
    assert_holds(json_string_value(json_object_get(s, "resolved")), "a\"b.c");
    assert_true(json_is_null(json_object_get(s, "gap")));
    assert_true(json_is_null(json_object_get(s, "busiest_link")));
    json_decref(s);
}

static void the_search_s_best_tree_takes_the_same_time_in_show(void **state)
{
    (void)state;
    const finished found = expect_exit(0, shell("'" FANOUT_BUILD "/tests/example-tree_search'"));
    assert_string_equal(found.err, "");
    assert_holds(found.out, " takes ");
    const double best_us = strtod(strstr(found.out, " takes ") + strlen(" takes "), NULL);
#define SHOW "show --format summary-json --topology mesh:4x4 --costs overhead_us=0.5 --algorithm "
    assert_close(shown_us(SHOW "best.json"), best_us);
    assert_true(best_us < shown_us(SHOW "binomial"));
}

/* Python loads the library with RTLD_LOCAL. It lacks the sanitizers that the library may need. */
static void python_scores_a_plug_in_and_a_tree_of_its_own(void **state)
{
    (void)state;
    const char *const sanitizer = strstr(SANITIZE_FLAG, "address")
                                      ? "LD_PRELOAD=$(cc -print-file-name=libasan.so) "
                                        "ASAN_OPTIONS=detect_leaks=0"
                                      : "";
    expect_exit(0, shell("cp " EXAMPLE("mytree.c") " ."));
    char *const wanted = text_format(
        "mytree.c: %g us (modelled)\nrows, then columns: 12.1152 us (modelled)\n",
        shown_us("show --format summary-json --topology mesh:4x4 --algorithm mytree.c"));
    const finished scored =
        expect_exit(0, shell("%s python3 " EXAMPLE("score.py") " '%s/lib/libfanout.so' mytree.c",
                             sanitizer, FANOUT_BUILD));
    assert_string_equal(scored.out, wanted);
    assert_string_equal(scored.err, "");
    free(wanted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_json_summary_has_the_textbook_figures),
        test_in_folder(the_search_s_best_tree_takes_the_same_time_in_show),
        test_in_folder(python_scores_a_plug_in_and_a_tree_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
