#include "backends/epiphany/self_test.h"

#include "backends/epiphany/self_test/checks.h"
#include "backends/epiphany/self_test/measure.h"

/* A second on a board, and ten times the longest call on the emulator. The cores of Adapteva's
 * simulator are processes, which may wait for a CPU. */
enum { MAX_PAUSES = 1000, MAX_UNTIMED_PAUSES = 10000 };

static fo_status check_and_measure(chip *c, self_test *result, fo_error *error)
{
    caller calls = {c, .max_pauses = result->is_timed ? MAX_PAUSES : MAX_UNTIMED_PAUSES};
    TRY(check_memory(c, error));
    TRY(calls_start(&calls, error));
    TRY(check_cores(&calls, error));
    if (result->is_timed) {
        TRY(check_timers(&calls, error));
        TRY(measure_timing(&calls, &result->timing, error));
    }
    /* Last, since a core whose loop never ends takes no further call. */
    return check_hardware_loops(&calls, &result->faulty_loop_core, error);
}

fo_status self_test_run(chip *c, bool is_timed, self_test *result, fo_error *error)
{
    *result = (self_test){.shape = c->shape, .is_timed = is_timed};
    if (is_timed && hops_across(c->shape) < 2)
        return FAIL(error, FO_UNSUPPORTED,
                    "the self-test needs at least 3 cores to time a hop, and the chip has %d",
                    shape_cores(c->shape));
    const fo_status status = check_and_measure(c, result, error);
    if (status != FO_OK)
        error_locate(error, "the chip fails its self-test");
    return status;
}
