/* MPICH does not say which algorithm it ran. But it aborts at a leaf that names another
 * collective's algorithm, so spoiling one leaf shows which calls reach it. */
#include "base/file.h"
#include "tests/mpi/support/dropin.h"
#include "tests/mpi/support/sweeps.h"

#include <unistd.h>

/* Every algorithm that both have. The first and the last of a collective differ. */
static const struct {
    const char *collective, *key, *algorithms[4];
} CHOICES[] = {
    {"bcast", "bcast", {"binomial", "scatter-doubling", "scatter-ring", "scatter-ring"}},
    {"reduce", "reduce", {"binomial", "binomial", "rabenseifner", "rabenseifner"}},
    {"allreduce",
     "allreduce",
     {"rabenseifner", "rabenseifner", "rabenseifner", "recursive-doubling"}},
    {"allgather", "allgather", {"recursive-doubling", "bruck", "bruck", "ring"}},
    {"alltoall", "alltoall", {"linear", "bruck", "bruck", "pairwise"}},
    {"reduce-scatter",
     "reduce_scatter_block",
     {"recursive-halving", "noncommutative", "recursive-doubling", "pairwise"}},
};

/* A sweep of one algorithm, which therefore wins, into the folder `out`. */
static void sweep_one(size_t choice, size_t algorithm, const char *pes, const char *size,
                      const char *out)
{
    expect_exit(0, fanout("run", "--collective", CHOICES[choice].collective, "--algorithms",
                          CHOICES[choice].algorithms[algorithm], "--pes", pes, "--sizes", size,
                          "--no-plots", "--out", out));
}

static void tune_all_sweeps(void)
{
    expect_exit(0,
                shell("'" MPI_BUILD "/bin/fanout' tune swept-* --format mpich --out selection.json "
                      "&& rm -r swept-*"));
}

static int status_under_selection(int ranks, const char *arguments)
{
    return shell("ulimit -c 0; MPIR_CVAR_DEVICE_COLLECTIVES=none "
                 "MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE=selection.json " LAUNCH
                 "-n %d " PROGRAMS "selected_calls %s",
                 ranks, arguments)
        .status;
}

/* The rules for the largest communicators and sizes. */
static json_t *last_range(json_t *tree, size_t choice)
{
    char key[64];
    snprintf(key, sizeof key, "collective=%s", CHOICES[choice].key);
    json_t *const sizes = json_object_get(
        json_object_get(json_object_get(tree, key), "comm_type=intra"), "comm_size=any");
    json_t *const found = json_object_get(sizes, "avg_msg_size=any");
    return found ? found : json_object_get(sizes, "total_msg_size=any");
}

/* The node that holds the algorithm, below its restrictions. */
static json_t *leaf_in(json_t *node)
{
    static const char *const MET[] = {"is_op_built_in=yes", "count=any", "is_commutative=yes",
                                      "is_sendbuf_inplace=no"};
    for (size_t i = 0; i < LENGTH(MET); i++)
        node = json_object_get(node, MET[i]) ? json_object_get(node, MET[i]) : node;
    assert_int_equal(json_object_size(node), 1);
    return node;
}

static void replace_node(json_t *tree, json_t *node, const char *leaf)
{
    json_object_clear(node);
    json_object_set_new(node, leaf, json_object());
    assert_int_equal(json_dump_file(tree, "selection.json", 0), 0);
    json_decref(tree);
}

/* Sweeps at 64 B and 1 KiB put the change of algorithm at 257 B, between 64 and 65 ints. */
static void mpich_follows_the_sizes_and_rank_counts(void **state)
{
    (void)state;
    skip_if(is_open_mpi(), "only MPICH reads a selection file");
    for (size_t i = 0; i < LENGTH(CHOICES); i++) {
        char arguments[64];
        sweep_one(i, 0, "3", "64", "swept-small");
        sweep_one(i, 3, "3", "1K", "swept-large");
        tune_all_sweeps();
        json_t *const tree = json_load_file("selection.json", 0, NULL);
        replace_node(tree, leaf_in(last_range(tree, i)), "algorithm=MPIR_Gather_intra_binomial");
        snprintf(arguments, sizeof arguments, "%s 64 65", CHOICES[i].collective);
        require(status_under_selection(3, arguments) != 0 && unlink("64") == 0 && unlink("65") != 0,
                "%s", arguments);
        if (i + 1 == LENGTH(CHOICES))
            assert_int_equal(status_under_selection(2, arguments), 0);
    }
}

/* On 3 and 4 ranks: one element, a call in place, and an operator that does not commute. */
static void restricted_calls_stay_right_under_every_algorithm(void **state)
{
    (void)state;
    skip_if(is_open_mpi(), "only MPICH reads a selection file");
    for (size_t algorithm = 0; algorithm < LENGTH(CHOICES->algorithms); algorithm++) {
        for (size_t i = 0; i < LENGTH(CHOICES); i++) {
            char out[32];
            snprintf(out, sizeof out, "swept-%zu", i);
            sweep_one(i, algorithm, "2", "1K", out);
        }
        tune_all_sweeps();
        require(status_under_selection(4, "") == 0, "algorithm %zu", algorithm);
    }
    /* Without its restriction, the same algorithm fails these calls. */
    json_t *const tree = json_load_file("selection.json", 0, NULL);
    replace_node(tree, last_range(tree, LENGTH(CHOICES) - 1),
                 "algorithm=MPIR_Reduce_scatter_block_intra_pairwise");
    assert_int_not_equal(status_under_selection(4, ""), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        skippable_test(mpich_follows_the_sizes_and_rank_counts),
        skippable_test(restricted_calls_stay_right_under_every_algorithm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
