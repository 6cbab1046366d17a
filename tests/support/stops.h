/* Stopping a sweep while it is held, and looking at what it leaves. */
#ifndef TESTS_SUPPORT_STOPS_H
#define TESTS_SUPPORT_STOPS_H

#include "tests/support/sweep.h"

/* A run that waits inside a call, with all that it has started. */
typedef struct held_run {
    started runner; /* it leads a process group */
    pid_t others[32];
    size_t other_count;
    strings shared_files; /* the names of the memory that they share */
} held_run;

/* Makes the file `gate`, starts the program, and waits until that makes the file `held`. */
held_run start_held(const char *program, const char *const *words);

/* Waits until the process has a child, and returns that. */
pid_t await_child_of(pid_t parent);

void signal_others(const held_run *run, int signal_number);

/* As a terminal sends SIGINT, a batch system SIGTERM, and a user SIGKILL. */
void stop_held(const held_run *run, int signal_number);

/* Waits for the runner, and asserts that no process and no shared memory is left. */
finished finish_held(held_run *run);

/* The caller must adopt orphans, so that any process that a run leaves is its child. They may take
 * their time only if the runner was killed outright. */
void assert_no_process_is_left(bool was_killed);

/* The folder has so many different points, each with its own samples and no others, and its
 * results.csv starts with `before`. */
void assert_each_point_once(const char *folder, size_t points, const char *before);

#endif
