#include "tests/support/stops.h"

#include "base/memory.h"

#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a test that fails waits so long. */
enum { TICK_MS = 2, TIMEOUT_MS = 300000 };

static pid_t parent_in(const char *path)
{
    char line[512] = "";
    FILE *const file = fopen(path, "re");
    const char *const name_end = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    if (file)
        fclose(file);
    return name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

static void add_children(held_run *run, pid_t parent)
{
    glob_t found = {0};
    assert_int_equal(glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc && run->other_count < LENGTH(run->others); i++)
        if (parent_in(found.gl_pathv[i]) == parent)
            run->others[run->other_count++] =
                (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10);
    globfree(&found);
}

pid_t await_child_of(pid_t parent)
{
    held_run run = {0};
    while (!run.other_count) {
        usleep(1000);
        add_children(&run, parent);
    }
    return run.others[0];
}

static void add_shared_files(held_run *run, pid_t pid)
{
    char line[4096];
    snprintf(line, sizeof line, "/proc/%d/maps", pid);
    FILE *const maps = fopen(line, "re");
    while (maps && fgets(line, sizeof line, maps)) {
        const char *const path = strchr(line, '/');
        if (path && strstr(line, " rw-s ") && !strstr(path, "(deleted)"))
            strings_add(&run->shared_files, "%.*s", (int)strcspn(path, "\n"), path);
    }
    if (maps)
        fclose(maps);
}

static void await_hold(started runner)
{
    for (int waited_ms = 0; access("held", F_OK) != 0; waited_ms += TICK_MS) {
        siginfo_t end = {0};
        waitid(P_PID, (id_t)runner.pid, &end, WEXITED | WNOHANG | WNOWAIT);
        require(!end.si_pid, "the run ended before it was held:\n%s", finish_fanout(runner).err);
        require(waited_ms < TIMEOUT_MS, "the run was never held");
        poll(NULL, 0, TICK_MS);
    }
}

held_run start_held(const char *program, const char *const *words)
{
    const char *line[32] = {"setsid", program};
    for (size_t i = 0; words[i] && i + 3 < LENGTH(line); i++)
        line[i + 2] = words[i];
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    unlink("held");
    write_file("gate", "");
    held_run run = {.runner = start_program("/usr/bin/env", line, NULL)};
    await_hold(run.runner);
    add_children(&run, run.runner.pid);
    for (size_t i = 0; i < run.other_count; i++) {
        add_children(&run, run.others[i]);
        add_shared_files(&run, run.others[i]);
    }
    return run;
}

void signal_others(const held_run *run, int signal_number)
{
    for (size_t i = 0; i < run->other_count; i++)
        kill(run->others[i], signal_number);
}

void stop_held(const held_run *run, int signal_number)
{
    const pid_t pid = run->runner.pid;
    if (signal_number == SIGTERM) {
        /* The runner may not end the others before their turn, or their numbers would be stale. */
        assert_int_equal(kill(pid, SIGSTOP), 0);
        assert_int_equal(waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WSTOPPED), 0);
        signal_others(run, SIGTERM);
    }
    assert_int_equal(kill(signal_number == SIGINT ? -pid : pid, signal_number), 0);
    kill(pid, SIGCONT);
}

finished finish_held(held_run *run)
{
    const finished result = finish_fanout(run->runner);
    assert_no_process_is_left(result.status == 128 + SIGKILL);
    for (size_t i = 0; i < run->shared_files.count; i++)
        require(access(run->shared_files.items[i], F_OK) != 0, "%s was left behind",
                run->shared_files.items[i]);
    strings_free(&run->shared_files);
    return result;
}

void assert_no_process_is_left(bool was_killed)
{
    for (int waited_ms = 0; waitpid(-1, NULL, WNOHANG) >= 0; waited_ms += TICK_MS) {
        require(was_killed && waited_ms < TIMEOUT_MS, "a process was left behind");
        poll(NULL, 0, TICK_MS);
    }
    assert_int_equal(errno, ECHILD);
}

void assert_each_point_once(const char *folder, size_t points, const char *before)
{
    char text[256];
    snprintf(text, sizeof text, "%s/results.csv", folder);
    require(strncmp(text_in(text), before, strlen(before)) == 0, "a finished row has changed");
    snprintf(text, sizeof text, "%s/samples.csv", folder);
    const char *const samples = text_in(text);
    const results *const r = rows_in(folder);
    assert_int_equal(r->count, points);
    for (const result_row *row = r->rows; row < r->rows + points; row++) {
        for (const result_row *other = r->rows; other < row; other++)
            assert_false(other->bytes == row->bytes && row_is(other, row->collective) &&
                         strcmp(other->algorithm, row->algorithm) == 0);
        snprintf(text, sizeof text, "\n%td,", row - r->rows + 1);
        if (row->status == ROW_OK)
            assert_int_equal(occurrences(samples, text), row->time.samples);
    }
}
