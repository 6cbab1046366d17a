/* A profile: the collective calls of one run of a program, summed over its ranks. */
#ifndef TUNING_PROFILE_H
#define TUNING_PROFILE_H

#include "core/collective.h"

#include <stdio.h>

#define PROFILE_FORMAT "fanout-profile/1"

/* Past this many rows, calls are told apart only by their routine and outcome. */
enum { MAX_PROFILE_ROWS = 4096 };

/* What the calls of a row have in common. It has no pointers, so that it can be sent. */
typedef struct call_kind {
    char routine[40];
    char type[32], op[16];    /* "" where there is none */
    char outcome[200];        /* the algorithm, or why the calls were passed on */
    fo_collective collective; /* 0 if fanout has none like it */
    int ranks, hosts;         /* of the communicator; 0 if they are not known */
    int size_class;
    bool is_served, is_blocking;
} call_kind;

typedef struct profile_row {
    call_kind kind;
    uint64_t calls;
    uint64_t min_bytes, max_bytes; /* of one block, as in a sweep */
    double total_bytes;
    double time_s;
    double waiting_s; /* the part of `time_s` that went on late ranks; NAN if that is not known */
} profile_row;

/* It starts zeroed; free `rows`. */
typedef struct profile {
    int ranks, hosts;
    bool is_mpi;      /* and otherwise OpenSHMEM */
    double elapsed_s; /* on rank 0, from the library's start to its end */
    profile_row *rows;
    size_t count, capacity;
} profile;

/* Sizes up to 15 have a class each, and each further power of two has eight. */
int profile_size_class(uint64_t bytes);

/* The mean size of the row's calls. */
uint64_t profile_row_bytes(const profile_row *row);

/* The time that was not spent waiting for late ranks, as far as that is known. */
double profile_row_busy_s(const profile_row *row);

/* Adds the calls of `from` to `to`, whatever their kinds. */
void profile_row_add(profile_row *to, const profile_row *from);

/* Forgets all but the routine and the outcome. */
void call_kind_generalize(call_kind *kind);

/* Adds another process's rows, and leaves one row for each kind, the longest time first. Returns
 * false without memory. */
bool profile_merge(profile *p, const profile_row *rows, size_t count);

/* A file_writer, whose content is a profile. */
fo_status profile_write(FILE *out, const void *content, fo_error *error);

/* The rows come with the longest time first. Free them whether or not this succeeds. */
fo_status profile_read(const char *path, profile *p, fo_error *error);

#endif
