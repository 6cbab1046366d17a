#include "tests/support/topologies.h"

#include "base/map.h"
#include "base/memory.h"
#include "topo/costs.h"
#include "topo/validate.h"

fo_status open_with(const char *spec, const char *costs, int pes_per_node, topology *t)
{
    fo_costs bare = costs_none();
    link_costs links = {0};
    const topology_options options = {
        .costs = &bare, .link_costs = &links, .pes_per_node = pes_per_node};
    *t = (topology){0};
    fo_status status = costs ? costs_read(costs, NULL, &bare, &links, &error) : FO_OK;
    if (status == FO_OK)
        status = topology_open(spec, &options, t, &error);
    link_costs_free(&links);
    return status;
}

topology opened(const char *spec, const char *costs, int pes_per_node)
{
    topology t;
    assert_ok(open_with(spec, costs, pes_per_node, &t));
    assert_ok(topology_validate(&t, &error));
    return t;
}

void assert_topology_refused(const char *spec, const char *costs, const char *words)
{
    topology t;
    require(open_with(spec, costs, 0, &t) == FO_BAD_INPUT, "no refusal with \"%s\"", words);
    assert_holds(error.text, words);
    topology_close(&t);
}

const char *route_text(const topology *t, int from, int to)
{
    static char text[256];
    *text = '\0';
    for (fo_link link; from != to; from = topology_next(t, from, to, &link))
        text_append(text, sizeof text, "%d ", from);
    text_append(text, sizeof text, "%d", to);
    return text;
}

const char *levels_text(const topology *t)
{
    static char text[256];
    *text = '\0';
    for (int level = 0; level < t->network.levels; level++) {
        numbering groups = {0};
        for (int pe = 0; pe < t->network.pes; pe++) {
            uint32_t group;
            assert_true(
                numbering_get(&groups, (uint64_t)t->kind->group(&t->network, pe, level), &group));
            text_append(text, sizeof text, "%s%c", level && !pe ? " " : "", 'a' + (int)group);
        }
        numbering_free(&groups);
    }
    return text;
}

fo_link hop_from(const topology *t, int node, int destination)
{
    fo_link link;
    topology_next(t, node, destination, &link);
    return link;
}

int most_on_a_cable(const topology *t, int shift)
{
    int messages[1024] = {0}, most = 0;
    numbering cables = {0};
    for (int from = 0; from < t->network.pes; from++)
        for (int node = from, next, to = (from + shift) % t->network.pes; node != to; node = next) {
            fo_link link;
            uint32_t cable;
            next = topology_next(t, node, to, &link);
            require(numbering_get(&cables, topology_cable_key(t, node, next, to), &cable) &&
                        cable < LENGTH(messages),
                    "too many cables");
            messages[cable]++;
            most = MAX(most, messages[cable]);
        }
    numbering_free(&cables);
    return most;
}
