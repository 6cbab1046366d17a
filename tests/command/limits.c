/* Past each limit of docs/reference/limits.md, the refusal names it, within little memory. */
#include "base/memory.h"
#include "core/algorithm.h"
#include "tests/support/sweep.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

/* A sanitizer maps terabytes. The cap on processor time ends a loop that would take hours. */
#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static const bool IS_CAPPED = false;
#else
static const bool IS_CAPPED = true;
#endif

typedef struct limit {
    const char *make; /* a line of the shell that prints x.json, or NULL */
    const char *line, *words;
} limit;

#define TIMES(count, text) "yes '" text "' | head -n " #count " | tr -d '\\n';"
#define VERIFY "verify --algorithms ring "

static const limit LIMITS[] = {
    {"truncate -s 513M x.json", "run x.json", "limit of 512 MiB for a file"},
    {"echo '{\"pes\":';" TIMES(99999, "["), "run x.json",
     "x.json:2: lists and objects nest deeper than the limit of 64"},
    {TIMES(99999, "/* "), "run x.json", "never closed"},
    {TIMES(99999, ","), "compare x.json", "limit of 16384 fields"},
    {NULL, VERIFY "--pes 16777217", "the most is 16777216"},
    {NULL, VERIFY "--topology mesh:4097x4096", "limit of 16777216 PEs"},
    {NULL, VERIFY "--set 0:1M:17", "limit of 16777216 PEs"},
    {NULL, VERIFY "--topology hwloc:core:1025", "no count above 1024"},
    {NULL, "run --backend epiphany-emu --topology mesh:64x64", "limit of 64 on epiphany-emu"},
    {NULL, "run --backend shm --pes 1025", "limit of 1024 on shm"},
    {NULL, "run --backend shm --pes 1025 --dry-run", "limit of 1024 on shm"},
    {NULL, "show --algorithm pairwise --collective allreduce --pes 64K --out x.svg",
     "limit of 1024 for pictures"},
    {NULL, VERIFY "--topology torus:1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x2",
     "limit of 24 dimensions"},
    {"echo '{\"format\":\"fanout-topology/1\",\"pes\":1,\"links\":[],\"coords\":[[';" TIMES(
         24, "0,") "echo 0]]}",
     VERIFY "--topology x.json", "limit of 24 dimensions"},
    {"yes title | head -n 100; echo collective,algorithm,pes,bytes,median_us,timing",
     "compare x.json", "limit of 99 rows above the header"},
    {NULL, VERIFY "--topology hypercube:25", "give its dimensions, at most"},
    {"echo '{\"format\":\"fanout-topology/1\",\"pes\":\"16M\",\"switches\":\"16M\",\"links\":[]}'",
     VERIFY "--topology x.json", "need 33554431 links"},
    {"echo '{\"format\":\"fanout-tree/1\",\"pes\":1,\"trees\":[';" TIMES(65, "{},") "echo ]}",
     "verify --algorithms x.json", "1 to 64 trees"},
    {"echo "
     "'{\"format\":\"fanout-schedule/"
     "1\",\"collective\":\"bcast\",\"pes\":1,\"chunks\":\"17M\",\"steps\":[[]]}'",
     "verify --algorithms x.json", "the most is 16777216"},
    {"echo '{\"format\":\"fanout-tuning/1\",\"rules\":[';" TIMES(10001, "{},") "echo ]}",
     "run --tuning x.json", "1 to 10000 rules"},
    {NULL, "run --sizes 1025G", "is too large"},
    {NULL, "run --sizes 0..1M+1", "limit of 1048576 values"},
    {NULL, "run --algorithms ring:segment=0..64K+1", "limit of 65536 variants"},
    {NULL, "run --pes 1..1M", "limit of 1000000 points"},
    {NULL, "run --launches 1001", "the most is 1000"},
    {NULL, "run --iterations 10000001", "the most is 10000000"},
    {NULL, "run --timeout 1000001", "up to 1000000"},
};

/* These take seconds under a sanitizer, or are refused only for lack of memory. */
static const limit CAPPED_LIMITS[] = {
    {NULL, "verify --algorithms ring:segment=1 --pes 2 --sizes 1G", "limit of 67108864 steps"},
    {NULL, "verify --algorithms pairwise --collective allreduce --pes 64K --sizes 1M",
     "limit of 67108864 steps"},
    {"echo '{\"pes\":[';" TIMES(8000000, "{},") "echo ]}", "run x.json", "MiB of memory, and"},
    {"echo '{\"pes\":[';" TIMES(3000000, "{},") "echo ]}", "run x.json", "out of memory"},
    {"echo collective,algorithm,pes,bytes,median_us,timing; yes a,a,1,1,1,a | head -n 4200000",
     "compare x.json", "out of memory"},
    {NULL, "run /dev/zero", "out of memory"},
    {NULL, "run --algorithms ring --pes 16M --sizes 8", "cannot fit in memory"},
};

static void assert_refused(const limit *l)
{
    if (l->make)
        expect_exit(0, shell("(%s) >x.json", l->make));
    const finished result = shell("ulimit -t 100; %s exec '%s/bin/fanout' %s",
                                  IS_CAPPED ? "ulimit -v 262144;" : "", FANOUT_BUILD, l->line);
    assert_holds(result.err, l->words);
    assert_int_equal(result.status, 2);
}

static void each_limit_is_named(void **state)
{
    (void)state;
    for (size_t i = 0; i < LENGTH(LIMITS); i++)
        assert_refused(&LIMITS[i]);
    for (size_t i = 0; IS_CAPPED && i < LENGTH(CAPPED_LIMITS); i++)
        assert_refused(&CAPPED_LIMITS[i]);
}

static void a_long_sweep_is_announced(void **state)
{
    (void)state;
    const char *const said =
        expect_exit(0, run_line("run --dry-run --algorithms all --pes 4096")).err;
    assert_holds(said, "GiB of memory; among its slowest points is scatter-ring on 4096 PEs");
    assert_holds(
        expect_exit(0, run_line("run --dry-run --backend shm --pes 2 --launches 1000")).err,
        "this sweep may take roughly");
    assert_string_equal(expect_exit(0, run_line("run --dry-run --pes 64")).err, "");
    assert_string_equal(
        expect_exit(0, run_line("run --dry-run --algorithms binomial,star --pes 4096")).err, "");
}

static void the_estimated_steps_are_near_the_recorded_ones(void **state)
{
    (void)state;
    const char *const specs[] = {"star", "binomial", "ring:segment=64", "scatter-ring",
                                 "circulant"};
    topology t;
    pe_set set;
    assert_ok(topology_open("full:100", &(topology_options){0}, &t, &error));
    assert_ok(set_open_first(100, &t, &set, &error));
    const request r = {FO_BCAST, &set, .root = 7, .count = 4096, .element_size = 1};
    for (size_t i = 0; i < LENGTH(specs); i++) {
        algorithm *a;
        schedule s;
        assert_ok(algorithm_open(specs[i], NULL, &a, &error));
        assert_ok(algorithm_record(a, &r, &s, &error));
        assert_in_range((uint64_t)algorithm_estimate_steps(a, &r), schedule_length(&s) / 2,
                        schedule_length(&s) * 2);
        schedule_free(&s);
        algorithm_close(a);
    }
    set_close(&set);
    topology_close(&t);
}

/* So many rows would fill a gigabyte, so they are only claimed. */
static void rows_are_limited(void **state)
{
    (void)state;
    results r = {.count = MAX_RESULT_ROWS};
    assert_fails(results_add(&r, &(result_row){0}, &error), FO_TOO_LARGE, "limit of 4194304 rows");
}

/* The bound's routes are found without a cache entry for each node of the machine. */
static void a_small_set_has_the_same_bound_on_a_huge_machine(void **state)
{
    (void)state;
    expect_exit(0, run_line("run --no-plots --out out --topology mesh:8,mesh:65536 --set 0+3+7 "
                            "--algorithms star --sizes 8K"));
    const results *const r = rows_in("out");
    assert_int_equal(r->count, 2);
    assert_true(r->rows[0].bound_us > 7);
    assert_close(r->rows[1].bound_us, r->rows[0].bound_us);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(each_limit_is_named),
        test_in_folder(a_long_sweep_is_announced),
        cmocka_unit_test(the_estimated_steps_are_near_the_recorded_ones),
        cmocka_unit_test(rows_are_limited),
        test_in_folder(a_small_set_has_the_same_bound_on_a_huge_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
