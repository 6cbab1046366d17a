/* Open MPI silently ignores a malformed file, so each count is computed from the rules written. */
#include "analysis/openmpi_rules.h"

#include "analysis/selection.h"
#include "base/memory.h"
#include "core/collective.h"
#include "core/spec.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHAINS = 32 };

const char *const OPENMPI_ASSUMPTIONS[] = {"commutative", "same-datatype", "same-arguments"};

static const char *const ASSUMED[OPENMPI_ASSUMPTION_COUNT] = {
    "every reduction operator is commutative",
    "all ranks of a broadcast pass the same count and datatype",
    "ranks pass the true send count and type also where MPI ignores them"};

/* An algorithm of fanout that Open MPI also has. A table of them ends in one without a name. */
typedef struct openmpi_algorithm {
    const char *name;
    int number;
    bool has_segments;
    int radix; /* the only one that the file can ask for, or 0 */
    unsigned assumes;
    int fan_out;            /* for the rule, if `chains` does not give it */
    const char *parameters; /* what `resolved` must end in, or NULL */
} openmpi_algorithm;

static const openmpi_algorithm BCAST[] = {
    {"star", .number = 1},
    {"chain", .number = 2, .has_segments = true},
    {"ring", .number = 3, .has_segments = true},
    {"split-binary", .number = 4, .has_segments = true, .assumes = OPENMPI_SAME_DATATYPE},
    {"binary", .number = 5, .has_segments = true},
    {"recursive-doubling", .number = 6, .has_segments = true},
    {"binomial", .number = 6, .has_segments = true},
    {"knomial", .number = 7, .has_segments = true, .radix = 4},
    {"scatter-doubling", .number = 8, .assumes = OPENMPI_SAME_DATATYPE},
    {"scatter-ring", .number = 9, .assumes = OPENMPI_SAME_DATATYPE},
    {0},
};

/* For an operator that does not commute, Open MPI's rabenseifner runs the linear algorithm. */
static const openmpi_algorithm REDUCE[] = {
    {"star", .number = 1},
    {"chain", .number = 2, .has_segments = true, .assumes = OPENMPI_COMMUTATIVE},
    {"ring", .number = 3, .has_segments = true, .assumes = OPENMPI_COMMUTATIVE},
    {"binary", .number = 4, .has_segments = true, .assumes = OPENMPI_COMMUTATIVE},
    {"binomial", .number = 5, .has_segments = true, .assumes = OPENMPI_COMMUTATIVE},
    {"in-order-binary", .number = 6, .has_segments = true},
    {"rabenseifner", .number = 7, .radix = 2},
    {0},
};

/* Here binomial calls the communicator's reduce and bcast, which have their own rules. */
static const openmpi_algorithm ALLREDUCE[] = {
    {"star", .number = 1},
    {"binomial", .number = 2},
    {"recursive-doubling", .number = 3},
    {"ring", .number = 4, .assumes = OPENMPI_COMMUTATIVE},
    {"segmented-ring", .number = 5, .has_segments = true, .assumes = OPENMPI_COMMUTATIVE},
    {"rabenseifner", .number = 6, .radix = 2},
    {0},
};

static const openmpi_algorithm BARRIER[] = {
    {"star", .number = 1},          {"ring", .number = 2},     {"recursive-doubling", .number = 3},
    {"dissemination", .number = 4}, {"binomial", .number = 6}, {0},
};

static const openmpi_algorithm ALLGATHER[] = {
    {"bruck", .number = 2, .radix = 2, .fan_out = 2},
    {"recursive-doubling", .number = 3, .radix = 2},
    {"ring", .number = 4},
    {"neighbour-exchange", .number = 5},
    {0},
};

static const openmpi_algorithm GATHER_OR_SCATTER[] = {
    {"star", .number = 1},
    {"binomial", .number = 2},
    {0},
};

static const openmpi_algorithm ALLTOALL[] = {
    {"linear", .number = 1, .parameters = ":window=0"},
    {"pairwise", .number = 2, .parameters = ":ready=0:barrier=0"},
    {"bruck", .number = 3, .radix = 2},
    {0},
};

/* For an operator that does not commute, recursive halving runs the linear algorithm. */
static const openmpi_algorithm REDUCE_SCATTER_BLOCK[] = {
    {"reduce-then-scatter", .number = 1},
    {"recursive-doubling", .number = 2},
    {"recursive-halving", .number = 3, .radix = 2},
    {"butterfly", .number = 4},
    {0},
};

static const openmpi_algorithm SCANS[] = {
    {"ring", .number = 1},
    {"recursive-doubling", .number = 2},
    {0},
};

/* No assumption makes Open MPI look at the count of a scan. */
enum { NEVER = 1 << OPENMPI_ASSUMPTION_COUNT };

/* A collective without a row gets no rules. */
static const struct binding {
    fo_collective collective;
    int id; /* its COLLTYPE in Open MPI's coll_base_functions.h */
    const openmpi_algorithm *algorithms;
    unsigned segments_assume; /* what a rule with a segment needs besides */
    unsigned sizes_assume;    /* what it takes to choose by the size */
} BINDINGS[] = {
    /* Each rank cuts a broadcast into segments by its own datatype. */
    {FO_BCAST, 7, BCAST, OPENMPI_SAME_DATATYPE, 0},
    {FO_REDUCE, 11, REDUCE, 0, 0},
    {FO_ALLREDUCE, 2, ALLREDUCE, 0, 0},
    {FO_BARRIER, 6, BARRIER, 0, 0},
    /* Each rank takes the size from its send arguments, which MPI ignores in a call in place, and
     * off the root of a scatter. Ranks that choose differently hang. */
    {FO_ALLGATHER, 0, ALLGATHER, 0, OPENMPI_SAME_ARGUMENTS},
    {FO_GATHER, 9, GATHER_OR_SCATTER, 0, OPENMPI_SAME_ARGUMENTS},
    {FO_SCATTER, 15, GATHER_OR_SCATTER, 0, OPENMPI_SAME_ARGUMENTS},
    {FO_ALLTOALL, 3, ALLTOALL, 0, 0},
    {FO_REDUCE_SCATTER, 13, REDUCE_SCATTER_BLOCK, 0, 0},
    {FO_SCAN, 14, SCANS, 0, NEVER},
    {FO_EXSCAN, 8, SCANS, 0, NEVER},
};

static const struct binding *binding_of(const result_row *row)
{
    for (const struct binding *b = BINDINGS; b < BINDINGS + LENGTH(BINDINGS); b++)
        if (row_is(row, collective_name(b->collective)))
            return b;
    return NULL;
}

/* `key` is written ":name=". 0 if the row has no such parameter. */
static long value_of(const result_row *row, const char *key)
{
    const char *const setting = strstr(row->resolved, key);
    return setting ? strtol(setting + strlen(key), NULL, 10) : 0;
}

static const openmpi_algorithm *equivalent_of(const result_row *row)
{
    const struct binding *const b = binding_of(row);
    const size_t length = strcspn(row->algorithm, ":");
    if (!b || strcspn(row->resolved, ":") != length || value_of(row, ":chains=") > MAX_CHAINS ||
        text_ends_with(row->resolved, LOCALITY_SUFFIX))
        return NULL;
    for (const openmpi_algorithm *a = b->algorithms; a->name; a++)
        if (strlen(a->name) == length && strncmp(a->name, row->resolved, length) == 0 &&
            (a->has_segments || !value_of(row, ":segment=")) &&
            value_of(row, ":radix=") == a->radix &&
            (!a->parameters || text_ends_with(row->resolved, a->parameters)))
            return a;
    return NULL;
}

static bool openmpi_has(const result_row *row)
{
    return row_is_native(row) ? binding_of(row) != NULL : equivalent_of(row) != NULL;
}

static unsigned openmpi_assumes(const result_row *row)
{
    const openmpi_algorithm *const a = equivalent_of(row);
    if (!a)
        return 0;
    return a->assumes | (value_of(row, ":segment=") ? binding_of(row)->segments_assume : 0);
}

/* The range's smallest row at which its algorithm ran with another segment, or NULL.
 */
static const result_row *next_segment(const results *r, const size_range *b, uint64_t end_bytes)
{
    const result_row *found = NULL;
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (row->bytes > b->row->bytes && row->bytes < (found ? found->bytes : end_bytes) &&
            row->pes == b->row->pes && row->status == ROW_OK && row_is(row, b->row->collective) &&
            strcmp(row->algorithm, b->row->algorithm) == 0 && equivalent_of(row) &&
            value_of(row, ":segment=") != value_of(b->row, ":segment="))
            found = row;
    return found;
}

/* A rule has one segment size, but an algorithm may derive its own from each message size. So a
 * new range starts wherever the rows show that the segment changed. */
static fo_status find_ranges(const results *r, size_ranges *all, fo_error *error)
{
    all->count = 0;
    TRY(winners_find(r, openmpi_has, all, error));
    for (size_t i = 0; i < all->count; i++) {
        const bool is_last = i + 1 == all->count || !all->items[i + 1].from_bytes;
        const result_row *const row =
            next_segment(r, &all->items[i], is_last ? UINT64_MAX : all->items[i + 1].from_bytes);
        if (row && !size_ranges_insert(all, i + 1, (size_range){row->bytes, .row = row}))
            return FAIL_MEMORY(error);
    }
    return FO_OK;
}

static unsigned assumptions_of(const size_ranges *all)
{
    unsigned assumed = 0;
    for (size_t i = 0; i < all->count; i++)
        assumed |= (all->items[i].is_native ? 0 : openmpi_assumes(all->items[i].row)) |
                   (all->items[i].from_bytes ? binding_of(all->items[i].row)->sizes_assume : 0);
    return assumed;
}

static fo_status warn_if_unbound(const results *part, void *warnings, fo_error *error)
{
    if (binding_of(part->rows))
        return FO_OK;
    return ADD_MESSAGE(warnings, error,
                       "%s is left out, since fanout cannot write Open MPI's rules for it",
                       part->rows->collective);
}

/* Where the winner changes with the size and the rules cannot, Open MPI keeps its own choice. */
static fo_status drop_rules_by_size(unsigned assumed, size_ranges *all, strings *warnings,
                                    fo_error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        const size_range b = all->items[i];
        const unsigned lacking = binding_of(b.row)->sizes_assume & ~assumed;
        if (!b.from_bytes || !lacking) {
            all->items[kept++] = b;
        } else if (!all->items[kept - 1].is_native) {
            all->items[kept - 1].is_native = true;
            TRY(ADD_MESSAGE(warnings, error,
                            "%s on %" PRIu64 " ranks stays native, since its winner depends on the "
                            "size, and %s",
                            b.row->collective, b.row->pes,
                            lacking & NEVER ? "Open MPI's rules cannot"
                                            : "rules by size need --assume same-arguments"));
        }
    }
    all->count = kept;
    return FO_OK;
}

fo_status openmpi_find_winners(const results *r, unsigned assumed, results *permitted,
                               size_ranges *found, strings *warnings, fo_error *error)
{
    TRY(select_each_collective(r, warn_if_unbound, warnings, error));
    TRY(find_ranges(r, found, error));
    const unsigned lacking = assumptions_of(found) & ~assumed & ~(unsigned)OPENMPI_SAME_ARGUMENTS;
    for (unsigned i = 0; i < OPENMPI_ASSUMPTION_COUNT; i++)
        if (lacking >> i & 1)
            TRY(ADD_MESSAGE(warnings, error,
                            "some of the fastest algorithms are left out, since they are wrong for "
                            "some valid programs; --assume %s permits them",
                            OPENMPI_ASSUMPTIONS[i]));
    for (const result_row *row = r->rows; row < r->rows + r->count; row++)
        if (!(openmpi_assumes(row) & ~assumed))
            TRY(select_row(permitted, row, error));
    TRY(find_ranges(permitted, found, error));
    return drop_rules_by_size(assumed, found, warnings, error);
}

/* The size from which the range's segment applies. With a segment above half the message, Open
 * MPI's split-binary runs a chain, and fanout's sends each half whole. */
static uint64_t segmented_from(const size_range *b)
{
    const openmpi_algorithm *const a = equivalent_of(b->row);
    const bool splits = a && strcmp(a->name, "split-binary") == 0;
    return MAX(b->from_bytes, splits ? 2 * (uint64_t)value_of(b->row, ":segment=") : 0);
}

/* Returns the number of rules. `out` is NULL to count them. */
static size_t write_rule(const size_range *b, uint64_t from_bytes, bool has_segments, FILE *out)
{
    const result_row *const row = b->row;
    const openmpi_algorithm *const a = b->is_native ? NULL : equivalent_of(row);
    /* Open MPI counts every block. */
    from_bytes *= collective_blocks(binding_of(row)->collective, (int)row->pes);
    if (out)
        fprintf(out, "  %" PRIu64 " %d %ld %ld # %s\n", from_bytes, a ? a->number : 0,
                a ? value_of(row, ":chains=") + a->fan_out : 0,
                a && has_segments ? value_of(row, ":segment=") : 0, a ? a->name : "native");
    return 1;
}

static size_t write_rules(const size_range *first, const size_range *end, FILE *out)
{
    size_t count = 0;
    for (const size_range *b = first; b < end; b++) {
        const uint64_t from_bytes = segmented_from(b);
        if (from_bytes > b->from_bytes)
            count += write_rule(b, b->from_bytes, false, out);
        if (b + 1 == end || from_bytes < b[1].from_bytes)
            count += write_rule(b, from_bytes, true, out);
    }
    return count;
}

static void write_group(const size_range *first, const size_range *end, FILE *out)
{
    fprintf(out, "%" PRIu64 " %zu # from this many ranks: rules\n", first->row->pes,
            write_rules(first, end, NULL));
    write_rules(first, end, out);
}

/* Open MPI uses the first group for smaller communicators too, so a first group is added that
 * keeps their native choice. */
static void write_collective(const size_range *first, const size_range *end, FILE *out)
{
    const bool has_native_group = first->row->pes > 1;
    size_t groups = has_native_group;
    for (const size_range *b = first; b < end; b++)
        groups += b->from_bytes == 0;
    fprintf(out, "\n%d # %s\n%zu # groups\n%s", binding_of(first->row)->id, first->row->collective,
            groups, has_native_group ? "1 1 # smaller communicators\n  0 0 0 0 # native\n" : "");
    for (const size_range *next = first; first < end; first = next) {
        while (++next < end && next->from_bytes)
            continue;
        write_group(first, next, out);
    }
}

static void write_header(const size_ranges *all, FILE *out)
{
    fputs("# Written by fanout tune. A rule is: from bytes, algorithm, chains, segment bytes.\n"
          "# Use: mpirun --mca coll_tuned_use_dynamic_rules 1 --mca "
          "coll_tuned_dynamic_rules_filename FILE\n"
          "# Across hosts, Open MPI 5 also needs --mca coll ^han, or han takes the calls.\n",
          out);
    const unsigned assumed = assumptions_of(all);
    for (unsigned i = 0; i < OPENMPI_ASSUMPTION_COUNT; i++)
        if (assumed >> i & 1)
            fprintf(out, "# These rules assume that %s.\n", ASSUMED[i]);
    fputs(assumed ? "# Any other program can get wrong results, fail or hang.\n"
                  : "# These rules assume nothing about a program's operators or datatypes.\n",
          out);
}

void openmpi_write(const size_ranges *all, FILE *out)
{
    const size_range *const end = all->items + all->count;
    size_t collectives = 0;
    for (const size_range *b = all->items; b < end; b++)
        collectives += b == all->items || binding_of(b->row) != binding_of(b[-1].row);
    write_header(all, out);
    fprintf(out, "%zu # collectives\n", collectives);
    for (const size_range *first = all->items, *next = first; first < end; first = next) {
        while (++next < end && binding_of(next->row) == binding_of(first->row))
            continue;
        write_collective(first, next, out);
    }
}
