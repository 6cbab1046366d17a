/* FANOUT_PROFILE: this process's record of its collective calls. Any thread may add a call; the
 * other functions are for the library's start and end. */
#ifndef COMPAT_COMMON_RECORDER_H
#define COMPAT_COMMON_RECORDER_H

#include "compat/common/arrivals.h"
#include "tuning/call_counts.h"
#include "tuning/profile.h"

/* The members of a communicator or an active set. */
typedef struct call_group {
    uint64_t identity; /* a hash of the members; 0 if their arrivals cannot be matched */
    int ranks, hosts;
} call_group;

/* `routine` and `op` must be constants, since their addresses stand for them. */
typedef struct recorded_call {
    const char *routine;
    fo_collective collective;
    bool is_blocking;
    bool is_uneven; /* `bytes` may differ between the ranks */
    const char *type, *op;
    call_group group;
    uint64_t bytes;
    const call_count *outcome;
    int64_t entry_ns, exit_ns;
} recorded_call;

typedef struct recording {
    profile profile;
    arrival *arrivals;
    size_t arrival_count;
} recording;

void recorder_start(void);

#define NO_ROW UINT32_MAX

/* Returns the number of the call's row, or NO_ROW without memory. */
uint32_t recorder_add(const recorded_call *call);

/* Adds time that went on a row's request, and counts a call of `bytes` if that was started again.
 */
void recorder_add_to_row(uint32_t row, int64_t time_ns, bool was_started, uint64_t bytes);

/* Ends the recording. The caller matches the arrivals with the other processes', and may reorder
 * them. */
recording *recorder_stop(void);

/* Sets each row's waiting time from the arrivals that were matched. */
void recorder_estimate_waiting(void);

/* Adds another process's rows. */
void recorder_merge(const profile_row *rows, size_t count);

/* Warns if it fails. */
void recorder_write(const char *path);

void recorder_free(void);

#endif
