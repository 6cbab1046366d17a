/* The switches or blocks of Slurm's topology.conf. Both are numbered in the file's order, as the
 * hosts are, and the switches that the file only implies come last. */
#include "base/map.h"
#include "base/memory.h"
#include "base/number.h"
#include "topo/fabric.h"
#include "topo/hostlist.h"
#include "topo/slurm_conf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEIGHT = 64, VISITING = -1 };

typedef struct slurm_switch {
    const slurm_line *line;        /* NULL for an implied one */
    size_t first_cable, end_cable; /* to its children */
    int height;                    /* 0 until it is known */
    bool has_parent;
} slurm_switch;

typedef struct reader {
    fabric *fabric;
    slurm_switch *switches;
    size_t capacity;
    strings names; /* of the switches that have lines */
    json_t *switch_indices, *host_indices;
    numbering pairs; /* of a switch and a child */
    size_t listed;   /* children, repeats among them */
    bool has_blocks;
    const slurm_line *block_sizes;
} reader;

static fo_status add_switch(reader *r, const slurm_line *line, int height, fo_error *error)
{
    if (!RESERVE(r->switches, r->capacity, (size_t)r->fabric->switches + 1))
        return FAIL_MEMORY(error);
    r->switches[r->fabric->switches++] = (slurm_switch){line, .height = height};
    return FO_OK;
}

static fo_status check_keys(const char *const *values, fo_error *error)
{
    const bool is_switch = values[SLURM_SWITCH_NAME], is_block = values[SLURM_BLOCK_NAME];
    const bool has_nodes = values[SLURM_NODES], has_switches = values[SLURM_SWITCHES];
    if (is_switch && is_block)
        return FAIL(error, FO_BAD_INPUT, "a line has SwitchName or BlockName, not both");
    if (!is_switch && (has_switches || values[SLURM_LINK_SPEED] || (has_nodes && !is_block)))
        return FAIL(error, FO_BAD_INPUT, "the line lacks SwitchName");
    if (is_switch && has_nodes == has_switches)
        return FAIL(error, FO_BAD_INPUT, "switch %.80s must have either Nodes or Switches",
                    values[SLURM_SWITCH_NAME]);
    uint64_t speed;
    if (values[SLURM_LINK_SPEED] &&
        number_read(values[SLURM_LINK_SPEED], 0, UINT32_MAX, &speed, error) != FO_OK) {
        error_locate(error, "LinkSpeed");
        return FO_BAD_INPUT;
    }
    return FO_OK;
}

static fo_status define(reader *r, const slurm_line *line, fo_error *error)
{
    TRY(check_keys(line->values, error));
    const bool is_block = !line->values[SLURM_SWITCH_NAME];
    if ((r->names.count || r->block_sizes) && is_block != r->has_blocks)
        return FAIL(error, FO_BAD_INPUT, "a file has switches or blocks, not both");
    r->has_blocks = is_block;
    if (line->values[SLURM_BLOCK_SIZES]) {
        if (r->block_sizes || !is_block)
            return FAIL(error, FO_BAD_INPUT, "BlockSizes may be given once, and only with blocks");
        r->block_sizes = line;
    }
    const char *const name = line->values[is_block ? SLURM_BLOCK_NAME : SLURM_SWITCH_NAME];
    if (!name)
        return FO_OK;
    if (!*name)
        return FAIL(error, FO_BAD_INPUT, "the name is empty");
    int index;
    if (!name_number(r->switch_indices, &r->names, name, &index))
        return FAIL_MEMORY(error);
    if (index < r->fabric->switches)
        return FAIL(error, FO_BAD_INPUT, "%.80s is already defined at %s:%d", name,
                    r->switches[index].line->path, r->switches[index].line->number);
    return add_switch(r, line, 0, error);
}

static fo_status link_child(reader *r, int parent, int child, fo_error *error)
{
    const uint32_t known = r->pairs.count;
    uint32_t pair;
    if (!numbering_get(&r->pairs, pair_key((uint32_t)parent, (uint32_t)child), &pair))
        return FAIL_MEMORY(error);
    if (child >= 0)
        r->switches[child].has_parent = true;
    return pair == known ? fabric_add_cable(r->fabric, parent, child, NAN, error) : FO_OK;
}

static fo_status link_host(reader *r, int parent, const char *name, fo_error *error)
{
    for (const char *letter = name; *letter; letter++)
        if (*letter < '!' || *letter > '~' || strchr("=;'\"", *letter))
            return FAIL(error, FO_BAD_INPUT,
                        "\"%.80s\" is no host's name: it has a quote, ; or =, or a character that "
                        "is not plain ASCII",
                        name);
    const size_t known = r->fabric->hosts.count;
    int host;
    uint32_t pair;
    if (!name_number(r->host_indices, &r->fabric->hosts, name, &host))
        return FAIL_MEMORY(error);
    if (host == MAX_HOSTS)
        return FAIL(error, FO_BAD_INPUT, "there are more than the limit of %d hosts", MAX_HOSTS);
    if (r->has_blocks && (size_t)host < known &&
        !numbering_find(&r->pairs, pair_key((uint32_t)parent, (uint32_t)fabric_host(host)), &pair))
        return FAIL(error, FO_BAD_INPUT, "%.80s is in an earlier block too", name);
    return link_child(r, parent, fabric_host(host), error);
}

static fo_status link_switch(reader *r, int parent, const char *name, fo_error *error)
{
    const json_t *const index = json_object_get(r->switch_indices, name);
    if (!index)
        return FAIL(error, FO_BAD_INPUT, "no line defines the switch %.80s", name);
    return link_child(r, parent, (int)json_integer_value(index), error);
}

static fo_status link_children(reader *r, int parent, fo_error *error)
{
    const char *const *const values = r->switches[parent].line->values;
    const char *const list = values[SLURM_SWITCHES] ? values[SLURM_SWITCHES] : values[SLURM_NODES];
    strings names = {0};
    fo_status status = hostlist_expand(list ? list : "", &names, error);
    if (status == FO_OK && (r->listed += names.count) > MAX_FABRIC_CABLES)
        status = FAIL(error, FO_BAD_INPUT, "the lists have more than the limit of %d names in all",
                      MAX_FABRIC_CABLES);
    r->switches[parent].first_cable = r->fabric->cable_count;
    for (size_t i = 0; status == FO_OK && i < names.count; i++)
        status = values[SLURM_SWITCHES] ? link_switch(r, parent, names.items[i], error)
                                        : link_host(r, parent, names.items[i], error);
    r->switches[parent].end_cable = r->fabric->cable_count;
    strings_free(&names);
    return status;
}

/* As in Slurm, a switch is one above its highest child. */
static fo_status find_height(reader *r, int index, int depth, fo_error *error)
{
    slurm_switch *const s = &r->switches[index];
    if (s->height == VISITING)
        return slurm_line_locate(s->line,
                                 FAIL(error, FO_BAD_INPUT,
                                      "switch %.80s is among its own descendants",
                                      r->names.items[index]),
                                 error);
    if (s->height)
        return FO_OK;
    s->height = VISITING;
    int height = 1;
    for (size_t i = s->first_cable; i < s->end_cable && depth <= MAX_HEIGHT; i++) {
        const int *const ends = r->fabric->cables[i].ends;
        const int child = ends[ends[0] == index];
        if (child >= 0) {
            TRY(find_height(r, child, depth + 1, error));
            height = MAX(height, r->switches[child].height + 1);
        }
    }
    s->height = height;
    if (MAX(depth, height) <= MAX_HEIGHT)
        return FO_OK;
    fo_fail(error, FO_BAD_INPUT, "the tree has more than the limit of %d tiers", MAX_HEIGHT);
    return slurm_line_locate(s->line, FO_BAD_INPUT, error);
}

/* Puts a switch above each `count` of those that have no parent. */
static fo_status join_roots(reader *r, uint64_t count, fo_error *error)
{
    const int end = r->fabric->switches;
    int height = 0;
    for (int i = 0; i < end; i++)
        height = MAX(height, r->switches[i].height + 1);
    uint64_t joined = 0;
    for (int i = 0; i < end; i++) {
        if (r->switches[i].has_parent)
            continue;
        if (joined++ % count == 0)
            TRY(add_switch(r, NULL, height, error));
        TRY(link_child(r, r->fabric->switches - 1, i, error));
    }
    return FO_OK;
}

static fo_status join_by_sizes(reader *r, const strings *sizes, fo_error *error)
{
    uint64_t first = 0, last = 0;
    for (size_t i = 0; i < sizes->count; i++) {
        uint64_t size;
        TRY(number_read(sizes->items[i], 1, INT32_MAX, &size, error));
        const uint64_t factor = i ? size / last : 1;
        if (i && (size % last || factor < 2 || factor & (factor - 1)))
            return FAIL(error, FO_BAD_INPUT,
                        "%s is not 2, 4, 8 or another power of two times the size before it",
                        sizes->items[i]);
        if (i && last / first < r->names.count)
            TRY(join_roots(r, factor, error));
        first = i ? first : size;
        last = size;
    }
    return FO_OK;
}

static fo_status join_blocks(reader *r, fo_error *error)
{
    strings sizes = {0};
    const fo_status status = strings_split(&sizes, r->block_sizes->values[SLURM_BLOCK_SIZES], ',')
                                 ? join_by_sizes(r, &sizes, error)
                                 : FAIL_MEMORY(error);
    strings_free(&sizes);
    if (status != FO_OK)
        error_locate(error, "BlockSizes");
    return slurm_line_locate(r->block_sizes, status, error);
}

/* Blocks never list the network between them. Separate trees are legal, and a job keeps to one. */
static fo_status join_trees(reader *r, strings *warnings, fo_error *error)
{
    int host;
    TRY(fabric_find_stranded(r->fabric, &host, error));
    if (host < 0)
        return FO_OK;
    if (!r->has_blocks &&
        !strings_add(warnings,
                     "no tree of switches has all the hosts, and the largest lacks %s; a switch is "
                     "assumed above the trees",
                     r->fabric->hosts.items[host]))
        return FAIL_MEMORY(error);
    return join_roots(r, UINT64_MAX, error);
}

static fo_status build(reader *r, const slurm_conf *conf, strings *warnings, fo_error *error)
{
    fabric *const f = r->fabric;
    for (size_t i = 0; i < conf->count; i++)
        TRY(slurm_line_locate(&conf->lines[i], define(r, &conf->lines[i], error), error));
    for (int i = 0; r->switches && i < f->switches; i++)
        TRY(slurm_line_locate(r->switches[i].line, link_children(r, i, error), error));
    if (!r->switches || !f->hosts.count)
        return FAIL(error, FO_BAD_INPUT,
                    "%s lists no nodes; it needs a line such as SwitchName=s0 Nodes=n[01-04]",
                    conf->paths.items[0]);
    for (int i = 0; i < f->switches; i++)
        TRY(find_height(r, i, 1, error));
    if (r->block_sizes)
        TRY(join_blocks(r, error));
    TRY(join_trees(r, warnings, error));
    if (!(f->heights = allocate((size_t)f->switches, sizeof *f->heights)))
        return FAIL_MEMORY(error);
    for (int i = 0; i < f->switches; i++)
        f->heights[i] = r->switches[i].height;
    return FO_OK;
}

static fo_status read_slurm(const char *path, fabric *f, strings *warnings, fo_error *error)
{
    slurm_conf conf = {0};
    reader r = {f, .switch_indices = json_object(), .host_indices = json_object()};
    fo_status status = slurm_conf_read(path, &conf, error);
    if (status == FO_OK)
        status = build(&r, &conf, warnings, error);
    slurm_conf_free(&conf);
    free(r.switches);
    strings_free(&r.names);
    json_decref(r.switch_indices);
    json_decref(r.host_indices);
    numbering_free(&r.pairs);
    return status;
}

static fo_status open_slurm(fo_network *network, const char *argument, fo_error *error)
{
    return fabric_open(network, argument, read_slurm, error);
}

FO_TOPOLOGY = {
    .abi = FO_ABI,
    .name = "slurm",
    .usage = "slurm:FILE",
    .summary = "the switches or blocks of Slurm's topology.conf, with pes_per_node PEs a host",
    .open = open_slurm,
    .next = graph_next,
    .group = graph_group,
    .close = graph_close,
};
