/* What `adaptive` tries, which plans it then uses, and the table that it saves. */
#include "base/memory.h"
#include "compat/common/report.h"
#include "compat/common/save_tuning.h"
#include "tests/support/command.h"
#include "topo/ranks.h"
#include "tuning/autotuner.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const dropin_library LIBRARY = {true, "ranks", {"bcast", "reduce", "allreduce", "barrier"}};

static dropin_settings given;

/* With a user's table, which has a file of its own, in the folder "old". */
static int set_up(void **state)
{
    enter_scratch_folder(state);
    mkdir("old", 0777);
    write_file("old/tree.json",
               "{\"format\": \"fanout-tree/1\", \"pes\": 2, \"children\": {\"0\": [1]}}");
    write_file(
        "old/table.json",
        "{\"format\": \"fanout-tuning/1\", \"rules\": ["
        "{\"collective\": \"bcast\", \"pes\": 4, \"bytes\": 300, \"algorithm\": \"tree.json\"},"
        "{\"collective\": \"bcast\", \"pes\": 4, \"bytes\": 400, \"algorithm\": \"ring\"},"
        "{\"collective\": \"barrier\", \"pes\": 2, \"bytes\": 0, \"algorithm\": \"mcs\"}]}");
    setenv("FANOUT_BCAST", "adaptive", 1);
    setenv("FANOUT_TUNING", "old/table.json", 1);
    setenv("FANOUT_SAVE_TUNING", "saved.json", 1);
    return settings_read(&LIBRARY, &given, &error) || settings_prepare_outputs(&given, &error);
}

static int tear_down(void **state)
{
    settings_free(&given);
    return leave_scratch_folder(state);
}

static topology machine;
static pe_set set;

static void open_set(int pes)
{
    const rank_location locations[32] = {0};
    assert_ok(ranks_open(locations, pes, &(topology_options){0}, &machine, &error));
    assert_ok(set_open_first(pes, &machine, &set, &error));
}

static void close_set(void)
{
    set_close(&set);
    topology_close(&machine);
}

static candidate_list list_for(selection_key s)
{
    candidate_list list;
    open_set(s.pes);
    assert_ok(candidates_list(given.policy.candidates, s, &set, &list, &error));
    close_set();
    return list;
}

static const char *label_of(const algorithm *a)
{
    return a ? algorithm_label(a, FO_BCAST) : "native";
}

static const char *names_for(selection_key s)
{
    static char names[512];
    const candidate_list list = list_for(s);
    *names = '\0';
    for (int i = 0; i < list.count; i++)
        text_append(names, sizeof names, "%s ",
                    label_of(candidate_algorithm(given.policy.candidates, list.numbers[i])));
    return names;
}

static void the_list_starts_with_auto_and_has_no_schedule_twice(void **state)
{
    (void)state;
    assert_string_equal(names_for((selection_key){FO_BCAST, 2, .bytes = 8}), "binomial ");
    assert_string_equal(names_for((selection_key){FO_BCAST, 2, 8, .has_native = true}),
                        "binomial native ");
    assert_string_equal(names_for((selection_key){FO_BCAST, 2, 8, true, .has_native = true}),
                        "native binomial ");
    assert_string_equal(names_for((selection_key){FO_BCAST, 4, .bytes = 500}),
                        "ring knomial tree.json binomial star binary ");
    assert_string_equal(
        names_for((selection_key){FO_BARRIER, 32, .bytes = 0}),
        "mcs binomial knomial star recursive-doubling dissemination k-dissemination ");
    assert_int_equal(
        occurrences(names_for((selection_key){FO_ALLREDUCE, 32, .bytes = 1 << 20}), "rabenseifner"),
        1);
}

static int64_t scripted_ns;

static int64_t scripted_now(timer_ops *r)
{
    (void)r;
    return scripted_ns;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is given */
static void agree_alone(timer_ops *r, int64_t values[AGREED_VALUES])
{
    (void)r, (void)values;
}

/* One call, which is not really made. Returns what served it. */
static const char *pretend(autotuner *l, planner *p, size_t bytes, const char *fastest)
{
    plan *found;
    assert_ok(planner_find(p, &(plan_key){FO_BCAST, .count = bytes}, &found, &error));
    if (!plan_take_call(found))
        assert_ok(autotuner_find(l, p, &found, &error));
    const char *name = found->count->text;
    scripted_ns += strcmp(name, fastest) == 0 ? 1000 : strcmp(name, "star") == 0 ? 9000 : 3000;
    if (l->timed)
        autotuner_finish(l);
    return name;
}

static void plans_follow_the_winner_whatever_the_cache_keeps(void **state)
{
    (void)state;
    planner planners[2];
    autotuner *autotuners[2];
    given.policy.counts_calls = true;
    open_set(4);
    for (int i = 0; i < 2; i++) {
        planners[i] = (planner){&given.policy, &set, .pe = 1, .adaptive = FO_BCAST};
        assert_ok(autotuner_open(&planners[i], NULL, &autotuners[i], &error));
        autotuners[i]->timer_ops = (timer_ops){scripted_now, agree_alone, NULL};
    }
    int by_the_fastest[2] = {0};
    for (int call = 0; call < 12000; call++) {
        const char *fastest = call < 6000 ? "star" : "binary";
        const char *name = pretend(autotuners[0], &planners[0], 40 + call % 3, fastest);
        if (call % 7 == 0)
            planner_free(&planners[1]);
        assert_string_equal(pretend(autotuners[1], &planners[1], 40 + call % 3, fastest), name);
        by_the_fastest[call / 6000] += call % 6000 >= 5000 && strcmp(name, fastest) == 0;
    }
    for (int i = 0; i < 2; i++) {
        assert_in_range(by_the_fastest[i], 970, 1000);
        autotuner_close(autotuners[i]);
        planner_free(&planners[i]);
    }
    close_set();
}

static const char *choice(const tuning *t, selection_key s)
{
    s.has_native = true;
    return label_of(tuning_choose(t, &s));
}

static void a_saved_table_differs_from_auto_only_where_something_was_learnt(void **state)
{
    (void)state;
    const selection_key small = {FO_BCAST, 4, 8, .has_native = true},
                        large = {FO_BCAST, 4, 4096, .has_native = true};
    const uint32_t binomial = list_for((selection_key){FO_BCAST, 2, .bytes = 8}).numbers[0];
    const tuning_result tuning_results[] = {
        {large, binomial, 60},
        {large, NATIVE_CANDIDATE, 100},
        {large, binomial, 60},
        {small, NO_CANDIDATE, 999},
        {small, NATIVE_CANDIDATE, 50},
        {{FO_BCAST, 4, 64, .has_native = true}, NO_CANDIDATE, 5},
        {{FO_REDUCE, 4, 8, .spans_hosts = true}, NATIVE_CANDIDATE, 50}};
    chmod(write_file("saved.json", "old"), 0640);
    tuning_results_add(tuning_results, LENGTH(tuning_results));
    report_finish(&given, 4);

    file_cache files = {0};
    tuning *saved;
    assert_ok(tuning_open("saved.json", &files, &saved, &error));
    for (selection_key s = small; s.bytes < 70000; s.bytes++) {
        const char *wanted = s.bytes < 16         ? "native"
                             : s.bytes >> 12 == 1 ? "binomial"
                                                  : choice(given.policy.table, s);
        assert_true(text_ends_with(choice(saved, s), wanted));
    }
    assert_holds(choice(saved, (selection_key){FO_BCAST, 4, .bytes = 300}), "/old/tree.json");
    assert_string_equal(choice(saved, (selection_key){FO_BCAST, 4, .bytes = 7}), "knomial");
    assert_string_equal(choice(saved, (selection_key){FO_BCAST, 4, 4096, .spans_hosts = true}),
                        "ring");
    assert_string_equal(choice(saved, (selection_key){FO_BARRIER, 4, .bytes = 0}), "mcs");
    selection_key across = {FO_REDUCE, 4, 8, .spans_hosts = true, .network = CHOOSE_MULTILEVEL};
    assert_string_equal(choice(saved, across), "native");
    across.bytes = 1 << 20;
    assert_string_equal(choice(saved, across), "multilevel");
    assert_string_equal(shell("ls; stat -c %%a saved.json").out, "old\nsaved.json\n640\n");
    tuning_close(saved);
    file_cache_free(&files);
}

static void a_table_that_cannot_be_finished_leaves_the_old_one(void **state)
{
    (void)state;
    char said[2048] = "";
    int ends[2];
    struct rlimit usual;
    write_file("saved.json", "old");
    assert_int_equal(pipe(ends) | getrlimit(RLIMIT_FSIZE, &usual), 0);
    const int old_stderr = dup(STDERR_FILENO);
    dup2(ends[1], STDERR_FILENO);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    save_tuning(&given,
                &(tuning_result){{FO_REDUCE, 2, 8, .has_native = true}, NATIVE_CANDIDATE, 1}, 1);
    setrlimit(RLIMIT_FSIZE, &usual);
    dup2(old_stderr, STDERR_FILENO);
    assert_int_equal(close(old_stderr) | close(ends[1]), 0);
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    close(ends[0]);
    assert_holds(said, "File too large; here is the table:\n{\"format\"");
    assert_string_equal(shell("ls; cat saved.json").out, "old\nsaved.json\nold");
}

static void a_path_that_cannot_be_written_is_refused_at_the_start(void **state)
{
    (void)state;
    const char *const faults[][2] = {{"missing/table.json", "No such file"},
                                     {"old", "not a plain file"}};
    for (size_t i = 0; i < LENGTH(faults); i++) {
        free(given.save_path);
        given.save_path = strdup(faults[i][0]);
        assert_fails(settings_prepare_outputs(&given, &error), FO_BAD_INPUT, faults[i][1]);
    }
}

#define with_table(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_table(the_list_starts_with_auto_and_has_no_schedule_twice),
        with_table(plans_follow_the_winner_whatever_the_cache_keeps),
        with_table(a_saved_table_differs_from_auto_only_where_something_was_learnt),
        with_table(a_table_that_cannot_be_finished_leaves_the_old_one),
        with_table(a_path_that_cannot_be_written_is_refused_at_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
