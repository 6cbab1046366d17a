#include "runners/sweep/machine.h"

#include "base/memory.h"
#include "base/names.h"
#include "runners/sweep/calibration.h"
#include "runners/sweep/seen.h"
#include "topo/host.h"

#include <stdlib.h>

static bool grows(const backend *b, const char *spec)
{
    return names_equal(spec, "full") || (b->grows && names_equal(spec, b->topology));
}

static fo_status grow_for(const char *spec, int *needed, fo_error *error)
{
    strings specs = {0};
    fo_status status = set_expand(spec, NULL, &specs, error);
    for (size_t i = 0; status == FO_OK && i < specs.count; i++) {
        int pes;
        status = set_min_pes(specs.items[i], &pes, error);
        *needed = MAX(*needed, pes);
    }
    strings_free(&specs);
    return status;
}

/* The PEs that a topology needs for all of the config's sets. */
static fo_status count_needed_pes(const config *c, int *needed, fo_error *error)
{
    *needed = c->pes.count ? (int)c->pes.items[c->pes.count - 1] : 0;
    const strings *const specs = &c->settings[KEY_SET].items;
    for (size_t i = 0; i < specs->count; i++)
        TRY(config_locate(c, KEY_SET, i, grow_for(specs->items[i], needed, error), error));
    return FO_OK;
}

/* Builds the cluster that pes_per_node describes. By default it has a PE for each local core. */
static fo_status assume_cluster(const config *c, const topology_options *options, topology *t,
                                fo_error *error)
{
    host here = {.cores = options->grow_to};
    const fo_status found = here.cores ? FO_OK : host_open(&here, error);
    const int pes = here.cores, per_node = c->backend_options.pes_per_node;
    host_close(&here);
    TRY(found);
    rank_location *const locations = allocate((size_t)pes, sizeof *locations);
    if (!locations)
        return FAIL_MEMORY(error);
    for (int pe = 0; pe < pes; pe++)
        locations[pe] = per_node ? (rank_location){pe / per_node, .cpu = pe % per_node}
                                 : (rank_location){.cpu = pe};
    const fo_status status = ranks_open(locations, pes, options, t, error);
    free(locations);
    return status;
}

static fo_status open_topology(const config *c, size_t item, machine *m, fo_error *error)
{
    const setting *const s = &c->settings[KEY_TOPOLOGY];
    const char *const spec = s->items.count ? s->items.items[item] : m->backend->topology;
    topology_options options = {.folder = s->folder,
                                .costs = &m->costs.costs,
                                .link_costs = &m->costs.links,
                                .pes_per_node = c->backend_options.pes_per_node};
    if (grows(m->backend, spec))
        TRY(count_needed_pes(c, &options.grow_to, error));
    m->is_assumed = m->backend->place && names_equal(spec, m->backend->topology);
    if (m->is_assumed)
        return assume_cluster(c, &options, &m->topology, error);
    TRY(config_locate(c, KEY_TOPOLOGY, item, topology_open(spec, &options, &m->topology, error),
                      error));
    if (!c->backend_options.is_calibrated || !takes_calibrated_costs(m->backend, &m->topology))
        return FO_OK;
    /* Only an open topology tells its kind, and overrides apply as it opens. */
    const fo_costs costs = calibrated_costs(c, &m->costs.costs);
    options.costs = &costs;
    topology_close(&m->topology);
    return topology_open(spec, &options, &m->topology, error);
}

static void add_set(machine *m, const char *spec, int size)
{
    if (m->set_count && size > m->sets[m->largest].size)
        m->largest = m->set_count;
    m->sets[m->set_count++] = (set_choice){.spec = spec, .size = size};
}

static fo_status add_counts(const config *c, machine *m, fo_error *error)
{
    for (size_t i = 0; i < c->pes.count; i++)
        add_set(m, NULL, (int)c->pes.items[i]);
    pe_set set = {0};
    const fo_status status = machine_open_set(m, m->largest, &set, error);
    set_close(&set);
    return config_locate(c, KEY_PES, WHOLE_KEY, status, error);
}

static fo_status add_spec(machine *m, const char *spec, json_t *seen, fo_error *error)
{
    pe_set set = {0};
    bool is_new = false;
    fo_status status = set_open(spec, &m->topology, &set, error);
    if (status == FO_OK)
        status = seen_add(seen, set.name, &is_new, error);
    if (is_new)
        add_set(m, spec, set.size);
    set_close(&set);
    return status;
}

static fo_status add_item(machine *m, const char *item, json_t *seen, fo_error *error)
{
    const size_t first = m->specs.count;
    TRY(set_expand(item, &m->topology, &m->specs, error));
    if (!RESERVE(m->sets, m->set_capacity, m->specs.count))
        return FAIL_MEMORY(error);
    for (size_t i = first; i < m->specs.count; i++)
        TRY(add_spec(m, m->specs.items[i], seen, error));
    return FO_OK;
}

static fo_status add_specs(const config *c, machine *m, fo_error *error)
{
    const strings *const specs = &c->settings[KEY_SET].items;
    json_t *const seen = json_object();
    fo_status status = FO_OK;
    for (size_t i = 0; i < specs->count && status == FO_OK; i++)
        status = config_locate(c, KEY_SET, i, add_item(m, specs->items[i], seen, error), error);
    json_decref(seen);
    return status;
}

fo_status machine_open(const config *c, const backend *b, size_t item, size_t costs, machine *m,
                       fo_error *error)
{
    *m = (machine){.backend = b};
    TRY(cost_sweep_case(&c->costs, costs, &m->costs, error));
    TRY(open_topology(c, item, m, error));
    if (c->settings[KEY_SET].items.count)
        return add_specs(c, m, error);
    if (!RESERVE(m->sets, m->set_capacity, c->pes.count + 1))
        return FAIL_MEMORY(error);
    if (c->pes.count)
        return add_counts(c, m, error);
    add_set(m, NULL, m->topology.network.pes);
    return FO_OK;
}

static fo_status place_set(const config *c, const backend_settings *settings, const machine *m,
                           const pe_set *set, set_choice *choice, fo_error *error)
{
    placement *const p = &choice->placement;
    p->by_member = m->is_assumed;
    for (int pe = 0; pe < set->size; pe++)
        p->ranks = MAX(p->ranks, placement_rank(p, set, pe) + 1);
    TRY(m->backend->place(settings, set, c->timeout_s, p, error));
    for (size_t i = 0; i < p->warnings.count; i++)
        warn_user("%s", p->warnings.items[i]);
    return m->is_assumed ? ranks_open(p->locations, p->ranks,
                                      &(topology_options){.costs = &m->costs.costs,
                                                          .link_costs = &m->costs.links},
                                      &choice->cluster, error)
                         : FO_OK;
}

fo_status machine_place(const config *c, const backend_settings *settings, machine *m,
                        fo_error *error)
{
    *error->text = '\0';
    if (m->backend->find_hardware)
        TRY(m->backend->find_hardware(&m->topology, error));
    if (*error->text)
        warn_user("%s", error->text);
    for (size_t i = 0; m->backend->place && i < m->set_count; i++) {
        pe_set set = {0};
        fo_status status = machine_open_set(m, i, &set, error);
        if (status == FO_OK)
            status = place_set(c, settings, m, &set, &m->sets[i], error);
        set_close(&set);
        TRY(status);
    }
    return FO_OK;
}

const placement *machine_placement(const machine *m, size_t index)
{
    return m->sets[index].placement.locations ? &m->sets[index].placement : NULL;
}

void machine_close(machine *m)
{
    for (size_t i = 0; i < m->set_count; i++) {
        topology_close(&m->sets[i].cluster);
        strings_free(&m->sets[i].placement.warnings);
        json_decref(m->sets[i].placement.described);
        free(m->sets[i].placement.locations);
        free(m->sets[i].placement.ranks_by_name);
    }
    topology_close(&m->topology);
    cost_case_free(&m->costs);
    strings_free(&m->specs);
    free(m->sets);
    *m = (machine){0};
}

fo_status machine_open_set(const machine *m, size_t index, pe_set *set, fo_error *error)
{
    const set_choice *const choice = &m->sets[index];
    TRY(choice->spec ? set_open(choice->spec, &m->topology, set, error)
                     : set_open_first(choice->size, &m->topology, set, error));
    if (choice->cluster.kind)
        set->topology = &choice->cluster;
    return FO_OK;
}
