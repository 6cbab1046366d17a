/* The dimension- algorithms follow the dimensions' costs, and not the order of the coordinates. */
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "core/dimensions.h"
#include "core/registry.h"
#include "core/verify.h"
#include "tests/support/schedules.h"

#include <stdio.h>

enum { RACKS = 3, HOSTS = 8, PES = RACKS * HOSTS };

/* Hosts have links of 10 GB/s. A PE's coordinates are its rack and its place there. */
static void open_racks(test_machine *st, bool rack_first, double uplink_gbs, const char *set)
{
    FILE *const out = fopen("racks.json", "w");
    assert_non_null(out);
    fprintf(out,
            "{\"format\": \"fanout-topology/1\", \"pes\": %d, \"switches\": %d,"
            " \"costs\": {\"bandwidth_gbs\": 10}, \"links\": [",
            PES, RACKS + 1);
    for (int pe = 0; pe < PES; pe++)
        fprintf(out, "%s{\"from\": %d, \"to\": %d}", pe ? ", " : "", pe, PES + pe / HOSTS);
    for (int rack = 0; rack < RACKS; rack++)
        fprintf(out, ", {\"from\": %d, \"to\": %d, \"bandwidth_gbs\": %g}", PES + rack, PES + RACKS,
                uplink_gbs);
    fputs("], \"coords\": [", out);
    for (int pe = 0; pe < PES; pe++)
        fprintf(out, "%s[%d, %d]", pe ? ", " : "", rack_first ? pe / HOSTS : pe % HOSTS,
                rack_first ? pe % HOSTS : pe / HOSTS);
    fputs("]}", out);
    assert_int_equal(fclose(out), 0);
    test_machine_open(st, "racks.json", NULL, set);
}

/* The time of a call. `crossing` receives the elements that it sends between racks. */
static double time_of(const test_machine *st, const char *spec, fo_collective c, size_t *crossing)
{
    schedule s;
    double time_us;
    assert_ok(record_spec(spec, request_for(st, c, 2, 24 << 10), &s));
    assert_ok(schedule_verify(&s, NULL, &error));
    assert_ok(sim_run(&s, NULL, 1, &time_us, &error));
    *crossing = 0;
    for (int pe = 0; pe < st->set.size; pe++)
        for (const step *x = s.steps + s.start[pe]; x < s.steps + s.start[pe + 1]; x++)
            if (x->kind == STEP_PUT &&
                st->set.members[pe] / HOSTS != st->set.members[x->peer] / HOSTS)
                *crossing += x->count;
    schedule_free(&s);
    return time_us;
}

static void compare_both_orders(double uplink_gbs, const char *set)
{
    test_machine st[2];
    size_t crossing[2];
    open_racks(&st[0], true, uplink_gbs, set);
    open_racks(&st[1], false, uplink_gbs, set);
    for_each_collective (c)
        for (const fo_algorithm *d = NULL; (d = registry_next(c, d));) {
            if (!text_starts_with(d->name, "dimension-") || (set && !d->tree))
                continue;
            assert_close(time_of(&st[1], d->name, c, &crossing[1]),
                         time_of(&st[0], d->name, c, &crossing[0]));
            /* The least that must enter the racks. */
            const size_t blocks = c & (FO_BCAST | FO_REDUCE) && d->tree    ? RACKS - 1
                                  : c == FO_ALLREDUCE                      ? 2 * (RACKS - 1)
                                  : c & (FO_ALLGATHER | FO_REDUCE_SCATTER) ? PES * (RACKS - 1)
                                                                           : 0;
            if (blocks)
                assert_int_equal(crossing[1], blocks * (24 << 10));
        }
    test_machine_close(&st[0]);
    test_machine_close(&st[1]);
}

static void swapping_the_coordinates_of_racks_keeps_the_time(void **state)
{
    (void)state;
    compare_both_orders(1, NULL);
    compare_both_orders(10, NULL);
    compare_both_orders(1, "0+8+9+10+11+16+17+18");
}

static void assert_ranking(const char *topology_spec, const char *set, const int *costliest_first,
                           const int *cheapest_first)
{
    test_machine st;
    dimension_ranking r;
    test_machine_open(&st, topology_spec, NULL, set);
    assert_ok(dimensions_rank(&st.set, &r, &error));
    assert_memory_equal(r.costliest_first, costliest_first, 3 * sizeof(int));
    assert_memory_equal(r.cheapest_first, cheapest_first, 3 * sizeof(int));
    test_machine_close(&st);
}

static void dimensions_of_equal_cost_keep_their_order(void **state)
{
    (void)state;
    static const int ASCENDING[] = {0, 1, 2};
    assert_ranking("torus:2x5x3", NULL, ASCENDING, ASCENDING);
    assert_ranking("mesh:2x2x8", "0:4:8", ASCENDING, ASCENDING);
    assert_ranking("cluster:2x3x4", NULL, ASCENDING, (int[]){2, 1, 0});
    assert_ranking("cluster:2x3x4", "0+1+12+13", ASCENDING, (int[]){2, 1, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(swapping_the_coordinates_of_racks_keeps_the_time),
        cmocka_unit_test(dimensions_of_equal_cost_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
