/* The kernels and the reference, each checked by the other, for every built-in operator. */
#include "backends/harness/reference.h"
#include "base/memory.h"
#include "base/random.h"
#include "ops/op.h"
#include "tests/support/support.h"

#include <stdio.h>

static uint64_t randomness;

static void for_each_op(size_t set, void (*check)(const fo_op *op))
{
    size_t type_count, operation_count, defined = 0;
    const op_name *types = op_types(&type_count), *operations = op_operations(&operation_count);
    for (size_t t = 0; t < type_count; t++)
        for (size_t o = 0; o < operation_count; o++) {
            const fo_op *op;
            if (op_find_in_set(set, operations[o].name, types[t].name, &op, NULL) == FO_OK) {
                check(op);
                defined++;
            }
        }
    assert_int_equal(defined, 128);
}

/* The call that the open reference describes. */
static pe_set call_set;
static request call = {.set = &call_set};

static reference *open_for(fo_collective collective, const fo_op *op, int pes, size_t count)
{
    reference *r;
    call_set.size = pes;
    call = (request){collective, &call_set, 0, count, .element_size = op ? op->element_size : 1};
    assert_ok(reference_open(&call, op, &r, &error));
    return r;
}

static reference *open_reference(const fo_op *op, int pes, size_t count)
{
    return open_for(op ? FO_ALLREDUCE : FO_BCAST, op, pes, count);
}

static char *buffer(size_t bytes)
{
    char *memory = allocate(bytes, 1);
    require(memory, "out of memory");
    return memory;
}

#define assert_right(op, status)                                                                   \
    require((status) == FO_OK, "%s on %s: %s", (op)->operation, (op)->type, error.text)

/* Form 0 has three buffers; in forms 1 and 2 the result is the left and the right operand. */
static void combine_once(const fo_op *op, reference *r, size_t count, size_t form)
{
    enum { GUARD = 64 };
    const size_t bytes = count * op->element_size;
    const uint64_t seed = random_next(&randomness);
    call.count = count;
    char *blocks[3], *at[3], zeros[GUARD] = {0};
    for (size_t i = 0; i < 3; i++) {
        /* An input ends where its block does, so that a sanitizer sees any read past it. */
        const size_t offset = random_below(&randomness, 64);
        blocks[i] = buffer(offset + bytes + (i == form ? GUARD : 0));
        at[i] = blocks[i] + offset;
    }
    reference_fill(r, seed, 0, at[1]);
    reference_fill(r, seed, 1, at[2]);
    fo_op_combine(op, at[form], at[1], at[2], count);
    assert_right(op, reference_check(r, seed, 0, at[form], &error));
    assert_memory_equal(at[form] + bytes, zeros, GUARD);
    assert_memory_equal(blocks[form], zeros, at[form] - blocks[form]);
    for (size_t i = 0; i < 3; i++)
        free(blocks[i]);
}

static void combine_at_every_count(const fo_op *op)
{
    reference *r = open_reference(op, 2, 0);
    for (size_t count = 0; count <= 600 / op->element_size; count++)
        for (size_t form = 0; form < 3; form++)
            if (count < 36 || sampled(8))
                combine_once(op, r, count, form);
    combine_once(op, r, 2500, 0);
    reference_close(r);
}

static void every_kernel_at_any_count_and_alignment(void **state)
{
    (void)state;
    size_t set = 0;
    for (; op_kernel_set(set); set++) {
        print_message("kernels: %s\n", op_kernel_set(set));
        for_each_op(set, combine_at_every_count);
    }
    assert_string_equal(op_kernel_set(set - 1), "plain");
}

/* Combines the inputs of the PEs in `order`, or of all if it is null, along a random tree. */
static char *reduce(const fo_op *op, reference *r, uint64_t seed, const int *order, size_t inputs)
{
    const size_t count = call.count, bytes = count * op->element_size;
    char *partial = buffer(inputs * bytes);
    for (size_t i = 0; i < inputs; i++)
        reference_fill(r, seed, order ? order[i] : (int)i, partial + i * bytes);
    for (size_t last = inputs - 1; last > 0; last--) {
        void *const into = partial + random_below(&randomness, last) * bytes;
        fo_op_combine(op, into, partial + last * bytes, into, count);
    }
    return partial;
}

static void reduce_in_any_order(const fo_op *op)
{
    const int pe_counts[] = {1, 3, 8, 17, 65, 4099};
    for (size_t i = 0; i < LENGTH(pe_counts); i++) {
        const size_t count = pe_counts[i] > 100 ? 16 : 200;
        const uint64_t seed = random_next(&randomness);
        reference *r = open_reference(op, pe_counts[i], count);
        char *result = reduce(op, r, seed, NULL, pe_counts[i]);
        assert_right(op, reference_check(r, seed, 0, result, &error));
        assert_int_equal(reference_check(r, seed + 1, 0, result, &error), FO_WRONG);
        free(result);
        reference_close(r);
    }
}

static void inputs_are_exact_in_any_order(void **state)
{
    (void)state;
    for_each_op(0, reduce_in_any_order);
}

static void expect_caught(const fo_op *op, reference *r, const int *order, size_t inputs)
{
    char *result = reduce(op, r, 7, order, inputs);
    require(reference_check(r, 7, 0, result, &error) == FO_WRONG, "%s on %s with %zu inputs",
            op->operation, op->type, inputs);
    free(result);
}

static void drop_and_double_each_pe(const fo_op *op)
{
    enum { PES = 11 };
    const bool counts_repeats = strstr(op->operation, "xor") || strstr("sum prod", op->operation);
    reference *r = open_reference(op, PES, 400);
    for (int first = 0; first < PES; first++) {
        int order[PES + 1];
        for (int i = 0; i <= PES; i++)
            order[i] = (first + i) % PES;
        expect_caught(op, r, order, PES - 1);
        if (counts_repeats)
            expect_caught(op, r, order, PES + 1);
    }
    reference_close(r);
}

static void a_missing_or_doubled_input_is_caught(void **state)
{
    (void)state;
    for_each_op(0, drop_and_double_each_pe);
}

static void corrupt_elements(const fo_op *op)
{
    const size_t count = op ? 2100 : 17000, size = op ? op->element_size : 1;
    reference *r = open_reference(op, 1, count);
    char *result = buffer(count * size);
    reference_fill(r, 3, 0, result);
    assert_ok(reference_check(r, 3, 0, result, &error));
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && i + 1 < count && !sampled(100))
            continue;
        char place[32];
        snprintf(place, sizeof place, " %zu is ", i);
        result[i * size] ^= 1;
        assert_fails(reference_check(r, 3, 0, result, &error), FO_WRONG, place);
        result[i * size] ^= 1;
    }
    free(result);
    reference_close(r);
}

static void one_wrong_bit_is_caught_anywhere(void **state)
{
    (void)state;
    for_each_op(0, corrupt_elements);
    corrupt_elements(NULL);
}

static void an_index_counts_and_padding_does_not(void **state)
{
    (void)state;
    struct {
        short value, padding;
        int index;
    } pairs[3000];
    const fo_op *op;
    assert_ok(fo_op_find("minloc", "short-int", &op, &error));
    reference *r = open_reference(op, 1, LENGTH(pairs));
    reference_fill(r, 5, 0, pairs);
    pairs[1].padding = pairs[2000].padding = -1;
    assert_ok(reference_check(r, 5, 0, pairs, &error));
    char message[100];
    snprintf(message, sizeof message, "element 2999 is (%d, -7), and should be (%d, %d)",
             pairs[2999].value, pairs[2999].value, pairs[2999].index);
    pairs[2999].index = -7;
    assert_fails(reference_check(r, 5, 0, pairs, &error), FO_WRONG, message);
    reference_close(r);
}

static void one_byte_differs_between_calls_and_between_roots(void **state)
{
    (void)state;
    reference *r = open_reference(NULL, 4, 1);
    for (uint64_t seed = 0; seed < 1000; seed++) {
        char byte;
        call.root = (int)(seed % 4);
        reference_fill(r, seed, call.root, &byte);
        assert_ok(reference_check(r, seed, 0, &byte, &error));
        assert_fails(reference_check(r, seed + 1, 0, &byte, &error), FO_WRONG, "byte 0");
        call.root = (call.root + 1) % 4;
        assert_fails(reference_check(r, seed, 0, &byte, &error), FO_WRONG, "byte 0");
    }
    call.count = 0;
    reference_fill(r, 0, 0, NULL);
    assert_ok(reference_check(r, 0, 0, NULL, &error));
    reference_close(r);
}

/* Builds the result of `pe` as the descriptor defines it. The inputs are `stride` bytes apart. */
static void follow_descriptor(const fo_op *op, const char *inputs, size_t stride, int pe,
                              char *result)
{
    const size_t size = call.element_size;
    for (size_t at = 0; at < request_extent(&call, pe, FO_DST);) {
        const element_source from = collective_of(call.collective)->source_of(&call, pe, at);
        char *const to = result + at * size;
        memcpy(to, inputs + from.first_pe * stride + from.first * size, from.count * size);
        for (int next = from.first_pe + 1; next < from.end_pe; next++)
            fo_op_combine(op, to, to, inputs + next * stride + from.first * size, from.count);
        at += from.count;
    }
}

static void the_reference_agrees_with_every_descriptor(void **state)
{
    (void)state;
    enum { PES = 5, COUNT = 9000, STRIDE = sizeof(int32_t) * PES * COUNT };
    static char inputs[PES * STRIDE], result[STRIDE];
    const fo_op *sum;
    assert_ok(fo_op_find("sum", "int32", &sum, &error));
    for_each_collective (collective) {
        if (!collective_has_data(collective))
            continue;
        const fo_op *const op = collective_reduces(collective) ? sum : NULL;
        reference *r = open_for(collective, op, PES, COUNT);
        call.root = collective_has_root(collective) ? 3 : 0;
        for (int pe = 0; pe < PES; pe++)
            reference_fill(r, 11, pe, inputs + (size_t)pe * STRIDE);
        for (int pe = 0; pe < PES; pe++) {
            if (!request_has_result(&call, pe))
                continue;
            follow_descriptor(op, inputs, STRIDE, pe, result);
            assert_ok(reference_check(r, 11, pe, result, &error));
            result[request_extent(&call, pe, FO_DST) * call.element_size - 1] ^= 1;
            assert_int_equal(reference_check(r, 11, pe, result, &error), FO_WRONG);
        }
        reference_close(r);
    }
}

static void what_cannot_be_checked_is_refused(void **state)
{
    (void)state;
    const fo_op user = {.element_size = 4, .operation = "user", .type = "user"};
    reference *r;
    call_set.size = 2;
    assert_fails(reference_open(&call, &user, &r, &error), FO_UNSUPPORTED, "built-in");
    call_set.size = 0;
    assert_fails(reference_open(&call, NULL, &r, &error), FO_BAD_INPUT, "not 0");
    reference_close(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_at_any_count_and_alignment),
        cmocka_unit_test(inputs_are_exact_in_any_order),
        cmocka_unit_test(a_missing_or_doubled_input_is_caught),
        cmocka_unit_test(one_wrong_bit_is_caught_anywhere),
        cmocka_unit_test(an_index_counts_and_padding_does_not),
        cmocka_unit_test(one_byte_differs_between_calls_and_between_roots),
        cmocka_unit_test(the_reference_agrees_with_every_descriptor),
        cmocka_unit_test(what_cannot_be_checked_is_refused),
    };
    randomness = test_seed();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
