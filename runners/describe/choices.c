#include "runners/describe/choices.h"

#include "analysis/columns.h"
#include "base/names.h"
#include "core/collective.h"
#include "core/registry.h"
#include "ops/op.h"
#include "runners/sweep/keys.h"

static const char *name_in(const op_name *(*table)(size_t *count), size_t index)
{
    size_t count;
    const op_name *const names = table(&count);
    return index < count ? names[index].name : NULL;
}

/* The key's `i`-th value, or NULL just past the last. `i` must not be larger. */
static const char *choice_at(config_key key, size_t i)
{
    switch (key) {
    case KEY_BACKEND:
        return backends[i] ? backends[i]->name : NULL;
    case KEY_TOPOLOGY:
        return built_in_topology[i] ? built_in_topology[i]->name : NULL;
    case KEY_COLLECTIVE:
        return i < COLLECTIVE_COUNT ? collective_table[i]->name : NULL;
    case KEY_ALGORITHMS:
        return built_in_algorithm[i] ? built_in_algorithm[i]->name : NULL;
    case KEY_TYPE:
        return name_in(op_types, i);
    case KEY_OP:
        return name_in(op_operations, i);
    case KEY_IN_PLACE:
    case KEY_SOFTWARE_LOOPS:
        return i < 2 ? yes_or_no(i) : NULL;
    case KEY_MODE:
        return i <= MODE_THROUGHPUT ? mode_name((timing_mode)i) : NULL;
    case KEY_TRANSPORT:
        return i < TRANSPORT_COUNT ? transport_name((transport)i) : NULL;
    default:
        return NULL;
    }
}

bool choices_add(config_key key, strings *names)
{
    for (size_t i = 0; choice_at(key, i); i++)
        if (!names_add_once(names, choice_at(key, i)))
            return false;
    return key != KEY_ALGORITHMS || strings_split(names, "all,auto,native", ',');
}

bool choices_add_aliases(config_key key, strings *names)
{
    const char *(*const alias_at)(size_t) = key == KEY_TYPE ? op_type_alias : op_operation_alias;
    for (size_t i = 0; (key == KEY_TYPE || key == KEY_OP) && alias_at(i); i++)
        if (!names_add_once(names, alias_at(i)))
            return false;
    return (key != KEY_IN_PLACE && key != KEY_SOFTWARE_LOOPS) ||
           strings_split(names, "false,true", ',');
}
