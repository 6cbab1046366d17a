/* Records the schedule that a row of results timed, so that it can be simulated. */
#ifndef ANALYSIS_FIT_REPLAY_H
#define ANALYSIS_FIT_REPLAY_H

#include "analysis/manifest.h"
#include "core/algorithm.h"

/* Set the first two fields, and zero the rest. */
typedef struct replay {
    const char *model;      /* the topology to simulate, or NULL for each row's own */
    link_costs known_links; /* for the model, over those of the run */
    strings *warnings;
    struct replay_set *sets;
    file_cache files;
    manifest_cache manifests;
} replay;

/* False for the MPI library's own call, and for other benchmarks' rows. */
bool row_has_schedule(const result_row *row);

/* The topology on which the row's schedule is simulated. */
const char *replay_model(const replay *r, const result_row *row);

/* The algorithm sees the topology and costs of its run. The schedule's set then lies on the model,
 * with the run's costs if it ran on that topology, and lasts as long as `r`. The row must outlast
 * `r`. */
fo_status replay_record(replay *r, const result_row *row, schedule *s, fo_error *error);

void replay_free(replay *r);

#endif
