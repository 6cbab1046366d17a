/* Each bad input, with its exact diagnostic. Nothing may be printed, run or made. */
#include "base/memory.h"
#include "tests/support/sweep.h"

#include <stdio.h>

typedef struct refusal {
    const char *input, *diagnostic;
} refusal;

static const refusal LINES[] = {
    {"rnu", "unknown command \"rnu\"; did you mean \"run\"?"},
    {"run --size 8", "unknown flag \"--size\"; did you mean \"--sizes\"?"},
    {"run --sizes", "--sizes needs a value: --sizes LIST"},
    {"run --sizes --dry-run", "--sizes needs a value: --sizes LIST"},
    {"run --pes 2 --pes=4", "--pes is given twice"},
    {"run --dry-run=yes", "--dry-run takes no value"},
    {"run a.json b.json", "unexpected \"b.json\"; usage: fanout run [CONFIG.json] [FLAGS]"},
    {"run missing.json", "cannot read missing.json: No such file or directory"},
    {"run --format xml",
     "--format: unknown value \"xml\"; use one of: table, markdown, latex, csv"},
    {"run --sizes -8", "--sizes: -8 is negative; the least is 0"},
    {"run --sizes 8,,16", "--sizes: a value is empty"},
    {"run --sizes 1K..8", "--sizes: the range 1K..8 runs backwards; put the lower end first"},
    {"run --sizes 1..1M+1,1..8+1", "--sizes: the list has more than the limit of 1048576 values"},
    {"run --name \xFF", "--name: a value is not UTF-8 text"},
    {"run --backend smi", "--backend: unknown backend \"smi\"; did you mean \"sim\"?"},
    {"run --topology mseh:4x4", "--topology: unknown topology \"mseh\"; did you mean \"mesh\"?"},
    {"run --algorithms binomal",
     "--algorithms: unknown algorithm \"binomal\"; did you mean \"binomial\"?"},
    {"run --algorithms ring:segmnt=4",
     "--algorithms: ring: unknown parameter \"segmnt\"; did you mean \"segment\"?"},
    {"run --topology parallella --pes 17",
     "--pes: 17 PEs do not fit the topology parallella, which has 16"},
    {"run --topology parallella --set 2:4:5",
     "--set: set 2:4:5: PE 18 is outside the topology parallella, whose PEs are 0 to 15"},
    {"run --set 0,1,4",
     "--set: commas separate one set from the next; join the PEs of a set with +, as in 0+1+4+5"},
    {"run --set {\"strat\":1}", "--set: unknown key \"strat\"; did you mean \"start\"?"},
    {"run --np 4", "unknown flag \"--np\"; did you mean \"--pes\"?"},
    {"run --mode x", "--mode: unknown mode \"x\"; use one of: latency, throughput"},
    {"verify t.c",
     "t.c is a plug-in, not a config; give it with --algorithms, or a topology with --topology"},
    {"run --algorithms knomial:radix=2,4",
     "--algorithms: unknown algorithm \"4\"; a comma starts the next item, so use a range, as in "
     "radix=2..4, or repeat the name"},
    {"run --algorithms knomial:radix=2,segment=4",
     "--algorithms: unknown algorithm \"segment=4\"; a comma starts the next item, so join "
     "parameters with a colon"},
    {"run --topology mesh:4,4", "--topology: unknown topology \"4\"; a comma starts the next item, "
                                "so join extents with x, as in mesh:4x4"},
    {"run --pes 4 --set 0+1", "--set: pes is given too; keep only one of the two"},
    {"run --pes 2,4 --root 4",
     "--root: root 4 is outside the set, whose positions run from 0 to 3"},
    {"run --collective reduce --sizes 8,6",
     "--sizes: 6 B is not a whole number of float elements; use a multiple of 4"},
    {"run --collective reduce --op bxor",
     "--op: bxor is not defined on float, which takes: max, min, sum, prod"},
    {"run --collective allreduce --type bool",
     "--type: sum is not defined on bool, which takes: land, lor, lxor"},
    {"run --pes 1..1M",
     "the sweep has more than the limit of 1000000 points; shorten a list or a range"},
    {"run --pes 1M --root all --sizes 8",
     "the sweep has more than the limit of 1000000 points; shorten a list or a range"},
    {"run --costs latncy_us=1",
     "--costs: unknown cost \"latncy_us\"; did you mean \"latency_us\"?"},
    {"run --mode fast", "--mode: unknown mode \"fast\"; use one of: latency, throughput"},
    {"run --launches 0", "--launches: 0 is too small; the least is 1"},
    {"run --timeout 0", "--timeout: 0 is out of range; give seconds above 0, up to 1000000"},
    {"run --resume", "--resume needs --out, the folder to finish"},
    {"run --resume --out gone",
     "there is no sweep to resume: gone/run.json: No such file or directory"},
    {"list", "list needs algorithms|topologies|backends|ops|types|collectives"},
    {"list algoritms", "unknown list \"algoritms\"; did you mean \"algorithms\"?"},
    {"list ops --collective bcast", "--collective applies only to `list algorithms`"},
};

static const refusal FILES[] = {
    {"{\n\"size\": 8}", "c.json:2: unknown key \"size\"; did you mean \"sizes\"?"},
    {"{\"pes\": 2,\n\"PES\": 4}", "c.json:2: the key \"pes\" is given twice"},
    {"{\"np\": 4}", "c.json:1: unknown key \"np\"; did you mean \"pes\"?"},
    {"{\"set\": 4}", "c.json:1: a set is a string such as \"0:2:8\", an object or a list of PEs; "
                     "for a count of PEs use \"pes\""},
    {"{\"algorithms\": [\"binomial,ring\"]}",
     "c.json:1: algorithms: unknown algorithm \"binomial,ring\"; in a JSON list each string is one "
     "item, so split it at its commas"},
    {"{\"algorithms\": \"c\"}",
     "c.json:1: algorithms: unknown algorithm \"c\"; did you mean the file c.json?"},
    {"{\"format\": \"fanout-tree/1\"}",
     "c.json:1: this is a fanout-tree/1 file, not a config; give it with --algorithms"},
    {"{\"format\": \"fanout-topology/1\"}",
     "c.json:1: this is a fanout-topology/1 file, not a config; give it with --topology"},
    {"{\"format\": \"fanout-run/1\"}", "c.json:1: the key \"config\" is missing"},
    {"{\"format\": \"fanout-config/2\"}",
     "c.json:1: format: a file of format \"fanout-config/1\" is needed here"},
    {"{\"algorithms\": [\n\"star\",\n\"rign\"]}",
     "c.json:3: algorithms: unknown algorithm \"rign\"; did you mean \"ring\"?"},
    {"{\"sizes\": [8,\n-1]}", "c.json:2: sizes: -1 is negative; the least is 0"},
    {"{\"sizes\": [8,\ntrue]}", "c.json:2: sizes: expected a string, a number, or a list of them"},
    {"{\"sizes\": []}", "c.json:1: sizes: the list is empty; give at least one value"},
    {"{\"pes\": 2.5}", "c.json:1: pes: 2.5 is not a whole number"},
    {"{\"launches\": [1, 2]}", "c.json:1: launches: expected one string or number"},
    {"{\"costs\": [1]}", "c.json:1: costs: expected an object, a file or key=value,..."},
    {"{\"name\": \"a\\nb\"}", "c.json:1: name: a value holds a line break or another control code"},
    {"{\"pes\": 2,\n\"set\": [0, 1]}", "c.json:2: set: pes is given too; keep only one of the two"},
    {"{\"topology\": \"ring:4\",\n\"set\": [0, 4]}",
     "c.json:2: set: set 0+4: PE 4 is outside the topology ring:4, whose PEs are 0 to 3"},
    {"{\"set\": \"0:2:3\",\n\"root\": 4}",
     "c.json:2: root: root 4 is outside the set, whose positions run from 0 to 2"},
};

static void assert_refused(const char *line, const char *diagnostic)
{
    finished result = run_line(line);
    char wanted[512];
    snprintf(wanted, sizeof wanted, "fanout: %s\n", diagnostic);
    assert_string_equal(result.err, wanted);
    assert_int_equal(result.status, 2);
    assert_string_equal(result.out, "");
    assert_int_equal(count_paths("*/"), 0);
}

static void bad_lines_are_named(void **state)
{
    (void)state;
    for (size_t i = 0; i < LENGTH(LINES); i++)
        assert_refused(LINES[i].input, LINES[i].diagnostic);
}

static void bad_files_are_named_with_their_line(void **state)
{
    (void)state;
    for (size_t i = 0; i < LENGTH(FILES); i++) {
        write_file("c.json", FILES[i].input);
        assert_refused("run c.json", FILES[i].diagnostic);
    }
}

#define TREE(children) "{\"format\": \"fanout-tree/1\", \"pes\": 2, \"children\": " children "}"
#define GRAPH(to)                                                                                  \
    "{\"format\": \"fanout-topology/1\", \"pes\": 2, \"links\": [{\"from\": 0, \"to\": " to "}]}"

static void nodes_out_of_range_lead_to_the_fix(void **state)
{
    (void)state;
    write_file("child.json", TREE("{\"1\": [2]}"));
    write_file("parent.json", TREE("{\"2\": [1]}"));
    write_file("graph.json", GRAPH("2"));
    assert_holds(expect_exit(2, run_line("verify --algorithms child.json")).err, "count from 0");
    assert_holds(expect_exit(2, run_line("verify --algorithms parent.json")).err, "count from 0");
    assert_holds(expect_exit(2, run_line("verify --topology graph.json")).err, "\"switches\"");
}

static void no_input_is_overwritten(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {
        {"", "config", "{}"},
        {"--algorithms", "algorithm", TREE("{\"0\": [1]}")},
        {"--topology", "topology", GRAPH("1")},
        {"--costs", "costs", "{\"format\": \"fanout-costs/1\", \"latency_us\": 1}"},
        {"--tuning", "tuning",
         "{\"format\": \"fanout-tuning/1\", \"rules\": [{\"collective\": \"bcast\", \"hosts\": "
         "\"any\", \"pes\": 2, \"bytes\": 0, \"algorithm\": \"star\"}]}"}};
    for (size_t i = 0; i < 2 * LENGTH(CASES); i++) {
        const char *const *const c = CASES[i / 2];
        char line[128], wanted[128];
        write_file("in.json", c[2]);
        snprintf(line, sizeof line, "%s%s%s in.json%s --out ./in.json",
                 i % 2 ? "search --trials 1" : "show", *c[0] ? " " : "", c[0],
                 strcmp(c[1], "algorithm") != 0 ? " --algorithms star" : "");
        snprintf(wanted, sizeof wanted,
                 "--out: ./in.json is the %s file that is read; name another file", c[1]);
        assert_refused(line, wanted);
        assert_string_equal(text_in("in.json"), c[2]);
    }
}

/* These name figures that differ between machines. */
static void sizes_past_the_machine_are_named(void **state)
{
    (void)state;
    assert_holds(expect_exit(2, run_line("run --sizes 99999999999999999999")).err,
                 "--sizes: 99999999999999999999 is too large; the most is ");
    assert_holds(expect_exit(2, run_line("run --backend shm --pes 64 --sizes 8,1T")).err,
                 sizeof(size_t) > 4 ? "cannot fit in memory: bcast of 1 TiB on 64 PEs needs "
                                    : "1T is too large");
    assert_int_equal(count_paths("*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(bad_lines_are_named),
        test_in_folder(bad_files_are_named_with_their_line),
        test_in_folder(nodes_out_of_range_lead_to_the_fix),
        test_in_folder(no_input_is_overwritten),
        test_in_folder(sizes_past_the_machine_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
