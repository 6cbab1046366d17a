/* Workers draw tickets from a shared counter: ticket n is the n-th point that they visit. Each
 * writes its ticket to its pipe, and later the result. The parent always awaits the lowest ticket,
 * and a full pipe keeps a worker from running far ahead of it. */
#include "runners/sweep/jobs.h"

#include "analysis/columns.h"
#include "base/memory.h"
#include "runners/sweep/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20 };

#define NO_POINT SIZE_MAX

struct worker {
    pid_t pid; /* 0 once it has been reaped */
    FILE *pipe;
    size_t ticket;
    size_t visited;         /* in the worker's own process */
    _Atomic size_t *issued; /* the tickets, in shared memory */
};

/* The row's texts follow, each with its null byte. The last message has NO_POINT, and an fo_error
 * follows it. */
typedef struct row_message {
    size_t point, text_bytes;
    result_row row;
} row_message;

size_t jobs_count_cpus(void)
{
    cpu_set_t allowed;
    /* The call fails on a machine with more CPUs than a cpu_set_t holds. */
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed)
                                                               : MAX_JOBS;
}

static bool draw_ticket(worker *w)
{
    w->ticket = atomic_fetch_add(w->issued, 1);
    return fwrite(&w->ticket, sizeof w->ticket, 1, w->pipe) == 1 && fflush(w->pipe) == 0;
}

bool worker_takes(worker *w)
{
    return w->visited++ == w->ticket;
}

fo_status worker_send(void *context, size_t point, const result_row *row, fo_error *error)
{
    worker *const w = context;
    row_message message = {point, .row = *row};
    for (const column *c = COLUMNS; c < COLUMNS + COLUMN_COUNT; c++)
        if (c->kind == COLUMN_TEXT)
            message.text_bytes += strlen(column_text(c, row)) + 1;
    fwrite(&message, sizeof message, 1, w->pipe);
    for (const column *c = COLUMNS; c < COLUMNS + COLUMN_COUNT; c++)
        if (c->kind == COLUMN_TEXT)
            fwrite(column_text(c, row), strlen(column_text(c, row)) + 1, 1, w->pipe);
    return draw_ticket(w) ? FO_OK
                          : FAIL(error, FO_FAILED, "cannot pass on a row: %s", strerror(errno));
}

static _Noreturn void run_worker(const worker_pool *pool, worker *w, int pipe_end, pid_t parent)
{
    /* Ctrl-C signals every process, in any order, so only the parent reacts. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent ||
        !(w->pipe = fdopen(pipe_end, "w")) || !draw_ticket(w))
        _exit(EXIT_FAILURE);
    fo_error end = {0};
    end.status = pool->work(pool->context, w, &end);
    fwrite(&(row_message){.point = NO_POINT}, sizeof(row_message), 1, w->pipe);
    fwrite(&end, sizeof end, 1, w->pipe);
    _exit(fflush(w->pipe) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static fo_status start_worker(const worker_pool *pool, worker *w, fo_error *error)
{
    const pid_t parent = getpid();
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) == 0) {
        fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES); /* a smaller pipe works too */
        const pid_t pid = fork();
        if (pid == 0)
            run_worker(pool, w, ends[1], parent);
        close(ends[1]);
        w->pid = MAX(pid, 0);
        if (pid > 0 && (w->pipe = fdopen(ends[0], "r")))
            return FO_OK;
        close(ends[0]);
    }
    return FAIL(error, FO_FAILED, "cannot start %zu workers: %s; lower --jobs", pool->count,
                strerror(errno));
}

/* Returns the worker's status, as waitpid gives it. */
static int end_worker(worker *w)
{
    int wait_status = 0;
    if (w->pid) {
        kill(w->pid, SIGKILL);
        waitpid(w->pid, &wait_status, 0);
    }
    if (w->pipe)
        fclose(w->pipe);
    w->pid = 0;
    w->pipe = NULL;
    return wait_status;
}

static fo_status read_from(worker *w, void *bytes, size_t length, fo_error *error)
{
    interrupt_allow_exit(); /* the workers then die with this process */
    const bool is_whole = fread(bytes, length, 1, w->pipe) == 1;
    interrupt_forbid_exit();
    if (is_whole)
        return FO_OK;
    const int wait_status = end_worker(w);
    if (!WIFSIGNALED(wait_status))
        return FAIL(error, FO_FAILED, "a worker ended early, with status %d",
                    WEXITSTATUS(wait_status));
    return FAIL(error, FO_FAILED, "a worker died of signal %d (%s)%s", WTERMSIG(wait_status),
                strsignal(WTERMSIG(wait_status)),
                WTERMSIG(wait_status) == SIGKILL ? "; if memory ran out, lower --jobs" : "");
}

static fo_status receive_row(const worker_pool *pool, worker *w, row_message *message,
                             fo_error *error)
{
    char *const texts = allocate(message->text_bytes, 1);
    fo_status status = texts ? read_from(w, texts, message->text_bytes, error) : FAIL_MEMORY(error);
    const char *next = texts;
    for (const column *c = COLUMNS; status == FO_OK && c < COLUMNS + COLUMN_COUNT; c++)
        if (c->kind == COLUMN_TEXT) {
            *(const char **)column_place(c, &message->row) = next;
            next += strlen(next) + 1;
        }
    if (status == FO_OK)
        status = pool->receive(pool->context, message->point, &message->row, error);
    free(texts);
    return status;
}

/* Receives the result for the worker's ticket, and its next ticket. */
static fo_status receive_from(const worker_pool *pool, worker *w, fo_error *error)
{
    row_message message;
    TRY(read_from(w, &message, sizeof message, error));
    if (message.point != NO_POINT) {
        TRY(receive_row(pool, w, &message, error));
        return read_from(w, &w->ticket, sizeof w->ticket, error);
    }
    TRY(read_from(w, error, sizeof *error, error));
    end_worker(w);
    return error->status;
}

static worker *with_lowest_ticket(worker *workers, size_t count)
{
    worker *lowest = NULL;
    for (worker *w = workers; w < workers + count; w++)
        if (w->pid && (!lowest || w->ticket < lowest->ticket))
            lowest = w;
    return lowest;
}

static fo_status start_and_receive(const worker_pool *pool, worker *workers, _Atomic size_t *issued,
                                   fo_error *error)
{
    for (worker *w = workers; w < workers + pool->count; w++) {
        w->issued = issued;
        TRY(start_worker(pool, w, error));
    }
    for (worker *w = workers; w < workers + pool->count; w++)
        TRY(read_from(w, &w->ticket, sizeof w->ticket, error));
    for (worker *w; (w = with_lowest_ticket(workers, pool->count));)
        TRY(receive_from(pool, w, error));
    return FO_OK;
}

fo_status jobs_run(const worker_pool *pool, fo_error *error)
{
    void *const shared = mmap(NULL, sizeof(_Atomic size_t), PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return FAIL_MEMORY(error);
    /* An inherited SIG_IGN would discard a worker's exit status, and let its PID be reused. */
    struct sigaction inherited;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited);
    fflush(NULL); /* or a worker could write our buffers a second time */
    worker *const workers = allocate(pool->count, sizeof *workers);
    const fo_status status =
        workers ? start_and_receive(pool, workers, shared, error) : FAIL_MEMORY(error);
    for (size_t i = 0; workers && i < pool->count; i++)
        end_worker(&workers[i]);
    free(workers);
    sigaction(SIGCHLD, &inherited, NULL);
    munmap(shared, sizeof(_Atomic size_t));
    return status;
}
