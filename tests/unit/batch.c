/* Batches, on a backend whose samples and faults are scripted. */
#include "runners/sweep/batch.h"

#include "runners/sweep/keys.h"
#include "tests/support/sweep.h"

#include <fcntl.h>
#include <unistd.h>

static struct script {
    int launches;
    size_t max_cases;
    int calls_of_star;
    int star_fails_in, interrupted_in; /* a launch of the whole sweep, from 1 */
    bool reports_nothing;
} script;

static volatile sig_atomic_t interrupted;

/* Launch n gives 10n + 1, 10n + 2 and 10n + 3 microseconds. */
static fo_status report_on(const launch *l, case_algorithm *ca, fo_error *fault)
{
    const double base = 10 * l->number, samples[] = {base + 1, base + 2, base + 3};
    outcome o = {.samples_us = samples, .sample_count = 3, .voided = 1};
    if (strstr(ca->schedule.resolved, "star")) {
        script.calls_of_star++;
        if (script.launches == script.star_fails_in)
            o = (outcome){.status = FO_WRONG, .note = "element 7 is wrong"};
    }
    return l->report(l->listener, ca, &o, fault);
}

static fo_status scripted_launch(const launch *l, fo_error *fault)
{
    script.launches++;
    if (l->case_count > script.max_cases)
        script.max_cases = l->case_count;
    for (size_t i = 0; i < l->case_count && !*l->interrupted && !script.reports_nothing; i++) {
        for (size_t j = 0; j < l->cases[i].algorithm_count; j++)
            if (!l->cases[i].algorithms[j].withdrawn)
                TRY(report_on(l, &l->cases[i].algorithms[j], fault));
        interrupted = script.launches == script.interrupted_in;
    }
    return FO_OK;
}

/* Runs 10 cases of 2 algorithms, in 3 launches. */
static fo_status run_scripted(struct script plan,
                              fo_status (*open)(const sweep *, store *, fo_error *))
{
    script = plan;
    interrupted = 0;
    char *words[] = {"--algorithms=binomial,star", "--sizes=1..10+1", "--launches=3", "--out=out",
                     NULL};
    arguments given;
    config c;
    sweep s;
    store st;
    assert_ok(command_parse(&(command){.shared_flag = key_flag}, words, &given, &error));
    assert_ok(config_read(&given, &c, &error));
    assert_ok(sweep_open(&c, &s, &error));
    backend scripted = *s.machines->backend;
    scripted.deterministic = false;
    scripted.launch = scripted_launch;
    s.machines->backend = &scripted;
    assert_ok(open(&s, &st, &error));
    fo_status status = run_in_batches(&s, 1, &st, &interrupted, &error);
    store_close(&st);
    sweep_close(&s);
    config_free(&c);
    arguments_free(&given);
    return status;
}

static void assert_complete(void)
{
    const results *r = rows_in("out");
    assert_int_equal(r->count, 20);
    for (size_t i = 0; i < r->count; i++) {
        assert_int_equal(r->rows[i].bytes, i / 2 + 1);
        assert_close(r->rows[i].time.median_us, 12);
        assert_int_equal(r->rows[i].time.samples, 9);
        assert_int_equal(r->rows[i].voided, 3);
    }
    assert_int_equal(count_lines(text_in("out/samples.csv")), 1 + 20 * 9);
    assert_holds(text_in("out/samples.csv"), "\n20,19,3,2,22,");
}

static void cases_share_launches_and_rows_derive_from_samples(void **state)
{
    (void)state;
    assert_ok(run_scripted((struct script){0}, store_create));
    assert_int_equal(script.launches, 2 * 3);
    assert_int_equal(script.max_cases, 8);
    assert_complete();
}

static void a_failed_algorithm_is_withdrawn_and_the_rest_go_on(void **state)
{
    (void)state;
    assert_ok(run_scripted((struct script){.star_fails_in = 2}, store_create));
    assert_int_equal(script.calls_of_star, 8 * 2 + 2 * 3);
    const results *r = rows_in("out");
    assert_int_equal(r->count, 20);
    for (size_t i = 0; i < r->count; i++)
        assert_int_equal(r->rows[i].status, i < 16 && i % 2 ? ROW_FAILED : ROW_OK);
    assert_string_equal(r->rows[1].note, "element 7 is wrong");
}

static void an_interrupted_launch_keeps_its_finished_cases(void **state)
{
    (void)state;
    assert_fails(run_scripted((struct script){.interrupted_in = 3}, store_create), FO_FAILED,
                 "interrupted after 2 of 20 points");
    assert_ok(run_scripted((struct script){0}, store_resume));
    assert_int_equal(script.calls_of_star, 9 * 3);
    assert_complete();
}

static void a_backend_that_reports_nothing_stops_the_sweep(void **state)
{
    (void)state;
    assert_fails(run_scripted((struct script){.reports_nothing = true}, store_create), FO_FAILED,
                 "did not report on binomial");
}

static void a_terminal_gets_a_progress_bar_that_is_wiped(void **state)
{
    (void)state;
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    require(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0, "no terminal");
    int line = open(ptsname(terminal), O_WRONLY | O_NOCTTY), saved = dup(STDERR_FILENO);
    dup2(line, STDERR_FILENO);
    fo_status status = run_scripted((struct script){0}, store_create);
    dup2(saved, STDERR_FILENO);
    close(line);
    close(saved);
    assert_ok(status);
    char shown[4096] = "";
    size_t length = 0;
    for (ssize_t piece; (piece = read(terminal, shown + length, sizeof shown - 1 - length)) > 0;)
        length += (size_t)piece;
    close(terminal);
    assert_holds(shown, "0% of 20 points");
    assert_true(text_ends_with(shown, "        \r"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(cases_share_launches_and_rows_derive_from_samples),
        test_in_folder(a_failed_algorithm_is_withdrawn_and_the_rest_go_on),
        test_in_folder(an_interrupted_launch_keeps_its_finished_cases),
        test_in_folder(a_backend_that_reports_nothing_stops_the_sweep),
        test_in_folder(a_terminal_gets_a_progress_bar_that_is_wiped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
