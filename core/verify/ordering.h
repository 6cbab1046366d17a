/* Which signal each wait consumes, and one order in which all the steps can run. */
#ifndef CORE_VERIFY_ORDERING_H
#define CORE_VERIFY_ORDERING_H

#include "core/schedule.h"
#include "fanout/recording.h"

#define NO_STEP UINT32_MAX

/* Consecutive steps that one PE runs without blocking. */
typedef struct step_run {
    int pe;
    uint32_t first, end;
} step_run;

/* A tenth of a step's size, for the passes that need no ranges and are bound by memory. */
typedef struct step_outline {
    unsigned kind : 3, peer : 29;
} step_outline;

_Static_assert(STEP_KINDS <= 1 << 3 && MAX_PES <= 1 << 29, "a step must fit its outline");

typedef struct ordering {
    const schedule *schedule;
    fo_verdict *verdict;   /* where the checks put their counterexample */
    step_outline *outline; /* by step */

    /* By step: a wait's signal, a signal's wait, and the wait by which a put has landed. */
    uint32_t *partner;

    step_run *runs; /* every PE has at least one */
    size_t run_count;
} ordering;

/* FO_WRONG for a put without a signal, unmatched signals or waits, or a deadlock. Free `o` whether
 * or not this succeeds. */
fo_status ordering_find(const schedule *s, fo_verdict *v, ordering *o, fo_error *error);

void ordering_free(ordering *o);

/* The PE whose list holds a step. */
int step_owner(const schedule *s, uint32_t index);

/* "PE 3, step 2 (wait for PE 1)" */
text_buffer step_citation(const schedule *s, uint32_t index);

/* Adds a step to the counterexample, if it has room, and returns the step's citation. */
text_buffer verdict_cite(fo_verdict *v, const schedule *s, uint32_t index);

#endif
