/* The drop-ins' variables and tuning tables, without an MPI. */
#include "compat/common/settings.h"
#include "base/memory.h"
#include "compat/common/report.h"
#include "tests/support/support.h"

#include <stdio.h>

static const dropin_library LIBRARY = {true, "ranks", {"bcast", "reduce", "allreduce", "barrier"}};

static fo_status read_with(const char *name, const char *value, dropin_settings *p)
{
    setenv(name, value, 1);
    const fo_status status = settings_read(&LIBRARY, p, &error);
    unsetenv(name);
    return status;
}

static void assert_refused(const char *name, const char *value, const char *words)
{
    dropin_settings p;
    assert_fails(read_with(name, value, &p), FO_BAD_INPUT, words);
    assert_holds(error.text, name);
    settings_free(&p);
}

static void bad_values_and_misspelt_names_are_refused(void **state)
{
    (void)state;
    assert_refused("FANOUT_BCAST", "binomal", "did you mean \"binomial\"");
    assert_refused("FANOUT_BCAST", "dissemination", "has no bcast");
    assert_refused("FANOUT_BCAST", "all", "all");
    assert_refused("FANOUT_BCAST", "chain:segment=64..128", "segment");
    assert_refused("FANOUT_REDUCE", "knomial:radix=0", "radix");
    assert_refused("FANOUT_ALLREDUCE", "missing.json", "missing.json");
    assert_refused("FANOUT_BARRIER", "missing.so", "missing.so");
    assert_refused("FANOUT_TUNING", "missing.json", "missing.json");
    assert_refused("FANOUT_TUNING", ".", ".");
    assert_refused("FANOUT_BCAST", "adaptve", "did you mean \"adaptive\"");
    assert_refused("FANOUT_BCAST", "adaptive:radix=2", "has no parameters");
    assert_refused("FANOUT_SAVE_TUNING", "table.json", "unless a collective is adaptive");
    assert_refused("FANOUT_SAVE", "table.json", "did you mean FANOUT_SAVE_TUNING?");
    assert_refused("FANOUT_REPORT", "2", "\"2\"");
    assert_refused("FANOUT_ALREDUCE", "ring", "did you mean FANOUT_ALLREDUCE?");
    assert_refused("FANOUT_ALL_REDUCE", "ring", "did you mean FANOUT_ALLREDUCE?");
    assert_refused("FANOUT_BROADCAST", "ring", "did you mean FANOUT_BCAST?");
    assert_refused("fanout_bcast", "ring", "did you mean FANOUT_BCAST?");
    assert_refused("FANOUT_TUNE", "table.json", "did you mean FANOUT_TUNING?");
}

static uint64_t digest_of(const char *name, const char *value, size_t index)
{
    dropin_settings p;
    assert_ok(read_with(name, value, &p));
    const uint64_t digest = p.digests[index];
    settings_free(&p);
    return digest;
}

static const char *table_of(const char *rules)
{
    char text[1024];
    snprintf(text, sizeof text, "{\"format\": \"fanout-tuning/1\", \"rules\": [\n%s]}", rules);
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    return write_file("table.json", text);
}

static void a_digest_follows_the_files_that_a_value_names(void **state)
{
    (void)state;
    const char *const trees[] = {
        "{\"format\": \"fanout-tree/1\", \"pes\": 3, \"children\": {\"0\": [1, 2]}}",
        "{\"format\": \"fanout-tree/1\", \"pes\": 3, \"children\": {\"0\": [2, 1]}}"};
    uint64_t forced[2], tuned[2];
    table_of("{'collective': 'bcast', 'pes': 3, 'bytes': 0, 'algorithm': 'tree.json'}");
    for (size_t i = 0; i < 2; i++) {
        forced[i] = digest_of("FANOUT_BCAST", write_file("tree.json", trees[i]), 0);
        tuned[i] = digest_of("FANOUT_TUNING", "table.json", COLLECTIVE_COUNT);
    }
    assert_true(forced[0] != forced[1] && tuned[0] != tuned[1]);
    assert_true(digest_of("FANOUT_BCAST", "native", 0) != digest_of("FANOUT_BCAST", "auto", 0));
}

static void a_faulty_table_is_refused_with_its_line_and_field(void **state)
{
    (void)state;
    const char *const faults[][2] = {
        {"{'pes': 1, 'bytes': 0, 'algorithm': 'star'}", "\"collective\""},
        {"{'collective': 'bcast', 'bytes': 0, 'algorithm': 'star'}", "\"pes\""},
        {"{'collective': 'bcast', 'pes': 1, 'algorithm': 'star'}", "\"bytes\""},
        {"{'collective': 'bcast', 'pes': 1, 'bytes': 0}", "\"algorithm\""},
        {"{'collective': 'bcast', 'pes': 0, 'bytes': 0, 'algorithm': 'star'}", "pes: "},
        {"{'collective': 'bcast', 'pes': 1, 'bytes': -1, 'algorithm': 'star'}", "bytes: "},
        {"{'collective': 'bcast', 'pes': 1, 'bytes': 0, 'algorithm': 'mcs'}", "has no bcast"},
        {"{'collective': 'bcast', 'pes': 1, 'bytes': 0, 'algorithm': 'adaptive'}", "adaptive"},
        {"{'collective': 'bcast', 'pes': 1, 'bytes': 0, 'algorithm': 'adaptive'}",
         "drop-ins' variables"},
        {"{'collective': 'bcast', 'pes': 1, 'byte': 0, 'algorithm': 'star'}", "\"bytes\""},
        {"{'collective': 'bcast', 'pes': 1, 'bytes': 0, 'algorithm': 'star', 'hosts': 2}", "hosts"},
        {"{'collective': 'barrier', 'pes': 1, 'bytes': 8, 'algorithm': 'star'}", "bytes: "},
        {"{'collective': 'bcast', 'pes': 1, 'bytes': 0, 'algorithm': 'star', 'hosts': 'one'},"
         "{'collective': 'bcast', 'pes': 1, 'bytes': 0, 'algorithm': 'ring'}",
         "an earlier rule"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++) {
        assert_refused("FANOUT_TUNING", table_of(faults[i][0]), faults[i][1]);
        assert_holds(error.text, "table.json:2");
    }
    assert_refused("FANOUT_TUNING", table_of("7"), "table.json");
    assert_refused("FANOUT_TUNING", table_of(""), "\"rules\"");
}

static const char *choice(const dropin_settings *p, int pes, uint64_t bytes, bool spans_hosts)
{
    const selection_key s = {FO_BCAST, pes, bytes, spans_hosts, .has_native = true};
    const algorithm *a = tuning_choose(p->policy.table, &s);
    return !a                                          ? "native"
           : a == tuning_built_in(p->policy.table, &s) ? "built in"
                                                       : algorithm_label(a, FO_BCAST);
}

static void the_nearest_rule_below_serves_in_any_order(void **state)
{
    (void)state;
    dropin_settings p;
    assert_ok(read_with(
        "FANOUT_TUNING",
        table_of(
            "{'collective': 'bcast', 'pes': 8, 'bytes': '1K', 'algorithm': 'ring'},"
            "{'collective': 'bcast', 'pes': 2, 'bytes': '4K', 'algorithm': 'native'},"
            "{'collective': 'bcast', 'pes': 2, 'bytes': 8, 'algorithm': 'bine'},"
            "{'collective': 'bcast', 'pes': 9, 'bytes': 0, 'algorithm': 'kary', 'hosts': 'many'}"),
        &p));
    assert_string_equal(choice(&p, 2, 7, false), "built in");
    assert_string_equal(choice(&p, 2, 4095, false), "bine");
    assert_string_equal(choice(&p, 7, 4096, false), "native");
    assert_string_equal(choice(&p, 9, 1023, false), "bine");
    assert_string_equal(choice(&p, 9, 4096, false), "ring");
    assert_string_equal(choice(&p, 9, 4096, true), "kary");
    settings_free(&p);
}

static void a_full_report_still_counts_each_call_under_its_routine(void **state)
{
    (void)state;
    for (unsigned i = 0; i < 400; i++) {
        char text[16];
        snprintf(text, sizeof text, "%u", i);
        call_count_add(call_count_for((fo_collective)(1U << i % 4), i / 4 % 2, text), 1);
    }
    size_t count;
    uint64_t served_reduces = 0;
    const call_count *lines = call_counts_all(&count);
    for (size_t i = 0; i < count; i++)
        served_reduces +=
            lines[i].collective == FO_REDUCE && lines[i].was_served ? lines[i].calls : 0;
    assert_int_equal(served_reduces, 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(bad_values_and_misspelt_names_are_refused),
        test_in_folder(a_digest_follows_the_files_that_a_value_names),
        test_in_folder(a_faulty_table_is_refused_with_its_line_and_field),
        test_in_folder(the_nearest_rule_below_serves_in_any_order),
        cmocka_unit_test(a_full_report_still_counts_each_call_under_its_routine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
