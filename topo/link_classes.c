#include "topo/link_classes.h"

#include "base/memory.h"
#include "topo/link_overrides.h"

#include <math.h>

/* The latency of `host`, and the default rate of a copy. */
static const fo_link INNER_LINK = {.latency_us = 0.04, .bandwidth_gbs = 20};

fo_status link_classes_open(topology *t, fo_error *error)
{
    if (!strings_split(&t->classes, "inner,nic,uplink", ','))
        return FAIL_MEMORY(error);
    return link_class_set_defaults(t, CLASS_INNER, INNER_LINK, error);
}

fo_status link_class_set_defaults(topology *t, int class_index, fo_link defaults, fo_error *error)
{
    const fo_costs *const given = t->options->costs;
    link_cost items[2];
    link_costs list = {.items = items};
    if (!given || isnan(given->latency_us))
        items[list.count++] = (link_cost){.value = defaults.latency_us};
    if (!given || isnan(given->bandwidth_gbs))
        items[list.count++] = (link_cost){.is_bandwidth = true, .value = defaults.bandwidth_gbs};
    for (size_t i = 0; i < list.count; i++)
        text_append(items[i].class_name, sizeof items[i].class_name, "%s",
                    t->classes.items[class_index]);
    return link_overrides_add(t, &list, error);
}
