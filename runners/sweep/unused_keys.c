#include "runners/sweep/unused_keys.h"

#include "backends/all.h"
#include "base/names.h"
#include "core/collective.h"
#include "runners/sweep/calibration.h"
#include "runners/sweep/keys.h"
#include "topo/cost_use.h"

#include <math.h>
#include <string.h>

static bool has_auto(const sweep *s)
{
    for (const algorithm_list *l = s->algorithm_lists; l < s->algorithm_lists + s->list_count; l++)
        for (const algorithm_choice *c = l->items; c < l->items + l->count; c++)
            if (!c->algorithm && !c->is_native)
                return true;
    return false;
}

static bool has_backend(const sweep *s, const backend *b)
{
    for (size_t i = 0; i < s->machine_count; i++)
        if (s->machines[i].backend == b)
            return true;
    return false;
}

static bool has_topology_of_hosts(const sweep *s)
{
    for (size_t i = 0; i < s->machine_count; i++)
        if (s->machines[i].topology.uses_pes_per_node)
            return true;
    return false;
}

static bool has_modelled_chip(const sweep *s)
{
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++)
        if (takes_calibrated_costs(m->backend, &m->topology))
            return true;
    return false;
}

/* Why no point uses the key, or NULL if one does. */
static const char *why_unused(const sweep *s, config_key key, bool emulates)
{
    switch (key) {
    case KEY_ROOT:
        return sweep_has_collective(s, collective_has_root) ? NULL : "no collective has a root";
    case KEY_SIZES:
        return sweep_has_collective(s, collective_has_data) ? NULL : "no collective has data";
    case KEY_SHARES:
        return sweep_has_collective(s, collective_has_block_per_pe)
                   ? NULL
                   : "no collective has a block for each PE";
    case KEY_IN_PLACE:
        return sweep_has_collective(s, collective_has_src) ? NULL : "no collective has a src";
    case KEY_TYPE:
    case KEY_OP:
        return sweep_has_collective(s, collective_reduces) ? NULL : "no collective is a reduction";
    case KEY_PES_PER_NODE:
        return has_backend(s, &mpi_backend) || has_topology_of_hosts(s)
                   ? NULL
                   : "mpi is not among the backends, and no topology is slurm: or ibnet:";
    case KEY_TRANSPORT:
    case KEY_LAUNCHER:
        return has_backend(s, &mpi_backend) ? NULL : "mpi is not among the backends";
    case KEY_STORE_CYCLES:
    case KEY_DELAY_SEED:
        return emulates || has_backend(s, &epiphany_emulator_backend)
                   ? NULL
                   : "epiphany-emu is not among the backends";
    case KEY_CALIBRATION:
        return emulates || has_backend(s, &epiphany_emulator_backend) || has_modelled_chip(s)
                   ? NULL
                   : "no point runs on epiphany-emu, or on sim with the topology parallella";
    case KEY_SOFTWARE_LOOPS:
        return emulates || has_backend(s, &epiphany_emulator_backend) ||
                       has_backend(s, &epiphany_backend)
                   ? NULL
                   : "neither epiphany nor epiphany-emu is among the backends";
    case KEY_TUNING:
        return has_auto(s) ? NULL : "auto is not among the algorithms";
    default:
        return NULL;
    }
}

/* Sets that are given as counts lie within the largest. */
static bool machine_has_hop(const machine *m, hop_test *test, int subject)
{
    bool is_used = false;
    for (size_t i = 0; i < m->set_count && !is_used; i++) {
        if (!m->sets[i].spec && i != m->largest)
            continue;
        pe_set set = {0};
        is_used = machine_open_set(m, i, &set, &(fo_error){0}) != FO_OK ||
                  routes_have_hop(set.topology, set.members, set.size, test, subject);
        set_close(&set);
    }
    return is_used;
}

static bool is_first_with_its_topology(const sweep *s, const machine *m)
{
    for (const machine *other = s->machines; other < m; other++)
        if (strcmp(other->topology.name, m->topology.name) == 0)
            return false;
    return true;
}

static void warn_of_link_cost(const sweep *s, cost which)
{
    const fo_costs *const given = &s->config->costs.first.costs;
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++) {
        if (!is_first_with_its_topology(s, m) || machine_has_hop(m, hop_uses_cost, (int)which))
            continue;
        const bool sets_ports = which == COST_BANDWIDTH && isnan(given->injection_gbs) &&
                                m->topology.network.costs.injection_gbs == given->bandwidth_gbs;
        warn_user("%s is not used by any link of %s, since %s%s", cost_name(which),
                  m->topology.name,
                  m->sets[m->largest].size > 1 ? "each link between the PEs has its own"
                                               : "one PE sends nothing",
                  sets_ports ? "; it sets only the default of injection_gbs" : "");
    }
}

static void warn_of_unused_classes(const sweep *s, const machine *m)
{
    const link_costs *const given = &s->config->costs.first.links;
    const strings *const classes = &m->topology.classes;
    for (size_t index = 0; index < classes->count; index++) {
        const link_cost *item = NULL;
        for (size_t i = 0; !item && i < given->count; i++)
            if (names_equal(given->items[i].class_name, classes->items[index]))
                item = &given->items[i];
        if (item && !machine_has_hop(m, hop_has_class, (int)index))
            warn_user(
                "%s is not used on %s, since no route between the PEs has a link of that class",
                link_cost_key_of(item).text, m->topology.name);
    }
}

/* Why no step uses the cost, or NULL if one does. */
static const char *why_cost_unused(const sweep *s, cost which)
{
    if (which == COST_COMBINE)
        return why_unused(s, KEY_OP, false);
    return cost_is_rate(which) || which == COST_STEP ? why_unused(s, KEY_SIZES, false) : NULL;
}

/* A costs file serves all collectives, so its unused costs get no warning. */
static void warn_of_unused_costs(const sweep *s)
{
    const char *const spec = config_text(s->config, KEY_COSTS);
    const bool is_file = spec && costs_spec_is_file(spec);
    for (cost which = 0; which < COST_COUNT; which++) {
        if (isnan(cost_of(&s->config->costs.first.costs, which)))
            continue;
        const char *const reason = why_cost_unused(s, which);
        if (reason && !is_file)
            warn_user("%s is not used, since %s", cost_name(which), reason);
        else if (!reason && (which == COST_LATENCY || which == COST_BANDWIDTH))
            warn_of_link_cost(s, which);
    }
    for (const machine *m = s->machines; !is_file && m < s->machines + s->machine_count; m++)
        if (is_first_with_its_topology(s, m))
            warn_of_unused_classes(s, m);
    const link_sharing *const given = &s->config->costs.first.links.sharing;
    bool is_fair = false;
    for (const machine *m = s->machines; m < s->machines + s->machine_count; m++)
        is_fair |= m->topology.sharing.rule == SHARING_FAIR;
    if (!is_fair && (given->has_ack_ratio || given->has_eager_bytes))
        warn_user("%s is not used without " SHARING_KEY "=fair",
                  given->has_ack_ratio ? ACK_RATIO_KEY : EAGER_BYTES_KEY);
}

void warn_of_unused_keys(const sweep *s, bool emulates)
{
    if (s->config->is_stored)
        return;
    for (config_key key = 0; key < KEY_COUNT; key++) {
        const char *const reason = why_unused(s, key, emulates);
        if (reason && s->config->settings[key].origin != FROM_DEFAULT)
            warn_user("%s is not used, since %s",
                      key == KEY_TUNING ? "the tuning table" : key_flag(key)->name, reason);
    }
    warn_of_unused_costs(s);
}
