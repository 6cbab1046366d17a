#include "topo/slurm_address.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/random.h"
#include "topo/link_classes.h"

#include <string.h>

static uint64_t hash_of(const char *text, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash_mix(hash + (unsigned char)text[i] + 1);
    return hash | 1;
}

static size_t count_dots(const char *text, size_t length)
{
    size_t dots = 0;
    for (size_t i = 0; i < length; i++)
        dots += text[i] == '.';
    return dots;
}

/* The length of the address up to the dot before the node's name, which may have dots itself. */
static size_t length_of_switches(const char *address, const host_names *own)
{
    const size_t length = strlen(address);
    const char *const names[] = {own->slurm_node, own->host};
    for (size_t i = 0; i < LENGTH(names); i++) {
        const size_t name = strlen(names[i]);
        if (name && name < length && address[length - name - 1] == '.' &&
            text_ends_with(address, names[i]))
            return length - name - 1;
    }
    const char *const dot = strrchr(address, '.');
    return dot ? (size_t)(dot - address) : 0;
}

/* Dots within the switches' names cannot be told from those between them. If all the names can
 * have equally many they are taken to, and otherwise only the node's own switch is used. */
slurm_address slurm_address_read(const char *address, const char *pattern, const host_names *own)
{
    slurm_address a = {0};
    size_t end = address ? length_of_switches(address, own) : 0;
    const size_t parts = end ? count_dots(address, end) + 1 : 0,
                 switches = pattern && *pattern ? count_dots(pattern, strlen(pattern)) : parts;
    if (!parts || !switches)
        return a;
    const size_t parts_per_name = parts % switches ? parts : parts / switches;
    uint64_t below = a.node = hash_of(address, strlen(address));
    for (size_t level = 0; level < MAX_SWITCH_LEVELS; level++) {
        a.switches[level] = below = end && address[end - 1] != '.' ? hash_of(address, end) : below;
        for (size_t dots = 0; end && dots < parts_per_name;)
            dots += address[--end] == '.';
    }
    return a;
}

/* The nodes above a PE: those of its address, and then the top. */
typedef struct ancestors {
    int nodes[MAX_SWITCH_LEVELS + 1];
} ancestors;

typedef struct tree {
    int switches;
    int *parents; /* by switch; it follows `above` in the same allocation */
    ancestors above[];
} tree;

static int next(const fo_network *network, int node, int destination, fo_link *link)
{
    const tree *const t = network->state;
    const int *const path = t->above[destination].nodes;
    if (node < network->pes)
        return t->above[node].nodes[0];
    if (node == path[0])
        return destination;
    *link = UPLINK_DEFAULTS;
    for (size_t level = 1; level <= MAX_SWITCH_LEVELS; level++)
        if (node == path[level])
            return path[level - 1];
    return t->parents[node - network->pes];
}

static int group(const fo_network *network, int pe, int level)
{
    return ((const tree *)network->state)->above[pe].nodes[level];
}

static fo_status open_tree(fo_network *network, const char *argument, fo_error *error)
{
    (void)argument, (void)error;
    network->switches = ((const tree *)network->state)->switches;
    network->levels = MAX_SWITCH_LEVELS;
    return FO_OK;
}

static const fo_topology SWITCH_TREE = {
    .abi = FO_ABI,
    .name = "SLURM_TOPOLOGY_ADDR",
    .open = open_tree,
    .next = next,
    .group = group,
    .close = topology_free_state,
};

/* The top is switch 0, for which no hash stands. */
static bool build(tree *t, const slurm_address *addresses, int count)
{
    numbering switches = {0};
    uint32_t number = 0;
    bool has_memory = numbering_get(&switches, 0, &number);
    for (int pe = 0; has_memory && pe < count; pe++) {
        int *const nodes = t->above[pe].nodes;
        nodes[MAX_SWITCH_LEVELS] = count;
        for (int level = MAX_SWITCH_LEVELS - 1; has_memory && level >= 0; level--) {
            has_memory = numbering_get(&switches, addresses[pe].switches[level], &number);
            nodes[level] = count + (int)number;
            if (nodes[level] != nodes[level + 1])
                t->parents[number] = nodes[level + 1];
        }
    }
    t->switches = (int)switches.count;
    numbering_free(&switches);
    return has_memory;
}

fo_status slurm_addresses_open(const slurm_address *addresses, int count, topology *t,
                               fo_error *error)
{
    tree *const state = allocate(1, sizeof *state + 2 * (size_t)count * sizeof(ancestors));
    if (state)
        state->parents = (int *)(void *)(state->above + count);
    const bool has_memory = state && build(state, addresses, count);
    TRY(topology_adopt(&SWITCH_TREE, count, state, &(topology_options){0}, t, error));
    return has_memory ? FO_OK : FAIL_MEMORY(error);
}
