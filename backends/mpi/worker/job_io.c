#include "backends/mpi/worker/job_io.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const int64_t FLUSH_EVERY_NS = 100000000;

static int open_in(const char *folder, const char *name, int mode)
{
    char *const path = file_path_in(folder, name);
    const int file = path ? open(path, mode | O_CLOEXEC) : -1;
    if (file < 0)
        abort_job("cannot open %s/%s: %s; `out` must lie on a file system that the ranks share",
                  folder, name, strerror(errno));
    free(path);
    return file;
}

static void check_io(bool succeeded, const char *failure)
{
    if (!succeeded)
        abort_job("%s: %s", failure, errno ? strerror(errno) : "too short");
}

job_io job_io_open(const group *g, const char *folder, size_t offset)
{
    job_io io = {.group = g};
    if (g->rank != 0)
        return io;
    io.job = fdopen(open_in(folder, JOB_FILE, O_RDONLY), "r");
    check_io(io.job && fseeko(io.job, (off_t)offset, SEEK_SET) == 0, "cannot read the job");
    io.answers = open_in(folder, ANSWERS_FILE, O_WRONLY);
    return io;
}

void job_io_close(job_io *io)
{
    if (!io->job)
        return;
    fclose(io->job);
    close(io->answers);
}

void job_io_read(const job_io *io, void *to, size_t bytes)
{
    errno = 0;
    check_io(!io->job || fread(to, 1, bytes, io->job) == bytes, "cannot read the job");
    group_bcast(io->group, to, bytes);
}

/* The file is opened afresh, since only that makes NFS look for another host's writes. */
void job_io_await_request(job_io *io, const char *folder, void *to, size_t bytes)
{
    for (bool has_arrived = !io->job; !has_arrived;) {
        const int file = open_in(folder, REQUESTS_FILE, O_RDONLY);
        const ssize_t got = pread(file, to, bytes, (off_t)io->request_bytes);
        check_io(got >= 0, "cannot read the requests");
        close(file);
        has_arrived = (size_t)got == bytes;
        if (!has_arrived)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    io->request_bytes += bytes;
    group_bcast(io->group, to, bytes);
}

static void write_at(const job_io *io, const void *data, size_t bytes, uint64_t offset)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t piece =
            pwrite(io->answers, (const char *)data + done, bytes - done, (off_t)(offset + done));
        check_io(piece > 0, "cannot write the answers");
        done += (size_t)piece;
    }
}

/* Any close makes NFS send what was written, and unlike fsync it costs a local disk nothing. */
static void flush(job_io *io)
{
    check_io(close(dup(io->answers)) == 0, "cannot write the answers");
    io->flushed_ns = clock_ns();
}

void job_io_write(job_io *io, const void *data, size_t bytes)
{
    if (!io->job)
        return;
    write_at(io, data, bytes, sizeof io->heartbeat + io->written_bytes);
    io->written_bytes += bytes;
}

void job_io_commit(job_io *io)
{
    if (!io->job)
        return;
    flush(io);
    io->heartbeat.answer_bytes = io->written_bytes;
    job_io_beat(io, io->heartbeat.algorithm);
    flush(io);
}

void job_io_beat(job_io *io, uint32_t algorithm)
{
    if (!io->job)
        return;
    io->heartbeat.algorithm = algorithm;
    io->heartbeat.beats++;
    write_at(io, &io->heartbeat, sizeof io->heartbeat, 0);
    if (clock_ns() - io->flushed_ns > FLUSH_EVERY_NS)
        flush(io);
}
