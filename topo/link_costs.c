#include "topo/link_costs.h"

#include "base/memory.h"
#include "base/text.h"
#include "topo/costs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

fo_status link_class_check_name(const char *name, fo_error *error)
{
    if (strspn(name, LETTERS) && !name[strspn(name, LETTERS DIGITS "_-")] &&
        strlen(name) <= MAX_CLASS_NAME)
        return FO_OK;
    return FAIL(error, FO_BAD_INPUT,
                "\"%.80s\" cannot name a class of links; use up to %d letters, digits, _ and -, "
                "starting with a letter",
                name, MAX_CLASS_NAME);
}

fo_status link_costs_add(link_costs *list, link_cost item, fo_error *error)
{
    if (!RESERVE(list->items, list->capacity, list->count + 1))
        return FAIL_MEMORY(error);
    list->items[list->count++] = item;
    return FO_OK;
}

static fo_status read_target(const char *target, link_cost *item, fo_error *error)
{
    if (!strspn(target, DIGITS)) {
        text_append(item->class_name, sizeof item->class_name, "%s", target);
        return link_class_check_name(target, error);
    }
    char from[10], to[10], more;
    if (sscanf(target, "%9[0-9] - %9[0-9]%c", from, to, &more) != 2)
        return FAIL(error, FO_BAD_INPUT,
                    "\"%.80s\" is not a link; give its two nodes, as in 3-12.bandwidth_gbs",
                    target);
    item->from = (int)strtol(from, NULL, 10);
    item->to = (int)strtol(to, NULL, 10);
    return FO_OK;
}

static fo_status read_item(const strings *parts, const char *text, link_cost *item, fo_error *error)
{
    if (parts->count != 2)
        return FAIL(error, FO_BAD_INPUT, "write CLASS.COST or FROM-TO.COST, with one dot");
    TRY(read_target(parts->items[0], item, error));
    fo_costs given = costs_none();
    TRY(costs_read_one(parts->items[1], text, &given, error));
    item->is_bandwidth = !isnan(given.bandwidth_gbs);
    item->value = item->is_bandwidth ? given.bandwidth_gbs : given.latency_us;
    if (isnan(item->value))
        return FAIL(error, FO_BAD_INPUT, "a link has only latency_us and bandwidth_gbs");
    return FO_OK;
}

fo_status link_costs_read_one(const char *key, const char *text, link_costs *list, fo_error *error)
{
    strings parts = {0};
    link_cost item = {0};
    const fo_status status = strings_split(&parts, key, '.') ? read_item(&parts, text, &item, error)
                                                             : FAIL_MEMORY(error);
    strings_free(&parts);
    if (status == FO_OK)
        return link_costs_add(list, item, error);
    error_locate(error, "%.80s", text_skip_blanks(key));
    return status;
}

link_cost_key link_cost_key_of(const link_cost *item)
{
    link_cost_key key = {""};
    if (!*item->class_name)
        text_append(key.text, sizeof key.text, "%d-%d", item->from, item->to);
    text_append(key.text, sizeof key.text, "%s.%s", item->class_name,
                cost_name(item->is_bandwidth ? COST_BANDWIDTH : COST_LATENCY));
    return key;
}

fo_status link_cost_locate(const link_costs *list, const link_cost *item, fo_status status,
                           fo_error *error)
{
    if (status == FO_OK)
        return status;
    error_locate(error, "%s", link_cost_key_of(item).text);
    if (list->path && item->line)
        error_locate(error, "%s:%d", list->path, item->line);
    return status;
}

void link_costs_free(link_costs *list)
{
    free(list->items);
    free(list->path);
    *list = (link_costs){0};
}
