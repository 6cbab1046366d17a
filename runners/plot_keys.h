/* The options of plots. Each is defined once, as a flag of `fanout plot` and as a member of the
 * config key `plot`. */
#ifndef RUNNERS_PLOT_KEYS_H
#define RUNNERS_PLOT_KEYS_H

#include "base/json.h"
#include "report/plot/plot.h"
#include "runners/command.h"

/* It starts zeroed. */
typedef struct plot_settings {
    plot_options options;
    strings labels; /* as labels_apply takes them */
    strings texts;  /* those that the options point to */
} plot_settings;

typedef enum plot_key_kind {
    PLOT_KEY_TEXT,
    PLOT_KEY_CHOICE,  /* one of the names in the flag's placeholder */
    PLOT_KEY_NUMBER,  /* from `min` to `max`, or else a text */
    PLOT_KEY_FORMATS, /* several of the names in the placeholder */
    PLOT_KEY_LABELS
} plot_key_kind;

typedef struct plot_key {
    flag flag;
    plot_key_kind kind;
    fo_status (*read)(const struct plot_key *key, const char *text, plot_settings *s,
                      fo_error *error);
    size_t offset; /* of its member of plot_options, for the readers that several keys share */
    double min, max;
} plot_key;

/* NULL past the last. */
const plot_key *plot_key_at(size_t index);

/* For a command's `shared_flag`. */
const flag *plot_flag(size_t index);

/* Adds the names in the placeholder of a choice, or of the formats. False without memory. */
bool plot_key_names(const plot_key *key, strings *names);

/* Free `s` whether or not these succeed. `doc` holds the object, or is zeroed. */
fo_status plot_settings_from_flags(const arguments *given, plot_settings *s, fo_error *error);
fo_status plot_settings_from_text(const char *json, plot_settings *s, fo_error *error);
fo_status plot_settings_from_json(const document *doc, const json_t *object, plot_settings *s,
                                  fo_error *error);

void plot_settings_free(plot_settings *s);

#endif
