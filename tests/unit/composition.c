/* Compositions, and the reduce-scatters and allgathers that share code with the allreduces. */
#include "base/memory.h"
#include "core/descriptor.h"
#include "core/spec.h"
#include "core/verify.h"
#include "tests/support/schedules.h"

#include <stdio.h>

enum { LARGEST_SET = 20, SPEC_SIZE = 200 };

/* The allgathers here that must serve uneven blocks. */
static const char *const ALLGATHERS[] = {
    "ring",      "ring:segment=8", "recursive-doubling", "recursive-doubling:radix=3",
    "circulant", "swing",          "dimension-rings"};

static void open_full(test_machine *st, int pes)
{
    char name[32];
    snprintf(name, sizeof name, "full:%d", pes);
    test_machine_open(st, name, NULL, NULL);
}

static fo_verdict prove(const char *spec, request r)
{
    schedule s;
    fo_verdict v = {0};
    require(record_spec(spec, r, &s) == FO_OK && schedule_verify(&s, &v, &error) == FO_OK,
            "%s %s on %s, root %d, %zu %s elements: %s", spec, collective_name(r.collective),
            r.set->name, r.root, r.count, r.block_starts ? "uneven" : "even", error.text);
    schedule_free(&s);
    return v;
}

/* Even blocks, uneven ones, some empty ones and all empty. */
static void prove_for_any_blocks(const test_machine *st, const char *spec, fo_collective collective)
{
    request r = request_for(st, collective, 0, 9);
    prove(spec, r);
    size_t starts[LARGEST_SET + 1] = {0};
    r.block_starts = starts;
    for (size_t least = 0; least < 2; least++) {
        for (size_t pe = 0; pe < (size_t)st->set.size; pe++)
            starts[pe + 1] = starts[pe] + least + pe * pe * 7 % 5 * (pe % 3);
        prove(spec, r);
    }
    prove(spec, request_for(st, collective, 0, 0));
}

static void prove_halves(const test_machine *st)
{
    strings specs = every_variant(FO_REDUCE_SCATTER);
    for (size_t i = 0; i < specs.count; i++)
        prove_for_any_blocks(st, specs.items[i], FO_REDUCE_SCATTER);
    strings_free(&specs);
    for (size_t i = 0; i < LENGTH(ALLGATHERS); i++) {
        char reversed[SPEC_SIZE];
        snprintf(reversed, sizeof reversed, "reverse=%s", ALLGATHERS[i]);
        prove_for_any_blocks(st, ALLGATHERS[i], FO_ALLGATHER);
        prove_for_any_blocks(st, reversed, FO_REDUCE_SCATTER);
    }
}

static void halves_serve_any_blocks(void **state)
{
    (void)state;
    test_machine st;
    for (int pes = 1; pes <= LARGEST_SET; pes++) {
        open_full(&st, pes);
        prove_halves(&st);
        test_machine_close(&st);
    }
    const char *const grids[][2] = {{"torus:4x4", NULL},
                                    {"torus:2x3x3", NULL},
                                    {"mesh:6x6", "rect:1x4+1+2"},
                                    {"mesh:4x4", "5+0+4+1"},
                                    {"mesh:3x2", "4+2+0+5+1+3"}};
    for (size_t i = 0; i < LENGTH(grids); i++) {
        test_machine_open(&st, grids[i][0], NULL, grids[i][1]);
        prove_halves(&st);
        test_machine_close(&st);
    }
}

typedef struct traffic {
    size_t messages, elements;
} traffic;

static traffic sent_by(const char *spec, request r, int pe)
{
    schedule s;
    traffic sent = {0};
    assert_ok(record_spec(spec, r, &s));
    for (const step *st = s.steps + s.start[pe]; st < s.steps + s.start[pe + 1]; st++) {
        sent.messages += st->kind == STEP_SIGNAL;
        sent.elements += st->kind == STEP_PUT ? st->count : 0;
    }
    schedule_free(&s);
    return sent;
}

static void costs_are_the_textbooks(void **state)
{
    (void)state;
    enum { BLOCK = 64 };
    const struct {
        fo_collective collective;
        const char *spec, *network;
        size_t messages, blocks; /* that PE 1 sends */
    } cases[] = {
        {FO_REDUCE_SCATTER, "ring", "full:13", 12, 12},
        {FO_REDUCE_SCATTER, "pairwise", "full:13", 12, 12},
        {FO_REDUCE_SCATTER, "circulant", "full:13", 4, 12},
        {FO_REDUCE_SCATTER, "recursive-halving", "full:16", 4, 15},
        {FO_REDUCE_SCATTER, "recursive-halving:radix=4", "full:16", 6, 15},
        {FO_REDUCE_SCATTER, "recursive-doubling", "full:16", 4, 15 + 14 + 12 + 8},
        {FO_REDUCE_SCATTER, "noncommutative", "full:16", 4, 15},
        {FO_REDUCE_SCATTER, "butterfly", "full:16", 5, 16},
        {FO_REDUCE_SCATTER, "reduce-then-scatter", "full:16", 1, 16},
        {FO_REDUCE_SCATTER, "swing:ports=1", "full:16", 4, 15},
        {FO_REDUCE_SCATTER, "swing", "torus:4x4", 16, 15},
        {FO_REDUCE_SCATTER, "dimension-rings", "torus:4x5", 7, 19},
        {FO_REDUCE_SCATTER, "reverse=circulant", "full:13", 4, 12},
        {FO_ALLGATHER, "ring", "full:13", 12, 12},
        {FO_ALLGATHER, "circulant", "full:13", 4, 12},
        {FO_ALLGATHER, "recursive-doubling", "full:16", 4, 15},
        {FO_ALLGATHER, "recursive-doubling:radix=4", "full:16", 6, 15},
        {FO_ALLGATHER, "swing", "torus:4x4", 16, 15},
        {FO_ALLGATHER, "dimension-rings", "torus:4x5", 7, 19},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        test_machine st;
        test_machine_open(&st, cases[i].network, NULL, NULL);
        const traffic sent =
            sent_by(cases[i].spec, request_for(&st, cases[i].collective, 0, BLOCK), 1);
        require(sent.messages == cases[i].messages && sent.elements == cases[i].blocks * BLOCK,
                "%s sends %zu elements in %zu messages", cases[i].spec, sent.elements,
                sent.messages);
        test_machine_close(&st);
    }
}

static void four_reduce_scatters_keep_the_order(void **state)
{
    (void)state;
    const char *const specs[] = {"noncommutative", "butterfly", "recursive-doubling",
                                 "reduce-then-scatter"};
    for (int pes = 1; pes <= LARGEST_SET; pes++) {
        test_machine st;
        open_full(&st, pes);
        for (size_t i = 0; i < LENGTH(specs); i++)
            assert_true(prove(specs[i], request_for(&st, FO_REDUCE_SCATTER, 0, 3)).in_order);
        test_machine_close(&st);
    }
}

/* The test matrix checks that such a refusal is expected. */
static bool refuses(const char *spec, request r)
{
    schedule s;
    const fo_status status = record_spec(spec, r, &s);
    schedule_free(&s);
    return status == FO_UNSUPPORTED;
}

/* Proves the composition for a vector that divides evenly, one that does not, and one with fewer
 * elements than PEs, wherever its halves serve such blocks. */
static void prove_pair(const test_machine *st, fo_collective whole, fo_collective half,
                       const fo_algorithm *first, const fo_algorithm *second)
{
    char spec[SPEC_SIZE];
    snprintf(spec, sizeof spec, "%s=%s+allgather=%s", collective_name(half), first->name,
             second->name);
    const size_t pes = (size_t)st->set.size, counts[] = {3 * pes, 17 * pes + 1, 1};
    if (refuses(first->name, request_for(st, half, st->set.size / 2, 3)) ||
        refuses(second->name, request_for(st, FO_ALLGATHER, 0, 3)))
        return;
    const bool serves_uneven =
        (first->tree || first->collectives & FO_UNEVEN) && second->collectives & FO_UNEVEN;
    for (size_t i = 0; i < (serves_uneven ? LENGTH(counts) : 1); i++)
        prove(spec, request_for(st, whole, st->set.size / 2, counts[i]));
}

static void any_two_halves_compose(void **state)
{
    (void)state;
    const int sizes[] = {1, 2, 3, 6, 8, 13};
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        test_machine st;
        open_full(&st, sizes[i]);
        for (const fo_algorithm *g = NULL; (g = registry_next(FO_ALLGATHER, g));) {
            for (const fo_algorithm *d = NULL; (d = registry_next(FO_REDUCE_SCATTER, d));)
                prove_pair(&st, FO_ALLREDUCE, FO_REDUCE_SCATTER, d, g);
            for (const fo_algorithm *d = NULL; (d = registry_next(FO_SCATTER, d));)
                prove_pair(&st, FO_BCAST, FO_SCATTER, d, g);
            char reversed[SPEC_SIZE];
            snprintf(reversed, sizeof reversed, "reduce-scatter=reverse=%s+allgather=ring",
                     g->name);
            if (!refuses(g->name, request_for(&st, FO_ALLGATHER, 0, 3)))
                prove(reversed, request_for(&st, FO_ALLREDUCE, 0, 3 * (size_t)sizes[i]));
        }
        test_machine_close(&st);
    }
}

static void specs_keep_their_parameters(void **state)
{
    (void)state;
    strings specs = {0};
    assert_ok(algorithm_expand(
        "reduce-scatter=reverse=recursive-doubling:radix=2..3+allgather=swing:ports=1..2", &specs,
        &error));
    assert_int_equal(specs.count, 4);
    assert_string_equal(
        specs.items[2],
        "reduce-scatter=reverse=recursive-doubling:radix=3+allgather=swing:ports=1");
    strings_free(&specs);
    char *const placed = spec_in_folder("/x", "reduce-scatter=reverse=a.c:k=2+allgather=/b.json");
    assert_string_equal(placed, "reduce-scatter=reverse=/x/a.c:k=2+allgather=/b.json");
    free(placed);
    test_machine st;
    schedule s;
    open_full(&st, 4);
    assert_ok(record_spec("reduce-scatter=recursive-halving+allgather=ring:segment=8",
                          request_for(&st, FO_ALLREDUCE, 0, 64), &s));
    assert_string_equal(s.resolved,
                        "reduce-scatter=recursive-halving:radix=2+allgather=ring:segment=8");
    schedule_free(&s);
    test_machine_close(&st);
}

static void bad_specs_name_the_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"reduce-scatter=ring", "not of the form reduce-scatter=ALGORITHM+allgather=ALGORITHM"},
        {"scatter=+allgather=ring", "not of the form scatter=ALGORITHM+allgather=ALGORITHM"},
        {"reverse=reverse=ring", "not of the form reverse=ALGORITHM"},
        {"reverse=rabenseifner", "rabenseifner has no allgather"},
        {"reduce-scatter=ring+allgather=swing:ports=99", "ports"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        algorithm *a;
        assert_int_equal(algorithm_open(cases[i][0], NULL, &a, &error), FO_BAD_INPUT);
        require(find_text(error.text, cases[i][1]), "%s: %s", cases[i][0], error.text);
    }
}

static void composed_in_c(fo_schedule *s, const fo_call *c)
{
    fo_compose(s, c, c->count > 1 ? "reduce-scatter=pairwise+allgather=ring" : "reverse=ring");
}

static void a_function_can_compose(void **state)
{
    (void)state;
    test_machine st;
    open_full(&st, 5);
    for (size_t count = 1; count < 20; count += 18) {
        const request r = request_for(&st, FO_ALLREDUCE, 0, count);
        context x = {.request = &r, .name = "mine", .fault = &error};
        schedule s = {0};
        error.status = FO_OK;
        assert_int_equal(descriptor_record(&(fo_algorithm){.steps = composed_in_c}, &x, &s),
                         count > 1 ? FO_OK : FO_UNSUPPORTED);
        if (count > 1)
            assert_ok(schedule_verify(&s, NULL, &error));
        else
            assert_non_null(find_text(error.text, "reverse=ring has no allreduce"));
        schedule_free(&s);
    }
    test_machine_close(&st);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halves_serve_any_blocks),
        cmocka_unit_test(costs_are_the_textbooks),
        cmocka_unit_test(four_reduce_scatters_keep_the_order),
        cmocka_unit_test(any_two_halves_compose),
        cmocka_unit_test(specs_keep_their_parameters),
        cmocka_unit_test(bad_specs_name_the_cause),
        cmocka_unit_test(a_function_can_compose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
