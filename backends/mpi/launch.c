#include "backends/mpi/launch.h"

#include "backends/harness/watchdog.h"
#include "backends/mpi/launcher.h"
#include "base/file.h"
#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    START_SECONDS = 10, /* added to the timeout until the handshake arrives */
    FINALIZE_MS = 1000, /* MPICH over TCP often never leaves MPI_Finalize */
    QUOTED_BYTES = 1400,
};

/* The ranks must see the job, and the results' file system is likelier to be shared than /tmp. */
static fo_status make_folder(const char *out, char **folder, fo_error *error)
{
    char *parent = strdup(out ? out : "results"), *absolute = NULL;
    while (parent && !(absolute = realpath(parent, NULL)) && strcmp(parent, ".") != 0) {
        char *const above = file_folder_of(parent);
        free(parent);
        parent = above;
    }
    *folder = absolute ? file_path_in(absolute, ".fanout-job-XXXXXX") : NULL;
    const fo_status status =
        *folder && mkdtemp(*folder)
            ? FO_OK
            : FAIL(error, FO_FAILED, "cannot make a folder for the MPI workers' job in %s: %s",
                   parent ? parent : ".", strerror(errno));
    free(absolute);
    free(parent);
    return status;
}

static fo_status start_in(mpi_launch *m, const char *folder, fo_error *error)
{
    m->answers_path = file_path_in(folder, ANSWERS_FILE);
    m->requests_path = file_path_in(folder, REQUESTS_FILE);
    const fo_status opened =
        m->answers_path && m->requests_path && strings_add(&m->command, "%s", folder)
            ? supervisor_open(&m->supervisor, &m->command, fileno(m->output), folder, error)
            : FAIL_MEMORY(error);
    if (opened != FO_OK) {
        rmdir(folder);
        return opened;
    }
    TRY(file_finish(fopen(m->answers_path, "we"), m->answers_path, error));
    if (m->job->is_probe)
        TRY(file_finish(fopen(m->requests_path, "we"), m->requests_path, error));
    char *const path = file_path_in(folder, JOB_FILE);
    const fo_status status = path ? job_write(m->job, path, error) : FAIL_MEMORY(error);
    free(path);
    if (status == FO_OK)
        supervisor_start_launcher(&m->supervisor);
    return status;
}

fo_status mpi_launch_open(mpi_launch *m, fo_error *error)
{
    TRY(launcher_command(m->settings, m->job->placement->ranks, &m->command, error));
    m->output = fdopen(memfd_create("launcher", MFD_CLOEXEC), "a");
    if (!m->output)
        return FAIL(error, FO_FAILED, "cannot keep the launcher's output: %s", strerror(errno));
    char *folder;
    fo_status status = make_folder(m->settings->out, &folder, error);
    if (status == FO_OK)
        status = start_in(m, folder, error);
    free(folder);
    return status;
}

/* Appends part of the launcher's output, with blanks collapsed and without separator lines. */
static void add_output(const mpi_launch *m, off_t from, size_t bytes, char *text, size_t size)
{
    char raw[QUOTED_BYTES + 1] = "";
    if (pread(fileno(m->output), raw, MIN(bytes, QUOTED_BYTES), from) <= 0)
        return;
    for (char *letter = raw; *letter; letter++)
        if (!isascii(*letter) || !isgraph((unsigned char)*letter))
            *letter = ' ';
    char *rest;
    for (const char *word = strtok_r(raw, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        if (word[strspn(word, "-=*")])
            text_append(text, size, "%s%s", *text ? " " : "", word);
}

void mpi_launch_output(const mpi_launch *m, char *text, size_t size)
{
    const off_t length = lseek(fileno(m->output), 0, SEEK_END);
    const bool is_long = length > QUOTED_BYTES;
    text[0] = '\0';
    add_output(m, 0, is_long ? QUOTED_BYTES / 2 : QUOTED_BYTES, text, size);
    if (is_long) {
        text_append(text, size, " [...]");
        add_output(m, length - QUOTED_BYTES / 2, QUOTED_BYTES / 2, text, size);
    }
}

/* Consecutive ranks should fill each node, so a rank's host, which is named by its lowest rank,
 * follows from its number. */
static void check_pes_per_node(const mpi_launch *m, strings *warnings)
{
    const int per_node = m->settings->pes_per_node, ranks = m->job->placement->ranks;
    int stray = 0, nodes = 0, sharers = 0;
    while (stray < ranks && m->locations[stray].host == stray - stray % per_node)
        stray++;
    if (stray == ranks)
        return;
    const int host = m->locations[stray].host, expected = (ranks - 1) / per_node + 1;
    for (int rank = 0; rank < ranks; rank++) {
        nodes += m->locations[rank].host == rank;
        sharers += m->locations[rank].host == host;
    }
    if (sharers > per_node)
        strings_add(warnings, "pes_per_node is %d, but the launcher put %d ranks on one node",
                    per_node, sharers);
    else if (nodes > expected)
        strings_add(warnings,
                    "pes_per_node is %d, but the launcher spread %d ranks over %d nodes, not %d",
                    per_node, ranks, nodes, expected);
    else
        strings_add(warnings,
                    "pes_per_node is %d, but the launcher did not fill the nodes in rank order: "
                    "ranks %d and %d %s",
                    per_node, stray % per_node ? stray - 1 : host, stray,
                    stray % per_node ? "are on different nodes" : "share a node");
}

void mpi_launch_warnings(const mpi_launch *m, strings *warnings)
{
    char printed[sizeof(fo_error)];
    mpi_launch_output(m, printed, sizeof printed);
    if (*printed)
        strings_add(warnings, "the launcher said: %s", printed);
    if (m->settings->pes_per_node)
        check_pes_per_node(m, warnings);
}

static fo_status explain_end(const mpi_launch *m, fo_error *error)
{
    const char *const name = basename(m->command.items[0]);
    const int wait_status = m->supervisor.wait_status;
    if (m->was_stuck && m->heartbeat.answer_bytes)
        fo_fail(error, FO_FAILED, TIMEOUT_MESSAGE, m->timeout_s);
    else if (m->was_stuck)
        fo_fail(error, FO_FAILED, "%s did not start the ranks within the timeout plus %d s", name,
                START_SECONDS);
    else if (WIFSIGNALED(wait_status))
        fo_fail(error, FO_FAILED, "%s died of signal %d", name, WTERMSIG(wait_status));
    else
        fo_fail(error, FO_FAILED, "%s ended early, with status %d", name, WEXITSTATUS(wait_status));
    char printed[sizeof error->text];
    mpi_launch_output(m, printed, sizeof printed);
    if (*printed)
        error_append(error, ": %s", printed);
    return FO_FAILED;
}

/* The file is opened afresh, since only that makes NFS look for another host's writes. */
static bool try_to_read(mpi_launch *m, void *to, size_t bytes)
{
    job_heartbeat heartbeat;
    const int file = open(m->answers_path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    if (pread(file, &heartbeat, sizeof heartbeat, 0) == sizeof heartbeat)
        m->heartbeat = heartbeat;
    const bool has_arrived =
        m->heartbeat.answer_bytes >= m->taken_bytes + bytes &&
        pread(file, to, bytes, (off_t)(sizeof heartbeat + m->taken_bytes)) == (ssize_t)bytes;
    close(file);
    m->taken_bytes += has_arrived ? bytes : 0;
    return has_arrived;
}

fo_status mpi_launch_read(mpi_launch *m, void *to, size_t bytes, fo_error *error)
{
    watchdog timer = {.polled_ns = clock_ns(), .heartbeat = m->heartbeat.beats};
    while (!try_to_read(m, to, bytes)) {
        if (m->supervisor.has_ended)
            return explain_end(m, error);
        const double timeout_s = m->timeout_s + (m->heartbeat.answer_bytes ? 0 : START_SECONDS);
        m->was_stuck = watchdog_expired(&timer, m->heartbeat.beats, timeout_s);
        /* Ending a launcher wakes its stopped ranks, and what they answer then does not count. */
        if (m->was_stuck || (m->interrupted && *m->interrupted)) {
            supervisor_stop_launcher(&m->supervisor);
            return explain_end(m, error);
        }
        supervisor_await(&m->supervisor, m->poll_ms ? m->poll_ms : WATCHDOG_TICK_MS);
    }
    return FO_OK;
}

fo_status mpi_launch_handshake(mpi_launch *m, fo_error *error)
{
    const int ranks = m->job->placement->ranks, pes = m->job->set->size;
    TRY(mpi_launch_read(m, &m->handshake, sizeof m->handshake, error));
    if (m->handshake.ranks != ranks)
        return FAIL(error, FO_BAD_INPUT,
                    "%d ranks were asked for, but the worker finds itself among %d. %s %s%s", ranks,
                    m->handshake.ranks,
                    m->handshake.ranks == 1
                        ? "The launcher may belong to another MPI than the worker's, which is"
                        : "Let the launcher's line take its count from {pes}. The worker's MPI is",
                    m->handshake.library, "; see --launcher");
    m->locations = allocate((size_t)ranks, sizeof *m->locations);
    m->rank_infos = allocate((size_t)pes, sizeof *m->rank_infos);
    if (!m->locations || !m->rank_infos)
        return FAIL_MEMORY(error);
    TRY(mpi_launch_read(m, m->locations, (size_t)ranks * sizeof *m->locations, error));
    return mpi_launch_read(m, m->rank_infos, (size_t)pes * sizeof *m->rank_infos, error);
}

/* A worker that cannot write its answers aborts, and only this test distinguishes that from a
 * crash. */
fo_status mpi_launch_check_disk(const mpi_launch *m, fo_error *error)
{
    static const char BLOCK[1 << 16];
    FILE *const answers = fopen(m->answers_path, "ae");
    if (answers)
        fwrite(BLOCK, sizeof BLOCK, 1, answers);
    return file_finish(answers, m->answers_path, error);
}

void mpi_launch_finish(mpi_launch *m)
{
    supervisor_await(&m->supervisor, FINALIZE_MS);
}

void mpi_launch_close(mpi_launch *m)
{
    supervisor_close(&m->supervisor);
    if (m->output)
        fclose(m->output);
    strings_free(&m->command);
    free(m->answers_path);
    free(m->requests_path);
    free(m->locations);
    free(m->rank_infos);
}
