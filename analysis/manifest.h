/* Reading the run.json beside results: where a sweep ran, with which costs, and from which folder.
 */
#ifndef ANALYSIS_MANIFEST_H
#define ANALYSIS_MANIFEST_H

#include "analysis/results.h"
#include "base/json.h"
#include "topo/link_costs.h"
#include "topo/ranks.h"

/* A file that cannot be read is kept too, with its error, and then has no entries. */
typedef struct run_manifest {
    char *path;
    document file;
    fo_status status;
    fo_error error;
    json_t *hosts; /* a key for each node of the ranks, or else for the host that ran fanout */
    struct run_manifest *next;
} run_manifest;

/* Parses each file once. It starts zeroed. */
typedef struct manifest_cache {
    run_manifest *first;
} manifest_cache;

/* The run.json beside the row's source, which the cache owns. NULL without memory. */
const run_manifest *manifest_of(manifest_cache *cache, const result_row *row);

void manifest_cache_free(manifest_cache *cache);

/* The folder that the paths under a config's `key` were relative to, or NULL. */
const char *manifest_relative_to(const run_manifest *m, const char *key);

/* The sweep's pes_per_node, or 0 if it had none. */
int manifest_pes_per_node(const run_manifest *m);

/* Reads the costs of the row's topology, if they were recorded. */
fo_status manifest_costs(const run_manifest *m, const result_row *row, fo_costs *costs,
                         link_costs *links, fo_error *error);

/* A new array with the location of each rank of the row's set, or NULL without memory. A rank
 * whose location was not recorded is on host 0. */
rank_location *manifest_locations(const run_manifest *m, const result_row *row, int ranks);

/* Sets `resolved` to a new copy of `spec`, an algorithm of the row, in which a file's path is
 * absolute. */
fo_status manifest_resolve_spec(manifest_cache *cache, const result_row *row, const char *spec,
                                char **resolved, fo_error *error);

#endif
