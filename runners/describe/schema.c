/* The JSON Schema of a config. It refuses unknown keys and names, values of the wrong kind, and
 * numbers out of range. What a range, a spec or a path says is left to the program. */
#include "backends/epiphany/calibration_file.h"
#include "base/memory.h"
#include "base/names.h"
#include "runners/describe/choices.h"
#include "runners/describe/describe.h"
#include "runners/plot_keys.h"
#include "runners/sweep/keys.h"
#include "topo/costs.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* JSON's own numbers are exact up to here. */
#define MAX_EXACT_NUMBER (UINT64_C(1) << 53)

/* Matches what names_equal takes as the same, since a schema's patterns have no flags. */
static void put_spellings(FILE *out, const char *name)
{
    for (; *name; name++)
        if (isalpha((unsigned char)*name))
            fprintf(out, "[%c%c]", tolower((unsigned char)*name), toupper((unsigned char)*name));
        else if (strchr("-_", *name))
            fputs("[-_ ]", out);
        else
            fprintf(out, strchr("$.", *name) ? "\\%c" : "%c", *name);
}

/* A new pattern for one of the names, or for several with commas. NULL without memory. */
static char *pattern_of(const char *const *names, size_t count, bool lists)
{
    char *text = NULL;
    size_t length;
    FILE *const out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    fputs("^( *(", out);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "|" : "", out);
        put_spellings(out, names[i]);
    }
    fputs(lists ? ") *(,(?!$)|$))+$" : ") *)$", out);
    fclose(out);
    return text;
}

static json_t *object_schema(void)
{
    return json_pack("{s:s, s:{}, s:{}, s:b}", "type", "object", "properties", "patternProperties",
                     "additionalProperties", false);
}

/* Adds a property that editors offer as `name`, and that accepts its other spellings too. Takes
 * ownership of `schema`. */
static bool add_member(json_t *object, const char *name, json_t *schema)
{
    char *const pattern = pattern_of(&name, 1, false);
    const bool added =
        pattern && !json_object_set(json_object_get(object, "properties"), name, schema) &&
        !json_object_set(json_object_get(object, "patternProperties"), pattern, schema);
    free(pattern);
    json_decref(schema);
    return added;
}

static bool add_ignored_keys(json_t *object)
{
    return add_member(object, "$schema", json_object()) &&
           add_member(object, "comment", json_object());
}

static bool add_format(json_t *object, const char *format)
{
    char *const pattern = pattern_of(&format, 1, false);
    json_t *const schema =
        json_pack("{s:s, s:s, s:s}", "type", "string", "default", format, "pattern", pattern);
    free(pattern);
    return add_member(object, "format", schema);
}

static json_t *keep_or_free(bool is_complete, json_t *schema)
{
    if (is_complete)
        return schema;
    json_decref(schema);
    return NULL;
}

static json_t *cost_schema(size_t which)
{
    return json_pack("{s:[s,s], s:i}", "type", "number", "string",
                     cost_is_rate(which) ? "exclusiveMinimum" : "minimum", 0);
}

/* Accepts the cost after the name of a class or a link. */
static bool add_link_cost(json_t *object, size_t which)
{
    const char *const name = cost_name(which);
    char *const bare = pattern_of(&name, 1, false);
    char *const pattern = bare ? text_format("^[^.]+\\.%s", bare + strlen("^")) : NULL;
    const bool added = pattern && !json_object_set_new(json_object_get(object, "patternProperties"),
                                                       pattern, cost_schema(which));
    free(bare);
    free(pattern);
    return added;
}

static json_t *costs_schema(void)
{
    json_t *const costs = object_schema();
    bool added = add_ignored_keys(costs) && add_format(costs, COSTS_FORMAT);
    for (size_t i = 0; added && i < COST_COUNT; i++)
        added = add_member(costs, cost_name(i), cost_schema(i));
    added = added && add_link_cost(costs, COST_LATENCY) && add_link_cost(costs, COST_BANDWIDTH);
    added = added && add_member(costs, SHARING_KEY, json_pack("{s:s}", "type", "string")) &&
            add_member(costs, ACK_RATIO_KEY, cost_schema(COST_LATENCY)) &&
            add_member(costs, EAGER_BYTES_KEY, cost_schema(COST_LATENCY));
    return json_pack("{s:[{s:s}, o]}", "anyOf", "type", "string", keep_or_free(added, costs));
}

static json_t *calibration_schema(void)
{
    json_t *const figures = object_schema();
    bool added = add_ignored_keys(figures) && add_format(figures, CALIBRATION_FORMAT);
    for (timing_figure which = 0; added && which < FIGURES; which++)
        added = add_member(figures, timing_name(which), cost_schema(COST_LATENCY));
    return json_pack("{s:[{s:s}, o]}", "anyOf", "type", "string", keep_or_free(added, figures));
}

static json_t *set_schema(void)
{
    static const char *const MEMBERS[] = {"start", "stride", "log_stride", "size"};
    json_t *const count = json_pack("{s:[s,s], s:i}", "type", "integer", "string", "minimum", 0);
    json_t *const strided = object_schema();
    bool added = add_ignored_keys(strided);
    for (size_t i = 0; added && i < LENGTH(MEMBERS); i++)
        added = add_member(strided, MEMBERS[i], json_incref(count));
    return json_pack("{s:[{s:[s,s], s:i, s:o}, o]}", "anyOf", "type", "string", "array", "minItems",
                     1, "items", count, keep_or_free(added, strided));
}

/* Only a key's reader knows its limits, so the schema finds them by calling it. */
static bool accepts(config_key key, const char *text)
{
    config c = {0};
    fo_error error;
    const bool accepted = CONFIG_KEYS[key].read && CONFIG_KEYS[key].read(&c, text, &error) == FO_OK;
    config_free(&c);
    return accepted;
}

static json_int_t largest_accepted(config_key key)
{
    uint64_t good = 1, bad = MAX_EXACT_NUMBER + 1;
    while (bad - good > 1) {
        const uint64_t middle = good + (bad - good) / 2;
        char text[24];
        snprintf(text, sizeof text, "%" PRIu64, middle);
        *(accepts(key, text) ? &good : &bad) = middle;
    }
    return (json_int_t)good;
}

/* A number may also be a string, which allows a unit or a range. */
static json_t *number_schema(config_key key)
{
    return json_pack("{s:[s,s], s:i, s:I, s:s}", "type", accepts(key, "1.5") ? "number" : "integer",
                     "string", accepts(key, "0") ? "minimum" : "exclusiveMinimum", 0, "maximum",
                     largest_accepted(key), "pattern",
                     accepts(key, "all") ? "^ *([0-9.+]|[aA][lL][lL])" : "^ *[0-9.+]");
}

/* A key without a reader takes specs and files too, so its names are only examples. */
static json_t *text_schema(config_key key)
{
    strings names = {0};
    json_t *const canonical = json_array();
    bool added = canonical && choices_add(key, &names);
    for (size_t i = 0; added && i < names.count; i++)
        added = !json_array_append_new(canonical, json_string(names.items[i]));
    added = added && choices_add_aliases(key, &names);
    char *const pattern =
        pattern_of((const char *const *)names.items, names.count, CONFIG_KEYS[key].lists);
    json_t *const schema = names.count && CONFIG_KEYS[key].read
                               ? json_pack("{s:s, s:[{s:o}, {s:s}]}", "type", "string", "anyOf",
                                           "enum", canonical, "pattern", pattern)
                               : json_pack("{s:[s,s], s:s, s:o}", "type", "string", "number",
                                           "pattern", "\\S", "examples", canonical);
    free(pattern);
    strings_free(&names);
    return keep_or_free(added, schema);
}

/* A flag's name as a config usually spells it. */
static size_text member_name(const flag *f)
{
    size_text name;
    snprintf(name.text, sizeof name.text, "%s", f->name);
    for (char *dash; (dash = strchr(name.text, '-'));)
        *dash = '_';
    return name;
}

static json_t *plot_choice_schema(const plot_key *key)
{
    strings names = {0};
    json_t *const canonical = json_array();
    bool added = plot_key_names(key, &names);
    for (size_t i = 0; added && i < names.count; i++)
        added = !json_array_append_new(canonical, json_string(names.items[i]));
    if (added && names_index(&names, "yes") < names.count)
        added = !json_array_append_new(canonical, json_true()) &&
                !json_array_append_new(canonical, json_false());
    char *const pattern =
        pattern_of((const char *const *)names.items, names.count, key->kind == PLOT_KEY_FORMATS);
    json_t *const schema = json_pack("{s:[{s:o}, {s:s, s:s}]}", "anyOf", "enum", canonical, "type",
                                     "string", "pattern", pattern);
    free(pattern);
    strings_free(&names);
    return keep_or_free(added, schema);
}

static json_t *plot_value_schema(const plot_key *key)
{
    if (key->kind == PLOT_KEY_TEXT)
        return json_pack("{s:[s,s], s:s}", "type", "string", "number", "pattern", "\\S");
    if (key->kind == PLOT_KEY_NUMBER)
        return json_pack("{s:[s,s], s:f, s:f}", "type", "number", "string", "minimum", key->min,
                         "maximum", key->max);
    if (key->kind == PLOT_KEY_CHOICE)
        return plot_choice_schema(key);
    if (key->kind == PLOT_KEY_LABELS)
        return json_pack("{s:[s,s,s], s:s, s:{s:s}, s:{s:s}}", "type", "object", "array", "string",
                         "pattern", "=", "additionalProperties", "type", "string", "items", "type",
                         "string");
    return json_pack("{s:[o, {s:s, s:i, s:o}]}", "anyOf", plot_choice_schema(key), "type", "array",
                     "minItems", 1, "items", plot_choice_schema(key));
}

static json_t *plot_schema(void)
{
    json_t *const options = object_schema();
    bool added = add_ignored_keys(options);
    for (size_t i = 0; added && plot_key_at(i); i++)
        added = add_member(options, member_name(plot_flag(i)).text,
                           json_pack("{s:s, s:[o, {s:s}]}", "description", plot_flag(i)->help,
                                     "anyOf", plot_value_schema(plot_key_at(i)), "type", "null"));
    return keep_or_free(added, options);
}

static json_t *value_schema(config_key key)
{
    if (key == KEY_PLOT)
        return plot_schema();
    if (key == KEY_COSTS)
        return costs_schema();
    if (key == KEY_CALIBRATION)
        return calibration_schema();
    if (key == KEY_SET)
        return set_schema();
    if (key == KEY_SHARES)
        return json_pack("{s:[s,s], s:s}", "type", "string", "integer", "pattern", "^ *[0-9eE]");
    if (key == KEY_IN_PLACE || key == KEY_SOFTWARE_LOOPS)
        return json_pack("{s:[{s:s}, o]}", "anyOf", "type", "boolean", text_schema(key));
    return accepts(key, "1") && !accepts(key, "x") ? number_schema(key) : text_schema(key);
}

static bool add_key(json_t *root, config_key key)
{
    const flag *const f = &CONFIG_KEYS[key].flag;
    const size_text spelling = member_name(f);
    const char *const name = spelling.text;
    char place[64];
    snprintf(place, sizeof place, "#/definitions/%s", name);
    json_t *const forms = json_pack("[{s:s}, {s:s}]", "$ref", place, "type", "null");
    const bool added =
        !json_object_set_new(json_object_get(root, "definitions"), name, value_schema(key)) &&
        (!CONFIG_KEYS[key].lists ||
         !json_array_append_new(forms, json_pack("{s:s, s:i, s:{s:s}}", "type", "array", "minItems",
                                                 1, "items", "$ref", place)));
    return add_member(root, name,
                      json_pack("{s:s, s:s*, s:o}", "description", f->help, "default",
                                f->default_value, "anyOf", keep_or_free(added, forms)));
}

static json_t *pes_and_set(void)
{
    json_t *const given = json_pack("{s:{s:s}}", "not", "type", "null");
    return json_pack("{s:[s,s], s:{s:O, s:o}}", "required", "pes", "set", "properties", "pes",
                     given, "set", given);
}

bool describe_schema(FILE *out)
{
    json_t *const root =
        json_pack("{s:s, s:s}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                  "A fanout config");
    json_t *const rest = object_schema();
    bool added = !json_object_update(root, rest) && add_ignored_keys(root) &&
                 add_format(root, CONFIG_FORMAT) &&
                 !json_object_set_new(root, "not", pes_and_set()) &&
                 !json_object_set_new(root, "definitions", json_object());
    for (config_key key = 0; added && key < KEY_COUNT; key++)
        added = add_key(root, key);
    added = added && !json_dumpf(root, out, JSON_INDENT(2)) && fputc('\n', out) != EOF;
    json_decref(rest);
    json_decref(root);
    return added;
}
