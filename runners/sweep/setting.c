#include "runners/sweep/setting.h"

#include "analysis/columns.h"
#include "backends/epiphany/calibration_file.h"
#include "base/json_parse.h"
#include "base/memory.h"
#include "runners/plot_keys.h"
#include "runners/sweep/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_bare_number(const char *text)
{
    return text && *text && !text[strspn(text, "0123456789 ")];
}

static bool is_array_of_pes(const json_t *value)
{
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        if (!json_is_number(member) && !is_bare_number(json_string_value(member)))
            return false;
    return json_array_size(value) > 0;
}

static fo_status split(config *c, config_key key, const char *text, fo_error *error)
{
    strings *const items = &c->settings[key].items;
    if (key == KEY_SET && strchr(text, ',') && !text[strspn(text, "0123456789, ")])
        return FAIL(error, FO_BAD_INPUT,
                    "commas separate one set from the next; join the PEs of a set with +, as in "
                    "0+1+4+5");
    const bool added =
        CONFIG_KEYS[key].lists ? strings_split(items, text, ',') : strings_add(items, "%s", text);
    return added ? FO_OK : FAIL_MEMORY(error);
}

/* The readers of sets and costs add a file's line to an error, so only a flag is added here. */
static fo_status locate_flag(const config *c, config_key key, fo_status status, fo_error *error)
{
    const bool is_flag = c->settings[key].origin == FROM_FLAG;
    return is_flag ? config_locate(c, key, WHOLE_KEY, status, error) : status;
}

static fo_status add_set(config *c, const document *doc, const json_t *value, fo_error *error)
{
    char *spec = NULL;
    TRY(locate_flag(c, KEY_SET, set_spec_from_json(doc, value, &spec, error), error));
    const bool added = strings_add(&c->settings[KEY_SET].items, "%s", spec);
    free(spec);
    return added ? FO_OK : FAIL_MEMORY(error);
}

static fo_status add_member(config *c, config_key key, const document *doc, const json_t *value,
                            fo_error *error)
{
    if (key == KEY_SET && !json_is_string(value))
        return add_set(c, doc, value, error);
    strings *const items = &c->settings[key].items;
    size_text buffer;
    const char *const text =
        (key == KEY_IN_PLACE || key == KEY_SOFTWARE_LOOPS) && json_is_boolean(value)
            ? yes_or_no(json_is_true(value))
            : json_scalar(value, &buffer);
    if (text)
        return strings_add(items, "%s", text) ? FO_OK : FAIL_MEMORY(error);
    fo_fail(error, FO_BAD_INPUT, "%s",
            key == KEY_COSTS         ? "expected an object, a file or key=value,..."
            : CONFIG_KEYS[key].lists ? "expected a string, a number, or a list of them"
                                     : "expected one string or number");
    return config_locate(c, key, items->count, FO_BAD_INPUT, error);
}

/* The object is kept as text, as its flag gives it. It is checked here, where its lines are known.
 */
static fo_status add_plot(config *c, const document *doc, const json_t *object, fo_error *error)
{
    plot_settings settings = {0};
    const fo_status status = plot_settings_from_json(doc, object, &settings, error);
    plot_settings_free(&settings);
    TRY(status);
    char *const text = json_dumps(object, JSON_REAL_PRECISION(15));
    const bool added = text && strings_add(&c->settings[KEY_PLOT].items, "%s", text);
    free(text);
    return added ? FO_OK : FAIL_MEMORY(error);
}

static fo_status from_json(config *c, config_key key, const document *doc, const json_t *value,
                           fo_error *error)
{
    if (json_is_string(value))
        return config_locate(c, key, WHOLE_KEY, split(c, key, json_string_value(value), error),
                             error);
    if (key == KEY_PLOT)
        return add_plot(c, doc, value, error);
    if (key == KEY_COSTS && json_is_object(value))
        return locate_flag(c, key, cost_sweep_read_object(doc, value, &c->costs, error), error);
    if (key == KEY_CALIBRATION && json_is_object(value)) {
        c->backend_options.is_calibrated = true;
        return calibration_read_object(doc, value, &c->backend_options.calibration, error);
    }
    if (!json_is_array(value) || !CONFIG_KEYS[key].lists ||
        (key == KEY_SET && is_array_of_pes(value)))
        return add_member(c, key, doc, value, error);
    if (!json_array_size(value))
        return config_locate(
            c, key, WHOLE_KEY,
            FAIL(error, FO_BAD_INPUT, "the list is empty; give at least one value"), error);
    size_t i;
    json_t *member;
    json_array_foreach (value, i, member)
        TRY(add_member(c, key, doc, member, error));
    return FO_OK;
}

/* A value must be one line of UTF-8, since it is stored in run.json and in CSV. */
static fo_status check_item(const char *text, fo_error *error)
{
    if (!*text_skip_blanks(text))
        return FAIL(error, FO_BAD_INPUT, "a value is empty");
    for (const char *letter = text; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            return FAIL(error, FO_BAD_INPUT, "a value holds a line break or another control code");
    json_t *const string = json_string(text);
    const bool is_text = string != NULL;
    json_decref(string);
    return is_text ? FO_OK : FAIL(error, FO_BAD_INPUT, "a value is not UTF-8 text");
}

static fo_status read_items(config *c, config_key key, fo_error *error)
{
    const strings *const items = &c->settings[key].items;
    for (size_t i = 0; i < items->count; i++) {
        fo_status status = check_item(items->items[i], error);
        if (status == FO_OK && CONFIG_KEYS[key].read)
            status = CONFIG_KEYS[key].read(c, items->items[i], error);
        TRY(config_locate(c, key, i, status, error));
    }
    return FO_OK;
}

static fo_status from_json_text(config *c, config_key key, const char *text, fo_error *error)
{
    char *const copy = strdup(text);
    json_t *value = NULL;
    int line;
    fo_status status = copy ? json_parse(copy, &value, &line, error) : FAIL_MEMORY(error);
    free(copy);
    TRY(config_locate(c, key, WHOLE_KEY, status, error));
    status = from_json(c, key, &(document){0}, value, error);
    json_decref(value);
    return status;
}

fo_status setting_from_text(config *c, config_key key, const char *text, fo_error *error)
{
    if (key == KEY_SET && is_bare_number(text))
        warn_user("--set %s is that one PE; for a count of PEs use --pes", text);
    const char first = *text_skip_blanks(text);
    if ((CONFIG_KEYS[key].lists || key == KEY_COSTS) && (first == '[' || first == '{'))
        TRY(from_json_text(c, key, text, error));
    else
        TRY(config_locate(c, key, WHOLE_KEY, split(c, key, text, error), error));
    return read_items(c, key, error);
}

fo_status setting_from_file(config *c, config_key key, fo_error *error)
{
    TRY(from_json(c, key, &c->file, c->settings[key].value, error));
    return read_items(c, key, error);
}

/* NULL without memory. */
static json_t *parsed(const char *valid)
{
    char *const copy = strdup(valid);
    json_t *value = NULL;
    int line;
    if (copy)
        json_parse(copy, &value, &line, &(fo_error){0});
    free(copy);
    return value;
}

json_t *setting_to_json(const config *c, config_key key)
{
    const strings *const items = &c->settings[key].items;
    if (key == KEY_COSTS)
        return cost_sweep_to_json(&c->costs);
    /* The figures are stored, so that a resumed sweep has the same ones if the file changes. */
    if (key == KEY_CALIBRATION && c->backend_options.is_calibrated)
        return calibration_to_json(&c->backend_options.calibration);
    if (!items->count)
        return json_null();
    if (key == KEY_PLOT)
        return parsed(items->items[0]);
    if (!CONFIG_KEYS[key].lists)
        return json_string(items->items[0]);
    json_t *const list = json_array();
    for (size_t i = 0; i < items->count; i++) {
        const bool is_lone_pe = key == KEY_SET && is_bare_number(items->items[i]);
        if (json_array_append_new(list, json_pack(is_lone_pe ? "[s]" : "s", items->items[i]))) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}
