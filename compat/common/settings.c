#include "compat/common/settings.h"
#include "base/random.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "compat/common/report.h"
#include "tuning/digest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static fo_status read_algorithm(dropin_settings *s, size_t index, const char *value,
                                fo_error *error)
{
    const fo_collective collective = collective_table[index]->id;
    if (names_equal(value, "auto"))
        return FO_OK;
    digest_text(&s->digests[index], value);
    if (names_equal(value, "native")) {
        s->policy.native |= collective;
        return s->library->has_native
                   ? FO_OK
                   : FAIL(error, FO_BAD_INPUT, "only MPI has a native algorithm; use auto");
    }
    if (names_equal(value, "adaptive")) {
        s->policy.adaptive |= collective;
        return FO_OK;
    }
    if (names_distance(value, "adaptive") <= 2)
        return FAIL(error, FO_BAD_INPUT, "unknown algorithm \"%s\"; did you mean \"adaptive\"?",
                    value);
    TRY(algorithm_open_from(&s->files, value, NULL, &s->policy.forced[index], error));
    return algorithm_serves(s->policy.forced[index], collective, error);
}

static fo_status read_tuning(dropin_settings *s, size_t index, const char *value, fo_error *error)
{
    digest_file(&s->digests[index], value);
    return tuning_open(value, &s->files, &s->policy.table, error);
}

static unsigned served_by(const dropin_library *library)
{
    unsigned collectives = 0;
    for_each_collective (c)
        collectives |= library->routines[collective_index(c)] ? c : 0;
    return collectives;
}

static fo_status read_save_path(dropin_settings *s, size_t index, const char *value,
                                fo_error *error)
{
    if (!(s->policy.adaptive & served_by(s->library)))
        return FAIL(error, FO_BAD_INPUT,
                    "there will be nothing to save unless a collective is adaptive, as with "
                    "FANOUT_ALLREDUCE=adaptive");
    digest_text(&s->digests[index], value);
    return (s->save_path = strdup(value)) ? FO_OK : FAIL_MEMORY(error);
}

static fo_status read_profile_path(dropin_settings *s, size_t index, const char *value,
                                   fo_error *error)
{
    digest_text(&s->digests[index], value);
    return (s->profile_path = strdup(value)) ? FO_OK : FAIL_MEMORY(error);
}

static fo_status read_topology(dropin_settings *s, size_t index, const char *value, fo_error *error)
{
    digest_text(&s->digests[index], value);
    return (s->topology_spec = strdup(value)) ? FO_OK : FAIL_MEMORY(error);
}

static fo_status read_switch(dropin_settings *s, size_t index, const char *value, fo_error *error)
{
    static const char *const WORDS[] = {"0", "1", "no", "yes", "false", "true", "off", "on"};
    size_t word;
    TRY(names_find("value", value, WORDS, LENGTH(WORDS), &word, error));
    *(index == VARIABLE_REPORT ? &s->prints_report : &s->has_host_buffers) = word % 2;
    return FO_OK;
}

static fo_status read_timeout(dropin_settings *s, size_t index, const char *value, fo_error *error)
{
    (void)index;
    return number_read_real(value, &s->init_timeout_s, error) == FO_OK && s->init_timeout_s > 0
               ? FO_OK
               : FAIL(error, FO_BAD_INPUT, "\"%s\" is not a number of seconds above 0", value);
}

typedef struct definition {
    const char *name, *help;
    const char *typed_as; /* the start of other names by which users mean it, or NULL */
    fo_status (*read)(dropin_settings *s, size_t index, const char *value, fo_error *error);
} definition;

static definition definition_of(size_t index)
{
    static const definition OTHERS[DROPIN_VARIABLES] = {
        [VARIABLE_TUNING] = {"TUNING", "a tuning table for auto", "FANOUT_TUN", read_tuning},
        [VARIABLE_SAVE_TUNING] = {"SAVE_TUNING",
                                  "where to save the choices of adaptive, as a table",
                                  "FANOUT_SAVE", read_save_path},
        [VARIABLE_TOPOLOGY] = {"TOPOLOGY", "the topology that the job runs on", "FANOUT_TOPO",
                               read_topology},
        [VARIABLE_PROFILE] = {"PROFILE", "where to record the collective calls, for fanout profile",
                              NULL, read_profile_path},
        [VARIABLE_REPORT] = {"REPORT", "1 prints what served each kind of call, at the end", NULL,
                             read_switch},
        [VARIABLE_HOST_BUFFERS] = {"HOST_BUFFERS", "1 declares that no buffer is in a GPU's memory",
                                   NULL, read_switch},
        [VARIABLE_INIT_TIMEOUT] = {"INIT_TIMEOUT",
                                   "the seconds that MPI_Init waits for every rank's drop-in", NULL,
                                   read_timeout},
    };
    return index < COLLECTIVE_COUNT
               ? (definition){collective_table[index]->name,
                              "auto, native, adaptive or an algorithm", NULL, read_algorithm}
               : OTHERS[index];
}

variable_name dropin_variable_name(size_t index)
{
    variable_name name;
    snprintf(name.text, sizeof name.text, "FANOUT_%s", definition_of(index).name);
    for (char *c = name.text; *c; c++)
        *c = (char)(*c == '-' ? '_' : *c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    return name;
}

const char *dropin_variable_help(size_t index)
{
    return definition_of(index).help;
}

/* The variable that `name` is, or is close to; DROPIN_VARIABLES if there is none. */
static size_t variable_meant(const char *name)
{
    const char *const underscore = strchr(name, '_');
    fo_collective collective;
    if (underscore && collective_find(underscore + 1, &collective, NULL) == FO_OK)
        return collective_index(collective);
    if (names_equal(name, "FANOUT_TUNING_SAVE"))
        return VARIABLE_SAVE_TUNING;
    size_t nearest = DROPIN_VARIABLES, min_distance = 3;
    for (size_t i = 0; i < DROPIN_VARIABLES; i++) {
        const char *const start = definition_of(i).typed_as;
        const size_t distance = start && text_starts_with(name, start)
                                    ? 0
                                    : names_distance(name, dropin_variable_name(i).text);
        nearest = distance < min_distance ? i : nearest;
        min_distance = MIN(distance, min_distance);
    }
    return nearest;
}

/* Whether fanout's command, launcher, tests or build have a variable of this name. */
static bool is_known_elsewhere(const char *name)
{
    static const char *const NAMES[] = {
        "FANOUT_OSHRUN_JOB", "FANOUT_QEMU",      "FANOUT_UNDER_TEST", "FANOUT_TEST_EXCEPT",
        "FANOUT_TEST_FULL",  "FANOUT_TEST_ONLY", "FANOUT_TEST_SEED",  "FANOUT_BENCHMARKS",
        "FANOUT_INSTALL",    "FANOUT_MPI",       "FANOUT_MPIEXEC",    "FANOUT_SANITIZE",
        "FANOUT_TESTS",      "FANOUT_WERROR"};
    bool is_known = false;
    for (size_t i = 0; i < LENGTH(NAMES); i++)
        is_known |= strcmp(name, NAMES[i]) == 0;
    for (size_t i = 0; i < ENV_COUNT; i++)
        is_known |= strcmp(name, ENV_VARIABLES[i].name) == 0;
    return is_known;
}

typedef struct setting_name {
    char text[64];
} setting_name;

static setting_name name_in(const char *setting)
{
    setting_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(setting, "="), setting);
    return name;
}

fo_status settings_find_unknown(fo_error *error)
{
    char names[sizeof error->text - 64] = "";
    size_t count = 0;
    for (char **setting = environ; setting && *setting; setting++) {
        const setting_name name = name_in(*setting);
        if (text_starts_with(name.text, "FANOUT_") &&
            variable_meant(name.text) == DROPIN_VARIABLES && !is_known_elsewhere(name.text))
            text_append(names, sizeof names, "%s%s", count++ ? ", " : "", name.text);
    }
    return count ? FAIL(error, FO_BAD_INPUT, "unknown variable%s %s %s ignored",
                        count > 1 ? "s" : "", names, count > 1 ? "are" : "is")
                 : FO_OK;
}

/* An unknown name may be some other script's, so only a near miss stops the program. */
static fo_status check_spellings(fo_error *error)
{
    for (char **setting = environ; setting && *setting; setting++) {
        const setting_name name = name_in(*setting);
        const size_t meant =
            text_starts_with(name.text, "FANOUT") ? variable_meant(name.text) : DROPIN_VARIABLES;
        if (meant < DROPIN_VARIABLES && strcmp(name.text, dropin_variable_name(meant).text) != 0)
            return FAIL(error, FO_BAD_INPUT, "unknown variable %s; did you mean %s?", name.text,
                        dropin_variable_name(meant).text);
    }
    return FO_OK;
}

static void warn_of_fallback(const algorithm *a, const fo_error *why)
{
    warn_once(a, "%s; auto serves such calls", why->text);
}

fo_status settings_read(const dropin_library *library, dropin_settings *s, fo_error *error)
{
    tuning_policy *const policy = &s->policy;
    *s = (dropin_settings){library,
                           {.on_fallback = warn_of_fallback},
                           .outer.lock = PTHREAD_MUTEX_INITIALIZER,
                           .files.options.in_process = true};
    TRY(check_spellings(error));
    for (size_t i = 0; i < DROPIN_VARIABLES; i++) {
        const char *const value = getenv(dropin_variable_name(i).text);
        if (value && *value && definition_of(i).read(s, i, value, error) != FO_OK) {
            error_locate(error, "%s", dropin_variable_name(i).text);
            return FO_BAD_INPUT;
        }
        if (i < SHARED_VARIABLES)
            digest_file_cache(&s->digests[i], &s->files);
    }
    policy->counts_calls = s->prints_report || s->profile_path;
    if (!policy->table)
        TRY(tuning_open(NULL, &s->files, &policy->table, error));
    return policy->adaptive ? candidates_open(policy->table, &policy->candidates, error) : FO_OK;
}

/* Why the file cannot be replaced, or NULL. */
static const char *why_not_writable(const char *path, const char *folder)
{
    struct stat facts;
    const bool exists = stat(path, &facts) == 0;
    if (exists && !S_ISREG(facts.st_mode))
        return "it is not a plain file";
    return (exists && access(path, W_OK) != 0) || access(folder, W_OK | X_OK) != 0 ? strerror(errno)
                                                                                   : NULL;
}

static fo_status prepare_output(dropin_variable variable, char **path, fo_error *error)
{
    if (!*path)
        return FO_OK;
    char *const here = getcwd(NULL, 0);
    char *whole = realpath(*path, NULL); /* so that a link stays one */
    whole = whole ? whole : file_path_in(here, *path);
    free(here);
    free(*path);
    *path = whole;
    char *const folder = whole ? file_folder_of(whole) : NULL;
    if (!folder)
        return FAIL_MEMORY(error);
    const char *const why = why_not_writable(whole, folder);
    free(folder);
    return why ? FAIL(error, FO_BAD_INPUT, "%s: cannot write %s: %s",
                      dropin_variable_name(variable).text, whole, why)
               : FO_OK;
}

fo_status settings_prepare_outputs(dropin_settings *s, fo_error *error)
{
    TRY(prepare_output(VARIABLE_SAVE_TUNING, &s->save_path, error));
    TRY(prepare_output(VARIABLE_PROFILE, &s->profile_path, error));
    if (s->profile_path &&
        (file_is_same(s->profile_path, getenv(dropin_variable_name(VARIABLE_TUNING).text)) ||
         (s->save_path && strcmp(s->profile_path, s->save_path) == 0)))
        return FAIL(error, FO_BAD_INPUT, "FANOUT_PROFILE: %s is also named as the tuning table",
                    s->profile_path);
    return FO_OK;
}

/* A spec is FILE, FILE:ARGUMENT or KIND:FILE. A file may include others, and `host` names none, so
 * the PEs' hosts and groups are added too. */
static fo_status digest_topology(uint64_t *digest, const char *spec, const topology *t,
                                 fo_error *error)
{
    const size_t length = file_name_length(spec);
    char *const first = strndup(spec, length);
    if (!first)
        return FAIL_MEMORY(error);
    if (file_is_named(spec))
        digest_file(digest, first);
    else if (spec[length])
        digest_file(digest, text_skip_blanks(spec + length + 1));
    free(first);
    *digest = hash_mix(*digest + (uint64_t)t->network.switches);
    for (int pe = 0; pe < t->network.pes; pe++) {
        const char *const host = topology_host(t, pe);
        digest_text(digest, host ? host : "");
        for (int level = 0; level < t->network.levels; level++)
            *digest = hash_mix(*digest + (uint64_t)t->kind->group(&t->network, pe, level));
    }
    return FO_OK;
}

static fo_status open_topology(dropin_settings *s, int pes, fo_error *error)
{
    topology *const t = &s->outer.topology;
    const bool grows =
        names_equal(s->topology_spec, "full") || names_equal(s->topology_spec, "host");
    TRY(topology_open(s->topology_spec, &(topology_options){.grow_to = grows ? pes : 0}, t, error));
    s->outer.is_by_rank = !topology_host(t, 0);
    if (s->outer.is_by_rank && t->network.pes < pes)
        return FAIL(error, FO_BAD_INPUT,
                    "topology %s has no host names, so it needs a PE for each of the %d %s, and "
                    "has only %d",
                    t->name, pes, s->library->members, t->network.pes);
    return digest_topology(&s->digests[VARIABLE_TOPOLOGY], s->topology_spec, t, error);
}

fo_status settings_open_topology(dropin_settings *s, int pe, int pes, fo_error *error)
{
    if (s->topology_spec && open_topology(s, pes, error) != FO_OK) {
        error_locate(error, "%s", dropin_variable_name(VARIABLE_TOPOLOGY).text);
        return FO_BAD_INPUT;
    }
    const strings *const warnings = &s->outer.topology.warnings;
    for (size_t i = 0; pe == 0 && i < warnings->count; i++)
        warn_once(warnings->items[i], "topology %s: %s", s->outer.topology.name,
                  warnings->items[i]);
    return FO_OK;
}

fo_status settings_try(const dropin_settings *s, const pe_set *set, int pe, fo_error *error)
{
    for_each_collective (c) {
        const size_t i = collective_index(c);
        const request r = {c, set, 0, collective_has_data(c) ? 8 * (size_t)set->size : 0,
                           .element_size = collective_reduces(c) ? sizeof(double) : 1};
        const algorithm *const forced = s->policy.forced[i];
        if (pe == 0 && !s->library->routines[i] && (forced || s->policy.adaptive & c))
            warn_once(&s->policy.forced[i], "%s has no effect, since this library serves only: %s",
                      dropin_variable_name(i).text, collectives_named(served_by(s->library)).text);
        schedule recorded = {0};
        const fo_status status =
            forced ? algorithm_record_for(forced, &r, pe, &recorded, error) : FO_OK;
        schedule_free(&recorded);
        if (status == FO_WRONG) {
            error_locate(error, "%s", dropin_variable_name(i).text);
            return status;
        }
    }
    return FO_OK;
}

void settings_free(dropin_settings *s)
{
    for (size_t i = 0; i < COLLECTIVE_COUNT; i++)
        algorithm_close(s->policy.forced[i]);
    candidates_close(s->policy.candidates);
    topology_close(&s->outer.topology);
    free(s->topology_spec);
    free(s->save_path);
    free(s->profile_path);
    tuning_close(s->policy.table);
    file_cache_free(&s->files);
}
