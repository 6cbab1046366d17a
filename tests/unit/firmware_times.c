/* On `parallella`, the simulator agrees with the emulator, and neither beats the lower bound. All
 * three are exact, so no clock of the host is involved. */
#include "analysis/bound.h"
#include "backends/sim/sim.h"
#include "base/memory.h"
#include "base/random.h"
#include "tests/support/cases.h"
#include "tests/support/refusals.h"

#include <math.h>

typedef struct tally {
    size_t points, within_4_percent, within_20_percent;
} tally;

static void compare_point(const char *spec, request r, tally *t)
{
    case_algorithm a = {0};
    case_report emulated;
    benchmark_case c = {r, .algorithms = &a, .algorithm_count = 1};
    if (!record_unless_refused(spec, r, &a.schedule))
        return;
    if (collective_reduces(r.collective))
        assert_ok(fo_op_find("sum", "float", &c.op, &error));
    double modelled_us;
    bound b;
    run_case("epiphany-emu", &c, 1, 120, &emulated);
    require(emulated.status == FO_OK, "%s: %s", spec, emulated.note);
    assert_ok(sim_run(&a.schedule, c.op, 1, &modelled_us, &error));
    assert_ok(bound_find(&r, &b, &error));
    require(b.time_us > 0 && b.time_us <= fmin(modelled_us, emulated.first_us) * (1 + 1e-9),
            "%s %s on %s, %zu elements: bound %g, modelled %g, emulated %g", spec,
            collective_name(r.collective), r.set->name, r.count, b.time_us, modelled_us,
            emulated.first_us);
    const double deviation = fabs(modelled_us / emulated.first_us - 1);
    t->points++;
    t->within_4_percent += deviation < 0.04;
    t->within_20_percent += deviation < 0.2;
    schedule_free(&a.schedule);
}

static void the_catalogue_is_predicted_and_bounded(void **state)
{
    (void)state;
    static const char *const SETS[] = {"0:1:16", "rect:3x2+0+2", "1:3:5", "5+6"};
    uint64_t random = test_seed();
    tally t = {0};
    for (size_t s = 0; s < LENGTH(SETS); s++) {
        test_machine st;
        test_machine_open(&st, "parallella", NULL, SETS[s]);
        for_each_collective (collective) {
            strings specs = every_variant(collective);
            const uint64_t max_count = collective_has_block_per_pe(collective) ? 24 : 130;
            for (size_t i = 0; i < specs.count; i++) {
                const int root = (int)random_below(&random, (uint64_t)st.set.size);
                const size_t count = 1 + random_below(&random, max_count);
                if (sampled(5))
                    compare_point(specs.items[i], request_for(&st, collective, root, count), &t);
            }
            strings_free(&specs);
        }
        test_machine_close(&st);
    }
    /* The margins allow for any seed. benchmarks/parallella gives the exact figures. */
    require(t.points > 100 && t.within_4_percent > t.points * 4 / 10 &&
                t.within_20_percent > t.points * 9 / 10,
            "of %zu points, %zu are within 4%% and %zu within 20%%", t.points, t.within_4_percent,
            t.within_20_percent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_catalogue_is_predicted_and_bounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
