/* A sweep's settings, from a config file and from flags, and where each was written. */
#ifndef RUNNERS_SWEEP_CONFIG_H
#define RUNNERS_SWEEP_CONFIG_H

#include "backends/backend.h"
#include "base/json.h"
#include "core/file_cache.h"
#include "core/shares.h"
#include "core/skew.h"
#include "runners/command.h"
#include "runners/sweep/cost_sweep.h"
#include "runners/sweep/profile_points.h"

#define CONFIG_FORMAT "fanout-config/1"
#define MANIFEST_FORMAT "fanout-run/1"

typedef enum config_key {
    KEY_NAME,
    KEY_BACKEND,
    KEY_TOPOLOGY,
    KEY_COSTS,
    KEY_PROFILE,
    KEY_COLLECTIVE,
    KEY_ALGORITHMS,
    KEY_PES,
    KEY_SET,
    KEY_ROOT,
    KEY_SIZES,
    KEY_SHARES,
    KEY_IN_PLACE,
    KEY_SKEW,
    KEY_TYPE,
    KEY_OP,
    KEY_MODE,
    KEY_TRANSPORT,
    KEY_TUNING,
    KEY_ITERATIONS,
    KEY_LAUNCHES,
    KEY_TIMEOUT,
    KEY_LAUNCHER,
    KEY_PES_PER_NODE,
    KEY_STORE_CYCLES,
    KEY_DELAY_SEED,
    KEY_CALIBRATION,
    KEY_SOFTWARE_LOOPS,
    KEY_PLOT,
    KEY_OUT,
    KEY_COUNT
} config_key;

typedef enum origin { FROM_DEFAULT, FROM_FILE, FROM_FLAG } origin;

typedef struct setting {
    origin origin;
    strings items;       /* the values as they were written */
    const json_t *value; /* in the file, if it came from there */
    char *folder;        /* what its paths are relative to; NULL for the working directory */
} setting;

/* Lists of numbers are sorted and have no repeats. Topologies, sets and algorithms stay text in
 * `settings` until a sweep opens them. */
typedef struct config {
    document file;  /* zeroed if there is none */
    bool is_stored; /* config_store wrote it, so it gives every key */
    setting settings[KEY_COUNT];
    file_cache *files; /* the algorithms that are files */

    numbers backends;    /* indices in backends[] */
    numbers collectives; /* fo_collective */
    numbers pes;
    numbers roots;
    bool every_root;
    numbers sizes;
    shares *shares; /* in the order given, without repeats */
    size_t shares_count, shares_capacity;
    skew *skews; /* the same */
    size_t skew_count, skew_capacity;
    numbers in_place;          /* 0 or 1 */
    numbers types, operations; /* indices in op_types() and op_operations() */
    numbers modes;             /* timing_mode */
    numbers transports;        /* transport */
    cost_sweep costs;
    profile_points profile; /* it has no points without that key */
    int iterations;         /* 0 leaves it to the backend */
    int launches;
    double timeout_s;
    backend_settings backend_options;
} config;

/* Reads the config or the run.json that is the command's operand, if there is one, and the flags,
 * which override it. Free `c` whether or not this succeeds. */
fo_status config_read(const arguments *given, config *c, fo_error *error);

/* Like config_read, for a run.json only. */
fo_status config_read_stored(const char *path, config *c, fo_error *error);

/* Adds "config", with every default filled in, and "relative_to". False without memory. */
bool config_store(const config *c, json_t *object);

/* FO_BAD_INPUT, naming the first key that differs, unless the two describe one sweep. */
fo_status config_match(const config *c, const config *stored, fo_error *error);

/* Accepts a zeroed config. */
void config_free(config *c);

/* Empties the list of shares. */
void config_clear_shares(config *c);

/* The value of a key that takes only one, or NULL. */
const char *config_text(const config *c, config_key key);

#define WHOLE_KEY SIZE_MAX

/* Puts "FILE:LINE: KEY: " or "--KEY: " before the message of an error already raised, and returns
 * `status`. `item` is the value at fault, which may get a hint, or WHOLE_KEY. FO_OK passes
 * through. */
fo_status config_locate(const config *c, config_key key, size_t item, fo_status status,
                        fo_error *error);

#endif
