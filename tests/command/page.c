/* The page of `fanout show`, used by keyboard in a browser. */
#include "base/memory.h"
#include "core/collective.h"
#include "core/registry.h"
#include "tests/support/browser.h"
#include "tests/support/sweep.h"

#include <stdio.h>

/* A message of 8000 bytes takes 10 us. */
#define TEXTBOOK " --size 8000 --costs latency_us=2,bandwidth_gbs=1,overhead_us=0 "

/* Runs a script on p.html. `see(selector)` adds the text of each match to the result. */
static const char *use_page(const char *script)
{
    char whole[4096] = "";
    text_append(whole, sizeof whole,
                "const seen = [], all = selector => [...document.querySelectorAll(selector)];"
                "const see = selector => seen.push(...all(selector).map(e => e.textContent));"
                "const pixels = () => all('canvas').map(canvas => canvas.toDataURL());"
                "const press = (key, times = 1, shiftKey = false) => { while (times--)"
                "    dispatchEvent(new KeyboardEvent('keydown', {key, shiftKey})); };"
                "%s; return seen.join('|')",
                script);
    return browse("p.html", whole);
}

static void the_keys_step_through_time(void **state)
{
    (void)state;
    const finished f =
        expect_exit(0, run_line("show --algorithm binomial" TEXTBOOK "--out p.html"));
    assert_holds(f.out, "modelled time  40 us");
    assert_string_equal(f.err, "Page: p.html\n");
    assert_string_equal(
        use_page("const status = () => ['#time', '.flying', '.activity'].forEach(see);"
                 "see('h1, .modelled, .total, .figures');"
                 "press('ArrowDown', 8); status();"
                 "press('ArrowRight'); status();"
                 "press('End'); press('ArrowUp', 9); status();"
                 "press('Home'); press('ArrowRight', 19, true); status();"
                 "press('C', 1, true); status()"),
        "bcast of 8000 B on 16 PEs of full, root 0|Modelled by the simulator, not measured|"
        "40 µs|lower bound 10.01 µs · critical path: 80% transfer, 20% latency|"
        "0 µs|0 messages in flight|PE 8, step 0: wait for PE 0 · holds 0% of the data|"
        "10 µs|2 messages in flight|PE 8, step 0: wait for PE 0 · holds 100% of the data|"
        "40 µs|1 message in flight|PE 15, step 0: wait for PE 14 · holds 100% of the data|"
        "38 µs|4 messages in flight|PE 15, step 0: wait for PE 14 · holds 0% of the data|"
        "30 µs|8 messages in flight|PE 12, step 1: put dst[0:8000] to dst[0:8000] on PE 14 · holds "
        "100% of the data");
}

static void the_pointer_picks_a_time_and_a_pe(void **state)
{
    (void)state;
    expect_exit(0, run_line("show --algorithm binomial" TEXTBOOK "--out p.html"));
    assert_string_equal(
        use_page("all('[aria-label=\"Step forward\"]')[0].click(); see('#time');"
                 "const timeline = all('canvas')[1], box = timeline.getBoundingClientRect();"
                 "timeline.dispatchEvent(new PointerEvent('pointerdown',"
                 "    {pointerId: 1, clientX: box.left, clientY: box.bottom}));"
                 "see('#time, .activity')"),
        "10 µs|0 µs|PE 15, step 0: wait for PE 14 · holds 0% of the data");
}

static void two_algorithms_play_on_one_clock(void **state)
{
    (void)state;
    expect_exit(0, run_line("show --algorithms star,binomial --pes 8" TEXTBOOK "--out p.html"));

    /* A frame comes every 100 ms, and the 58 us of the axis take 12 s at speed 1. */
    assert_string_equal(
        use_page("let next, now = 0;"
                 "requestAnimationFrame = callback => (next = callback, 1);"
                 "cancelAnimationFrame = () => next = null;"
                 "const frames = n => { while (n-- && next) { const f = next; next = null;"
                 "    f(now += 100); } };"
                 "see('h2, .total, .rank');"
                 "press('ArrowDown'); press('+'); press(' '); frames(33); see('#play');"
                 "press(' '); frames(5); see('#play, #time, .activity');"
                 "press(' '); frames(100); see('#play, #time')"),
        "star|58 µs|1.93 times as long|binomial|30 µs|fastest|Pause|Play|30.93 µs|"
        "PE 1, step 0: wait for PE 0 · holds 0% of the data|"
        "PE 1 has finished · holds 100% of the data|Play|58 µs");
}

static void the_drawings_follow_the_time_and_come_back(void **state)
{
    (void)state;
    static const char *const POINTS[] = {
        "--topology torus:16x16 --collective allreduce --algorithms binomial,rabenseifner",
        "--topology cluster:2x2x3 --collective alltoall --set 1+5+7 --shares 1+0+3 --algorithm "
        "auto",
        "--topology parallella --collective barrier --algorithm dissemination --skew 3:1"};
    for (size_t i = 0; i < LENGTH(POINTS); i++) {
        char line[200];
        snprintf(line, sizeof line, "show %s --out p.html", POINTS[i]);
        expect_exit(0, run_line(line));
        assert_string_equal(
            use_page("press('ArrowRight', 7, true); const before = pixels();"
                     "const same = () => seen.push(new Set(pixels().map((p, i) => p === before[i]))"
                     "    .values().toArray());"
                     "press('End'); same();"
                     "press('z', 2); press('Home'); press('z', 2, true);"
                     "press('ArrowRight', 7, true); same()"),
            "false|true");
    }
}

/* The PE that has the fullest result is the last, which is the root too. */
static void every_collective_ends_with_its_result(void **state)
{
    (void)state;
    for_each_collective (c) {
        const collective_descriptor *const d = collective_of(c);
        char line[400] = "";
        text_append(
            line, sizeof line,
            "show --collective %s --topology mesh:2x4 --root 7 --out p.html --algorithms auto",
            d->name);
        int count = 1;
        for (const fo_algorithm *a = NULL; count < 4 && (a = registry_next(c, a));)
            if (!a->restriction && sampled(2)) {
                text_append(line, sizeof line, ",%s", a->name);
                count++;
            }
        expect_exit(0, run_line(line));
        char script[200] = "";
        text_append(script, sizeof script,
                    "press('ArrowUp', %d); see('.activity'); press('End'); see('.activity')",
                    !d->has_root);
        const char *const seen = use_page(script);
        const char *const result = d->synchronizes ? "knows that 8 of 8 PEs"
                                   : d->reduces    ? "up to 8 of 8 inputs"
                                                   : "holds 100%";
        int found = occurrences(seen, result);
        if (d->has_result == ALL_BUT_FIRST) /* its result lacks the PE's own input */
            found += occurrences(seen, "up to 7 of 8 inputs");
        require(found == count * (d->has_input == ROOT_ONLY ? 2 : 1), "%s: %s", line, seen);
    }
}

#define SCHEDULE(collective, lists)                                                                \
    "{\"format\": \"fanout-schedule/1\", \"collective\": \"" collective                            \
    "\", \"pes\": 2, \"chunks\": 1, \"steps\": [" lists "]}"
#define WAIT(pe) "{\"do\": \"wait\", \"pe\": " #pe "}"
#define SIGNAL(pe) "{\"do\": \"signal\", \"pe\": " #pe "}"
#define PUT(pe, from) "{\"do\": \"put\", \"pe\": " #pe ", \"to\": \"dst\", \"from\": \"" from "\"}"
#define COPY "{\"do\": \"copy\", \"to\": \"dst\", \"from\": \"src\"}"

static void a_wrong_schedule_opens_at_its_counterexample(void **state)
{
    (void)state;
    static const struct {
        const char *collective, *file, *fault, *seen;
    } CASES[] = {
        {"bcast",
         SCHEDULE("bcast", "[" PUT(1, "dst") "," SIGNAL(1) "," WAIT(1) "," SIGNAL(
                               1) "],"
                                  "[" WAIT(0) "," WAIT(0) "," SIGNAL(0) "]"),
         "deadlock",
         "10 µs|wrong: it never ends|PE 0, step 2: wait for PE 1, for ever · holds 100% of the "
         "data|PE 1, step 1: wait for PE 0, for ever"},
        {"reduce", SCHEDULE("reduce", "[" COPY "," WAIT(1) "],[" PUT(0, "src") "," SIGNAL(0) "]"),
         "race", "10 µs|wrong|PE 1, step 0: put src[0:2000] to dst[0:2000] on PE 0"},
        {"reduce", SCHEDULE("reduce", "[" WAIT(1) "],[" PUT(0, "src") "," SIGNAL(0) "]"),
         "missing contribution", "10 µs|wrong|PE 1, step 0: put"},
        {"bcast", SCHEDULE("bcast", "[" PUT(1, "dst") "],[]"), "put with no signal",
         "10 µs|wrong|PE 0, step 0: put"},
        {"bcast", SCHEDULE("bcast", "[],[]"), "unwritten result",
         "0 µs|wrong|PE 1 has finished · holds 0% of the data"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        char line[200];
        write_file("wrong.json", CASES[i].file);
        snprintf(line, sizeof line,
                 "show --algorithms wrong.json,star --pes 2 --collective %s" TEXTBOOK
                 "--out p.html",
                 CASES[i].collective);
        const finished f = expect_exit(1, run_line(line));
        assert_holds(f.err, CASES[i].fault);
        assert_int_equal(occurrences(f.out, "valid and correct"), 1);
        const char *const seen =
            use_page("see('#time, .wrong .total, .wrong .activity');"
                     "press('e'); see('.wrong .activity'); see('.counterexample')");
        assert_holds(seen, CASES[i].seen);
        assert_holds(seen, CASES[i].fault);
    }
}

static void names_stay_text(void **state)
{
    (void)state;
#define NAME "<!--<script></script><img src=x onerror=console.log(1)>\"&amp;.json"
    expect_exit(0, shell("mkdir '<!--<script><'"));
    write_file(NAME, SCHEDULE("bcast", "[" WAIT(1) "],[]"));
    expect_exit(1, fanout("show", "--algorithm", NAME, "--pes", "2", "--out", "p.html"));
    const char *const seen = use_page("see('title, h2, .counterexample, img')");
    assert_int_equal(occurrences(seen, NAME), 3);
    assert_int_equal(occurrences(seen, "|"), 2);
}

static void what_is_too_large_is_refused(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"--algorithm star --pes 1025", "limit of 1024 for a page"},
        {"--algorithm ring --collective allreduce --pes 1024", "an estimated"},
        {"--algorithms ring:segment=2,ring:segment=4 --size 32K", "limit of 1048576 for a page"},
        {"--algorithm pairwise --collective alltoall --topology ring:300", "4194304 hops"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        char line[200];
        snprintf(line, sizeof line, "show %s --out p.html", CASES[i][0]);
        assert_holds(expect_exit(2, run_line(line)).err, CASES[i][1]);
    }
    assert_int_equal(count_paths("*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_keys_step_through_time),
        test_in_folder(the_pointer_picks_a_time_and_a_pe),
        test_in_folder(two_algorithms_play_on_one_clock),
        test_in_folder(the_drawings_follow_the_time_and_come_back),
        test_in_folder(every_collective_ends_with_its_result),
        test_in_folder(a_wrong_schedule_opens_at_its_counterexample),
        test_in_folder(names_stay_text),
        test_in_folder(what_is_too_large_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
