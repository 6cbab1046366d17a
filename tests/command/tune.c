#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "tests/support/sweep.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct timed {
    const char *algorithm;
    uint64_t bytes, root;
    double median_us, spread_us;
} timed;

static void write_results(const timed *times, size_t count)
{
    char text[8000] = "", *line = results_header(NULL);
    for (size_t i = 0; i <= count; i++) {
        text_append(text, sizeof text, "%s", line);
        free(line);
        if (i == count)
            break;
        const timed t = times[i];
        line = results_line(
            &(result_row){.backend = "mpi",
                          .topology = "cluster",
                          .collective = "bcast",
                          .pes = 4,
                          .set = "0:1:4",
                          .root = t.root,
                          .bytes = t.bytes,
                          .mode = "latency",
                          .algorithm = t.algorithm,
                          .resolved = t.algorithm,
                          .timing = "measured",
                          .time = {t.median_us, t.median_us - t.spread_us,
                                   t.median_us + t.spread_us, .samples = 9, .launches = 3}});
    }
    write_file("results.csv", text);
}

static void native_stays_unless_it_is_clearly_beaten(void **state)
{
    (void)state;
    const timed times[] = {{"native", 16, 0, 10, 1}, {"star", 16, 0, 7, 1},
                           {"auto", 16, 0, 1, 0},    {"native", 64, 0, 10, 1},
                           {"star", 64, 0, 9, 1},    {"native", 1024, 0, 10, 1},
                           {"star", 1024, 0, 7, 1},  {"ring", 1024, 0, 5, 1}};
    write_results(times, LENGTH(times));
    const char *table = expect_exit(0, run_line("tune results.csv")).out;
    assert_int_equal(count_lines(table), 6);
    assert_holds(table, "\"pes\": 4, \"bytes\": 0, \"algorithm\": \"star\"");
    assert_holds(table, "\"bytes\": 33, \"algorithm\": \"native\"");
    assert_holds(table, "\"bytes\": 257, \"algorithm\": \"ring\"");
}

static void a_table_is_replaced_wholly_or_not_at_all(void **state)
{
    (void)state;
    write_results(&(timed){"star", 8, 0, 1, 0}, 1);
    write_file("kept.json", "kept");
    assert_true(chmod("kept.json", 0640) == 0 && symlink("kept.json", "link.json") == 0);

    /* A limit on file size fails a write as a full disk does. */
    struct rlimit original;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &original), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, original.rlim_max}), 0);
    const fo_status status = file_replace("link.json", "too long", &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &original), 0);
    assert_int_equal(status, FO_FAILED);
    assert_string_equal(text_in("kept.json"), "kept");

    expect_exit(0, run_line("tune results.csv --out link.json"));
    assert_holds(text_in("kept.json"), "\"star\"");
    struct stat facts;
    assert_true(stat("kept.json", &facts) == 0 && (facts.st_mode & 0777) == 0640);
    assert_holds(expect_exit(1, run_line("tune results.csv --out no/t.json")).err,
                 "cannot write no/t.json");
}

static void a_winner_must_serve_every_root(void **state)
{
    (void)state;
    const timed times[] = {{"binary", 8, 0, 1, 0},
                           {"ring", 8, 0, 2, 0},
                           {"ring", 8, 1, 9, 0},
                           {"star", 8, 0, 4, 0},
                           {"star", 8, 1, 4, 0}};
    write_results(times, LENGTH(times));
    assert_holds(expect_exit(0, run_line("tune results.csv")).out, "\"star\"");
    assert_holds(expect_exit(0, run_line("tune results.csv --where root=0")).out, "\"binary\"");
}

static void a_file_of_one_size_displaces_no_other(void **state)
{
    (void)state;
    const timed times[] = {{"/a.json", 0, 0, 1, 0}, {"star", 0, 0, 2, 0},
                           {"star", 16, 0, 2, 0},   {"/b.json", 64, 0, 1, 0},
                           {"star", 256, 0, 2, 0},  {"/lost.json", 256, 0, 3, 0},
                           {"ring", 1024, 0, 2, 0}, {"/c.json", 1024, 0, 1, 0}};
    write_results(times, LENGTH(times));
    const char *table = expect_exit(0, run_line("tune results.csv")).out;
    const char *rules[] = {"0, \"algorithm\": \"/a.json",  "1, \"algorithm\": \"star",
                           "64, \"algorithm\": \"/b.json", "65, \"algorithm\": \"star",
                           "513, \"algorithm\": \"ring",   "1024, \"algorithm\": \"/c.json",
                           "1025, \"algorithm\": \"ring"};
    assert_int_equal(count_lines(table), 3 + LENGTH(rules));
    for (size_t i = 0; i < LENGTH(rules); i++)
        assert_holds(table, rules[i]);
}

static void a_smaller_sweep_in_between_brings_no_loser_back(void **state)
{
    (void)state;
    const timed times[] = {{"/tree.json", 16, 0, 1, 0},
                           {"star", 16, 0, 2, 0},
                           {"star", 64, 0, 3, 0},
                           {"/tree.json", 256, 0, 2, 0},
                           {"star", 256, 0, 4, 0}};
    write_results(times, LENGTH(times));
    assert_null(strstr(expect_exit(0, run_line("tune results.csv")).out, "star"));
}

static void ranks_of_one_node_tune_for_one_host(void **state)
{
    (void)state;
    write_results(&(timed){"star", 8, 0, 1, 0}, 1);
    assert_holds(expect_exit(0, run_line("tune results.csv")).out, "\"hosts\": \"any\"");
    const char *nodes[] = {"a", "b"}, *spans[] = {"\"one\"", "\"any\""};
    for (size_t i = 0; i < LENGTH(nodes); i++) {
        char *run = text_format("{\"machines\": [{\"sets\": [{\"backend\": {\"placement\": "
                                "[{\"node\": \"a\"}, {\"node\": \"%s\"}]}}]}]}",
                                nodes[i]);
        write_file("run.json", run);
        free(run);
        assert_holds(expect_exit(0, run_line("tune results.csv")).out, spans[i]);
    }
}

static void open_mpi_gets_only_what_it_has(void **state)
{
    (void)state;
    const timed times[] = {{"bine", 8, 0, 1, 0},
                           {"knomial:radix=3", 8, 0, 2, 0},
                           {"star", 8, 0, 3, 0},
                           {"star:segment=8", 128, 0, 1, 0},
                           {"chain:chains=3:segment=64", 128, 0, 2, 0}};
    write_results(times, LENGTH(times));
    assert_holds(
        expect_exit(0, run_line("tune results.csv --format openmpi --assume same-datatype")).out,
        "\n1 # collectives\n\n7 # bcast\n2 # groups\n1 1 # smaller communicators\n  0 0 0 "
        "0 # native\n"
        "4 2 # from this many ranks: rules\n  0 1 0 0 # star\n  33 2 3 64 # chain\n");
}

static void a_collective_without_a_binding_gets_no_open_mpi_rule(void **state)
{
    (void)state;
    write_file("r.csv", "collective,algorithm,resolved,pes,bytes,median_us,timing\n"
                        "shuffle,native,native,4,8,1,modelled\nbcast,star,star,4,8,1,modelled\n");
    const char *const warning = "shuffle is left out, since fanout cannot write Open MPI's rules";
    const finished mixed = expect_exit(0, run_line("tune r.csv --format openmpi"));
    assert_holds(mixed.err, warning);
    assert_holds(mixed.out, "\n1 # collectives\n\n7 # bcast\n");
    assert_null(strstr(mixed.out, "shuffle"));
    assert_holds(
        expect_exit(2, run_line("tune r.csv --format openmpi --where collective=shuffle")).err,
        warning);
}

static void an_unreadable_manifest_is_named_once(void **state)
{
    (void)state;
    write_results(&(timed){"star", 8, 0, 1, 0}, 1);
    write_file("run.json", "{");
    const finished f = expect_exit(0, run_line("tune results.csv"));
    assert_int_equal(occurrences(f.err, "cannot tell where results.csv was measured"), 1);
    assert_holds(f.out, "\"hosts\": \"any\"");
}

#define OPENMPI "tune r --format openmpi"

static void open_mpi_rules_assume_only_what_is_permitted(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --pes 8 --collective bcast,allreduce --algorithms "
                            "ring:segment=64K,ring,star --sizes 4M --no-plots --out r"));
    finished result = expect_exit(0, run_line(OPENMPI));
    assert_int_equal(occurrences(result.out, "  0 1 0 0 # star"), 2);
    assert_holds(result.out, "assume nothing");
    assert_holds(result.out, "--mca coll ^han");
    assert_holds(result.err, "--assume commutative permits");
    assert_holds(result.err, "--assume same-datatype permits");

    result = expect_exit(0, run_line(OPENMPI " --assume commutative"));
    assert_holds(result.out, "  0 4 0 0 # ring");
    assert_holds(result.out, "assume that every reduction operator is commutative");
    assert_int_equal(occurrences(result.out, "datatype"), 0);

    result = expect_exit(0, run_line(OPENMPI " --assume commutative,same-datatype"));
    assert_int_equal(occurrences(result.out, "# ring"), 2);
    assert_holds(result.out, "assume that all ranks of a broadcast pass the same count");
    assert_int_equal(occurrences(result.err, "--assume"), 0);

    assert_holds(expect_exit(2, run_line(OPENMPI " --assume commutative,x")).err, "--assume: ");
    assert_holds(expect_exit(2, run_line("tune r --assume commutative")).err, "--format openmpi");
}

static void split_binary_has_no_segment_above_half_the_message(void **state)
{
    (void)state;
    const timed times[] = {{"split-binary:segment=1024", 8, 0, 1, 0},
                           {"star", 128, 0, 1, 0},
                           {"split-binary:segment=512", 512, 0, 1, 0}};
    write_results(times, LENGTH(times));
    assert_holds(
        expect_exit(0, run_line("tune results.csv --format openmpi --assume same-datatype")).out,
        "4 4 # from this many ranks: rules\n  0 4 0 0 # split-binary\n  33 1 0 0 # star\n"
        "  257 4 0 0 # split-binary\n  1024 4 0 512 # split-binary\n");
}

static void each_rule_has_the_segment_that_was_timed(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --pes 4 --algorithms ring --sizes 8,64K,4M --no-plots --out r"));
    const char *const rules = expect_exit(0, run_line(OPENMPI " --assume same-datatype")).out;
    const results *const r = rows_in("r");
    assert_int_equal(occurrences(rules, "# ring"), r->count);
    for (size_t i = 0; i < r->count; i++) {
        char rule[64];
        snprintf(rule, sizeof rule, "  %zu 3 0 %ld # ring", i ? (size_t)r->rows[i].bytes : 0,
                 strtol(strchr(r->rows[i].resolved, '=') + 1, NULL, 10));
        assert_holds(rules, rule);
    }
}

static void auto_is_near_the_best_between_the_tuned_sizes(void **state)
{
    (void)state;
    const char *point =
        "run --backend epiphany-emu --collective bcast,allreduce --no-plots --algorithms "
        "binomial,circulant,recursive-doubling,rabenseifner,double-binary-tree,snake";
    char line[400];
    snprintf(line, sizeof line, "%s --sizes 8..2K --out tuned", point);
    expect_exit(0, run_line(line));
    expect_exit(0, run_line("tune tuned --out table.json"));
    snprintf(line, sizeof line, "%s,auto --sizes 24..1536*4 --tuning table.json --out fresh",
             point);
    expect_exit(0, run_line(line));
    const results *r = rows_in("fresh");
    double logs = 0, best_us = INFINITY, points = 0;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++) {
        best_us = row->status == ROW_OK ? fmin(best_us, row->time.median_us) : best_us;
        if (strcmp(row->algorithm, "auto") == 0) {
            logs += log(row->time.median_us / best_us);
            best_us = INFINITY;
            points++;
        }
    }
    assert_true(points == 8 && exp(logs / points) < 1.05);
}

static void a_file_that_wins_is_found_from_anywhere(void **state)
{
    (void)state;
    assert_true(mkdir("configs", 0700) == 0 && mkdir("tables", 0700) == 0);
    write_file("configs/t.json",
               "{\"format\": \"fanout-tree/1\", \"pes\": 3, \"children\": {\"0\": [2, 1]}}");
    write_file("configs/c.json", "{\"algorithms\": [\"t.json:window=2\", \"ring\"], \"sizes\": 8}");
    expect_exit(0, run_line("run configs/c.json --no-plots --out r"));
    assert_holds(expect_exit(0, run_line("tune r --out tables/a.json")).err, "modelled");
    expect_exit(
        0,
        run_line(
            "run --pes 3 --sizes 8 --algorithms auto --tuning tables/a.json --no-plots --out s"));
    assert_holds(rows_in("s")->rows->resolved, "configs/t.json:segment=0:window=2");
    assert_holds(expect_exit(0, run_line("run --pes 3 --tuning tables/a.json --dry-run")).err,
                 "table is not used");
}

static void results_that_cannot_make_a_table_are_named(void **state)
{
    (void)state;
    expect_exit(
        0,
        run_line("run --topology ring:4,mesh:2x2 --algorithms bine --sizes 8 --no-plots --out r"));
    write_file("kept.json", "kept");
    assert_holds(expect_exit(2, run_line("tune r --out kept.json")).err,
                 "mix the topology ring:4 with mesh:2x2");
    assert_holds(
        expect_exit(2, run_line("tune r --where topology=ring:4 --format openmpi --out kept.json"))
            .err,
        "no row");
    assert_string_equal(text_in("kept.json"), "kept");
    assert_holds(
        expect_exit(2, run_line("tune r --where topology=ring:4 --out r/../r/results.csv")).err,
        "is part of the results");
    assert_int_equal(rows_in("r")->count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(native_stays_unless_it_is_clearly_beaten),
        test_in_folder(a_table_is_replaced_wholly_or_not_at_all),
        test_in_folder(a_winner_must_serve_every_root),
        test_in_folder(a_file_of_one_size_displaces_no_other),
        test_in_folder(a_smaller_sweep_in_between_brings_no_loser_back),
        test_in_folder(ranks_of_one_node_tune_for_one_host),
        test_in_folder(open_mpi_gets_only_what_it_has),
        test_in_folder(a_collective_without_a_binding_gets_no_open_mpi_rule),
        test_in_folder(an_unreadable_manifest_is_named_once),
        test_in_folder(open_mpi_rules_assume_only_what_is_permitted),
        test_in_folder(split_binary_has_no_segment_above_half_the_message),
        test_in_folder(each_rule_has_the_segment_that_was_timed),
        test_in_folder(auto_is_near_the_best_between_the_tuned_sizes),
        test_in_folder(a_file_that_wins_is_found_from_anywhere),
        test_in_folder(results_that_cannot_make_a_table_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
