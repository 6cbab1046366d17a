/* The C API. */
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "core/registry.h"
#include "tests/support/schedules.h"

static fo_machine *open_machine(const char *spec, const char *costs)
{
    fo_machine *machine;
    assert_ok(fo_topology_open(spec, costs, &machine, &error));
    return machine;
}

static fo_request request_of(fo_collective c, size_t bytes)
{
    return (fo_request){sizeof(fo_request), c, .bytes = collective_has_data(c) ? bytes : 0};
}

/* Also frees the recording. */
static double time_of(fo_recording *r)
{
    double time_us = -1;
    assert_ok(fo_simulate(r, &time_us, &error));
    fo_recording_free(r);
    return time_us;
}

static void check_path(fo_recording *r, double time_us)
{
    const fo_path *p;
    assert_ok(fo_critical_path(r, &p, &error));
    double reached_us = p->skew_us;
    for (const fo_path_step *s = p->first; s; s = s->next) {
        assert_true(s->begin_us == reached_us);
        reached_us = s->end_us;
    }
    assert_true(reached_us == time_us);
    assert_close(p->overhead_us + p->transfer_us + p->latency_us + p->queueing_us + p->combine_us +
                     p->copy_us + p->skew_us,
                 time_us);
}

static void every_algorithm_takes_the_simulator_s_time(void **state)
{
    (void)state;
    fo_machine *const machine = open_machine("torus:4x4", "wait_us=0.1");
    test_machine reference;
    test_machine_open(&reference, "torus:4x4", "wait_us=0.1", "rect:2x4+1+0");
    for_each_collective (c)
        for (const fo_algorithm *a = NULL; (a = registry_next(c, a));) {
            fo_request call = request_of(c, 400);
            call.set = "rect:2x4+1+0";
            call.root = collective_has_root(c) ? 3 : 0;
            schedule s;
            fo_recording *r;
            const fo_status status = record_spec(
                a->name, request_for(&reference, c, 3, collective_reduces(c) ? 100 : 400), &s);
            assert_int_equal(fo_record(machine, &call, a->name, &r, &error), status);
            if (status != FO_OK)
                continue;
            double wanted_us, bound_us;
            assert_ok(sim_run(&s, NULL, 1, &wanted_us, &error));
            schedule_free(&s);
            check_path(r, wanted_us);
            assert_ok(fo_lower_bound(r, &bound_us, NULL, &error));
            assert_true(bound_us > 0 && bound_us <= wanted_us);
            assert_true(time_of(r) == wanted_us);
        }
    test_machine_close(&reference);
    fo_topology_close(machine);
}

static void by_parents(fo_tree *t, const fo_call *c, void *data)
{
    const int *const parents = data;
    for (int pe = 1; pe < c->pes; pe++)
        fo_edge(t, parents[pe], pe);
}

static const char ROUND_COSTS[] = "latency_us=2,bandwidth_gbs=1,overhead_us=0";

static void a_chain_has_the_textbook_figures(void **state)
{
    (void)state;
    fo_machine *const machine = open_machine("mesh:1x3", ROUND_COSTS);
    assert_int_equal(fo_topology_network(machine)->pes, 3);
    assert_null(fo_topology_warning(machine, 0));
    fo_request call = request_of(FO_BCAST, 1000);
    int parents[] = {-1, 0, 1};
    fo_recording *r;
    assert_ok(fo_record_tree(machine, &call, by_parents, parents, NULL, &r, &error));

    const fo_link_load *first, *again;
    assert_ok(fo_link_loads(r, &first, &error));
    assert_ok(fo_link_loads(r, &again, &error));
    assert_ptr_equal(first, again);
    int from = 0;
    for (const fo_link_load *l = first; l; l = l->next, from++) {
        assert_true(l->from == from && l->to == from + 1 && l->messages == 1 && l->bytes == 1000);
        assert_close(l->busy_us, 1);
    }
    assert_int_equal(from, 2);

    const fo_path *p;
    assert_ok(fo_critical_path(r, &p, &error));
    assert_close(p->latency_us, 4);
    assert_close(p->transfer_us, 2);
    const fo_path_step *const last = p->first->next;
    assert_string_equal(last->kind, "put");
    assert_true(last->step.pe == 1 && last->step.index == 1 && last->peer == 2);
    assert_true(last->until_landed && !last->next);

    assert_ok(fo_recording_write(r, "chain.json", &error));
    assert_fails(fo_recording_write(r, "chain.json/x", &error), FO_FAILED, "cannot write");
    assert_close(time_of(r), 6);
    assert_ok(fo_record(machine, &call, "chain.json", &r, &error));
    assert_close(time_of(r), 6);
    assert_ok(fo_record_tree(machine, &call, by_parents, parents, "segment=500", &r, &error));
    assert_close(time_of(r), 5.5);

    call.skew = "1:50";
    assert_ok(fo_record_tree(machine, &call, by_parents, parents, "", &r, &error));
    check_path(r, 53);
    assert_ok(fo_critical_path(r, &p, &error));
    assert_close(p->skew_us, 50);
    fo_recording_free(r);
    fo_topology_close(machine);
}

typedef struct mistake {
    const char *fault;
    fo_collective collective;
    int pe;
    size_t first, count, step_count;
    fo_step_id steps[2];
    const char *lists[2]; /* a letter for each step; see `spell` */
} mistake;

static void spell(fo_schedule *s, const fo_call *c, void *data)
{
    const int peer = 1 - c->pe;
    const fo_range tmp = fo_tmp(0, c->count), half = fo_slice(c->dst, 0, c->count / 2);
    for (const char *letter = ((const mistake *)data)->lists[c->pe]; *letter; letter++)
        switch (*letter) {
        case 's':
            fo_signal(s, peer);
            break;
        case 'w':
            fo_wait(s, peer);
            break;
        case 'p':
            fo_put(s, peer, c->dst, c->dst);
            break;
        case 'h':
            fo_put(s, peer, half, half);
            break;
        case 't':
            fo_put(s, peer, tmp, c->src);
            break;
        case 'r':
            fo_copy(s, fo_tmp(0, half.count), half);
            break;
        case 'c':
            fo_copy(s, c->dst, c->src);
            break;
        default:
            fo_combine(s, c->dst, c->dst, tmp);
        }
}

static void each_fault_names_its_steps(void **state)
{
    (void)state;
    mistake mistakes[] = {
        {"put with no signal", FO_BCAST, 0, 0, 0, 1, {{0, 1}}, {"sp", "w"}},
        {"leftover signal", FO_BCAST, 1, 0, 0, 1, {{1, 1}}, {"ps", "ws"}},
        {"deadlock", FO_BCAST, 1, 0, 0, 1, {{1, 1}}, {"ps", "ww"}},
        {"deadlock", FO_BARRIER, 0, 0, 0, 2, {{0, 0}, {1, 0}}, {"ws", "ws"}},
        {"race", FO_BCAST, 1, 0, 8, 2, {{0, 0}, {1, 0}}, {"ps", "rw"}},
        {"early exit", FO_BARRIER, 0, 0, 0, 1, {{0, 0}}, {"s", "w"}},
        {"unwritten result", FO_BCAST, 1, 8, 8, 0, {{0}}, {"hs", "w"}},
        {"missing contribution", FO_REDUCE, 0, 0, 4, 1, {{0, 1}}, {"wc", "ts"}},
        {"doubled contribution", FO_REDUCE, 0, 0, 4, 1, {{0, 3}}, {"wc++", "ts"}},
    };
    fo_machine *const machine = open_machine("full:2", NULL);
    for (mistake *m = mistakes; m < mistakes + LENGTH(mistakes); m++) {
        const fo_request call = request_of(m->collective, 16);
        fo_recording *r;
        const fo_verdict *v;
        double time_us = -1;
        assert_ok(fo_record_steps(machine, &call, spell, m, &r, &error));
        assert_fails(fo_simulate(r, &time_us, &error), FO_WRONG, m->fault);
        assert_true(time_us == -1);
        assert_fails(fo_verify(r, &v, &error), FO_WRONG, m->fault);
        assert_string_equal(v->fault, m->fault);
        assert_int_equal(v->pe, m->pe);
        assert_int_equal(v->range.first, m->first);
        assert_int_equal(v->range.count, m->count);
        assert_int_equal(v->step_count, m->step_count);
        assert_memory_equal(v->steps, m->steps, sizeof m->steps);
        fo_recording_free(r);
    }
    mistake none = {.lists = {"wc+", "ts"}};
    const fo_request call = request_of(FO_REDUCE, 16);
    fo_recording *r;
    const fo_verdict *v;
    assert_ok(fo_record_steps(machine, &call, spell, &none, &r, &error));
    assert_ok(fo_verify(r, &v, &error));
    assert_true(!v->fault && v->in_order && !v->step_count);
    fo_recording_free(r);
    fo_topology_close(machine);
}

static void too_many_signals(fo_schedule *s, const fo_call *c, void *data)
{
    for (int i = 0; i <= MAX_STEPS; i++)
        fo_signal(s, 1 - c->pe);
    *(bool *)data = true;
}

static void a_callback_returns_even_past_the_limit(void **state)
{
    (void)state;
    fo_machine *const machine = open_machine("full:2", NULL);
    const fo_request call = request_of(FO_BARRIER, 0);
    fo_recording *r;
    bool returned = false;
    assert_fails(fo_record_steps(machine, &call, too_many_signals, &returned, &r, &error),
                 FO_TOO_LARGE, "more than the limit");
    assert_true(returned);
    fo_topology_close(machine);
}

static void bad_requests_name_their_cause(void **state)
{
    (void)state;
    enum { SIZE = sizeof(fo_request) };
    static const struct {
        fo_request call;
        fo_status status;
        const char *words;
    } CASES[] = {
        {{.collective = FO_BCAST}, FO_BAD_INPUT, "sizeof(fo_request)"},
        {{.size = SIZE}, FO_BAD_INPUT, "give one fo_collective"},
        {{SIZE, .collective = FO_BCAST | FO_REDUCE}, FO_BAD_INPUT, "give one fo_collective"},
        {{SIZE, FO_ALLREDUCE, .root = 1}, FO_BAD_INPUT, "allreduce has no `root`"},
        {{SIZE, FO_BARRIER, .bytes = 8}, FO_BAD_INPUT, "barrier has no `bytes`"},
        {{SIZE, FO_BCAST, .type = "int"}, FO_BAD_INPUT, "bcast has no `type`"},
        {{SIZE, FO_BCAST, .shares = "1+1+1+1"}, FO_BAD_INPUT, "bcast has no `shares`"},
        {{SIZE, FO_BCAST, .root = -1}, FO_UNSUPPORTED, "root -1 is outside"},
        {{SIZE, FO_BCAST, .root = 2, .set = "0+1"}, FO_UNSUPPORTED, "root 2 is outside"},
        {{SIZE, FO_BCAST, .set = "0+9"}, FO_BAD_INPUT, "9"},
        {{SIZE, FO_BCAST, .skew = "4:10"}, FO_UNSUPPORTED, "4"},
        {{SIZE, FO_REDUCE, .bytes = 12, .type = "double"}, FO_UNSUPPORTED, "a multiple of 8"},
        {{SIZE, FO_REDUCE, .op = "summ"}, FO_BAD_INPUT, "summ"},
        {{SIZE, FO_GATHER, .bytes = 8, .shares = "1+2"}, FO_UNSUPPORTED, "4"},
        {{SIZE, FO_GATHER, .bytes = SIZE_MAX / 4}, FO_TOO_LARGE, "address space"},
        {{SIZE, FO_GATHER, .bytes = SIZE_MAX / 16, .shares = "99+1+1+1"},
         FO_TOO_LARGE,
         "address space"},
        {{SIZE, FO_ALLTOALL, .bytes = 8}, FO_UNSUPPORTED, "binomial has no alltoall"},
    };
    fo_machine *const machine = open_machine("full:4", NULL);
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        fo_recording *r = (fo_recording *)machine;
        assert_fails(fo_record(machine, &CASES[i].call, "binomial", &r, &error), CASES[i].status,
                     CASES[i].words);
        assert_null(r);
        assert_int_equal(fo_record(machine, &CASES[i].call, "binomial", &r, NULL), CASES[i].status);
    }
    fo_topology_close(machine);
}

static void bad_arguments_name_their_cause(void **state)
{
    (void)state;
    fo_machine *machine;
    assert_fails(fo_topology_open("tours:4", NULL, &machine, &error), FO_BAD_INPUT, "torus");
    assert_fails(fo_topology_open("full", "latency=x", &machine, &error), FO_BAD_INPUT, "latency");
    assert_fails(fo_topology_open(NULL, NULL, &machine, &error), FO_BAD_INPUT, "`spec` is NULL");
    assert_null(machine);
    const fo_request call = request_of(FO_BCAST, 8);
    fo_recording *r;
    assert_fails(fo_record(machine, &call, "star", &r, &error), FO_BAD_INPUT, "`machine` is NULL");
    assert_fails(fo_verify(r, NULL, &error), FO_BAD_INPUT, "fo_verify: `recording` is NULL");
    machine = open_machine("full:3", "");
    int cycle[] = {-1, 2, 1};
    assert_fails(fo_record_tree(machine, &call, by_parents, cycle, NULL, &r, &error), FO_WRONG,
                 "cycle");
    assert_fails(fo_record_tree(machine, &call, by_parents, cycle, "radix=2", &r, &error),
                 FO_BAD_INPUT, "radix");
    assert_fails(fo_record_tree(machine, &call, by_parents, cycle, "a.json", &r, &error),
                 FO_BAD_INPUT, "write parameters as in");
    assert_fails(fo_record(machine, &call, "auto", &r, &error), FO_BAD_INPUT, "auto");
    fo_topology_close(machine);
}

static void a_later_release_s_request_serves_while_its_new_fields_are_zero(void **state)
{
    (void)state;
    fo_machine *const machine = open_machine("full:2", ROUND_COSTS);
    struct {
        fo_request known;
        size_t added;
    } later = {{sizeof later, FO_BCAST, .bytes = 1000}, 0};
    fo_recording *r;
    assert_ok(fo_record(machine, &later.known, "star", &r, &error));
    assert_close(time_of(r), 3);
    later.added = 1;
    assert_fails(fo_record(machine, &later.known, "star", &r, &error), FO_BAD_INPUT, "lacks");
    fo_topology_close(machine);
}

static void the_parallella_s_memory_is_checked_on_request(void **state)
{
    (void)state;
    fo_machine *const machine = open_machine("parallella", NULL);
    for (size_t bytes = 8 << 10; bytes <= 64 << 10; bytes *= 8) {
        const fo_request call = request_of(FO_BCAST, bytes);
        fo_recording *r;
        assert_ok(fo_record(machine, &call, "binomial", &r, &error));
        assert_int_equal(fo_check_memory(r, &error), bytes == 8 << 10 ? FO_OK : FO_TOO_LARGE);
        error.status = FO_OK;
        assert_true(time_of(r) > 0);
        assert_int_equal(error.status, FO_OK);
    }
    fo_topology_close(machine);
}

static void a_graph_s_warnings_are_kept_for_the_program(void **state)
{
    (void)state;
    fo_machine *const machine = open_machine(
        write_file("spines.json",
                   "{\"format\": \"fanout-topology/1\", \"pes\": 2, \"switches\": 2, \"links\": ["
                   "{\"from\": 0, \"to\": 2}, {\"from\": 0, \"to\": 3}, {\"from\": 1, \"to\": 2}, "
                   "{\"from\": 1, \"to\": 3}]}"),
        NULL);
    assert_non_null(fo_topology_warning(machine, 0));
    assert_holds(fo_topology_warning(machine, 0), "ties between routes");
    assert_null(fo_topology_warning(machine, 1));
    fo_topology_close(machine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_takes_the_simulator_s_time),
        test_in_folder(a_chain_has_the_textbook_figures),
        test_in_folder(a_graph_s_warnings_are_kept_for_the_program),
        cmocka_unit_test(each_fault_names_its_steps),
        cmocka_unit_test(a_callback_returns_even_past_the_limit),
        cmocka_unit_test(bad_requests_name_their_cause),
        cmocka_unit_test(bad_arguments_name_their_cause),
        cmocka_unit_test(a_later_release_s_request_serves_while_its_new_fields_are_zero),
        cmocka_unit_test(the_parallella_s_memory_is_checked_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
