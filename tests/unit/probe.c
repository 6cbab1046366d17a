/* The inference of `fanout probe`, against a model in which flows share links max-min fairly. */
#include "analysis/probe/switches.h"
#include "base/memory.h"
#include "base/random.h"
#include "tests/support/support.h"

#include <math.h>

enum { MAX_HOSTS = 1024, MAX_LINKS = 6 * MAX_HOSTS, LEVELS = 3 };

/* Hosts in racks in pods. Rates are relative to a host's usual link. */
typedef struct network {
    int hosts;
    int group[LEVELS][MAX_HOSTS];  /* by host: itself, its rack and its pod */
    double gbs[LEVELS][MAX_HOSTS]; /* by group: of its link upwards */
    double noise;                  /* the largest relative error of an ordinary rate */
    unsigned stall_one_in;         /* so many rates lose 5 to 45%; 0 for none */
    uint64_t random;
} network;

static network net;

static size_t route_of(host_flow f, int *links)
{
    size_t count = 0;
    for (int level = 0; level < LEVELS && net.group[level][f.from] != net.group[level][f.to];
         level++) {
        links[count++] = 2 * (level * MAX_HOSTS + net.group[level][f.from]);
        links[count++] = 2 * (level * MAX_HOSTS + net.group[level][f.to]) + 1;
    }
    return count;
}

/* Progressive filling: the flows over the links with the smallest share are fixed first. */
static void share_links(const host_flow *flows, size_t count, double *gbs)
{
    static double left[MAX_LINKS];
    static int users[MAX_LINKS], routes[MAX_HOSTS][2 * LEVELS];
    static size_t hops[MAX_HOSTS];
    for (size_t f = 0; f < count; f++) {
        hops[f] = route_of(flows[f], routes[f]);
        for (const int *l = routes[f]; l < routes[f] + hops[f]; l++) {
            left[*l] = net.gbs[*l / 2 / MAX_HOSTS][*l / 2 % MAX_HOSTS];
            users[*l]++;
            require(*l >= 2 * MAX_HOSTS || users[*l] + users[*l ^ 1] == 1, "a host has two flows");
        }
    }
    for (size_t open = count; open;) {
        double least = INFINITY;
        for (size_t f = 0; f < count; f++) {
            gbs[f] = hops[f] ? INFINITY : gbs[f];
            for (const int *l = routes[f]; l < routes[f] + hops[f]; l++)
                gbs[f] = MIN(gbs[f], left[*l] / users[*l]);
            least = hops[f] ? MIN(least, gbs[f]) : least;
        }
        for (size_t f = 0; f < count; f++) {
            if (!hops[f] || gbs[f] > least * (1 + 1e-9))
                continue;
            for (open--; hops[f]; users[routes[f][hops[f]]]--)
                left[routes[f][--hops[f]]] -= gbs[f];
        }
    }
}

static fo_status run_flows(void *context, flow_round round, double *gbs, fo_error *fault)
{
    (void)context, (void)fault;
    share_links(round.flows, round.count, gbs);
    for (size_t f = 0; f < round.count; f++) {
        gbs[f] *= 1 + net.noise * ((double)random_below(&net.random, 2001) / 1000 - 1);
        if (net.stall_one_in && random_below(&net.random, net.stall_one_in) == 0)
            gbs[f] *= 0.55 + (double)random_below(&net.random, 400) / 1000;
    }
    return FO_OK;
}

static int below(int limit)
{
    return (int)random_below(&net.random, (uint64_t)limit);
}

/* Scatters the hosts over racks of `least` to `most`, in one pod. Returns the number of racks. */
static int build(int hosts, int least, int most, double uplink_gbs)
{
    net.hosts = hosts;
    int racks = 0;
    for (int host = 0, room = 0; host < hosts; host++, room--) {
        if (!room && (!host || hosts - host >= least)) {
            room = least + below(most - least + 1);
            racks++;
        }
        const int other = below(host + 1);
        net.group[1][host] = net.group[1][other];
        net.group[1][other] = racks - 1;
        net.group[0][host] = host;
        net.group[2][host] = 0;
        net.gbs[0][host] = 1;
        net.gbs[1][host] = uplink_gbs;
    }
    return racks;
}

static switch_tree infer(void)
{
    switch_tree t;
    assert_ok(switches_infer(net.hosts, &(flow_meter){run_flows, NULL}, &t, &error));
    return t;
}

static bool has_groups(const switch_tree *t, int level)
{
    for (int a = 0; a < net.hosts; a++)
        for (int b = 0; b < a; b++)
            if ((switches_ancestor(t, a, level) == switches_ancestor(t, b, level)) !=
                (net.group[level][a] == net.group[level][b]))
                return false;
    return true;
}

/* A stalled flow lowers the sum of the flows over an uplink. */
static bool has_rates(const switch_tree *t, int level)
{
    for (int host = 0; host < net.hosts; host++) {
        const tree_node *const n = &t->nodes[switches_ancestor(t, host, level)];
        const double ratio = n->gbs / net.gbs[level][net.group[level][host]];
        if (ratio > 1.1 || (ratio < (net.stall_one_in ? 0.6 : 0.9) && !n->may_be_faster))
            return false;
    }
    return true;
}

static bool is_right(int levels)
{
    const switch_tree t = infer();
    bool right = switches_root_level(&t) == levels;
    for (int level = 0; level < levels; level++)
        right = right && has_groups(&t, level) && has_rates(&t, level);
    free(t.nodes);
    return right;
}

static int start(void **state)
{
    (void)state;
    net = (network){.noise = 0.04, .stall_one_in = 4, .random = test_seed()};
    return 0;
}

/* The tests between hosts are statistical, so under noise a few layouts may come out wrong. */
enum { LAYOUTS = 100, MAX_WRONG = 4 };

static void uneven_racks_are_found(void **state)
{
    (void)state;
    static const double UPLINKS[] = {0.25, 0.5, 1, 1.25};
    for (size_t i = 0; i < LENGTH(UPLINKS); i++) {
        int wrong = 0;
        for (int layout = 0; layout < LAYOUTS; layout++) {
            net.stall_one_in = layout % 2 ? 4 : 0;
            build(8 + below(24), 2, 6, UPLINKS[i]);
            wrong += !is_right(2);
        }
        require(wrong <= MAX_WRONG, "%d layouts are wrong with uplinks of %g", wrong, UPLINKS[i]);
    }
}

static void racks_of_one_host_are_found(void **state)
{
    (void)state;
    for (int halves = 1; halves <= 2; halves++) {
        int wrong = 0;
        for (int layout = 0; layout < LAYOUTS; layout++) {
            const int racks = build(12 + below(12), 2, 4, halves / 2.0);
            for (int lone = 1 + below(3); lone; lone--, net.hosts++) {
                net.group[0][net.hosts] = net.hosts;
                net.group[1][net.hosts] = racks + lone;
                net.gbs[0][net.hosts] = 1;
            }
            wrong += !is_right(2);
        }
        require(wrong <= MAX_WRONG, "%d layouts are wrong with uplinks of %d/2", wrong, halves);
    }
}

static void noise_makes_no_racks(void **state)
{
    (void)state;
    net.noise = 0.08;
    net.stall_one_in = 2;
    int wrong = 0;
    for (int layout = 0; layout < LAYOUTS; layout++) {
        build(2 + layout % 30, MAX_HOSTS, MAX_HOSTS, 1);
        const switch_tree t = infer();
        wrong += switches_root_level(&t) != 1;
        free(t.nodes);
    }
    require(wrong <= 1, "%d flat networks got racks", wrong);
}

static void a_slow_host_gets_a_rack_of_its_own(void **state)
{
    (void)state;
    net.stall_one_in = 0;
    build(8, 8, 8, 1);
    net.gbs[0][5] = 0.25;
    const switch_tree t = infer();
    net.group[1][5] = 1;
    assert_true(has_groups(&t, 1));
    assert_true(fabs(t.nodes[t.nodes[5].parent].gbs - 0.25) < 0.02);
    assert_true(t.nodes[t.nodes[0].parent].may_be_faster);
    free(t.nodes);
}

static void pods_of_racks_are_found(void **state)
{
    (void)state;
    int wrong = 0;
    for (int layout = 0; layout < LAYOUTS; layout++) {
        const int pods = 2 + below(3);
        const double uplink_gbs = layout % 2 ? 1 : 0.5;
        build(pods * (12 + below(6)), 2, 5, uplink_gbs);
        for (int host = 0; host < net.hosts; host++) {
            net.group[2][host] = net.group[1][host] % pods;
            net.gbs[2][host] = layout / 2 % 2 ? uplink_gbs : uplink_gbs / 2;
        }
        wrong += !is_right(3);
    }
    require(wrong <= MAX_WRONG, "%d layouts are wrong", wrong);
}

static void rounds_grow_no_faster_than_the_hosts(void **state)
{
    (void)state;
    static const struct {
        int hosts, least, most;
        double uplink_gbs, rounds_per_host;
    } CASES[] = {{64, 8, 16, 1, 8},
                 {256, 2, 2, 1, 10},
                 {256, 256, 256, 1, 3},
                 {256, 32, 32, 8, 4},
                 {1024, 16, 48, 1, 3}};
    net.stall_one_in = 10;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const int racks = build(CASES[i].hosts, CASES[i].least, CASES[i].most, CASES[i].uplink_gbs);
        const switch_tree t = infer();
        print_message("%d hosts in %d racks: %zu rounds\n", net.hosts, racks, t.rounds);
        assert_int_equal(switches_root_level(&t), racks > 1 ? 2 : 1);
        assert_true(has_groups(&t, 1));
        assert_true((double)t.rounds <= CASES[i].rounds_per_host * net.hosts);
        free(t.nodes);
    }
}

static void one_host_needs_no_round_and_too_many_are_refused(void **state)
{
    (void)state;
    net.hosts = 1;
    switch_tree t = infer();
    assert_int_equal(t.count, 1);
    assert_int_equal(t.rounds, 0);
    free(t.nodes);
    assert_fails(switches_infer(MAX_PROBED_HOSTS + 1, NULL, &t, &error), FO_TOO_LARGE,
                 "limit of 8192");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(uneven_racks_are_found, start),
        cmocka_unit_test_setup(racks_of_one_host_are_found, start),
        cmocka_unit_test_setup(noise_makes_no_racks, start),
        cmocka_unit_test_setup(a_slow_host_gets_a_rack_of_its_own, start),
        cmocka_unit_test_setup(pods_of_racks_are_found, start),
        cmocka_unit_test_setup(rounds_grow_no_faster_than_the_hosts, start),
        cmocka_unit_test_setup(one_host_needs_no_round_and_too_many_are_refused, start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
