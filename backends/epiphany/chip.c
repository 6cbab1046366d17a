#include "backends/epiphany/chip.h"

fo_status chip_check_topology(const topology *t, fo_error *error)
{
    if (t->network.dimensions != 2 || t->network.pes != shape_cores(shape_of(t)))
        return FAIL(error, FO_UNSUPPORTED, "the chip's topology is parallella, not %s", t->name);
    if (t->network.pes > MAX_CORES)
        return FAIL(error, FO_UNSUPPORTED,
                    "%s has %d cores, but the firmware serves at most %d; use --backend sim",
                    t->name, t->network.pes, MAX_CORES);
    return FO_OK;
}
