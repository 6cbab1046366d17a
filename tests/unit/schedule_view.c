/* What `show` works out about a schedule: its messages, its critical path, and its GOAL. */
#include "report/show/schedule_view.h"
#include "base/memory.h"
#include "tests/support/refusals.h"

#include <regex.h>

static void analyse(schedule_view *view)
{
    assert_ok(schedule_view_find_traffic(view, &error));
    assert_ok(schedule_view_simulate(view, &error));
}

static void check_path(const timing *t)
{
    double reached_us = 0, sum_us = 0;
    for (size_t i = 0; i < t->length; i++) {
        assert_true(t->path[i].begin_us == reached_us);
        reached_us = t->path[i].end_us;
    }
    for (time_part part = 0; part < PART_COUNT; part++)
        sum_us += t->parts_us[part];
    assert_true(reached_us == t->time_us);
    assert_close(sum_us, t->time_us);
}

/* Counts a line's message, by its ends and tag: each must be sent once and received once. */
static void count_message(json_t *seen, const char *line, int rank)
{
    const bool is_send = strstr(line, ": send ");
    char *rest, key[80];
    const long bytes = strtol(strchr(line, ':') + strlen(": send "), &rest, 10);
    const long peer = strtol(strchr(rest + 2, ' '), &rest, 10);
    snprintf(key, sizeof key, "%ld %ld %ld%s", is_send ? rank : peer, is_send ? peer : rank, bytes,
             rest);
    const json_int_t before = json_integer_value(json_object_get(seen, key));
    json_object_set_new(seen, key, json_integer(before + (is_send ? 1 : 1000)));
}

static void check_goal(const schedule_view *view, const regex_t *grammar)
{
    char *text, *rest, wanted[60];
    size_t size;
    FILE *const out = open_memstream(&text, &size);
    write_goal(view, out);
    fclose(out);
    json_t *const seen = json_object();
    int rank = -1, labels = 0;
    bool sent_last = false;
    snprintf(wanted, sizeof wanted, "num_ranks %d", schedule_pes(&view->recording.schedule));
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (wanted[0]) {
            assert_string_equal(line, wanted);
            wanted[0] = '\0';
            continue;
        }
        require(regexec(grammar, line, 0, NULL, 0) == 0, "not GOAL: %s", line);
        if (line[0] == 'r') {
            assert_int_equal(strtol(line + strlen("rank"), NULL, 10), ++rank);
            labels = 0;
        } else if (line[0] == 'l') {
            assert_int_equal(strtol(line + 1, NULL, 10), labels);
            if (labels)
                snprintf(wanted, sizeof wanted, "l%d %srequires l%d", labels, sent_last ? "i" : "",
                         labels - 1);
            labels++;
            sent_last = strstr(line, "send");
            if (!strstr(line, "calc"))
                count_message(seen, line, rank);
        }
    }
    assert_int_equal(rank + 1, schedule_pes(&view->recording.schedule));
    assert_int_equal(json_object_size(seen), view->recording.traffic.count);
    for (void *at = json_object_iter(seen); at; at = json_object_iter_next(seen, at))
        assert_int_equal(json_integer_value(json_object_iter_value(at)), 1001);
    json_decref(seen);
    free(text);
}

static void the_catalogue_has_whole_paths_and_matched_goal(void **state)
{
    (void)state;
    regex_t grammar;
    assert_int_equal(regcomp(&grammar,
                             "^(//.*|rank [0-9]+ [{]|[}]|l[0-9]+: (calc [0-9]+|"
                             "(send [1-9][0-9]*b to|recv [1-9][0-9]*b from) [0-9]+ tag [0-9]+))$",
                             REG_EXTENDED | REG_NOSUB),
                     0);
    test_machine st;
    test_machine_open(&st, "mesh:2x3", "wait_us=0.1,step_us=0.05,injection_gbs=30", NULL);
    for_each_collective (c) {
        strings specs = every_variant(c);
        for (size_t i = 0; i < specs.count; i++) {
            schedule_view view = {0};
            if (!record_unless_refused(specs.items[i], request_for(&st, c, 1, 50),
                                       &view.recording.schedule))
                continue;
            analyse(&view);
            check_path(&view.recording.timing);
            check_goal(&view, &grammar);
            schedule_view_free(&view);
        }
        strings_free(&specs);
    }
    test_machine_close(&st);
    regfree(&grammar);
}

/* PEs 1 and 2 each put 1000 bytes to the root in two halves, with one signal. */
static void halves(fo_schedule *s, const fo_call *c)
{
    for (size_t half = 0; c->pe && half < 2; half++)
        fo_put(s, 0, fo_tmp((size_t)c->pe * 250 + half * 125, 125),
               fo_slice(c->src, half * 125, 125));
    if (c->pe) {
        fo_signal(s, 0);
        return;
    }
    fo_wait(s, 1);
    fo_wait(s, 2);
    fo_combine(s, c->dst, c->src, fo_tmp(250, 250));
    fo_combine(s, c->dst, c->dst, fo_tmp(500, 250));
}

static void two_senders_queue_at_one_port(void **state)
{
    (void)state;
    test_machine st;
    schedule_view view = {0};
    test_machine_open(&st, "full:3", "latency_us=2,bandwidth_gbs=1,overhead_us=0,combine_gbs=4",
                      NULL);
    assert_ok(record_steps(halves, request_for(&st, FO_REDUCE, 0, 250), &view.recording.schedule));
    analyse(&view);
    assert_int_equal(view.recording.traffic.count, 4);
    assert_int_equal(view.recording.traffic.rounds, 1);
    assert_int_equal(view.recording.traffic.messages[0].wait, 0);
    assert_int_equal(view.recording.traffic.messages[2].wait, 1);
    assert_close(flows_busiest(&view.recording.links)->busy_us, 1);
    assert_close(view.recording.timing.parts_us[PART_TRANSFER], 1);
    assert_close(view.recording.timing.parts_us[PART_LATENCY], 2);
    assert_close(view.recording.timing.parts_us[PART_QUEUEING], 1);
    assert_close(view.recording.timing.parts_us[PART_COMBINE], 0.5);
    schedule_view_free(&view);
    test_machine_close(&st);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_catalogue_has_whole_paths_and_matched_goal),
        cmocka_unit_test(two_senders_queue_at_one_port),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
