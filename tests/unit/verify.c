/* The text of the verifier's counterexamples, and cases too large for the explorer. */
#include "core/verify.h"
#include "base/memory.h"
#include "base/random.h"
#include "core/verify/spans.h"
#include "core/verify/terms.h"
#include "tests/support/schedules.h"

static fo_status verify_steps(void (*steps)(fo_schedule *, const fo_call *), const char *network,
                              fo_collective collective)
{
    test_machine st;
    schedule s;
    test_machine_open(&st, network, NULL, NULL);
    assert_ok(record_steps(steps, request_for(&st, collective, 0, 8), &s));
    fo_status status = schedule_verify(&s, NULL, &error);
    schedule_free(&s);
    test_machine_close(&st);
    return status;
}

static void wait_before_signalling(fo_schedule *s, const fo_call *c)
{
    fo_wait(s, (c->pe + 1) % c->pes);
    fo_signal(s, fo_mod(c->pe - 1, c->pes));
}

static void a_deadlock_shows_its_cycle(void **state)
{
    (void)state;
    assert_fails(verify_steps(wait_before_signalling, "full:3", FO_BARRIER), FO_WRONG, "3 PEs");
    assert_holds(error.text, "PE 0, step 0 (wait for PE 1) needs the signal at PE 1, step 1");
    assert_holds(error.text, "PE 2, step 0 (wait for PE 0) needs the signal at PE 0, step 1");
    assert_fails(verify_steps(wait_before_signalling, "full:900", FO_BARRIER), FO_WRONG,
                 "894 more");
}

/* PE 2 forwards once PE 1 has told it that PE 0's put was made. */
static void trust_a_third_pe(fo_schedule *s, const fo_call *c)
{
    if (c->pe == 0) {
        fo_put(s, 2, c->dst, c->dst);
        fo_signal(s, 1);
        fo_signal(s, 2);
    } else if (c->pe == 1) {
        fo_wait(s, 0);
        fo_signal(s, 2);
        fo_wait(s, 2);
    } else {
        fo_wait(s, 1);
        fo_send(s, 1, fo_slice(c->dst, 2, 4), fo_slice(c->dst, 2, 4));
        fo_wait(s, 0);
    }
}

static void a_signal_through_a_third_pe_proves_no_landing(void **state)
{
    (void)state;
    assert_fails(verify_steps(trust_a_third_pe, "full:3", FO_BCAST), FO_WRONG,
                 "race on dst[2:6] of PE 2");
    assert_holds(error.text, "PE 0, step 0 (put dst[0:8] to dst[0:8] on PE 2)");
    assert_holds(error.text, "PE 2, step 1 (put dst[2:6] to dst[2:6] on PE 1) reads it");
    assert_holds(error.text, "landed at PE 2, step 3");
}

static int racing_pe;

/* A chain, then a barrier by a token that makes two laps, then the same puts again. */
static void rewrite_after_a_token(fo_schedule *s, const fo_call *c)
{
    const int before = fo_mod(c->pe - 1, c->pes), after = (c->pe + 1) % c->pes;
    for (int lap = 0; lap < 2; lap++) {
        if (c->pe > 0 || lap > 0)
            fo_wait(s, before);
        if (after > 0)
            fo_put(s, after, c->dst, c->dst);
        if (after > 0 || lap == 0)
            fo_signal(s, after);
        if (c->pe == racing_pe && lap == 0)
            fo_copy(s, fo_tmp(0, c->count), c->dst);
    }
}

static void long_chains_order_puts_in_every_batch_of_clocks(void **state)
{
    (void)state;
    racing_pe = -1;
    assert_ok(verify_steps(rewrite_after_a_token, "full:1500", FO_BCAST));
    for (racing_pe = 1; racing_pe < 1500; racing_pe += 499)
        assert_fails(verify_steps(rewrite_after_a_token, "full:1500", FO_BCAST), FO_WRONG, "race");
}

static bool reads_after_forwarding;

/* The data goes twice round a ring, and PE 2 reads it once more. */
static void two_laps(fo_schedule *s, const fo_call *c)
{
    const fo_range tmp = fo_tmp(0, c->count);
    for (int lap = 0; lap < 2; lap++) {
        if (c->pe > 0 || lap > 0)
            fo_wait(s, fo_mod(c->pe - 1, c->pes));
        if (c->pe == 2 && lap == 0 && !reads_after_forwarding)
            fo_copy(s, tmp, c->dst);
        if (c->pe + 1 < c->pes)
            fo_send(s, c->pe + 1, c->dst, c->pe == 0 && lap == 1 ? tmp : c->dst);
        else if (lap == 0)
            fo_send(s, 0, tmp, c->dst);
        if (c->pe == 2 && lap == 0 && reads_after_forwarding)
            fo_copy(s, tmp, c->dst);
    }
}

static void the_path_of_data_orders_only_the_steps_before_it(void **state)
{
    (void)state;
    reads_after_forwarding = false;
    assert_ok(verify_steps(two_laps, "full:5", FO_BCAST));
    reads_after_forwarding = true;
    assert_fails(verify_steps(two_laps, "full:5", FO_BCAST), FO_WRONG, "race on dst[0:8] of PE 2");
}

static void everyone_sums_from_itself(fo_schedule *s, const fo_call *c)
{
    for (int i = 1; i < c->pes; i++)
        fo_send(s, (c->pe + i) % c->pes, fo_tmp((size_t)i * c->count, c->count), c->src);
    for (int i = 1; i < c->pes; i++) {
        fo_wait(s, fo_mod(c->pe - i, c->pes));
        fo_combine(s, c->dst, i == 1 ? c->src : c->dst, fo_tmp((size_t)i * c->count, c->count));
    }
}

static void an_allreduce_must_round_alike_everywhere(void **state)
{
    (void)state;
    assert_ok(verify_steps(everyone_sums_from_itself, "full:2", FO_ALLREDUCE));
    assert_fails(verify_steps(everyone_sums_from_itself, "full:4", FO_ALLREDUCE), FO_WRONG,
                 "PEs disagree: dst[0:8] of PE 1");
}

static bool keeps_order(const char *spec, fo_collective collective, int root)
{
    test_machine st;
    schedule s;
    fo_verdict v;
    test_machine_open(&st, "full:11", NULL, NULL);
    assert_ok(record_spec(spec, request_for(&st, collective, root, 100), &s));
    assert_ok(schedule_verify(&s, &v, &error));
    schedule_free(&s);
    test_machine_close(&st);
    return v.in_order;
}

static void the_verdict_tells_whether_operands_stay_in_order(void **state)
{
    (void)state;
    for (int root = 0; root < 11; root++)
        assert_true(keeps_order("star", FO_REDUCE, root));
    assert_true(keeps_order("binomial", FO_REDUCE, 0));
    assert_false(keeps_order("binomial", FO_REDUCE, 4));
    assert_true(keeps_order("recursive-doubling", FO_ALLREDUCE, 0));
    assert_false(keeps_order("ring", FO_ALLREDUCE, 0));
}

static void a_result_may_come_from_any_run_of_pes(void **state)
{
    (void)state;
    const pe_set set = {.size = 6};
    step steps[] = {{.kind = STEP_COMBINE}};
    uint32_t start[] = {0, 1, 1, 1, 1, 1, 1}, ends, all, twice;
    fo_verdict v = {0};
    term_table t = {.schedule = &(schedule){.request.set = &set, .steps = steps, .start = start},
                    .verdict = &v};

    assert_ok(term_combine(&t, input_term(2), input_term(4), 0, &ends, &error));
    assert_ok(term_combine(&t, ends, input_term(3), 0, &all, &error));
    assert_ok(term_combine(&t, all, input_term(3), 0, &twice, &error));
    assert_ok(term_check_inputs(&t, input_term(3), 3, 4, &error));
    assert_ok(term_check_inputs(&t, all, 2, 5, &error));
    const struct {
        uint32_t term;
        int first_pe, end_pe;
        const char *title, *words;
    } cases[] = {
        {all, 1, 6, "missing contribution", "lacks the input of PE 1, PE 5:"},
        {ends, 2, 5, "missing contribution", "lacks the input of PE 3:"},
        {twice, 2, 5, "doubled contribution", "the input of PE 3 twice"},
        {all, 2, 4, "extra contribution", "of PE 4, but should hold only those of PEs 2 to 3."},
        {input_term(2), 3, 4, "misplaced data", "of PE 2, but should hold only that of PE 3."},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_fails(
            term_check_inputs(&t, cases[i].term, cases[i].first_pe, cases[i].end_pe, &error),
            FO_WRONG, cases[i].words);
        assert_string_equal(v.fault, cases[i].title);
    }
    terms_free(&t);
}

static void span_maps_match_an_array(void **state)
{
    (void)state;
    enum { SIZE = 3000 };
    uint32_t plain[SIZE + 1] = {0};
    span_pool pool = {0};
    span_map map = 0;
    uint64_t random = 1;
    for (int i = 0; i < 100000; i++) {
        const size_t first = random_below(&random, SIZE);
        const size_t reach = first + 1 + random_below(&random, i % 2000 ? 6 : SIZE),
                     end = MIN(reach, SIZE);
        const uint32_t value = (uint32_t)random_below(&random, 4);
        assert_ok(spans_set(&pool, &map, first, end, (span_value){.id = value}, &error));
        for (size_t j = first; j < end; j++)
            plain[j] = value;
        size_t at = random_below(&random, SIZE), run_end = SIZE, wanted_end = at;
        assert_int_equal(spans_get(&pool, &map, at, &run_end).id, plain[at]);
        while (wanted_end < SIZE && plain[wanted_end] == plain[at])
            wanted_end++;
        assert_int_equal(run_end, wanted_end);
    }
    assert_true(pool.count <= SIZE + 2);
    free(pool.words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deadlock_shows_its_cycle),
        cmocka_unit_test(a_signal_through_a_third_pe_proves_no_landing),
        cmocka_unit_test(long_chains_order_puts_in_every_batch_of_clocks),
        cmocka_unit_test(the_path_of_data_orders_only_the_steps_before_it),
        cmocka_unit_test(an_allreduce_must_round_alike_everywhere),
        cmocka_unit_test(the_verdict_tells_whether_operands_stay_in_order),
        cmocka_unit_test(a_result_may_come_from_any_run_of_pes),
        cmocka_unit_test(span_maps_match_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
