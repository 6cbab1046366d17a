/* The firmware and its host code, on the emulator. */
#include "backends/epiphany/driver.h"
#include "backends/epiphany/emulator.h"
#include "backends/epiphany/firmware/protocol.h"
#include "backends/epiphany/layout.h"
#include "base/random.h"
#include "ops/op.h"
#include "tests/support/cases.h"
#include "tests/support/refusals.h"

#include <stdio.h>

static const char *const SETS[] = {"0:1:16", "rect:2x4+1+0", "rect:3x2+0+2", "1:3:5",
                                   "2:2:7",  "12+3+5",       "9:1:1"};

static program_form last_form;

/* Returns false if the algorithm refuses the point, as expected. Sets `last_form`. */
static bool run_checked(const char *spec, benchmark_case c)
{
    case_algorithm a = {0};
    case_report f;
    payload p = {0};
    c.algorithms = &a;
    c.algorithm_count = 1;
    if (collective_reduces(c.request.collective) && !c.op)
        assert_ok(fo_op_find("sum", "float", &c.op, &error));
    if (!record_unless_refused(spec, c.request, &a.schedule))
        return false;
    fo_status status =
        payload_make(&a.schedule, (payload_options){c.op, .calls = calls_in(c.mode)}, &p, &error);
    if (status == FO_OK)
        run_case("epiphany-emu", &c, 1, 120, &f);
    require(status == FO_OK && f.status == FO_OK && f.samples == 1,
            "%s %s on %s, root %d, %zu elements, mode %d: %s", spec,
            collective_name(c.request.collective), c.request.set->name, c.request.root,
            c.request.count, c.mode, status == FO_OK ? f.note : error.text);
    last_form = p.slowest_form;
    payload_free(&p);
    schedule_free(&a.schedule);
    return true;
}

static void the_catalogue_runs_on_every_kind_of_set(void **state)
{
    (void)state;
    const size_t counts[] = {0, 1, 3, 29, 131};
    uint64_t random = test_seed();
    size_t ran = 0;
    for (size_t s = 0; s < LENGTH(SETS); s++) {
        test_machine st;
        test_machine_open(&st, "parallella", NULL, SETS[s]);
        for_each_collective (collective) {
            strings specs = every_variant(collective);
            if (collective_of(collective)->tree_phases)
                assert_true(
                    strings_add(&specs, FANOUT_SOURCE "/configs/trees/snake.json:segment=24"));
            for (size_t i = 0; i < 4 * specs.count; i++) {
                const backend_settings settings = {.delay_seed = i % 2 ? i : 0,
                                                   .software_loops = i % 3 == 0};
                const int root = (int)random_below(&random, (uint64_t)st.set.size);
                /* A block for each PE leaves no room for the largest count. */
                const size_t choices = LENGTH(counts) - collective_has_block_per_pe(collective);
                const benchmark_case c = {
                    request_for(&st, collective, root, counts[random_below(&random, choices)]),
                    .mode = i % 4 < 2 ? MODE_LATENCY : MODE_THROUGHPUT, .settings = &settings};
                if (sampled(c.mode == MODE_LATENCY ? 8 : 100))
                    ran += run_checked(specs.items[i / 4], c);
            }
            strings_free(&specs);
        }
        test_machine_close(&st);
    }
    assert_true(ran > 200);
}

/* The longest row and column do not fit an address if they start where the Parallella's do. */
static void every_shape_runs_with_and_without_delays(void **state)
{
    (void)state;
    static const char *const SHAPES[] = {"parallella:8x8", "parallella:2x8", "parallella:1x5",
                                         "parallella:3x7", "parallella:1x1", "parallella:64x1",
                                         "parallella:1x64"};
    for (size_t i = 0; i < 2 * LENGTH(SHAPES); i++) {
        test_machine st;
        test_machine_open(&st, SHAPES[i / 2], NULL, NULL);
        const backend_settings settings = {.delay_seed = i % 2};
        assert_true(
            run_checked("recursive-doubling", (benchmark_case){request_for(&st, FO_ALLREDUCE, 0, 5),
                                                               .settings = &settings}));
        assert_true(
            run_checked("star", (benchmark_case){request_for(&st, FO_GATHER, st.set.size - 1, 3),
                                                 .mode = i % 2 ? MODE_LATENCY : MODE_THROUGHPUT,
                                                 .settings = &settings}));
        test_machine_close(&st);
    }
}

static size_t to_offset, from_offset, length;

/* The middle part goes by way of tmp, so that the ends of its put and copy are skewed. */
static void skewed_bcast(fo_schedule *s, const fo_call *c)
{
    const fo_range part = fo_slice(c->dst, from_offset, length);
    if (c->pe == 0) {
        fo_put(s, 1, fo_slice(c->dst, 0, from_offset), fo_slice(c->dst, 0, from_offset));
        fo_send(s, 1, fo_tmp(to_offset, length), part);
    } else {
        fo_wait(s, 0);
        fo_copy(s, part, fo_tmp(to_offset, length));
    }
}

static void skewed_reduce(fo_schedule *s, const fo_call *c)
{
    const fo_range slot = fo_tmp(to_offset, c->count);
    if (c->pe == 1) {
        fo_send(s, 0, slot, c->src);
        return;
    }
    fo_wait(s, 1);
    fo_combine(s, fo_slice(c->dst, 0, from_offset), fo_slice(c->src, 0, from_offset),
               fo_slice(slot, 0, from_offset));
    fo_combine(s, fo_slice(c->dst, from_offset, length), fo_slice(c->src, from_offset, length),
               fo_slice(slot, from_offset, length));
}

static void run_skewed(const test_machine *st, const fo_op *op)
{
    case_algorithm a = {0};
    case_report f;
    benchmark_case c = {request_for(st, op ? FO_REDUCE : FO_BCAST, 0, from_offset + length), op,
                        .algorithms = &a, .algorithm_count = 1};
    assert_ok(record_steps(op ? skewed_reduce : skewed_bcast, c.request, &a.schedule));
    run_case("epiphany-emu", &c, 1, 120, &f);
    require(f.status == FO_OK, "%s, %zu from %zu to %zu: %s", op ? op->operation : "copy", length,
            from_offset, to_offset, f.note);
    schedule_free(&a.schedule);
}

static void copies_take_any_length_and_alignment(void **state)
{
    (void)state;
    test_machine st;
    test_machine_open(&st, "parallella", NULL, "5+6");
    for (length = 1; length < 330; length++)
        for (size_t offsets = 0; offsets < 64; offsets++) {
            to_offset = offsets / 8, from_offset = offsets % 8;
            if (sampled(80) || (!offsets && length % 8 == 0))
                run_skewed(&st, NULL);
        }
    test_machine_close(&st);
}

static void every_32_bit_operator_takes_any_length_and_alignment(void **state)
{
    (void)state;
    const char *types[] = {"int32", "uint32", "float"};
    size_t count, served = 0;
    const op_name *operations = op_operations(&count);
    test_machine st;
    test_machine_open(&st, "parallella", NULL, "5+6");
    for (size_t i = 0; i < count * LENGTH(types); i++) {
        const fo_op *op;
        if (fo_op_find(operations[i % count].name, types[i / count], &op, NULL) != FO_OK)
            continue;
        served++;
        for (size_t k = 0; k < 4; k++) {
            to_offset = k / 2, from_offset = k % 2, length = 47 + k;
            run_skewed(&st, op);
        }
    }
    test_machine_close(&st);
    assert_int_equal(served, 24);
}

/* One reduce of these bits on two cores. */
static void combine_on_chip(const char *operation, const uint32_t *left, const uint32_t *right,
                            uint32_t *result, size_t count)
{
    test_machine st;
    schedule s;
    payload p;
    driver d;
    chip *c;
    const fo_op *op;
    test_machine_open(&st, "parallella", NULL, "0+1");
    assert_ok(fo_op_find(operation, "float", &op, &error));
    assert_ok(record_spec("star", request_for(&st, FO_REDUCE, 0, count), &s));
    assert_ok(payload_make(&s, (payload_options){op, .calls = 1}, &p, &error));
    assert_ok(emulator_open(&(emulator_options){0}, &c, &error));
    assert_ok(driver_start(&d, c, &p, &error));
    assert_ok(driver_write(&d, 0, FO_SRC, left, &error));
    assert_ok(driver_write(&d, 1, FO_SRC, right, &error));
    assert_ok(driver_sample(&d, 120, &(chip_time){0}, &error));
    assert_ok(driver_read(&d, 0, FO_DST, result, &error));
    c->close(c);
    payload_free(&p);
    schedule_free(&s);
    test_machine_close(&st);
}

static void float_min_and_max_match_the_host_bit_for_bit(void **state)
{
    (void)state;
    const uint32_t values[] = {0,          0x80000000, 1,          0x80000002,
                               0x3F800000, 0xBF800000, 0xC0000000, 0x7F800000,
                               0xFF800000, 0x7FC00000, 0xFF800001};
    enum { PAIRS = LENGTH(values) * LENGTH(values) };
    uint32_t left[PAIRS], right[PAIRS], got[PAIRS], wanted[PAIRS];
    for (size_t i = 0; i < PAIRS; i++)
        left[i] = values[i / LENGTH(values)], right[i] = values[i % LENGTH(values)];
    for (int is_max = 0; is_max < 2; is_max++) {
        const fo_op *op;
        assert_ok(fo_op_find(is_max ? "max" : "min", "float", &op, &error));
        fo_op_combine(op, wanted, left, right, PAIRS);
        combine_on_chip(op->operation, left, right, got, PAIRS);
        assert_memory_equal(got, wanted, sizeof got);
    }
}

static void sums_take_subnormal_numbers_as_zero(void **state)
{
    (void)state;
    const uint32_t left[] = {3, 0x00800000}, right[] = {4, 0x00400000};
    uint32_t got[2];
    combine_on_chip("sum", left, right, got, 2);
    assert_int_equal(got[0], 0);
    assert_int_equal(got[1], 0x00800000);
}

/* The emulator stands still between pauses, so the host sees all timers at one instant. */
static void the_cores_agree_on_the_time_and_start_together(void **state)
{
    (void)state;
    enum { CTIMER0 = 0xF0438 };
    test_machine st;
    schedule s;
    payload p;
    driver d;
    chip *c;
    test_machine_open(&st, "parallella", NULL, NULL);
    assert_ok(record_spec("dissemination", request_for(&st, FO_BARRIER, 0, 0), &s));
    assert_ok(payload_make(&s, (payload_options){NULL, .calls = 1}, &p, &error));
    assert_ok(emulator_open(&(emulator_options){0}, &c, &error));
    assert_ok(driver_start(&d, c, &p, &error));
    for (int sample = 0; sample < 5; sample++) {
        chip_time time;
        uint32_t timers[MAX_CORES], offset;
        assert_ok(driver_sample(&d, 120, &time, &error));
        assert_in_range(time.skew, 0, 1);
        assert_in_range(time.cycles, 4 * 8, 64);
        int32_t lowest = INT32_MAX, highest = INT32_MIN;
        for (int core = 0; core < shape_cores(c->shape); core++) {
            assert_ok(c->read(c, core, CTIMER0, &timers[core], 4, &error));
            assert_ok(c->read(c, core, CONTROL_ADDRESS + offsetof(control, clock_offset), &offset,
                              4, &error));
            lowest = MIN(lowest, (int32_t)(timers[core] - timers[0] - offset));
            highest = MAX(highest, (int32_t)(timers[core] - timers[0] - offset));
        }
        assert_in_range(highest - lowest, 0, 2);
    }
    c->close(c);
    payload_free(&p);
    schedule_free(&s);
    test_machine_close(&st);
}

static void long_pipelines_fit(void **state)
{
    (void)state;
    test_machine st;
    test_machine_open(&st, "parallella", NULL, NULL);
    const char *trees[] = {"ring", "binomial", "star", "double-binary-tree"};
    for (size_t i = 0; i < LENGTH(trees); i++) {
        char spec[60];
        snprintf(spec, sizeof spec, "%s:segment=128", trees[i]);
        assert_true(
            run_checked(spec, (benchmark_case){.request = request_for(&st, FO_BCAST, 3, 8192)}));
        assert_true(run_checked(
            spec, (benchmark_case){.request = request_for(&st, FO_ALLREDUCE, 0, 1024)}));
    }
    test_machine_close(&st);
    /* These fit only as loops, which each call must leave as it found them. */
    test_machine_open(&st, "parallella", NULL, "0+5+10");
    assert_true(run_checked("star:segment=8", (benchmark_case){request_for(&st, FO_BCAST, 1, 8189),
                                                               .mode = MODE_THROUGHPUT}));
    assert_true(run_checked("binomial:segment=8",
                            (benchmark_case){.request = request_for(&st, FO_ALLREDUCE, 0, 1023)}));
    assert_true(run_checked("double-binary-tree:segment=8",
                            (benchmark_case){.request = request_for(&st, FO_REDUCE, 2, 2048)}));
    test_machine_close(&st);
}

/* Ever more segments leave room for ever less code. */
static void every_form_of_program_runs_with_either_kind_of_loop(void **state)
{
    (void)state;
    static const struct {
        const char *spec;
        program_form form;
    } CASES[] = {{"ring:segment=1000", COMPILED},
                 {"ring:segment=136", INTERPRETED},
                 {"ring:segment=8", INTERPRETED_LOOPS}};
    test_machine st;
    test_machine_open(&st, "parallella", NULL, "0+5+10");
    for (size_t i = 0; i < 4 * LENGTH(CASES); i++) {
        const backend_settings settings = {.software_loops = i % 2};
        const request r =
            i / 2 % 2 ? request_for(&st, FO_BCAST, 1, 24001) : request_for(&st, FO_REDUCE, 1, 2401);
        assert_true(run_checked(CASES[i / 4].spec, (benchmark_case){r, .settings = &settings}));
        require(last_form == CASES[i / 4].form, "case %zu has form %d", i, last_form);
    }
    test_machine_close(&st);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_catalogue_runs_on_every_kind_of_set),
        cmocka_unit_test(every_shape_runs_with_and_without_delays),
        cmocka_unit_test(copies_take_any_length_and_alignment),
        cmocka_unit_test(every_32_bit_operator_takes_any_length_and_alignment),
        cmocka_unit_test(float_min_and_max_match_the_host_bit_for_bit),
        cmocka_unit_test(sums_take_subnormal_numbers_as_zero),
        cmocka_unit_test(the_cores_agree_on_the_time_and_start_together),
        cmocka_unit_test(long_pipelines_fit),
        cmocka_unit_test(every_form_of_program_runs_with_either_kind_of_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
