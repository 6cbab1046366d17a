/* The two files through which the runner and its MPI workers talk. Both programs come from one
 * build, so records are stored as they lie in memory.
 *
 *   job      a job_head; the rank of each PE; then for each case a case_head, any
 *            `block_starts`, the text of any skew, and for each of its algorithms an algorithm_head
 *            and the schedule's `scratch`, `start` and `steps`
 *   answers  a job_heartbeat, rewritten in place; a handshake; a rank_location for each rank; a
 *            rank_info for each PE; then for each algorithm an outcome_head, samples and a note
 *
 * A probe's job has no cases. The runner adds to a third file while the workers run:
 *
 *   requests  for each round a probe_request and its rank_pairs, answered by a double for each pair
 */
#ifndef BACKENDS_MPI_JOB_FORMAT_H
#define BACKENDS_MPI_JOB_FORMAT_H

#include <stdint.h>

#define JOB_FILE "job"
#define ANSWERS_FILE "answers"
#define REQUESTS_FILE "requests"
#define JOB_FORMAT "fanout-job/4"

typedef struct job_head {
    char format[16];
    uint32_t step_bytes; /* detects a worker of another word size */
    int32_t ranks, pes;
    int32_t number, iterations; /* as in a launch */
    uint32_t algorithm_count;   /* over all cases */
    uint32_t is_probe;
} job_head;

typedef struct case_head {
    uint64_t count, element_size;
    uint32_t collective, mode, transport;
    int32_t root;
    uint32_t is_uneven, in_place;
    uint64_t algorithm_count, skew_bytes;
    char operation[32], type[32]; /* empty unless it reduces */
} case_head;

typedef struct algorithm_head {
    uint32_t is_native; /* then no schedule follows */
    uint32_t step_count;
} algorithm_head;

typedef struct job_heartbeat {
    uint64_t answer_bytes; /* the complete bytes that follow this record */
    uint32_t beats;
    uint32_t algorithm; /* the one that is running, counted over all cases */
} job_heartbeat;

/* The workers' first answer. Nothing follows it if `ranks` differs from the job's. */
typedef struct handshake {
    int32_t ranks;
    int32_t is_oversubscribed;
    int64_t uncertainty_ns; /* of the common clock */
    double timer_cost_ns;
    char library[128];
} handshake;

typedef struct rank_info {
    int64_t offset_ns; /* from its own clock to PE 0's */
    char node[72], slurm_node[72];
} rank_info;

typedef struct outcome_head {
    uint64_t sample_count, voided;
    uint32_t status; /* fo_status */
    uint32_t note_bytes;
} outcome_head;

/* What all the pairs of a round do at once, with messages of the request's size. */
typedef enum probe_kind {
    PROBE_END,
    PROBE_STREAM,    /* GB/s from one rank to the other */
    PROBE_FILL,      /* the same, as a mean over the whole round, so that the pairs' rates add up */
    PROBE_PING_PONG, /* half a round trip, in microseconds */
    PROBE_SEND,      /* the sender's microseconds for one message */
    PROBE_SHIFT,     /* the microseconds for a message, when the pairs form a ring */
    PROBE_EAGER,     /* 1 if a send completes before its receive is posted, or else 0 */
    PROBE_COPY,      /* GB/s within the first rank of the pair */
    PROBE_COMBINE,
} probe_kind;

typedef struct probe_request {
    uint32_t kind, bytes, pair_count;
} probe_request;

/* No rank is in two pairs of a round, except in a ring. */
typedef struct rank_pair {
    int32_t from, to;
} rank_pair;

#endif
