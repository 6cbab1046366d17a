/* Which points a config makes, and what `fanout run` says and leaves behind. */
#include "base/json.h"
#include "base/memory.h"
#include "tests/support/sweep.h"

#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

/* Runs the flags into a new folder, and checks the exit status. */
static const results *sweep_rows(int status, const char *flags)
{
    static int runs;
    char folder[32], line[512];
    snprintf(folder, sizeof folder, "out%d", runs++);
    snprintf(line, sizeof line, "run --no-plots --out %s %s", folder, flags);
    expect_exit(status, run_line(line));
    return rows_in(folder);
}

static void lists_multiply_and_unused_axes_collapse(void **state)
{
    (void)state;
    static const struct {
        const char *flags;
        size_t points, skips;
    } CASES[] = {
        {"--algorithms star", 18, 0},
        {"--algorithms star,ring --pes 2..4 --sizes 8,16 --mode latency,throughput", 24, 0},
        {"--algorithms star,star --pes 4,4,2..4 --sizes 1K,1024 --root 0,0", 3, 0},
        {"--algorithms star --sizes 8 --topology ring:4,RING:4,mesh:2x2", 2, 0},
        {"--algorithms star --sizes 8 --set 0+1,0+1,1:2:2", 2, 0},
        {"--algorithms star --sizes 8 --pes 1..4 --root all", 10, 0},
        {"--algorithms star --sizes 8 --pes 2,4 --root all,3", 7, 1},
        {"--algorithms star --sizes 8 --pes 2..4 --root 3", 3, 2},
        {"--algorithms star --sizes 8 --type int8,float --op min,max", 1, 0},
        {"--algorithms star:segment=8..64 --sizes 64", 4, 0},
        {"--algorithms star:segment=8..64 --collective barrier --root all --type int8,float", 1, 0},
        {"--algorithms star --sizes 8 --collective allreduce --root all", 1, 0},
        {"--algorithms star --sizes 8 --collective reduce --type int8,float --op sum,bor", 4, 1},
        {"--algorithms star --sizes 6 --collective reduce --type int16,float", 2, 1},
        {"--algorithms star --collective reduce --type double-complex", 18, 1},
        {"--algorithms star,dissemination --sizes 8 --collective bcast,barrier", 4, 1},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const results *r = sweep_rows(0, CASES[i].flags);
        size_t skips = 0;
        for (size_t j = 0; j < r->count; j++)
            skips += r->rows[j].status == ROW_SKIPPED && *r->rows[j].note;
        require(r->count == CASES[i].points && skips == CASES[i].skips, "%s: %zu points, %zu skips",
                CASES[i].flags, r->count, skips);
        char line[512];
        snprintf(line, sizeof line, "run --dry-run --format csv %s", CASES[i].flags);
        assert_int_equal(count_lines(expect_exit(0, run_line(line)).out), 1 + CASES[i].points);
    }
    assert_int_equal(count_paths("results"), 0);
}

static void a_row_names_its_point_and_has_the_textbook_time(void **state)
{
    (void)state;
    const result_row *row = sweep_rows(0, "--pes 64 --root 5 --sizes 1000 --algorithms binomial "
                                          "--costs latency_us=2,bandwidth_gbs=1,overhead_us=0")
                                ->rows;
    assert_string_equal(row->topology, "full");
    assert_string_equal(row->set, "0:1:64");
    assert_string_equal(row->timing, "modelled");
    assert_holds(row->resolved, "binomial:segment=0");
    assert_int_equal(row->root, 5);
    assert_close(row->time.median_us, 6 * (2 + 1));
}

static void a_flag_overrides_the_file(void **state)
{
    (void)state;
    write_file("set.json", "{\"set\": [0, 1, 4], \"sizes\": \"oops\", \"algorithms\": \"star\"}");
    write_file("pes.json", "{\"pes\": 3, \"sizes\": 8, \"algorithms\": \"star\"}");
    assert_string_equal(sweep_rows(0, "set.json --sizes=8")->rows->set, "0+1+4");
    assert_string_equal(sweep_rows(0, "set.json --sizes 8 --pes 2")->rows->set, "0:1:2");
    assert_string_equal(sweep_rows(0, "pes.json --set [3,1]")->rows->set, "3+1");
}

static void an_untidy_file_gives_the_same_rows(void **state)
{
    (void)state;
    write_file("tidy.json", "{\"set\": [[0, 2], \"1:1:3\"], \"sizes\": [8, 8192],"
                            "\"collective\": \"reduce\", \"algorithms\": \"star\"}");
    write_file("untidy.json", "\xEF\xBB\xBF{ // mine\r\n\"Set\": [[\"0\", \"2\"], \"1:1:3\",],\r\n"
                              "\"SIZES\": \"8 KiB, 8\", \"type\": \"Float\", \"root\": null,\r\n"
                              "\"collective\": \" Reduce\", \"algorithms\": [\"star\"],}");
    char *tidy = strdup(expect_exit(0, run_line("run tidy.json --no-plots --format csv")).out);
    assert_int_equal(count_lines(tidy), 5);
    assert_string_equal(expect_exit(0, run_line("run untidy.json --no-plots --format csv")).out,
                        tidy);
    free(tidy);
}

static void a_path_in_a_file_is_relative_to_that_file(void **state)
{
    (void)state;
    assert_int_equal(mkdir("sub", 0700), 0);
    write_file("sub/slow.json", "{\"latency_us\": 500, \"overhead_us\": 0}");
    write_file("sub/c.json", "{\"costs\": \"slow.json\", \"pes\": 2, \"sizes\": 0}");
    assert_close(sweep_rows(0, "sub/c.json --algorithms star")->rows->time.median_us, 500);
}

static void skips_set_the_exit_status(void **state)
{
    (void)state;
    assert_int_equal(sweep_rows(1, "--sizes 8 --algorithms star,dissemination --no-skips")->count,
                     2);
    assert_int_equal(sweep_rows(0, "--sizes 8 --algorithms star --no-skips")->count, 1);
    assert_holds(
        expect_exit(2, run_line("run --algorithms dissemination")).err,
        "every point was skipped; the first, with dissemination: dissemination has no bcast");
}

static void the_folder_holds_what_was_printed_and_how(void **state)
{
    (void)state;
    finished result = expect_exit(0, run_line("run --out a/b --format csv --no-plots --pes 3"));
    assert_string_equal(result.out, text_in("a/b/results.csv"));
    assert_int_equal(count_lines(result.err), 3);
    assert_holds(result.err, "\nResults: a/b/results.csv\n");
    assert_int_equal(count_lines(text_in("a/b/samples.csv")), count_lines(result.out));
    assert_int_equal(count_paths("a/b/*") + count_paths("a/b/.f*"), 4);
    document run;
    assert_ok(document_read("a/b/run.json", &run, &error));
    const char *format, *version, *sizes, *topology;
    double latency_us;
    assert_int_equal(json_unpack(run.root, "{s:s, s:s, s:{s:[s]}, s:[{s:s, s:{s:F}}]}", "format",
                                 &format, "version", &version, "config", "sizes", &sizes,
                                 "machines", "topology", &topology, "costs", "latency_us",
                                 &latency_us),
                     0);
    assert_string_equal(format, "fanout-run/1");
    assert_string_equal(version, fo_version());
    assert_string_equal(sizes, "8..1M");
    assert_string_equal(topology, "full");
    const json_t *launches = json_object_get(json_object_get(run.root, "config"), "launches");
    assert_int_equal(strtol(json_string_value(launches), NULL, 10), DEFAULT_LAUNCHES);
    document_free(&run);
}

/* The names of the next ten minutes are taken, so the runs clash in whichever second they start. */
static void runs_at_once_get_a_safely_named_folder_each(void **state)
{
    (void)state;
    assert_int_equal(mkdir("results", 0700), 0);
    for (time_t moment = time(NULL), end = moment + 600; moment < end; moment++) {
        char name[64];
        strftime(name, sizeof name, "results/my-run-%Y%m%d-%H%M%S", localtime(&moment));
        assert_int_equal(mkdir(name, 0700), 0);
    }
    started runs[4];
    for (size_t i = 0; i < LENGTH(runs); i++)
        runs[i] = start_line("run --no-plots --sizes 8 --name ../`my`$run/");
    for (size_t i = 0; i < LENGTH(runs); i++)
        expect_exit(0, finish_fanout(runs[i]));
    assert_int_equal(count_paths("results/my-run-2*-*-[2-5]/results.csv"), LENGTH(runs));
}

static void of_runs_at_once_into_one_folder_one_gets_it(void **state)
{
    (void)state;
    started runs[4];
    size_t refused = 0;
    for (size_t i = 0; i < LENGTH(runs); i++)
        runs[i] = start_line("run --no-plots --algorithms star --out same");
    for (size_t i = 0; i < LENGTH(runs); i++) {
        const finished run = finish_fanout(runs[i]);
        refused += run.status != 0;
        if (run.status)
            assert_holds(expect_exit(2, run).err, "same");
    }
    assert_int_equal(refused, LENGTH(runs) - 1);
    assert_int_equal(rows_in("same")->count, 18);
}

static void a_used_folder_is_never_overwritten(void **state)
{
    (void)state;
    assert_int_equal(mkdir("empty", 0700) | mkdir("used", 0700), 0);
    write_file("used/results.csv", "mine");
    expect_exit(0, run_line("run --no-plots --sizes 8 --out empty"));
    assert_holds(expect_exit(2, run_line("run --out used")).err, "used is not empty");
    assert_string_equal(text_in("used/results.csv"), "mine");
    assert_int_equal(count_paths("used/*") + count_paths("used/.f*"), 1);
}

static void output_that_cannot_be_written_is_a_failure(void **state)
{
    (void)state;
    finished result = finish_fanout(start_fanout(WORDS("run", "--no-plots"), "/dev/full"));
    assert_holds(expect_exit(1, result).err, "cannot write the output");
}

static void keys_that_apply_to_no_point_are_named(void **state)
{
    (void)state;
    const char *const unused =
        "run --no-plots --out idle --collective barrier --algorithms star --launcher srun "
        "--transport two-sided --pes-per-node 2 --store-cycles 2 --delay-seed 1 --type double "
        "--op max --root 0 --sizes 8";
    const char *const used = "run --dry-run --backend sim,epiphany-emu --collective bcast,reduce "
                             "--algorithms star --store-cycles 2 --op max --root 1 --sizes 8";
    const char *const err = expect_exit(0, run_line(unused)).err;
    assert_int_equal(occurrences(err, " is not used, since "), 9);
    assert_holds(err, "launcher is not used, since mpi is not among the backends");
    assert_null(
        strstr(expect_exit(0, run_line("run --no-plots --resume --out idle")).err, "warning"));
    assert_null(strstr(expect_exit(0, run_line(used)).err, "warning"));
    assert_holds(expect_exit(0, run_line("run --dry-run --set 4")).err, "--set 4 is that one PE");
}

static void a_set_over_one_backends_limit_is_skipped_there(void **state)
{
    (void)state;
    const finished run = expect_exit(
        0, run_line("run --no-plots --backend sim,shm --pes 1025 --sizes 8 --algorithms binomial"));
    assert_holds(run.out, "modelled");
    assert_holds(run.out, "over the limit of 1024 on shm");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(keys_that_apply_to_no_point_are_named),
        test_in_folder(a_set_over_one_backends_limit_is_skipped_there),
        test_in_folder(lists_multiply_and_unused_axes_collapse),
        test_in_folder(a_row_names_its_point_and_has_the_textbook_time),
        test_in_folder(a_flag_overrides_the_file),
        test_in_folder(an_untidy_file_gives_the_same_rows),
        test_in_folder(a_path_in_a_file_is_relative_to_that_file),
        test_in_folder(skips_set_the_exit_status),
        test_in_folder(the_folder_holds_what_was_printed_and_how),
        test_in_folder(runs_at_once_get_a_safely_named_folder_each),
        test_in_folder(of_runs_at_once_into_one_folder_one_gets_it),
        test_in_folder(a_used_folder_is_never_overwritten),
        test_in_folder(output_that_cannot_be_written_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
