/* How many calls each algorithm served in this process, and why the others were passed on. Any
 * thread may use it. */
#ifndef TUNING_CALL_COUNTS_H
#define TUNING_CALL_COUNTS_H

#include "core/collective.h"

#include <stdatomic.h>

enum { MAX_CALL_COUNTS = 24 * COLLECTIVE_COUNT };

typedef struct call_count {
    fo_collective collective; /* 0 for a note */
    char routine[32];         /* empty for the collective's usual one */
    bool was_served;
    char text[200]; /* the algorithm, or why the call was passed on */
    _Atomic uint64_t calls;
} call_count;

/* The count for these, which is made if it is new. One count stands for all that do not fit. */
call_count *call_count_for(fo_collective collective, bool was_served, const char *text);
call_count *call_count_for_routine(const char *routine, fo_collective collective, bool was_served,
                                   const char *text);

/* The count to which this thread last added. It tells a profile what became of a call. */
extern _Thread_local const call_count *last_call_count __attribute__((tls_model("initial-exec")));

static inline void call_count_add(call_count *count, uint64_t calls)
{
    last_call_count = count;
    atomic_fetch_add_explicit(&count->calls, calls, memory_order_relaxed);
}

const call_count *call_counts_all(size_t *length);

/* Adds another process's counts to this one's. */
void call_counts_merge(const call_count *others, size_t length);

#endif
