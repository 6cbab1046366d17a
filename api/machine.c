#include "api/machine.h"

#include "api/arguments.h"
#include "base/memory.h"
#include "topo/costs.h"
#include "topo/ties.h"

#include <stdlib.h>

static fo_status open_with_costs(const char *spec, const char *costs, topology *t, fo_error *error)
{
    fo_costs overrides = costs_none();
    link_costs links = {0};
    const topology_options options = {
        .costs = &overrides, .link_costs = &links, .in_process = true};
    fo_status status = costs && *costs ? costs_read(costs, NULL, &overrides, &links, error) : FO_OK;
    if (status == FO_OK)
        status = topology_open(spec, &options, t, error);
    link_costs_free(&links);
    TRY(status);
    return ties_warn(t, &t->warnings) ? FO_OK : FAIL_MEMORY(error);
}

fo_status fo_topology_open(const char *spec, const char *costs, fo_machine **machine,
                           fo_error *error)
{
    REQUIRE(machine, error);
    *machine = NULL;
    REQUIRE(spec, error);
    fo_error cause;
    fo_machine *const m = allocate(1, sizeof *m);
    const fo_status status =
        m ? open_with_costs(spec, costs, &m->topology, &cause) : FAIL_MEMORY(&cause);
    if (status == FO_OK)
        *machine = m;
    else
        fo_topology_close(m);
    return report_failure(status, &cause, error);
}

const fo_network *fo_topology_network(const fo_machine *machine)
{
    return &machine->topology.network;
}

const char *fo_topology_warning(const fo_machine *machine, size_t index)
{
    const strings *const warnings = &machine->topology.warnings;
    return index < warnings->count ? warnings->items[index] : NULL;
}

void fo_topology_close(fo_machine *machine)
{
    if (machine)
        topology_close(&machine->topology);
    free(machine);
}
