/* MPICH enters the first key that is true and never turns back, and it aborts if a call reaches no
 * algorithm or one that cannot serve it. So every test here has a last branch to MPICH's own tree.
 */
#include "analysis/mpich_selection.h"

#include "analysis/selection.h"
#include "base/memory.h"
#include "core/collective.h"
#include "core/spec.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

/* A key that is true of the calls which an algorithm can serve, and one for the other calls. */
typedef struct restriction {
    const char *holds, *fails;
    bool tests_failure; /* MPICH has a test only for `fails`, which must then come first */
} restriction;

static const restriction POWER_OF_TWO = {"comm_size=pow2", "comm_size=any", false};
static const restriction COMMUTATIVE = {"is_commutative=yes", "is_commutative=no", false};
static const restriction BUILT_IN_OP = {"is_op_built_in=yes", "is_op_built_in=no", false};
static const restriction ELEMENT_PER_RANK = {"count=any", "count<pow2", true};
static const restriction NOT_IN_PLACE = {"is_sendbuf_inplace=no", "is_sendbuf_inplace=yes", true};

/* An algorithm of fanout that MPICH also has. A table of them ends in one without a name. */
typedef struct mpich_algorithm {
    const char *name;
    const char *parameters; /* what `resolved` must have after the name */
    const char *own_name;
    const restriction *restrictions[2];
} mpich_algorithm;

static const mpich_algorithm BCAST[] = {
    {"binomial", ":segment=0", .own_name = "binomial"},
    {"scatter-doubling", "", "scatter_recursive_doubling_allgather", {&POWER_OF_TWO}},
    {"scatter-ring", "", .own_name = "scatter_ring_allgather"},
    {0},
};

static const mpich_algorithm REDUCE[] = {
    {"binomial", ":segment=0", .own_name = "binomial"},
    {"rabenseifner", ":radix=2", "reduce_scatter_gather", {&BUILT_IN_OP, &ELEMENT_PER_RANK}},
    {0},
};

static const mpich_algorithm ALLREDUCE[] = {
    {"recursive-doubling", "", .own_name = "recursive_doubling"},
    {"rabenseifner", ":radix=2", "reduce_scatter_allgather", {&BUILT_IN_OP, &ELEMENT_PER_RANK}},
    {0},
};

static const mpich_algorithm ALLGATHER[] = {
    {"bruck", ":radix=2", .own_name = "brucks"},
    {"recursive-doubling", ":radix=2", "recursive_doubling", {&POWER_OF_TWO}},
    {"ring", ":segment=0", .own_name = "ring"},
    {0},
};

static const mpich_algorithm ALLTOALL[] = {
    {"bruck", ":radix=2", "brucks", {&NOT_IN_PLACE}},
    {"linear", "", "scattered", {&NOT_IN_PLACE}},
    {"pairwise", ":shift=0:ready=0:barrier=0", "pairwise", {&NOT_IN_PLACE}},
    {0},
};

static const mpich_algorithm REDUCE_SCATTER_BLOCK[] = {
    {"noncommutative", "", "noncommutative", {&POWER_OF_TWO}},
    {"pairwise", "", "pairwise", {&COMMUTATIVE}},
    {"recursive-doubling", "", .own_name = "recursive_doubling"},
    {"recursive-halving", ":radix=2", "recursive_halving", {&COMMUTATIVE}},
    {0},
};

/* For the other collectives MPICH 4.0 has one algorithm on a host, and so nothing to choose. */
static const struct binding {
    fo_collective collective;
    bool counts_all_blocks;
    const char *key, *routine;
    const mpich_algorithm *algorithms;
} BINDINGS[] = {
    {FO_BCAST, false, "collective=bcast", "Bcast", BCAST},
    {FO_REDUCE, false, "collective=reduce", "Reduce", REDUCE},
    {FO_ALLREDUCE, false, "collective=allreduce", "Allreduce", ALLREDUCE},
    {FO_ALLGATHER, true, "collective=allgather", "Allgather", ALLGATHER},
    {FO_ALLTOALL, false, "collective=alltoall", "Alltoall", ALLTOALL},
    {FO_REDUCE_SCATTER, true, "collective=reduce_scatter_block", "Reduce_scatter_block",
     REDUCE_SCATTER_BLOCK},
};

static const char INTRA[] = "comm_type=intra";

static const struct binding *binding_of(const result_row *row)
{
    for (const struct binding *b = BINDINGS; b < BINDINGS + LENGTH(BINDINGS); b++)
        if (row_is(row, collective_name(b->collective)))
            return b;
    return NULL;
}

static const mpich_algorithm *equivalent_of(const result_row *row)
{
    const struct binding *const b = binding_of(row);
    const size_t length = strcspn(row->algorithm, ":");
    if (!b || strcspn(row->resolved, ":") != length ||
        text_ends_with(row->resolved, LOCALITY_SUFFIX))
        return NULL;
    for (const mpich_algorithm *a = b->algorithms; a->name; a++)
        if (strlen(a->name) == length && strncmp(a->name, row->resolved, length) == 0 &&
            text_starts_with(row->resolved + length, a->parameters))
            return a;
    return NULL;
}

typedef struct key_text {
    char text[96];
} key_text;

static key_text leaf_key(const result_row *row)
{
    key_text key;
    snprintf(key.text, sizeof key.text, "algorithm=MPIR_%s_intra_%s", binding_of(row)->routine,
             equivalent_of(row)->own_name);
    return key;
}

static json_t *own_choices(const json_t *tree, const struct binding *b)
{
    return json_object_get(json_object_get(tree, b->key), INTRA);
}

/* A release may rename its algorithms, and aborts at a name that it does not know. */
static bool has_key(json_t *node, const char *wanted)
{
    const char *key;
    json_t *child;
    json_object_foreach (node, key, child)
        if (strcmp(key, wanted) == 0 || has_key(child, wanted))
            return true;
    return false;
}

static bool is_any_row(const result_row *row)
{
    (void)row;
    return true;
}

typedef struct row_filter {
    const json_t *tree;
    results *permitted;
    strings *warnings;
} row_filter;

static fo_status permit_rows(const results *part, void *context, fo_error *error)
{
    const row_filter *const f = context;
    const struct binding *const b = binding_of(part->rows);
    json_t *const own = b ? own_choices(f->tree, b) : NULL;
    if (!own)
        return ADD_MESSAGE(f->warnings, error,
                           "%s is left out, since fanout cannot write MPICH's rules for it",
                           part->rows->collective);
    for (const result_row *row = part->rows; row < part->rows + part->count; row++)
        if (row_is_native(row) || (equivalent_of(row) && has_key(own, leaf_key(row).text)))
            TRY(select_row(f->permitted, row, error));
    return FO_OK;
}

fo_status mpich_find_winners(const results *r, const json_t *tree, results *permitted,
                             size_ranges *found, strings *warnings, fo_error *error)
{
    TRY(select_each_collective(r, permit_rows, &(row_filter){tree, permitted, warnings}, error));
    return winners_find(permitted, is_any_row, found, error);
}

/* These return a new reference, or NULL without memory. `own` is MPICH's tree for the collective.
 */

static json_t *range_to_json(const size_range *b, json_t *own)
{
    const mpich_algorithm *const a = equivalent_of(b->row);
    if (!a)
        return json_incref(own);
    json_t *node = json_pack("{s:{}}", leaf_key(b->row).text);
    for (size_t i = LENGTH(a->restrictions); node && i-- > 0;) {
        const restriction *const r = a->restrictions[i];
        if (r)
            node = r->tests_failure ? json_pack("{s:O, s:o}", r->fails, own, r->holds, node)
                                    : json_pack("{s:o, s:O}", r->holds, node, r->fails, own);
    }
    return node;
}

/* Adds a branch for the values below `end`, or for all. Frees `node` if that fails. */
static json_t *add_branch(json_t *node, const char *subject, uint64_t end, json_t *branch)
{
    key_text key;
    if (end <= INT_MAX)
        snprintf(key.text, sizeof key.text, "%s<%" PRIu64, subject, end);
    else
        snprintf(key.text, sizeof key.text, "%s=any", subject);
    if (json_object_set_new(node, key.text, branch) == 0)
        return node;
    json_decref(node);
    return NULL;
}

/* MPICH reads a size as an int, so the range that holds the largest int is the last. */
static json_t *group_to_json(const size_range *first, const size_range *end, json_t *own)
{
    const bool counts_all_blocks = binding_of(first->row)->counts_all_blocks;
    json_t *node = json_object();
    uint64_t end_bytes = 0;
    for (const size_range *b = first; end_bytes <= INT_MAX; b++) {
        end_bytes = b + 1 == end || b[1].from_bytes > INT_MAX
                        ? UINT64_MAX
                        : b[1].from_bytes * (counts_all_blocks ? b->row->pes : 1);
        node = add_branch(node, counts_all_blocks ? "total_msg_size" : "avg_msg_size", end_bytes,
                          range_to_json(b, own));
    }
    return node;
}

static json_t *collective_to_json(const size_range *first, const size_range *end, json_t *own)
{
    json_t *node = add_branch(json_object(), "comm_size", first->row->pes, json_incref(own));
    for (const size_range *next = first; first < end; first = next) {
        while (++next < end && next->row->pes == first->row->pes)
            continue;
        node = add_branch(node, "comm_size", next < end ? next->row->pes : UINT64_MAX,
                          group_to_json(first, next, own));
    }
    return node;
}

fo_status mpich_write(const size_ranges *all, json_t *tree, FILE *out, fo_error *error)
{
    const size_range *const end = all->items + all->count;
    for (const size_range *first = all->items, *next = first; first < end; first = next) {
        const struct binding *const b = binding_of(first->row);
        while (++next < end && binding_of(next->row) == b)
            continue;
        if (json_object_set_new(json_object_get(tree, b->key), INTRA,
                                collective_to_json(first, next, own_choices(tree, b))) != 0)
            return FAIL_MEMORY(error);
    }
    if (json_dumpf(tree, out, JSON_INDENT(1)) != 0)
        return FAIL_MEMORY(error);
    fputc('\n', out);
    return FO_OK;
}
