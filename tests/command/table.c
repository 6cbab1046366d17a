#include "tests/support/sweep.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define FIRST_CONFIG FANOUT_SOURCE "/configs/parallella-bcast.json"
#define HEADER "collective,algorithm,topology,pes,root,bytes,median_us,timing\n"

static const char *table(const char *line)
{
    return expect_exit(0, run_line(line)).out;
}

/* What `fanout table r` prints on a terminal of so many columns. */
static const char *on_terminal(unsigned short columns)
{
    static char text[4096];
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    require(terminal >= 0 && unlockpt(terminal) == 0 &&
                ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_col = columns}) == 0,
            "there is no pseudo-terminal");
    expect_exit(0, finish_fanout(start_fanout(WORDS("table", "r"), ptsname(terminal))));
    size_t length = 0;
    for (ssize_t got; (got = read(terminal, text + length, sizeof text - 1 - length)) > 0;)
        length += (size_t)got;
    close(terminal);
    text[length] = '\0';
    for (const char *line = text; *line; line = strchr(line, '\n') + 1)
        require(strcspn(line, "\r") <= columns, "a line is too wide in:\n%s", text);
    return text;
}

static void the_first_table_is_one_block(void **state)
{
    (void)state;
    const char *const config = FIRST_CONFIG;
    const char *const piped = expect_exit(0, fanout("run", config, "--no-plots", "--out=r")).out;
    assert_int_equal(occurrences(piped, "bytes"), 1);
    assert_holds(piped, " ring:segment=512 ");
    const char *const text = on_terminal(80);
    assert_int_equal(occurrences(text, "bytes"), 1);
    assert_holds(text, "\n8 KiB ");
    assert_int_equal(occurrences(on_terminal(50), "bytes"), 2);
}

static void run_and_table_print_the_same(void **state)
{
    (void)state;
    write_file("mine.json",
               "{\"format\": \"fanout-tree/1\", \"pes\": 2, \"children\": {\"0\": [1]}}");
    char *const ran =
        strdup(table("run --pes 2 --sizes 8,1K --algorithms ./mine.json:segment=64,star "
                     "--no-plots --out r --format latex"));
    assert_holds(ran, "size & mine.json:segment=64 & star \\\\\n");
    assert_string_equal(table("table r --format latex"), ran);
    free(ran);
    assert_holds(table("run --resume --no-plots --out r --format markdown"), "| 1 KiB | ");
    assert_holds(expect_exit(2, run_line("run --dry-run --format latex")).err, "--dry-run");
}

static void write_two_roots(void)
{
    write_file("r.csv", HEADER "bcast,a,parallella,4,0,8,1,modelled\n"
                               "bcast,b,parallella,4,0,8,2,modelled\n"
                               "bcast,a,parallella,4,0,16,8,modelled\n"
                               "bcast,b,parallella,4,0,16,2,modelled\n"
                               "bcast,a,parallella,4,1,8,4,modelled\n"
                               "bcast,b,parallella,4,1,8,8,modelled\n"
                               "bcast,a,parallella,4,1,16,2,modelled\n"
                               "bcast,b,parallella,4,1,16,2,modelled\n");
}

static void flags_choose_what_the_cells_hold(void **state)
{
    (void)state;
    write_two_roots();
    const char *out =
        table("table r.csv --format markdown --where root=0 --baseline b --label a=Ours");
    assert_holds(out, "Speed-up over b for bcast on 4 PEs (parallella, root 0)");
    assert_holds(out, "| size | Ours | b |\n|---:|---:|---:|\n"
                      "| 8 B | **2.00** | 1.00 |\n| 16 B | 0.25 | **1.00** |\n");
    out = table("table r.csv --format markdown --over root");
    assert_holds(out, "geometric mean over 2 roots");
    assert_holds(out, "| 8 B | **2.000** | 4.000 |\n| 16 B | 4.000 | **2.000** |\n");
    out = table("table r.csv --format markdown --x root --unit cycles");
    assert_holds(out, "Time in cycles for bcast of 8 B");
    assert_holds(out, "| 1 | **2400** | 4800 |\n");
}

static void a_speed_up_needs_the_baselines_time(void **state)
{
    (void)state;
    table("run --pes 4 --collective bcast,barrier --sizes 8,16 --algorithms star,dissemination "
          "--no-plots --out r");
    const char *const out = table("table r --baseline dissemination");
    assert_holds(out, "bcast on 4 PEs; sim, full, root 0: modelled time in us\n");
    assert_holds(out, "and speed-up over dissemination\n");
    assert_holds(
        expect_exit(2, run_line("table r --baseline dissemination --where collective=bcast")).err,
        "the baseline dissemination has no time: ");
}

static void means_over_unlike_machines_share_a_table(void **state)
{
    (void)state;
    table("run --topology mesh:2x2,mesh:2x3 --set rect:all --root all --sizes 8,16 --algorithms "
          "star,ring --no-plots --out r");
    assert_holds(expect_exit(0, run_line("table r --out all.tex")).err, "--over set,root");
    const char *const out = table("table r --over root,set --format latex");
    assert_int_equal(occurrences(out, "\\toprule"), 1);
    assert_holds(out, "for bcast (sim, geometric means). Times are modelled.");
    assert_holds(out, "mesh:2x2,\\\\9 sets");
    assert_holds(out, "mesh:2x3,\\\\18 sets");
}

static void the_ending_of_out_gives_the_format(void **state)
{
    (void)state;
    write_two_roots();
    assert_string_equal(table("table r.csv --out my_times.tex"), "");
    assert_holds(text_in("my_times.tex"), "\\label{tab:my-times}");
    assert_holds(text_in("my_times.tex"), "\\label{tab:my-times-2}");
    table("table r.csv --out t.md");
    assert_holds(text_in("t.md"), "| size | a | b |");
}

static void bad_input_is_named_and_writes_nothing(void **state)
{
    (void)state;
    write_two_roots();
    write_file("other.csv", HEADER "bcast,a,mesh,4,0,8,1,modelled\n");
    static const char *const CASES[][2] = {
        {"table r.csv --out t.pdf", "give --format"},
        {"table r.csv --out t.tex --baseline c", "unknown baseline \"c\""},
        {"table r.csv --out t.tex --x rot", "did you mean \"root\""},
        {"table r.csv --format html", "--format: unknown value"},
        {"table other.csv --unit cycles", "the clock of mesh is not known"},
        {"table r.csv --format text --out r.csv", "is part of the results"}};
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_holds(expect_exit(2, run_line(CASES[i][0])).err, CASES[i][1]);
    assert_int_equal(count_paths("t.*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(the_first_table_is_one_block),
        test_in_folder(run_and_table_print_the_same),
        test_in_folder(flags_choose_what_the_cells_hold),
        test_in_folder(a_speed_up_needs_the_baselines_time),
        test_in_folder(means_over_unlike_machines_share_a_table),
        test_in_folder(the_ending_of_out_gives_the_format),
        test_in_folder(bad_input_is_named_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
