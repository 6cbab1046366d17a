/* order=locality: the order itself, and every algorithm's schedule on scattered sets. */
#include "base/memory.h"
#include "base/random.h"
#include "core/locality.h"
#include "core/verify.h"
#include "engine/program.h"
#include "tests/support/thread_team.h"

#include <stdio.h>

enum { MAX_TEST_PES = 24 };

static uint64_t seed;

/* `pes` of the topology's PEs, drawn at random. */
static void open_scattered(test_machine *st, const char *topology_spec, int pes)
{
    test_machine_open(st, topology_spec, NULL, NULL);
    for (int i = 0; i < pes; i++) {
        int *const drawn =
            &st->set.members[i + (int)random_below(&seed, (uint64_t)(st->set.size - i))];
        const int pe = *drawn;
        *drawn = st->set.members[i];
        st->set.members[i] = pe;
    }
    st->set.size = pes;
    free(st->set.name);
    st->set.name = set_join(st->set.members, (size_t)pes);
}

static void assert_order(const char *topology_spec, const char *set, const char *wanted)
{
    test_machine st;
    int order[MAX_TEST_PES];
    test_machine_open(&st, topology_spec, NULL, set);
    assert_ok(locality_order(&st.set, order, &error));
    for (int i = 0; i < st.set.size; i++)
        order[i] = st.set.members[order[i]];
    char *const text = set_join(order, (size_t)st.set.size);
    assert_string_equal(text, wanted);
    free(text);
    test_machine_close(&st);
}

static void pes_are_sorted_by_groups_or_else_by_coordinates(void **state)
{
    (void)state;
    assert_order("fattree:4", "9+0+10+3+8+1+15", "9+8+10+0+1+3+15");
    assert_order("fattree:4", "7+6+4+1+0+12", "7+6+4+1+0+12");
    assert_order("mesh:3x3", "8+0+5+3+1", "0+1+3+5+8");
}

static size_t count_steps(const schedule *s, step_kind kind)
{
    size_t count = 0;
    for (uint32_t i = 0; i < schedule_length(s); i++)
        count += s->steps[i].kind == kind;
    return count;
}

/* The next put, signal or wait of `pe` from step `*i` on, or NULL. */
static const step *next_with_peer(const schedule *s, int pe, uint32_t *i)
{
    while (*i < s->start[pe + 1])
        if (step_has_peer(&s->steps[(*i)++]))
            return &s->steps[*i - 1];
    return NULL;
}

static void assert_same_messages(const schedule *s, const schedule *sorted, const int *order)
{
    for (int pe = 0; pe < schedule_pes(s); pe++) {
        uint32_t i = s->start[order[pe]], j = sorted->start[pe];
        for (const step *wanted; (wanted = next_with_peer(sorted, pe, &j));) {
            const step *const st = next_with_peer(s, order[pe], &i);
            require(st && st->kind == wanted->kind && st->count == wanted->count &&
                        st->peer == order[wanted->peer],
                    "%s lacks the step %s", s->resolved, step_text(wanted).text);
        }
        assert_null(next_with_peer(s, order[pe], &i));
    }
}

static void assert_same_program(const char *spec, const schedule *whole, int pe)
{
    algorithm *a;
    schedule part;
    program *p, *wanted;
    assert_ok(algorithm_open(spec, NULL, &a, &error));
    assert_ok(algorithm_record_for(a, &whole->request, pe, &part, &error));
    assert_int_equal(part.scratch[pe], whole->scratch[pe]);
    assert_ok(program_lower(&part, pe, (lowering_options){0}, &p, &error));
    assert_ok(program_lower(whole, pe, (lowering_options){0}, &wanted, &error));
    assert_int_equal(p->length, wanted->length);
    for (const action *x = p->actions, *y = wanted->actions; x < p->actions + p->length; x++, y++) {
        address read[2][2];
        const size_t reads = action_reads(x, read[0]);
        bool is_same = x->kind == y->kind && x->peer == y->peer && x->bytes == y->bytes &&
                       (!x->bytes || addresses_equal(x->to, y->to)) &&
                       reads == action_reads(y, read[1]);
        for (size_t i = 0; is_same && i < reads; i++)
            is_same = addresses_equal(read[0][i], read[1][i]);
        require(is_same, "%s on %s: action %td of PE %d differs", spec, whole->request.set->name,
                x - p->actions, pe);
    }
    program_release(p);
    program_release(wanted);
    schedule_free(&part);
    algorithm_close(a);
}

/* Compares `plain` in locality order with `plain` on the sorted set. Returns whether it serves. */
static bool check_against_sorted_set(const char *plain, request r)
{
    int order[MAX_TEST_PES], members[MAX_TEST_PES];
    size_t starts[MAX_TEST_PES + 1] = {0};
    pe_set set = *r.set;
    request on_sorted = r;
    assert_ok(locality_order(r.set, order, &error));
    for (int pe = 0; pe < set.size; pe++) {
        members[pe] = r.set->members[order[pe]];
        if (order[pe] == r.root && collective_has_root(r.collective))
            on_sorted.root = pe;
        if (r.block_starts)
            starts[pe + 1] = starts[pe] + r.block_starts[order[pe] + 1] - r.block_starts[order[pe]];
    }
    set.members = members;
    on_sorted.set = &set;
    on_sorted.block_starts = r.block_starts ? starts : NULL;

    char spec[200];
    schedule s, sorted;
    snprintf(spec, sizeof spec, "%s:order=locality", plain);
    const fo_status status = record_spec(plain, on_sorted, &sorted);
    require(record_spec(spec, r, &s) == status, "%s on %s: %s", spec, set.name, error.text);
    if (status != FO_OK) {
        assert_int_equal(status, FO_UNSUPPORTED);
        return false;
    }
    require(schedule_verify(&s, NULL, &error) == FO_OK, "%s %s on %s, root %d, %zu elements: %s",
            spec, collective_name(r.collective), set.name, r.root, r.count, error.text);
    assert_same_messages(&s, &sorted, order);
    snprintf(spec, sizeof spec, "%s:order=locality", sorted.resolved);
    assert_string_equal(s.resolved, spec);
    snprintf(spec, sizeof spec, "%s:order=locality", plain);
    assert_same_program(spec, &s, r.root);
    assert_same_program(spec, &s, (int)random_below(&seed, (uint64_t)set.size));
    schedule_free(&s);
    schedule_free(&sorted);
    return true;
}

static request random_request(const test_machine *st, fo_collective c, size_t *starts)
{
    request r = request_for(st, c, (int)random_below(&seed, (uint64_t)st->set.size),
                            random_below(&seed, random_below(&seed, 3) ? 200 : 6));
    for (int pe = 0; pe < st->set.size; pe++)
        starts[pe + 1] = starts[pe] + random_below(&seed, 4) + (pe == 0);
    r.block_starts = collective_has_block_per_pe(c) && !random_below(&seed, 3) ? starts : NULL;
    return r;
}

static void the_catalogue_keeps_its_messages_on_scattered_sets(void **state)
{
    (void)state;
    static const char *const NETWORKS[] = {"fattree:4", "fattree:6", "torus:4x4", "mesh:2x2x4"};
    size_t served = 0, starts[MAX_TEST_PES + 1] = {0};
    for (int trial = 0; trial < (testing_in_full() ? 320 : 32); trial++) {
        test_machine st;
        open_scattered(&st, NETWORKS[trial % 4], trial % 3 ? 1 + (int)random_below(&seed, 16) : 16);
        for_each_collective (c) {
            strings specs = every_variant(c);
            if (c == FO_ALLREDUCE)
                assert_true(strings_add(&specs, "reduce-scatter=reverse=bruck+allgather=ring"));
            if (c == FO_BCAST)
                assert_true(strings_add(&specs, "scatter=binomial+allgather=bruck"));
            if (c == FO_REDUCE_SCATTER)
                assert_true(strings_add(&specs, "reverse=sparbit"));
            for (size_t i = 0; !(c & (FO_SCAN | FO_EXSCAN)) && i < specs.count; i++)
                if (strstr(specs.items[i], "er=") || sampled(4))
                    served +=
                        check_against_sorted_set(specs.items[i], random_request(&st, c, starts));
            strings_free(&specs);
        }
        test_machine_close(&st);
    }
    assert_true(served > 1000);
}

static void a_ring_leaves_and_enters_each_group_once(void **state)
{
    (void)state;
    for (int trial = 0; trial < 20; trial++) {
        test_machine st;
        schedule s;
        open_scattered(&st, "fattree:6", MAX_TEST_PES);
        assert_ok(record_spec("ring:order=locality", request_for(&st, FO_ALLGATHER, 0, 8), &s));
        for (int level = 0; level < 2; level++) {
            size_t left[54] = {0}, entered[54] = {0};
            const topology *const t = &st.topology;
            for (int pe = 0; pe < MAX_TEST_PES; pe++)
                for (const step *x = s.steps + s.start[pe]; x < s.steps + s.start[pe + 1]; x++) {
                    if (x->kind != STEP_PUT)
                        continue;
                    const int from = t->kind->group(&t->network, st.set.members[pe], level);
                    const int to = t->kind->group(&t->network, st.set.members[x->peer], level);
                    left[from] += from != to;
                    entered[to] += from != to;
                }
            for (int pe = 0; pe < MAX_TEST_PES; pe++) {
                const int group = t->kind->group(&t->network, st.set.members[pe], level);
                assert_int_equal(left[group], MAX_TEST_PES - 1);
                assert_int_equal(entered[group], MAX_TEST_PES - 1);
            }
        }
        schedule_free(&s);
        test_machine_close(&st);
    }
}

static const char SCATTERED[] = "0+1+4+8+12+5+9+13";

static void messages_of_one_block_need_no_copies(void **state)
{
    (void)state;
    static const struct {
        fo_collective collective;
        const char *spec;
    } CASES[] = {{FO_ALLGATHER, "ring"}, {FO_ALLTOALL, "pairwise"}, {FO_REDUCE_SCATTER, "ring"},
                 {FO_GATHER, "star"},    {FO_SCATTER, "star"},      {FO_ALLREDUCE, "rabenseifner"}};
    test_machine st;
    test_machine_open(&st, "fattree:4", NULL, SCATTERED);
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        char spec[80];
        schedule plain, s;
        const request r = request_for(&st, CASES[i].collective, 0, 64);
        snprintf(spec, sizeof spec, "%s:order=locality", CASES[i].spec);
        assert_ok(record_spec(CASES[i].spec, r, &plain));
        assert_ok(record_spec(spec, r, &s));
        assert_int_equal(count_steps(&s, STEP_COPY), count_steps(&plain, STEP_COPY));
        assert_int_equal(s.scratch[0], plain.scratch[0]);
        schedule_free(&plain);
        schedule_free(&s);
    }
    test_machine_close(&st);
}

static void the_engine_runs_it_in_place_and_not(void **state)
{
    (void)state;
    static const struct {
        fo_collective collective;
        const char *spec;
    } CASES[] = {
        {FO_BCAST, "scatter-ring:order=locality"},
        {FO_REDUCE, "binomial:order=locality"},
        {FO_ALLREDUCE, "ring:order=locality"},
        {FO_ALLGATHER, "ring:order=locality"},
        {FO_ALLGATHER, "bruck:order=locality"},
        {FO_ALLGATHER, "recursive-doubling:order=locality"},
        {FO_GATHER, "binomial:segment=100:order=locality"},
        {FO_SCATTER, "binomial:order=locality"},
        {FO_ALLTOALL, "pairwise-in-order:order=locality"},
        {FO_ALLTOALL, "bruck:order=locality"},
        {FO_ALLTOALL, "hierarchical:order=locality"},
        {FO_REDUCE_SCATTER, "ring:order=locality"},
        {FO_REDUCE_SCATTER, "recursive-halving:order=locality"},
    };
    thread_team *const t = thread_team_open(6, 2);
    test_machine_close(&t->stage);
    test_machine_open(&t->stage, "fattree:4", NULL, "4+0+5+8+1+9");
    for (size_t i = 0; i < 2 * LENGTH(CASES); i++)
        assert_true(thread_team_add(t, (test_call){.spec = CASES[i / 2].spec,
                                                   .collective = CASES[i / 2].collective,
                                                   .root = (int)random_below(&seed, 6),
                                                   .words = 1 + random_below(&seed, 3000),
                                                   .in_place = i % 2}));
    thread_team_run(t, 2);
    thread_team_close(t);
}

static void it_is_refused_where_it_has_no_meaning(void **state)
{
    (void)state;
    test_machine st;
    schedule s;
    fo_verdict v;
    test_machine_open(&st, "fattree:4", NULL, SCATTERED);
    for (fo_collective c = FO_SCAN; c <= FO_EXSCAN; c = (fo_collective)(c << 1))
        assert_fails(record_spec("ring:order=locality", request_for(&st, c, 0, 8), &s),
                     FO_UNSUPPORTED, "scan depend on the order of the PEs");
    const request r = request_for(&st, FO_ALLREDUCE, 0, 8);
    assert_fails(record_spec("ring:order=local", r, &s), FO_BAD_INPUT, "ring: unknown order");
    assert_fails(record_spec("ring:ordre=set", r, &s), FO_BAD_INPUT, "did you mean \"order\"");
    assert_fails(record_spec("reduce-scatter=ring:order=set+allgather=ring:order=locality", r, &s),
                 FO_BAD_INPUT, "a composition has one");
    assert_fails(record_spec("smp-ring", r, &s), FO_UNSUPPORTED, "order=locality");
    assert_true(check_against_sorted_set("smp-ring", r));
    for (int sorts = 0; sorts < 2; sorts++) {
        assert_ok(record_spec(sorts ? "binomial:order=locality" : "binomial:order=set", r, &s));
        assert_ok(schedule_verify(&s, &v, &error));
        assert_int_equal(v.in_order, !sorts);
        assert_int_equal(!strstr(s.resolved, "order"), !sorts);
        schedule_free(&s);
    }
    test_machine_close(&st);

    test_machine_open(&st, "fattree:4", NULL, "5+4+0+1");
    assert_true(check_against_sorted_set("ring", request_for(&st, FO_SCAN, 0, 8)));
    test_machine_close(&st);

    test_machine_open(&st, "full:4", NULL, NULL);
    assert_fails(record_spec("ring:order=locality", request_for(&st, FO_BCAST, 0, 8), &s),
                 FO_UNSUPPORTED, "has no levels or coordinates");
    test_machine_close(&st);
}

/* The second put overwrites part of the first, which is staged, and no wait comes between them. */
static void a_file_may_overwrite_a_staged_put(void **state)
{
    (void)state;
    write_file(
        "twice.json",
        "{\"format\": \"fanout-schedule/1\", \"collective\": \"gather\", \"pes\": 3, \"root\": 0,"
        " \"count\": 1, \"steps\": ["
        "[{\"do\": \"copy\", \"to\": \"dst[0:1]\", \"from\": \"src\"}, {\"do\": \"wait\", \"pe\": "
        "1}],"
        "[{\"do\": \"wait\", \"pe\": 2}, {\"do\": \"copy\", \"to\": \"tmp[0:1]\", \"from\": "
        "\"tmp[1:2]\"},"
        " {\"do\": \"put\", \"pe\": 0, \"to\": \"dst[1:3]\", \"from\": \"tmp[0:2]\"},"
        " {\"do\": \"put\", \"pe\": 0, \"to\": \"dst[1:2]\", \"from\": \"src\"},"
        " {\"do\": \"signal\", \"pe\": 0}],"
        "[{\"do\": \"put\", \"pe\": 1, \"to\": \"tmp[1:2]\", \"from\": \"src\"},"
        " {\"do\": \"signal\", \"pe\": 1}]]}");
    test_machine st;
    test_machine_open(&st, "fattree:4", NULL, "0+4+1");
    assert_true(check_against_sorted_set("twice.json", request_for(&st, FO_GATHER, 0, 1)));
    test_machine_close(&st);
}

int main(void)
{
    seed = test_seed();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pes_are_sorted_by_groups_or_else_by_coordinates),
        cmocka_unit_test(the_catalogue_keeps_its_messages_on_scattered_sets),
        cmocka_unit_test(a_ring_leaves_and_enters_each_group_once),
        cmocka_unit_test(messages_of_one_block_need_no_copies),
        cmocka_unit_test(the_engine_runs_it_in_place_and_not),
        cmocka_unit_test(it_is_refused_where_it_has_no_meaning),
        test_in_folder(a_file_may_overwrite_a_staged_put),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
