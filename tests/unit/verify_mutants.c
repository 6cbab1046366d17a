/* Seeded mutations of good schedules: the verifier must agree with the explorer on every one. */
#include "base/memory.h"
#include "base/random.h"
#include "core/collective.h"
#include "core/verify.h"
#include "tests/support/explorer.h"
#include "tests/support/schedules.h"

#include <stdio.h>

typedef struct list {
    step steps[EXPLORED_STEPS + 8];
    size_t length;
} list;

static list lists[EXPLORED_PES];
static uint64_t seed;

static size_t below(size_t bound)
{
    return bound ? (size_t)random_below(&seed, bound) : 0;
}

static void replay(fo_schedule *s, const fo_call *c)
{
    for (const step *st = lists[c->pe].steps; st < lists[c->pe].steps + lists[c->pe].length; st++)
        if (st->kind == STEP_PUT)
            fo_put(s, st->peer, step_range(st, TO), step_range(st, FROM));
        else if (st->kind == STEP_COPY)
            fo_copy(s, step_range(st, TO), step_range(st, FROM));
        else if (st->kind == STEP_COMBINE)
            fo_combine(s, step_range(st, TO), step_range(st, FROM), step_range(st, RIGHT));
        else
            (st->kind == STEP_WAIT ? fo_wait : fo_signal)(s, st->peer);
}

static step remove_step(list *l, size_t at)
{
    const step taken = l->steps[at];
    memmove(&l->steps[at], &l->steps[at + 1], (--l->length - at) * sizeof(step));
    return taken;
}

static void insert_step(list *l, step st)
{
    const size_t at = below(l->length + 1);
    memmove(&l->steps[at + 1], &l->steps[at], (l->length++ - at) * sizeof(step));
    l->steps[at] = st;
}

/* Dropping a signal together with a wait for it keeps the counts matched, so the mutant reaches the
 * race check. */
static void remove_pair(int pe, size_t at)
{
    const step taken = remove_step(&lists[pe], at);
    list *other = &lists[taken.kind == STEP_SIGNAL ? taken.peer : pe];
    for (size_t tries = 0; taken.kind == STEP_SIGNAL && other->length && tries < 30; tries++) {
        const size_t i = below(other->length);
        if (other->steps[i].kind == STEP_WAIT && other->steps[i].peer == pe) {
            remove_step(other, i);
            return;
        }
    }
}

static void mutate(int pes)
{
    const int pe = (int)below((size_t)pes), peer = (pe + 1 + (int)below((size_t)pes - 1)) % pes;
    list *l = &lists[pe];
    if (!l->length)
        return;
    const size_t at = below(l->length), which = below(OPERANDS);
    step *st = &l->steps[at];
    const step was = *st;
    switch (below(10)) {
    case 0:
        remove_step(l, at);
        break;
    case 1:
        insert_step(l, was);
        break;
    case 2:
    case 3:
        insert_step(l, remove_step(l, at));
        break;
    case 4:
        remove_pair(pe, at);
        break;
    case 5:
        st->peer = step_has_peer(st) ? peer : -1;
        break;
    case 6:
        st->first[which] = below(st->first[which] + 2);
        break;
    case 7:
        st->buffer[which] = (uint8_t)below(3);
        break;
    case 8:
        st->buffer[FROM] = was.buffer[RIGHT], st->first[FROM] = was.first[RIGHT];
        st->buffer[RIGHT] = was.buffer[FROM], st->first[RIGHT] = was.first[FROM];
        break;
    default:
        insert_step(l, (step){.kind = STEP_SIGNAL, .peer = peer});
        insert_step(&lists[peer], (step){.kind = STEP_WAIT, .peer = pe});
    }
}

static const char *const OUTCOMES[] = {"proved",
                                       "deadlock",
                                       "put with no signal",
                                       "leftover signal",
                                       "race",
                                       "unwritten result",
                                       "misplaced data",
                                       "doubled contribution",
                                       "missing contribution",
                                       "early exit"};
static size_t seen[LENGTH(OUTCOMES)];

static void compare(const schedule *s)
{
    const exploration truth = explore(s);
    fo_verdict v;
    const char *message = schedule_verify(s, &v, &error) == FO_OK ? OUTCOMES[0] : error.text;
    size_t outcome = 0;
    while (outcome < LENGTH(OUTCOMES) &&
           strncmp(message, OUTCOMES[outcome], strlen(OUTCOMES[outcome])) != 0)
        outcome++;
    const bool agrees = truth.unfinished  ? outcome >= 1 && outcome <= 3
                        : truth.racy      ? outcome == 4
                        : truth.incorrect ? outcome > 4
                                          : outcome == 0 && v.in_order == !truth.out_of_order;
    for (uint32_t i = 0; !agrees && i < schedule_length(s); i++)
        printf("%s%s\n", i && i == s->start[1] ? "\n" : "", step_text(&s->steps[i]).text);
    require(agrees,
            "%s: unfinished %d, racy %d, incorrect %d, out of order %d; but the verifier says %s",
            collective_name(s->request.collective), truth.unfinished, truth.racy, truth.incorrect,
            truth.out_of_order, message);
    if (outcome < LENGTH(OUTCOMES))
        seen[outcome]++;
}

static void try_mutants(const schedule *good)
{
    for (int i = 0; i < 12; i++) {
        for (int pe = 0; pe < schedule_pes(good); pe++) {
            lists[pe].length = good->start[pe + 1] - good->start[pe];
            for (size_t j = 0; j < lists[pe].length; j++)
                lists[pe].steps[j] = good->steps[good->start[pe] + j];
        }
        for (int mutations = i ? 1 + i / 9 : 0; mutations; mutations--)
            mutate(schedule_pes(good));
        schedule s;
        if (record_steps(replay, good->request, &s) == FO_OK && can_explore(&s))
            compare(&s);
        schedule_free(&s);
    }
}

static void the_verifier_agrees_with_the_explorer(void **state)
{
    (void)state;
    const char *topologies[] = {"mesh:1x2", "mesh:1x3", "ring:3", "mesh:2x2"};
    for_each_collective (collective) {
        strings specs = every_variant(collective);
        if (collective_has_data(collective) && collective_of(collective)->tree_phases)
            for (int i = 0; i < 10; i++)
                assert_true(strings_add(&specs, "%s:segment=8:window=%d",
                                        i % 2 ? "star" : "binomial", 1 + i % 3));
        for (int round = 0; round < (testing_in_full() ? 5000 : 300); round++) {
            test_machine st;
            schedule good;
            test_machine_open(&st, topologies[below(LENGTH(topologies))], NULL, NULL);
            request r = request_for(&st, collective, (int)below((size_t)st.set.size),
                                    1 + below(EXPLORED_COUNT));
            r.element_size = 8;
            if (record_spec(specs.items[below(specs.count)], r, &good) == FO_OK &&
                can_explore(&good))
                try_mutants(&good);
            schedule_free(&good);
            test_machine_close(&st);
        }
        strings_free(&specs);
    }
    for (size_t outcome = 0; outcome < LENGTH(OUTCOMES); outcome++) {
        print_message("%s: %zu\n", OUTCOMES[outcome], seen[outcome]);
        assert_true(seen[outcome] >= 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_verifier_agrees_with_the_explorer)};
    seed = test_seed();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
