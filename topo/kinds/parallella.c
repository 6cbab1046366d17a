/* The Epiphany-III chip of the Parallella board. docs/reference/topologies.md gives each cost's
 * source. */
#include "base/error.h"
#include "topo/lattice.h"
#include "topo/parallella_cycles.h"
#include "topo/topology.h"

#include <math.h>

/* Whether the user's costs describe other code than the firmware's. The margin is for rounding. */
static bool gives_step_costs(const fo_costs *given)
{
    return given &&
           (!(isnan(given->overhead_us) && isnan(given->wait_us) && isnan(given->step_us) &&
              isnan(given->copy_gbs) && isnan(given->combine_gbs)) ||
            given->injection_gbs > doublewords_gbs(PUT_CYCLES) * (1 + 1e-9));
}

static fo_status open_parallella(fo_network *network, const char *argument, fo_error *error)
{
    topology *const t = topology_of(network);
    t->has_firmware_times = !gives_step_costs(t->options->costs);
    network->memory_bytes = 32 << 10;
    network->costs = (fo_costs){
        .latency_us = cycles_us(1.5),
        .bandwidth_gbs = doublewords_gbs(1),
        .injection_gbs = doublewords_gbs(PUT_CYCLES),
        .overhead_us = cycles_us(4),
        .wait_us = cycles_us(6),
        .step_us = cycles_us(2),
        .copy_gbs = doublewords_gbs(2),
        /* Two loads and a store; the arithmetic pairs with them. */
        .combine_gbs = doublewords_gbs(3),
    };
    TRY(lattice_open(network, *argument ? argument : "4x4", 2, "parallella:8x8", error));
    return network->dimensions == 2
               ? FO_OK
               : FAIL(error, FO_BAD_INPUT, "give its rows and columns, as in parallella:8x8");
}

FO_TOPOLOGY = {
    .abi = FO_ABI,
    .name = "parallella",
    .usage = "parallella[:ROWSxCOLUMNS]",
    .summary =
        "the Epiphany-III's mesh, by default 4x4, at 600 MHz, with XY routing and 32 KiB a core",
    .open = open_parallella,
    .next = lattice_next,
};
