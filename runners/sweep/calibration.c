#include "runners/sweep/calibration.h"

#include "backends/all.h"
#include "backends/epiphany/calibration_file.h"
#include "backends/sim/memory_limit.h"
#include "report/self_test_report.h"
#include "topo/costs.h"

#include <stdlib.h>

fo_status run_self_test(const backend *b, const topology *t, FILE *out, self_test *result,
                        fo_error *error)
{
    TRY(b->self_test(t, result, error));
    self_test_print(out, result);
    fflush(out);
    if (result->faulty_loop_core >= 0)
        warn_user("hardware loops fail on core %d, so a sweep with this chip uses software loops, "
                  "which are slower; --software-loops yes does the same on the emulator",
                  result->faulty_loop_core);
    fo_error cause;
    if (result->is_timed && timing_check(&result->timing, &cause) != FO_OK)
        warn_user("--calibration will refuse these figures: %s", cause.text);
    return FO_OK;
}

fo_status sweep_test_board(sweep *s, self_test *result, fo_error *error)
{
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++) {
        if (m->backend != &epiphany_backend || chip_check_topology(&m->topology, NULL) != FO_OK)
            continue;
        TRY(run_self_test(m->backend, &m->topology, stderr, result, error));
        for (transport t = 0; t < TRANSPORT_COUNT; t++)
            s->settings[t].software_loops |= result->faulty_loop_core >= 0;
        break;
    }
    return FO_OK;
}

fo_status save_self_test(const self_test *result, const char *folder, fo_error *error)
{
    if (!result->is_timed)
        return FO_OK;
    char *const path = file_path_in(folder, CALIBRATION_FILE);
    const fo_status status =
        path ? calibration_file_write(result, epiphany_backend.name, path, error)
             : FAIL_MEMORY(error);
    free(path);
    return status;
}

bool takes_calibrated_costs(const backend *b, const topology *t)
{
    return b == &sim_backend && topology_is_parallella(t);
}

fo_costs calibrated_costs(const config *c, const fo_costs *given)
{
    const chip_timing *const timing = &c->backend_options.calibration;
    fo_costs costs = costs_none();
    costs.latency_us = cycles_us(timing->hop_cycles);
    costs.injection_gbs = doublewords_gbs(MAX(PUT_CYCLES, timing->store_cycles));
    costs_override(&costs, given);
    return costs;
}
