/* Every variant of every built-in, on every transport, with checked data. */
#include "base/memory.h"
#include "core/collective.h"
#include "tests/mpi/support/sweeps.h"
#include "tests/support/refusals.h"
#include "topo/ranks.h"

#include <stdio.h>

/* The variants of all collectives share a launch, and each is skipped where it does not serve. */
static const char *sampled_variants(unsigned one_in)
{
    static char list[1 << 15];
    strcpy(list, "binomial");
    for_each_collective (collective) {
        strings specs = every_variant(collective);
        for (size_t i = 0; i < specs.count; i++)
            if (sampled(one_in))
                text_append(list, sizeof list, ",%s", specs.items[i]);
        strings_free(&specs);
    }
    assert_true(strlen(list) + 1 < sizeof list);
    return list;
}

/* With MPIR_CVAR_NOLOCAL, MPICH puts every rank on a host of its own. */
static bool has_host_per_rank;

/* The topology that the algorithms saw, with the CPUs that run.json gives for the set. */
static void open_as_placed(test_machine *st, const json_t *sets, size_t pes)
{
    rank_location locations[8] = {0};
    const json_t *described = NULL;
    for (size_t i = 0; json_array_size(json_object_get(described, "placement")) != pes; i++) {
        require(i < json_array_size(sets) && pes <= LENGTH(locations), "no set has %zu PEs", pes);
        described = json_object_get(json_array_get(sets, i), "backend");
    }
    for (size_t pe = 0; pe < pes; pe++)
        locations[pe] =
            (rank_location){.host = has_host_per_rank ? (int)pe : 0,
                            .cpu = (int)json_integer_value(of_pe(described, pe, "core"))};
    assert_ok(ranks_open(locations, (int)pes, &(topology_options){0}, &st->topology, &error));
    assert_ok(set_open_first((int)pes, &st->topology, &st->set, &error));
}

/* A row is skipped exactly if its spec is for another collective, or a refusal is expected. */
static void check_row(const result_row *row, const json_t *sets)
{
    fo_collective collective;
    algorithm *a;
    test_machine st;
    assert_ok(collective_find(row->collective, &collective, &error));
    assert_ok(algorithm_open(row->algorithm, NULL, &a, &error));
    open_as_placed(&st, sets, row->pes);
    const size_t count = row->bytes / (collective_reduces(collective) ? sizeof(float) : 1);
    const char *const refusal =
        algorithm_serves(a, collective, &error) != FO_OK
            ? error.text
            : expected_refusal(row->algorithm, request_for(&st, collective, (int)row->root, count));
    require(refusal ? row->status == ROW_SKIPPED && find_text(row->note, refusal)
                    : row->status == ROW_OK && row->time.samples == 1,
            "%s %s on %s, %s, should be %s: %s", row->algorithm, row->collective, row->set,
            row->transport, refusal ? "refused" : "served", row->note);
    test_machine_close(&st);
    algorithm_close(a);
}

static void check(const char *launcher, const char *algorithms, const char *pes, const char *root,
                  const char *sizes, const char *mode)
{
    has_host_per_rank = strstr(launcher, "NOLOCAL");
    collective_names all = collectives_named(EVERY_COLLECTIVE);
    for (char *blank; (blank = strchr(all.text, ' '));)
        *blank = ',';
    expect_exit(0, sweep_on(launcher, "out", EVERY_TRANSPORT, "--iterations=1", "--collective",
                            all.text, "--algorithms", algorithms, "--pes", pes, "--root", root,
                            "--sizes", sizes, "--mode", mode));
    const results *r = rows_in("out");
    json_t *manifest = json_load_file("out/run.json", 0, NULL), *sets = NULL;
    assert_int_equal(json_unpack(manifest, "{s:[{s:o}]}", "machines", "sets", &sets), 0);
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        check_row(row, sets);
    json_decref(manifest);
    assert_int_equal(r->rows[0].status, ROW_OK);
    assert_string_equal(r->rows[r->count - 1].transport, "one-sided");
}

static void all_give_right_results_on_two_ranks(void **state)
{
    (void)state;
    check(ON_LOOPBACK, sampled_variants(4), "2", "1", "0,4,228,4124", "latency");
}

static void all_give_right_results_on_more(void **state)
{
    (void)state;
    if (testing_in_full())
        check(ON_LOOPBACK, sampled_variants(1), "1,3,4,7", "0", "12,452", "latency");
    else
        check(ON_LOOPBACK, sampled_variants(60), "4", "2", "60", "latency");
}

/* The largest size outgrows the first window, and no library sends it eagerly. */
static void long_calls_can_follow_one_another(void **state)
{
    (void)state;
    check(ON_LOOPBACK, "binomial,ring,recursive-doubling,binomial:segment=64K:window=1", "2", "0",
          "12,300004", "throughput");
}

static void all_give_right_results_over_tcp(void **state)
{
    (void)state;
    check(is_open_mpi() ? ON_LOOPBACK " --mca btl self,tcp --mca osc pt2pt"
                        : "env UCX_TLS=self,tcp MPIR_CVAR_NOLOCAL=1 " ON_LOOPBACK,
          sampled_variants(30), "2", "0", "12,4124", "latency");
}

static void uneven_blocks_and_calls_in_place_give_right_results(void **state)
{
    (void)state;
    expect_exit(0, shell("cp '%s/tests/plugins/direct.c' .", FANOUT_SOURCE));
    expect_exit(
        0, sweep_on(ON_LOOPBACK, "out", EVERY_TRANSPORT, "--iterations=1", "--pes=3",
                    "--collective=allgather,gather,scatter,alltoall,reduce-scatter,scan,exscan",
                    "--algorithms=direct.c,native", "--root=1", "--sizes=4124",
                    "--shares=even,3+0+1", "--in-place=no,yes"));
    const results *r = rows_in("out");
    assert_int_equal(r->count, 3 * 2 * (5 * 4 + 2 * 2));
    for (const result_row *row = r->rows; row < r->rows + r->count; row++) {
        const bool is_refused = row->in_place && *row->shares && row_is(row, "alltoall");
        require(row->status == (is_refused ? ROW_SKIPPED : ROW_OK), "%s: %s", row->collective,
                row->note);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(all_give_right_results_on_two_ranks),
        test_in_folder(all_give_right_results_on_more),
        test_in_folder(uneven_blocks_and_calls_in_place_give_right_results),
        test_in_folder(long_calls_can_follow_one_another),
        test_in_folder(all_give_right_results_over_tcp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
