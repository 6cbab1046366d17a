/* What the FANOUT_* variables ask of a drop-in library. */
#ifndef COMPAT_COMMON_SETTINGS_H
#define COMPAT_COMMON_SETTINGS_H

#include "topo/ranks.h"
#include "tuning/policy.h"

/* What differs between the drop-in libraries. */
typedef struct dropin_library {
    bool has_native;
    const char *members;                    /* "ranks" or "PEs" */
    const char *routines[COLLECTIVE_COUNT]; /* by index; NULL for one that it does not serve */
} dropin_library;

/* Each collective has a variable, by its index, and these follow. */
typedef enum dropin_variable {
    VARIABLE_TUNING = COLLECTIVE_COUNT,
    VARIABLE_SAVE_TUNING,
    VARIABLE_TOPOLOGY,
    VARIABLE_PROFILE,
    VARIABLE_REPORT,
    VARIABLE_HOST_BUFFERS,
    VARIABLE_INIT_TIMEOUT,
    DROPIN_VARIABLES,
    SHARED_VARIABLES = VARIABLE_REPORT /* every PE must have the same values for those before */
} dropin_variable;

typedef struct variable_name {
    char text[32];
} variable_name;

variable_name dropin_variable_name(size_t index);

const char *dropin_variable_help(size_t index);

typedef struct dropin_settings {
    const dropin_library *library;
    tuning_policy policy;
    char *topology_spec; /* or NULL */
    outer_topology outer;
    char *save_path, *profile_path; /* or NULL */
    bool prints_report;
    bool has_host_buffers;              /* the user declares that no buffer is in a GPU's memory */
    double init_timeout_s;              /* 0 for the default */
    uint64_t digests[SHARED_VARIABLES]; /* of each value, and of the files read up to then */
    file_cache files;
} dropin_settings;

/* A bad value is FO_BAD_INPUT, and names its variable. `s` must stay where it is. Free it whether
 * or not this succeeds. */
fo_status settings_read(const dropin_library *library, dropin_settings *s, fo_error *error);

/* FO_BAD_INPUT, with a text for a warning, if the environment has FANOUT_ variables that no part of
 * fanout reads. */
fo_status settings_find_unknown(fo_error *error);

/* On the process that will write the table and the profile, if they were asked for: makes sure that
 * it can, and makes their paths absolute, since the program may change its folder. */
fo_status settings_prepare_outputs(dropin_settings *s, fo_error *error);

/* Opens FANOUT_TOPOLOGY, if it is set, as `outer` for a job of `pes`, and adds what it found to the
 * variable's digest. PE 0 prints the topology's warnings. */
fo_status settings_open_topology(dropin_settings *s, int pe, int pes, fo_error *error);

/* Records each forced algorithm once on `set`, so that one which is plainly wrong is FO_WRONG at
 * the start, and not hours later. PE 0 also warns of variables that have no effect. */
fo_status settings_try(const dropin_settings *s, const pe_set *set, int pe, fo_error *error);

void settings_free(dropin_settings *s);

#endif
