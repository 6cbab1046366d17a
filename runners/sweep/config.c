#include "runners/sweep/config.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "runners/sweep/config_hints.h"
#include "runners/sweep/file_defaults.h"
#include "runners/sweep/keys.h"
#include "runners/sweep/setting.h"
#include "topo/costs.h"

#include <stdlib.h>
#include <string.h>

static const char *key_name(config_key key)
{
    return CONFIG_KEYS[key].flag.name;
}

fo_status config_locate(const config *c, config_key key, size_t item, fo_status status,
                        fo_error *error)
{
    const setting *const s = &c->settings[key];
    if (status == FO_OK)
        return status;
    config_add_hint(c, key, item, error);
    error_locate(error, "%s%s", s->origin == FROM_FLAG ? "--" : "", key_name(key));
    const json_t *const member = json_array_get(s->value, item);
    if (s->origin == FROM_FILE)
        document_locate(&c->file, member ? member : s->value, status, error);
    return status;
}

const char *config_text(const config *c, config_key key)
{
    const strings *const items = &c->settings[key].items;
    return items->count ? items->items[0] : NULL;
}

static fo_status check_format(const document *doc, const json_t *object, const char *wanted,
                              fo_error *error)
{
    const json_t *const format = json_member(object, "format");
    if (!format || (json_is_string(format) && names_equal(json_string_value(format), wanted)))
        return FO_OK;
    return DOCUMENT_FAIL(doc, format, error, "format: a file of format \"%s\" is needed here",
                         wanted);
}

/* Records which keys `object` gives. A null value counts as absent. */
static fo_status find_keys(config *c, const json_t *object, fo_error *error)
{
    TRY(check_format(&c->file, object, CONFIG_FORMAT, error));
    const char *names[KEY_COUNT + 1] = {[KEY_COUNT] = "format"};
    const json_t *values[KEY_COUNT + 1];
    for (config_key key = 0; key < KEY_COUNT; key++)
        names[key] = key_name(key);
    TRY(document_members(&c->file, object, names, LENGTH(names), values, error));
    for (config_key key = 0; key < KEY_COUNT; key++)
        if (values[key] && !json_is_null(values[key]))
            c->settings[key] = (setting){.origin = FROM_FILE, .value = values[key]};
    return FO_OK;
}

/* `pes` and `set` are two ways to say one thing, so a flag for either overrides both. */
static fo_status choose_pes_or_set(config *c, fo_error *error)
{
    setting *const pes = &c->settings[KEY_PES], *const set = &c->settings[KEY_SET];
    if (pes->origin == set->origin && set->origin != FROM_DEFAULT) {
        fo_fail(error, FO_BAD_INPUT, "pes is given too; keep only one of the two");
        return config_locate(c, KEY_SET, WHOLE_KEY, FO_BAD_INPUT, error);
    }
    *(pes->origin < set->origin ? pes : set) = (setting){0};
    return FO_OK;
}

static void free_list(numbers *list)
{
    free(list->items);
}

static void for_each_list(config *c, void (*apply)(numbers *list))
{
    numbers *const lists[] = {&c->backends,   &c->collectives, &c->pes,        &c->roots,
                              &c->sizes,      &c->types,       &c->operations, &c->modes,
                              &c->transports, &c->in_place};
    for (size_t i = 0; i < LENGTH(lists); i++)
        apply(lists[i]);
}

static fo_status read_setting(config *c, config_key key, const arguments *given, fo_error *error)
{
    setting *const s = &c->settings[key];
    if (s->origin == FROM_FILE) {
        s->folder = file_folder_of(c->file.path);
        return s->folder ? setting_from_file(c, key, error) : FAIL_MEMORY(error);
    }
    const char *const text = s->origin == FROM_FLAG ? argument(given, key_name(key))
                                                    : CONFIG_KEYS[key].flag.default_value;
    return text ? setting_from_text(c, key, text, error) : FO_OK;
}

/* A calibration sets the default of store_cycles. It is kept as that key's value, since a stored
 * config does not tell which of its values were defaults. */
static fo_status default_to_calibration(config *c, fo_error *error)
{
    setting *const s = &c->settings[KEY_STORE_CYCLES];
    if (!c->backend_options.is_calibrated || s->origin != FROM_DEFAULT)
        return FO_OK;
    c->backend_options.store_cycles = c->backend_options.calibration.store_cycles;
    strings_free(&s->items);
    return strings_add(&s->items, "%g", c->backend_options.store_cycles) ? FO_OK
                                                                         : FAIL_MEMORY(error);
}

static fo_status read_settings(config *c, const arguments *given, fo_error *error)
{
    for (config_key key = 0; key < KEY_COUNT; key++)
        if (argument(given, key_name(key)))
            c->settings[key] = (setting){.origin = FROM_FLAG};
    TRY(choose_pes_or_set(c, error));
    c->costs.first.costs = costs_none();
    for (config_key key = 0; key < KEY_COUNT; key++)
        TRY(read_setting(c, key, given, error));
    TRY(default_to_calibration(c, error));
    for_each_list(c, numbers_sort);
    c->files = allocate(1, sizeof *c->files);
    if (!c->files)
        return FAIL_MEMORY(error);
    if (c->settings[KEY_TIMEOUT].origin != FROM_DEFAULT)
        c->files->options.seconds = c->timeout_s;
    return FO_OK;
}

/* Reads what config_store wrote to the file that `c` holds. */
static fo_status read_stored(config *c, const arguments *given, fo_error *error)
{
    c->is_stored = true;
    const json_t *const object = json_member(c->file.root, "config");
    if (!object)
        return DOCUMENT_FAIL(&c->file, c->file.root, error, "the key \"config\" is missing");
    TRY(find_keys(c, object, error));
    TRY(read_settings(c, given, error));
    const json_t *const folders = json_member(c->file.root, "relative_to");
    for (config_key key = 0; key < KEY_COUNT; key++) {
        const char *const folder = json_string_value(json_object_get(folders, key_name(key)));
        if (!folder || c->settings[key].origin == FROM_FLAG)
            continue;
        free(c->settings[key].folder);
        c->settings[key].folder = strdup(folder);
        if (!c->settings[key].folder)
            return FAIL_MEMORY(error);
    }
    return FO_OK;
}

/* It comes after the other keys, since a stored config gives the folders of its files last. */
static fo_status read_profile(config *c, fo_error *error)
{
    const char *const name = config_text(c, KEY_PROFILE);
    if (!name)
        return FO_OK;
    char *const path = file_path_in(c->settings[KEY_PROFILE].folder, name);
    const fo_status status =
        path ? profile_points_read(path, &c->profile, error) : FAIL_MEMORY(error);
    free(path);
    return config_locate(c, KEY_PROFILE, WHOLE_KEY, status, error);
}

fo_status config_read(const arguments *given, config *c, fo_error *error)
{
    *c = (config){0};
    if (given->operands.count) {
        TRY(read_config_file(given->operands.items[0], &c->file, error));
        const char *const format = json_string_value(json_member(c->file.root, "format"));
        if (format && names_equal(format, MANIFEST_FORMAT)) {
            TRY(read_stored(c, given, error));
            return read_profile(c, error);
        }
        TRY(find_keys(c, c->file.root, error));
    }
    TRY(read_settings(c, given, error));
    TRY(read_profile(c, error));
    TRY(config_apply_file_defaults(c, error));
    for_each_list(c, numbers_sort);
    return FO_OK;
}

fo_status config_read_stored(const char *path, config *c, fo_error *error)
{
    *c = (config){0};
    TRY(document_read(path, &c->file, error));
    TRY(check_format(&c->file, c->file.root, MANIFEST_FORMAT, error));
    return read_stored(c, &(arguments){0}, error);
}

/* A folder whose name is not UTF-8 is left out, and its files are then reported as missing. */
static void store_folder(const config *c, config_key key, json_t *folders)
{
    const char *const folder = c->settings[key].folder;
    char *const absolute = realpath(folder ? folder : ".", NULL);
    json_object_set_new(folders, key_name(key), json_string(absolute));
    free(absolute);
}

bool config_store(const config *c, json_t *object)
{
    json_t *const keys = json_pack("{s:s}", "format", CONFIG_FORMAT);
    if (json_object_set_new(object, "config", keys))
        return false;
    json_t *const folders = json_object();
    if (json_object_set_new(object, "relative_to", folders))
        return false;
    for (config_key key = 0; key < KEY_COUNT; key++) {
        if (key != KEY_OUT && json_object_set_new(keys, key_name(key), setting_to_json(c, key)))
            return false;
        if (CONFIG_KEYS[key].names_files)
            store_folder(c, key, folders);
    }
    return true;
}

static char *setting_text(const config *c, config_key key)
{
    json_t *const value = setting_to_json(c, key);
    char *const text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
    return text;
}

static fo_status match_setting(const config *c, const config *stored, config_key key,
                               fo_error *error)
{
    char *const now = setting_text(c, key), *const then = setting_text(stored, key);
    fo_status status = FO_OK;
    if (!now || !then)
        status = FAIL_MEMORY(error);
    else if (!names_equal(now, then))
        status = FAIL(error, FO_BAD_INPUT, "it is %.300s, but %s has %.300s", now,
                      stored->file.path, then);
    free(now);
    free(then);
    return config_locate(c, key, WHOLE_KEY, status, error);
}

fo_status config_match(const config *c, const config *stored, fo_error *error)
{
    for (config_key key = 0; key < KEY_COUNT; key++)
        if (key != KEY_NAME && key != KEY_PLOT && key != KEY_OUT)
            TRY(match_setting(c, stored, key, error));
    return FO_OK;
}

void config_clear_shares(config *c)
{
    while (c->shares_count)
        shares_free(&c->shares[--c->shares_count]);
}

void config_free(config *c)
{
    for (config_key key = 0; key < KEY_COUNT; key++) {
        strings_free(&c->settings[key].items);
        free(c->settings[key].folder);
    }
    for_each_list(c, free_list);
    config_clear_shares(c);
    free(c->shares);
    while (c->skew_count)
        skew_free(&c->skews[--c->skew_count]);
    free(c->skews);
    cost_sweep_free(&c->costs);
    free(c->profile.items);
    if (c->files)
        file_cache_free(c->files);
    free(c->files);
    document_free(&c->file);
    *c = (config){0};
}
