/* The interface between a sweep and a backend, which starts the PEs, times the cases and reports
 * their samples. */
#ifndef BACKENDS_BACKEND_H
#define BACKENDS_BACKEND_H

#include "backends/epiphany/self_test.h"
#include "base/text.h"
#include "core/schedule.h"
#include "fanout/ops.h"
#include "topo/ranks.h"

#include <signal.h>

typedef enum timing_mode { MODE_LATENCY, MODE_THROUGHPUT } timing_mode;

/* In throughput mode a sample is the time of this many calls in a row, divided by their number. */
enum { BURST_CALLS = 32 };

static inline unsigned calls_in(timing_mode mode)
{
    return mode == MODE_THROUGHPUT ? BURST_CALLS : 1;
}

typedef enum transport {
    TRANSPORT_AUTO,
    TRANSPORT_TWO_SIDED,
    TRANSPORT_ONE_SIDED,
    TRANSPORT_COUNT
} transport;

/* The config keys that only one backend reads. */
typedef struct backend_settings {
    double store_cycles; /* epiphany-emu; it overrides the calibration's, unless it is 0 */
    uint64_t delay_seed;
    bool is_calibrated; /* epiphany-emu, and sim on parallella */
    chip_timing calibration;
    bool software_loops; /* both Epiphany backends */

    const char *launcher;        /* mpi; NULL for the library's own */
    const char *launcher_folder; /* what its path is relative to, or NULL */
    const char *out;             /* the results folder, if the user named it */
    int pes_per_node;            /* 0 leaves it to the launcher */
    transport transport;
} backend_settings;

/* Where a launcher put the ranks for one PE set. */
typedef struct placement {
    /* The sweep sets these two. */
    int ranks;
    bool by_member; /* the set picks its PEs from the ranks; otherwise rank p is position p */

    rank_location *locations; /* by rank */
    int *ranks_by_name;       /* by position, if the topology names its hosts; otherwise NULL */
    bool is_oversubscribed, spans_hosts;
    strings warnings;    /* for the user */
    json_t *described;   /* for run.json */
    const char *library; /* its name and version, within `described` */
} placement;

static inline int placement_rank(const placement *p, const pe_set *set, int pe)
{
    return p->ranks_by_name ? p->ranks_by_name[pe] : p->by_member ? set->members[pe] : pe;
}

/* One algorithm at one point. */
typedef struct case_algorithm {
    schedule schedule;
    bool is_native; /* the library's own call: the schedule has only its `resolved` */
    bool withdrawn; /* launches omit it: it was skipped, or it failed */
    void *owner;    /* the sweep's data for it */
} case_algorithm;

/* The algorithms that serve one request. Their samples are interleaved: in each turn, every
 * algorithm is timed once. */
typedef struct benchmark_case {
    request request;
    const fo_op *op; /* NULL unless the collective reduces */
    timing_mode mode;
    bool in_place;
    case_algorithm *algorithms;
    size_t algorithm_count;
    const backend_settings *settings;
} benchmark_case;

/* The result of one launch for one algorithm. The k-th samples of a case's algorithms were taken in
 * the same turn. */
typedef struct outcome {
    fo_status status; /* FO_OK; FO_WRONG for a wrong result; FO_FAILED for a dead or stuck PE */
    const char *note; /* why it failed, or a warning about its times; NULL or "" for none */
    const double *samples_us;
    size_t sample_count;
    size_t voided; /* further samples, dropped because a PE started late */
} outcome;

typedef struct launch {
    const benchmark_case *cases; /* all on one PE set */
    size_t case_count;
    const placement *placement; /* of that set, if the backend has `place` */
    int number;                 /* from 0; it seeds the data and the order of turns */
    int iterations;             /* samples per algorithm; 0 lets the backend choose by the size */
    double timeout_s;           /* how long one call may take */

    /* Called once for each algorithm that is not withdrawn, as its case ends. A status other than
     * FO_OK ends the launch, and is returned. */
    fo_status (*report)(void *listener, case_algorithm *a, const outcome *o, fo_error *error);
    void *listener;

    /* If it becomes non-zero, the launch ends its PEs and returns FO_OK with no more reports. */
    const volatile sig_atomic_t *interrupted;
} launch;

static inline bool launch_is_interrupted(const launch *l)
{
    return l->interrupted && *l->interrupted;
}

enum { DEFAULT_BATCHED_CASES = 8, MAX_BATCHED_CASES = 64 };

typedef struct backend {
    const char *name;
    const char *summary;
    const char *topology; /* the backend's own, which is the default */
    bool grows;           /* its own topology grows to the PEs asked for */
    bool deterministic;   /* one launch gives one sample, and a second would add nothing */
    bool has_library;     /* it runs over MPI, and so has `native` and transports */
    bool runs_in_place;

    int max_pes; /* in one set; 0 if it has no limit of its own */

    /* The number of cases that share a launch; 0 for the default. A larger batch starts fewer
     * processes, but loses more to an interruption. */
    size_t batch_size;

    /* "measured", "oversubscribed", "emulated" or "modelled". */
    const char *(*timing)(const pe_set *set);

    /* The least memory that the request needs, whatever the algorithm. It is known before
     * anything is recorded, so a sweep that cannot fit is refused at once. */
    uint64_t (*memory_needed)(const request *r, timing_mode mode);

    /* Optional. An error refuses the sweep before anything runs. Like `admit`, it may leave a
     * warning in `error`. */
    fo_status (*find_hardware)(const topology *t, fo_error *error);

    /* FO_UNSUPPORTED, with the reason, if the backend cannot run this algorithm. On FO_OK it may
     * leave a warning for the point's note in `error`, whose text the caller has emptied. */
    fo_status (*admit)(const benchmark_case *c, const case_algorithm *a, fo_error *error);

    /* A failed algorithm is reported, and the rest go on. An error means that nothing can run. */
    fo_status (*launch)(const launch *l, fo_error *error);

    /* Optional. Checks the chip of a topology that passes chip_check_topology, and times it. */
    fo_status (*self_test)(const topology *t, self_test *result, fo_error *error);

    /* A new object for run.json, with the timer and where each PE of the set runs. */
    json_t *(*describe)(const pe_set *set);

    /* For a backend whose launcher decides where PEs run, in place of `timing` and `describe`. Its
     * own topology is then a cluster built from `locations`. The caller frees `locations`,
     * `warnings` and `described`, whether or not this succeeds. */
    fo_status (*place)(const backend_settings *settings, const pe_set *set, double timeout_s,
                       placement *p, fo_error *error);
} backend;

/* The `timing` of a row. `p` is NULL unless the backend has placed the set. */
const char *backend_timing(const backend *b, const pe_set *set, const placement *p);

/* FO_UNSUPPORTED if a set of that size is over the backend's `max_pes`. */
fo_status backend_check_pes(const backend *b, int pes, fo_error *error);

/* All backends, ending in NULL. The first is the default. */
extern const backend *const backends[];

fo_status backend_find(const char *name, const backend **found, fo_error *error);

#endif
