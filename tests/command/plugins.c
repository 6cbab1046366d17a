/* Plug-ins: compiling, caching, and the handling of faulty ones. */
#include "base/memory.h"
#include "base/text.h"
#include "tests/support/sweep.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TREE ".abi = FO_ABI, .name = \"p\", .tree = tree"
#define STEPS ".abi = FO_ABI, .name = \"p\", .collectives = FO_BCAST, .steps = steps"

/* Writes a plug-in whose tree runs `action` and then builds a chain, and whose steps only run
 * `action`. */
static void write_plugin(const char *before, const char *action, const char *fields)
{
    char *text =
        text_format("#include <fanout.h>\n#include <stdlib.h>\n#include <unistd.h>\n%s\n"
                    "static void tree(fo_tree *t, const fo_call *c) { fo_schedule *s = 0; %s;\n"
                    "  for (int i = 1; i < c->pes; i++) fo_edge(t, i - 1, i); }\n"
                    "static void steps(fo_schedule *s, const fo_call *c) { fo_tree *t = 0; %s; }\n"
                    "FO_ALGORITHM = {%s};\n",
                    before, action, action, fields);
    write_file("p.c", text);
    free(text);
    char *folder = getcwd(NULL, 0);
    require(folder, "out of memory");
    setenv("XDG_CACHE_HOME", folder, 1);
    free(folder);
}

static finished verify(void)
{
    return run_line("verify --algorithms p.c --pes 4 --sizes 8");
}

static void a_fault_fails_only_its_own_points(void **state)
{
    (void)state;
    static const struct {
        const char *before, *action, *fields, *timeout, *words;
    } CASES[] = {
        {"", "*(volatile int *)0 = 1", TREE, "30", "p.c crashed with signal 11"},
        {"", "exit(0)", TREE, "30", "p.c called exit(0)"},
        {"", "for (;;) {}", TREE, "0.2", "p.c did not finish"},
        {"", "pause()", TREE, "0.2", "p.c did not finish"},
        {"", "for (;;) fo_edge(t, 0, 1)", TREE, "30", "p.c: PE 1 has two parents"},
        {"", "for (;;) fo_next_tree(t)", TREE, "30", "limit of 64 trees"},
        {"", "for (;;) fo_signal(s, 1)", STEPS, "30", "p.c"},
        {"", "for (;;) fo_workspace(t, 1, 1 << 26)", TREE, "30", "p.c"},
        {"__attribute__((constructor)) static void early(void) { abort(); }", "", TREE, "30",
         "while it was loaded, p.c crashed"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char out[] = {(char)('a' + i), '\0'};
        write_plugin(CASES[i].before, CASES[i].action, CASES[i].fields);
        expect_exit(1, fanout("run", "--algorithms=p.c,star", "--pes=4", "--sizes=8", "--no-plots",
                              "--timeout", CASES[i].timeout, "--out", out));
        const results *r = rows_in(out);
        assert_int_equal(r->count, 2);
        assert_holds(r->rows[0].note, CASES[i].words);
        assert_null(strstr(r->rows[0].note, "limit of 30 s"));
        assert_int_equal(r->rows[0].status, ROW_FAILED);
        assert_int_equal(r->rows[1].status, ROW_OK);
    }
}

static void a_plugin_takes_order_unless_it_has_its_own(void **state)
{
    (void)state;
    static const char SHOW[] = "show --topology fattree:4 --set 0+4+1 --algorithm";
    char line[120];
    write_plugin("", "if (fo_group(c, 1, 0) != fo_group(c, 0, 0)) abort()", TREE);
    snprintf(line, sizeof line, "%s p.c:order=locality", SHOW);
    assert_holds(expect_exit(0, run_line(line)).out, "p.c:segment=0:window=4:order=locality");
    write_plugin("", "if (fo_value(c, \"order\") != 3) abort()",
                 TREE ", .parameters = {{\"order\", \"its own\", 1, 1, 9}}");
    assert_holds(expect_exit(2, run_line(line)).err, "p.c: order: ");
    snprintf(line, sizeof line, "%s p.c:order=3", SHOW);
    assert_holds(expect_exit(0, run_line(line)).out, "p.c:order=3:segment=0:window=4\n");
}

static void a_file_that_cannot_be_used_is_bad_input(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"nonsense here", TREE, "p.c:4:"},
        {"", ".abi = 99", "built for ABI 99"},
        {"", TREE ", .steps = steps", "exactly one of"},
        {"", ".abi = FO_ABI, .name = \"p\", .steps = steps", ".collectives"},
        {"", TREE ", .parameters = {{.name = \"k\", .usual = 2}}", ".usual <= .most"},
        {"#define fo_plugin_algorithm other", TREE, "does not export fo_plugin_algorithm"},
        {"#define fo_plugin_algorithm fo_plugin_topology", TREE, "is a topology plug-in"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_plugin(CASES[i][0], "", CASES[i][1]);
        assert_holds(expect_exit(2, verify()).err, CASES[i][2]);
    }
}

static void the_cache_is_private_and_follows_included_files(void **state)
{
    (void)state;
    write_file("local.h", "#define DEED\n");
    write_plugin("#include \"local.h\"", "DEED", TREE);
    started together[3];
    for (size_t i = 0; i < LENGTH(together); i++)
        together[i] = start_line("verify --algorithms p.c --pes 4 --sizes 8");
    for (size_t i = 0; i < LENGTH(together); i++)
        expect_exit(0, finish_fanout(together[i]));
    assert_int_equal(count_paths("fanout/*"), 1);
    struct stat facts;
    assert_int_equal(stat("fanout", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0700);
    write_file("local.h", "#define DEED abort()\n");
    expect_exit(1, verify());
    assert_int_equal(count_paths("fanout/*"), 2);
}

static void a_cache_that_others_can_write_is_not_used(void **state)
{
    (void)state;
    write_plugin("", "", TREE);
    assert_int_equal(mkdir("fanout", 0700) | chmod("fanout", 0777), 0);
    expect_exit(0, verify());
    assert_int_equal(count_paths("fanout/*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(a_fault_fails_only_its_own_points),
        test_in_folder(a_plugin_takes_order_unless_it_has_its_own),
        test_in_folder(a_file_that_cannot_be_used_is_bad_input),
        test_in_folder(the_cache_is_private_and_follows_included_files),
        test_in_folder(a_cache_that_others_can_write_is_not_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
