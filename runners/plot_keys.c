#include "runners/plot_keys.h"

#include "base/json_parse.h"
#include "base/memory.h"
#include "base/names.h"
#include "runners/results_arguments.h"

#include <string.h>

/* A column of a two-column paper is 3.33 in wide, and the page's two and their gap are 7 in. */
static const double COLUMN_PT = 3.33 * 72, COLUMN_GAP_PT = 0.34 * 72;

enum { MAX_TEXT_BYTES = 300 };

static void *member(const plot_key *key, plot_settings *s)
{
    return (char *)&s->options + key->offset;
}

static fo_status check_length(const char *text, fo_error *error)
{
    if (strlen(text) > MAX_TEXT_BYTES)
        return FAIL(error, FO_BAD_INPUT, "the text is longer than the limit of %d bytes",
                    MAX_TEXT_BYTES);
    return *text_skip_blanks(text) ? FO_OK : FAIL(error, FO_BAD_INPUT, "the text is empty");
}

static fo_status read_text(const plot_key *key, const char *text, plot_settings *s, fo_error *error)
{
    TRY(check_length(text, error));
    TRY(ADD_MESSAGE(&s->texts, error, "%s", text));
    *(const char **)member(key, s) = s->texts.items[s->texts.count - 1];
    return FO_OK;
}

bool plot_key_names(const plot_key *key, strings *names)
{
    const char *const list = key->flag.value;
    strings first = {0};
    const bool done = strings_add_part(&first, list, strchrnul(list, ',')) &&
                      strings_split(names, first.items[0], '|');
    strings_free(&first);
    return done;
}

/* The member is an enum whose values are in the order of the names. */
static fo_status read_choice(const plot_key *key, const char *text, plot_settings *s,
                             fo_error *error)
{
    _Static_assert(sizeof(legend_place) == sizeof(unsigned), "an enum is set as an unsigned");
    strings names = {0};
    size_t index = 0;
    const fo_status status = plot_key_names(key, &names)
                                 ? names_find("value", text, (const char *const *)names.items,
                                              names.count, &index, error)
                                 : FAIL_MEMORY(error);
    strings_free(&names);
    *(unsigned *)member(key, s) = (unsigned)index;
    return status;
}

static double columns_pt(double columns)
{
    return columns * COLUMN_PT + MAX(columns - 1, 0) * COLUMN_GAP_PT;
}

static fo_status read_length(const plot_key *key, const char *text, plot_settings *s,
                             fo_error *error)
{
    /* TeX's point is a little smaller than that of a PDF. */
    static const struct {
        const char *name;
        double pt;
    } UNITS[] = {{"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}, {"pt", 72 / 72.27}};
    size_t unit = 0;
    while (unit < LENGTH(UNITS) && !text_ends_with(text, UNITS[unit].name))
        unit++;
    char digits[MAX_TEXT_BYTES] = "";
    text_append(digits, sizeof digits, "%.*s", (int)strlen(text) - (unit < LENGTH(UNITS) ? 2 : 0),
                text);
    double number = 0;
    const bool is_number = number_read_real(digits, &number, NULL) == FO_OK;
    const double pt = unit < LENGTH(UNITS) ? number * UNITS[unit].pt : columns_pt(number);
    if (!is_number || pt < columns_pt(key->min) || pt > columns_pt(key->max))
        return FAIL(error, FO_BAD_INPUT,
                    "\"%.80s\" is not from %g to %g column widths, or such a length in in, cm, mm "
                    "or pt",
                    text, key->min, key->max);
    *(double *)member(key, s) = pt;
    return FO_OK;
}

static fo_status read_font_size(const plot_key *key, const char *text, plot_settings *s,
                                fo_error *error)
{
    double *const pt = &s->options.font_pt;
    if (number_read_real(text, pt, NULL) != FO_OK || *pt < key->min || *pt > key->max)
        return FAIL(error, FO_BAD_INPUT, "\"%.80s\" is not a number of points from %g to %g", text,
                    key->min, key->max);
    return FO_OK;
}

static fo_status read_curves(const plot_key *key, const char *text, plot_settings *s,
                             fo_error *error)
{
    int count = PLOT_MAX_CURVES;
    if (!names_equal(text, "all") &&
        number_read_int(text, (int)key->min, (int)key->max, &count, NULL) != FO_OK)
        return FAIL(error, FO_BAD_INPUT, "\"%.80s\" is neither all nor a count from %g to %g", text,
                    key->min, key->max);
    s->options.curves = (size_t)count;
    return FO_OK;
}

static fo_status read_unit(const plot_key *key, const char *text, plot_settings *s, fo_error *error)
{
    return unit_read(text, member(key, s), error);
}

static fo_status read_formats(const plot_key *key, const char *text, plot_settings *s,
                              fo_error *error)
{
    return picture_formats_read(text, member(key, s), error);
}

static fo_status read_label(const plot_key *key, const char *text, plot_settings *s,
                            fo_error *error)
{
    if (!strchr(text, '='))
        return FAIL(error, FO_BAD_INPUT, "\"%.200s\" is not of the form %s", text, key->flag.value);
    return ADD_MESSAGE(&s->labels, error, "%s", text);
}

#define AT(name) offsetof(plot_options, name)

/* clang-format off */
static const plot_key KEYS[] = {
    {{"x", "AXIS", "bytes, pes, root, skew, a swept cost, or a parameter such as segment",
      .default_value = "all that vary"}, PLOT_KEY_TEXT, read_text, .offset = AT(x)},
    {{"y", Y_NAMES, "what to draw against the size", .default_value = "both"},
     PLOT_KEY_CHOICE, read_choice, .offset = AT(y)},
    {{"baseline", "ALGORITHM", .help = "draw speed-ups over this algorithm in place of times"},
     PLOT_KEY_TEXT, read_text, .offset = AT(speedup_over)},
    {{"unit", UNIT_NAMES, UNIT_HELP, .default_value = "auto"},
     PLOT_KEY_TEXT, read_unit, .offset = AT(unit)},
    {{"curves", "N", "how many algorithms to draw, or all; your own and the baseline always are",
      .default_value = "8, or all if there are at most 12"},
     PLOT_KEY_NUMBER, read_curves, .min = 1, .max = PLOT_MAX_CURVES},
    {{"bound", BOUND_NAMES, "whether to draw the bound; auto does, except with speed-ups",
      .default_value = "auto"}, PLOT_KEY_CHOICE, read_choice, .offset = AT(bound)},
    {{"panels", PANEL_NAMES, "what stands side by side in one plot; auto gives each topology a panel",
      .default_value = "auto"}, PLOT_KEY_CHOICE, read_choice, .offset = AT(panels)},
    {{"title", "TEXT", "the title, or " NO_TEXT, .default_value = "the collective and the machine"},
     PLOT_KEY_TEXT, read_text, .offset = AT(title)},
    {{"x-label", "TEXT", .help = "the label of the x axis, or " NO_TEXT},
     PLOT_KEY_TEXT, read_text, .offset = AT(x_label)},
    {{"y-label", "TEXT", .help = "the label of the y axis, or " NO_TEXT "; the unit, and modelled "
      "or emulated, are added if it lacks them"}, PLOT_KEY_TEXT, read_text, .offset = AT(y_label)},
    {LABEL_FLAG, PLOT_KEY_LABELS, .read = read_label},
    {{"legend", LEGEND_NAMES, "the legend's place; auto is below with a width, and otherwise right",
      .default_value = "auto"}, PLOT_KEY_CHOICE, read_choice, .offset = AT(legend)},
    {{"width", "COLUMNS", "1 is a column of a two-column paper, 3.33 in, and 2 is both; or a length "
      "such as 8.5cm", .default_value = "a size for the screen"},
     PLOT_KEY_NUMBER, read_length, AT(width_pt), .min = 0.25, .max = 5},
    {{"height", "COLUMNS", "the whole height, in the same units", .default_value = "what the plot needs"},
     PLOT_KEY_NUMBER, read_length, AT(height_pt), .min = 0.25, .max = 5},
    {{"font-size", "POINTS", "the size of all text, if the PDF is not scaled",
      .default_value = "8 with a width"}, PLOT_KEY_NUMBER, read_font_size, .min = 4, .max = 24},
    {{"format", "svg|png|pdf|text,...", "what to draw; fanout plot prints text on stdout",
      .default_value = "svg,png"}, PLOT_KEY_FORMATS, read_formats, .offset = AT(formats)},
};
/* clang-format on */

const plot_key *plot_key_at(size_t index)
{
    return index < LENGTH(KEYS) ? &KEYS[index] : NULL;
}

const flag *plot_flag(size_t index)
{
    return index < LENGTH(KEYS) ? &KEYS[index].flag : NULL;
}

fo_status plot_settings_from_flags(const arguments *given, plot_settings *s, fo_error *error)
{
    for (const plot_key *key = KEYS; key < KEYS + LENGTH(KEYS); key++)
        for (size_t i = 0; argument_at(given, key->flag.name, i); i++) {
            const fo_status status =
                key->read(key, argument_at(given, key->flag.name, i), s, error);
            if (status != FO_OK) {
                error_locate(error, "--%s", key->flag.name);
                return status;
            }
        }
    return FO_OK;
}

static fo_status read_scalar(const plot_key *key, const json_t *value, plot_settings *s,
                             fo_error *error)
{
    size_text buffer;
    const char *const text = json_is_boolean(value) && key->offset == AT(bound)
                                 ? json_is_true(value) ? "yes" : "no"
                                 : json_scalar(value, &buffer);
    return text ? key->read(key, text, s, error)
                : FAIL(error, FO_BAD_INPUT, "expected one string or number");
}

static fo_status read_value(const plot_key *key, const json_t *value, plot_settings *s,
                            fo_error *error)
{
    if (key->kind == PLOT_KEY_LABELS && json_is_object(value)) {
        const char *algorithm;
        json_t *text;
        json_object_foreach ((json_t *)value, algorithm, text) {
            if (!json_string_length(text))
                return FAIL(error, FO_BAD_INPUT, "expected a text for %.200s", algorithm);
            TRY(ADD_MESSAGE(&s->labels, error, "%s=%s", algorithm, json_string_value(text)));
        }
        return FO_OK;
    }
    if (!json_array_size(value) || (key->kind != PLOT_KEY_LABELS && key->kind != PLOT_KEY_FORMATS))
        return read_scalar(key, value, s, error);
    for (size_t i = 0; i < json_array_size(value); i++)
        TRY(read_scalar(key, json_array_get(value, i), s, error));
    return FO_OK;
}

fo_status plot_settings_from_json(const document *doc, const json_t *object, plot_settings *s,
                                  fo_error *error)
{
    const char *names[LENGTH(KEYS)];
    const json_t *values[LENGTH(KEYS)];
    for (size_t i = 0; i < LENGTH(KEYS); i++)
        names[i] = KEYS[i].flag.name;
    TRY(document_members(doc, object, names, LENGTH(names), values, error));
    for (size_t i = 0; i < LENGTH(KEYS); i++) {
        const fo_status status = values[i] && !json_is_null(values[i])
                                     ? read_value(&KEYS[i], values[i], s, error)
                                     : FO_OK;
        if (status != FO_OK) {
            error_locate(error, "%s", names[i]);
            return document_locate(doc, values[i], status, error);
        }
    }
    return FO_OK;
}

fo_status plot_settings_from_text(const char *json, plot_settings *s, fo_error *error)
{
    if (*text_skip_blanks(json) != '{')
        return FAIL(error, FO_BAD_INPUT, "expected a JSON object, such as {\"width\": 1}");
    document doc = {.text = strdup(json)};
    int line;
    fo_status status =
        doc.text ? json_parse(doc.text, &doc.root, &line, error) : FAIL_MEMORY(error);
    if (status == FO_OK)
        status = plot_settings_from_json(&doc, doc.root, s, error);
    document_free(&doc);
    return status;
}

void plot_settings_free(plot_settings *s)
{
    strings_free(&s->labels);
    strings_free(&s->texts);
}
