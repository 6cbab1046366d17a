#include "runners/sweep/manifest.h"

#include "analysis/results.h"
#include "base/file.h"
#include "ops/op.h"
#include "topo/costs.h"
#include "topo/link_overrides.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static struct utsname this_host(void)
{
    struct utsname host = {0};
    uname(&host);
    return host;
}

static json_t *describe_host(void)
{
    const struct utsname host = this_host();
    return json_pack("{s:s, s:s, s:s, s:s, s:i}", "name", host.nodename, "system", host.sysname,
                     "release", host.release, "architecture", host.machine, "cpus",
                     (int)sysconf(_SC_NPROCESSORS_ONLN));
}

static json_t *describe_set(const machine *m, size_t index)
{
    pe_set set = {0};
    json_t *described = NULL;
    const placement *const p = machine_placement(m, index);
    if (machine_open_set(m, index, &set, NULL) == FO_OK)
        described = json_pack("{s:s, s:s, s:o}", "set", set.name, "timing",
                              backend_timing(m->backend, &set, p), "backend",
                              p ? json_incref(p->described) : m->backend->describe(&set));
    set_close(&set);
    return described;
}

/* Returns `array`, or frees it and returns NULL if there is no `value` or no memory. */
static json_t *appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *describe_machine(const machine *m)
{
    json_t *sets = json_array();
    for (size_t i = 0; sets && i < m->set_count; i++)
        sets = appended(sets, describe_set(m, i));
    const topology *const placed = &m->sets[m->largest].cluster;
    const topology *const t = placed->kind ? placed : &m->topology;
    const link_costs links = link_overrides_list(t);
    return json_pack("{s:s, s:s, s:s*, s:i, s:o, s:o}", "backend", m->backend->name, "topology",
                     m->topology.name, "swept", m->costs.swept, "pes", m->topology.network.pes,
                     "costs", costs_to_json(&t->network.costs, &links), "sets", sets);
}

static json_t *describe_machines(const sweep *s)
{
    json_t *machines = json_array();
    for (size_t i = 0; machines && i < s->machine_count; i++)
        machines = appended(machines, describe_machine(&s->machines[i]));
    return machines;
}

static fo_status write_json(FILE *out, const void *manifest, fo_error *error)
{
    if (json_dumpf(manifest, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) != 0)
        return FAIL_MEMORY(error);
    fputc('\n', out);
    return FO_OK;
}

fo_status manifest_write(const sweep *s, const results_folder *f, fo_error *error)
{
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ",
             gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    json_t *const manifest =
        json_pack("{s:s, s:s, s:s, s:o, s:s, s:i}", "format", MANIFEST_FORMAT, "version",
                  fo_version(), "started", started, "host", describe_host(), "kernels",
                  op_kernels(), "points", (int)s->point_count);
    const bool built = manifest && config_store(s->config, manifest) &&
                       json_object_set_new(manifest, "machines", describe_machines(s)) == 0;
    char *const path = file_path_in(f->path, MANIFEST_FILE);
    const fo_status status =
        built && path ? file_replace_with(path, write_json, manifest, error) : FAIL_MEMORY(error);
    free(path);
    json_decref(manifest);
    return status;
}

static void warn_of_change(const char *what, const json_t *then, const char *now)
{
    if (json_is_string(then) && strcmp(json_string_value(then), now) != 0)
        warn_user("the sweep was started with %s %s, and goes on with %s", what,
                  json_string_value(then), now);
}

static fo_status read_manifest(const char *path, config *stored, fo_error *error)
{
    if (access(path, F_OK) != 0)
        return FAIL(error, FO_BAD_INPUT, "there is no sweep to resume: %s: %s", path,
                    strerror(errno));
    TRY(config_read_stored(path, stored, error));
    const json_t *const root = stored->file.root;
    const struct utsname host = this_host();
    warn_of_change("fanout", json_object_get(root, "version"), fo_version());
    warn_of_change("the host", json_object_get(json_object_get(root, "host"), "name"),
                   host.nodename);
    return FO_OK;
}

fo_status manifest_read(const char *folder, config *stored, fo_error *error)
{
    *stored = (config){0};
    char *const path = file_path_in(folder, MANIFEST_FILE);
    const fo_status status = path ? read_manifest(path, stored, error) : FAIL_MEMORY(error);
    free(path);
    return status;
}
