/* The time that ranks wait for late ones. Each rank notes when it entered and left a call, and the
 * notes meet only at the end of the run, so measuring adds no message to the program's calls. */
#ifndef COMPAT_COMMON_ARRIVALS_H
#define COMPAT_COMMON_ARRIVALS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A process notes at most this many. */
enum { MAX_ARRIVALS = 1 << 18 };

enum { UNMATCHED = -1 };

/* One rank's part in one call. */
typedef struct arrival {
    uint64_t call; /* the same on all its ranks */
    int64_t entry_ns, exit_ns;
    int64_t waited_ns; /* or UNMATCHED */
    int ranks;
    uint32_t row; /* in its own process's profile */
    float weight; /* how many calls it stands for */
} arrival;

/* Whether the call with this number, from 0, in a series of like calls is noted. If so, sets the
 * arrival's `call` and `weight`. All ranks decide alike. The first calls are all noted, and the
 * notes of later ones grow with the logarithm of their number. */
bool arrival_is_sampled(uint64_t series, uint64_t number, arrival *a);

/* Sets `waited_ns` wherever all the ranks of a call are among these, whose times must be on one
 * clock. A rank waits from its entry to the last entry that comes before its exit. It sorts the
 * pointers. */
void arrivals_match(arrival **all, size_t count);

#endif
