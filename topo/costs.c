#include "topo/costs.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t offset;
} COSTS[COST_COUNT] = {
    {"latency_us", offsetof(fo_costs, latency_us)},
    {"bandwidth_gbs", offsetof(fo_costs, bandwidth_gbs)},
    {"injection_gbs", offsetof(fo_costs, injection_gbs)},
    {"overhead_us", offsetof(fo_costs, overhead_us)},
    {"copy_gbs", offsetof(fo_costs, copy_gbs)},
    {"combine_gbs", offsetof(fo_costs, combine_gbs)},
    {"wait_us", offsetof(fo_costs, wait_us)},
    {"step_us", offsetof(fo_costs, step_us)},
};

const char *cost_name(size_t which)
{
    return COSTS[which].name;
}

bool cost_is_rate(size_t which)
{
    return text_ends_with(COSTS[which].name, "_gbs");
}

double cost_of(const fo_costs *costs, size_t which)
{
    double value;
    memcpy(&value, (const char *)costs + COSTS[which].offset, sizeof value);
    return value;
}

void cost_set(fo_costs *costs, size_t which, double value)
{
    memcpy((char *)costs + COSTS[which].offset, &value, sizeof value);
}

fo_costs costs_none(void)
{
    fo_costs costs;
    for (size_t i = 0; i < COST_COUNT; i++)
        cost_set(&costs, i, NAN);
    return costs;
}

void costs_override(fo_costs *costs, const fo_costs *overrides)
{
    for (size_t i = 0; i < COST_COUNT; i++)
        if (!isnan(cost_of(overrides, i)))
            cost_set(costs, i, cost_of(overrides, i));
}

fo_status costs_read_one(const char *name, const char *text, fo_costs *given, fo_error *error)
{
    size_t which;
    if (sharing_has_option(name))
        return FAIL(error, FO_BAD_INPUT, "%.80s holds for all links, and cannot be given here",
                    name);
    TRY(NAMES_FIND("cost", name, COSTS, COST_COUNT, &which, error));
    name = COSTS[which].name;
    if (!isnan(cost_of(given, which)))
        return FAIL(error, FO_BAD_INPUT, "the cost %s is given twice", name);
    double value;
    if (text && (names_equal(text, "inf") || names_equal(text, "infinity"))) {
        if (which != COST_INJECTION)
            return FAIL(error, FO_BAD_INPUT, "%s must be a number; only injection_gbs may be inf",
                        name);
        value = INFINITY;
    } else if (!text || number_read_real(text, &value, error) != FO_OK) {
        return FAIL(error, FO_BAD_INPUT, "%s must be a number, such as 0.25", name);
    }
    const bool is_rate = cost_is_rate(which);
    if (is_rate && value < 1e-12)
        return FAIL(error, FO_BAD_INPUT, "%s is %s, but a rate must be above 0", name, text);
    if (!is_rate && (value < 0 || value > 1e12))
        return FAIL(error, FO_BAD_INPUT, "%s is %s, but a time must be from 0 to 1e12", name, text);
    cost_set(given, which, value);
    return FO_OK;
}

fo_status costs_read_pair(const char *key, const char *text, fo_costs *given, link_costs *links,
                          fo_error *error)
{
    if (links && sharing_has_option(key))
        return sharing_read_one(key, text, &links->sharing, error);
    return links && strchr(key, '.') ? link_costs_read_one(key, text, links, error)
                                     : costs_read_one(key, text, given, error);
}

/* Whether a class or a link exists is known only later, so each keeps its line for that error. */
static fo_status keep_lines(const document *doc, const json_t *object, link_costs *links,
                            size_t first, fo_error *error)
{
    if (!doc->path || links->count == first)
        return FO_OK;
    const json_t **const members = allocate(links->count - first, sizeof(json_t *));
    int *const lines = allocate(links->count - first, sizeof *lines);
    free(links->path);
    links->path = strdup(doc->path);
    const bool has_memory = members && lines && links->path;
    size_t count = 0;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member)
        if (has_memory && strchr(key, '.'))
            members[count++] = member;
    document_lines(doc, members, count, lines);
    for (size_t i = 0; i < count; i++)
        links->items[first + i].line = lines[i];
    free(members);
    free(lines);
    return has_memory ? FO_OK : FAIL_MEMORY(error);
}

fo_status costs_read_object(const document *doc, const json_t *object, fo_costs *overrides,
                            link_costs *links, fo_error *error)
{
    if (!json_is_object(object))
        return DOCUMENT_FAIL(doc, object, error,
                             "costs must be an object, such as {\"latency_us\": 1}");
    fo_costs given = costs_none();
    const size_t first_link = links ? links->count : 0;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        size_text buffer;
        if (names_equal(key, "format"))
            TRY(document_check_format(doc, member, COSTS_FORMAT, error));
        else if (!json_is_ignored_key(key))
            TRY(document_locate(
                doc, member,
                costs_read_pair(key, json_scalar(member, &buffer), &given, links, error), error));
    }
    costs_override(overrides, &given);
    return links ? keep_lines(doc, object, links, first_link, error) : FO_OK;
}

static fo_status read_file(const char *name, const char *folder, fo_costs *overrides,
                           link_costs *links, fo_error *error)
{
    char *const path = file_path_in(folder, name);
    if (!path)
        return FAIL_MEMORY(error);
    document doc;
    fo_status status = document_read(path, &doc, error);
    if (status == FO_OK)
        status = costs_read_object(&doc, doc.root, overrides, links, error);
    document_free(&doc);
    free(path);
    return status;
}

static fo_status read_pairs(const strings *pairs, fo_costs *overrides, link_costs *links,
                            fo_error *error)
{
    fo_costs given = costs_none();
    for (size_t i = 0; i < pairs->count; i++) {
        char *const equals = strchr(pairs->items[i], '=');
        if (!equals)
            return FAIL(error, FO_BAD_INPUT, "the cost \"%.80s\" is not of the form key=value",
                        pairs->items[i]);
        *equals = '\0';
        TRY(costs_read_pair(pairs->items[i], equals + 1, &given, links, error));
    }
    costs_override(overrides, &given);
    return FO_OK;
}

bool cost_key_is_valid(const char *key)
{
    const char *const dot = strchr(key, '.');
    for (size_t which = 0; which < COST_COUNT; which++)
        if (names_equal(dot ? dot + 1 : key, COSTS[which].name))
            return true;
    return sharing_has_option(key);
}

bool costs_spec_is_file(const char *spec)
{
    return !strchr(spec, '=') || text_ends_with(spec, ".json");
}

fo_status costs_read(const char *spec, const char *folder, fo_costs *overrides, link_costs *links,
                     fo_error *error)
{
    if (costs_spec_is_file(spec))
        return read_file(spec, folder, overrides, links, error);
    strings pairs = {0};
    const fo_status status = strings_split(&pairs, spec, ',')
                                 ? read_pairs(&pairs, overrides, links, error)
                                 : FAIL_MEMORY(error);
    strings_free(&pairs);
    return status;
}

json_t *costs_to_json(const fo_costs *costs, const link_costs *links)
{
    json_t *const object = json_object();
    int failures = links && !sharing_to_json(&links->sharing, object);
    for (size_t i = 0; i < COST_COUNT; i++) {
        const double value = cost_of(costs, i);
        if (!isnan(value)) /* JSON has no infinite number */
            failures |= json_object_set_new(object, COSTS[i].name,
                                            isinf(value) ? json_string("inf") : json_real(value));
    }
    for (size_t i = 0; links && i < links->count; i++)
        failures |= json_object_set_new(object, link_cost_key_of(&links->items[i]).text,
                                        json_real(links->items[i].value));
    if (!failures)
        return object;
    json_decref(object);
    return NULL;
}
