/* What the tests of the backend mpi share. */
#ifndef TESTS_MPI_SUPPORT_SWEEPS_H
#define TESTS_MPI_SUPPORT_SWEEPS_H

#include "tests/mpi/support/testbed.h"
#include "tests/support/sweep.h"

#include <jansson.h>

#define ON_LOOPBACK "'" MPI_LAUNCHER "'"
#define EVERY_TRANSPORT "--transport=auto,two-sided,one-sided"

#define start_sweep(launcher, out, ...)                                                            \
    start_fanout(WORDS("run", "--backend=mpi", "--launches=1", "--no-plots", "--launcher",         \
                       (launcher), "--out", (out), __VA_ARGS__),                                   \
                 NULL)

#define sweep_on(launcher, out, ...) finish_fanout(start_sweep(launcher, out, __VA_ARGS__))

static inline bool is_open_mpi(void)
{
    return strcmp(MPI_LIBRARY, "openmpi") == 0;
}

/* What run.json says of the first set. Free it. */
static inline json_t *described_in(const char *manifest)
{
    json_t *all = json_load_file(manifest, 0, NULL), *described = NULL;
    assert_int_equal(
        json_unpack(all, "{s:[{s:[{s:O}]}]}", "machines", "sets", "backend", &described), 0);
    json_decref(all);
    return described;
}

static inline json_t *of_pe(const json_t *described, size_t pe, const char *key)
{
    json_t *value =
        json_object_get(json_array_get(json_object_get(described, "placement"), pe), key);
    require(value, "PE %zu has no %s", pe, key);
    return value;
}

#endif
