/* The key `profile`: a sweep of the calls that a program made, and of no other combinations. */
#ifndef RUNNERS_SWEEP_PROFILE_POINTS_H
#define RUNNERS_SWEEP_PROFILE_POINTS_H

#include "ops/op.h"
#include "tuning/profile.h"

typedef struct profile_point {
    fo_collective collective;
    int pes;
    const fo_op *op; /* NULL unless it reduces */
    uint64_t bytes;
} profile_point;

/* It starts zeroed; free `items`. */
typedef struct profile_points {
    profile_point *items;
    size_t count;
    bool is_mpi, spans_hosts;
} profile_points;

/* Where a collective on one number of ranks has many sizes, each power of two keeps the one that
 * took the most time. FO_BAD_INPUT if the profile has no call that a sweep could time. */
fo_status profile_points_read(const char *path, profile_points *points, fo_error *error);

/* Whether a sweep includes this combination. A value that no point has, which the user must have
 * given, stands for any on its axis. Without points, everything is included. */
bool profile_points_include(const profile_points *points, profile_point p);

#endif
