/* Launching programs under the drop-in, and reading its report. */
#ifndef TESTS_MPI_SUPPORT_DROPIN_H
#define TESTS_MPI_SUPPORT_DROPIN_H

#include "base/memory.h"
#include "tests/mpi/support/testbed.h"
#include "tests/support/command.h"

#include <stdio.h>

/* Only against a hang: on a busy machine, ranks that spin can take twenty times as long. */
#define LAUNCH "timeout 400 '" MPI_LAUNCHER "' "
#define PRELOAD_FROM(build) "'" FANOUT_SOURCE "/tests/mpi/support/preload' '" build "/lib' "
#define PRELOAD PRELOAD_FROM(MPI_BUILD)
#define PRELOAD_ALL(libraries)                                                                     \
    "sh -c 'LD_LIBRARY_PATH=$0/lib:$0/programs:$LD_LIBRARY_PATH "                                  \
    "LD_PRELOAD=\"" libraries " $LD_PRELOAD\" exec env FANOUT_REPORT=1 \"$@\"' '" MPI_BUILD "' "
#define PROGRAMS "'" MPI_BUILD "/programs/'"
#define ALL_ADAPTIVE                                                                               \
    "FANOUT_BCAST=adaptive FANOUT_REDUCE=adaptive FANOUT_ALLREDUCE=adaptive "                      \
    "FANOUT_BARRIER=adaptive FANOUT_ALLGATHER=adaptive "

static const char *const ROUTINES[] = {"MPI_Bcast", "MPI_Reduce", "MPI_Allreduce", "MPI_Barrier",
                                       "MPI_Allgather"};

/* A broadcast on three ranks that forgets the last. */
static const char WRONG_SCHEDULE[] =
    "{\"format\": \"fanout-schedule/1\", \"collective\": \"bcast\", \"pes\": 3, \"root\": 0,"
    " \"chunks\": 1, \"steps\": [[{\"do\": \"put\", \"pe\": 1, \"to\": \"dst\", \"from\": \"dst\"},"
    " {\"do\": \"signal\", \"pe\": 1}], [{\"do\": \"wait\", \"pe\": 0}], []]}";

/* `settings` are NAME=VALUE words, and `cases` a program's name and arguments. */
static inline finished launch(int ranks, const char *settings, const char *cases)
{
    return shell(LAUNCH "-n %d " PRELOAD "%s " PROGRAMS "%s", ranks, settings, cases);
}

/* The same, which must succeed. Returns the report. */
static inline const char *report_of(int ranks, const char *settings, const char *cases)
{
    char all[4096];
    snprintf(all, sizeof all, "FANOUT_REPORT=1 %s", settings);
    return expect_exit(0, launch(ranks, all, cases)).err;
}

/* The calls of `routine` on the lines whose text starts with `fate`. */
static inline long calls_in(const char *report, const char *routine, const char *fate)
{
    long sum = 0;
    for (const char *at = report; (at = strstr(at, routine)); at++) {
        char *rest;
        const long calls = strtol(at + strlen(routine), &rest, 10);
        sum += *rest && strncmp(rest + 1, fate, strlen(fate)) == 0 ? calls : 0;
    }
    return sum;
}

#define assert_calls(report, routine, fate, wanted)                                                \
    require(calls_in(report, routine, fate) == (wanted), "not %d of %s %s in:\n%s", (int)(wanted), \
            routine, fate, report)

#define assert_lacks(text, part) require(!strstr(text, part), "\"%s\" is in:\n%s", part, text)

static inline void assert_all_served(const char *report)
{
    assert_holds(report, "served by");
    assert_lacks(report, "passed on");
    assert_lacks(report, "warning");
}

#endif
