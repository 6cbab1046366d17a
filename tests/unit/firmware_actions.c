/* Which puts are fused with the move before them, and which local stores that saves. */
#include "backends/epiphany/payload.h"
#include "base/text.h"
#include "tests/support/schedules.h"

/* One PE's actions, as in "wait; 2 to here 2; signal": a move has the number of its sources, and
 * then the cores of its targets. The text lasts until the next call. */
static const char *actions_of(const char *spec, fo_collective collective, const char *set, int pe)
{
    static char text[400];
    test_machine st;
    schedule s;
    payload p;
    const fo_op *op = NULL;
    test_machine_open(&st, "parallella", NULL, set);
    if (collective_reduces(collective))
        assert_ok(fo_op_find("sum", "float", &op, &error));
    assert_ok(record_spec(spec, request_for(&st, collective, 0, 64), &s));
    assert_ok(payload_make(&s, (payload_options){op, .calls = 1}, &p, &error));
    const action_list *const list = &p.programs[pe].actions;
    text[0] = '\0';
    for (const core_action *a = list->items; a < list->items + list->count; a++) {
        if (a->kind == ACTION_MOVE)
            text_append(text, sizeof text, "%u to", a->move.sources);
        else
            text_append(text, sizeof text, a->kind == ACTION_WAIT ? "wait" : "signal");
        for (uint32_t i = a->move.sources; i < a->move.operands; i++) {
            const uint32_t base = a->move.addresses[i] / CORE_SPAN * CORE_SPAN;
            int core = 0;
            while (base && core_base(PARALLELLA_SHAPE, core) != base)
                core++;
            text_append(text, sizeof text, base ? " %d" : " here", core);
        }
        text_append(text, sizeof text, "; ");
    }
    payload_free(&p);
    schedule_free(&s);
    test_machine_close(&st);
    return text;
}

static void a_partial_sum_goes_straight_to_the_parent(void **state)
{
    (void)state;
    assert_string_equal(actions_of("binomial", FO_REDUCE, "0:1:4", 2), "wait; 2 to 0; signal; ");
}

static void a_result_is_also_stored_locally(void **state)
{
    (void)state;
    assert_string_equal(actions_of("binomial", FO_ALLREDUCE, "0:1:2", 0),
                        "wait; 2 to here 1; signal; ");
}

static void a_tree_of_single_messages_delays_no_signal(void **state)
{
    (void)state;
    assert_string_equal(actions_of("binomial", FO_BCAST, "0:1:4", 0),
                        "1 to 2; signal; 1 to 1; signal; ");
}

static void a_pipeline_loads_each_segment_once(void **state)
{
    (void)state;
    assert_int_equal(occurrences(actions_of("binomial:segment=16", FO_BCAST, "0:1:4", 0),
                                 "1 to 2 1; signal; signal; "),
                     4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_partial_sum_goes_straight_to_the_parent),
        cmocka_unit_test(a_result_is_also_stored_locally),
        cmocka_unit_test(a_tree_of_single_messages_delays_no_signal),
        cmocka_unit_test(a_pipeline_loads_each_segment_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
